"""Results on screen: the summary, a response's page and an analysis's page."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from sa_desktop.project.study import Analysis, Job
from sa_desktop.ui import sidebar, theme
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages import cards
from sa_desktop.ui.pages.questions import COMPARISON
from tests.made_up import result_with
from tests.ui.driving import (
    ask,
    choose,
    click,
    click_line,
    finish_run,
    press,
    small_study,
    spin,
    type_in,
    visit,
    words,
)

DOSE = Job("Site", "Dose", "Fit")


@pytest.fixture
def analyzed(window):
    window.session.open(small_study())
    press("F5")
    finish_run(window)
    return window


def test_the_summary_says_what_to_do_next(window):
    window.session.open(small_study())
    assert window.page.banner.notice.text == "2 results have not been run yet."
    click(window.page, "Run")
    assert window.runbar.isVisible()
    finish_run(window)
    assert window.page.banner.button.text() == "Export PDF…"
    click_line(window.page.cards, 1)
    assert window.place == Place("response", "Site", "Flux")


def test_a_provisional_ranking_is_marked_and_then_replaced(window):
    window.session.open(small_study("auto"))
    page, seen = visit(window, "Dose"), []
    window.session.moved.connect(lambda: seen.append((page.banner.notice.code, words(page))))
    click(page, "Run")
    finish_run(window)
    assert any(code == "provisional" and "R²" in text for code, text in seen)
    assert page.banner.notice is None
    assert "Sheet" in [view.title for view in page.tabs.question.views]


def test_the_sidebars_tick_does_not_look_like_a_verdict(window):
    assert sidebar._mark("current").pixmap(16).toImage() != theme.verdict_sign("meets").pixmap(16).toImage()


def test_a_first_look_does_not_say_that_nothing_matters():
    assert "first look" in cards._no_leaders(replace(result_with({}), provisional=True))
    assert "distinguishable" in cards._no_leaders(result_with({}))


def test_a_failure_shows_in_place_and_stops_nothing_else(window):
    window.session.open(small_study(Dose=np.zeros(200)))
    press("F5")
    finish_run(window)
    assert [entry.state for entry in window.sidebar.entries if entry.text in ("Dose", "Flux")] == [
        "failed",
        "current",
    ]
    click(window.page, "See why")
    assert "Dose" in window.page.banner.notice.text
    assert window.page.banner.notice.level == "error"


def test_cancel_leaves_the_rest_to_be_run(window):
    window.session.open(small_study())
    press("F5")
    click(window.runbar, "Cancel")
    spin(0.2)
    assert len(window.session.pending) == 2
    assert window.menus.run.text() == "Run (2)"


def test_choosing_an_input_shows_its_curve(analyzed):
    page = visit(analyzed, "Dose")
    page.tabs.content.view.input_chosen.emit("Rain")
    spin(0.02)
    assert page.input.isVisible()
    assert page.input.choice.currentText() == "Rain"
    assert f"{analyzed.session.study.result(DOSE).ranking['Rain']['si']:.3f}" in words(page.input)
    assert visit(analyzed, "Flux").input.choice.currentText() == "Cover"


def test_a_new_limit_or_a_new_result_dates_the_commentary(analyzed, qtbot, user):
    page = visit(analyzed, "Dose")
    click(page, "Commentary")
    qtbot.keyClicks(page.commentary.text, "Kd leads.")
    ask(page, "comply")
    type_in(page.limits.limit, "1,5")
    assert "cannot be “1,5”" in user.told[0]
    type_in(page.limits.limit, "1.5")
    assert page.banner.notice is None
    click(page, "Still right")
    choose(page.scaling.scale, "Rank")
    assert page.banner.notice.code == "out-of-date"
    click(page, "Run again")
    finish_run(analyzed)
    assert analyzed.session.study.result(DOSE).sample.limit == 1.5
    assert page.commentary.text.toPlainText() == "Kd leads."
    click(page, "Still right")
    assert page.commentary.flag.notice is None


def test_two_analyses_can_be_compared(analyzed):
    session, page = analyzed.session, visit(analyzed, "Dose")
    press("Ctrl+Shift+Tab")
    press("Ctrl+Shift+Tab")
    assert COMPARISON not in [view.title for view in page.tabs.question.views]
    session.edit(session.study.add(Analysis("Line", "regression")), "analysis")
    press("F5")
    finish_run(analyzed)
    press("Alt+Left")
    press("Alt+Left")
    assert page.tabs.view.title == COMPARISON


def test_an_analysis_is_set_up_on_its_page(analyzed):
    page, session = visit(analyzed, "Fit"), analyzed.session
    page.responses.item(1).setCheckState(Qt.CheckState.Unchecked)
    type_in(page.common.editor("seed"), "5")
    assert session.pending == (DOSE,)
    click(page, "Restore the defaults")
    assert (session.pending, page.common.editor("seed").text()) == ((), "0")
