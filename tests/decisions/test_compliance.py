import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sa_desktop
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.decisions.compliance import compliance
from sa_desktop.decisions.more_runs import runs_to_separate
from sa_desktop.decisions.statistics import Runs, statistics
from sa_desktop.designs.points import morris_paths, sobol_blocks
from tests.decisions.results import holds, linear, normals, refusal, unfitted


def limit(value, criterion="mean", side="upper"):
    return Limit(value, side, Criterion.parse(criterion))


@pytest.mark.parametrize(
    ("text", "kind", "share"),
    [
        ("Mean", "mean", 0),
        ("median", "percentile", 0.5),
        ("p05", "percentile", 0.05),
        ("99.9th percentile", "percentile", 0.999),
        ("chance 5%", "chance", 0.05),
        ("chance=1e-3", "chance", 0.001),
        ("peak of the mean", "peak", 0),
        ("peak-of-mean", "peak", 0),
    ],
)
def test_criteria_are_read_and_written(text, kind, share):
    for criterion in (Criterion.parse(text), Criterion.parse(str(Criterion.parse(text)))):
        assert (criterion.kind, criterion.share) == (kind, pytest.approx(share))


@pytest.mark.parametrize("text", ["", "max", "p100", "p0", "chance 5", "chance -5%"])
def test_other_criteria_are_refused(text):
    assert refusal(Criterion.parse, text) == "bad-criterion"


def test_intervals_cover_on_a_long_tail():
    rng, law = np.random.default_rng(0), stats.lognorm(1.5)
    truth = {"mean": law.mean(), "p50": 1, "p95": law.ppf(0.95), "exceedance": law.sf(10)}
    found = [statistics(unfitted(law.rvs(200, rng)), limit(10)) for _ in range(400)]
    for name, value in truth.items():
        assert 0.92 < np.mean([holds(each[name], value) for each in found]) < 0.995


def test_repeats_of_a_run_count_once():
    y = np.random.default_rng(0).normal(size=100)
    once = statistics(unfitted(y), limit(1))
    repeated = statistics(
        unfitted(y.repeat(10), clusters=Clusters("repeats", np.arange(100).repeat(10))), limit(1)
    )
    for name in ("mean", "p50", "exceedance"):
        assert astuple(repeated[name]) == pytest.approx(astuple(once[name]), abs=0.04)


def test_importance_weights_measure_a_rare_chance():
    y = np.random.default_rng(0).normal(3, 1, 2000)
    y[:1000] -= 3
    weight = Column("w", stats.norm.pdf(y) / (stats.norm.pdf(y, 3) + stats.norm.pdf(y)))
    found = statistics(unfitted(y, weight=weight), limit(3))
    assert holds(found["mean"], 0) and holds(found["exceedance"], stats.norm.sf(3))
    assert found["exceedance"].high < 1.3 * stats.norm.sf(3)


@pytest.mark.parametrize(("side", "criterion"), [("upper", "p95"), ("lower", "p05"), ("upper", "chance 5%")])
def test_wilks_needs_59_runs(side, criterion):
    safe = limit(100 if side == "upper" else -100, criterion, side)
    assert compliance(unfitted(np.arange(59)), safe).verdict == "meets"
    short = compliance(unfitted(np.arange(50)), safe)
    assert (short.verdict, short.more_runs) == ("too-close", 9)


def test_a_factor_of_safety_fails_below_its_limit():
    y = stats.norm(1.6, 0.2).ppf((np.arange(1000) + 0.5) / 1000)
    row = compliance(unfitted(y), limit(1.3, "chance 1%", "lower"))
    assert (row.verdict, row.estimate.value, row.margin) == ("fails", 0.067, pytest.approx(-0.057))
    row = compliance(unfitted(y), limit(1.3, "mean", "lower"))
    assert (row.verdict, row.margin) == ("meets", pytest.approx(0.3))
    assert row.bound == pytest.approx(1.6 - 1.645 * 0.2 / 1000**0.5, abs=1e-4)


def test_the_peak_of_the_mean_is_not_the_mean_of_the_peaks():
    times, at = np.arange(5.0), np.tile([1, 2, 2, 3], 50)
    values = 8.0 * (at[:, None] == times) * np.repeat([1, 1.5], 100)[:, None]
    replicate = Column("file", np.repeat([0.0, 1], 100), levels=("one", "two"))
    result = unfitted(values.max(axis=1), history=History("h", times, values), replicate=replicate)
    row = compliance(result, limit(7, "peak"))
    assert (row.estimate.value, row.time, row.verdict) == (5, 2, "meets")
    assert row.replicates == {"one": 4, "two": 6}
    assert refusal(compliance, unfitted(times), limit(7, "peak")) == "no-history"


