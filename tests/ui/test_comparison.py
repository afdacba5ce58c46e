"""Scenarios and revisions on screen."""

import numpy as np

from sa_desktop.project.study import Job, Response
from tests.assessments import design, study_of
from tests.ui.driving import (
    ask,
    choose,
    click,
    finish_run,
    press,
    realizations,
    settle,
    small_dataset,
    small_study,
    visit,
    words,
)


def opened(window, tab):
    page = visit(
        window, next(e.text for e in window.sidebar.entries if e.place and e.place.kind == "compare")
    )
    page.tabs.setCurrentIndex(tab)
    settle(window)
    return page


def test_designs_are_compared_at_once_and_explained_once_run(window):
    window.session.open(study_of(design("A"), design("B"), only=("Peak", "Iodine")))
    page = opened(window, 0)
    assert "B has a lower mean than A" in words(page)
    assert "depends most" not in words(page)
    click(page, "Run")
    finish_run(window)
    assert "Their ratio depends most on Liner" in words(page)
    choose(page.base, "B")
    assert "A has a higher mean than B" in words(page)
    press("Ctrl+Z")
    page = opened(window, 1)
    assert "the leading input is Liner" in words(page)
    choose(page.response, "Iodine")
    assert not page.explain.isChecked()
    assert "Liner" not in words(page)
    page.explain.click()
    finish_run(window)
    assert "the leading input is Liner" in words(page)


def test_a_total_shows_its_contributors(window):
    window.session.open(study_of(design("A")))
    press("F5")
    finish_run(window)
    page = visit(window, "Peak")
    ask(page, "drivers", "contributors")
    assert "Iodine gives 80%" in words(page)


def test_two_revisions_are_compared(window):
    window.session.open(small_study())
    revised = realizations(seed=1)
    window.commands.add_dataset(small_dataset("Revised", seed=1, Dose=revised["Kd"] + 2 * revised["Rain"]))
    press("F5")
    finish_run(window)
    assert "compared unpaired" in words(opened(window, 0))
    assert "rose beyond its intervals for Rain" in words(opened(window, 2))


def test_revisions_are_brought_onto_one_scale(window):
    study = small_study(Dose=np.maximum(realizations()["Kd"] - 0.1, 0))
    window.session.open(study.with_response(Response("Site", "Dose", limit=0.5, scale="log")))
    window.commands.add_dataset(small_dataset("Revised", Dose=3 * study.datasets[0].column("Dose").values))
    assert window.session.study.response("Revised", "Dose").limit == 0.5
    press("F5")
    finish_run(window)
    click(opened(window, 2), "Use the lower for both")
    finish_run(window)
    earlier, later = (window.session.study.result(Job(name, "Dose", "Fit")) for name in ("Site", "Revised"))
    assert earlier.scale == later.scale == "log"
    assert earlier.sample.scale.level == later.sample.scale.level < 0.001
