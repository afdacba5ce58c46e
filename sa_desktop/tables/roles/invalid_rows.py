"""Rows that the table itself shows to be no sound realization. Each can be put back."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.core.arrays import Flags
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.edits import excluding
from sa_desktop.tables.vocabulary import FAILED_STATUS, STATUS_NAME


def without_unsound_rows(table: Dataset) -> Dataset:
    for rows, reason in (*_marked(table), *_zeros(table), *_copies(table)):
        table = excluding(table, np.flatnonzero(rows), reason)
    return table


def _marked(table: Dataset) -> Iterator[tuple[Flags, str]]:
    for column in table.columns:
        if column.name.lower() == "failed_flag":  # PEST++
            yield column.values == 1, f"marked-failed:{column.name}"
        elif STATUS_NAME.fullmatch(column.name):
            failed = [code for code, level in enumerate(column.levels) if FAILED_STATUS.fullmatch(level)]
            yield np.isin(column.values, failed), f"marked-failed:{column.name}"


def _zeros(table: Dataset) -> Iterator[tuple[Flags, str]]:
    """Rows of an array that were never filled: all zero, though some column never comes near zero."""
    columns = [column.values for column in table.columns if table.roles[column.name] == "input"]
    zero = np.full(table.row_count, len(columns) > 2)
    for values in columns:
        if not (zero := zero & (values == 0)).any():
            return
    rests = (np.unique(np.abs(values[~zero & np.isfinite(values)])) for values in columns)
    if any(len(rest) >= 10 and rest[0] > rest[-1] / 4 for rest in rests):
        yield zero, "all-zero"


def _copies(table: Dataset) -> Iterator[tuple[Flags, str]]:
    """Only if all rows that share an id are the same: scenarios may agree in a few."""
    if not table.named("id") or table.histories:
        return
    ids = table.column(table.named("id")[0]).values
    _, first, which = np.unique(ids, return_index=True, return_inverse=True, equal_nan=False)
    original = first[which]
    columns = (column.values for column in table.columns if column is not table.replicate)
    if len(first) < len(ids) and all(
        np.array_equal(each, each[original], equal_nan=True) for each in columns
    ):
        yield original != np.arange(len(ids)), "copied-row"
