from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from sa_desktop.core.columns import History
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables import loading
from sa_desktop.tables.request import Request
from sa_desktop.ui.data import DataPage
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.wizard import ImportWizard
from tests.ui.data_helpers import cell, click, click_cell, texts

X = np.random.default_rng(0).random((60, 2)).round(5)
TIMES = np.array([0.0, 100, 200])


def export(path, x=X):
    """The first realization failed with -1e100; the next two have -1, which may be a code."""
    table = np.column_stack([x, np.arange(len(x)) % 3, 3 * x[:, 0] + x[:, 1], x[:, 1] ** 2])
    table[0, 3], table[1:3, 3:] = -1e100, -1
    np.savetxt(path, table, "%.10g", ",", header="a,b,cover,Dose U,Dose Pu", comments="")
    return path


@pytest.fixture
def page(qtbot, session, tmp_path):
    dataset = loading.load([Request(str(export(tmp_path / "run.csv")))])
    roles = dict.fromkeys(("a", "b", "cover"), "input") | dict.fromkeys(
        ("Dose U", "Dose Pu", "Flux"), "response"
    )
    flux = History("Flux", TIMES, np.outer(X[:, 0], [0, 2, 1]), "g/yr", "yr")
    session.open(
        Study((replace(dataset, name="Run", roles=roles, histories=(flux,)),), (Analysis("Default"),))
    )
    page = DataPage(session, "Run")
    qtbot.addWidget(page)
    page.resize(1080, 620)
    page.show()

    def tab(title):
        page.tabs.setCurrentIndex([page.tabs.tabText(n) for n in range(page.tabs.count())].index(title))
        qtbot.waitUntil(lambda: not any(task.busy for task in page.findChildren(Task)), timeout=30_000)
        return page.panes[title]

    page.tab, page.data = tab, lambda: session.study.dataset("Run")
    return page


def type_in(qtbot, columns, name, heading, text):
    columns.table.setCurrentIndex(index := cell(columns, name, heading))
    qtbot.keyClick(columns.table, Qt.Key.Key_F2)
    editor = columns.table.indexWidget(index)
    assert isinstance(editor, QLineEdit)
    qtbot.keyClicks(editor, text + "\r")
    qtbot.waitUntil(lambda: cell(columns, name, heading).data() == text)


def test_every_tab_opens_and_fits_a_small_screen(page):
    for place in range(page.tabs.count()):
        assert page.tab(page.tabs.tabText(place)).isVisible()
    assert page.minimumSizeHint().width() <= 1080
    assert page.minimumSizeHint().height() <= 620


def test_labels_units_and_groups_are_typed_in_place_and_undone(qtbot, page, session):
    columns = page.tab("Columns")
    type_in(qtbot, columns, "a", "Report label", "<b>Kd")
    type_in(qtbot, columns, "a", "Unit", "mL/g")
    type_in(qtbot, columns, "a", "Group", "Soil")
    type_in(qtbot, columns, "b", "Group", "Soil")
    assert page.data().column("a").title_with_unit == "<b>Kd (mL/g)"
    assert page.data().groups == {"Soil": ("a", "b")}
    for _ in range(3):
        session.undo()
    assert [cell(columns, "a", heading).data() for heading in ("Report label", "Unit")] == ["<b>Kd", ""]


def test_selected_inputs_become_a_group(page, monkeypatch):
    columns = page.tab("Columns")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Soil", True))
    columns.shown.choose("input")
    next(action for action in columns.menu.actions() if "one &group" in action.text()).trigger()
    assert page.data().groups == {"Soil": ("a", "b", "cover")}


def test_a_click_makes_a_category_and_a_refusal_changes_nothing(page, user):
    columns = page.tab("Columns")
    click_cell(columns, "cover", "Category")
    assert (before := page.data()).column("cover").levels == ("0", "1", "2")
    click_cell(columns, "Flux", "Input")
    assert "time history" in user.told[0]
    assert page.data() is before


def test_labels_are_loaded_from_a_sheet(page, user, tmp_path):
    (tmp_path / "labels.csv").write_text("Name,Label,Unit\na,Porosity,%\nb,Flow,m3/s\n")
    user.files.append(tmp_path / "labels.csv")
    click(page.tab("Columns"), "Load labels")
    assert page.data().column("b").title_with_unit == "Flow (m3/s)"


