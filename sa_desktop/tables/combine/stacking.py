"""Replicates, one below the other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables import limits
from sa_desktop.tables.combine.joining import quantities
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.histories import same_times
from sa_desktop.tables.dataset.parts import Aside, Faults, as_category
from sa_desktop.tables.wording import free_name, listed, quoted

REPLICATE = "Replicate"


def stacked(tables: Sequence[Dataset], labels: Sequence[str]) -> Dataset:
    first, counts = tables[0], [table.row_count for table in tables]
    starts = np.cumsum([0, *counts]).tolist()
    limits.check_table(first.name, sum(counts), len(first.columns) - len(first.named("id")))
    common = {
        name: role for name, role in first.roles.items() if all(name in table.roles for table in tables)
    }
    for table in tables:
        if differing := sorted(set(quantities(first)) ^ set(quantities(table))):
            text = f"{first.name} and {table.name} cannot be stacked, as only one has {quoted(differing, 5)}."
            raise Refusal(
                "cannot-combine", text, "Export the same columns to both, or take them as scenarios."
            )
        if table.weight and table.weight.name not in common and np.ptp(table.weight.values) > 0:
            text = f"{table.name} has weights, but not all tables that it is stacked with do."
            raise Refusal("cannot-combine", text, "Export each with its weights.")
    name = free_name(REPLICATE, first.roles)
    replicate = Column(name, np.repeat(np.arange(len(tables), dtype=float), counts), levels=tuple(labels))
    columns = [_stacked_column(tables, column.name) for column in first.columns if column.name in common]
    faults: list[Faults] = []
    aside: list[Aside] = []
    excluded: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for index, (table, start) in enumerate(zip(tables, starts, strict=False)):
        faults += [replace(each, rows=each.rows + start) for each in table.faults if each.column in common]
        aside += [replace(row, values=row.values | {name: float(index)}) for row in table.aside]
        for reason, rows in table.excluded.items():
            excluded[reason] += tuple(row + start for row in rows)
    text = f"{len(tables)} tables with the same columns are stacked: {quoted(labels)}."
    notices = {str(notice): notice for table in tables for notice in table.notices}
    return replace(
        first,
        columns=(*columns, replicate),
        histories=tuple(_stacked_history(tables, history) for history in first.histories),
        roles={n: "ignored" if role == "replicate" else role for n, role in common.items()}
        | {name: "replicate"},
        ids=tuple(
            f"{table.id(row)} ({label})"
            for table, label in zip(tables, labels, strict=True)
            for row in range(table.row_count)
        ),
        sources=tuple({(s.path, s.sheet, s.sha256): s for table in tables for s in table.sources}.values()),
        notices=(*notices.values(), Notice("stacked", text)),
        faults=tuple(faults),
        aside=tuple(aside),
        excluded=dict(excluded),
    )


def _stacked_column(tables: Sequence[Dataset], name: str) -> Column:
    parts = [table.column(name) for table in tables]
    _check_units(tables, name)
    if tables[0].roles[name] == "weight":  # each table counts by its size, whatever its weights sum to
        return replace(
            parts[0], values=np.concatenate([part.values / np.nanmean(part.values) for part in parts])
        )
    if not any(part.levels for part in parts):
        return replace(parts[0], values=np.concatenate([part.values for part in parts]))
    parts = [as_category(part) for part in parts]
    levels = {
        level: code for code, level in enumerate(sorted({level for part in parts for level in part.levels}))
    }
    recoded = [
        np.array([*map(levels.get, part.levels), np.nan])[np.nan_to_num(part.values, nan=-1).astype(int)]
        for part in parts
    ]
    return replace(parts[0], values=np.concatenate(recoded), levels=tuple(levels))


def _stacked_history(tables: Sequence[Dataset], first: History) -> History:
    _check_units(tables, first.name)
    parts, ragged = [], False
    for table in tables:
        history = table.history(first.name)
        if history is None or not same_times(history, first):
            text = f"“{first.name}” has other times in {table.name} than in {tables[0].name}."
            raise Refusal("cannot-combine", text, "Export both with the same time steps.")
        parts.append(history.values)
        ragged |= history.ragged
    return replace(first, values=np.concatenate(parts), ragged=ragged)


def _check_units(tables: Sequence[Dataset], name: str) -> None:
    units = {table.column(name).unit: table.name for table in tables if table.column(name).unit}
    if len(units) > 1:
        text = f"“{name}” is {listed([f'in {unit} in {title}' for unit, title in units.items()])}."
        raise Refusal("cannot-combine", text, "Export each table with the same units.")
