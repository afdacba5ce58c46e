"""Tables whose columns are the times of one history."""

from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

import numpy as np

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.cells import is_unit, meaning
from sa_desktop.tables.layout.dates import elapsed_days
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.headers import labels_and_units, stated_unit
from sa_desktop.tables.layout.ids import ID
from sa_desktop.tables.layout.orientation import counts_up
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import STATISTIC, TIME
from sa_desktop.tables.wording import counted, free_name


def refuse_statistics_over_time(names: list[str], title: str) -> None:
    if len(names) > 1 and names[0] and TIME.fullmatch(names[0]) and all(map(STATISTIC.fullmatch, names[1:])):
        raise Refusal(
            "statistics-only",
            f"{title} holds statistics of a time history, not its realizations.",
            "In GoldSim, export the history to a text file, which has every realization.",
        )


def as_history(dataset: Dataset, layout: Layout, request: Request, corner: str, unit: str) -> Dataset:
    """The same realizations as one history, if the columns are times."""
    columns = [column for column in dataset.columns if dataset.roles[column.name] != "id"]
    # GoldSim's table has rows for the result's label and unit, which are the same in every realization.
    stated = [column.levels[0] for column in takewhile(lambda column: len(column.levels) == 1, columns[:2])]
    columns = columns[len(stated) :]
    if dataset.histories or request.content == "table" or (request.content == "auto" and len(columns) < 3):
        return dataset
    read = [meaning(column.name, request.decimal) for column in columns]
    times, time_unit = np.array([each[1] for each in read]), read[0][2] if read else ""
    if said := TIME.fullmatch(corner):
        time_unit = time_unit or said[1] or ""
    if (
        read
        and np.isnan(times).all()
        and (days := elapsed_days([c.name for c in columns], request, False)) is not None
    ):
        times, time_unit = days, "d"
    timed = bool((np.diff(times) > 0).all() and np.isfinite(times).all())
    declared = timed and (bool(corner and said) or bool(time_unit) or not counts_up(times))
    stepped = (timed or layout.header.names is None) and _is_autocorrelated(columns)
    if request.content == "auto" and not declared and not stepped:
        return dataset
    if not columns or any(column.levels for column in columns):
        raise Refusal("not-a-history", f"{request.title} is not a history of numbers.", "Read it as a table.")
    name = request.sheet or PurePath(request.path).stem or "History"
    if layout.header.groups is not None:
        cells = [cell for cell in layout.grid.texts(layout.header.groups, layout.columns) if cell]
        name = cells[0] if len(set(cells)) == 1 else name
    name = stated[0] if stated else name
    label, named_unit = labels_and_units([name])[0]
    unit = (
        columns[-1].unit
        if is_unit(columns[-1].unit)
        else named_unit or stated_unit(stated[1] if stated[1:] else unit)
    )
    values = np.column_stack([column.values for column in columns])
    history = History(
        name,
        times if timed else np.arange(len(columns), dtype=float),
        values,
        unit,
        time_unit or "step" * (not timed),
        label,
    )
    key = [column for column in dataset.columns if dataset.roles[column.name] == "id"]
    key = key or [Column(ID, np.arange(1.0, len(values) + 1))]
    history = replace(history, name=free_name(name, [key[0].name]))
    text = (
        f"{request.title} is read as the time history “{history.name}”, with {counted(len(columns), 'time')}."
    )
    return replace(
        dataset,
        columns=tuple(key),
        roles={key[0].name: "id", history.name: "response"},
        histories=(history,),
        notices=(*dataset.notices, Notice("read-as-history", text)),
        faults=tuple(
            replace(faults, column=history.name) for faults in dataset.faults if faults.column != key[0].name
        ),
        aside=tuple(replace(row, values={}) for row in dataset.aside),
        reasons={},
    )


def _is_autocorrelated(columns: list[Column]) -> bool:
    """Whether each of many columns is much like the one before, as the steps of a history are."""
    if len(columns) < 10:
        return False
    values = np.array([column.values[:200] for column in columns[:200]])
    with np.errstate(all="ignore"):
        values -= values.mean(axis=1, keepdims=True)
        values /= np.linalg.norm(values, axis=1, keepdims=True)
        return bool(np.mean((values[1:] * values[:-1]).sum(axis=1) > 0.9) > 0.6)
