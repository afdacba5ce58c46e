"""The user's captions, axes, chapters and names, through the window and into an exported file."""

from dataclasses import replace

import docx
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest

from sa_desktop.blocks.figures import Figure
from sa_desktop.project import storage
from sa_desktop.project.presets import PRESETS
from sa_desktop.project.reports import Report
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Job
from sa_desktop.report.outline import appendix
from sa_desktop.report.writers.numbering import entries
from sa_desktop.ui.blocks.figure_dialog import FigureDialog
from sa_desktop.ui.blocks.own_figure import OwnFigureView
from sa_desktop.ui.data.labels import PARTS, LevelDialog
from sa_desktop.ui.report.figures import FiguresDialog
from sa_desktop.ui.report.preview import Preview
from sa_desktop.ui.report.references import ReferenceDialog
from tests.ui.driving import ask, choose, click, in_dialog, press, settle, small_study, until, visit, words


@pytest.fixture(scope="module")
def study():
    study = small_study("regression", Idle=np.arange(200.0) % 2)
    report = Report(chapters=("data", "responses"), parts=("statistics", "ranking"))
    study = replace(study, reports=(report,))
    for job in study.jobs:
        study = study.with_run(run_job(study, job))
    return study


@pytest.fixture
def window(window, study, monkeypatch):
    monkeypatch.setattr(Preview, "show_report", lambda *_: None)  # typesetting is slow, and tested elsewhere
    window.session.open(study)
    return window


def printed(window):
    study = window.session.study
    return entries(appendix(study, study.reports[0]))


def printed_figure(window, key):
    (found,) = (each.block for each in printed(window) if getattr(each.block, "key", None) == key)
    return found


def exceedance(window):
    ask(visit(window, "Dose"), "comply")
    views = (each for each in window.page.findChildren(OwnFigureView) if each.isVisible())
    (view,) = (each for each in views if "exceedance" in each.figure.key[-1])
    return view


def open_tab(window, place, title):
    page = visit(window, place)
    tabs = page.tabs if hasattr(page, "tabs") else page.settings
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(title))
    settle(window)
    return page.panes[title] if hasattr(page, "panes") else page.writing


def test_a_zoom_reaches_the_report_only_when_it_is_kept(window):
    view = exceedance(window)
    key, log = view.figure.key, view.figure.panels[0].y.log
    view.plot.set_scale(0, True, not log)
    assert "on screen only" in words(view)
    assert printed_figure(window, key).panels[0].y.log == log
    click(view, "Keep for the report")
    assert "Your axes are kept" in words(view)
    assert printed_figure(window, key).panels[0].y.log != log
    click(view, "Restore the original")
    assert printed_figure(window, key).panels[0].y.log == view.plot.shown.panels[0].y.log == log
    window.session.undo()
    assert view.plot.shown.panels[0].y.log != log


def test_a_caption_and_a_range_survive_a_rerun_a_renaming_and_saving(window, user, tmp_path):
    def edit(dialog):
        dialog.caption.setPlainText("Dose <at> the K_{d} well")
        for ends in (("2", "1"), ("1,5", "2"), ("0.5", "2.5")):
            for field, text in zip(dialog.axes[0].ends, ends, strict=True):
                field.setText(text)
            click(dialog, "OK")

    in_dialog(FigureDialog, edit)
    click(view := exceedance(window), "Edit…")
    assert "must end above" in user.told[0] and "“1,5” is not a number" in user.told[1]
    view.plot.finish()
    assert view.plot.frames[0].x.range == pytest.approx((0.5, 2.5))
    assert "Dose &lt;at&gt; the K<big><sub>d</sub></big> well" in words(view)
    study = window.session.study
    study = study.with_run(run_job(study, Job("Site", "Dose", "Fit"))).rename(study.datasets[0], "Mesa")
    storage.save(study, tmp_path / "a.saproj")
    window.session.open(storage.load(tmp_path / "a.saproj"))
    figures = [each.block for each in printed(window) if isinstance(each.block, Figure)]
    (own,) = (each for each in figures if each.caption == "Dose <at> the K_{d} well")
    assert own.panels[0].x.range == (0.5, 2.5)
    assert exceedance(window).plot.shown.panels[0].x.range == (0.5, 2.5)


