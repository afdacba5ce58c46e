from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sa_desktop.blocks.figures import Line
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column
from sa_desktop.views.responses import (
    exceedance_figure,
    highest_table,
    mean_interval,
    percentile_table,
    statistics_table,
)
from tests.made_up import every, plain_sample, with_response
from tests.samples import sample_of


def counting(rows, **more):
    y = np.arange(1.0, rows + 1)
    return sample_of(np.column_stack([y, -y]), y, **more)


@pytest.mark.parametrize("rows", [5, 30, 1000])
def test_without_skewness_the_interval_is_students_with_satterthwaites_freedom(rows):
    y = np.linspace(-1, 1, rows) ** 3
    freedom = min(2 * rows / (stats.kurtosis(y, fisher=False) - 1), rows - 1)
    assert mean_interval(y) == pytest.approx(stats.t.interval(0.95, freedom, 0, stats.sem(y)), rel=3e-3)


def test_the_interval_covers_a_skewed_mean_better_than_students():
    samples = np.exp(1.5 * np.random.default_rng(0).normal(size=(1500, 100)))
    truth = np.exp(1.5**2 / 2)
    ours = np.mean([low <= truth <= high for low, high in map(mean_interval, samples)])
    students = np.mean(np.abs(samples.mean(axis=1) - truth) <= 1.984 * stats.sem(samples, axis=1))
    assert students < 0.89
    assert 0.92 < ours < 0.97


def test_the_interval_covers_a_weighted_mean():
    drawn = np.random.default_rng(1).normal(0.7, size=(1000, 300))
    intervals = [mean_interval(y, np.exp(-0.7 * y)) for y in drawn]
    assert 0.92 < np.mean([low <= 0 <= high for low, high in intervals]) < 0.98


@given(st.integers(0, 1000), st.integers(-200, 200))
def test_the_interval_holds_the_mean_and_scales_with_the_unit(seed, power):
    y = np.random.default_rng(seed).lognormal(0, 3, 40)
    low, high = mean_interval(y)
    assert 0 <= low < y.mean() < high
    assert np.array(mean_interval(y * 10.0**power)) / 10.0**power == pytest.approx([low, high])


def test_statistics():
    table = statistics_table(counting(100, limit=90))
    row = dict(zip((field.heading for field in table.fields), table.rows[0], strict=True))
    assert [row[key] for key in ("Mean", "50th", "95th", "Highest")] == pytest.approx([50.5, 50.5, 95.5, 100])
    assert row["Std. dev."] == pytest.approx(np.arange(100).std(ddof=1))
    assert percentile_table(counting(100, limit=90)).rows[0][1:] == pytest.approx(
        [5.5, 50.5, 95.5, 99.5, 0.1]
    )


def test_weights_enter_the_statistics():
    weight = Column("w", np.repeat([3.0, 1.0], 50))
    table = statistics_table(counting(100, limit=50, weight=weight))
    assert table.rows[0][0] == pytest.approx(0.75 * 25.5 + 0.25 * 75.5)
    assert percentile_table(counting(100, limit=50, weight=weight)).rows[0][-1] == pytest.approx(0.25)


def test_the_exceedance_curve_is_thinned_but_true_and_keeps_its_tail():
    (line,) = every([exceedance_figure(counting(10_000))], Line)
    assert len(line.x) < 700
    assert line.y[::2] == pytest.approx((10_001 - line.x[::2]) / 10_000)
    assert set(range(9995, 10_001)) <= set(line.x)


def test_the_highest_realizations_have_their_ids_and_percentiles():
    sample = counting(100)
    sample = replace(sample, rows=sample.rows[:50], ids=tuple(f"r{n}" for n in range(1, 101)))
    first, second = highest_table(sample, ["x1", "x2"]).rows[:2]
    assert (*first, *second) == pytest.approx(("r50", 50, 0.99, 0.01, "r49", 49, 0.97, 0.03))


def test_repeated_realizations_do_not_narrow_the_interval_on_the_mean():
    y, labels = np.random.default_rng(0).normal(size=40), np.arange(40).repeat(5)
    once = with_response(plain_sample(40), y)
    repeated = with_response(plain_sample(200, clusters=Clusters("repeats", labels)), y[labels])
    assert statistics_table(repeated).rows[0][:3] == pytest.approx(statistics_table(once).rows[0][:3])
