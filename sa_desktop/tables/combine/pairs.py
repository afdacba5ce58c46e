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


def agree(one: Column, other: Column, pairs: Pairs, damaged: float = 0) -> bool:
    """But for rounding, where both have a value. The share `damaged` may disagree."""
    values, others = one.values[pairs[0]], other.values[pairs[1]]
    known = np.isfinite(values) & np.isfinite(others)
    values, others = values[known], others[known]
    if not known.any() or bool(one.levels) != bool(other.levels):
        return False
    if one.levels:
        differing = np.take(one.levels, values.astype(int)) != np.take(other.levels, others.astype(int))
    else:  # halved, so that nothing overflows
        low, high = np.quantile(values / 2, [0.25, 0.75], method="nearest")
        spread = high - low or values.max() / 2 - values.min() / 2
        tolerance = np.minimum(_ROUNDING * np.maximum(np.abs(values / 2), high - low), spread / 10)
        differing = np.abs(values / 2 - others / 2) > tolerance
    usual = np.unique(values, return_counts=True)[1].max() if damaged else 0  # rare events agree by chance
    return bool(differing.sum() <= damaged * (len(values) - usual))
