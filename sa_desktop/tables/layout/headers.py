"""The rows above the data, and the names, labels and units in them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.layout.cells import EMPTY, NUMBER, QUANTITY, TEXT, bare_unit, is_unit
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.request import Request, line_index
from sa_desktop.tables.vocabulary import ID_NAME, NAMES_CORNER, REMARKS_CORNER, RUN_LABEL, TIME, UNITS_CORNER
from sa_desktop.tables.wording import free_name

_BRACKETED = re.compile(r"(.*?\S)( ?)(\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\})")
_SURELY_NUMBERED = 8  # so many cells do not read 0, 1, 2... by chance


@dataclass(frozen=True)
class Header:
    """Row positions. `groups` is a sparse row above the names; `others` hold descriptions and the like."""

    names: int | None = None
    units: int | None = None
    groups: int | None = None
    others: tuple[int, ...] = ()
    listed_names: tuple[str, ...] = ()  # where a format lists them, and they do not stand above their columns
    listed_units: tuple[str, ...] = ()

    @property
    def rows(self) -> list[int]:
        return [row for row in (self.names, self.units, self.groups, *self.others) if row is not None]


def find_header(grid: Grid, request: Request, start: int, columns: Ints, numbers: Ints) -> Header:
    """Among the rows that stand together above `start`."""
    filled = (grid.kinds[:start, columns] != EMPTY).sum(axis=1)
    block: list[int] = []
    for row in np.flatnonzero(filled)[::-1][:8].tolist():
        beyond_gap = block and row < block[0] - 1 and filled[block].max() > len(columns) / 2
        if beyond_gap or numbers[row] > filled[row] / 2 + 1:
            break
        block.insert(0, row)
    cells = {row: grid.texts(row, columns) for row in block}
    dense = np.mean(grid.kinds[start : start + 200, columns] != EMPTY, axis=0) > 0.3
    corners = {row: grid.text(row, int(np.argmax(grid.kinds[row] != EMPTY))) for row in block}

    def distinctness(row: int) -> int:
        """How many columns the row tells apart."""
        names = [cell for cell, counts in zip(cells[row], dense, strict=True) if cell and counts]
        return len(names) + len(set(names))

    def holds_units(row: int) -> bool:
        words = [cell for cell in cells[row] if cell]
        stated = UNITS_CORNER.fullmatch(corners[row]) and len(words) > 1
        words = [word for word in words if not ID_NAME.fullmatch(word)]
        likely = sum(is_unit(word) or bare_unit(word) != word for word in words) >= 0.6 * len(words) > 0
        named_above = any(
            distinctness(r) >= max(distinctness(row) - 2, 1.2 * dense.sum()) for r in block if r < row
        )
        return named_above and bool(stated or likely)

    units = _chosen(request.units_row, next(filter(holds_units, block), None), grid)
    plain = [row for row in block if row != units and not REMARKS_CORNER.fullmatch(corners[row])] or block
    plain = [row for row in plain if units is None or row < units] or plain
    best = max(
        plain, key=lambda r: (distinctness(r) + 2 * bool(NAMES_CORNER.fullmatch(corners[r])), r), default=None
    )
    enough = best is not None and distinctness(best) >= max(0.8 * dense.sum(), min(4, 2 * dense.sum() - 2), 2)
    names = _chosen(request.names_row, best if enough else None, grid)
    if names is None:
        return Header(units=units)
    groups = names - 1 if names - 1 in block and names - 1 != units else None
    return Header(names, units, groups, tuple(row for row in block if row > names and row != units))


def is_numeric_header(grid: Grid, body: Ints, columns: Ints) -> bool:
    """Whether the first row of numbers names the columns, as times, years or 0, 1, 2 do."""
    if len(body) < 2:
        return False
    first, below = grid.kinds[body[0], columns], grid.kinds[body[1:50]][:, columns]
    plain_below = np.mean(below == NUMBER, axis=0) > 0.8
    if np.isin(first, (TEXT, QUANTITY))[plain_below].any():
        return True
    columns = columns[max(0, int(np.argmax(plain_below)) - 1) :]  # from the last column of labels
    values, corner = grid.values[body[0], columns], grid.text(body[0], columns[0])
    rising = len(values) > 2 and bool((np.diff(values[1:]) > 0).all())
    if not np.isfinite(values[0]):
        return (
            rising
            and not RUN_LABEL.fullmatch(corner)
            and bool(ID_NAME.fullmatch(corner) or TIME.fullmatch(corner) or NAMES_CORNER.fullmatch(corner))
        )
    is_numbered = bool((values == np.arange(len(values))).all())
    fractions = np.mean(grid.values[body[1:50]][:, columns] % 1 > 0) > 0.8
    return rising and bool(fractions or len(values) >= _SURELY_NUMBERED) and is_numbered


def column_names(grid: Grid, header: Header, columns: Ints) -> list[str]:
    """The header's own text for each column, or "" where it has none."""
    if header.names is None:
        return [""] * len(columns)
    cells = list(header.listed_names) or grid.texts(header.names, np.arange(grid.kinds.shape[1]))
    if grid.lengths is not None and not grid.transposed and cells[0][:1] in ("%", "#"):
        # Dakota and NumPy mark their header as a comment.
        if len(cells[0]) > 1 and not RUN_LABEL.fullmatch(cells[0]):
            cells[0] = cells[0][1:].strip()
        elif grid.lengths[header.names] > np.median(grid.lengths[header.names + 1 :]):
            cells = [*cells[1:], ""]
    names = [cells[column] for column in columns]
    repeated = {name for name, count in Counter(names).items() if name and count > 1}
    if repeated and header.groups is not None:
        group = ""
        for j, cell in enumerate(grid.texts(header.groups, columns)):
            group = cell or group
            names[j] = f"{group} {names[j]}".strip() if names[j] in repeated else names[j]
    taken, seen = set(names), set()
    for j, name in enumerate(names):
        names[j] = free_name(name, taken) if name in seen else name
        taken.add(names[j])
        seen |= {name} - {""}
    return names


