"""Histories in the long form of databases and data frames: a row for each realization and time."""

from dataclasses import replace
from itertools import compress

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset, Role
from sa_desktop.tables.dataset.parts import Faults
from sa_desktop.tables.layout.hidden import HIDDEN
from sa_desktop.tables.layout.long_tables import Runs, runs_and_clock
from sa_desktop.tables.layout.time_grid import TimeGrid
from sa_desktop.tables.request import Request
from sa_desktop.tables.wording import counted, listed, quoted


def unstacked(table: Dataset, request: Request, complete: bool) -> Dataset:
    """A row for each realization, if the table is long. Columns that change with time become histories."""
    found = None if request.content == "table" else runs_and_clock(table, request)
    return _as_histories(table, *found, request.title, complete) if found else table


def _as_histories(table: Dataset, runs: Runs, clock: Column, title: str, complete: bool) -> Dataset:
    shown = np.ones(table.row_count, bool)
    shown[list(table.excluded.get(HIDDEN, ()))] = False
    timed = shown & np.isfinite(clock.values)
    columns = [replace(runs.key, values=runs.key.values[runs.first], unit="")]
    changing, unread = [], []
    for column in table.columns:
        if column.name in (runs.key.name, clock.name):
            continue
        if (constant := _constant(column, runs)) is not None and table.roles[column.name] != "id":
            columns.append(constant)
        elif column.levels or table.roles[column.name] != "input":
            unread.append(column.name)
        else:
            changing.append(column)
    if not changing or not timed.any():
        return table
    grid = TimeGrid(runs.of, clock.values, timed, len(changing))
    histories = grid.histories(changing, clock.unit)
    roles: dict[str, Role] = {each.name: table.roles.get(each.name, "id") for each in columns}
    roles[runs.key.name] = "id"
    roles |= {history.name: "response" for history in histories}
    size = f": {counted(len(runs.first), 'realization')}{grid.description}" if complete else ""
    text = f"{title} has a row for each realization and time{size}."
    text += f" Read as time histories: {quoted(column.name for column in changing)}."
    notices = [Notice("read-as-history", text + f" Not read: {quoted(unread)}." * bool(unread))]
    if complete and len(grid.short_runs):
        notices.append(_short_runs(runs, grid.short_runs, title))
    excluded = {why: runs.of[list(rows)] for why, rows in table.excluded.items() if why != HIDDEN}
    excluded[HIDDEN] = np.setdiff1d(runs.of[~shown], runs.of[shown])
    excluded[f"no-time:{clock.name}"] = runs.of[shown & ~timed]
    lacking = {column.name: np.isnan(column.values)[runs.of] for column in columns}
    faults = (
        _of_runs(each, runs, shown if each.stray else shown & lacking.get(each.column, True))
        for each in table.faults
        if each.column in roles
    )
    return replace(
        table,
        columns=tuple(columns),
        roles=roles,
        histories=histories,
        notices=(*table.notices, *notices),
        faults=tuple(each for each in faults if len(each.rows)),
        aside=(),
        excluded={why: tuple(np.unique(its).tolist()) for why, its in excluded.items() if len(its)},
        reasons={name: why for name, why in table.reasons.items() if name in roles},
    )


def _short_runs(runs: Runs, short: Ints, title: str) -> Notice:
    verbs = "stop early or start late" if len(short) > 1 else "stops early or starts late"
    names = listed([runs.name(run) for run in short[:12]], 12, len(short))
    text = (
        f"Of the realizations in {title}, {len(short):,} {verbs}: {names}. "
        "A peak or an integral covers the run's own times, and a run has no value outside them."
    )
    return Notice("short-runs", text, "Exclude any that stopped because they failed.", "warning")


def _constant(column: Column, runs: Runs) -> Column | None:
    """The value of each run, if no run has two. It may be given in one of the run's rows only."""
    known = np.isfinite(column.values)
    values = np.full(len(runs.first), np.nan)
    values[runs.of[known]] = column.values[known]
    return replace(column, values=values) if (values[runs.of] == column.values)[known].all() else None


def _of_runs(faults: Faults, runs: Runs, matter: Flags) -> Faults:
    kept = matter[faults.rows]
    places, texts = (tuple(compress(each, kept)) for each in (faults.places, faults.texts))
    return replace(
        faults, rows=runs.of[faults.rows[kept]], places=places or ("a cell",), texts=texts or ("text",)
    )