def test_an_introduction_is_printed_with_references_that_follow_or_are_flagged(window, user, tmp_path):
    def pick(dialog):
        QTest.keyClicks(dialog.targets.search, "exceedance flux")
        click(dialog, "Insert")

    def exported():
        user.files.append(path := tmp_path / "a.docx")
        window.export(".docx")
        return [(each.style.name, each.text) for each in docx.Document(path).paragraphs]

    writing = open_tab(window, "Appendix", "Writing")
    writing.additions.actions()[0].trigger()
    choose(writing.styles, "Heading")
    QTest.keyClicks(writing.text, "Scope\rSee ")
    until(writing.refer.isEnabled)
    in_dialog(ReferenceDialog, pick)
    click(writing, "Refer to a table or figure…")
    press("Ctrl+B")
    QTest.keyClicks(writing.text, " now\r")
    choose(writing.styles, "Numbered list")
    QTest.keyClicks(writing.text, "one\rtwo\r\rend")
    until(lambda: writing.report.own_chapters[0].text.endswith("end"))
    passages = writing.report.own_chapters[0].passages
    assert [each.style for each in passages] == ["heading", "paragraph", "numbered", "numbered", "paragraph"]
    assert [(bool(span.target), span.bold) for span in passages[1].spans] == [(0, 0), (1, 0), (0, 1)]

    open_tab(window, "Site", "Histograms")
    click(window.page, "Add to report")
    text = exported()
    assert any(line.endswith("Scope") and style == "Heading 2" for style, line in text)
    (number,) = (
        each.number
        for each in printed(window)
        if getattr(each.block, "key", 0) == passages[1].spans[1].target
    )
    assert number == "Figure 3" and "See Figure 3 now" in [line for _, line in text]

    study = window.session.study
    window.session.edit(study.update(replace(study.reports[0], responses=(("Site", "Dose"),))), "test")
    writing = open_tab(window, "Appendix", "Writing")
    until(lambda: writing.flag.notice)
    user.files.append(tmp_path / "b.docx")
    window.export(".docx")
    assert "which is not in this report" in user.told[-1] and not (tmp_path / "b.docx").exists()


def test_any_printed_figure_can_be_changed_from_the_report(window):
    def edit(dialog):
        QTest.keyClicks(dialog.figures.search, "exceedance dose")
        settle(dialog)
        (view,) = (each for each in dialog.findChildren(OwnFigureView) if each.isVisible())
        view.plot.set_scale(0, False, True)
        click(dialog, "Keep for the report")
        click(dialog, "Close")

    writing = open_tab(window, "Appendix", "Writing")
    until(writing.figures.isEnabled)
    in_dialog(FiguresDialog, edit)
    click(writing, "Captions and axes of the figures…")
    assert exceedance(window).plot.shown.panels[0].x.log


def test_typing_is_undone_and_redone_and_pasted_text_keeps_its_form(window):
    writing = open_tab(window, "Appendix", "Writing")
    writing.additions.actions()[1].trigger()
    QTest.keyClicks(writing.text, "It complies.")
    window.menus.actions["Undo"].trigger()
    assert writing.text.toPlainText() == ""
    window.menus.actions["Redo"].trigger()
    assert writing.text.toPlainText() == writing.report.own_chapters[0].text == "It complies."
    QTest.keyClicks(writing.text, " Or not")
    QTest.keyClick(writing.text, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert writing.text.toPlainText() == "It complies."
    pasted = QMimeData()
    pasted.setHtml("<h1>Why</h1><ul><li>😀 K<sub>d</sub> is <i>low</i><img src='x.png'></li></ul>")
    writing.text.selectAll()
    writing.text.insertFromMimeData(pasted)
    heading, item = writing.text.passages
    assert (heading.style, heading.text, item.style) == ("heading", "Why", "bullet")
    assert [(s.text, s.script, s.italic) for s in item.spans] == [
        ("😀 K", "", False),
        ("d", "sub", False),
        (" is ", "", False),
        ("low", "", True),
    ]
    visit(window, "Dose")
    study = window.session.study
    kept = PRESETS[1].apply(study, study.reports[0]).reports[0]
    assert kept.chapters[-1] == kept.own_chapters[0].key and kept.own_chapters[0].text.startswith("Why")


def test_names_and_descriptions_leave_results_up_to_date(window, user, tmp_path):
    def name(dialog):
        for second in ("dry", "wet"):
            dialog.fields["0"].setText("dry")
            dialog.fields["1"].setText(second)
            click(dialog, "OK")

    pane = open_tab(window, "Site", "Labels")
    pane.table.setFocus()
    pane.table.setCurrentIndex(pane.model.index(pane.model.names.index("Idle"), PARTS.index("level_names")))
    in_dialog(LevelDialog, name)
    QTest.keyClick(pane.table, Qt.Key.Key_Return)
    assert "Two levels" in user.told[0]
    (sheet := tmp_path / "labels.csv").write_text("Name,Group,Unit,Type\nKd,Sorption,m^{3}/kg,Epistemic\n")
    user.files.append(sheet)
    click(pane, "Load labels from a sheet…")
    study = window.session.study
    sample = study.result(study.jobs[0]).sample
    assert not study.pending and sample.column("Idle").level_title("1") == "wet"
    assert (sample.column("Kd").title_with_unit, sample.column("Kd").group) == ("Kd (m^{3}/kg)", "Sorption")
