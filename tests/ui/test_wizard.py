import time
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel

from sa_desktop.tables import loading
from sa_desktop.tables.dataset import edits
from sa_desktop.tables.request import Request
from sa_desktop.ui.tasks import WaitDialog
from sa_desktop.ui.wizard import ImportWizard
from sa_desktop.ui.wizard.dialog import ROLES, SUMMARY, TABLES
from tests.ui.data_helpers import click, click_cell, texts

INPUTS = Path(__file__).parents[1] / "inputs"
NAMES = ("Realization", "Kd[U]", "Kd[Pu]", "<b>Flow & co", "Dose")


def lines(count=40, seed=0):
    x = np.random.default_rng(seed).random((count, 3)).round(5)
    return [NAMES, *((n + 1, *row, round(3 * row[0] + row[1], 5)) for n, row in enumerate(x.tolist()))]


def written(path, table, separator=","):
    path.write_text("".join(separator.join(map(str, line)) + "\n" for line in table))
    return path


@pytest.fixture
def export(tmp_path):
    return written(tmp_path / "run.csv", lines())


@pytest.fixture
def opened(qtbot, session):
    def opened(*paths, **more):
        wizard = ImportWizard(session, paths, **more)
        qtbot.addWidget(wizard)
        wizard.show()
        qtbot.waitUntil(wizard.isActiveWindow)
        wizard.settle = lambda: qtbot.waitUntil(lambda: not wizard.tables.task.busy, timeout=30_000)
        wizard.settle()
        return wizard

    return opened


def test_a_clean_export_takes_three_clicks(opened, export):
    wizard = opened(export)
    assert wizard.tables.cells.model.text(0, 1) == "Kd[U]"
    assert wizard.tables.form.editors["separator"].currentText() == "Comma (detected)"
    for text in ("Next", "Next", "Import"):
        click(wizard, text)
    assert wizard.result()
    assert (wizard.dataset.inputs, wizard.dataset.responses) == (NAMES[1:4], ("Dose",))
    assert wizard.dataset.column("Dose").values.tolist() == [line[4] for line in lines()[1:]]


def test_it_fits_a_small_screen_and_shows_names_as_typed(opened, export):
    wizard = opened(export)
    click(wizard, "Next")
    click(wizard, "Next")
    assert wizard.minimumSizeHint().width() <= 1100
    assert wizard.minimumSizeHint().height() <= 640
    assert "Kd[U]\nKd[Pu]\n<b>Flow & co" in texts(wizard)
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in wizard.findChildren(QLabel))


def test_the_keyboard_does_the_whole_job(qtbot, opened, export):
    wizard = opened(export)

    def press(*keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)

    press(Qt.Key.Key_Return)
    assert QApplication.focusWidget() is wizard.roles.table
    press(Qt.Key.Key_Down, *[Qt.Key.Key_Right] * 3, Qt.Key.Key_Space)
    assert wizard.dataset.roles["Kd[U]"] == "ignored"
    press(Qt.Key.Key_Return, Qt.Key.Key_Return)
    assert wizard.result()


def test_roles_are_given_by_pattern_and_undone(qtbot, opened, export):
    wizard = opened(export)
    click(wizard, "Next")
    qtbot.keyClicks(wizard.roles.search, "kd[*")
    click(wizard, "Ignored")
    assert wizard.dataset.named("ignored") == ("Kd[U]", "Kd[Pu]")
    qtbot.keyClick(wizard.roles.table, "z", Qt.KeyboardModifier.ControlModifier)
    assert wizard.dataset.inputs == NAMES[1:4]


def test_it_does_not_go_on_without_a_response(opened, export):
    wizard = opened(export)
    click(wizard, "Next")
    click_cell(wizard.roles, "Dose", "Input")
    click(wizard, "Next")
    assert (wizard.step, wizard.banner.notice.code) == (ROLES, "no-response")
    click_cell(wizard.roles, "Dose", "Response")
    click(wizard, "Next")
    assert wizard.step == SUMMARY


def test_a_correction_is_used_and_keeps_the_roles(qtbot, opened, export):
    wizard = opened(export)
    click(wizard, "Next")
    click_cell(wizard.roles, "Kd[Pu]", "Ignored")
    click(wizard, "Back")
    wizard.tables.form.editors["last_cell"].setFocus()
    qtbot.keyClicks(wizard.tables.form.editors["last_cell"], "E31\r")
    assert wizard.step == TABLES
    wizard.settle()
    click(wizard, "Next")
    assert (wizard.dataset.row_count, wizard.dataset.roles["Kd[Pu]"]) == (30, "ignored")


def test_a_file_that_is_mended_meanwhile_is_read_again(opened, export):
    wizard = opened(export)
    click(wizard, "Next")
    click_cell(wizard.roles, "Kd[Pu]", "Ignored")
    click(wizard, "Back")
    written(export, [line[:3] + line[4:] for line in lines(50)])
    click(wizard, "Next")
    assert (wizard.dataset.row_count, wizard.dataset.roles["Kd[Pu]"]) == (50, "ignored")
    assert not wizard.dataset.notices


