import numpy as np
import pytest
from scipy.stats import spearmanr

from sa_desktop.core.columns import Column
from sa_desktop.views import data
from sa_desktop.views.drawing import histogram, scatter, thinned, wants_log


def columns_of(x):
    return [Column(f"c{j}", values) for j, values in enumerate(x.T)]


def test_only_crowded_positive_values_get_a_log_axis():
    uniform = np.linspace(0.001, 1, 500)
    assert not wants_log(uniform)
    assert wants_log(10 ** (4 * uniform))
    assert wants_log(np.append(10 ** (4 * uniform), np.zeros(400)))
    assert not wants_log(np.append(10 ** (4 * uniform), -1))


def test_thinning_keeps_the_extremes():
    values = np.random.default_rng(0).normal(size=5000)
    kept = thinned(values, 100)
    assert len(set(kept)) == 100
    assert {values.argmin(), values.argmax()} <= set(kept)


def test_a_histogram_counts_what_its_axis_cannot_show():
    values = np.concatenate([np.geomspace(1e-9, 1, 75), np.zeros(25), [np.nan]])
    panel = histogram(Column("Dose", values), values)
    assert panel.marks[0].values.sum() == pytest.approx(0.75)
    assert panel.subtitle == "1 with no value; 25 at zero or less, off the log axis"


def test_a_category_has_a_bar_for_each_level_by_weight():
    values = np.array([0.0, 1, 1])
    panel = histogram(Column("Cover", values, levels=("clay", "sand")), values, np.array([2.0, 1, 1]))
    assert panel.x.categories == ("clay", "sand")
    assert panel.marks[0].values.tolist() == [0.5, 0.5]


def test_points_are_named_by_their_realization():
    x, y = Column("x", np.array([1, np.nan, 3, 4])), Column("y", np.arange(4.0))
    (points,) = scatter(x, y, np.array([1, 2, 3]), ("a", "b", "c", "d")).marks
    assert points.labels == ("Realization c", "Realization d")


def test_statistics_are_those_of_the_rows_in_use():
    _, table = data.distributions([Column("x", np.array([1.0, 3, 100]))], np.array([0, 1]))
    assert table.rows[0][:5] == ("x", 2, 2.0, 1.0, 1.0)


def test_correlations_are_spearmans():
    x = np.random.default_rng(1).normal(size=(200, 4)).cumsum(axis=1).round(1)
    figure, _ = data.correlation_blocks(columns_of(x), np.arange(200))
    expected = spearmanr(x).statistic
    np.fill_diagonal(expected, np.nan)
    assert figure.panels[0].marks[0].values == pytest.approx(expected, abs=1e-5, nan_ok=True)


def test_missing_values_do_not_weaken_a_correlation():
    x = np.arange(100.0)
    columns = [Column("a", x), Column("b", np.where(x % 2, np.nan, -x))]
    _, table = data.correlation_blocks(columns, np.arange(100))
    assert table.rows == (("a", "b", pytest.approx(-1, abs=1e-4)),)


def test_the_map_of_many_columns_shows_the_strongest_pair():
    x = np.random.default_rng(2).normal(size=(100, 1100))
    x[:, 1050], x[:, 7] = np.exp(x[:, 3]), 1
    figure, table = data.correlation_blocks(columns_of(x), np.arange(100))
    assert table.rows[0] == ("c3", "c1050", pytest.approx(1))
    names = [name.split()[0] for name in figure.panels[0].y.categories]
    assert len(names) == data.MOST_MAPPED
    assert {"c3", "c1050"} <= set(names)
    assert "of 1,099 columns" in figure.caption
