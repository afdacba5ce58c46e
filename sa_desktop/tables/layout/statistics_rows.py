"""Rows of statistics above or below the realizations."""

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.tables.layout.cells import EMPTY, NUMBER, QUANTITY, TEXT
from sa_desktop.tables.layout.rows import Rows
from sa_desktop.tables.vocabulary import RUN_LABEL, STATISTIC


def statistics_rows(rows: Rows, body: Ints, above: bool, below: bool) -> dict[int, str]:
    """The rows at these ends of the table that sum it up, with their labels."""
    found: dict[int, str] = {}
    for end in (body[:-1] if above else body[:0], body[:0:-1] if below else body[:0]):
        for row in end[:200].tolist():
            if label := statistic_label(rows, row, body):
                found[row] = label
            elif rows.numbers[row] or RUN_LABEL.fullmatch(_label(rows, row)):
                break
    if below and len(body) > 5:
        gaps = np.flatnonzero(np.diff(body) > 1)
        apart = bool(len(gaps) and len(body) - gaps[-1] <= min(30, len(body) / 3))
        tail = body[gaps[-1] + 1 :] if apart else body[-1:]
        rest = body[(body < tail[0]) & ~np.isin(body, list(found))]
        sure = np.isin(tail, list(found)) | _are_totals(rows, tail, rest, apart)
        # Beside those, any other label counts, unless realizations have labels of that kind.
        worded = any(
            label and not RUN_LABEL.fullmatch(label) for label in (_label(rows, row) for row in rest[-5:])
        )
        for row, is_sure in zip(tail.tolist(), sure, strict=True):
            label = _label(rows, row)
            other = sure.any() and label and not worded and not RUN_LABEL.fullmatch(label)
            if rows.numbers[row] and (is_sure or other or (sure[0] and not label)):
                found.setdefault(row, label or f"row {rows.grid.line(row)}")
    return dict(sorted(found.items())) if len(found) < len(body) else {}


def statistic_label(rows: Rows, row: int, body: Ints) -> str:
    """Not a level of a category that is named "max", nor a value in a column of percentages."""
    for column in np.flatnonzero(np.isin(rows.kinds[row], (TEXT, QUANTITY)))[:20]:
        code = rows.codes[row, column]
        if STATISTIC.fullmatch(word := rows.grid.words[code]):
            among_values = rows.kinds[row, column] == QUANTITY and rows.holds_values(column)
            after = rows.kinds[:, column + 1 : column + 2]  # the label of one number beside the table
            aside = (
                (after[row] == NUMBER).any()
                and np.mean(after[body] == EMPTY) > 0.75
                and (rows.kinds[row, :column] == NUMBER).sum() > 1
            )
            if not among_values and not aside and np.count_nonzero(rows.codes[body, column] == code) <= 2:
                return word
    return ""


def _label(rows: Rows, row: int) -> str:
    words = rows.codes[row][rows.kinds[row] == TEXT]
    return rows.grid.words[words[0]] if len(words) else ""


def _are_totals(rows: Rows, tail: Ints, rest: Ints, apart: bool) -> Flags:
    """Which of the last rows are the mean or the sum of the others, whatever their labels."""
    plain = np.flatnonzero((rows.kinds[tail] == NUMBER).any(axis=0))[-20:]
    varied = [column for column in plain if len(np.unique(rows.values[rest[:200], column])) > 10]
    if len(varied) < 2:
        return np.zeros(len(tail), bool)
    values, last = rows.values[np.ix_(rest, varied)], rows.values[np.ix_(tail, varied)]
    with np.errstate(all="ignore"):
        sums, spread = np.nansum(values, axis=0), np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
        misses = np.abs(last[:, None] - [sums, sums / np.isfinite(values).sum(axis=0)]) / spread
    return (np.mean(misses <= (5e-4 if apart else 1e-5), axis=-1) > 0.6).any(axis=1)
