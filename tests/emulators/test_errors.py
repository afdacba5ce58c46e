"""The parts of an interval, against the real spread of an estimate over many samples."""

import numpy as np
import pytest

from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import FOLDS
from sa_desktop.emulators.indices.influence import sampling_errors
from sa_desktop.emulators.indices.intervals import Integrals, indices_of, jackknife_variance
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.indices.unexplained import Unexplained
from sa_desktop.emulators.models.knots import LINE, Hinges
from sa_desktop.emulators.models.model import Blend
from sa_desktop.emulators.models.products import Products
from tests.emulators.fixtures import problem_of, tick

ROWS = 400


def exact_model(problem, *terms):
    """A sum of products of the inputs in their own units, each given as a coefficient and its inputs."""
    maps = problem.space.maps
    assert not any(each.log or each.knee for each in maps)
    factors = [tuple((j, -maps[j].centre / maps[j].spread, LINE) for j in inputs) for _, inputs in terms]
    amounts = [amount * np.prod([maps[j].spread for j in inputs]) for amount, inputs in terms]
    return Products.of(factors, np.array(amounts), Hinges())


def drawn(rng, samples, stratified):
    """Inputs by samples by rows, uniform on 0 to 1."""
    x = rng.random((3, samples, ROWS))
    return (rng.random(x.shape).argsort() + x) / ROWS if stratified else x


def variances(x):
    """Of a + 3 b c, for the means and variances in each sample: first-order, total, and the whole."""
    (_, mb, mc), (va, vb, vc) = x.mean(axis=-1), x.var(axis=-1)
    first, joint = np.array([va, 9 * vb * mc**2, 9 * vc * mb**2]), 9 * vb * vc
    return first, first + np.outer([0, 1, 1], joint), first.sum(axis=0) + joint


@pytest.mark.parametrize("stratified", [False, True], ids=["random", "hypercube"])
def test_influence_functions_give_the_real_spread_over_samples(stratified):
    x = drawn(np.random.default_rng(0), 1000, stratified)
    problem = problem_of(x[:, 0].T, x[0, 0])
    model = exact_model(problem, (1, [0]), (3, [1, 2]))
    base = Base.of([marginal_of(problem, (j,), model) for j in range(3)], 3, 512, 0)
    errors, _ = sampling_errors(problem, base, decompose(model, base, tick))
    for found, real in zip((errors.first, errors.total, errors.variance), variances(x), strict=True):
        ratios = np.linalg.norm(found, axis=-1) / real.std(axis=-1)
        assert np.all(ratios > 0.85) and np.all(ratios < 1.15)


def indices(problem, model, folds):
    """Of a fit that predicts every row exactly."""
    fit = Fit(problem, Blend((model,), (1.0,)), (), tuple(folds), problem.y, ())
    marginals = [marginal_of(problem, (j,), model) for j in model.columns]
    return indices_of(fit, Integrals.of(fit, marginals, tick), Unexplained.of(fit, None), tick)


def margins(found, key):
    return (found.statistics[f"{key}_high"] - found.statistics[f"{key}_low"]) / 2


def test_an_exact_fit_has_intervals_of_1_96_real_standard_errors():
    x = drawn(np.random.default_rng(0), 1000, False)
    problem = problem_of(x[:, 0].T, x[0, 0])
    model = exact_model(problem, (1, [0]), (3, [1, 2]))
    found, (first, total, whole) = indices(problem, model, [model] * FOLDS), variances(x)
    for key, real in {
        "first": first / whole,
        "total": total / whole,
        "si": total / total.sum(axis=0),
    }.items():
        np.testing.assert_allclose(margins(found, key), 1.96 * real.std(axis=1), rtol=0.15)


def test_the_jackknife_of_a_mean_is_its_textbook_variance():
    means = np.random.default_rng(0).normal(size=FOLDS)
    without = (means.sum() - means) / (FOLDS - 1)
    assert jackknife_variance(without) == pytest.approx(means.var(ddof=1) / FOLDS)


def test_the_spread_of_the_folds_enters_an_interval_as_the_jackknife():
    """On a hypercube of this size, the folds are the only error that counts."""
    x = drawn(np.random.default_rng(0), 1, True)[:2, 0].T
    problem, slopes = problem_of(x, x[:, 0]), 1 + np.linspace(-0.05, 0.05, FOLDS)
    model, *folds = (exact_model(problem, (1, [0]), (slope, [1])) for slope in (1, *slopes))
    error = np.sqrt((FOLDS - 1) * np.var(1 / (1 + slopes**2)))
    for key in ("si", "first", "total"):
        assert margins(indices(problem, model, folds), key) == pytest.approx(1.96 * error, rel=0.02)
