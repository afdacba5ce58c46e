"""EMA Workbench's results: `experiments.csv`, and a file for each outcome, named for it.

An outcome has the runs down and the times across, under no header or under 0, 1, 2... The outcome TIME holds
the times of the others.
"""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.ids import ID
from sa_desktop.tables.readers.reader import Tool, with_stated_roles
from sa_desktop.tables.wording import counted

_EXPERIMENTS = re.compile(r"(.*[ _-])?experiments", re.IGNORECASE)
_TIME = re.compile(r"(.*[ _-])?time", re.IGNORECASE)


def relate(tables: list[Dataset]) -> list[Dataset]:
    found = [table for table in tables if _EXPERIMENTS.fullmatch(_stem(table))]
    if len(found) != 1:
        return tables
    experiments = found[0]
    outcomes = {
        table: values
        for table in tables
        if table is not experiments and (values := _outcome(table, experiments.row_count)) is not None
    }
    if not outcomes:
        return tables
    clock = next(
        (t for t, values in outcomes.items() if _TIME.fullmatch(_stem(t)) and values.shape[1] > 1), None
    )
    times = None if clock is None else _times(outcomes.pop(clock), clock.name)
    read = {table: _as_response(table, values, times, experiments.ids) for table, values in outcomes.items()}
    # The design's own labels may be bookkeeping or factors, so their roles stay open.
    factors = [name for name in experiments.inputs if name not in ("scenario", "policy", "model")]
    read[experiments] = with_stated_roles(experiments, dict.fromkeys(factors, "input"))
    if clock is not None:
        read[experiments] = replace(
            read[experiments], sources=(*experiments.sources, replace(clock.sources[0], names=(), rows=0))
        )
    return [read.get(table, table) for table in tables if table is not clock]


def _stem(table: Dataset) -> str:
    source = table.sources[0]
    return PurePath(source.sheet or source.path).stem


def _outcome(table: Dataset, runs: int) -> Floats | None:
    """The values, by run and time, of a table that has no names of its own and a row for each run."""
    if table.ids or any(column.levels for column in table.columns):
        return None
    if table.histories:
        history = table.histories[0]
        if history.time_unit != "step" and not np.array_equal(history.times, np.arange(len(history.times))):
            return None
        values = history.values
    elif any(notice.code == "no-names" for notice in table.notices) or all(map(str.isdecimal, table.roles)):
        values = np.column_stack([column.values for column in table.columns])
    else:
        return None
    if len(values) == runs + 1 and np.array_equal(values[0], np.arange(values.shape[1])):
        values = values[1:]  # a header of numbers, which could not be told from a run before
    return values if len(values) == runs else None


def _times(values: Floats, title: str) -> Floats:
    """Runs that failed have none."""
    known = values[np.isfinite(values).all(axis=1)]
    if not len(known) or (known != known[0]).any() or (np.diff(known[0]) <= 0).any():
        text = f"{title} does not give the same increasing times for every run."
        raise Refusal("bad-time", text, "Import the other files without it: their steps are then numbered.")
    return known[0]


def _as_response(table: Dataset, values: Floats, times: Floats | None, ids: tuple[str, ...]) -> Dataset:
    name, steps = _stem(table), values.shape[1]
    timed = times is not None and len(times) == steps
    if steps > 1 and not timed and not table.histories:
        return table  # its columns may be separate results
    shift = table.row_count - len(values)
    faults = tuple(replace(each, column=name, rows=each.rows - shift) for each in table.faults)
    sources = (replace(table.sources[0], names=(name,), rows=len(values)),)
    key = Column(ID, np.arange(1.0, len(values) + 1))
    outcome = Dataset(table.name, (key,), {ID: "id"}, ids, sources, faults=faults)
    if steps == 1:
        outcome = replace(outcome, columns=(Column(name, values[:, 0].copy()),), roles={name: "input"})
        return with_stated_roles(outcome, {name: "response"})
    history = History(name, np.arange(float(steps)), values, time_unit="step")
    history = replace(history, times=times, time_unit="") if timed and times is not None else history
    span = f"{counted(steps, 'time')} from {history.times[0]:g} to {history.times[-1]:g}"
    return replace(
        outcome,
        roles={ID: "id", name: "response"},
        histories=(history,),
        notices=(
            Notice("read-as-history", f"{table.name} is read as the time history “{name}”, with {span}."),
        ),
    )


TOOL = Tool(relate=relate)
