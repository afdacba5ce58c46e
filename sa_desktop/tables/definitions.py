"""Lists of inputs for a plan: from a table of distributions, from a line of text, or from a sample."""

import re
from collections.abc import Sequence

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.designs.distributions import SAMPLED, Definition, spelled_kind
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.sampling import varies
from sa_desktop.tables.request import Request

HEADINGS = {
    "name": "Name",
    "kind": "Distribution",
    "parameters": "Parameters",
    "low": "Truncate from",
    "high": "Truncate to",
    "unit": "Unit",
}
_WRITTEN = re.compile(r"(.+?)=\s*([A-Za-z _-]+)\((.*)\)(?:\s*from\s+(\S+))?(?:\s*to\s+(\S+))?\s*")


def parsed(text: str) -> Definition:
    """From such as "Kd=log-normal(10, 2) from 1 to 100"."""
    if not (match := _WRITTEN.fullmatch(text)):
        raise Refusal(
            "bad-distribution",
            f"“{text}” is not understood.",
            "Write such as “Kd=log-normal(10, 2) from 1 to 100”.",
        )
    name, kind, parameters, low, high = match.groups("")
    return Definition(name.strip(), spelled_kind(kind), parameters, low, high)


def read_definitions(request: Request) -> tuple[Definition, ...]:
    """The columns of HEADINGS, in that order unless they are headed. Parameters may take several."""
    from sa_desktop.tables.readers.registry import read_grid

    grid = read_grid(request)[0]
    height, width = grid.kinds.shape
    rows = [
        [cell.strip() for cell in grid.texts(row, np.arange(min(width, 50)))]
        for row in range(min(height, 6000))
    ]
    rows = [row for row in rows if any(row)]
    keys = list(HEADINGS)
    for place, row in enumerate(rows[:10]):
        if {"name", "kind"} <= set(found := [_key(cell) for cell in row]):
            keys, rows = found, rows[place + 1 :]
            break
    if not rows or width < 3:
        raise Refusal(
            "no-inputs",
            f"No inputs are defined in {request.title}.",
            f"Give it the columns {', '.join(HEADINGS.values())}.",
        )
    return tuple(_definition(keys, row) for row in rows)


def sampled(dataset: Dataset) -> tuple[Definition, ...]:
    """Each input that varies follows its own values in the realizations in use."""
    weights = dataset.weight
    found = []
    for name in dataset.inputs:
        column, rows = dataset.column(name), dataset.usable(name)
        if varies(column, rows):
            mass = np.zeros(dataset.row_count)
            mass[rows] = 1 if weights is None else weights.values[rows]
            found.append(Definition(name, SAMPLED, dataset.name, column=column, weights=mass))
    return tuple(found)


def merged(earlier: Sequence[Definition], later: Sequence[Definition]) -> list[Definition]:
    """A later input replaces an earlier one of its name. Repeats among the later stay, to be refused."""
    inputs, places = list(earlier), {each.name: place for place, each in enumerate(earlier)}
    for each in later:
        if each.name in places:
            inputs[places.pop(each.name)] = each
        else:
            inputs.append(each)
    return inputs


def as_rows(definitions: Sequence[Definition]) -> list[list[str]]:
    return [list(HEADINGS.values()), *([getattr(each, key) for key in HEADINGS] for each in definitions)]


def _key(heading: str) -> str:
    words = {"name": "name|input", "kind": "distribution", "parameters": r"param.*", "unit": "units?"}
    words |= {"low": "(truncate )?from", "high": "(truncate )?to"}
    return next((key for key, pattern in words.items() if re.fullmatch(pattern, heading, re.IGNORECASE)), "")


def _definition(keys: Sequence[str], row: Sequence[str]) -> Definition:
    def cell(key: str) -> str:
        return "; ".join(text for own, text in zip(keys, row, strict=False) if own == key and text)

    return Definition(
        cell("name"), spelled_kind(cell("kind")), cell("parameters"), cell("low"), cell("high"), cell("unit")
    )
