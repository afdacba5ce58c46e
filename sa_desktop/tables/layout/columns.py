"""The cells of one column to numbers or a category, with the place of each fault."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset.parts import Faults
from sa_desktop.tables.layout.cells import EMPTY, FLAG, MISSING, NUMBER, QUANTITY, TEXT, split_unit
from sa_desktop.tables.layout.dates import sampled_years
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.request import Request
from sa_desktop.tables.wording import counted

DESCRIBED = 50  # faults of a column whose place is kept
_SHORT_DURATION = re.compile(r"(\d{1,9}):([0-5]\d)")


def read_column(
    layout: Layout, at: int, blank: Column, request: Request, is_id: bool
) -> tuple[Column, list[Faults]]:
    grid, rows = layout.grid, layout.rows
    span = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows
    kinds, values = grid.kinds[span, at], np.ascontiguousarray(grid.values[span, at])
    if kinds.min() == kinds.max() == NUMBER:
        return replace(blank, values=values), []
    counts, codes = np.bincount(kinds, minlength=6), grid.codes[span, at]
    stray, missing, unit = kinds == TEXT, (kinds == EMPTY) | (kinds == MISSING), blank.unit
    levels: tuple[str, ...] = ()
    numbers = counts[NUMBER] + counts[QUANTITY]
    worded = stray | (kinds == QUANTITY)
    distinct = np.unique(codes[worded])
    # Labels such as 1A and 2C look like numbers with units, but there are few of them and the units differ.
    labels = not counts[NUMBER] and len(distinct) <= 20 and len({grid.units[code] for code in distinct}) > 1
    if (
        counts[TEXT] > 20
        and not is_id
        and (measured := _with_one_unit(grid, distinct) or _short_durations(grid, distinct))
    ):
        values = np.where(
            worded, measured[0][np.searchsorted(distinct, codes).clip(max=len(distinct) - 1)], values
        )
        stray, unit = np.zeros(len(rows), bool), measured[1]
    elif stray.any() and not numbers and not is_id and (years := _years(grid, distinct, request)) is not None:
        values = np.where(stray, years[np.searchsorted(distinct, codes).clip(max=len(distinct) - 1)], np.nan)
        stray, unit = np.zeros(len(rows), bool), "year"
    elif labels or (counts[TEXT] and (is_id or _is_category(values, codes[stray], numbers + counts[FLAG]))):
        cells = grid.texts(rows, at)
        # Among words, "N/A" or "failed" may be a level; a spreadsheet's error never is.
        missing &= np.array([cell[:1] in ("", "#") or cell.lower() == "nan" for cell in cells])
        levels, values = _levels(cells, missing, fold=not is_id)
        stray = np.zeros(len(rows), bool)
    elif counts[FLAG] and np.isin(values[~missing & ~stray], (0, 1)).all():
        levels = ("False", "True")
    else:
        stray |= kinds == FLAG
        if counts[QUANTITY]:
            units = np.array([grid.units[code] for code in codes.tolist()])
            usual = Counter(units[kinds == QUANTITY].tolist()).most_common(1)[0][0]
            # Bare numbers are in the header's unit. Beside 12%, a bare 0.12 could mean either.
            if not (
                counts[NUMBER]
                and unit != usual
                and (unit or usual == "%" or counts[NUMBER] > counts[QUANTITY])
            ):
                unit = usual
            stray |= (kinds == QUANTITY) & (units != unit)
        values = np.where(stray | missing, np.nan, values)

    def faults(where: Ints, is_stray: bool) -> Faults:
        first = rows[where[:DESCRIBED]]
        places = tuple(grid.address(row, at) for row in first)
        return Faults(
            blank.name,
            where,
            request.title,
            places,
            tuple(cell[:60] for cell in grid.texts(first, at)),
            is_stray,
        )

    found = [faults(np.flatnonzero(flags), flags is stray) for flags in (missing, stray) if flags.any()]
    return replace(blank, values=values, unit=unit, levels=levels), found


def _with_one_unit(grid: Grid, codes: Ints) -> tuple[Floats, str] | None:
    """The values of many words that are each a number and the same unit, even one that we do not know."""
    if len(codes) <= 20 or not (unit := split_unit(grid.words[codes[0]], grid.decimal)[1]):
        return None
    values, units = zip(*(split_unit(grid.words[code], grid.decimal) for code in codes), strict=True)
    return (np.array(values), unit) if set(units) == {unit} and np.isfinite(values).all() else None


def _short_durations(grid: Grid, codes: Ints) -> tuple[Floats, str] | None:
    """Many words such as 31:17. They have no unit, as they may be hours or minutes."""
    parts = [_SHORT_DURATION.fullmatch(grid.words[code]) for code in codes]
    values = [int(each[1]) + int(each[2]) / 60 for each in parts if each]
    return (np.array(values), "") if len(values) == len(codes) > 20 else None


def overflow_notices(faults: Iterable[Faults]) -> Iterator[Notice]:
    """Fortran fills a field with stars where the number does not fit, so the gaps are the extreme values."""
    for each in faults:
        if starred := [row for row, text in zip(each.rows, each.texts, strict=False) if set(text) == {"*"}]:
            rows = each.rows if len(starred) == len(each.texts) else np.array(starred)
            text = (
                f"“{each.column}” overflowed its field in {counted(len(rows), 'cell')}: "
                f"{each.described(rows)}. They held its largest values, so the top of its range is missing."
            )
            yield Notice("overflow", text, "Write it with a wider field or an exponent.", "warning")


def _years(grid: Grid, codes: Ints, request: Request) -> Floats | None:
    return sampled_years([grid.words[code] for code in codes], request)


def _is_category(values: Floats, words: Ints, numbers: int) -> bool:
    """Words outnumber the numbers, or a few numbers and a few words each recur, as in 1, 2 and "many"."""
    distinct = len(np.unique(values[np.isfinite(values)]))
    if distinct > 20 and len(np.unique(words)) < distinct:
        return False
    return len(words) > numbers or (
        distinct <= 10 and np.unique(words, return_counts=True)[1].min() >= max(3, 0.05 * len(values))
    )


def _levels(cells: list[str], missing: Flags, fold: bool) -> tuple[tuple[str, ...], Floats]:
    """Sorted, so that the order of the rows changes nothing. "Clay" and "clay" are one level."""
    counts = Counter(cell for cell, lacks in zip(cells, missing.tolist(), strict=True) if not lacks)
    keys = {cell: cell.casefold() if fold and len(cell) > 2 else cell for cell in counts}
    usual = {keys[cell]: cell for cell in sorted(counts, key=lambda cell: (counts[cell], cell))}
    positions = {key: position for position, key in enumerate(sorted(usual))}
    values = np.array([positions[keys[cell]] if cell in keys else np.nan for cell in cells], float)
    return tuple(usual[key] for key in positions), values
