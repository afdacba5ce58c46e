"""Stepwise regression, the lasso and ridge."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from sa_desktop.core.notices import Refusal
from sa_desktop.methods.analysis import analyze_sample
from tests.samples import hypercube, sample_of


def noise(rows, seed=1):
    return np.random.default_rng(seed).normal(size=rows)


@pytest.mark.parametrize("method", ["stepwise", "lasso"])
def test_three_drivers_among_more_inputs_than_rows(method):
    x = hypercube(100, 300)
    result = analyze_sample(sample_of(x, x[:, :3] @ [3, -2, 1] + 0.1 * noise(100)), method)
    assert result.ranking.significant == ("x1", "x2", "x3")
    np.testing.assert_allclose(result.table[result.ranking.by][:3], np.array([3, -2, 1]) / 14**0.5, atol=0.08)


def test_noise_stays_out_unless_the_levels_are_for_single_tests():
    samples = [sample_of(hypercube(60, 200, seed), noise(60, 100 + seed)) for seed in range(30)]
    assert sum(bool(analyze_sample(sample, "stepwise").ranking.significant) for sample in samples) <= 4
    lax = analyze_sample(samples[0], "stepwise", {"allow_for_inputs": False, "most_inputs": 20})
    assert len(lax.ranking.significant) > 10
    assert lax.findings.detail.r2[-1] > 0.8 > 0.2 > lax.r2  # the held-out figure is not fooled


def test_the_final_model_is_the_regression_on_the_chosen_inputs():
    x = hypercube(100, 10)
    y = x[:, :3] @ [3, -2, 1] + 0.2 * noise(100)
    steps, whole = (
        analyze_sample(sample_of(x, y), "stepwise"),
        analyze_sample(sample_of(x[:, :3], y), "rank-regression"),
    )
    np.testing.assert_allclose(
        steps.table[["srrc", "prcc", "p"]][:3], whole.table[["srrc", "prcc", "p"]], rtol=1e-8
    )
    assert list(steps.table.step[:3]) == [1, 2, 3]
    assert steps.table.cumulative_r2["x3"] == pytest.approx(whole.findings.detail.r2)


def test_a_stand_in_leaves_once_the_true_inputs_are_in():
    x = hypercube(300, 2)
    sample = sample_of(np.c_[x, x.sum(axis=1) + 0.2 * noise(300)], x.sum(axis=1) + 0.01 * noise(300, 2))
    result = analyze_sample(sample, "stepwise", {"ranks": False})
    fit = result.findings.detail
    assert (fit.inputs[0], fit.inputs[-1], list(fit.moves)) == ("x3", "x3", [1, 1, 1, -1])
    assert set(result.ranking.significant) == {"x1", "x2"}


def test_levels_that_would_cycle_are_refused():
    with pytest.raises(Refusal, match="at least as high"):
        analyze_sample(sample_of(hypercube(20, 2), noise(20)), "stepwise", {"entry": 0.2, "exit": 0.1})


@pytest.mark.parametrize("inputs", [6, 90])
@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
def test_coefficients_are_scikit_learns_at_the_chosen_penalty(penalty, inputs):
    x = hypercube(80, inputs)
    y = x[:, :3] @ [3, -2, 1] + 0.5 * noise(80)
    result = analyze_sample(sample_of(x, y), "lasso", {"penalty": penalty})
    path = result.findings.detail
    strength = path.penalties[path.chosen]
    peer = Lasso(strength, tol=1e-10) if penalty == "lasso" else Ridge(80 * strength)
    expected = peer.fit(x / x.std(axis=0), y / y.std()).coef_
    np.testing.assert_allclose(result.table.src[list(result.sample.names)], expected, atol=2e-4)
    assert path.shrinkage[0] < 0.01 < 0.98 < path.shrinkage[-1] < 1.001


def test_the_sparing_choice_shrinks_more():
    x = hypercube(150, 30)
    sample = sample_of(x, x[:, 0] + 0.3 * noise(150))
    best, sparing = (analyze_sample(sample, "lasso", {"choice": c}).table for c in ("best", "sparing"))
    assert 0 < sparing.src["x1"] < best.src["x1"]
