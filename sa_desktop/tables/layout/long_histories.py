"""Histories in the long form of databases and data frames: a row for each realization and time."""

from dataclasses import replace

import numpy as np

from sa_desktop.core.columns import History
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import TIME
from sa_desktop.tables.wording import counted, quoted


def unstacked(table: Dataset, request: Request) -> Dataset:
    """A row for each realization, if the table is long. Columns that change with time become histories."""
    clock = next((c for c in table.columns if TIME.fullmatch(c.name) and not c.levels), None)
    if clock is None or not table.ids or request.content == "table" or not np.isfinite(clock.values).all():
        return table
    places = {each: place for place, each in enumerate(dict.fromkeys(table.ids))}
    run = np.array([places[each] for each in table.ids])
    times, step = np.unique(clock.values, return_inverse=True)
    cells = len(places) * len(times)
    if len(times) < 2 or len(run) < 0.7 * cells or len(np.unique(run * len(times) + step)) < len(run):
        return table
    first = np.unique(run, return_index=True)[1]
    columns, histories = [], []
    for column in table.columns:
        if np.array_equal(column.values[first][run], column.values, equal_nan=True):
            columns.append(replace(column, values=column.values[first]))
        elif column is not clock and not column.levels and table.roles[column.name] == "input":
            values = np.full((len(places), len(times)), np.nan)
            values[run, step] = column.values
            histories.append(History(column.name, times, values, column.unit, clock.unit, column.label))
    if not histories:
        return table
    roles = {column.name: table.roles[column.name] for column in columns}
    roles |= {history.name: "response" for history in histories}
    text = (
        f"{request.title} has a row for each realization and each of {counted(len(times), 'time')}. "
        f"Read as time histories: {quoted(history.name for history in histories)}."
    )
    if lost := [column.name for column in table.columns if column.name not in roles and column is not clock]:
        text += f" Not read: {quoted(lost)}."
    return replace(
        table,
        columns=tuple(columns),
        roles=roles,
        ids=tuple(places),
        histories=tuple(histories),
        notices=(*table.notices, Notice("read-as-history", text)),
        faults=tuple(replace(each, rows=run[each.rows]) for each in table.faults if each.column in roles),
        aside=(),
        excluded={why: tuple(np.unique(run[list(rows)]).tolist()) for why, rows in table.excluded.items()},
        reasons={name: why for name, why in table.reasons.items() if name in roles},
    )
