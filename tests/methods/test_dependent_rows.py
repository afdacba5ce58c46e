"""Rows that are not independent are no new evidence, in any order."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from sa_desktop.core.clusters import Clusters
from sa_desktop.core.notices import Refusal
from sa_desktop.estimators.prcc import prcc
from sa_desktop.methods.analysis import analyze_sample
from tests.samples import sample_of

METHODS = ["regression", "rank-regression", "stepwise", "lasso", "mutual-information", "delta", "pawn"]


def in_sets(x, y, labels, inner=(), kind="nested"):
    return sample_of(x, y, clusters=Clusters(kind, labels, inner))


def nested(rng):
    """Outer inputs x1 to x8 and a hidden one; inner inputs x9 and x10."""
    labels = np.arange(60).repeat(10)
    x = np.column_stack([rng.normal(size=(60, 8))[labels], rng.normal(size=(600, 2))])
    return in_sets(x, 3 * x[:, 0] + 2 * x[:, 8] + rng.normal(size=60)[labels], labels, ("x9", "x10")), {
        "x1",
        "x9",
    }


def unequal_repeats(rng):
    labels = rng.permutation(np.arange(80).repeat(rng.integers(1, 12, 80)))
    x = rng.normal(size=(80, 8))[labels]
    return in_sets(x, 2 * x[:, 0] + rng.normal(size=80)[labels], labels, kind="repeats"), {"x1"}


def policies(rng):
    labels, policy = np.tile(np.arange(100), 5), np.arange(5).repeat(100)
    x = np.column_stack([rng.normal(size=(100, 8))[labels], policy])
    return in_sets(x, 2 * x[:, 0] + policy + rng.normal(size=100)[labels], labels, ("x9",)), {"x1", "x9"}


def chain(rng):
    z = rng.normal(size=(1500, 9))
    for row in range(1, len(z)):
        z[row] = 0.9 * z[row - 1] + np.sqrt(1 - 0.9**2) * z[row]
    return in_sets(z[:, :8], 2 * z[:, 0] + z[:, 8], np.arange(len(z)) // 50, kind="chain"), {"x1"}


def ranked(sample, method):
    if method == "prcc":
        return set(np.array(sample.names)[prcc(sample, sample.y[:, None]).significant[0]])
    return set(analyze_sample(sample, method, scale="raw").ranking.significant)


@pytest.mark.parametrize("method", [*METHODS, "prcc"])
def test_the_active_inputs_are_ranked_and_inert_ones_seldom(method):
    cases = [
        make(np.random.default_rng(seed))
        for make in (nested, unequal_repeats, policies, chain)
        for seed in range(3)
    ]
    found = [(ranked(sample, method), active) for sample, active in cases]
    assert all(active <= names for names, active in found)
    assert sum(names != active for names, active in found) <= 2  # 5% of 12 analyses, with room for chance
    assert sum(ranked(replace(sample, clusters=None), method) != active for sample, active in cases[::3]) >= 2


@pytest.mark.parametrize("method", ["regression", "stepwise"])
def test_equal_sets_give_the_tests_of_their_means(method):
    rng, labels = np.random.default_rng(0), np.arange(30).repeat(6)
    x = rng.normal(size=30)
    y = (x + rng.normal(size=30))[labels] + rng.normal(size=180)
    settings = {"ranks": False} if method == "stepwise" else {}
    found = analyze_sample(in_sets(x[labels, None], y, labels), method, settings).ranking["x1"]
    known = stats.linregress(x, y.reshape(30, 6).mean(axis=1))
    assert found["p"] == pytest.approx(known.pvalue)
    assert method == "stepwise" or found["standard_error"] == pytest.approx(known.stderr)


def test_held_out_r2_leaves_out_whole_sets():
    sample = nested(np.random.default_rng(0))[0]
    x, y = np.column_stack([np.ones(600), sample.matrix()]), sample.y
    errors = [
        y[out] - x[out] @ np.linalg.lstsq(x[~out], y[~out])[0]
        for out in np.eye(60, dtype=bool)[:, sample.cluster]
    ]
    assert analyze_sample(sample, "regression").r2 == pytest.approx(1 - np.mean(np.square(errors)) / y.var())


def test_more_outer_inputs_than_sets():
    rng, labels = np.random.default_rng(0), np.arange(20).repeat(10)
    x = rng.normal(size=(20, 30))[labels]
    sample = in_sets(x, 5 * x[:, 0] + rng.normal(size=20)[labels], labels, kind="repeats")
    with pytest.raises(Refusal, match="20 independent sets"):
        analyze_sample(sample, "regression")
    assert ranked(sample, "stepwise") == ranked(sample, "prcc") == {"x1"}


@pytest.mark.parametrize("method", ["mutual-information", "delta", "pawn"])
def test_a_shuffled_chain_ranks_no_inert_input(method):
    rng = np.random.default_rng(0)
    sample = chain(rng)[0]
    long = replace(sample.clusters, labels=np.arange(1500) // 150)
    assert ranked(replace(sample, rows=rng.permutation(sample.rows), clusters=long), method) == {"x1"}
