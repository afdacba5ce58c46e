"""The default analysis on awkward samples whose answers are known."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.emulators.emulation import emulate
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.project import storage
from tests.project.studies import completed, small_study
from tests.samples import hypercube, sample_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def analyzed(x, y, method="auto", scale="raw", **more):
    return analyze_sample(sample_of(x, y, **more), method, scale=scale)


def column(result, key, count):
    return [result.ranking[f"x{j + 1}"][key] for j in range(count)]


def curve(result, name):
    return next(curve for curve in result.findings.detail.curves if curve.input == name)


def codes(result):
    return [notice.code for notice in result.notices]


def test_a_line_from_120_rows_in_any_unit():
    x = hypercube(120, 3)
    usual, tiny = (analyzed(x, unit * (3 * x[:, 0] + x[:, 1] + np.sin(x[:, 0]) / 9)) for unit in (1, 1e-20))
    assert column(usual, "first", 3) == pytest.approx([0.9, 0.1, 0], abs=0.01)
    assert usual.ranking.significant == ("x1", "x2")
    np.testing.assert_allclose(tiny.table.astype(float), usual.table.astype(float), atol=1e-9)


def test_a_switch_that_gives_zeros():
    x = hypercube(120, 3)
    x[:, 0] = x[:, 0] > 0.5
    result = analyzed(x, x[:, 0] * x[:, 1])
    assert column(result, "first", 2) == pytest.approx([0.6, 0.2], abs=0.01)
    assert column(result, "total", 2) == pytest.approx([0.8, 0.4], abs=0.01)
    assert column(result, "shapley", 2) == pytest.approx([0.7, 0.3], abs=0.01)
    (pair,) = result.findings.detail.pairs
    assert (pair.names, pair.index) == (("x1", "x2"), pytest.approx(0.2, abs=0.01))
    (surface,) = result.findings.detail.surfaces
    np.testing.assert_allclose(surface.z, np.outer(surface.y, surface.x), atol=0.01)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("levels", [5, 18])
def test_a_category_in_no_order(levels, named):
    x = hypercube(360, 2)
    x[:, 0] = np.floor(levels * x[:, 0])
    means = np.random.default_rng(0).permutation(levels) ** 2.0
    sample = sample_of(x, means[x[:, 0].astype(int)])
    first = replace(sample.inputs[0], levels=tuple("abcdefghijklmnopqr"[:levels]) if named else ())
    result = analyze_sample(replace(sample, inputs=(first, sample.inputs[1])))
    assert result.ranking["x1"]["first"] == pytest.approx(1, abs=0.01)
    np.testing.assert_allclose(curve(result, "x1").y, means, atol=0.03 * means.max())


def test_a_few_combinations_run_many_times():
    x = np.floor(hypercube(120, 2) * [2, 3])
    assert analyzed(x, x[:, 0] * x[:, 1], "pce").r2 == pytest.approx(1)


def test_variance_from_inputs_that_were_not_exported():
    x = ndtri(hypercube(1000, 31))
    result = analyzed(x[:, :30], x[:, 0] + x[:, 30])
    found = result.ranking["x1"]
    assert [found["first"], found["total"], result.r2] == pytest.approx([0.5] * 3, abs=0.04)
    assert result.ranking.significant == ("x1",)
    assert 0.4 < found["si_low"] < found["si"] - 0.02 < 0.5 < found["si_high"]
    line = curve(result, "x1")
    assert np.mean((line.low <= line.x) & (line.x <= line.high)) > 0.9
    assert np.median(line.high - line.low) < 0.4


@pytest.mark.parametrize("method", ["auto", "gbm"])
def test_noise_is_not_ranked_even_when_every_run_is_repeated(method):
    x, y = hypercube(100, 200), np.random.default_rng(1).normal(size=100)
    result = analyzed(np.tile(x, (4, 1)), np.tile(y, 4), method)
    assert result.r2 < 0.05
    assert not result.ranking.significant
    assert codes(result) == ["no-fit", "repeated-rows"]


def test_more_inputs_than_runs_and_a_pair_with_no_main_effects():
    x = hypercube(200, 400) - 0.5
    result = analyzed(x, x[:, 7] * x[:, 311], "pce")
    assert set(result.ranking.significant) == {"x8", "x312"}
    assert result.ranking["x8"]["first"] == pytest.approx(0, abs=0.01)


def test_a_response_that_spans_ten_decades():
    x = hypercube(500, 10)
    result = analyzed(x, 10 ** (7 * x[:, 0] + 3 * x[:, 1]))
    ratios = np.array([k * np.log(10) / 2 for k in (7, 3)])  # each factor's mean square over its squared mean
    assert column(result, "first", 2) == pytest.approx((ratios - 1) / (ratios.prod() - 1), abs=0.06)
    assert result.ranking.significant == ("x1", "x2")


def test_a_response_that_is_mostly_zero():
    x = hypercube(500, 20)
    result = analyzed(x, np.maximum(x[:, 0] - 0.85, 0) * x[:, 1])
    assert column(result, "first", 2) == pytest.approx([0.727, 0.031], abs=0.03)
    low, high = curve(result, "x1").strongest
    assert 0.83 < low < high <= 1


def test_an_event_that_happens_in_one_run_of_a_hundred():
    x = hypercube(1000, 50)
    result = analyzed(x, x[:, 4] > 0.99, "mars")
    assert result.ranking.significant == ("x5",)
    assert result.r2 > 0.85


def test_exceedance_learns_from_the_response_beneath_it():
    x = ndtri(hypercube(300, 10))
    result = analyzed(x, np.exp(2 * (x[:, 0] + x[:, 1])), scale="exceedance", limit=1.0)
    assert column(result, "first", 2) == pytest.approx([1 / 3] * 2, abs=0.02)
    assert column(result, "total", 2) == pytest.approx([2 / 3] * 2, abs=0.03)
    chance = curve(result, "x1")
    np.testing.assert_allclose(chance.y, ndtr(chance.x), atol=0.02)


def test_dependent_inputs_are_one_entry_with_members():
    x = ndtri(hypercube(1000, 3))
    x[:, 1] = 0.9 * x[:, 0] + 0.19**0.5 * x[:, 1]
    result = analyzed(x, x[:, 0] + x[:, 2])
    assert [result.ranking[name]["si"] for name in ("x1 + x2", "x3")] == pytest.approx([0.5, 0.5], abs=0.01)
    members = result.ranking.members["x1 + x2"]
    assert members.values["first"] == pytest.approx([0.5, 0.405], abs=0.02)
    assert members.values["shapley"] == pytest.approx([0.2975, 0.2025], abs=0.02)
    cause, bystander = curve(result, "x1"), curve(result, "x2")
    assert cause.conditional and bystander.conditional
    np.testing.assert_allclose(cause.y, cause.x, atol=0.05)
    np.testing.assert_allclose(bystander.y, 0.9 * bystander.x, atol=0.07)
    assert "dependent-inputs" in codes(result)


def test_a_group_of_the_users_own_holds_its_interaction():
    x = 12**0.5 * (hypercube(600, 5) - 0.5)
    groups = {"Cover": ("x1", "x2"), "Idle": ("x4", "x5")}
    result = analyzed(x, x[:, 0] * x[:, 1] + x[:, 2], "pce", groups=groups)
    assert result.ranking["Cover"]["first"] == pytest.approx(0.5, abs=0.03)
    assert result.ranking.members["Cover"].values["shapley"] == pytest.approx([0.25, 0.25], abs=0.03)
    assert not result.ranking["Idle"]["significant"]


@pytest.mark.parametrize("seed", range(3))
def test_a_member_that_acts_only_with_an_input_outside_its_group(seed):
    x = 12**0.5 * (hypercube(2000, 3, seed) - 0.5)
    result = analyzed(x, x[:, 0] + (x[:, 1] + 1) * x[:, 2], "pce", groups={"Cover": ("x1", "x2")})
    found = [result.ranking[name][key] for name in ("Cover", "x3") for key in ("first", "total")]
    assert found == pytest.approx([1 / 3, 2 / 3, 1 / 3, 2 / 3], abs=0.005)


def test_importance_weights_enter_the_marginals():
    x = hypercube(600, 2)
    x[:, 0] **= 0.5  # drawn with density 2x
    weight = Column("Weight", 1 / x[:, 0])
    result = analyzed(x, 2 * x[:, 0] + x[:, 1], weight=weight)
    assert column(result, "first", 2) == pytest.approx([0.8, 0.2], abs=0.02)


def test_weights_that_follow_an_input_which_was_not_exported():
    x = hypercube(400, 3)
    rare = x[:, 2] > 0.5
    weight = Column("Weight", np.where(rare, 1e-3, 1))
    result = analyzed(x[:, :2], x[np.arange(400), rare.astype(int)], "pce", weight=weight)
    assert result.ranking["x1"]["first"] > 0.95


def test_stability_by_size_and_by_replicate():
    x = hypercube(600, 5)
    replicate = Column("File", np.arange(600.0) // 300, levels=("one", "two"))
    y = 3 * x[:, 0] + x[:, 1]
    result = analyzed(x, y, "pce", replicate=replicate)
    stability = result.findings.detail.stability
    assert (stability.names, stability.replicates) == (("x1", "x2"), ("one", "two"))
    assert stability.sizes.tolist() == [75, 150, 300, 600]
    assert stability.by_size[-1].tolist() == column(result, "si", 2)
    np.testing.assert_allclose([*stability.by_size, *stability.by_replicate], [[0.9, 0.1]] * 6, atol=0.03)


def test_the_provisional_ranking_comes_first_and_changes_nothing():
    x, early = hypercube(200, 30), []
    sample = sample_of(x, np.sin(5 * x[:, 3]) + x[:, 9])
    result = analyze_sample(sample, "pce", progress=Progress(provisional=early.append))
    assert [(first.provisional, first.ranking.significant) for first in early] == [(True, ("x4", "x10"))]
    assert result.table.equals(analyze_sample(sample, "pce").table)


def test_an_emulation_predicts_new_rows_in_the_responses_own_units():
    x, new = np.exp(3 * hypercube(150, 6)), np.exp(0.1 + 2.8 * hypercube(50, 6, seed=1))
    emulation = emulate(sample_of(x, 1e6 * np.log(x[:, 1] * x[:, 4])), 0, SILENT)
    assert emulation.active == (1, 4)
    np.testing.assert_allclose(emulation.predict(new), 1e6 * np.log(new[:, 1] * new[:, 4]), rtol=0.01)


def test_too_few_different_rows_are_refused():
    x = np.tile(hypercube(5, 3), (10, 1))
    with pytest.raises(Refusal, match="only 5 realizations"):
        analyzed(x, x[:, 0])


SHAPES = (
    lambda u: u,
    lambda u: 1e-200 * u,
    lambda u: 1e25 ** (2 * u - 1),
    lambda u: np.floor(3 * u),
    lambda u: np.maximum(u - 0.8, 0),
    lambda u: np.tan(3.14 * (u - 0.5)),
    lambda u: (u == u.max()) * 1.0,
    lambda u: 1e9 + u,
)


@settings(max_examples=20)
@given(
    st.sampled_from(["auto", "gbm", "mars", "pce"]),
    st.sampled_from([10, 17, 40, 90]),
    st.lists(st.sampled_from(SHAPES), min_size=1, max_size=4),
    st.sampled_from(SHAPES),
    st.integers(0, 100),
)
def test_any_sample_gives_orderly_indices(method, rows, shapes, response, seed):
    u = hypercube(rows, len(shapes) + 1, seed)
    x = np.column_stack([u[:, -1], *(shape(values) for shape, values in zip(shapes, u.T, strict=False))])
    result = analyzed(x, response(u[:, 0]) * (1 + u[:, -1]), method)
    table = result.table
    assert np.isfinite(table.astype(float)).all(axis=None)
    assert table.si.sum() == pytest.approx(max(result.r2, 0), abs=1e-9) or not table.si.any()
    assert ((table["first"] <= table.shapley + 1e-9) & (table.shapley <= table.total + 1e-9)).all()
    for key in ("si", "first", "total"):
        low, high = table[f"{key}_low"], table[f"{key}_high"]
        assert ((low >= 0) & (low <= table[key]) & (table[key] <= high) & (high <= 1)).all()
    for drawn in result.findings.detail.curves:
        assert ((drawn.low <= drawn.y) & (drawn.y <= drawn.high)).all()


@pytest.mark.parametrize("method", ["auto", "gbm", "forest", "mars", "pce"])
def test_the_emulator_is_stored_with_its_result(method, tmp_path):
    study = completed(small_study(method=method))
    storage.save(study, tmp_path / "study.saproj")
    result = storage.load(tmp_path / "study.saproj").runs[0].result
    emulator = result.findings.detail.emulator
    x = np.column_stack([result.sample.values(name) for name in emulator.inputs])
    assert emulator.inputs == ("a", "b")
    np.testing.assert_array_equal(
        emulator.predict(x), study.runs[0].result.findings.detail.emulator.predict(x)
    )
    np.testing.assert_allclose(emulator.predict(x), x @ [3, 1], atol=0.6)
    swept = emulator.sweep(x[:5], fold=2)([1], x[7:8, 1:])
    x[:5, 1] = x[7, 1]
    np.testing.assert_allclose(swept[:, 0], emulator.predict(x[:5], fold=2), atol=1e-4)


def test_a_noisy_factorial_is_not_taken_as_exact():
    x = np.array(list(product([-1.0, 1], repeat=6)))
    result = analyzed(x, x[:, 0] + 0.8 * x[:, 1] + np.random.default_rng(0).normal(0, 0.7, 64))
    assert result.ranking.significant == ("x1", "x2")
    assert result.r2 < 0.85
