"""Whether realizations run down or across."""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.tables.layout.cells import EMPTY, NUMBER, TEXT
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.request import Question, Request
from sa_desktop.tables.vocabulary import ID_NAME, RUN_LABEL, STATISTIC, TIME


def oriented(grid: Grid, request: Request) -> tuple[Grid, list[Question]]:
    """The grid with its realizations running down."""
    across = _runs_across(grid) if request.realizations == "auto" else request.realizations == "across"
    text = (
        f"The rows of {request.title} have names and its columns do not. Which way do the realizations run?"
    )
    return grid.transpose() if across else grid, [Question("realizations", text, ("down", "across"))] * (
        across is None
    )


def counts_up(values: Floats) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..."""
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _runs_across(grid: Grid) -> bool | None:
    """None where the rows have names, and the columns have neither names nor ids."""
    kinds, numbers = grid.kinds[:300], grid.numeric(slice(300)).sum(axis=1)
    if numbers.max(initial=0) < 3:
        return False
    data = np.flatnonzero(numbers >= max(2, numbers.max() / 2))
    used = np.flatnonzero((kinds[data] != EMPTY).any(axis=0))
    margin = [word for word in grid.texts(data, used[0]) if word and not STATISTIC.fullmatch(word)]
    if sum(bool(RUN_LABEL.fullmatch(word)) for word in margin) > len(margin) / 2:
        return False
    named_rows = np.mean(kinds[data, used[0]] == TEXT) >= 0.6 and len(set(margin)) >= 0.7 * len(margin) > 0
    for row in range(max(0, data[0] - 6), data[0] + 1):
        if _has_labels(grid, row, used, named_rows):
            return True
    above = kinds[max(0, data[0] - 6) : data[0], used[1:]]
    if (np.mean(above == TEXT, axis=1) > 0.5).any():
        return False
    corner, values = grid.text(data[0], used[0]), grid.values[data[0], used[1:]]
    values = values[kinds[data[0], used[1:]] == NUMBER]
    ids = ID_NAME.fullmatch(corner) and len(set(values)) == len(values) > len(data) and not (values % 1).any()
    if (named_rows and (ids or counts_up(values))) or (
        corner and TIME.fullmatch(corner) and counts_up(values)
    ):
        return True
    if not named_rows or ID_NAME.fullmatch(corner) or len(used) <= 5:
        return False
    return True if len(used) > (2 * len(grid.kinds) if grid.complete else 2000) else None


def _has_labels(grid: Grid, row: int, used: Ints, named_rows: bool) -> bool:
    """Whether the row reads #1, #2, #3... Columns named "sample1" and so on may be quantities."""
    corner, *cells = grid.texts(row, used[:60])
    cells = [cell for cell in cells if cell and not STATISTIC.fullmatch(cell)]
    labels = [cell for cell in cells if RUN_LABEL.fullmatch(cell)]
    timed = corner and TIME.fullmatch(corner)
    return len(labels) > max(2, 0.7 * len(cells)) and bool(named_rows or timed or labels[0][0] in "#Rr")
