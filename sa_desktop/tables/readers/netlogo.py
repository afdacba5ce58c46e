"""NetLogo BehaviorSpace's table output: `[run number]`, the parameters, `[step]`, then the reporters."""

from dataclasses import replace

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Role
from sa_desktop.tables.layout.detection import find_layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.readers.reader import Reading, Tool, with_stated_roles
from sa_desktop.tables.request import Request
from sa_desktop.tables.table import tabulate

RUN, STEP = "[run number]", "[step]"


def read(grid: Grid, request: Request) -> Reading | None:
    if (row := grid.row_starting(RUN)) is None:
        return None
    names = grid.texts(row, np.arange(grid.kinds.shape[1]))
    if STEP not in names:
        if np.isfinite(grid.values[row, 1:2]).any() and grid.row_starting("BehaviorSpace") is not None:
            text = f"{request.title} is the spreadsheet output of NetLogo's BehaviorSpace."
            raise Refusal("unread-layout", text, "Run the experiment with table output.")
        return None
    request = request.unless_chosen(realizations="down", names_row=str(row + 1), id_column=RUN)
    layout = find_layout(grid, request)
    layout = replace(layout, skipped=tuple(line for line in layout.skipped if line > row))  # not the preamble
    step = names.index(STEP)
    roles: dict[str, Role] = {name: "input" if j < step else "response" for j, name in enumerate(names)}
    return Reading(with_stated_roles(tabulate(layout, request), roles | {STEP: "ignored"}), layout)


TOOL = Tool(read)
