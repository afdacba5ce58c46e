import os
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from sa_desktop.core.columns import Column
from sa_desktop.project.reports import Report
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui.report import ReportPage, export_report
from tests.plots.templates import template


@pytest.fixture(scope="module")
def study():
    x = np.random.default_rng(0).random((3, 80))
    values = {"a": x[0], "b": x[1], "c": x[2], "Dose": 3 * x[0] + x[1] ** 2, "Flux": x[2] + x[0] ** 2}
    roles = dict.fromkeys("abc", "input") | dict.fromkeys(("Dose", "Flux"), "response")
    dataset = Dataset("Runs", tuple(Column(*each) for each in values.items()), roles)
    study = Study((dataset,), (Analysis("Regression", "regression"),), (Report(parts=("ranking",)),))
    for job in study.jobs:
        study = study.with_run(run_job(study, job))
    return study


@pytest.fixture
def page(session, study, qtbot):
    session.open(study)
    qtbot.addWidget(page := ReportPage(session, "Appendix"))
    page.resize(1080, 620)
    page.show()
    return page


def text_of(path):
    return " ".join(
        str(value) for sheet in openpyxl.load_workbook(path) for row in sheet.values for value in row
    )


def test_the_page_fits_a_small_screen_and_previews_each_edit(page, qtbot):
    assert page.minimumSizeHint().width() <= 1080 and page.minimumSizeHint().height() <= 620
    qtbot.waitUntil(lambda: not page.preview.busy, timeout=60_000)
    assert len(page.preview.pages.pictures) > 3
    page.settings.chapters.tick_none()
    page.settings.options.editor("paper").setCurrentText("A4")
    qtbot.waitUntil(lambda: not page.preview.busy, timeout=60_000)
    first, _ = map(QImage.fromData, page.preview.pages.pictures)
    assert first.height() / first.width() == pytest.approx(297 / 210, abs=0.01)


def test_ticks_and_order_go_into_the_report_and_can_be_undone(page, session):
    responses = page.settings.responses
    responses.list.setCurrentRow(1)
    responses.move_up()
    assert page.report.responses == (("Runs", "Flux"), ("Runs", "Dose"))
    responses.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert page.report.responses == (("Runs", "Flux"),)
    session.undo()
    assert responses.chosen == (("Runs", "Flux"), ("Runs", "Dose"))
    responses.list.setCurrentRow(0)
    responses.move_down()
    assert page.report.responses is None


def test_settings_and_logo_are_reused_in_another_project(page, session, study, user, tmp_path, qtbot):
    picture = QImage(4000, 1000, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    picture.save(str(tmp_path / "logo.bmp"))
    (tmp_path / "bad.png").write_text("no picture")
    user.files += [tmp_path / "bad.png", tmp_path / "logo.bmp", *[tmp_path / "ours.sareport"] * 2]
    page.settings.logo.choose()
    assert "bad.png could not be read" in user.told[0]
    page.settings.logo.choose()
    qtbot.keyClicks(page.settings.cover.editor("letter"), "C\r")
    page.save_settings()
    session.open(study)
    page.load_settings()
    assert page.settings.cover.editor("letter").text() == page.report.letter == "C"
    assert QImage.fromData(page.report.logo).size().toTuple() == (1200, 300)


def test_a_preset_runs_its_analysis(page, session, qtbot):
    next(action for action in page.presets.actions() if action.text() == "WIPP").trigger()
    assert page.settings.analyses.chosen == ("Stepwise rank regression",)
    qtbot.waitUntil(lambda: not session.study.pending, timeout=60_000)


def test_out_of_date_results_are_flagged_and_can_be_run_on_the_way(page, session, study, user, tmp_path):
    assert page.banner.isHidden()
    session.edit(study.update(replace(study.analyses[0], seed=1)), "seed")
    assert "Out of date: Dose, Flux." in page.banner.notice.text and page.banner.button.text() == "Run"
    assert export_report(session, "Appendix", page, ".xlsx") is None
    for answer, stale in (("Export anyway", True), ("Run and export", False)):
        user.answers.append(answer)
        user.files.append(path := tmp_path / "a.xlsx")
        assert export_report(session, "Appendix", page, ".xlsx") == path
        assert ("out of date" in text_of(path)) == stale
    assert page.banner.isHidden()


def test_a_held_file_can_be_retried_or_saved_elsewhere(page, user, tmp_path, monkeypatch):
    (held := tmp_path / "held.xlsx").touch()
    really = os.replace

    def replace_unless_held(source, target):
        if os.path.basename(target) == held.name:
            raise PermissionError
        really(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_held)
    user.files += [held, tmp_path / "free.xlsx"]
    user.answers += ["Retry", "Save As…"]
    page.exports[".xlsx"].click()
    assert ["open in another program" in text for text in user.told] == [True, True, False]
    assert not held.read_bytes() and "Flux" in text_of(tmp_path / "free.xlsx")
    assert len(list(tmp_path.iterdir())) == 2


def test_a_word_template_is_chosen_used_and_undone(page, session, user, tmp_path):
    (house := tmp_path / "house.docx").write_bytes(template())
    (junk := tmp_path / "junk.docx").write_text("a,b")
    user.files += [junk, house, tmp_path / "a.docx"]
    page.settings.template.choose()
    assert "cannot be used as a Word template" in user.told[-1] and not page.report.template
    page.settings.template.choose()
    page.exports[".docx"].click()
    assert docx.Document(tmp_path / "a.docx").paragraphs[1].text == "Basin Waste Authority"
    session.undo()
    assert (page.report.template, page.report.template_name) == (b"", "")