def column_units(grid: Grid, header: Header, columns: Ints) -> list[str]:
    """The cells of the row of units, or "" for each column."""
    if header.listed_units or header.units is None:
        return [header.listed_units[j] if j < len(header.listed_units) else "" for j in columns.tolist()]
    return grid.texts(header.units, columns)


def labels_and_units(names: list[str]) -> list[tuple[str, str]]:
    """Shorter labels where a name ends in its unit or is a GoldSim path, unless two would then read alike."""
    split = [_without_unit(name) for name in names]
    stems = Counter(stem for stem, _ in split)
    split = [
        (stem, unit) if stems[stem] == 1 else (name, unit if is_unit(unit) else "")
        for name, (stem, unit) in zip(names, split, strict=True)
    ]
    ends = [stem.rpartition("\\")[2] or stem for stem, _ in split]
    counts = Counter(ends)
    labels = [end if counts[end] == 1 else stem for end, (stem, _) in zip(ends, split, strict=True)]
    return [
        (label if label != name else "", unit)
        for name, label, (_, unit) in zip(names, labels, split, strict=True)
    ]


def stated_unit(cell: str) -> str:
    unit = bare_unit(cell)
    return "" if unit.lower().strip("-–—") in ("", "1", "none", "n/a", "unitless", "dimensionless") else unit


def _without_unit(name: str) -> tuple[str, str]:
    """`Kd[U]` and `Population [River, 1999]` are items of arrays, and `Dose (adult)` has no unit either."""
    if match := _BRACKETED.fullmatch(name[:300]):
        stem, gap, bracket = match.groups()
        spaced = gap and bracket[0] != "(" and "," not in bracket and not bracket[1:-1].isdigit()
        single_letter = re.fullmatch(r"[A-Z]\w?|\d+|[a-z]", bracket[1:-1]) and not gap
        if spaced or (is_unit(bracket) and not single_letter and bracket[1:-1] != "1"):
            return stem, stated_unit(bracket)
    return name, ""


def _chosen(setting: str, detected: int | None, grid: Grid) -> int | None:
    if setting in ("auto", "none"):
        return detected if setting == "auto" else None
    if (row := line_index(setting)) >= len(grid.kinds):
        raise Refusal("bad-setting", f"The table has no row {setting}.", "Give a row above the data.")
    return row
