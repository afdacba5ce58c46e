"""The value of information, rules, explanations and predictions."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import sa_desktop
from sa_desktop.answers import cases
from sa_desktop.core.columns import History
from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.decisions.information import value_of_information
from sa_desktop.decisions.shapley import extremes
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.verification.decisions import known_answers
from tests.decisions.results import SOILS, correlated, linear, noisy, normals, refusal, with_soil
from tests.samples import hypercube


def normal_loss(spread, distance):
    """E[max(m - L, 0)] for a normal m whose mean is `distance` under L."""
    return spread * norm.pdf(distance / spread) - distance * norm.sf(distance / spread)


@pytest.mark.parametrize(("side", "limit"), [("upper", 1), ("upper", -1), ("lower", -1)])
def test_the_worth_of_a_linear_models_inputs(side, limit):
    table = replace(linear(), sample=replace(linear().sample, side=side)).value_of_information(limit)
    assert list(table.index[:3]) == list("abc")
    for name, size in zip("abc", (3, 2, 1), strict=True):
        row, halved = table.loc[name], size * 0.75**0.5
        assert row.variance == pytest.approx(size**2 / 14, abs=0.01)
        assert (row.low, row.high) == pytest.approx((-1.645 * size, 1.645 * size), rel=0.02)
        assert row.reversal == pytest.approx(norm.sf(1 / size), abs=0.005)
        assert row.evppi_low < normal_loss(size, 1) < row.evppi_high
        assert row.evppi == pytest.approx(normal_loss(size, 1), abs=0.01)
        assert row.halved_evppi == pytest.approx(normal_loss(halved, 1), abs=0.01)
    assert not table.loc[["d", "e"], ["variance", "reversal", "evppi"]].any(axis=None)
    two, three = table.attrs["together"].items()
    assert two[0] == ("a", "b") and two[1]["evppi"] == pytest.approx(normal_loss(13**0.5, 1), abs=0.03)
    assert three[0] == ("a", "b", "c")


def test_a_percentile_lands_where_the_rest_of_the_spread_puts_it():
    rest = 1.645 * 5**0.5
    for criterion in ("chance 5%", "p95"):
        found = value_of_information(linear(), Limit(7.0, "upper", Criterion.parse(criterion)))
        a = next(entry for entry in found.entries if entry.names == ("a",))
        assert a.reversal.value == pytest.approx(norm.sf((7 - rest) / 3), abs=0.03)
    assert (a.low, a.high) == pytest.approx((rest - 4.935, rest + 4.935), abs=0.2)


def test_the_peak_of_the_mean_may_move_to_another_time():
    sample = linear().sample
    history = History("h", np.arange(2.0), np.column_stack([1 + 0 * sample.raw, sample.values("c")]))
    result = replace(linear(), sample=replace(sample, history=history))
    c = value_of_information(result, Limit(1.3, "upper", Criterion("peak"))).entries[0]
    assert c.names == ("c",) and (c.low, c.high) == pytest.approx((1, 1.645), abs=0.2)


def test_a_partner_is_worth_what_it_tells():
    table = correlated().value_of_information()
    assert table.variance[["a", "b", "c"]].to_numpy() == pytest.approx([0.5, 0.32, 0.5], abs=0.04)
    assert table.evppi["b"] == pytest.approx(normal_loss(0.8, 0.5), abs=0.02)


def test_groups_categories_and_aleatory_inputs():
    table, soil = with_soil().value_of_information(1), np.var(list(SOILS.values()))
    shares = np.array([soil, 1.25, 1, 0.25]) / (soil + 1.25)
    assert table.variance[["soil", "site", "a", "b"]].to_numpy() == pytest.approx(shares, abs=0.02)
    assert table.loc["soil", ["low", "high", "evppi"]].to_numpy() == pytest.approx([-1, 2, 1 / 3], abs=0.02)
    assert np.isnan(table.halved_evppi["soil"])
    table = with_soil().value_of_information(aleatory="a")
    assert set(table.index) == {"soil", "b", "c"} and list(table.attrs["together"]) == [("soil", "b")]


@pytest.mark.parametrize("scale", ["raw", "exceedance"])
def test_rules_find_a_corner_in_round_numbers(scale):
    x = pd.DataFrame(hypercube(600, 6), columns=list("abcdef")) * [100, 1e-3, 1, 1, 1, 1]
    y = np.maximum(x.a / 100 - 0.3, 0.6 - 1000 * x.b) + 1  # under 1 where a < 30 and b > 0.0006
    found = sa_desktop.analyze(x, y, limit=1, side="lower", scale=scale).rules()
    (rule,) = found.found.rules
    ends = {c.input: (c.above, c.up_to) for c in rule.conditions}
    assert ends == {"a": (-np.inf, 30), "b": (0.0006, np.inf)}
    assert set(found.table.rule[0].split(" and ")) == {"a ≤ 30", "b > 0.0006"}
    assert min(rule.density.value, rule.coverage.value) > 0.9 and found.select(x).equals(y < 1)


def test_the_scores_of_rules_hold_on_new_runs():
    found, x = with_soil().rules(), normals(9000, "abc", seed=1).assign(soil=np.tile(list(SOILS), 3000))
    beyond, met = x.a + x.b / 2 + x.soil.map(SOILS) > 2.5, found.select(x)
    assert "soil is sand" in found.table.rule[0]
    assert all(c.input != "c" for rule in found.found.rules for c in rule.conditions)
    assert found.found.density.low < beyond[met].mean() < found.found.density.high
    assert found.found.coverage.low < met[beyond].mean() < found.found.coverage.high


def test_rules_need_runs_on_both_sides_or_no_limit():
    assert refusal(linear().rules, 99) == "one-sided"
    found = replace(linear(), sample=replace(linear().sample, limit=None, side="lower")).rules().found
    assert not found.given and found.share == pytest.approx(0.1) and found.limit.value < 0


def test_a_product_is_split_evenly_and_positions_are_the_datas_own():
    x = normals(300, "abcd")
    y = (x.a * x.b + x.c).mask(x.index < 5)
    result, row = sa_desktop.analyze(x, y), int(y.idxmax())
    found, (a, b, c, _) = result.explain(row), x.loc[row]
    assert found[list("abcd")].to_numpy() == pytest.approx([a * b / 2, a * b / 2, c, 0], abs=0.04)
    assert found.sum() + found.attrs["unexplained"] == pytest.approx(y.max() - y.mean())
    assert refusal(result.explain, 2) == "unused-row"


def test_each_extreme_run_has_its_own_causes():
    runs, y = extremes(linear(), "lower"), linear().sample.raw
    assert [run.response for run in runs] == sorted(y)[:10]
    for run in runs:
        sizes = [{"a": 3, "b": 2, "c": 1}.get(name, 0) for name in run.names]
        assert run.effects == pytest.approx(sizes * run.values, abs=0.05)
        assert run.percentiles == pytest.approx(norm.cdf(run.values), abs=0.005)


@pytest.mark.parametrize("scale", ["log", "rank"])
def test_answers_are_in_the_responses_own_units(scale):
    x = normals(500, "abc")
    result = sa_desktop.analyze(x, np.exp(0.6 * x.a + 0.3 * x.b), scale=scale)
    assert result.what_if({"a": 1}).after["mean"] == pytest.approx(np.exp(0.645), rel=0.02)
    assert result.predict(x[:1] * 0).value[0] == pytest.approx(1, rel=0.02)
    assert result.value_of_information().high["a"] == pytest.approx(np.exp(0.6 * 1.645 + 0.045), rel=0.03)


def test_a_long_tail_is_answered_from_the_log_scale():
    x, rng = normals(600, "abc"), np.random.default_rng(0)
    result = sa_desktop.analyze(x, np.exp(2.5 * x.a + x.b + 0.7 * rng.normal(size=600)))
    assert isinstance(result.also, sa_desktop.Result)
    table = result.what_if({"a": 0})
    assert table.low["mean"] < np.exp(1.49 / 2) < table.high["mean"] < 2 * table.low["mean"]


def test_predictions_cover_new_runs_whose_noise_grows():
    x, rng = pd.DataFrame(hypercube(3000, 2), columns=list("ab")), np.random.default_rng(0)
    y = x.a * (1 + 0.2 * rng.normal(size=3000))
    found = sa_desktop.analyze(x[:600], y[:600], method="pce").predict(x[600:])
    covered = (found.low <= y[600:]) & (y[600:] <= found.high)
    assert all(0.9 < share < 0.99 for share in covered.groupby(x.a[600:] > 0.5).mean())
    assert refusal(linear().predict, x[["a"]]) == "missing-input"


def test_a_curve_names_a_categorys_levels():
    curve = with_soil().curve("soil").set_index("x").y
    assert curve.to_dict() == pytest.approx(SOILS, abs=0.02)
    assert refusal(with_soil().curve, "Soil") == "unknown-input"


def test_no_figure_comes_from_a_poor_fit_or_from_no_emulator():
    for result, code in ((noisy(), "poor-fit"), (linear(method="regression"), "no-emulator")):
        calls = result.value_of_information, result.rules, lambda r=result: r.explain(0)
        assert [refusal(call) for call in calls] == [code] * 3
        assert result.compliance.verdict == "meets"


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_responses_unit_changes_nothing(unit):
    x, plain = normals(400, "abcde"), linear()
    scaled = sa_desktop.analyze(x, unit * (3 * x.a + 2 * x.b + x.c), limit=4 * unit)
    for answer in (
        lambda result: result.what_if({"a": 1}).drop("exceedance"),
        lambda result: result.value_of_information()[["evppi", "evppi_high", "low"]],
        lambda result: result.explain(0),
    ):
        assert answer(scaled).to_numpy() / unit == pytest.approx(answer(plain).to_numpy(), abs=1e-3)


def test_any_release_at_all_can_be_the_limit():
    x = pd.DataFrame(hypercube(400, 3), columns=list("abc"))
    result = sa_desktop.analyze(x, 1.0 * (x.a + x.b > 1.4), limit=0)
    assert result.what_if({"a": 0.9}).after["exceedance"] == pytest.approx(0.5, abs=0.06)
    assert result.rules().found.density.value > 0.75


def test_each_verified_answer_holds_and_fails_on_another_model():
    @cache
    def right_and_wrong(plan):
        sample = cases.NORMAL.sample(plan)
        other = replace(sample.response, values=1.3 * sample.raw + sample.values("x4"))
        return analyze_sample(sample), analyze_sample(replace(sample, response=other))

    for trial in known_answers():
        right, wrong = right_and_wrong(trial.plan)
        assert [a.quantity for a in trial.answers(right) if not a.error <= a.tolerance] == []
        assert any(not answer.error <= answer.tolerance for answer in trial.answers(wrong))


def test_a_groups_member_has_the_same_share_as_in_the_ranking():
    result = correlated()
    (members,) = result.ranking.members.values()
    shares = result.value_of_information().variance
    assert [shares[name] for name in members.names] == [members[name]["first"] for name in members.names]
