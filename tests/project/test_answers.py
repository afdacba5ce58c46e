"""Answers are computed with the run, saved with it, and follow the limit without another fit."""

from dataclasses import replace

import pytest

from sa_desktop.core.columns import Column
from sa_desktop.core.limits import Criterion
from sa_desktop.decisions import remembered, shapley
from sa_desktop.decisions.remembered import Case
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.project import storage
from sa_desktop.project.reports import USUAL_PARTS, Report, with_answers
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Job, Response, Study
from sa_desktop.report.outline import appendix
from sa_desktop.tables.dataset import Dataset
from tests.samples import hypercube

JOB = Job("Site", "y", "Chaos")
CASE = Case("Low", {"a": "0.2"})


@pytest.fixture(scope="module")
def study():
    a, b = hypercube(200, 2).T
    columns = Column("a", a), Column("b", b), Column("y", 2 * a + b)
    data = Dataset("Site", columns, {"a": "input", "b": "input", "y": "response"})
    study = Study((data,), (Analysis("Chaos", "pce"),), responses=(Response("Site", "y", 2, cases=(CASE,)),))
    return study.with_run(run_job(study, JOB))


def changed(study, **fields):
    return study.with_response(replace(study.response("Site", "y"), **fields))


def test_saved_answers_are_printed_without_running_the_emulator(study, tmp_path, monkeypatch):
    storage.save(study, tmp_path / "a.saproj")
    loaded = storage.load(tmp_path / "a.saproj")
    monkeypatch.setattr(Emulator, "predict", None)
    monkeypatch.setattr(shapley, "population_of", None)
    assert appendix(loaded, Report()).sections
    after = remembered.what_if(loaded.result(JOB), loaded.response("Site", "y").cases[0].changes).after
    assert after.statistics["mean"].value == pytest.approx(0.9, abs=0.01)


def test_answers_follow_the_limit_and_the_result_stays_current(study):
    other = changed(study, limit=1, side="lower", criterion=Criterion.parse("p05"))
    assert other.status(JOB) == "current"
    for each, verdict, rule in ((study, "meets", "a >"), (other, "fails", "a ≤"), (study, "meets", "a >")):
        result = each.result(JOB)
        assert remembered.compliance(result).verdict == verdict
        assert remembered.rules(result).rules[0].text(result.sample).startswith(rule)
        for answer in (remembered.information(result), remembered.what_if(result, CASE.changes)):
            assert str(answer.limit) == str(each.response("Site", "y").requirement)


def test_only_the_exceedance_scale_reads_the_limit_and_its_side(study):
    study = changed(study, scale="exceedance")
    assert len({changed(study, **c).key(JOB) for c in ({}, {"limit": 1}, {"side": "lower"})}) == 3
    assert changed(study, criterion=Criterion.parse("p95")).key(JOB) == study.key(JOB)
    sample = run_job(changed(study, limit=1, side="lower"), JOB).result.sample
    assert sample.y.tolist() == (sample.raw < 1).tolist()


def test_commentary_is_stale_once_the_limit_changes(study):
    written = study.with_commentary("Site", "y", "It complies.")
    assert not changed(written, cases=()).commentary_is_stale("Site", "y")
    assert changed(written, limit=1).commentary_is_stale("Site", "y")


def test_a_case_replaces_the_one_with_its_name():
    response = Response("Site", "y").with_case(CASE).with_case(Case("B", {})).with_case(Case("Low", {}))
    assert [(case.name, case.changes) for case in response.cases] == [("Low", {}), ("B", {})]
    assert [case.name for case in response.without_case("Low").cases] == ["B"]


def test_old_reports_gain_the_answers_that_go_with_their_parts():
    usual = "commentary ranking second-scale ranges statistics details scatter highest interactions timeline"
    assert with_answers((*usual.split(), "sheet", "comparison")) == USUAL_PARTS
    assert with_answers(("sheet", "ranking")) == ("sheet", "ranking")
    assert with_answers(("ranking", "statistics")) == ("ranking", "compliance", "statistics")
    assert with_answers(("highest",)) == ("cases", "measure", "rules", "highest", "causes", "more-runs")
