from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QLabel

from sa_desktop.blocks.document import Paragraph, Section
from sa_desktop.plots.theme import DARK
from sa_desktop.ui import theme
from sa_desktop.ui.blocks import BlocksView, FigureView, TableView
from tests.plots.specimens import BARS, BLOCKS, CURVE, DOSES, NAMES, SHARES, TABLE


@pytest.fixture
def shown(qtbot):
    def show(widget, height=500):
        qtbot.addWidget(widget)
        widget.resize(900, height)
        widget.show()
        QApplication.processEvents()
        return widget

    return show


def names(view):
    return [view.model.index(row, 0).data() for row in range(view.model.rowCount())]


def test_text_is_never_read_as_markup(shown):
    view = shown(BlocksView())
    view.show_blocks([Section("<h1>Title", BLOCKS)])
    labels = view.findChildren(QLabel)
    plain = {label.text() for label in labels if label.textFormat() == Qt.TextFormat.PlainText}
    assert {"<h1>Title", "<Source>", "Too <few> runs. Add more.", "S = Σ ŷ² / √V"} <= plain
    (rich,) = (label.text() for label in labels if label.textFormat() != Qt.TextFormat.PlainText)
    assert "<b>&lt;i&gt;Lead.</b> #let x = 1 *stays* &lt;b&gt;as typed" in rich


def test_only_figures_in_sight_are_drawn(shown, qtbot):
    view = shown(BlocksView())
    view.show_blocks([CURVE] * 30)
    qtbot.waitUntil(lambda: len(view.findChildren(FigureView)) == 30)
    first, *_, last = view.findChildren(FigureView)
    qtbot.waitUntil(lambda: bool(first.plot.frames))
    assert not last.plot.frames
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    qtbot.waitUntil(lambda: bool(last.plot.frames))


def test_new_blocks_keep_the_scroll_position(shown, qtbot):
    view = shown(BlocksView())
    bar = view.verticalScrollBar()
    view.show_blocks([Paragraph("old")] * 80)
    qtbot.waitUntil(lambda: bar.maximum() > 900)
    bar.setValue(900)
    view.show_blocks([Paragraph("new")] * 80)
    qtbot.waitUntil(lambda: bar.value() == 900 and len(view.widget().findChildren(QLabel)) == 80)


@pytest.mark.parametrize(
    ("figure", "x", "y", "name"), [(BARS, 0.05, 2, "#x $y"), (CURVE, 1e-12, 1.2e-30, "Kd")]
)
def test_a_click_on_a_bar_or_a_panel_chooses_its_input(shown, qtbot, figure, x, y, name):
    view = shown(BlocksView())
    view.show_blocks([figure])
    plot = view.findChild(FigureView).plot
    qtbot.waitUntil(lambda: bool(plot.frames))
    at = QPoint(int(plot.frames[0].x(x)), int(plot.frames[0].y(y)))
    qtbot.mouseMove(plot.viewport(), at)
    with qtbot.waitSignal(view.input_chosen) as chosen:
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert chosen.args == [name]


def test_a_figure_follows_the_palette_but_is_copied_and_saved_as_printed(shown, qapp, qtbot, user, tmp_path):
    view = shown(FigureView(CURVE))
    qtbot.waitUntil(lambda: bool(view.plot.frames))
    try:
        theme.apply(qapp, dark=True)
        qtbot.waitUntil(lambda: view.plot.grab().toImage().pixelColor(800, 4) == QColor(DARK.strip))
        view.copy()
        user.files += [tmp_path / "a.png", tmp_path / "a.pdf"]
        view.save()
        view.save()
    finally:
        theme.apply(qapp, dark=False)
    copied = qapp.clipboard().image()
    assert copied.pixelColor(1, copied.height() - 1) == QColor("white")
    assert QImage(str(tmp_path / "a.png")).width() == 1950
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_table_sorts_by_value_searches_and_chooses_the_row_shown(shown, qtbot):
    view = shown(
        TableView(replace(TABLE, rows=(*TABLE.rows, ("none", None, None, False)), inputs=(*NAMES, "")))
    )
    view.grid.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert names(view) == [NAMES[i] for i in (-DOSES).argsort()] + ["none"]
    view.search.setText("B")
    assert names(view) == ["<b>x", NAMES[6], "a<b & c"]
    with qtbot.waitSignal(view.input_chosen) as chosen:
        place = view.grid.visualRect(view.model.index(2, 1)).center()
        qtbot.mouseClick(view.grid.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert chosen.args == ["a<b & c"]
    tip = view.model.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "The &lt;b&gt;headline" in tip


def test_a_table_is_copied_at_full_precision_and_without_formulas(shown, qapp):
    view = shown(TableView(TABLE))
    view.copy()
    rows = [line.split("\t") for line in qapp.clipboard().text().splitlines()]
    assert [row[0] for row in rows[:3]] == ["'=Input", "'=1+1", "<b>x"]
    assert [(float(row[1]), float(row[2])) for row in rows[1:]] == list(zip(SHARES, DOSES, strict=True))
    assert "@'>&lt;b&gt;x</td>" in qapp.clipboard().mimeData().html()
    view.grid.setCurrentIndex(view.model.index(5, 2))
    view.copy_selection()
    assert qapp.clipboard().text() == "-7.25\n"
    qapp.clipboard().clear()
