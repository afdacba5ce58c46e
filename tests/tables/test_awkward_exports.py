"""Exports in tests/inputs whose cells, histories or ids are easily misread, through the command line."""

import json

import numpy as np
import pytest

from sa_desktop import cli
from tests.tables.awkward_exports import CASES, REFUSED
from tests.tables.files import INPUTS, commanded, loaded, told


def analyzed(capsys, files, *options):
    paths = [str(INPUTS / name) for name in files.split()]
    status = cli.main(
        ["analyze", *paths, "--method", "regression", "--scale", "raw", "--json", "-", *options]
    )
    out, err = capsys.readouterr()
    return status, json.loads(out)["results"][0] if status == 0 else err


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.files.split()[-1])
def test_the_right_result(capsys, case):
    options = ["--response", case.response]
    if case.answer:
        status, message = analyzed(capsys, case.files, *options)
        assert status == 2 and case.answer[0] in message and case.answer[1] in message
        options += case.answer
    status, result = analyzed(capsys, case.files, *options)
    assert status == 0, result
    assert result["rows_used"] == case.rows
    assert sorted(each["name"] for each in result["inputs"]) == sorted(case.inputs)
    assert result["inputs"][0]["name"] == case.inputs[0]
    assert case.told in " ".join(result["notices"])
    if case.share:
        parts = [each["src"] ** 2 for each in result["inputs"]]
        assert parts[0] / sum(parts) == pytest.approx(case.share, abs=0.03)
    assert result["r2"] > 0.99 or not (case.share or case.linear)
    case.check(commanded(*(INPUTS / name for name in case.files.split()), *options))


@pytest.mark.parametrize(("files", "cause"), REFUSED)
def test_a_refusal_names_the_cause(capsys, files, cause):
    status, message = analyzed(capsys, files, "--response", "Dose")
    assert status == 2 and cause in message and "damaged" not in message


def test_hidden_rows_are_used_if_the_user_says_so():
    dataset = loaded(INPUTS / "hidden_rows.xlsx", hidden_rows="include")
    assert len(dataset.rows) == 200 and "They are used" in told(dataset.notices)


def test_each_peak_is_that_of_the_rows_in_the_file():
    rows = np.loadtxt(INPUTS / "own_times_results.csv", delimiter=",", skiprows=1)
    dataset = loaded(INPUTS / "own_times_inputs.csv", INPUTS / "own_times_results.csv")
    assert dataset.column("Dose").values.tolist() == [
        rows[rows[:, 0] == run, 2].max() for run in range(1, 61)
    ]


def test_runs_that_stop_early_are_followed_in_time_while_all_are_running():
    dataset = loaded(INPUTS / "netlogo_stop_early.csv")
    steps = np.isfinite(dataset.history("count fish").values).sum(axis=1)
    sample = dataset.sample("count fish")
    assert (steps < 21).sum() == 24
    assert sample.history.times.tolist() == list(range(steps.min()))


def test_the_order_of_ema_files_does_not_matter():
    dataset = loaded(*(INPUTS / f"ema_{name}.csv" for name in ("TIME", "stock", "experiments")))
    assert dataset.history("ema_stock").times[0] == 2000 and dataset.inputs == ("a", "b", "c")
