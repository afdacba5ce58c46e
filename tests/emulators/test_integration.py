"""Quadrature, sweeps and the decomposition, against known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sa_desktop.emulators.fitting import learners
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.sobol import Base, decompose, shapley
from sa_desktop.emulators.models.model import Blend
from tests.emulators.fixtures import problem_of, tick
from tests.samples import hypercube


@given(st.integers(0, 1000), st.integers(20, 3000), st.sampled_from([0, 0.3, 0.9]))
def test_a_rule_keeps_the_mean_and_variance_and_uses_only_sampled_values(seed, rows, zeros):
    rng = np.random.default_rng(seed)
    values = np.append(rng.lognormal(size=rows) * (rng.random(rows) >= zeros), np.arange(10))
    problem = problem_of(np.column_stack([values, rng.random(len(values))]), values)
    marginal = marginal_of(problem, (0,), Blend())
    nodes, z = marginal.nodes[:, 0], problem.z[:, 0]
    assert np.isin(nodes, z).all()
    assert marginal.weights.sum() == pytest.approx(1)
    assert marginal.weights @ nodes == pytest.approx(0, abs=0.003)
    assert marginal.weights @ nodes**2 == pytest.approx(1, abs=0.015)


def test_a_hypercube_is_told_from_a_random_sample():
    x = np.column_stack([np.exp(3 * hypercube(300, 1)), np.random.default_rng(0).random(300)])
    problem = problem_of(x, x[:, 0])
    assert [marginal_of(problem, (j,), Blend()).stratified for j in (0, 1)] == [True, False]


@pytest.fixture(scope="module")
def screen():
    x = hypercube(200, 4)
    y = np.exp(2 * x[:, 0] * x[:, 1]) * (1 + (x[:, 2] > 0.4)) + np.abs(x[:, 3] - 0.6)
    return problem_of(x, y).screen(np.arange(200), tick)


@pytest.mark.parametrize("learner", [*learners.BLEND, learners.forest(10, 2, 0.6)], ids=lambda m: m.title)
@pytest.mark.parametrize("columns", [[1], [0, 2]])
def test_a_sweep_is_a_prediction_at_every_point_and_node(screen, learner, columns):
    model, z = learner(screen), screen.training.z
    base, nodes = z[:13], z[20:25][:, columns]
    swept = model.sweeper(base)(np.array(columns), nodes)
    for node, found in zip(nodes, swept.T, strict=True):
        moved = base.copy()
        moved[:, columns] = node
        np.testing.assert_allclose(found, model.predict(moved), atol=2e-3)


def test_the_decomposition_of_a_known_polynomial():
    x = 12**0.5 * (hypercube(400, 4) - 0.5)  # each has unit variance
    a, b, c, d = x.T
    problem = problem_of(x, a + d + a * b + 2**0.5 * a * b * c + b)
    model = problem.screen(np.arange(400), tick).search.run()
    marginals = [marginal_of(problem, (j,), model) for j in range(4)]
    base = Base.of(marginals, 4, 2048, 0)
    parts = decompose(
        model, Base.of(marginals, 4, 4096, 0, pilot := decompose(model, base, tick)), tick, pilot
    )
    sixths = 6 / parts.variance
    np.testing.assert_allclose(parts.first * sixths, [1, 1, 0, 1], atol=0.02)
    np.testing.assert_allclose(parts.total * sixths, [4, 4, 2, 1], atol=0.02)
    np.testing.assert_allclose(parts.pairs[0] * sixths, [0, 1, 0, 0], atol=0.03)
    effects = shapley(model, base, parts, 0, tick) * sixths
    np.testing.assert_allclose(effects, [13 / 6, 13 / 6, 2 / 3, 1], atol=0.04)
