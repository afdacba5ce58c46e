"""Finding the column that names each realization."""

import re

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset.edits import texts
from sa_desktop.tables.layout.cells import TEXT, split_unit
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.orientation import counts_up
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import ID_NAME, ROW_COUNTER, RUN_LABEL

ID = "Realization"  # the name of an id column that has none
_REPEATABLE = re.compile("r[eéul]", re.IGNORECASE)  # realizations and runs start afresh in each replicate
_WRAPPED_FRACTION = re.compile(r"[\[({][^\])}]*\d\.\d")  # a value in a wrapper that we do not know


def plain_id(text: str) -> str:
    """`#7`, `Realization 7` and `7` are the same run."""
    return str(int(match[1])) if not text.isdigit() and (match := RUN_LABEL.fullmatch(text)) else text


def ids_of(column: Column) -> tuple[str, ...]:
    return tuple(map(plain_id, texts(column))) if column.levels else texts(column)


def id_position(layout: Layout, columns: Ints, names: list[str], request: Request) -> int | None:
    if request.id_column != "auto":
        named = [name or ID for name in names]
        return named.index(request.id_column) if request.id_column in named else None
    grid, rows = layout.grid, layout.rows
    # PEST++ numbers the runs of a sweep afresh, and keeps the ensemble's names in input_run_id.
    named_so = [j for j, name in enumerate(names) if ID_NAME.fullmatch(name)]
    for j in sorted(
        named_so, key=lambda j: (names[j] != "input_run_id", bool(ROW_COUNTER.fullmatch(names[j])))
    ):
        if looks_like_ids(layout, int(columns[j]), 0 if _REPEATABLE.match(names[j]) else 0.9):
            return j
    for j in np.flatnonzero(grid.kinds[rows[0], columns] == TEXT).tolist():
        some = grid.texts(rows[:100], columns[j])
        if sum(bool(RUN_LABEL.fullmatch(cell)) for cell in set(some)) > 0.8 * len(some):
            return j
    first = int(columns[0])
    labels_rows = layout.header.names is not None and (not names[0] or grid.transposed)
    cell = grid.text(rows[0], first)
    measured = np.isfinite(split_unit(cell, grid.decimal)[0]) or _WRAPPED_FRACTION.search(cell)
    in_words = np.mean(grid.kinds[rows, first] == TEXT) > 0.5 and not measured
    is_id = counts_up(grid.values[rows, first]) or (
        (labels_rows or in_words) and looks_like_ids(layout, first)
    )
    return 0 if is_id and len(columns) > 1 else None


def further_ids(layout: Layout, names: list[str]) -> list[int]:
    """Where the first column's heading comes again above other ids, and so starts another table."""
    grid, columns = layout.grid, layout.columns
    if layout.header.names is None or layout.header.listed_names or not ID_NAME.fullmatch(names[0]):
        return []
    again = np.flatnonzero(
        grid.codes[layout.header.names, columns] == grid.codes[layout.header.names, columns[0]]
    )
    return [
        j for j in again[1:].tolist() if j + 1 < len(columns) and looks_like_ids(layout, int(columns[j]), 0.5)
    ]


def looks_like_ids(layout: Layout, column: int, distinct: float = 0.9) -> bool:
    """Whole numbers or words, that seldom repeat."""
    values, codes = layout.grid.values[layout.rows, column], layout.grid.codes[layout.rows, column]
    numbers = values[np.isfinite(values)]
    count = len(np.unique(numbers)) + len(np.unique(codes[~np.isfinite(values)]))
    return bool((numbers % 1 == 0).all()) and count >= max(distinct * len(values), min(len(values), 10))
