"""Zooming, panning, scales and selection, by the events that a user's mouse sends."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from sa_desktop.blocks.axes import AxisChoice, FigureAxes, panel_keys, with_axes
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel, Points
from sa_desktop.core.columns import History
from sa_desktop.plots import paper
from sa_desktop.plots.theme import LIGHT
from sa_desktop.ui.blocks import BlocksView, FigureView
from sa_desktop.views.data import distributions
from sa_desktop.views.histories import history_figure
from sa_desktop.views.parallel import parallel_figure
from sa_desktop.views.scatter import scatter_figure
from tests.made_up import plain_sample

LEFT = Qt.MouseButton.LeftButton
NONE, CTRL, SHIFT = (getattr(Qt.KeyboardModifier, f"{key}Modifier") for key in ("No", "Control", "Shift"))
SAMPLE = replace(plain_sample(3000), rows=np.arange(500, 3000))
SCATTER = scatter_figure(SAMPLE, ["x1", "x2"])


@pytest.fixture
def opened(qtbot):
    def show(figure, copies=4):
        page = BlocksView()
        qtbot.addWidget(page)
        page.show_blocks([figure] * copies)
        page.resize(900, 600)
        page.show()
        view = page.findChild(FigureView)
        view.page = page
        qtbot.waitUntil(lambda: len(view.plot.frames) == len(figure.panels))
        QApplication.processEvents()
        view.plot.finish()
        return view

    return show


def at(view, x, y, panel=0):
    frame = view.plot.frames[panel]
    return QPoint(round(float(frame.x(x))), round(float(frame.y(y))))


def wheel(view, place, keys=NONE, notches=2):
    """Whether the figure took the event."""
    port = view.plot.viewport()
    places = QPointF(place), QPointF(port.mapToGlobal(place))
    turn = QPoint(), QPoint(0, 120 * notches)
    event = QWheelEvent(*places, *turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(port, event)
    return event.isAccepted()


def drag(qtbot, view, start, end, keys=NONE):
    port = view.plot.viewport()
    qtbot.mousePress(port, LEFT, keys, start)
    for place in ((start + end) / 2, end):
        qtbot.wait(15)  # pyqtgraph drops moves that come faster
        event = QMouseEvent(
            QEvent.Type.MouseMove, place, port.mapToGlobal(place), Qt.MouseButton.NoButton, LEFT, keys
        )
        QApplication.sendEvent(port, event)
    qtbot.mouseRelease(port, LEFT, keys, end)


def test_the_wheel_is_the_pages_until_the_figure_is_clicked_or_ctrl_is_held(opened, qtbot):
    view = opened(SCATTER)
    place = at(view, 0.3, 11)
    assert not wheel(view, place) and not view.plot.axes.choices
    assert wheel(view, place, CTRL)
    qtbot.mouseClick(view.plot.viewport(), LEFT, pos=place)
    assert wheel(view, place) and not wheel(view, at(view, 0.5, 11, panel=1))
    QApplication.sendEvent(view.plot, QEvent(QEvent.Type.Leave))
    assert not wheel(view, place)
    alone = opened(SCATTER, copies=1)  # there is nothing to scroll
    assert wheel(alone, at(alone, 0.3, 11))


@pytest.mark.parametrize(("size", "log"), [(1, False), (1e-30, False), (1e-30, True)])
def test_zooming_keeps_the_point_under_the_pointer_and_a_double_click_resets(opened, qtbot, size, log):
    values = size * np.geomspace(1, 100, 50)
    panel = Panel((Points(values, values),), Axis(log=log), Axis(log=log), input="a")
    view = opened(figure := Figure("", (panel, panel), 2))
    printed, whole, place = paper.png(figure, 50), view.plot.frames[0].x.range, at(view, 30 * size, 40 * size)
    changes, chosen = [], []
    view.axes_changed.connect(changes.append)
    view.input_chosen.connect(chosen.append)
    wheel(view, place, CTRL, notches=4)
    zoomed, other = (frame.x.range for frame in view.plot.frames)
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1] and other == whole
    assert abs(at(view, 30 * size, 40 * size).y() - place.y()) <= 2
    assert with_axes(figure, changes[-1]).panels[0].x.range == pytest.approx(zoomed, abs=0)
    assert paper.png(figure, 50) == printed != paper.png(view.plot.shown, 50)
    qtbot.mouseClick(view.plot.viewport(), LEFT, pos=place)
    qtbot.mouseDClick(view.plot.viewport(), LEFT, pos=place)
    assert view.plot.frames[0].x.range == whole and not changes[-1].choices and not chosen


def test_no_zoom_goes_past_what_can_be_drawn(opened):
    view = opened(SCATTER)
    view.highlight(SAMPLE.rows[:5])
    for notches in (30, -30):
        for _ in range(90):
            wheel(view, view.plot.frames[0].area.center().toPoint(), CTRL, notches)
        low, high = view.plot.frames[0].y.range
        assert np.isfinite(high - low) and low < high


def test_a_drag_carries_the_plot_along_and_chooses_no_input(opened, qtbot):
    view = opened(SCATTER)
    start = at(view, 0.5, 11)
    with qtbot.assertNotEmitted(view.input_chosen):
        drag(qtbot, view, start, start + QPoint(60, 30))
    assert (at(view, 0.5, 11) - start - QPoint(60, 30)).manhattanLength() <= 3


def test_the_menu_switches_an_axis_to_log_and_resets_it(opened):
    view = opened(
        Figure("", (Panel((Bars(np.arange(2.0), np.array([1, 100.0])),), Axis(categories=("a", "b"))),))
    )

    def actions():
        return {action.text().replace("&", ""): action for action in view.menu(0).actions()}

    assert "Log horizontal axis" not in actions()
    actions()["Log vertical axis"].trigger()
    assert view.plot.frames[0].y.axis.log and actions()["Log vertical axis"].isChecked()
    actions()["Reset axes"].trigger()
    assert not view.plot.frames[0].y.axis.log


def test_chosen_axes_follow_their_panel_and_survive_a_resize(opened, qtbot):
    axes = FigureAxes(
        (AxisChoice(panel_keys(SCATTER)[0], False, True, (0.1, 1.0)), AxisChoice("gone", True, True))
    )
    view = opened(scatter_figure(SAMPLE, ["x3", "x1"]))
    with qtbot.assertNotEmitted(view.axes_changed):
        view.show_axes(axes)
    view.page.resize(700, 600)
    QApplication.processEvents()
    view.plot.finish()
    assert [frame.x.axis.log for frame in view.plot.frames] == [False, True]
    assert view.plot.frames[1].x.range == pytest.approx((0.1, 1))


def selection_cases():
    x, y, rows = SAMPLE.values("x1"), SAMPLE.raw, SAMPLE.rows
    history = History("h", np.arange(5.0), np.outer(SAMPLE.column("x1").values, np.arange(5.0)))
    histogram = distributions([SAMPLE.column("x1")], rows)[0]
    return {
        "scatter": (SCATTER, (0.5, 11), (0.8, 14), (x > 0.5) & (x < 0.8) & (y > 11)),
        "histogram": (histogram, (0.52, 0.01), (0.98, 0.02), x > 14 / 27),
        "history": (history_figure(history, rows, log=False), (1.8, 1), (2.2, 2.5), x > 0.5),
        "parallel": (parallel_figure(SAMPLE, ["x1", "x2"]), (-0.1, 0.25), (0.1, 0.5), abs(x - 0.375) < 0.125),
    }


@pytest.mark.parametrize("kind", ["scatter", "histogram", "history", "parallel"])
def test_a_region_selects_every_realization_in_it_drawn_or_not(opened, qtbot, kind):
    figure, start, end, inside = selection_cases()[kind]
    view = opened(figure)

    def lit():
        image, colour = view.plot.grab().toImage(), QColor(LIGHT.selected)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
        return (np.abs(pixels[:, :3] - (colour.blue(), colour.green(), colour.red())).sum(axis=1) < 60).any()

    assert not lit()
    with qtbot.waitSignal(view.selected) as selected:
        drag(qtbot, view, at(view, *start), at(view, *end), SHIFT)
    wrong = np.setxor1d(selected.args[0], SAMPLE.rows[inside])
    assert len(wrong) < 0.06 * inside.sum() and lit() and not view.plot.axes.choices
    with qtbot.waitSignal(view.selected) as cleared:
        qtbot.keyClick(view.plot, Qt.Key.Key_Escape)
    assert not len(cleared.args[0]) and not lit()