def test_loading_can_be_cancelled(opened, export, session, monkeypatch):
    def endless(*_, progress):
        while True:
            progress(0.5)
            time.sleep(0.01)

    wizard = opened(export)
    with monkeypatch.context() as patch:
        patch.setattr(session.workers, "run", endless)
        QTimer.singleShot(50, lambda: wizard.findChild(WaitDialog).reject())
        click(wizard, "Next")
    assert (wizard.step, wizard.banner.notice) == (TABLES, None)
    click(wizard, "Next")
    assert wizard.step == ROLES


def test_a_right_click_says_where_the_data_start(opened, export):
    cells = (wizard := opened(export)).tables.cells
    cells.table.customContextMenuRequested.emit(cells.table.visualRect(cells.model.index(5, 0)).center())
    next(action for action in cells.menu.actions() if "first" in action.text()).trigger()
    cells.menu.close()
    wizard.settle()
    click(wizard, "Next")
    assert wizard.dataset.ids[0] == "5"


def test_an_ambiguity_must_be_answered(opened, tmp_path):
    table = [("a", "Dose"), *((f"{n},250", f"{n + 1},500") for n in range(1, 30))]
    wizard = opened(written(tmp_path / "marks.txt", table, "\t"))
    click(wizard, "Next")
    assert (wizard.step, wizard.banner.notice.code) == (TABLES, "question")
    click(wizard.tables.messages, "Comma")
    wizard.settle()
    click(wizard, "Next")
    assert wizard.dataset.column("a").values[0] == 1.25


def test_an_unreadable_file_is_named_and_nothing_is_lost(opened, export, tmp_path):
    (broken := tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    wizard = opened(export, broken)
    click(wizard, "Next")
    assert wizard.step == TABLES
    assert "broken.xlsx" in wizard.tables.current.problem.text
    click(wizard, "Remove")
    click(wizard, "Next")
    assert wizard.dataset.row_count == 40


def test_ticked_sheets_are_joined_by_id(qtbot, opened, tmp_path):
    book, table = Workbook(), lines()
    book.active.title = "Notes"
    book.active.append(["Run of 3 May"])
    inputs, results = book.create_sheet("Inputs"), book.create_sheet("Results")
    for line, other in zip(table, [table[0], *table[:0:-1]], strict=True):
        inputs.append(line[:4])
        results.append([other[0], other[4]])
    book.save(tmp_path / "book.xlsx")
    wizard = opened(tmp_path / "book.xlsx")
    assert [entry.request.sheet for entry in wizard.tables.entries] == ["Notes", "Inputs", "Results"]
    assert [request.sheet for request in wizard.tables.requests] == ["Inputs", "Results"]
    wizard.tables.list.setCurrentRow(2)
    for count in (1, 2):
        qtbot.keyClick(wizard.tables.list, Qt.Key.Key_Space)
        qtbot.waitUntil(lambda count=count: len(wizard.tables.requests) == count)
    click(wizard, "Next")
    assert wizard.dataset.column("Dose").values.tolist() == [line[4] for line in table[1:]]


def test_a_history_alone_asks_for_its_inputs_and_is_joined_to_them(opened, user):
    wizard = opened(INPUTS / "goldsim_history.txt")
    assert set(wizard.tables.cells.model.preview.kinds) == {"data"}
    click(wizard, "Next")
    assert wizard.banner.notice.code == "no-inputs"
    click(wizard, "Back")
    user.files.append(INPUTS / "dropped_inputs.csv")
    click(wizard, "Add files")
    click(wizard, "Next")
    assert "joined by realization id" in wizard.joined.notice.text
    assert (wizard.dataset.inputs, wizard.dataset.responses) == (("a", "b", "c"), ("Dose",))


def test_a_table_is_pasted(opened):
    wizard = opened()
    QApplication.clipboard().setText("word")
    click(wizard, "Paste a table")
    assert wizard.banner.notice.code == "no-table"
    QApplication.clipboard().setText("\n".join("\t".join(map(str, line)) for line in lines()))
    click(wizard, "Paste a table")
    wizard.settle()
    click(wizard, "Next")
    assert wizard.dataset.row_count == 40


def test_a_new_and_longer_export_keeps_roles_and_labels(opened, export, tmp_path):
    old = loading.load([Request(str(export), last_cell="E41")])
    old = edits.with_labels(edits.with_roles(old, {"Kd[Pu]": "ignored"}), {"Kd[U]": "Uranium Kd"})
    wizard = opened(replacing=old, swaps={str(export): written(tmp_path / "again.csv", lines(60, seed=1))})
    for text in ("Next", "Next", "Replace"):
        click(wizard, text)
    new = wizard.dataset
    assert (new.name, new.row_count, new.roles) == (old.name, 60, old.roles)
    assert new.column("Kd[U]").label == "Uranium Kd"


def test_escape_asks_before_losing_the_roles(qtbot, opened, export, user):
    wizard = opened(export)
    click(wizard, "Next")
    click_cell(wizard.roles, "Kd[Pu]", "Ignored")
    for answer in ("Stay", "Leave"):
        assert wizard.isVisible()
        user.answers.append(answer)
        qtbot.keyClick(wizard, Qt.Key.Key_Escape)
    assert not wizard.isVisible()


def test_closing_during_a_preview_leaves_nothing_running(qtbot, session, export):
    wizard = ImportWizard(session, [export])
    qtbot.addWidget(wizard)
    assert wizard.tables.task.busy
    wizard.reject()
    assert not wizard.tables.task.busy