@pytest.mark.parametrize("wanted", [limit(0.1), limit(1.8, "p95")])
def test_the_further_runs_probably_settle_it(wanted):
    rng = np.random.default_rng(0)
    row = compliance(unfitted(stats.norm.ppf((np.arange(100) + 0.5) / 100)), wanted)
    assert row.verdict == "too-close"
    if wanted.criterion.kind == "percentile":  # the estimate is taken for the truth: 4 of the 100 are beyond
        wanted = limit(stats.norm.isf(0.04), "p95")
    tries = [compliance(unfitted(rng.normal(size=100 + row.more_runs)), wanted) for _ in range(200)]
    assert 0.7 < np.mean([each.verdict == "meets" for each in tries]) < 0.92


def test_inputs_that_are_nearly_tied_need_more_runs():
    assert [each.more_runs for each in runs_to_separate(linear())] == [0, 0]
    x = normals(200, "abc")
    y = x.a + 0.97 * x.b + 0.3 * x.c + 0.5 * np.random.default_rng(0).normal(size=200)
    tied, clear = runs_to_separate(sa_desktop.analyze(x, y))
    assert set(tied.names) == {"a", "b"} and (tied.more_runs or math.inf) > 200 and clear.more_runs == 0
    assert refusal(runs_to_separate, unfitted(np.arange(9))) == "no-intervals"


def test_designs_are_not_taken_for_independent_runs():
    rng = np.random.default_rng(0)
    x = pd.DataFrame(morris_paths(10, 4, 4, rng))
    result = sa_desktop.analyze(x, x[0] + x[1], method="morris")
    assert refusal(lambda: result.statistics) == "not-random"
    x = pd.DataFrame(sobol_blocks(64, 10, False, rng))
    mean = sa_desktop.analyze(x, x[0] + 0.01 * x[1], method="sobol").statistics.loc["mean"]
    assert mean.high - mean.low > 2.5 * 3.92 * (12 * len(x)) ** -0.5


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(-50, 50), min_size=3, max_size=80),
    st.sampled_from([1e-200, 1.0, 1e200]),
    st.sampled_from(["mean", "median", "p90", "chance 20%"]),
    st.integers(0, 9),
)
def test_a_lower_limit_mirrors_an_upper_one(values, unit, criterion, seed):
    y, weight = (
        unit * np.array(values),
        Column("w", np.random.default_rng(seed).integers(1, 4, len(values)) * 1.0),
    )
    upper = compliance(unfitted(y, weight=weight), limit(10.5 * unit, criterion))
    lower = compliance(
        unfitted(-y, weight=weight), limit(-10.5 * unit, criterion.replace("90", "10"), "lower")
    )
    assert upper.estimate.low <= upper.estimate.value <= upper.bound <= upper.estimate.high
    if criterion in ("mean", "chance 20%"):  # ties and uneven weights leave a percentile's own place open
        assert upper.verdict == lower.verdict
        assert upper.margin == pytest.approx(lower.margin, abs=1e-9 * unit)


def test_the_upper_limit_on_a_mean_allows_for_a_tail_that_the_runs_missed():
    runs, samples = Runs(np.ones(100), np.arange(100)), np.random.default_rng(3).lognormal(0, 2, (600, 100))
    plain, tailed = (
        np.mean([of(y, 0.95).high > np.exp(2) for y in samples]) for of in (runs.mean, runs.mean_with_tail)
    )
    assert plain < 0.9 < 0.92 < tailed < 0.98


def test_the_onset_of_a_release_is_not_taken_for_a_tail():
    runs, y = Runs(np.ones(100), np.arange(100)), np.geomspace(1e-200, 1, 100)
    assert runs.mean_with_tail(y).high == runs.mean(y).high


def test_a_tail_that_starts_near_zero_does_not_widen_a_normal_mean():
    runs, y = Runs(np.ones(800), np.arange(800) // 80), np.repeat(stats.norm.ppf(np.arange(1, 11) / 11), 80)
    y += 0.3 * np.random.default_rng(0).normal(size=800) - 0.4
    plain, with_tail = runs.mean(y), runs.mean_with_tail(y)
    assert with_tail.high - with_tail.value < 1.3 * (plain.high - plain.value)
