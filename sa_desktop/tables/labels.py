"""Report labels and units from a sheet whose columns are name, label and unit."""

import re

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.readers.registry import read_grid
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import UNITS_CORNER
from sa_desktop.tables.wording import quoted

_LABEL = re.compile(r"(report |display )?(label|title)s?|report name", re.IGNORECASE)


def read_labels(dataset: Dataset, request: Request) -> Dataset:
    """Headings "label" and "unit" may put the columns in any order. An empty cell changes nothing."""
    grid, request, _ = read_grid(request)
    table = [grid.texts(np.arange(len(grid.kinds)), j) for j in range(min(grid.kinds.shape[1], 50))]
    known = {column.title: column.name for column in dataset.all_columns} | {n: n for n in dataset.roles}
    names = max(table, key=lambda cells: sum(cell in known for cell in cells), default=[])
    rows = [row for row, cell in enumerate(names) if cell in known]
    if not rows or len(table) < 2:
        raise Refusal(
            "no-labels",
            f"{request.title} gives no label for any column of {dataset.name}.",
            f"Give it columns of name, label and unit, with names such as {quoted(list(dataset.roles)[:2])}.",
        )
    others = table[table.index(names) + 1 :]

    def headed(pattern: re.Pattern[str]) -> list[str] | None:
        return next((c for c in table if c is not names and any(map(pattern.fullmatch, c[: rows[0]]))), None)

    labels, units = headed(_LABEL), headed(UNITS_CORNER)
    others = [cells for cells in others if cells is not units]
    if labels is None:
        labels, units = next(iter(others), None), units or next(iter(others[1:]), None)
    given = (
        {known[names[row]]: cells[row] for row in rows if cells and cells[row]} for cells in (labels, units)
    )
    return edits.with_labels(dataset, *given)
