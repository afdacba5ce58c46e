"""Saving, opening and closing lose nothing."""

import errno
import os
from dataclasses import replace
from unittest.mock import DEFAULT, Mock

import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from sa_desktop.core.workers import _Worker
from sa_desktop.project import storage
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from sa_desktop.ui import files
from sa_desktop.ui.autosave import Copy
from sa_desktop.ui.blocks.figure import FigureView
from sa_desktop.ui.home import home
from sa_desktop.ui.outline import WELCOME
from sa_desktop.ui.planning import PlanningDialog
from sa_desktop.ui.session import Session
from sa_desktop.ui.window import MainWindow
from tests.ui.driving import ask, click, finish_run, press, realizations, small_study, spin, until, visit


@pytest.fixture
def project(tmp_path):
    storage.save(small_study(), path := tmp_path / "Отчёт 场地.saproj")
    return path


@pytest.fixture
def second(workers):
    """Another window of the same user."""
    window = MainWindow(Session(workers))
    yield window
    window.files.close()
    window.deleteLater()


def retitle(window, title="Changed"):
    study = window.session.study
    window.session.edit(study.update(replace(study.reports[0], title=title)), "title")


def title_in(path):
    return storage.load(path).reports[0].title


@pytest.mark.parametrize(
    ("answer", "closed", "saved"),
    [("Cancel", False, False), ("Don't Save", True, False), ("Save", True, True)],
)
def test_closing_with_changes_asks(window, user, project, answer, closed, saved):
    window.files.open(project)
    retitle(window)
    user.answers.append(answer)
    assert window.close() == closed
    assert (title_in(project) == "Changed") == saved


def test_cancelling_the_choice_of_a_file_keeps_the_window_open(window, user):
    window.session.edit(small_study(), "import")
    user.answers.append("Save")
    assert not window.close()
    assert window.session.study.datasets


def test_saving_takes_what_is_still_being_typed(window, qtbot, project):
    window.files.open(project)
    page = visit(window, "Dose")
    click(page, "Commentary")
    qtbot.keyClicks(page.commentary.text, "Kd leads.")
    press("Ctrl+S")
    ask(page, "comply")
    page.limits.limit.setFocus()
    qtbot.keyClicks(page.limits.limit, "2.5")
    press("Ctrl+S")
    response = storage.load(project).response("Site", "Dose")
    assert (response.commentary, response.limit) == ("Kd leads.", 2.5)
    assert not window.isWindowModified()


def test_a_failed_save_offers_another_place(window, user, tmp_path):
    window.session.edit(small_study(), "import")
    user.files += [tmp_path / "unplugged" / "a.saproj", tmp_path / "a.saproj"]
    user.answers.append("Save As…")
    assert window.files.save()
    assert "its folder does not exist" in user.told[0]
    assert window.session.path == tmp_path / "a.saproj"
    assert os.listdir(tmp_path) == ["a.saproj"]


@pytest.mark.parametrize("fault", ["damaged", "newer"])
def test_a_project_that_cannot_be_opened_leaves_the_open_one(window, user, project, monkeypatch, fault):
    window.files.open(project)
    bad = project.with_name("bad.saproj")
    bad.write_bytes(project.read_bytes()[:2000])
    if fault == "newer":
        with monkeypatch.context() as patch:
            patch.setattr(storage, "FORMAT", storage.FORMAT + 1)
            storage.save(small_study(), bad)
    window.files.open(bad)
    assert fault in user.told[0]
    assert window.session.path == project


def test_a_recent_project_that_has_moved_can_be_looked_for(window, user, project):
    window.files.open(project)
    window.files.new()
    moved = project.rename(project.with_name("moved.saproj"))
    user.answers.append("Look for It…")
    user.files.append(moved)
    click(window.page, project.stem)
    assert window.session.path == moved
    assert files.recent() == [moved]


def test_a_project_open_twice_is_a_copy_until_the_first_closes(window, second, user, project):
    window.files.open(project)
    user.answers.append("Open a Copy")
    second.files.open(project)
    assert second.session.study.datasets
    assert second.session.path is None
    retitle(second)
    user.files += [project, project]
    assert not second.files.save()
    assert "open in another window" in user.told[-1]
    window.files.new()
    assert second.files.save()


def test_someone_elses_save_is_not_replaced_unasked(window, user, project):
    window.files.open(project)
    retitle(window)
    theirs = small_study()
    storage.save(theirs.update(replace(theirs.reports[0], title="Their title")), project)
    assert not window.files.save()
    assert title_in(project) == "Their title"
    user.answers.append("Save Over It")
    assert window.files.save()
    assert title_in(project) == "Changed"


def test_unsaved_work_is_recovered_after_a_crash(window, second, user, project, qtbot):
    second.files.open(project)
    retitle(second)
    second.files.autosave.write()
    qtbot.waitUntil(lambda: any(home().glob("unsaved/*/*.saproj")))
    assert not Copy.abandoned()
    second.files.close()  # its locks go, as when the process dies
    window.begin(None, False)
    assert window.place == WELCOME  # Decide Later
    user.answers.append("Recover")
    window.begin(None, False)
    assert window.isWindowModified()
    assert window.files.save()
    assert title_in(project) == "Changed"
    window.files.close()
    assert not any(home().glob("unsaved/*"))


def test_work_that_was_given_up_is_not_offered(window, user, project):
    window.files.open(project)
    retitle(window)
    window.files.autosave.write()
    user.answers.append("Don't Save")
    window.close()
    window.files.close()
    assert not any(home().glob("unsaved/*"))


