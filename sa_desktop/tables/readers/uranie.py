"""Uranie's data files: `#COLUMN_NAMES: a| b`, further `#` lines, then rows separated by spaces."""

from dataclasses import replace

import numpy as np

from sa_desktop.tables.layout.detection import find_layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.layout.headers import Header
from sa_desktop.tables.readers.reader import Reading, Tool
from sa_desktop.tables.request import Request
from sa_desktop.tables.table import tabulate


def read(grid: Grid, request: Request) -> Reading | None:
    row, units = grid.row_starting("#COLUMN_NAMES:"), grid.row_starting("#COLUMN_UNITS:")
    if row is None or request.names_row != "auto":
        return None
    names = _fields(grid, row)
    last = row
    while last + 1 < len(grid.kinds) and grid.text(last + 1, 0).startswith("#"):
        last += 1
    request = request.unless_chosen(realizations="down")
    layout = find_layout(grid, replace(request, names_row=str(last + 1), units_row="none"))
    layout = replace(
        layout,
        header=Header(
            row, units, listed_names=names, listed_units=() if units is None else _fields(grid, units)
        ),
        columns=np.arange(min(len(names), grid.kinds.shape[1])),
        skipped=tuple(line for line in layout.skipped if line > last),
    )
    return Reading(tabulate(layout, request), layout)


def _fields(grid: Grid, row: int) -> tuple[str, ...]:
    return tuple(field.strip() for field in grid.row_text(row).partition(":")[2].split("|"))


TOOL = Tool(read)
