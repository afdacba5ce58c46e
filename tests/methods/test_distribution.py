"""Mutual information, delta and PAWN."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, norm

from sa_desktop.designs.points import sobol_blocks
from sa_desktop.estimators.slicing import _dealt, _shuffled, classes
from sa_desktop.methods.analysis import analyze_sample
from tests.samples import hypercube, sample_of

every_measure = pytest.mark.parametrize("method", ["mutual-information", "delta", "pawn"])


def measured(method, x, y, **settings):
    ranking = analyze_sample(sample_of(x, y), method, settings, "raw").ranking
    return np.array([ranking[f"x{j + 1}"][ranking.by] for j in range(x.shape[1])]), ranking.significant


@pytest.mark.parametrize(
    ("method", "exact"), [("mutual-information", [0.511, 0.223, 0]), ("delta", [0.380, 0.237, 0])]
)
def test_a_bivariate_normal(method, exact):
    x = norm.ppf(hypercube(4000, 3))
    values, significant = measured(method, x, x @ [0.8, 0.6, 0])
    np.testing.assert_allclose(values, exact, atol=0.03)
    assert significant == ("x1", "x2")


@pytest.mark.parametrize(
    ("method", "exact"), [("mutual-information", np.log(2)), ("delta", 0.5), ("pawn", 0.5)]
)
def test_a_switch_that_gives_zeros(method, exact):
    x = hypercube(1000, 3)
    x[:, 0] = x[:, 0] > 0.5
    values, significant = measured(method, x, x[:, 0] * (1 + x[:, 1]))
    assert values[0] == pytest.approx(exact, abs=0.01)
    assert set(significant) == {"x1", "x2"}


def test_the_information_in_a_curve_that_is_not_monotonic():
    x = hypercube(4000, 2)
    y = (3 * x[:, 0] + x[:, 1] / 4) % 1  # uniform, and given x1 uniform on a quarter of its range
    assert measured("mutual-information", x, y)[0][0] == pytest.approx(np.log(4), rel=0.15)


@pytest.mark.parametrize("summary", ["median", "mean", "maximum"])
def test_pawn_is_a_summary_of_kolmogorov_smirnov_distances(summary):
    x = hypercube(500, 2)
    y = np.round(x[:, 0] ** 2 + x[:, 1], 1)
    gaps = [
        [ks_2samp(y[part], y, method="asymp").statistic for part in np.split(np.argsort(column), 10)]
        for column in x.T
    ]
    expected = {"median": np.median, "mean": np.mean, "maximum": np.max}[summary](gaps, axis=1)
    np.testing.assert_allclose(measured("pawn", x, y, summary=summary)[0], expected, atol=1e-12)


@every_measure
def test_outliers_scale_and_row_order_change_nothing(method):
    x = np.round(hypercube(300, 3) * [4, 100, 2])
    y = np.maximum(x[:, 0] + x[:, 1] / 30 - 3, 0)
    order = np.argsort(y)
    plain, significant = measured(method, x, y)
    np.testing.assert_allclose(measured(method, np.exp(x[order]), np.expm1(40 * y[order]))[0], plain)
    assert set(significant) == {"x1", "x2"}


@every_measure
def test_an_effect_on_the_spread_alone_is_found(method):
    x = hypercube(1000, 3)
    assert "x1" in measured(method, x, x[:, 0] ** 3 * (x[:, 1] - 0.5))[1]


@every_measure
def test_noise_with_zeros_seldom_passes_the_floor(method):
    alarms = 0
    for seed in range(12):
        rng = np.random.default_rng(100 + seed)
        y = np.exp(3 * rng.normal(size=100)) * (rng.random(100) < 0.5)
        alarms += bool(measured(method, hypercube(100, 50, seed), y)[1])
    assert alarms <= 2


@every_measure
def test_the_blocks_of_a_design_are_no_new_evidence(method):
    x = sobol_blocks(64, 8, True, np.random.default_rng(0))
    assert measured(method, x, x[:, 0] + np.sin(1e4 * x[:, 0]) / 5)[1] == ("x1",)


@pytest.mark.parametrize("make", [_shuffled, _dealt])
def test_random_tables_keep_their_sums_and_are_hypergeometric(make):
    tables = make(np.array([10, 30, 60]), np.array([50, 20, 30]), 4000, np.random.default_rng(0))
    assert (tables.sum(axis=2) == [10, 30, 60]).all() and (tables.sum(axis=1) == [50, 20, 30]).all()
    assert (tables[:, 1, 2].mean(), tables[:, 1, 2].var()) == pytest.approx((9, 4.45), rel=0.05)


@given(
    st.lists(st.one_of(st.just(0.0), st.integers(0, 5), st.floats(-9, 9)), min_size=2, max_size=200),
    st.integers(2, 20),
)
def test_classes_rise_with_the_values_and_never_part_equal_ones(values, count):
    values = np.sort(np.array(values, float))
    steps = np.diff(classes(values, count).labels)
    assert set(steps) <= {0, 1}
    assert not steps[np.diff(values) == 0].any()


@pytest.mark.parametrize("method", ["mutual-information", "delta", "pawn"])
def test_eight_runs_cannot_single_out_one_of_four_inputs(method):
    """Two of the 70 ways to halve eight runs separate the response perfectly."""
    x = hypercube(8, 4)
    result = analyze_sample(sample_of(x, x[:, 0]), method, scale="raw")
    assert result.ranking["x1"]["p"] == pytest.approx(2 / 70, abs=0.012)
    assert not result.ranking.significant
    assert "few-runs" in [notice.code for notice in result.notices]