def test_a_recovery_copy_that_cannot_be_kept_is_reported(window, monkeypatch):
    def full(study, path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage, "save", full)
    window.session.edit(small_study(), "import")
    until(
        lambda: window.files.autosave.write() or "No recovery copy" in window.statusBar().currentMessage(), 10
    )


def test_opening_and_closing_leaves_no_widget_behind(window, project):
    counts = []
    for _ in range(3):
        window.files.open(project)
        visit(window, "Dose")
        visit(window, "Fit")
        window.files.new()
        spin(0.01)
        counts.append(len(QApplication.allWidgets()))
    assert counts[1] == counts[2]


def test_recovered_work_is_not_saved_over_a_newer_save_unasked(window, second, user, project):
    second.files.open(project)
    theirs = small_study()
    storage.save(theirs.update(replace(theirs.reports[0], title="Newer")), project)
    retitle(second)
    second.files.autosave.write()
    second.files.close()  # its locks go, as when the process dies
    user.answers.append("Recover")
    window.begin(None, False)
    assert not window.files.save()
    assert "since you opened it" in user.told[-1] and title_in(project) == "Newer"


def test_closing_asks_if_the_file_has_gone_since_it_was_opened(window, user, project):
    window.files.open(project)
    project.unlink()
    user.answers.append("Save")
    assert window.files.new()
    assert storage.load(project).datasets[0].name == "Site"


def recovery_copies():
    return list(home().glob("unsaved/*/*.saproj"))


def test_a_failed_recovery_copy_is_tried_again(window, monkeypatch):
    monkeypatch.setattr(storage, "save", Mock(side_effect=[OSError(), DEFAULT], wraps=storage.save))
    window.session.edit(small_study(), "import")
    until(lambda: window.files.autosave.write() or recovery_copies(), 10)
    assert storage.load(recovery_copies()[0]).datasets[0].name == "Site"


def test_a_title_that_is_being_typed_is_in_the_recovery_copy_and_is_undone_at_once(window, qtbot, project):
    window.files.open(project)
    field = visit(window, "Appendix").settings.cover.editor("subtitle")
    field.setFocus()
    for typed in ("Cell 4 ", "closure"):
        qtbot.keyClicks(field, typed)
        until(lambda: window.session.study.reports[0].subtitle.strip() == field.text().strip(), 10)
    until(lambda: window.files.autosave.write() or recovery_copies(), 10)
    assert storage.load(recovery_copies()[0]).reports[0].subtitle == field.text() == "Cell 4 closure"
    window.session.undo()
    assert field.text() == ""


@pytest.mark.parametrize("later", [True, False])
def test_undo_brings_back_commentary_that_was_typed_over(window, qtbot, project, later):
    def commentary():
        page = visit(window, "Dose")
        if not page.commentary.isVisible():
            click(page, "Commentary")
        page.commentary.setFocus()
        return page.commentary.text

    def type_in(field, text):
        qtbot.keyClicks(field, text)
        until(lambda: window.session.study.response("Site", "Dose").commentary == field.toPlainText(), 10)

    window.files.open(project)
    type_in(field := commentary(), "Sorption governs the dose.")
    if later:
        visit(window, "Flux")
        field = commentary()
    field.selectAll()
    type_in(field, "x")
    window.menus.actions["Undo"].trigger()
    assert field.toPlainText() == "Sorption governs the dose."


def test_a_worker_that_dies_during_a_rerun_leaves_the_result(window, monkeypatch):
    def killed(worker, *args):
        worker.process.kill()
        return call(worker, *args)

    window.session.open(small_study("regression"))
    window.session.run()
    finish_run(window)
    before, call = window.session.study, _Worker.call
    page = visit(window, "Dose")
    with monkeypatch.context() as patch:
        patch.setattr(_Worker, "call", killed)
        window.menus.actions["Run All Again"].trigger()
        finish_run(window)
    assert window.session.study is before
    assert "ended by the system" in page.banner.notice.text and "earlier result" in page.banner.notice.text
    click(page, "Try again")
    finish_run(window)
    assert page.banner.notice is None


@pytest.mark.parametrize(
    ("name", "cause"), [("runs.xlsx", "is a source"), ("labels.xlsx", "is not an earlier")]
)
def test_no_export_replaces_a_source_or_another_workbook(window, user, tmp_path, name, cause):
    for rows, each in enumerate(("runs.xlsx", "labels.xlsx"), 50):
        pd.DataFrame(realizations(rows)).to_excel(tmp_path / each, index=False)
    sources = load([Request(str(tmp_path / "runs.xlsx"))]).sources
    study = small_study("regression")
    window.session.open(study := study.update(replace(study.datasets[0], sources=sources)))
    before = (target := tmp_path / name).read_bytes()
    user.files += [target] * 2
    user.answers += ["Run and export", "Cancel"]
    window.export(".xlsx")
    assert cause in user.told[-1] and not window.session.queue.busy and not window.session.study.runs
    planning = PlanningDialog(study.datasets, window)
    planning.take_sample(study.datasets[0])
    planning.export()
    assert len(user.told) == 3 and "is not replaced" in user.told[-1]
    assert target.read_bytes() == before


def test_a_project_or_a_figure_never_takes_the_name_of_another_kind_of_file(window, user, tmp_path):
    (source := tmp_path / "runs.csv").write_text("a,b")
    window.session.open(small_study())
    user.files += [source] * 2
    window.files.save_as()
    visit(window, "Dose").tabs.content.findChild(FigureView).save()
    assert source.read_text() == "a,b"
    assert {path.name for path in tmp_path.iterdir()} == {"runs.csv", "runs.csv.saproj", "runs.csv.png"}
