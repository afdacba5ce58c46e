"""The methods of chosen points, on their own designs and on the emulator."""

import numpy as np
import pandas as pd
import pytest
from SALib.analyze import fast, morris, sobol
from SALib.sample import fast_sampler, finite_diff
from SALib.sample import morris as morris_sampler
from SALib.sample import sobol as sobol_sampler

from sa_desktop import analyze
from sa_desktop.core.notices import Refusal
from sa_desktop.designs import plans
from sa_desktop.methods import registry
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.tables.definitions import parsed
from sa_desktop.views.display import Display
from tests.samples import hypercube, sample_of

pytestmark = pytest.mark.filterwarnings("ignore:FAST confidence")

NAMES = ["z", "Kd", "a10", "a2"]  # not in the order in which methods see them
PROBLEM = {"num_vars": 4, "names": NAMES, "bounds": [[-np.pi, np.pi]] * 4}
CHOSEN = registry.FAMILIES["Chosen points"]


def ishigami(x):
    return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2


def on_design(method, x, y, index=None):
    result = analyze(pd.DataFrame(x, index, NAMES), y, method=method)
    assert (result.findings.source, result.r2) == ("design", None)
    assert registry.method(method).sections(result, Display()) and registry.method(method).definition(result)
    return result


def agrees(result, theirs, **keys):
    for ours, key in keys.items():
        np.testing.assert_allclose(result.table[ours][NAMES], theirs[key], rtol=0, atol=1e-10)


def rounded(x):
    return np.vectorize(lambda value: float(f"{value:.4g}"))(x)


DESIGNS = {
    "sobol": (
        lambda: sobol_sampler.sample(PROBLEM, 64, seed=1),
        lambda x, y: sobol.analyze(PROBLEM, y, num_resamples=2),
        {"first": "S1", "total": "ST"},
    ),
    "morris": (
        lambda: morris_sampler.sample(PROBLEM, 20, seed=1),
        lambda x, y: morris.analyze(PROBLEM, x, y),
        {"mu": "mu", "mu_star": "mu_star", "sigma": "sigma"},
    ),
    "fast": (
        lambda: fast_sampler.sample(PROBLEM, 257, seed=1),
        lambda x, y: fast.analyze(PROBLEM, y, num_resamples=2),
        {"first": "S1", "total": "ST"},
    ),
}


@pytest.mark.parametrize("method", DESIGNS)
def test_agrees_with_salib_also_when_rounded_and_reordered(method):
    sample, theirs, keys = DESIGNS[method]
    y = ishigami(x := sample())
    result = on_design(method, x, y)
    agrees(result, theirs(x, y), **keys)
    assert set(result.ranking.significant) == {"z", "Kd", "a10"}
    order = np.random.default_rng(0).permutation(len(x))
    agrees(
        on_design(method, rounded(x)[order], y[order], [f"run {k + 1}" for k in order]), theirs(x, y), **keys
    )


@pytest.mark.parametrize(("method", "length"), [("sobol", 10), ("morris", 5)])
@pytest.mark.parametrize("failure", ["empty", "missing", "missing without ids"])
def test_failed_runs_drop_whole_blocks(method, length, failure):
    sample, theirs, keys = DESIGNS[method]
    y = ishigami(x := sample())
    rows = np.arange(len(x))
    ran = ~np.isin(rows, [0, 3 * length + 2, len(x) - 1])
    whole = ran.reshape(-1, length).all(axis=1).repeat(length)
    if failure == "empty":
        result = on_design(method, x, np.where(ran, y, np.nan))
    else:
        result = on_design(method, x[ran], y[ran], rows[ran] + 1 if failure == "missing" else None)
    agrees(result, theirs(x[whole], y[whole]), **keys)
    assert "spoil 3 of" in result.notices[-1].text


