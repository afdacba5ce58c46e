"""GoldSim's text export of time histories: "!Key: value" lines, then a block of times for each result."""

from itertools import pairwise

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.parts import Faults, Role
from sa_desktop.tables.layout.cells import EMPTY, TEXT, bare_unit
from sa_desktop.tables.layout.columns import DESCRIBED
from sa_desktop.tables.layout.dates import elapsed_days
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.layout.headers import Header, stated_unit
from sa_desktop.tables.layout.ids import ID, plain_id
from sa_desktop.tables.readers.reader import Reading, Tool
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import RUN_LABEL
from sa_desktop.tables.wording import counted, free_name

WEIGHT = "Weight"


def read(grid: Grid, request: Request) -> Reading | None:
    """The histories, with the layout of the first."""
    if not any(word.startswith(("!Time Points:", "!Result:")) for word in grid.words[:40]):
        return None
    title = request.title
    margin = grid.texts(np.arange(len(grid.kinds)), 0)
    starts = [row for row, cell in enumerate(margin) if cell.startswith("!Result:")]
    facts = _facts(grid, margin, range(starts[0] if starts else 0))
    found: dict[str, History] = {}
    layouts, faults, ids = [], [], list[str]()
    for start, end in pairwise([*starts, len(margin)]):
        own = _facts(grid, margin, range(start, min(end, start + 20)))
        name = free_name(own["Result"] or "Result", [ID, WEIGHT, *found])
        lines = [row for row in range(start, end) if margin[row] and margin[row][0] != "!"]
        if len(lines) < 2:
            if grid.complete:
                raise Refusal("cut-short", f"“{name}” in {title} has no times.", "Export it again.")
            continue
        rows, cells = np.array(lines[1:]), grid.texts(lines[0], np.arange(grid.kinds.shape[1]))
        columns = np.array([j for j, cell in enumerate(cells) if RUN_LABEL.fullmatch(cell)], int)
        if not len(columns):
            text = f"“{name}” in {title} holds statistics, not realizations."
            raise Refusal(
                "statistics-only", text, "In GoldSim, save and export all realizations of the history."
            )
        its_ids = [plain_id(cells[j]) for j in columns]
        if (ids := ids or its_ids) != its_ids:
            raise Refusal(
                "unequal-rows", f"The results in {title} have different realizations.", "Export each alone."
            )
        if grid.complete:
            _check_counts(grid, rows, columns, facts, f"“{name}” in {title}")
        times, time_unit = _times(grid, rows, bare_unit(cells[0]), request)
        values = np.ascontiguousarray(grid.values[np.ix_(rows, columns)].T)
        found[name] = History(name, times, values, stated_unit(own.get("Unit", "")), time_unit)
        faults += _faults(grid, rows, columns, name, title)
        layouts.append(Layout(grid, Header(lines[0]), rows, np.concatenate([[0], columns])))
    if not found:
        raise Refusal("cut-short", f"{title} holds no result.", "Export it again.")
    columns_read = [Column(ID, np.array(ids, float))]
    roles: dict[str, Role] = {ID: "id"}
    if (row := next((r for r in range(starts[0]) if margin[r].startswith("!Weights")), None)) is not None:
        weights = grid.values[row, 1:][grid.kinds[row, 1:] != EMPTY]
        if len(weights) != len(ids) or not (weights >= 0).all():
            text = f"Line {row + 1} of {title} does not give a weight for each of {len(ids):,} realizations."
            raise Refusal("bad-weights", text, "Export it again.")
        columns_read.append(Column(WEIGHT, weights))
        roles[WEIGHT] = "weight"
    roles |= dict.fromkeys(found, "response")
    text = (
        f"{title} is GoldSim's export of time histories, whose own lines give the layout, units and weights."
    )
    if np.isnan(grid.values[first := layouts[0].rows[0], 0]):
        text += f" Times are days since {grid.text(first, 0)}."
    dataset = Dataset(
        title,
        tuple(columns_read),
        roles,
        tuple(ids),
        histories=tuple(found.values()),
        notices=(Notice("goldsim-history", text),),
        faults=tuple(faults),
    )
    return Reading(dataset, layouts[0], history_blocks=True)


def _facts(grid: Grid, margin: list[str], rows: range) -> dict[str, str]:
    pairs = (margin[row][1:].partition(":") for row in rows if margin[row].startswith("!"))
    beside = (
        grid.text(row, 1) if grid.kinds.shape[1] > 1 else "" for row in rows if margin[row].startswith("!")
    )
    return {key: value.strip() or cell for (key, _, value), cell in zip(pairs, beside, strict=True)}


def _check_counts(grid: Grid, rows: Ints, columns: Ints, facts: dict[str, str], place: str) -> None:
    for key, noun, count in (
        ("Time Points", "time", len(rows)),
        ("Realizations", "realization", len(columns)),
    ):
        if facts.get(key, "").isdecimal() and int(facts[key][:15]) != count:
            text = f"{place} has {counted(count, noun)}, but the file declares {facts[key]}."
            raise Refusal("cut-short", text, "The file may be cut short or edited: export it again.")
    if grid.lengths is not None and (short := grid.lengths[rows] <= columns[-1]).any():
        text = f"{place} lacks realizations on line {rows[short][0] + 1}."
        raise Refusal("cut-short", text, "The file may be cut short or edited: export it again.")


def _times(grid: Grid, rows: Ints, unit: str, request: Request) -> tuple[Floats, str]:
    """Dates become days since the first."""
    times, title = grid.values[rows, 0], request.title
    if np.isnan(times).all() and (days := elapsed_days(grid.texts(rows, 0), request)) is not None:
        times, unit = days, "d"
    if (wrong := ~np.isfinite(times) | (np.diff(times, prepend=-np.inf) < 0)).any():
        row = rows[np.argmax(wrong)]
        text = f"“{grid.text(row, 0)}” on line {row + 1} of {title} is not a time after the one before it."
        raise Refusal("bad-time", text, "Export the history with elapsed times.")
    return times, unit


def _faults(grid: Grid, rows: Ints, columns: Ints, name: str, title: str) -> list[Faults]:
    """The first fault of each realization."""
    stray, lacking = (
        grid.kinds[np.ix_(rows, columns)] == TEXT,
        ~np.isfinite(grid.values[np.ix_(rows, columns)]),
    )
    found = []
    for flags in (lacking & ~stray, stray):
        if len(runs := np.flatnonzero(flags.any(axis=0))):
            cells = [(rows[np.argmax(flags[:, run])], columns[run]) for run in runs[:DESCRIBED]]
            places = tuple(grid.address(*cell) for cell in cells)
            found.append(
                Faults(
                    name, runs, title, places, tuple(grid.text(*cell)[:60] for cell in cells), flags is stray
                )
            )
    return found


TOOL = Tool(read)
