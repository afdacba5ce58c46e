import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from sa_desktop.core.arrays import effective_size, percentile_ranks, quantiles, variance

WEIGHTED = st.lists(st.tuples(st.integers(-5, 5), st.integers(1, 4)), min_size=1, max_size=30)


@given(WEIGHTED)
def test_whole_weights_act_as_repeated_rows(pairs):
    values, weights = np.array(pairs, float).T
    repeated = np.repeat(values, weights.astype(int))
    assert np.isclose(variance(values, weights), repeated.var())
    ranks = np.repeat(percentile_ranks(values, weights), weights.astype(int))
    assert np.allclose(ranks, (rankdata(repeated) - 0.5) / len(repeated))


def test_quantiles_without_weights_are_hazens():
    values, shares = np.random.default_rng(0).normal(size=37), [0, 0.05, 0.5, 0.99, 1]
    assert np.allclose(quantiles(values, shares), np.quantile(values, shares, method="hazen"))


def test_effective_size():
    assert effective_size(np.array([1.0, 1.0, 2.0])) == 16 / 6
