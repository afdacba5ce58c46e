"""Whether realizations run down or across."""

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.tables.grid import Grid
from sa_desktop.tables.request import Question, Request
from sa_desktop.tables.spelling import EMPTY, NUMBER, TEXT
from sa_desktop.tables.vocabulary import ID_NAME, RUN_LABEL, STATISTIC, TIME


def oriented(grid: Grid, request: Request) -> tuple[Grid, list[Question]]:
    """The grid with its realizations running down."""
    across = _runs_across(grid) if request.realizations == "auto" else request.realizations == "across"
    text = (
        f"The rows of {request.title} have names and its columns do not. Which way do the realizations run?"
    )
    return grid.turn() if across else grid, [Question("realizations", text, ("down", "across"))] * (
        across is None
    )


def counts_up(values: Floats) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..."""
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _runs_across(grid: Grid) -> bool | None:
    kinds, numeric = grid.kinds[:300], grid.numeric[:300]
    numbers = numeric.sum(axis=1)
    if numbers.max(initial=0) < 3:
        return False
    data = np.flatnonzero(numbers >= numbers.max() / 2)
    used = np.flatnonzero((kinds[data] != EMPTY).any(axis=0))
    margin = [word for word in grid.texts(data, used[0]) if word and not STATISTIC.fullmatch(word)]
    if sum(bool(RUN_LABEL.fullmatch(word)) for word in margin) > len(margin) / 2:
        return False
    named_rows = np.mean(kinds[data, used[0]] == TEXT) >= 0.6 and len(set(margin)) >= 0.7 * len(margin) > 0
    has_names = False
    for row in range(max(0, data[0] - 6), data[0] + 1):
        corner, *cells = grid.texts(row, used[:60])
        cells = [cell for cell in cells if cell and not STATISTIC.fullmatch(cell)]
        labels = [cell for cell in cells if RUN_LABEL.fullmatch(cell)]
        timed = bool(corner and TIME.fullmatch(corner))
        if len(labels) > max(2, 0.7 * len(cells)) and (named_rows or timed or labels[0][0] in "#Rr"):
            return True
        values = grid.values[row, used[1:]][kinds[row, used[1:]] == NUMBER]
        whole = len(set(values)) == len(values) > 2 and bool((values % 1 == 0).all())
        if not has_names and (
            (counts_up(values) and (named_rows or timed))
            or (whole and named_rows and ID_NAME.fullmatch(corner) and len(values) > len(data))
        ):
            return True
        has_names |= np.mean(kinds[row, used[1:]] == TEXT) > 0.5
    if has_names or not named_rows or ID_NAME.fullmatch(margin[0]) or len(used) <= 5:
        return False
    return True if grid.complete and len(used) > 2 * len(grid.kinds) or len(used) > 2000 else None
