from dataclasses import replace

import pytest

from sa_desktop.project.study import Job
from tests.ui.driving import small_study

DOSE = Job("Site", "Dose", "Fit")


@pytest.fixture
def run(session, qtbot):
    def run():
        session.run()
        qtbot.waitUntil(lambda: not session.queue.busy, timeout=60_000)

    session.open(small_study())
    return run


def reseed(session, seed):
    session.edit(session.study.update(replace(session.study.analysis("Fit"), seed=seed)), "seed")


def test_undo_keeps_results_that_arrived_after_the_edit(session, run):
    session.edit(session.study.update(replace(session.study.reports[0], title="New")), "title")
    run()
    session.undo()
    assert session.study.reports[0].title != "New"
    assert session.state(DOSE) == "current"


def test_each_setting_gets_its_own_result_back(session, run):
    run()
    reseed(session, 7)
    assert session.state(DOSE) == "out of date"
    run()
    session.undo()
    assert (session.state(DOSE), session.study.result(DOSE).seed) == ("current", 0)
    session.redo()
    assert (session.state(DOSE), session.study.result(DOSE).seed) == ("current", 7)


def test_an_edit_begun_before_a_result_arrived_keeps_it(session, run):
    earlier = session.study
    run()
    session.edit(earlier.update(replace(earlier.reports[0], title="New")), "title")
    assert session.state(DOSE) == "current"


def test_a_run_follows_changes_made_while_it_is_going(session, run, qtbot):
    session.run()
    reseed(session, 7)
    session.edit(session.study.rename(session.study.datasets[0], "Plant"), "name")
    qtbot.waitUntil(lambda: not session.queue.busy, timeout=60_000)
    assert [session.state(job) for job in session.study.jobs] == ["current", "current"]
    assert session.study.result(DOSE._replace(dataset="Plant")).seed == 7


def test_undoing_to_the_saved_study_leaves_nothing_to_save(session, run):
    reseed(session, 7)
    assert session.modified
    session.undo()
    assert not session.modified


def test_merged_edits_are_undone_as_one(session, run):
    for text in ("A", "A word"):
        session.edit(session.study.with_commentary("Site", "Dose", text), "commentary", merge=True)
    session.undo()
    assert session.study.response("Site", "Dose").commentary == ""
