"""The rows that two tables have in common, and whether a column is the same in them."""

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset import Dataset

_ROUNDING = 1e-3  # exports of one sample may keep as few as four digits

Pairs = tuple[Ints, Ints]


def by_id(one: Dataset, other: Dataset) -> Pairs:
    if one.ids == other.ids:
        return by_position(one, other)
    places = {other.id(row): row for row in range(other.row_count)}
    pairs = [(row, places[one.id(row)]) for row in range(one.row_count) if one.id(row) in places]
    rows, other_rows = np.array(pairs, int).reshape(-1, 2).T
    return rows, other_rows


def by_position(one: Dataset, other: Dataset) -> Pairs:
    rows = np.arange(min(one.row_count, other.row_count))
    return rows, rows


def agree(one: Column, other: Column, pairs: Pairs) -> bool:
    """In the realizations in which both have a value."""
    values, others = one.values[pairs[0]], other.values[pairs[1]]
    known = np.isfinite(values) & np.isfinite(others)
    values, others = values[known], others[known]
    if not known.any() or bool(one.levels) != bool(other.levels):
        return False
    if one.levels:
        return np.array_equal(
            np.take(one.levels, values.astype(int)), np.take(other.levels, others.astype(int))
        )
    # A column that varies by less than rounding must agree more closely.
    tolerance = np.minimum(_ROUNDING * np.abs(values), (values.max() / 2 - values.min() / 2) / 10)
    return bool((np.abs(values / 2 - others / 2) <= tolerance / 2).all())
