"""The default analysis on the kinds of simulator and sample that mislead an emulator, each with its truth."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

from sa_desktop import analyze
from sa_desktop.core.columns import History
from sa_desktop.core.progress import SILENT
from sa_desktop.core.results import POOR_FIT
from sa_desktop.decisions import loops
from sa_desktop.emulators.fitting.cross_validation import Learner, cross_validated
from sa_desktop.emulators.fitting.learners import BLEND
from sa_desktop.emulators.indices.unexplained import _sets_spread
from sa_desktop.emulators.models.model import Blend
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.tables.frames import from_frames
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from tests.emulators.fixtures import problem_of
from tests.samples import hypercube, sample_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def frame(values, prefix="x"):
    return pd.DataFrame(values).rename(columns=lambda j: f"{prefix}{j + 1}")


def analyzed(x, y, method="auto", scale="raw"):
    result = analyze(x, pd.Series(np.asarray(y, float), name="y"), method, scale)
    assert (result.table.total_low >= result.table.first_low).all()
    assert (result.table.total_high >= result.table.first_high).all()
    return result


def covers(result, key, name, truth):
    return result.ranking[name][f"{key}_low"] <= truth <= result.ranking[name][f"{key}_high"]


def ranked(result):
    return set(result.ranking.significant)


def mean_margin(result):
    return np.ptp(result.statistics.loc["mean", ["low", "high"]]) / 2


def test_a_sum_of_many_equal_parts(rng):
    x = frame(rng.random((120, 40)))
    result = analyzed(x, x.sum(axis=1) + rng.normal(0, 0.1, 120))
    assert result.r2 > 0.98 and len(ranked(result)) == 40


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, size: rng.lognormal(0, 2, size),
        lambda rng, size: 10 ** rng.uniform(-9, -7, size),
        lambda rng, size: rng.standard_t(2, size),
        lambda rng, size: rng.lognormal(0, 1, size) * (rng.random(size) < 0.3),
    ],
    ids=["log-normal", "log-uniform", "two tails", "mostly zero"],
)
def test_a_total_of_skewed_parts_is_exact(rng, draw):
    x, new = frame(draw(rng, (150, 25))), frame(3 * draw(rng, (50, 25)))
    result, variances = analyzed(x, x.iloc[:, :20].sum(axis=1)), x.iloc[:, :20].var()
    assert result.r2 > 0.9999 and ranked(result) <= set(variances.index)
    np.testing.assert_allclose(result.table["first"][variances.index], variances / variances.sum(), atol=0.01)
    np.testing.assert_allclose(result.predict(new).value, new.iloc[:, :20].sum(axis=1), rtol=1e-3)


def test_a_sum_of_products_of_skewed_inputs_is_exact():
    x = np.random.default_rng(1).lognormal(0, 0.8, (400, 40))
    result = analyzed(frame(x), (x[:, :12] * x[:, 12:24]).sum(axis=1))
    assert result.r2 > 0.9999 and len(ranked(result)) == 24


def test_many_small_effects_that_have_no_slope(rng):
    x = frame(rng.uniform(-1, 1, (200, 35)))
    result = analyzed(x, (x**2).sum(axis=1))
    assert result.r2 > 0.97 and len(ranked(result)) == 35


@pytest.mark.parametrize("count, seed", [(12, 1), (60, 0)])
def test_a_sum_of_calibrated_inputs_that_nearly_cancel(count, seed):
    k = np.random.default_rng(seed).normal(size=(400, count + 2))
    k[:, 2:] -= 0.9 * k[:, 2:].mean(axis=1, keepdims=True)
    assert analyzed(frame(k), k[:, 2:].sum(axis=1) + 0.2 * k[:, 0]).r2 > 0.999


@pytest.mark.parametrize("seed", range(4))
def test_small_curves_are_found_behind_many_lines(seed):
    x, new = hypercube(150, 50, seed), 0.01 + 0.98 * hypercube(200, 50, 9)
    y, known = ((each + 0.5 * each**2).sum(axis=1) for each in (x, new))
    assert np.mean((analyzed(frame(x), y).predict(frame(new)).value - known) ** 2) < 1e-3 * y.var()


def test_a_last_fit_that_loses_what_the_folds_found_gives_way_to_them():
    x = hypercube(100, 2)
    forgetful = Learner("", lambda screen, earlier: Blend() if earlier else BLEND[0](screen))
    fit = cross_validated(problem_of(x, x[:, 0]), (forgetful, Learner("", lambda *_: Blend())), SILENT)
    assert fit.r2 > 0.999 and fit.problem.r2(fit.model.predict(fit.problem.z)) > 0.999


def test_a_sum_of_ten_inputs_from_twenty_runs():
    """In this sample the expansion ties with regression on four folds, and fails on the fifth."""
    rng = np.random.default_rng(1)
    x = frame(rng.random((20, 10)))
    assert analyzed(x, x.sum(axis=1) + rng.normal(0, 0.05, 20)).r2 > 0.8


def test_a_bent_function_of_one_mixture_of_many_inputs(rng):
    x = rng.random((120, 25))
    along = (x - 0.5) @ (np.linspace(1, 0.3, 25) * np.resize([1, -1], 25))
    assert analyzed(frame(x), along + 0.4 * along**2).r2 > 0.99


def test_a_complete_factorial_has_exact_indices(rng):
    x = frame(rng.permutation(list(product([-1.0, 1], repeat=4))))
    result = analyzed(x, x.x1 + 0.7 * x.x2 + 0.6 * x.x3 * x.x4 + 0.5 * x.x3 + 0.4 * x.x1 * x.x2)
    table = 2.26 * result.table.loc[x.columns, ["first", "total"]].T
    np.testing.assert_allclose(table, [[1, 0.49, 0.25, 0], [1.16, 0.65, 0.61, 0.36]], atol=1e-3)
    assert len(ranked(result)) == 4


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_large_factorial_shows_a_pure_interaction_and_no_inert_input(rng, noise):
    x = frame(rng.permutation(list(product([-1.0, 1], repeat=7))))
    result = analyzed(x, x.x1 + 0.5 * x.x2 * x.x3 * x.x4 * x.x5 + rng.normal(0, noise, 128))
    assert ranked(result) == {"x1", "x2", "x3", "x4", "x5"}
    assert result.ranking["x4"]["total"] == pytest.approx(0.2, abs=1e-3 + noise / 5)


def test_dependence_that_no_pair_shows(rng):
    """Twelve array items, each pair correlated at 0.1, have a sum with a variance of 25.2."""
    k = frame(0.1**0.5 * rng.normal(size=(500, 1)) + 0.9**0.5 * rng.normal(size=(500, 12)), "k")
    x = frame(rng.normal(size=(500, 2)))
    result = analyzed(x.join(k), k.sum(axis=1) + 4 * x.x1)
    assert result.ranking["x1"]["first"] == pytest.approx(
        16 / 41.2, abs=0.06
    )  # 0.57 if they were independent
    assert covers(result, "first", "x1", 16 / 41.2)


@pytest.mark.parametrize("seed", [0, 3])
def test_an_input_that_explains_everything_is_not_grouped_with_inert_ones(seed):
    x = frame(hypercube(150, 3, seed))
    assert ranked(analyzed(x, 2 + x.x1)) == {"x1"}


def test_a_correlation_too_slight_to_move_an_index_makes_no_group():
    x = np.random.default_rng(3).normal(size=(10_000, 3))
    x[:, 1] += 0.04 * x[:, 0]
    assert ranked(analyzed(frame(x), x[:, 0] + x[:, 1], "pce")) == {"x1", "x2"}


def test_a_minor_input_does_not_chain_two_independent_ones():
    x = np.random.default_rng(1).normal(size=(3000, 3))
    x[:, 2] += 0.15 * (x[:, 0] + x[:, 1])
    assert len(ranked(analyzed(frame(x), x[:, 0] + x[:, 1] + 0.02 * x[:, 2], "pce"))) == 2


def test_the_curves_of_fractions_are_conditional_means(rng):
    """Given one fraction, the others share the rest evenly."""
    f, amounts = frame(rng.dirichlet([4] * 4, 300), "f"), np.array([1, 8, 9, 10])
    result = analyzed(f, f @ amounts)
    for name, amount in (("f1", 1), ("f4", 10)):
        curve = result.curve(name)
        known = amount * curve.x + (1 - curve.x) * (amounts.sum() - amount) / 3
        assert np.abs(curve.y - known).mean() < 0.12 * np.ptp(known)


def test_nested_loops_with_an_outer_input_that_was_not_exported(rng):
    """40 outer realizations of 10 inner ones. The exported inputs hold 6.4 of a variance of 10.4."""
    e, a = frame(rng.normal(size=(40, 8)).repeat(10, axis=0), "e"), frame(rng.normal(size=(400, 2)), "a")
    y = 2 * e.e1 + 1.2 * e.e2 + a.a1 + 2 * rng.normal(size=40).repeat(10)
    result = analyzed(e.join(a), y)
    assert {"e1", "a1"} <= ranked(result) <= {"e1", "e2", "a1"}
    assert result.r2 < 0.72
    assert mean_margin(result) == pytest.approx(
        1.96 * y.to_numpy().reshape(40, 10).mean(1).std() / 40**0.5, rel=0.25
    )


def crossed_loops(rng):
    """Each of 60 outer realizations uses the same 20 inner ones."""
    outer, inner = rng.normal(size=(60, 8)), rng.normal(size=(20, 6))
    return frame(outer.repeat(20, axis=0), "e").join(frame(np.tile(inner, (60, 1)), "a"))


@pytest.mark.parametrize("seed", range(3))
def test_crossed_loops_each_add_their_error_and_make_no_groups(seed):
    x = crossed_loops(np.random.default_rng(seed))
    result = analyzed(x, x.e1 + 2 * x.a1)
    assert ranked(result) == {"e1", "a1"} and len(result.table) == 14
    known = 2.09 * (x.e1.var() / 60 + 4 * x.a1.var() / 19) ** 0.5
    assert 0.9 * known < mean_margin(result) < 1.3 * known
    assert covers(result, "first", "a1", 0.8)
    assert any("combine 60 runs of one loop with 20 of another" in each.text for each in result.notices)


def test_shared_inner_runs_add_error_to_the_epistemic_share_but_no_noise_to_the_means():
    samples = (crossed_loops(np.random.default_rng(seed)) for seed in range(40))
    splits = [loops.split(from_frames(x, (x.e1 + 2 * x.a1).rename("y")).sample("y")) for x in samples]
    assert max(each.noise for each in splits) < 1e-9
    assert 0.9 <= np.mean([each.epistemic.low < 0.2 < each.epistemic.high for each in splits]) < 1


@pytest.mark.parametrize("seed", range(3))
def test_inputs_of_a_short_crossed_loop_are_not_taken_for_results(seed):
    table = crossed_loops(np.random.default_rng(seed)).assign(
        flux=lambda x: x.e2 + x.a3, dose=lambda x: x.e1 + x.a1
    )
    assert load([Request(text=table.to_csv(index=False))]).inputs == tuple(table.columns[:14])


def test_crossed_loops_with_inner_random_numbers_that_were_not_exported(rng):
    x = crossed_loops(rng)
    result = analyzed(x, x.e1 + 2 * x.a1 + np.tile(rng.normal(size=20), 60))
    assert ranked(result) == {"e1", "a1"} and result.r2 < 0.92


def test_intervals_cover_a_random_sample_of_skewed_inputs():
    """With normal margins, 83% do."""
    amounts, covered = np.array([2, 1.2, 0.8, 1, 0.6]), []
    for seed in range(40):
        x = frame(np.random.default_rng(seed).lognormal(size=(300, 5)))
        result = analyzed(x, x @ amounts)
        covered += [covers(result, "first", name, a**2 / 7.44) for name, a in zip(x, amounts, strict=True)]
    assert 0.88 < np.mean(covered) < 0.99


def test_policies_on_the_same_inputs_and_random_numbers(rng):
    x, which = frame(rng.normal(size=(120, 6))), np.arange(4).repeat(120)
    y = np.tile(2 * x.x1 + 1.2 * x.x2 + 2 * rng.normal(size=120), 4) + 0.7 * which
    result = analyzed(pd.concat([x] * 4, ignore_index=True).assign(policy=np.array(list("ABCD"))[which]), y)
    assert ranked(result) == {"x1", "x2", "policy"}
    assert result.r2 == pytest.approx(0.6, abs=0.12)


def test_repeated_runs_of_a_noisy_simulator(rng):
    x = frame(rng.normal(size=(60, 6)).repeat(8, axis=0))
    result = analyzed(x, x.x1 + 0.6 * x.x2 + 1.3 * rng.normal(size=480))
    assert ranked(result) == {"x1", "x2"}
    assert result.r2 == pytest.approx(0.446, abs=0.12)


def test_a_markov_chain(rng):
    z = rng.normal(size=(800, 6))
    for i in range(1, len(z)):
        z[i] = 0.95 * z[i - 1] + (1 - 0.95**2) ** 0.5 * z[i]
    result = analyzed(frame(z), z[:, :3] @ [2, 1.2, 0.8])
    assert ranked(result) == {"x1", "x2", "x3"}
    assert (
        mean_margin(result) > 1.96 * (6.08 * 1.95 / 0.05 / 800) ** 0.5
    )  # six times that of independent rows


def test_noise_leaves_intervals_that_narrow_with_more_runs(rng):
    x = frame(rng.normal(size=(4000, 4)))
    result = analyzed(x, x.x1 + 0.6 * x.x2 + 1.3 * rng.normal(size=4000), "pce")
    assert covers(result, "si", "x1", 0.328) and covers(result, "si", "x2", 0.118)
    assert result.ranking["x1"]["si_high"] - result.ranking["x1"]["si_low"] < 0.08


@pytest.mark.parametrize("seed", range(8))
def test_noise_gives_the_margin_of_a_squared_correlation(seed):
    """Its standard error is 2ρ(1 − ρ²)/√n. The weaker input's rests most on the noise."""
    rng = np.random.default_rng(seed)
    x = frame(rng.normal(size=(1000, 4)))
    x2 = analyzed(x, x.x1 + 0.6 * x.x2 + 2 * rng.normal(size=1000), "pce").ranking["x2"]
    known = 1.96 * 2 * x2["first"] ** 0.5 * (1 - x2["first"]) / 1000**0.5
    assert 0.85 * known < (x2["first_high"] - x2["first_low"]) / 2 < 1.3 * known


