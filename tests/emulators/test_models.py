"""Each emulator against another implementation, a closed form, or a function that it should fit exactly."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial import hermite_e, legendre
from scipy.special import ndtri
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import BayesianRidge

from sa_desktop.core.progress import SILENT
from sa_desktop.emulators.fitting.growth import Growth
from sa_desktop.emulators.models.factorial import fit_factorial
from sa_desktop.emulators.models.gaussian_process import conditioned, negative_log_likelihood
from sa_desktop.emulators.models.knots import HINGE
from sa_desktop.emulators.models.mars import fit_mars
from sa_desktop.emulators.models.pce import StepwiseChaos
from sa_desktop.emulators.models.polynomials import Polynomials
from sa_desktop.emulators.models.projection_pursuit import fit_projection
from sa_desktop.emulators.models.ridge import Ridge
from sa_desktop.emulators.models.separable import fit_separable
from sa_desktop.emulators.models.trees import fit_boosting, fit_forest
from tests.emulators.fixtures import problem_of, training_of


def uniform(rows, columns, seed=0):
    """With unit variance, as coordinates have."""
    return np.random.default_rng(seed).uniform(-(3**0.5), 3**0.5, (rows, columns))


def unexplained(fit, function, rows, columns):
    """The share of the variance at new points that a fit to a standardized function misses."""
    z, new = uniform(rows, columns), 0.95 * uniform(2000, columns, 1)
    y = function(*z.T)
    model = fit(training_of(z), np.arange(columns), (y - y.mean()) / y.std())
    return np.mean((model.predict(new) - (function(*new.T) - y.mean()) / y.std()) ** 2)


def test_the_gaussian_process_is_scikit_learns_with_the_same_kernel():
    z, new, scales, nugget = uniform(60, 3), uniform(20, 3, 1), np.array([0.5, 0.2, 0.3]), 1e-3
    y, tuning = np.sin(2 * z[:, 0]) + z[:, 1] * z[:, 2], np.log([*scales, nugget])
    broad, middling, narrow = (power**-1.5 * RBF(1 / scales / power**0.5) for power in (1, 8, 64))
    kernel = broad + middling + narrow
    peer = GaussianProcessRegressor(kernel, alpha=nugget, optimizer=None).fit(z, y)
    ours = conditioned(training_of(z), np.arange(3), y, tuning)
    np.testing.assert_allclose(ours.predict(new), peer.predict(new), atol=1e-8)
    variance = y @ peer.alpha_ / len(y)
    profiled = GaussianProcessRegressor(variance * kernel, alpha=variance * nugget, optimizer=None).fit(z, y)
    known = -profiled.log_marginal_likelihood() - len(y) / 2 * (1 + np.log(2 * np.pi))
    assert negative_log_likelihood(z.T, y, tuning)[0] == pytest.approx(known)


@pytest.fixture
def many_small_effects():
    rng, z = np.random.default_rng(1), uniform(120, 40)
    return z, z @ rng.normal(0, 0.2, 40) + rng.normal(size=120)


def test_ridge_regression_chooses_the_penalty_that_scikit_learn_does(many_small_effects):
    z, y = many_small_effects
    ours, peer = Ridge(z.T, np.ones(40, int), y), BayesianRidge(tol=1e-8).fit(z, y)
    # The peer does not count the mean's degree of freedom, which is one in about 90.
    assert ours.penalties == pytest.approx(peer.lambda_ / peer.alpha_, rel=0.03)
    np.testing.assert_allclose(ours.coefficients, peer.coef_, atol=0.003)


def test_ridge_regression_and_its_evidence_in_closed_form(many_small_effects):
    z, y = many_small_effects
    penalties = np.geomspace(1, 100, 40)
    ours = Ridge(z.T, np.zeros(40, int), y, penalties)
    z, y = z - z.mean(axis=0), y - y.mean()
    covariance = np.eye(120) + (z / penalties) @ z.T
    dual = np.linalg.solve(covariance, y)
    np.testing.assert_allclose(ours.coefficients, dual @ z / penalties, atol=1e-8)
    assert ours.evidence == pytest.approx(-np.linalg.slogdet(covariance)[1] / 2 - 119 / 2 * np.log(y @ dual))


def test_the_polynomials_of_a_uniform_input_are_legendres_and_of_a_normal_one_hermites():
    shares, at = np.arange(0.5, 2000) / 2000, np.linspace(-0.95, 0.95, 9)
    polynomials = Polynomials.of(np.column_stack([2 * shares - 1, ndtri(shares)]), SILENT)
    table = polynomials.table(np.arange(2), np.array([at, 2 * at]), 8)
    known = legendre.legvander(at, 8) * np.sqrt(2 * np.arange(9) + 1)
    np.testing.assert_allclose(table[:, 0], known.T[1:], atol=1e-3)
    known = hermite_e.hermevander(2 * at, 3) / np.sqrt([*map(math.factorial, range(4))])
    np.testing.assert_allclose(table[:3, 1], known.T[1:], atol=0.06)  # the sample has no far tails


def test_a_coordinate_with_three_values_has_two_polynomials():
    z = np.repeat([-1.0, 0.2, 1], [10, 20, 30])
    table = Polynomials.of(z[:, None], SILENT).table(np.array([0]), z[None], 4)[:, 0]
    np.testing.assert_allclose(table @ table.T / len(z), np.diag([1, 1, 0, 0]), atol=1e-12)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.integers(0, 999), st.floats(0, 4), st.floats(-150, 150), st.sampled_from(["plain", "signed", "zeros"])
)
def test_a_line_is_its_standardized_input_whatever_the_coordinate(seed, spread, decades, kind):
    rng = np.random.default_rng(seed)
    factor = {"plain": 1, "signed": rng.choice([-1, 1], (80, 2)), "zeros": rng.random((80, 2)) < 0.5}[kind]
    x = factor * rng.lognormal(0, 0.01 + spread, (80, 2))
    problem = problem_of(x * 10.0**decades, rng.random(80))
    found = problem.lines.table(np.arange(2), problem.z.T, 1)[0].T
    np.testing.assert_allclose(found, (x - x.mean(axis=0)) / x.std(axis=0), atol=1e-8)


def test_an_expansion_finds_a_sparse_polynomial_among_many_inputs():
    def fit(training, columns, y):
        model = StepwiseChaos(training, y).run()
        assert model.columns.tolist() == [0, 1, 2]
        return model

    assert unexplained(fit, lambda a, b, c, *_: a + b**3 + a * c**2, 150, 60) < 1e-8


def trees_data():
    """Inputs have fewer values than there are bins, so the peer has the same splits to choose from."""
    rng = np.random.default_rng(0)
    z, new = rng.integers(-15, 16, (2, 600, 3)) / 9
    a, b, c = z.T
    return z, np.sin(2 * a) + a * b + (c > 0.5) + rng.normal(0, 0.1, 600), new


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error"])
def test_boosting_predicts_as_scikit_learns_does(loss):
    z, y, new = trees_data()

    def peer(seed):
        settings = {"learning_rate": 0.05, "n_estimators": 60, "min_samples_leaf": 5, "subsample": 0.5}
        return GradientBoostingRegressor(loss=loss, random_state=seed, **settings).fit(z, y).predict(new)

    ours = fit_boosting(training_of(z), np.arange(3), y, 60, 3, 0.05, 5, loss == "absolute_error", True)
    one, other = peer(0), peer(1)
    assert np.linalg.norm(ours.predict(new) - one) < 1.4 * np.linalg.norm(other - one)
    assert ours.predict(new).std() == pytest.approx(one.std(), rel=0.05)


def test_the_forest_predicts_as_scikit_learns_does():
    z, y, new = trees_data()
    one, other = (
        RandomForestRegressor(40, max_features=2, random_state=seed).fit(z, y).predict(new) for seed in (0, 1)
    )
    ours = fit_forest(training_of(z), np.arange(3), y, 40, 1, 2 / 3)
    assert np.linalg.norm(ours.predict(new) - one) < 1.4 * np.linalg.norm(other - one)


def test_mars_fits_hinges_and_their_products():
    def function(a, b, c):
        return 2 * np.maximum(a - 0.37, 0) + np.maximum(0.61 - b, 0) * c

    assert unexplained(fit_mars, function, 300, 3) < 1e-6


@pytest.mark.parametrize("seed", range(3))
def test_no_hinge_rests_on_a_few_rows_at_an_end(seed):
    z = np.random.default_rng(seed).normal(size=(48, 1))
    ordered = np.sort(z[:, 0])
    y = (
        z[:, 0]
        + 3 * np.maximum(z[:, 0] - ordered[-5], 0) ** 0.5
        - 3 * np.maximum(ordered[4] - z[:, 0], 0) ** 0.5
    )
    knots = [
        knot for _, knot, shape in fit_mars(training_of(z), np.arange(1), y).factors if abs(shape) == HINGE
    ]
    assert knots and all(5 <= (z > knot).sum() <= 43 for knot in knots)


def test_projection_pursuit_fits_a_polynomial_of_two_directions():
    def function(*z):
        one, other = np.array([np.linspace(1, 0.2, 12), np.resize([0.4, -0.4], 12)]) @ z
        return one + 0.2 * one**2 + 0.5 * other**2

    assert unexplained(fit_projection, function, 200, 12) < 1e-6


def product_of_curves(training, columns, y):
    return fit_separable(training, columns, y, StepwiseChaos(training, y).run())


def test_the_product_of_curves_fits_kinked_factors():
    def function(a, b, c):
        return 2 + np.abs(a - 0.3) * (1 + 0.3 * b**2) * (0.5 + np.abs(c + 0.5))

    assert unexplained(product_of_curves, function, 300, 3) < 1e-5


def test_the_product_of_curves_fits_factors_that_change_sign():
    def function(a, b, c, d):
        return 5 + np.cos(1.2 * a) * (b - 1) * np.sin(0.8 * c + 1) * np.maximum(d + 0.6, -0.3)

    assert unexplained(product_of_curves, function, 300, 4) < 1e-4


def test_the_network_fits_a_sum_of_pathways():
    def fit(training, columns, y):
        return Growth(training, y).grown(np.ones(len(columns)))

    assert unexplained(fit, lambda a, b, c: c + np.logaddexp(2 * a + b, c - b), 200, 3) < 1e-4


def test_the_network_follows_an_input_that_divides_and_comes_near_zero():
    """With polynomial curves alone, the median is 0.003."""

    def function(a, b, c, d):
        return b + d**2 + (0.3 + c / 3) / (a + 1.8)

    def error(seed):
        z, new = uniform(120, 4, seed), uniform(2000, 4, 9).clip(-1.7, 1.7)
        y, new[:, 0] = function(*z.T), new[:, 0].clip(z[:, 0].min())
        network = Growth(training_of(z), (y - y.mean()) / y.std()).grown(np.ones(4))
        return np.mean((network.predict(new) - (function(*new.T) - y.mean()) / y.std()) ** 2)

    assert np.median([*map(error, range(9))]) < 1e-3


def test_a_factorial_is_fitted_exactly_with_a_category_among_its_inputs():
    x = np.array(list(product([0.0, 1], [1, 2, 5], [0, 1, 2])))
    problem = problem_of(x, np.random.default_rng(0).normal(size=18))
    z = np.column_stack([problem.z[:, :2], x[:, 2:] == np.arange(3)])
    model = fit_factorial(training_of(z), np.array([0, 1, 2, 2, 2]), problem.y)
    assert len(model.terms) == 18
    np.testing.assert_allclose(model.predict(z), problem.y, atol=1e-8)
