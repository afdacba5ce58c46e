"""The files in tests/inputs, each of which stands for a kind of fault."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from sa_desktop.tables.structure.dependent_inputs import dependent_sets
from tests.tables.files import INPUTS, commanded, loaded, refusal, told


def sample(files, response, *more):
    dataset = commanded(*(INPUTS / name for name in files.split()), "--response", response, *more)
    return dataset.sample(dataset.responses[0])


def shares(sample):
    """First-order indices of a linear response."""
    x, y = sample.matrix(), sample.raw / np.abs(sample.raw).max()
    root = np.sqrt(np.ones(len(y)) if sample.weights is None else sample.weights)[:, None]
    slopes = np.linalg.lstsq(np.column_stack([x, np.ones(len(y))]) * root, y * root[:, 0])[0][:-1]
    parts = slopes**2 * np.diag(np.cov(x.T, aweights=sample.weights))
    return parts / parts.sum()


@pytest.mark.parametrize(
    ("files", "response", "more", "rows"),
    [
        ("clean.csv", "y", [], 120),
        ("semicolons_latin1.csv", "Dose (µSv)", [], 120),
        ("fortran_dakota.dat", "response_fn_1", [], 120),
        ("goldsim_results.gsd", "*Peak_Dose*", [], 120),
        ("goldsim_results.gsz", "*Peak_Dose*", [], 120),
        ("titles_units_statistics.xlsx", "Dose", [], 120),
        ("missing_cells.csv", "y", [], 116),
        ("dropped_inputs.csv dropped_results.csv", "y", [], 113),
        ("dropped_results.csv dropped_inputs.csv", "y", [], 113),
        ("failure_code.csv", "y", ["--ignore", "z"], 110),
        ("constant_and_tiny.csv", "tiny", [], 120),
    ],
)
def test_the_usual_answer(files, response, more, rows):
    found = sample(files, response, *more)
    assert len(found.rows) == rows
    assert shares(found) == pytest.approx([0.9, 0.1, 0], abs=0.02)


def test_names_keep_their_brackets_and_accents():
    found = sample("semicolons_latin1.csv", "Dose (µSv)")
    assert [(c.title, c.unit) for c in found.inputs] == [("Kd[U]", ""), ("Kd[Pu]", ""), ("Porosité", "")]
    assert found.response.unit == "µSv"
    column = sample("goldsim_results.gsd", "*Peak_Dose*").column("\\Soil\\Kd[U] [mL/g]")
    assert (column.title, column.unit) == ("Kd[U]", "mL/g")


def test_three_digit_fortran_exponents():
    assert sample("fortran_dakota.dat", "response_fn_1").raw[0] == 2.01468e-101


def test_units_are_read_and_statistics_are_said_to_be_left_out():
    found = sample("titles_units_statistics.xlsx", "Dose")
    assert [c.unit for c in (found.response, *found.inputs)] == ["mrem/yr", "m", "kg/m3", ""]
    assert "3 rows of statistics are left out: “Mean”, “S.D.” and “95%”" in told(found.notices)


def test_missing_cells_are_named():
    found = sample("missing_cells.csv", "y")
    assert all(place in told(found.notices) for place in ("D6", "D19", "D32", "A52", "#DIV/0!"))
    assert not any(column.levels for column in found.inputs)


def test_dropped_runs_are_named():
    assert "6, 20, 37, 55, 58, 72 and 118" in told(
        sample("dropped_inputs.csv dropped_results.csv", "y").notices
    )


def test_a_failure_code_is_said_to_be_one():
    assert "failed run is marked by -1e+100" in told(sample("failure_code.csv", "y", "--ignore", "z").notices)


def test_a_second_result_is_not_silently_an_input():
    assert "“z”" in refusal(sample, "failure_code.csv", "y")
    assert "z" in sample("failure_code.csv", "y", "--input", "*").names


def test_a_flat_response_says_so_and_spares_the_other():
    dataset = commanded(INPUTS / "constant_and_tiny.csv", "--response", "flat", "--response", "tiny")
    assert "does not vary" in refusal(dataset.sample, "flat")
    assert dataset.sample("tiny").names == ("a", "b", "c")


def test_zeros_are_data_and_a_switch_is_a_category():
    found = sample("switch_gives_zeros.csv", "y")
    assert len(found.rows) == 120
    assert found.column("switch").levels == ("False", "True")
    assert not found.raw[found.values("switch") == 0].any()


def test_few_levels_stay_numbers_unless_asked():
    assert not sample("five_levels.csv", "y").column("cover").levels
    assert len(sample("five_levels.csv", "y", "--category", "cover").column("cover").levels) == 5


def test_tied_rows_are_all_kept():
    found = sample("tied_ranks.csv", "y")
    assert spearmanr(found.values("x"), found.raw).statistic == pytest.approx(-0.5)


def test_a_correlated_pair_is_a_group_and_no_result():
    found = sample("correlated_pair.csv", "y")
    assert found.names == ("Kd[U]", "Kd[Pu]", "Flow")
    assert dependent_sets(found.matrix()) == ((0, 1),)


def test_importance_weights():
    found = sample("importance_weights.csv", "y")
    assert np.average(found.raw, weights=found.weights) == pytest.approx(1.354, abs=0.001)
    assert found.names == ("a", "b")
    assert dependent_sets(found.matrix(), found.weights) == ()


def test_a_history_with_its_inputs():
    files = [INPUTS / "goldsim_history.txt", INPUTS / "dropped_inputs.csv"]
    dataset = commanded(*files, *(f"--derive=Dose:at:{time}" for time in (0, 100, 300, 500)))
    assert "does not vary" in refusal(dataset.sample, "Dose at 0 yr")
    for time, expected in {100: [1, 0, 0], 300: [0.5, 0.5, 0], 500: [0, 1, 0]}.items():
        assert shares(dataset.sample(f"Dose at {time} yr")) == pytest.approx(expected, abs=0.02)
    whole = loaded(*files).sample("Dose")
    assert whole.weight is None
    assert (whole.history.unit, whole.history.time_unit) == ("mrem/yr", "yr")
    assert (whole.raw == whole.history.values.max(axis=1)).all()