def test_an_input_that_only_sets_the_spread_has_room_for_its_total(rng):
    x = frame(rng.random((500, 5)))
    result = analyzed(x, 4 * x.x1 + 2 * x.x2 + 3 * x.x3**3 * rng.normal(size=500))
    assert covers(result, "total", "x3", 0.245)
    assert result.ranking["x3"]["first_high"] < 0.05


def test_copies_of_a_run_are_no_evidence_that_an_input_sets_the_spread(rng):
    x, residual = rng.normal(size=(100, 4)).repeat(20, axis=0), rng.normal(size=100).repeat(20)
    assert not _sets_spread(problem_of(x, residual), residual).any()


def test_an_input_too_weak_to_find_has_an_upper_bound(rng):
    x = frame(rng.normal(size=(200, 6)))
    result = analyzed(x, x.x1 + 0.05 * x.x2 + rng.normal(size=200))
    assert ranked(result) == {"x1"}
    assert all(covers(result, key, "x2", 0.05**2 / 2) for key in ("si", "first", "total"))
    assert result.ranking["x2"]["first_high"] < 0.1


def test_an_input_leads_only_those_that_are_surely_weaker(rng):
    x = frame(rng.normal(size=(300, 3)))
    result = analyzed(x, x.x1 + x.x2 + 0.5 * x.x3)
    assert result.findings.detail.leads.tolist() == [[0, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_a_rare_release_is_not_left_to_an_emulator_that_won_the_first_fold():
    """In this sample the network does, and then predicts releases that never happen."""
    x = frame(np.random.default_rng(5).random((1000, 30)))
    result = analyzed(x, ((x.x1 > 0.7) & (x.x2 > 0.7) & (x.x3 < 0.25)) * (1 + 9 * x.x4))
    assert result.r2 > 0.3 and {"x1", "x2", "x3"} <= ranked(result)


@pytest.mark.parametrize("smooth", [True, False])
def test_the_reserves_are_tried_on_a_long_tail_unless_the_network_is_far_ahead(smooth):
    x = frame(ndtri(hypercube(1000, 6)))
    pathways = np.exp(1.2 * x.x1 - x.x2 + 0.5 * x.x3) + np.exp(x.x4 + x.x5 - 0.7 * x.x6)
    y = pathways if smooth else 9 * (x.x1 > 0.8) * (x.x2 < -0.8) + x.x3 / 3
    result = analyzed(x, y)
    assert result.r2 > 0.9 and len(result.findings.detail.members) == (4 if smooth else 8)


def test_the_log_scale_continues_from_the_networks_of_the_raw_one(rng):
    x = frame(rng.normal(size=(300, 5)))
    y = np.exp(2 * x.x1) * (np.exp(x.x2 + 0.5 * x.x3) + np.exp(x.x4 - x.x3))
    continued, alone = analyzed(x, y, scale="auto").also, analyzed(x, y, scale="log")
    assert [member.title for member in continued.findings.detail.members] == ["Neural network"]
    assert continued.scale == "log" and continued.r2 > 0.995
    np.testing.assert_allclose(continued.table.si[x.columns], alone.table.si[x.columns], atol=0.01)


@pytest.mark.parametrize("method", ["auto", "mars"])
def test_a_noisy_line_from_60_rows(method):
    """In this sample, a knot that may rest on the last rows costs MARS 0.2 of its R²."""
    rng = np.random.default_rng(77)
    x = frame(rng.normal(size=(60, 3)))
    y = 2 * x.x1 + (noise := rng.normal(0, 0.5, 60))
    assert analyzed(x, y, method).r2 == pytest.approx(1 - noise.var() / y.var(ddof=0), abs=0.03)


def test_a_fold_with_no_event_has_no_r2():
    problem = problem_of(hypercube(40, 2), np.arange(40) == 39)
    assert problem.r2(np.zeros(30), np.arange(30)) == 0


def timeline_of(x, values, times=None):
    history = History("y", np.arange(values.shape[1], dtype=float) if times is None else times, values)
    return analyze_sample(sample_of(x, values.max(axis=1), history=history), scale="raw").timeline


def test_a_history_has_a_gap_where_the_fit_is_poor(rng):
    x = hypercube(150, 3)
    timeline = timeline_of(x, np.column_stack([2 * x[:, 0], rng.random(150), 2 * x[:, 1]]))
    si = timeline.values["si"][:, [timeline.names.index(name) for name in ("x1", "x2")]]
    np.testing.assert_allclose(si, [[1, 0], [np.nan, np.nan], [0, 1]], atol=0.02)
    assert timeline.r2[1] < POOR_FIT


@pytest.mark.parametrize("unit, clock", [(1e-90, 3e7), (1e200, 1e-6)])
def test_brief_releases_at_uncertain_times_are_followed_in_any_units(unit, clock):
    """Fitted time by time, as a response that can be negative is, the median R² is under 0.8."""
    z, times = ndtri(hypercube(500, 6)), np.linspace(0, 100, 51)
    age = np.maximum(times - 30 * np.exp(0.6 * z[:, :1] - 0.3 * z[:, 1:2]), 0)
    values = np.exp(0.7 * z[:, 2:3]) * age * np.exp(-age / 3 * np.exp(0.3 * z[:, 3:4]))
    timeline = timeline_of(z, unit * values, clock * (1990 + times))
    np.testing.assert_allclose(timeline.values["si"], timeline_of(z, values, times).values["si"], atol=1e-5)
    assert np.nanmedian(timeline.r2) > 0.9
    assert np.nanmedian(timeline.values["si"].sum(axis=1)) > 0.9
    assert set(timeline.names[:4]) == {"x1", "x2", "x3", "x4"}


@pytest.mark.parametrize("times", [[0.0], [0, 0, 1], [1e-3, 1, 1e9]])
def test_a_history_with_few_or_repeated_times(rng, times):
    x = hypercube(80, 3)
    timeline = timeline_of(x, x[:, :1] + rng.random((80, len(times))) / 2, np.array(times, float))
    np.testing.assert_allclose(timeline.r2, 0.8, atol=0.2)


def test_a_history_is_fitted_well_behind_an_arriving_front():
    def doses(x):
        arrival = np.exp(2 * x[:, :4].sum(axis=1, keepdims=True) - 4)
        return (1 + x[:, 4:]) / (1 + (arrival / np.array([0.3, 0.6, 1, 2, 4])) ** 10)

    x = hypercube(500, 5)
    timeline = timeline_of(x, doses(x))
    assert timeline.r2.min() > 0.9
    a, b = hypercube(20_000, 10, 1).reshape(-1, 2, 5).transpose(1, 0, 2)
    totals = np.array(
        [((doses(np.where(np.arange(5) == j, b, a)) - doses(a)) ** 2).mean(0) for j in range(5)]
    )
    si = timeline.values["si"][:, [timeline.names.index(f"x{j + 1}") for j in range(5)]]
    np.testing.assert_allclose(si, (totals / totals.sum(axis=0)).T, atol=0.05)
