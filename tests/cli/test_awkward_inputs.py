"""Each awkward file, from the command line to its right result."""

from itertools import chain
from pathlib import Path

import pytest
from pytest import approx

INPUTS = Path(__file__).parents[1] / "inputs"
USUAL = approx([0.9, 0.1, 0], abs=0.02)


@pytest.fixture
def analyze(cli):
    def run(files, response, *more):
        paths = (INPUTS / name for name in files.split())
        return cli("analyze", *paths, "--response", response, *more, "--json", "-").results

    return run


def column(result, key):
    return [entry[key] for entry in result["inputs"]]


def by_name(result, key):
    return dict(zip(column(result, "name"), column(result, key), strict=True))


@pytest.mark.parametrize(
    ("file", "response", "leader"),
    [
        ("clean.csv", "y", "a"),
        ("semicolons_latin1.csv", "Dose (µSv)", "Kd[U]"),
        ("fortran_dakota.dat", "response_fn_1", "a"),
        ("goldsim_results.gsd", "*Peak_Dose*", "Infiltration"),
        ("goldsim_results.gsz", "*Peak_Dose*", "Infiltration"),
        ("titles_units_statistics.xlsx", "Dose", ""),
    ],
)
def test_every_layout_gives_the_usual_answer(analyze, file, response, leader):
    (result,) = analyze(file, response)
    assert (result["rows_used"], column(result, "first")) == (120, USUAL)
    assert leader in result["inputs"][0]["name"]


@pytest.mark.parametrize(
    ("files", "more", "rows", "said"),
    [
        ("missing_cells.csv", (), 116, "D6"),
        ("dropped_inputs.csv dropped_results.csv", (), 113, "7 "),
        ("failure_code.csv", ("--ignore", "z"), 110, "-1e+100"),
    ],
)
def test_failed_runs_are_left_out_and_named(analyze, files, more, rows, said):
    (result,) = analyze(files, "y", *more)
    assert (result["rows_used"], column(result, "first")) == (rows, USUAL)
    assert said in " ".join(result["notices"])


def test_a_constant_response_does_not_stop_a_tiny_one(analyze):
    flat, tiny = analyze("constant_and_tiny.csv", "flat", "--response", "tiny")
    assert "does not vary" in flat["error"] and flat["inputs"] == []
    assert column(tiny, "first") == USUAL


def test_a_switch_that_gives_zeros(analyze):
    (result,) = analyze("switch_gives_zeros.csv", "y")
    assert by_name(result, "first") == approx({"switch": 0.6, "x": 0.2, "c": 0}, abs=0.02)
    assert by_name(result, "total") == approx({"switch": 0.8, "x": 0.4, "c": 0}, abs=0.02)


def test_five_levels(analyze):
    assert by_name(analyze("five_levels.csv", "y")[0], "first") == approx({"cover": 1, "b": 0}, abs=0.01)


def test_tied_ranks(analyze):
    assert column(analyze("tied_ranks.csv", "y", "--method", "rank-regression")[0], "spearman") == [
        approx(-0.5)
    ]


def test_a_correlated_pair_is_one_group_but_not_in_regression(analyze):
    auto, regression = analyze("correlated_pair.csv", "y", "--method", "auto", "--method", "regression")
    members = chain.from_iterable(entry.get("members", ()) for entry in auto["inputs"])
    assert {member["name"] for member in members} == {"Kd[U]", "Kd[Pu]"}
    assert column(auto, "first") == approx([0.5, 0.5], abs=0.05)
    assert by_name(regression, "src")["Kd[Pu]"] == approx(0, abs=1e-4)


def test_importance_weights(analyze):
    assert by_name(analyze("importance_weights.csv", "y")[0], "first") == approx(
        {"a": 0.71, "b": 0.29}, abs=0.03
    )


def test_a_history_is_analyzed_over_time(analyze):
    (result,) = analyze("goldsim_history.txt dropped_inputs.csv", "Dose")
    si = {step["time"]: by_name(step, "si") for step in result["over_time"]}
    assert set(si[0].values()) == {None}
    assert [si[100]["a"], si[300]["a"], si[300]["b"], si[500]["b"]] == approx([1, 0.5, 0.5, 1], abs=0.02)


@pytest.mark.parametrize("method", ["sobol", "morris"])
def test_an_ordinary_sample_is_not_taken_for_a_design(analyze, method):
    (result,) = analyze("clean.csv", "y", "--method", method)
    assert result["source"] == "emulator" and "emulator" in " ".join(result["notices"])
    assert column(result, "name") == ["a", "b", "c"]
