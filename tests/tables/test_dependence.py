"""Dependent inputs, and results among the inputs."""

import numpy as np
import pytest

from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.roles.results import results_among
from sa_desktop.tables.structure.dependent_inputs import dependent_sets


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def chain(x, correlation):
    for j in range(1, x.shape[1]):
        x[:, j] = correlation * x[:, j - 1] + np.sqrt(1 - correlation**2) * x[:, j]
    return x


def results(x):
    columns = tuple(Column(str(j), column) for j, column in enumerate(x.T))
    return sorted(map(int, results_among(Dataset("test", columns, {c.name: "input" for c in columns}))))


@pytest.mark.parametrize(("rows", "columns"), [(12, 5), (50, 300), (1000, 200), (20_000, 5)])
def test_independent_inputs_are_left_alone(rows, columns):
    x = normal(rows, columns)
    x[:, ::3] = x[:, ::3] > 2.2
    assert dependent_sets(x) == ()
    assert dependent_sets(x, np.exp(1.5 * normal(rows, 1, 1)[:, 0])) == ()
    assert dependent_sets(np.repeat(x, 5, axis=0)) == ()
    assert results(x) == []


def test_dependence_in_level_in_spread_and_in_a_curve():
    x = normal(1000, 40)
    x[:, 1] += 0.4 * x[:, 0]
    x[:, 3] *= np.exp(x[:, 2])
    x[:, 5] += x[:, 4] ** 2
    x[:, 7] = x[:, 6] > 0
    assert dependent_sets(x) == ((0, 1), (2, 3), (4, 5), (6, 7))


def test_a_link_too_weak_to_matter_is_none():
    assert dependent_sets(chain(normal(20_000, 2), 0.07)) == ()


def test_weak_links_do_not_chain_but_a_block_holds():
    assert max(map(len, dependent_sets(chain(normal(3000, 30), 0.25)))) <= 3
    assert dependent_sets(normal(3000, 8) + 0.6 * normal(3000, 1, 1)) == (tuple(range(8)),)


@pytest.mark.parametrize("rows", [100, 1000])
@pytest.mark.parametrize("correlation", [0.5, 0.9, 0.99])
def test_correlated_inputs_are_no_results(rows, correlation):
    block = np.sqrt(1 - correlation) * normal(rows, 6, 1) + np.sqrt(correlation) * normal(rows, 1, 2)
    x = np.hstack([chain(normal(rows, 2), correlation), np.exp(block), normal(rows, 10, 3)])
    assert results(x) == []


@pytest.mark.parametrize(("rows", "columns"), [(150, 10), (150, 300), (2000, 50)])
@pytest.mark.parametrize(
    "model",
    [
        lambda x: 3 * x[0] + x[1],
        lambda x: np.exp(x[0] + x[1] - x[2] + 0.5 * x[3]),
        lambda x: np.maximum(0, x[0] + x[1]) * np.exp(x[2]),
        lambda x: np.abs(x[0]) + np.abs(x[1]),
    ],
)
def test_a_result_is_found_and_its_inputs_are_not(rows, columns, model):
    x = normal(rows, columns)
    assert results(np.column_stack([model(x.T), x])) == [0]


def test_a_result_that_is_hard_to_fit_is_found_beside_others():
    x = normal(500, 20)
    latent = x[:, :10].sum(axis=1)
    folded = np.abs(latent) + 0.8 * x[:, 10:14].sum(axis=1)
    assert results(np.column_stack([x, latent, folded, x[:, 3] + x[:, 4]])) == [20, 21, 22]


def test_a_switch_is_not_taken_for_the_result_that_it_drives():
    x = np.random.default_rng(0).random((1000, 8))
    x[:, 0] = x[:, 0] > 0.5
    footprint = (1 + 3 * x[:, 0]) * (1 + x[:, 1] + x[:, 2]) / (0.1 + x[:, 3])
    assert results(np.column_stack([footprint, x])) == [0]


@pytest.mark.parametrize("rows", [60, 1000])
def test_fractions_of_a_whole_are_no_results(rows):
    rng = np.random.default_rng(0)
    assert results(np.hstack([normal(rows, 4), rng.dirichlet([4] * 3, rows).round(4)])) == []


def test_outer_inputs_that_agree_by_chance_are_no_results():
    x = np.hstack([normal(12, 30).repeat(40, axis=0), normal(480, 2, 1)])
    assert results(np.column_stack([x, x[:, 30] + x[:, 31]])) == [32]


def test_results_are_found_in_a_table_too_wide_to_compare_in_pairs():
    x = normal(200, 2500)
    assert results(np.hstack([x, 2 * x[:, 1200:1203] + x[:, 700:703]])) == [2500, 2501, 2502]


def test_many_results_of_one_main_input():
    x = normal(500, 20)
    assert results(np.column_stack([x, *(3 * x[:, 0] + x[:, 1] + 0.5 * x[:, j] for j in range(2, 8))])) == [
        *range(20, 26)
    ]