def test_sobol_pairs_agree_with_salib_and_need_their_rows():
    y = ishigami(x := sobol_sampler.sample(PROBLEM, 64, seed=2))
    pairs = on_design("sobol", x, y).findings.detail.particulars
    order, upper = [pairs.names.index(name) for name in NAMES], np.triu_indices(4, 1)
    np.testing.assert_allclose(
        pairs.classic[np.ix_(order, order)][upper],
        sobol.analyze(PROBLEM, y, num_resamples=2)["S2"][upper],
        atol=1e-10,
    )
    assert pairs.indices[order[0], order[2]] == pytest.approx(0.244, abs=2 * pairs.errors[order[0], order[2]])
    assert pairs.indices[order[0], order[3]] == 0
    y = ishigami(x := sobol_sampler.sample(PROBLEM, 64, calc_second_order=False, seed=2))
    result = on_design("sobol", x, y)
    agrees(result, sobol.analyze(PROBLEM, y, calc_second_order=False), first="S1", total="ST")
    assert result.findings.detail.particulars is None


@pytest.mark.parametrize(("paths", "levels"), [(4, 4), (30, 6), (3, 8), (12, 10)])
def test_the_levels_of_a_morris_grid_are_found(paths, levels):
    y = ishigami(x := morris_sampler.sample(PROBLEM, paths, num_levels=levels, seed=3))
    agrees(
        on_design("morris", x, y), morris.analyze(PROBLEM, x, y, num_levels=levels), mu="mu", sigma="sigma"
    )


@pytest.mark.parametrize(("points", "harmonics"), [(65, 4), (100, 4), (1000, 6)])
def test_the_harmonics_of_a_fast_design_are_found(points, harmonics):
    y = ishigami(x := fast_sampler.sample(PROBLEM, points, harmonics, seed=3))
    agrees(
        on_design("fast", x, y), fast.analyze(PROBLEM, y, harmonics, num_resamples=2), first="S1", total="ST"
    )


def test_salibs_groups_are_entries():
    problem = {**PROBLEM, "groups": ["one", "two", "one", "three"]}
    y = ishigami(x := sobol_sampler.sample(problem, 32, seed=1))
    table = on_design("sobol", x, y).table
    np.testing.assert_allclose(
        table.total[["a10 + z", "Kd", "a2"]], sobol.analyze(problem, y)["ST"], atol=1e-10
    )
    y = ishigami(x := morris_sampler.sample(problem, 10, seed=1))
    table = on_design("morris", x, y).table
    np.testing.assert_allclose(
        table.mu_star[["a10 + z", "Kd", "a2"]], morris.analyze(problem, x, y)["mu_star"]
    )


def test_fast_hands_a_failed_run_to_the_emulator():
    y = ishigami(x := fast_sampler.sample(PROBLEM, 257, seed=1))
    y[40] = np.nan
    result = analyze(pd.DataFrame(x, columns=NAMES), y, method="fast")
    assert result.findings.source == "emulator"
    assert any("FAST design that requires the runs" in notice.text for notice in result.notices)
    np.testing.assert_allclose(result.table.total[NAMES], [0.558, 0.442, 0.244, 0], atol=0.05)


def test_derivatives_on_salibs_finite_differences():
    x = finite_diff.sample({**PROBLEM, "bounds": [[1, 2]] * 4}, 64, delta=1e-6)
    table = on_design("derivative", x, x @ [2, -1, 0, 0]).table.loc[NAMES]
    np.testing.assert_allclose(table.slope, [2, -1, 0, 0], atol=1e-6)
    np.testing.assert_allclose(table.derivative, np.array([2, 1, 0, 0]) / 12**0.5, atol=0.01)


STAR = np.array([1, 1, 1, 1]) + np.vstack([np.zeros(4), -np.eye(4), 2 * np.eye(4)])


