from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sa_desktop
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import History
from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.decisions.population import population_of
from sa_desktop.decisions.what_if import Variations, what_if
from tests.decisions.results import correlated, holds, linear, noisy, normals, refusal, with_soil
from tests.samples import hypercube


def assert_normal(table, mean, variance, limit, tolerance):
    law = stats.norm(mean, variance**0.5)
    truth = pd.Series({"mean": mean, "p05": law.ppf(0.05), "p95": law.ppf(0.95)})
    assert table.after[truth.index].to_numpy() == pytest.approx(truth.to_numpy(), abs=tolerance)
    assert table.after["exceedance"] == pytest.approx(law.sf(limit), abs=tolerance / 5)


@pytest.mark.parametrize("changes", [{}, {"e": 1.0}, {"a": "narrow(1)"}, {"a": "truncate(-99, )"}])
def test_no_change_gives_the_simulators_own_figures(changes):
    table = linear().what_if(changes)
    assert table.after.equals(table.before.rename("after"))
    assert np.array_equal(table[["before", "low", "high"]], linear().statistics)


@pytest.mark.parametrize(
    ("changes", "mean", "variance"),
    [
        ({"a": 1}, 3, 5),
        ({"a": "-0.5"}, -1.5, 5),
        ({"a": stats.norm(1, 0.5)}, 3, 7.25),
        ({"a": "Normal(1, 0.5)", "b": -1.0}, 1, 3.25),
        ({"a": "narrow(0.5) shift(1)"}, 3, 7.25),
        ({"a": "scale(0.5)"}, 0, 7.25),
    ],
)
def test_a_linear_model_moves_as_it_should(changes, mean, variance):
    table = linear().what_if(changes)
    assert_normal(table, mean, variance, 4, 0.06)
    assert table.attrs["basis"] == "emulator"


def test_a_slight_change_keeps_most_of_the_sampling_error_and_its_interval():
    table = linear().what_if({"c": "shift(0.02)"}).drop("exceedance")
    assert (table.after - table.before).between(0.009, 0.031).all()
    assert table.low["p95"] < 1.645 * 14**0.5 + 0.02 < table.high["p95"]


def test_truncation_and_the_verdict():
    found = what_if(linear(), {"a": "truncate(0, )"}, Limit(1.0))
    assert found.after.statistics["mean"].value == pytest.approx(3 * (2 / np.pi) ** 0.5, abs=0.02)
    assert (found.before.verdict, found.after.verdict) == ("meets", "fails")


@pytest.mark.parametrize("draft", [False, True])
def test_a_lower_limit_has_the_curve_of_falling_short(draft):
    limit = Limit(-4.0, "lower", Criterion.parse("chance 5%"))
    found = Variations(linear(), limit, draft).what_if({"a": 1.0})
    assert found.after.chances == pytest.approx(stats.norm(3, 5**0.5).cdf(found.levels), abs=0.01)
    assert found.before.chances[found.levels == -4] == pytest.approx(found.before.criterion.value)
    assert (found.before.verdict, found.after.verdict) == ("fails", "meets")


def test_categories_take_levels_and_chances():
    assert_normal(with_soil().what_if({"soil": "sand"}), 2, 1.25, 2.5, 0.05)
    mixed = with_soil().what_if({"soil": "discrete(clay: 0.75, sand: 0.25)"})
    assert mixed.after["mean"] == pytest.approx(-0.25, abs=0.02)
    assert refusal(with_soil().what_if, {"soil": "peat"}) == "unknown-value"
    assert refusal(with_soil().what_if, {"soil": "narrow(0.5)"}) == "bad-distribution"


def test_a_changed_input_keeps_its_rank_correlation():
    x = normals(800, "abc")
    x["b"] = -0.6 * x.a + 0.8 * x.b
    table = sa_desktop.analyze(x, x.a + x.b, limit=1).what_if({"a": "normal(0.3, 0.5)"})
    assert_normal(table, 0.3, 0.25 + 1 - 0.6, 1, 0.08)


def test_nothing_is_said_outside_the_sample():
    assert refusal(linear().what_if, {"a": 5}) == "outside-sample"
    assert refusal(linear().what_if, {"e": "shift(3)"}) == "outside-sample"
    assert refusal(correlated().what_if, {"a": 2.5}) == "outside-sample"  # b would not be low there
    assert linear().what_if({"a": "shift(1)"}).attrs["outside"] == pytest.approx(0.02, abs=0.019)


