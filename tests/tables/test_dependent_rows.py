"""Nested loops, repeats and chains are found, and independent samples and designs are left alone."""

import numpy as np
import pandas as pd
import pytest
from SALib.sample import fast_sampler, morris, sobol

from sa_desktop.core.columns import Column
from sa_desktop.tables.frames import from_frames
from sa_desktop.tables.structure.dependent_rows import clusters_of
from tests.tables.row_structures import DEPENDENT, INDEPENDENT, autoregressive, crossed, nested


def clusters(x):
    return clusters_of([Column(f"x{j}", values) for j, values in enumerate(x.T)], np.arange(len(x)))


@pytest.mark.parametrize("name", DEPENDENT)
def test_the_structure_is_found(name):
    make, kind, sets = DEPENDENT[name]
    found = clusters(make(np.random.default_rng(0)))
    assert found.kind == kind
    assert found.labels.max() + 1 == sets if sets else found.labels.max() + 1 >= 10


@pytest.mark.parametrize("name", INDEPENDENT)
def test_independent_rows_have_none(name):
    assert clusters(INDEPENDENT[name](np.random.default_rng(0))) is None


@pytest.mark.parametrize(("sampler", "size"), [(sobol, 32), (morris, 30), (fast_sampler, 257)])
def test_a_sampling_plan_has_none(sampler, size):
    problem = {"num_vars": 24, "names": [*map(str, range(24))], "bounds": [[0, 1]] * 24}
    assert clusters(sampler.sample(problem, size, seed=1)) is None


@pytest.mark.parametrize("shuffle", [False, True])
def test_stretches_of_a_chain_give_the_standard_error_of_its_mean(shuffle):
    rng = np.random.default_rng(1)
    x = autoregressive(rng, 6000, 20, 0.97)
    x = rng.permutation(x) if shuffle else x
    means = pd.DataFrame(x).groupby(clusters(x).labels).mean()
    assert (means.var() / len(means)).mean() ** 0.5 == pytest.approx((1.97 / 0.03 / 6000) ** 0.5, rel=0.15)


def test_a_loop_that_cycles_through_its_values_is_no_chain():
    """By chance, some of its inputs have an autocorrelation over 0.2 within the cycle."""
    for seed in range(10):
        rng = np.random.default_rng(seed)
        found = clusters(np.hstack([np.tile(rng.random((20, 30)), (50, 1)), rng.random((1000, 2))]))
        assert (found.kind, found.labels.max()) == ("nested", 19)


def test_each_input_of_crossed_loops_is_drawn_as_often_as_its_loop_runs():
    rng = np.random.default_rng(0)
    found = clusters(np.hstack([crossed(rng), rng.random((900, 1))]))
    assert found.draws(["x0", "x6", "x9"], np.arange(900)).tolist() == [60, 15, 900]


def test_a_sample_has_the_sets_of_all_rows_and_says_so():
    x = nested(np.random.default_rng(0), 40, 10, 2, 1)
    y = x.sum(axis=1)
    y[:10] = np.nan
    sample = from_frames(x, y).sample("y")
    assert sample.clusters.inner == ("x3",)
    assert len(set(zip(sample.cluster, sample.values("x1"), strict=True))) == sample.cluster.max() + 1 == 39
    assert any("39 independent sets, within which values of “x1” and “x2”" in n.text for n in sample.notices)
