"""A grid with its layout to a data set."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables import limits
from sa_desktop.tables.combine.joining import joined
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.edits import unknown
from sa_desktop.tables.dataset.parts import Aside, Role
from sa_desktop.tables.layout.cell_counts import aligned
from sa_desktop.tables.layout.columns import read_column
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.headers import column_names, column_units, labels_and_units, stated_unit
from sa_desktop.tables.layout.hidden import HIDDEN, hidden_columns, hidden_rows
from sa_desktop.tables.layout.ids import ID, further_ids, id_position, ids_of
from sa_desktop.tables.layout.long_histories import unstacked
from sa_desktop.tables.layout.wide_histories import as_history, refuse_statistics_over_time
from sa_desktop.tables.request import Request, letters
from sa_desktop.tables.vocabulary import ID_NAME, TIME
from sa_desktop.tables.wording import free_name, listed


def tabulate(layout: Layout, request: Request) -> Dataset:
    """Tables that stand side by side, each with its own ids, may be in different orders, and are joined."""
    names, short = aligned(layout, column_names(layout.grid, layout.header, layout.columns), request.title)
    starts = [] if request.id_column == "none" else further_ids(layout, names)
    for start in starts:
        names[start] = layout.grid.text(layout.header.names or 0, layout.columns[start])
    whole, *others = (
        _table(replace(layout, columns=layout.columns[start:end]), request, names[start:end], short)
        for start, end in pairwise([0, *starts, len(names)])
    )
    for start, other in zip(starts, others, strict=True):
        whole = joined(
            whole,
            replace(
                other,
                name=f"its table at {layout.grid.address(layout.rows[0], layout.columns[start])}",
                notices=(),
            ),
        )
    return whole


def _table(layout: Layout, request: Request, names: list[str], short: tuple[int, ...]) -> Dataset:
    """Columns that the header does not name are called x1, x2... if it names none."""
    grid, columns = layout.grid, layout.columns
    kept = [j for j, column in enumerate(columns) if names[j] or grid.kinds[layout.rows, column].any()]
    columns, names = columns[kept], [names[j] for j in kept]
    refuse_statistics_over_time(names, request.title)
    key = id_position(layout, columns, names, request)
    width = len(columns) - (key is not None)
    if width > limits.MOST_COLUMNS:
        limits.check_table(request.title, len(layout.rows), width)
    hidden, told = hidden_rows(layout, request)
    headless_id = key is not None and not names[key] and not grid.transposed
    unnamed = {j for j, name in enumerate(names) if not name and j != key}
    taken = set(names)
    for count, j in enumerate(sorted(unnamed)):
        stand_in = f"x{count + 1}" if layout.header.names is None else f"Column {letters(columns[j])}"
        names[j] = free_name(stand_in, taken) if layout.header.names is not None else stand_in
    if key is not None and (
        not names[key] or (TIME.fullmatch(names[key]) and not ID_NAME.fullmatch(names[key]))
    ):
        names[key] = free_name(ID, names)
    units = column_units(grid, layout.header, columns)
    read, faults, roles, reasons = [], [], dict[str, Role](), {}
    for j, (name, (label, unit)) in enumerate(zip(names, labels_and_units(names), strict=True)):
        blank = Column(name, np.empty(0), label, "" if j == key else stated_unit(units[j]) or unit)
        column, its_faults = read_column(layout, int(columns[j]), blank, request, j == key)
        read.append(column)
        faults += its_faults
        roles[name] = "id" if j == key else "input"
        if j in unnamed and layout.header.names is not None:
            roles[name], reasons[name] = "ignored", "unnamed"
    aside = tuple(
        Aside(
            label,
            {
                c.name: v
                for c, v in zip(read, grid.values[row, columns].tolist(), strict=True)
                if v == v and not c.levels and roles[c.name] != "id"
            },
        )
        for row, label in layout.statistics.items()
    )
    told += hidden_columns(replace(layout, columns=columns), names, request.title)
    excluded = {f"short-row:{request.title}": short, HIDDEN: hidden}
    dataset = Dataset(
        request.title,
        tuple(read),
        roles,
        notices=tuple(told),
        faults=tuple(faults),
        aside=aside,
        excluded={reason: rows for reason, rows in excluded.items() if rows},
        reasons=reasons,
    )
    if request.id_column not in ("auto", "none") and key is None:
        raise unknown(dataset, request.id_column)
    dataset = unstacked(dataset, request, grid.complete)
    limits.check_table(request.title, dataset.row_count, width)
    id_name = "".join(dataset.named("id"))
    dataset = replace(
        dataset,
        ids=next((ids_of(column) for column in dataset.columns if column.name == id_name), ()),
        notices=(*_notices(layout, request, id_name, headless_id), *dataset.notices),
    )
    corner = "" if layout.header.names is None else grid.text(layout.header.names, columns[key or 0])
    return as_history(dataset, layout, request, corner, units[0])


def _notices(layout: Layout, request: Request, id_name: str, headless_id: bool) -> Iterator[Notice]:
    grid = layout.grid
    if layout.skipped:
        kind = ("column" if grid.transposed else "row") + "s" * (len(layout.skipped) > 1)
        lines = listed([grid.line(row) for row in layout.skipped[:8]], 8, len(layout.skipped))
        text = f"Outside the table, and not read: {kind} {lines} of {request.title}."
        numbers = grid.numeric(np.array(layout.skipped[:500])).sum(axis=1)
        chosen = request.first_cell != "auto" or request.last_cell != "auto"
        like_data = not chosen and (numbers >= max(2, len(layout.columns) - 1)).any()
        remedy = "If realizations are among them, set the first and the last cell." * bool(like_data)
        yield Notice("skipped-rows", text, remedy, "warning" if like_data else "info")
    if layout.beside:
        kind = ("row" if grid.transposed else "column") + "s" * (len(layout.beside) > 1)
        lines = listed([str(j + 1) if grid.transposed else letters(j) for j in layout.beside], 8)
        yield Notice("skipped-columns", f"Beside the table, and not read: {kind} {lines} of {request.title}.")
    if layout.header.names is None:
        yield Notice("no-names", f"{request.title} has no row of names, so its columns are numbered.")
    if (
        id_name
        and request.id_column == "auto"
        and ((unnamed := headless_id and id_name == ID) or not ID_NAME.fullmatch(id_name))
    ):
        column = "The column without a heading" if unnamed else f"“{id_name}”"
        text = f"{column} of {request.title} is taken as the realization id."
        yield Notice("id-guessed", text)
    if grid.transposed:
        yield Notice("turned", f"The realizations of {request.title} run across.")
    if re.fullmatch("cp1252|latin-1", request.encoding) and not all(map(str.isascii, grid.words)):
        text = f"{request.title} is read as Western European text ({request.encoding})."
        yield Notice("encoding", text, "If names look garbled, choose another encoding.")
