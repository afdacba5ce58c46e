"""No command replaces a source, a file of another kind, a newer save or a good result."""

import csv
import errno
import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from sa_desktop.cli import batch
from sa_desktop.core.notices import Refusal
from sa_desktop.project import runner, storage
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from tests.project.studies import completed, small_study

ANALYZE = ("--response", "y", "--method", "regression")
PLAN = ("plan", "lhs", "--input", "a=uniform(0, 1)", "--input", "b=uniform(0, 1)")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def no_run(monkeypatch):
    monkeypatch.setattr(batch, "_run", lambda *_: pytest.fail("The refusal must come before the run"))


@pytest.mark.parametrize(
    ("option", "name"),
    [(option, name) for option in ("--json", "--save", "--figures") for name in ("seed1.csv", "seed1.xlsx")]
    + [("--xlsx", "seed1.xlsx"), ("--pdf", "seed1.csv"), ("--docx", "seed1.xlsx"), ("--json", "old.saproj")],
)
def test_an_option_whose_path_was_forgotten_does_not_replace_the_next_file(cli, runs, no_run, option, name):
    runs.to_csv("seed1.csv", index=False)
    runs.to_excel("seed1.xlsx", index=False)
    storage.save(small_study(), Path("old.saproj"))
    before = contents()
    assert name in cli("analyze", option, name, "runs.csv", *ANALYZE).refusal
    assert contents() == before


def test_each_output_replaces_its_own_earlier_version(cli, runs):
    outputs = ("--json", "out.txt", "--save", "project", "--xlsx", "a.xlsx")
    assert [cli("analyze", "runs.csv", *ANALYZE, *outputs).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("moved", [False, True])
def test_run_does_not_replace_the_source_of_its_project(cli, runs, moved):
    runs.to_csv("runs.json", index=False)  # text under a name that an output could have
    assert cli("analyze", "runs.json", *ANALYZE, "--save", "p.saproj").status == 0
    source = Path("runs.json").rename("moved.json") if moved else "runs.json"
    before = contents()
    assert "is a source of the data set" in cli("run", "p.saproj", "--json", source).refusal
    assert contents() == before


@pytest.mark.parametrize("name", ["plan.csv", "plan.xlsx"])
def test_a_plan_replaces_a_plan_but_not_one_with_results(cli, name):
    assert [cli(*PLAN, "-o", name).status for _ in range(2)] == [0, 0]
    if name.endswith("csv"):
        pd.read_csv(name).assign(Dose=1.0).to_csv(name, index=False, encoding="utf-8-sig")
    else:
        with pd.ExcelWriter(name, mode="a", if_sheet_exists="replace") as book:
            pd.read_excel(name, engine="openpyxl").assign(Dose=1.0).to_excel(
                book, sheet_name="Plan", index=False
            )
    before = contents()
    assert "is not replaced" in cli(*PLAN, "-o", name).refusal
    assert contents() == before


def test_a_name_in_a_plan_is_no_formula(cli):
    names = ["-2+3", "+1-1", "=A1", "@x", "-1e5"]
    cli("plan", "lhs", *(f"--input={name}=uniform(0, 1)" for name in names), "-o", "plan.csv")
    with open("plan.csv", encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[1:] == ["'-2+3", "'+1-1", "'=A1", "'@x", "-1e5"]


@pytest.mark.parametrize(
    "output", [("--json", "locked/a.json"), ("--pdf", "locked/a.pdf"), ("--figures", "locked/new/figures")]
)
def test_a_folder_that_cannot_be_written_is_found_before_the_run(cli, runs, no_run, monkeypatch, output):
    def denied(path, **_):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    os.mkdir("locked")
    monkeypatch.setattr(Path, "touch", denied)  # permissions would not stop an administrator
    assert "be written" in cli("analyze", "runs.csv", *ANALYZE, *output).refusal


@pytest.fixture
def one_job():
    study = small_study()
    return study.update(replace(study.analyses[0], skipped=(("Runs", "z"), ("Runs", "flat"))))


def worker_dies(*_):
    raise Refusal("worker-ended", "The calculation was ended by the system.")


def test_a_rerun_that_dies_keeps_the_stored_result(cli, one_job, monkeypatch):
    storage.save(completed(one_job), path := Path("p.saproj"))
    monkeypatch.setattr(runner, "_analyze", worker_dies)
    outcome = cli("run", path, "--save", path)
    assert outcome.status == 1
    assert "reproduced exactly: 0 of 1" in outcome.err and "is kept" in outcome.err
    assert storage.load(path).status(one_job.jobs[0]) == "current"


def test_an_out_of_date_result_is_kept_but_not_reported_when_its_rerun_dies(cli, monkeypatch):
    def analyze(dataset, response, *rest):
        return (worker_dies if response.name == "y" else real)(dataset, response, *rest)

    study, real = completed(small_study()), runner._analyze
    storage.save(study.update(replace(study.analyses[0], seed=1)), path := Path("p.saproj"))
    monkeypatch.setattr(runner, "_analyze", analyze)
    monkeypatch.setattr(batch, "Workers", partial(batch.Workers, 1))  # so that the jobs run in this process
    outcome = cli("run", path, "--save", path, "--json", "-")
    assert outcome.status == 1 and "ended by the system" in json.loads(outcome.out)["results"][0]["error"]
    assert storage.load(path).result(study.jobs[0])


def test_keep_retries_a_run_that_died(cli, one_job, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(runner, "_analyze", worker_dies)
        storage.save(completed(one_job), path := Path("p.saproj"))
    assert storage.load(path).status(one_job.jobs[0]) == "failed"
    assert cli("run", path, "--keep", "--save", path).status == 0
    assert storage.load(path).status(one_job.jobs[0]) == "current"


def test_a_save_made_during_the_run_is_not_replaced(cli, one_job, monkeypatch):
    def run_job(study, job):
        storage.save(study.with_commentary("Runs", "y", "Written meanwhile"), path)
        return runner.run_job(study, job)

    storage.save(one_job, path := Path("p.saproj"))
    monkeypatch.setattr(batch, "run_job", run_job)
    assert cli("run", path, "--save", path).status == 1
    assert storage.load(path).response("Runs", "y").commentary == "Written meanwhile"
    assert storage.load(Path("p 2.saproj")).status(one_job.jobs[0]) == "current"


@pytest.mark.parametrize("path", ["plan.csv", "plan.xlsx"])
def test_a_plan_reads_back_with_its_names(cli, path):
    names = ("-2+3", "=A1", "@x")
    cli("plan", "lhs", *(f"--input={name}=uniform(0, 1)" for name in names), "-o", path)
    assert tuple(column.name for column in load([Request(path)]).columns)[-3:] == names
