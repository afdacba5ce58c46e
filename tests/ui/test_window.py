"""The sidebar, the menus and the keyboard."""

import re

import pypdf
import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from sa_desktop.blocks.document import Document, Paragraph, Section
from sa_desktop.core.files import bundled
from sa_desktop.project import storage
from sa_desktop.ui import faults, manual, pages, theme
from sa_desktop.ui.method_dialog import MethodDialog
from sa_desktop.ui.outline import SUMMARY, WELCOME, Place
from sa_desktop.ui.runbar import time_left
from sa_desktop.ui.verifying import VerificationDialog
from sa_desktop.ui.window import MainWindow
from tests.ui.driving import click, finish_run, in_dialog, press, small_study, spin, visit


@pytest.fixture
def opened(window):
    window.session.open(small_study())
    return window


def lines(window):
    return [entry.text for entry in window.sidebar.entries if entry.place]


def rename(window, qtbot, name):
    press("F2")
    editor = window.sidebar.findChild(QLineEdit)
    qtbot.keyClicks(editor, name)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    spin(0.02)


def test_the_keyboard_reaches_every_page(opened):
    seen = []
    for _ in lines(opened):
        seen.append(opened.place.kind)
        press("Down")
    assert seen == ["summary", "data", "response", "response", "analysis", "report"]
    press("Ctrl+PgDown")
    assert opened.place == SUMMARY
    press("F6")
    assert opened.page.isAncestorOf(QApplication.focusWidget())


def test_rename_duplicate_and_delete_can_be_undone(opened, qtbot):
    before = lines(opened)
    visit(opened, "Fit")
    rename(opened, qtbot, "<b>R&D")
    assert opened.place == Place("analysis", "<b>R&D")
    press("Ctrl+D")
    assert opened.place == Place("analysis", "<b>R&D 2")
    visit(opened, "Dose")
    rename(opened, qtbot, "Peak dose")
    visit(opened, "Flux")
    press("Del")
    assert lines(opened) == ["Summary", "Site", "Peak dose", "<b>R&D", "<b>R&D 2", "Appendix"]
    assert opened.menus.actions["Undo"].text() == "&Undo deletion of Flux"
    for _ in range(4):
        press("Ctrl+Z")
    assert lines(opened) == before


def test_a_name_that_is_taken_is_refused(opened, qtbot, user):
    visit(opened, "Site")
    press("Ctrl+D")
    rename(opened, qtbot, "Site")
    assert "is taken" in user.told[0]
    assert opened.place == Place("data", "Site 2")


def test_undoing_the_first_import_returns_to_the_first_page(window):
    window.session.edit(small_study(), "import")
    press("Ctrl+Z")
    assert window.place == WELCOME
    press("Ctrl+Y")
    assert window.place == SUMMARY


def test_an_added_analysis_runs(opened):
    def choose(dialog):
        dialog.choose("regression")
        click(dialog, "Add and run")

    in_dialog(MethodDialog, choose)
    opened.commands.add_analysis()
    finish_run(opened)
    study = opened.session.study
    assert [study.result(job).method for job in opened.place.jobs(study)] == ["regression"] * 2


def test_a_dropped_project_opens(window, tmp_path):
    storage.save(small_study(), path := tmp_path / "a.saproj")
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(path)])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPoint(9, 9), Qt.DropAction.CopyAction, dragged, *keys))
    spin(0.3)
    assert window.session.path == path


def test_the_size_and_the_theme_are_remembered(window, session, qapp):
    window.resize(700, 560)
    window.menus.actions["Dark"].trigger()
    dark = theme.colours()
    window.close()
    again = MainWindow(session)
    again.files.close()
    again.deleteLater()
    theme.apply(qapp)
    assert (again.height(), dark, again.menus.actions["Dark"].isChecked()) == (560, theme.DARK, True)


def test_every_page_fits_a_small_screen(opened):
    for line in lines(opened):
        visit(opened, line)
        assert opened.minimumSizeHint().width() <= 1366, line
        assert opened.minimumSizeHint().height() <= 690, line


def test_f1_opens_the_page_of_the_manual(opened):
    visit(opened, "Dose")
    press("F1")
    book = opened.findChild(manual.Manual)
    assert book.page == "window.md"
    assert book.text.verticalScrollBar().value() > 0
    book.search.setText("no page says this")
    assert book.contents.isRowHidden(0)


@pytest.mark.parametrize("link", pages.HELP.values())
def test_help_leads_to_headings_that_exist(link):
    name, _, anchor = link.partition("#")
    headings = re.findall(r"^#+ (.+)", bundled("docs", name).read_text("utf-8"), re.MULTILINE)
    assert anchor in ("", *(heading.lower().replace(" ", "-") for heading in headings))


def test_a_recurring_fault_is_logged_and_shown_once(window, user, caplog):
    for _ in range(3):
        faults.hook(KeyError, KeyError("<b>x"), None)
    spin(0.02)
    assert len(user.told) == 1
    assert str(faults.log_file()) in user.told[0]
    assert "KeyError: '<b>x'" in caplog.text


def test_time_left_reads_in_round_numbers():
    assert [time_left(s) for s in (None, 2, 43, 400)] == [
        "",
        "a few seconds left",
        "about 45 seconds left",
        "about 7 minutes left",
    ]


def test_no_part_of_a_page_flashes_up_as_a_window(opened, qapp):
    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                flashed.append(watched)
            return False

    flashed = []
    qapp.installEventFilter(watcher := Watcher())
    press("F5")
    finish_run(opened)
    for line in lines(opened):
        visit(opened, line)
    qapp.removeEventFilter(watcher)
    assert flashed == []


def test_the_example_runs_at_one_click_and_closes_without_a_question(window, user):
    click(window.page, "Open the example")
    assert (window.place, window.session.queue.total) == (SUMMARY, len(window.session.study.all_jobs))
    assert window.close()
    assert not user.told


def test_a_failed_verification_says_so_and_can_be_saved(window, user, workers, tmp_path):
    document = Document("Verification", (Section("Checks", (Paragraph("One check failed."),)),))
    dialog = VerificationDialog(workers, False, document, window)
    dialog.show()
    user.files.append(tmp_path / "checks.pdf")
    click(dialog, "Save as PDF…")
    assert dialog.verdict.notice.level == "error"
    assert "One check failed." in pypdf.PdfReader(tmp_path / "checks.pdf").pages[-1].extract_text()