def test_a_question_about_a_failure_code_is_answered(page):
    assert len(page.data().sample("Dose Pu").rows) == 60
    click(page.tab("Checks"), "It marks a failed run")
    assert len(page.data().sample("Dose Pu").rows) == 58


def test_the_highest_realization_is_left_out_and_put_back(page):
    values = page.tab("Values")
    values.table.sortByColumn(values.model.names.index("a"), Qt.SortOrder.DescendingOrder)
    values.table.selectRow(0)
    click(values, "Leave out")
    assert set(range(60)) - set(page.data().rows) == {X[:, 0].argmax()}
    assert "59 of 60 realizations" in texts(page)
    values.table.selectRow(0)
    click(values, "Put back")
    assert len(page.data().rows) == 60


def test_selected_realizations_are_copied_with_their_names(qtbot, page):
    values = page.tab("Values")
    values.search.setText("b")
    values.table.selectRow(4)
    values.table.setFocus()
    qtbot.waitUntil(values.table.hasFocus)
    qtbot.keyClick(values.table, "c", Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == f"Realization\tb\n5\t{X[4, 1]}\n"
    QApplication.clipboard().clear()


def test_figures_leave_out_failure_codes(page):
    _, table = page.tab("Histograms").computed.view.blocks
    assert (table.rows[0][0], table.rows[0][1], table.rows[0][4]) == ("Dose U", 59, -1)
    (figure,) = page.tab("Scatter plots").computed.view.blocks
    assert len(figure.panels[0].marks[0].y) == 59
    _, pairs = page.tab("Correlations").computed.view.blocks
    assert pairs.rows[0] == ("Peak of Flux", "a", pytest.approx(1))


def test_a_filter_is_added_and_removed(qtbot, page, user):
    filters = page.tab("Filters")
    filters.column.setCurrentText("a")
    qtbot.keyClicks(filters.number, "half\r")
    assert "Give a number" in user.told[0]
    filters.comparison.setCurrentText("is at least")
    filters.number.setText("0.5")
    click(filters, "Add filter")
    assert page.data().rows.tolist() == np.flatnonzero(X[:, 0] >= 0.5).tolist()
    assert "a is at least 0.5" in texts(filters)
    click(filters, "Remove")
    assert len(page.data().rows) == 60


def test_a_sum_of_the_columns_found_becomes_a_response(qtbot, page):
    sums = page.tab("Formulas")
    qtbot.keyClicks(sums.picker.search, "dose")
    click(sums, "Select all")
    qtbot.keyClicks(sums.name, "Total\r")
    assert page.data().column("Total").values[5] == pytest.approx(3 * X[5, 0] + X[5, 1] + X[5, 1] ** 2)
    click(sums, "Remove")
    assert "Total" not in page.data().roles


@pytest.mark.parametrize(
    ("recipe", "start", "expected"),
    [
        ("at", "50", X[7, 0]),
        ("peak", "150", 1.5 * X[7, 0]),
        ("peak-time", "", 100),
        ("integral", "", 250 * X[7, 0]),
        ("at-peak-of-mean", "", 2 * X[7, 0]),
    ],
)
def test_a_response_is_taken_from_a_history(page, recipe, start, expected):
    histories = page.tab("Time histories")
    histories.kind.choose(recipe)
    histories.start.setText(start)
    click(histories, "Add response")
    assert page.data().column(page.data().responses[-1]).values[7] == pytest.approx(expected)


def test_a_moved_source_is_replaced_and_that_is_undone(page, session, user, tmp_path, monkeypatch):
    def accept_all(wizard):
        wizard.show()
        for text in ("Next", "Next", "Replace"):
            click(wizard, text)
        return wizard.result()

    monkeypatch.setattr(ImportWizard, "exec", accept_all)
    (tmp_path / "run.csv").unlink()
    assert "no longer there" in texts(page.tab("Sources"))
    user.files.append(export(tmp_path / "new.csv", X[:50]))
    click(page.tab("Sources"), "Replace")
    assert (page.data().row_count, page.data().responses) == (50, ("Dose U", "Dose Pu"))
    assert "new.csv" in texts(page.tab("Sources"))
    session.undo()
    assert page.data().row_count == 60


def test_the_page_outlives_its_data_set(page, session):
    page.tab("Values")
    session.edit(session.study.remove(page.data()), "delete")
    assert page.draft.dataset.name == "Run"
