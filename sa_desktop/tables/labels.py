"""Labels, units and descriptions from a sheet with a row for each column."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, descriptions, edits
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.readers.registry import read_grid
from sa_desktop.tables.request import Request, Separator
from sa_desktop.tables.vocabulary import UNITS_CORNER
from sa_desktop.tables.wording import quoted

_LABEL = re.compile(r"(report |display )?(label|title)s?|report name", re.IGNORECASE)
_LEVELS = re.compile("levels|categories", re.IGNORECASE)  # which may also head a count of them
_PARTS = {
    "group": re.compile(r"((input|parameter)[ _])?groups?", re.IGNORECASE),
    "type": re.compile(r"((input|parameter|uncertainty)[ _])?types?|type of uncertainty", re.IGNORECASE),
    "distribution": re.compile(r"(probability[ _])?dist(ributions?|\.)?([ _]type)?|pdf", re.IGNORECASE),
    "level_names": re.compile(r"(level|category|value)[ _](names|labels)", re.IGNORECASE),
}


def read_labels(dataset: Dataset, request: Request) -> Dataset:
    """Without headings the columns are name, label and unit. An empty cell changes nothing.

    A type of "aleatory" or "epistemic" also marks the input so.
    """
    known = {column.title: column.name for column in dataset.all_columns} | {n: n for n in dataset.roles}
    table = _columns(request, known)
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
    parts = {part: headed(pattern) for part, pattern in _PARTS.items()}
    if not parts["level_names"] and (levels := headed(_LEVELS)) and any("=" in cell for cell in levels):
        parts["level_names"] = levels
    others = [cells for cells in others if all(cells is not taken for taken in (units, *parts.values()))]
    if labels is None:
        labels, units = next(iter(others), None), units or next(iter(others[1:]), None)

    def given(cells: list[str] | None) -> dict[str, str]:
        return {known[names[row]]: cells[row].strip() for row in rows if cells and cells[row].strip()}

    dataset = edits.with_labels(dataset, given(labels), given(units))
    for part, cells in parts.items():
        said: dict[str, Any] = given(cells)
        if part == "level_names":
            said = {name: descriptions.read_level_names(dataset.column(name), said[name]) for name in said}
        dataset = descriptions.described(dataset, part, said)
    types = {
        name: text.casefold() for name, text in given(parts["type"]).items() if dataset.roles[name] == "input"
    }
    for kind in ("aleatory", "epistemic"):
        dataset = edits.with_aleatory(
            dataset, [name for name in types if types[name] == kind], kind == "aleatory"
        )
    return dataset


def _columns(request: Request, known: Container[str]) -> list[list[str]]:
    """Words do not tell a separator as numbers do, so it is the one that sets the names apart."""

    def columns(grid: Grid) -> list[list[str]]:
        return [grid.texts(np.arange(len(grid.kinds)), j) for j in range(min(grid.kinds.shape[1], 50))]

    def names(table: list[list[str]]) -> int:
        return max(sum(cell in known for cell in cells) for cells in table) if len(table) > 1 else 0

    grid, found, _ = read_grid(request)
    separators: tuple[Separator, ...] = ("tab", "semicolon", "comma")
    others = [replace(request, separator=each) for each in separators if found.separator != request.separator]
    return max((*(columns(read_grid(each)[0]) for each in others), columns(grid)), key=names)