@pytest.mark.parametrize(
    "change", ["normal(1)", "wobble(2)", "normal(0, 1", "shift()", "truncate(2, 1)", np.nan]
)
def test_unreadable_changes_are_refused(change):
    assert refusal(linear().what_if, {"a": change}) == "bad-distribution"


def test_a_poor_fit_gives_way_to_reweighting():
    table = noisy().what_if({"a": "normal(0.5, 0.7)"})
    assert table.attrs["basis"] == "reweighting"
    assert table.low["mean"] < 0.5 < table.high["mean"] < table.low["mean"] + 0.4
    assert refusal(noisy().what_if, {"a": 0.5}) == "poor-fit"


def test_an_input_that_only_sets_the_spread_is_not_missed():
    x, rng = normals(2000, "ab"), np.random.default_rng(0)
    y = 1.5 * x.a + 2 * (x.b > 0.5) * rng.normal(size=2000)
    table = sa_desktop.analyze(x, y, method="pce").what_if({"b": "truncate(0.5, )"})
    assert table.low["p95"] < 1.645 * 2.5 < table.high["p95"]


def test_weights_set_the_distributions_that_stay():
    x = normals(600, "ab")
    result = sa_desktop.analyze(x, x.a + x.b, weights=np.exp(x.b / 2), limit=2)  # b has a mean of 0.5
    assert_normal(result.what_if({"a": 1}), 1.5, 1, 2, 0.08)


def test_few_outer_realizations_widen_the_interval():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"outer": rng.normal(size=40).repeat(10), "inner": rng.normal(size=400)})
    result = sa_desktop.analyze(x, x.outer + x.inner)
    nested = Clusters("nested", np.arange(40).repeat(10), ("inner",))
    mean = what_if(replace(result, sample=replace(result.sample, clusters=nested)), {"inner": 1.0}).after
    width = mean.statistics["mean"].high - mean.statistics["mean"].low
    assert width == pytest.approx(3.92 * x.outer.std() / 40**0.5, rel=0.2)


def test_the_peak_of_the_mean_follows_the_histories():
    sample = linear().sample
    history = History("h", np.arange(2.0), np.column_stack([1 + 0 * sample.raw, 0.5 + sample.values("c")]))
    result, limit = (
        replace(linear(), sample=replace(sample, history=history)),
        Limit(1.1, "upper", Criterion("peak")),
    )
    found = what_if(result, {"c": "truncate(0, )"}, limit)
    assert holds(found.after.criterion, 0.5 + (2 / np.pi) ** 0.5)
    assert (found.before.verdict, found.after.verdict) == ("meets", "fails")
    fixed = what_if(result, {"c": 1}, limit)
    assert fixed.after.verdict is None and fixed.notices[0].code == "no-peak"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("abcd"), st.tuples(st.floats(0, 1), st.floats(-0.5, 0.5))))
def test_any_change_gives_a_distribution(steps):
    changes = {name: f"narrow({by}) shift({shift})" for name, (by, shift) in steps.items()}
    found = Variations(linear(), Limit(4.0), draft=True).what_if(changes)
    after = found.after.statistics
    assert all(holds(estimate, estimate.value) for estimate in after.values())
    assert after["p05"].value <= after["p50"].value <= after["p95"].value <= after["p99"].value
    assert np.all(np.diff([1, *found.after.chances, 0]) <= 0)
    moved = sum(size * steps.get(name, (0, 0))[1] for name, size in zip("abc", (3, 2, 1), strict=True))
    assert after["mean"].value == pytest.approx(moved, abs=0.05)


def added_errors(rows, noise, seed=0):
    """Those that the population adds to a curved model's fit, and the held-out ones."""
    x = pd.DataFrame(hypercube(rows, 6, seed)).add_prefix("x")
    y = np.exp(2 * x.x0 * x.x1) + 3 * np.sin(3 * x.x2 * x.x3 + x.x4) / (1 + x.x5)
    y += noise * np.random.default_rng(0).normal(size=len(x))
    population = population_of(sa_desktop.analyze(x, y))
    return population.y - population.fitted, y - population.held_out.predicted


def test_noise_is_added_back():
    assert added_errors(300, noise=1)[0].std() == pytest.approx(1, rel=0.15)


def test_the_folds_own_errors_are_not_added_back():
    """Fits of a curved model on few runs differ from fold to fold, while noise is the same for all."""
    sizes = [[np.abs(errors).mean() for errors in added_errors(120, 0, seed)] for seed in range(8)]
    assert np.mean([added / held_out for added, held_out in sizes]) < 0.8
