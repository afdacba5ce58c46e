"""Telling a failed run from a result.

The user's answers are a dict whose keys are HUGE, TEXT or a number as `spelled`, and whose values
say whether that marks a failed run.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.tables.wording import spelled

HUGE = "huge"  # magnitudes of 1e30 or more
TEXT = "text"  # stray text in a column of numbers
USUAL_CODES = (-999.0, -9999.0, -99999.0)
CODE_LIKE = re.compile(r"-1|-9|-?99+(\.9+)?|-999\.25|-?8888+|-32768|-?10{9,}|-?(1|9\.9+)e\+\d\d")

_found: WeakKeyDictionary[Column, tuple[bool, dict[str, Flags]]] = WeakKeyDictionary()


def failed(column: Column, answers: Mapping[str, bool]) -> Flags:
    flags = np.zeros(len(column.values), bool) if _scanned(column)[0] else ~np.isfinite(column.values)
    for marked in codes_in(column, answers).values():
        flags |= marked
    return flags


def codes_in(column: Column, answers: Mapping[str, bool]) -> dict[str, Flags]:
    """Where each failure code stands in the column."""
    return {} if column.levels else _answered(_scanned(column)[1], column.values, answers)


def codes_among(values: Floats, answers: Mapping[str, bool]) -> dict[str, Flags]:
    return _answered(_evident_codes(values), values, answers)


def blanked(values: Floats, answers: Mapping[str, bool]) -> Floats:
    """The values, with NaN for failure codes."""
    for marked in codes_among(values, answers).values():
        values = np.where(marked, np.nan, values)
    return values


def suspected_codes(
    columns: Iterable[Column], rows: Ints, answers: Mapping[str, bool]
) -> dict[str, tuple[str, ...]]:
    """Values that look like codes and have no answer yet in these rows, with the results that hold each."""
    holders: dict[tuple[str, bytes], list[str]] = defaultdict(list)
    for column in columns:
        values = column.values[rows[~failed(column, answers)[rows]]]
        if column.levels or len(np.unique(values)) < 10:
            continue
        for end in (values.min(), values.max()):
            rest, code = values[values != end], spelled(end)
            repeated = len(values) - len(rest) > 1
            lone_negative = repeated and end < 0 <= rest.min()
            apart = _far_outside(end, rest) and (repeated or end < 0 or end >= 999)
            if end != 0 and code not in answers and (lone_negative or apart):
                holders[code, np.flatnonzero(column.values == end).tobytes()].append(column.name)
    suspects: dict[str, tuple[str, ...]] = {}
    for (code, _), names in holders.items():
        if CODE_LIKE.fullmatch(code) or (len(names) > 2 and float(code).is_integer()):
            suspects[code] = (*suspects.get(code, ()), *names)
    return suspects


def _scanned(column: Column) -> tuple[bool, dict[str, Flags]]:
    """Whether the column is plainly free of gaps and codes, and else the codes that it has."""
    if (found := _found.get(column)) is None:
        plain = bool(column.values.min(initial=0) > -999 and column.values.max(initial=0) < 1e30)
        found = _found[column] = plain, {} if plain else _evident_codes(column.values)
    return found


def _answered(evident: dict[str, Flags], values: Floats, answers: Mapping[str, bool]) -> dict[str, Flags]:
    codes = {code: marked for code, marked in evident.items() if answers.get(code, True)}
    for code, fails in answers.items():
        if fails and code not in (HUGE, TEXT) and (marked := values == float(code)).any():
            codes[code] = marked
    return codes


def _evident_codes(values: Floats) -> dict[str, Flags]:
    codes: dict[str, Flags] = {}
    if not ((values <= -999) | (values >= 1e30)).any():
        return codes
    ordinary = np.abs(values) < 1e30
    huge = np.isfinite(values) & ~ordinary
    its_own_scale = huge.sum() > ordinary.sum() and len(np.unique(values[huge])) > huge.sum() / 2
    if huge.any() and not its_own_scale:
        codes[HUGE] = huge
    rest = values[ordinary & ~np.isin(values, USUAL_CODES)]
    for code in USUAL_CODES:
        if (marked := values == code).any() and (not rest.size or _far_outside(code, rest)):
            codes[spelled(code)] = marked
    return codes


def _far_outside(value: float, rest: Floats) -> bool:
    """Further from the others than they are spread, or a large negative among positives."""
    low, high = float(rest.min()), float(rest.max())
    return value <= -999 < 0 <= low or max(low - value, value - high) > high - low
