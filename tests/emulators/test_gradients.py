"""Every derivative that was worked out by hand, against central differences."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from sa_desktop.emulators.models.curvature import Curvature
from sa_desktop.emulators.models.gaussian_process import negative_log_likelihood
from sa_desktop.emulators.models.knots import HINGE, LINE, STEP, SplineFit, evaluated
from sa_desktop.emulators.models.levenberg_marquardt import LevenbergMarquardt
from sa_desktop.emulators.models.network import Network
from sa_desktop.emulators.models.perceptron import Perceptron
from sa_desktop.emulators.models.projection_pursuit import Projection
from sa_desktop.emulators.models.pulses import Pulses
from tests.emulators.fixtures import training_of


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def differences(function, at, step=1e-6):
    moves = step * np.eye(len(at))
    return np.array([(function(at + move) - function(at - move)) / (2 * step) for move in moves])


@pytest.mark.parametrize("weighted", [False, True])
def test_the_networks_jacobian(rng, weighted):
    z, y, weights = rng.normal(size=(40, 3)), rng.normal(size=40), rng.uniform(0.2, 3, 40)
    training, every = training_of(z), np.ones(3, bool)
    start = Network.random(training, np.arange(3), 3, 2, rng, stiff=False)
    parts = start.inner, start.outer, start.link, start.warp.amounts
    ends = np.cumsum([part.size for part in parts])

    def network(flat):
        inner, outer, link, amounts = map(np.reshape, np.split(flat, ends[:-1]), map(np.shape, parts))
        return replace(start, inner=inner, outer=outer, link=link, warp=replace(start.warp, amounts=amounts))

    at = rng.normal(0, 0.5, ends[-1])
    trainer = LevenbergMarquardt(network(at), training, y, every, every, weights if weighted else None)
    root = np.sqrt(weights / weights.mean()) if weighted else 1
    np.testing.assert_allclose(trainer.residual, root * (y - network(at).predict(z)), atol=1e-12)
    known = root * differences(lambda flat: network(flat).predict(z), at)
    np.testing.assert_allclose(trainer.differentiate(), known, atol=1e-7)


def test_the_curvature_solves_nearly_as_the_whole_matrix_does(rng):
    jacobian, moving, right = rng.normal(size=(31, 200)), np.arange(1, 31), rng.normal(size=30)
    penalty = np.resize([1, 50, 1e4], 30)
    curvature, whole = Curvature(jacobian, moving, penalty), jacobian[1:] @ jacobian[1:].T + np.diag(penalty)
    assert len(curvature.coupled) == 20
    known = np.linalg.solve(whole + 3 * np.eye(30), right)
    np.testing.assert_allclose(curvature.solver(3)(right), known, atol=0.01 * np.abs(known).max())
    np.testing.assert_allclose(
        curvature.determined(), 1 - penalty * np.linalg.inv(whole).diagonal(), rtol=0.05
    )


def test_the_gaussian_processs_likelihood(rng):
    values = rng.normal(size=(3, 40))
    y, at = np.sin(values[0]) + values[1] * values[2], np.array([-0.5, -1.5, -1, -4])
    known = differences(lambda tuning: negative_log_likelihood(values, y, tuning)[0], at)
    np.testing.assert_allclose(negative_log_likelihood(values, y, at)[1], known, rtol=1e-6)


def test_the_perceptrons_gradient(rng):
    sizes = [3, 5, 4, 4, 2]
    shapes = [*pairwise(sizes), (3, 2), *sizes[1:]]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    z, targets = rng.normal(size=(30, 3)), rng.normal(size=(30, 2))

    def perceptron(flat):
        parts = list(map(np.reshape, np.split(flat, ends[:-1]), shapes))
        return Perceptron(parts[:5], parts[5:])

    at, found = rng.normal(0, 0.5, ends[-1]), np.zeros(ends[-1])
    perceptron(at).gradient(z, lambda outputs: outputs - targets, perceptron(found))
    known = differences(lambda flat: ((perceptron(flat).predict(z) - targets) ** 2).sum() / 2, at)
    np.testing.assert_allclose(found, known, atol=1e-6)


def test_the_pulses_loss(rng):
    times, values, rows = np.linspace(5, 50, 12), rng.lognormal(size=(6, 12)), np.array([4, 1, 2])
    pulses, at = Pulses(times, values, np.arange(12), rng), rng.normal(size=3 * Pulses.outputs)
    knees = 0.3 * values.mean(axis=0)

    def loss(flat):
        predicted = pulses.values(flat.reshape(3, -1))
        return ((np.arcsinh(predicted / knees) - np.arcsinh(values[rows] / knees)) ** 2).sum() / 2

    np.testing.assert_allclose(
        pulses.loss_slopes(at.reshape(3, -1), rows).ravel(), differences(loss, at), atol=1e-6
    )


def test_projection_pursuits_slopes(rng):
    powers = np.array([each for each in product(range(4), repeat=3) if sum(each) <= 3])
    model = Projection(np.arange(3), np.eye(3), powers, rng.normal(size=len(powers)))
    along = rng.normal(size=(3, 20))
    known = differences(lambda shift: model.polynomial(along + shift[:, None]), np.zeros(3))
    np.testing.assert_allclose(model.slopes(along), known, atol=1e-6)


def hinged(knots):
    """The first knot is shared by a hinge each way, one of them in a product."""
    a, b = knots
    return [(), ((0, a, HINGE),), ((0, a, -HINGE), (1, 0.0, LINE)), ((0, 0.9, STEP), (1, b, -HINGE))]


def test_a_hinges_knot_moves_by_a_gauss_newton_step(rng):
    values, true = dict(enumerate(rng.normal(size=(2, 300)))), (0.3, -0.2)
    y, at = np.array([1, 2, -1.5, 3]) @ evaluated(hinged(true), values, 300), np.array([0.38, -0.26])
    fit = SplineFit(hinged(at), values, y)
    slopes = differences(lambda knots: fit.coefficients @ evaluated(hinged(knots), values, 300), at)
    step = np.linalg.lstsq(np.vstack([fit.table, slopes]).T, fit.residual)[0][-2:]
    np.testing.assert_allclose(list(fit._amounts(HINGE).values()), slopes, atol=1e-7)
    np.testing.assert_allclose(list(fit._hinge_moves().values()), at + step, atol=2e-4)
    assert fit.with_knots_moved().residual.std() < 1e-4


@pytest.mark.parametrize("side", [STEP, -STEP])
def test_a_step_moves_to_the_gap_in_which_the_response_jumps(rng, side):
    z = rng.normal(size=200)
    fit = SplineFit([(), ((0, 0.1, side),)], {0: z}, 3.0 * (z > 0.4)).with_knots_moved()
    assert fit.terms[1][0][1] == pytest.approx((z[z < 0.4].max() + z[z > 0.4].min()) / 2)
