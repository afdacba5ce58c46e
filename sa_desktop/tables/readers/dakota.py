"""Dakota's tabular data: `%eval_id interface`, the variables, then the responses."""

import re

from sa_desktop.tables.dataset import Role
from sa_desktop.tables.layout.detection import find_layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.readers.reader import Reading, Tool, with_stated_roles
from sa_desktop.tables.request import Request
from sa_desktop.tables.table import tabulate

_RESPONSE = re.compile(r"obj_fn|(response_fn|obj_fn|least_sq_term|nln_ineq_con|nln_eq_con)_\d+")


def read(grid: Grid, request: Request) -> Reading | None:
    """Only Dakota's default labels tell where the responses start: a user's own descriptors do not."""
    if grid.row_starting("%") is None:
        return None
    layout = find_layout(grid, request)
    table = tabulate(layout, request)
    names = list(table.roles)
    if first := next((j for j, name in enumerate(names) if _RESPONSE.fullmatch(name)), None):
        roles: dict[str, Role] = {name: "input" if j < first else "response" for j, name in enumerate(names)}
        table = with_stated_roles(table, roles | {"interface": "ignored"})
    return Reading(table, layout)


TOOL = Tool(read)