def test_a_tornado_from_rows_in_any_order():
    x = STAR[np.random.default_rng(0).permutation(9)]
    result = on_design("oat", x, 10 + x[:, 0] - 3 * x[:, 1] + (x[:, 2] - 1) ** 2)
    expected = [[3, -1, 2, 0, 3], [9, 3, -6, 0, 3], [4, 1, 4, 0, 3], [0, 0, 0, 0, 3]]
    np.testing.assert_allclose(result.table.loc[NAMES].iloc[:, :5], expected)
    assert (result.ranking.significant, result.findings.detail.particulars.base) == (("Kd", "a10", "z"), 8)
    assert on_design("derivative", x, x[:, 0] - 3 * x[:, 1]).table.slope["Kd"] == pytest.approx(-3)


def test_one_at_a_time_in_independent_pairs():
    x = hypercube(12, 4).repeat(2, axis=0)
    x[1::2] += 0.5 * np.tile(np.eye(4), (3, 1))
    np.testing.assert_allclose(on_design("oat", x, x @ [4, -2, 0, 1]).table.swing[NAMES], [2, 1, 0, 0.5])


def test_no_emulator_is_fitted_to_one_base_point():
    with pytest.raises(Refusal, match="one base point"):
        analyze_sample(sample_of(STAR, STAR.sum(axis=1)), "sobol")


@pytest.mark.parametrize("method", CHOSEN)
def test_our_own_plans_with_every_kind_of_input(method):
    texts = [
        "z=log-normal(1, 1.5)",
        "Kd=discrete(a: 0.3, b: 0.3, c: 0.2, d: 0.2)",
        "a10=discrete(1, 2)",
        "a2=normal(0, 1)",
    ]
    columns = plans.make(plans.PLANS[method](), [parsed(text) for text in texts])
    frame = pd.DataFrame({column.name: column.values for column in columns})
    y = 3 * frame.z + np.array([0, 9, -9, 3])[frame.Kd.astype(int)] + 3 * frame.a10
    frame["Kd"] = np.array(["d", "a", "c", "b"])[frame.Kd.astype(int)]
    assert on_design(method, frame, y).ranking.significant in (("Kd", "a10", "z"), ("Kd", "z", "a10"))


EXACT = {
    "derivative": {"derivative": [2 / 12**0.5, 1], "slope": [2, -3]},
    "oat": {"swing": [1.8, 2.7], "change_at_high": [0.9, -1.9575]},
    "morris": {"mu": [2, -3], "sigma": [0, 1]},
    "fast": {"first": [5 / 17, 12 / 17], "total": [5 / 17, 12 / 17]},
    "sobol": {"first": [5 / 17, 12 / 17], "total": [5 / 17, 12 / 17]},
}


@pytest.mark.parametrize("method", CHOSEN)
def test_an_ordinary_sample_of_a_designs_length_goes_to_the_emulator(method):
    x = hypercube(360, 4)
    result = analyze_sample(sample_of(x, 2 * x[:, 0] - 3 * x[:, 1] ** 2), method)
    assert result.findings.source == "emulator" and result.r2 > 0.999
    assert "run on an emulator" in result.notices[0].text
    assert result.ranking.significant == ("x2", "x1")
    for key, exact in EXACT[method].items():
        np.testing.assert_allclose(
            result.table[key][["x1", "x2"]], exact, atol=0.04 if method == "morris" else 0.025
        )


@pytest.mark.parametrize("method", CHOSEN)
def test_dependent_inputs_move_together(method):
    x = hypercube(300, 3)
    x[:, 1] = x[:, 0] + 0.1 * x[:, 1]
    result = analyze_sample(sample_of(x, x[:, 1] - x[:, 0] + 0.2 * x[:, 2]), method)
    group, other = result.table[result.ranking.by][["x1 + x2", "x3"]]
    assert group / other == pytest.approx(0.25 if method in ("fast", "sobol") else 0.5, abs=0.06)
    assert result.ranking.members["x1 + x2"].names == ("x1", "x2")


def test_indices_on_the_emulator_are_shares_of_the_responses_variance():
    x = hypercube(600, 3)
    y = x[:, 0] + np.random.default_rng(7).normal(0, 12**-0.5, 600)
    assert analyze_sample(sample_of(x, y), "sobol").ranking["x1"]["first"] == pytest.approx(0.5, abs=0.06)
