"""What the data checks put first, and what they offer."""

from dataclasses import replace

from sa_desktop.core.notices import Notice
from sa_desktop.tables.checks import check
from tests.tables.files import INPUTS, commanded, loaded


def test_findings_come_before_routine_notes_which_no_result_repeats():
    routine = Notice("encoding", "It is read as Western European text.")
    dataset = replace(loaded(INPUTS / "missing_cells.csv"), notices=(routine,))
    checks = check(dataset)
    assert checks[0].notice.level == "warning"
    assert [each.notice for each in checks if each.is_routine] == [checks[-1].notice] == [routine]
    assert routine not in dataset.sample("y").notices


def test_an_ignored_input_can_be_put_back_but_a_result_is_not_offered_as_an_input():
    dataset = commanded(INPUTS / "noisy_result.csv", "--response=Pressure", "--ignore=Flux", "--ignore=g")
    fixes = [fix for each in check(dataset) if each.topic == "Columns left out" for fix in each.fixes]
    assert [fix.apply(dataset).inputs for fix in fixes] == [("p", "M", "g", "r1")]
