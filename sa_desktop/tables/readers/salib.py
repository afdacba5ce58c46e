"""SALib's files: tables with no header, and a problem file of `name low high [group [distribution]]`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.combine.joining import renamed
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.cells import NUMBER, TEXT
from sa_desktop.tables.layout.detection import Layout, find_layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.limits import MOST_COLUMNS
from sa_desktop.tables.readers.reader import Reading, Tool
from sa_desktop.tables.request import Request
from sa_desktop.tables.vocabulary import RUN_LABEL

_PROBLEM = "problem-file"


def read(grid: Grid, request: Request) -> Reading | None:
    if (
        grid.lengths is None
        or len(grid.kinds) > 2 * MOST_COLUMNS
        or not np.isin(grid.lengths, (3, 4, 5)).any()
    ):
        return None
    layout = find_layout(grid, request)
    return Reading(table, layout) if (table := _problem(layout, request)) else None


def _problem(layout: Layout, request: Request) -> Dataset | None:
    """A problem file as a table whose ids are the inputs' names."""
    grid, rows, columns = layout.grid, layout.rows, layout.columns
    commented = layout.header.names is None or grid.text(layout.header.names, 0).startswith("#")
    if not commented or grid.transposed or grid.lengths is None or not 3 <= len(columns) <= 5:
        return None
    names, kinds = grid.texts(rows, columns[0]), grid.kinds[np.ix_(rows, columns)]
    bounded = (kinds[:, :3] == (TEXT, NUMBER, NUMBER)).all() and not (kinds[:, 4:] == NUMBER).any()
    if not bounded or len(set(names)) < len(names) or RUN_LABEL.fullmatch(names[0]):
        return None
    groups = defaultdict(list)
    for name, group in zip(names, grid.texts(rows, columns[3]) if len(columns) > 3 else names, strict=True):
        groups[group].append(name)
    return Dataset(
        request.title,
        (Column("Input", np.arange(len(names), dtype=float), levels=tuple(names)),),
        {"Input": "id"},
        tuple(names),
        groups={
            group: tuple(its)
            for group, its in groups.items()
            if len(its) > 1 and group not in ("", "NA", *names)
        },
        notices=(Notice(_PROBLEM, f"{request.title} is a SALib problem file: it names the inputs."),),
    )


def relate(tables: Sequence[Dataset]) -> list[Dataset]:
    """Of tables with no header the widest holds the inputs, named by any problem file; the others are y."""
    problems = [table for table in tables if _noted(table, _PROBLEM)]
    rest = [table for table in tables if table not in problems]
    bare = [table for table in rest if _noted(table, "no-names") and not table.histories]
    width = len(problems[0].ids) if problems else max((len(table.inputs) for table in rest), default=0)
    if problems and not any(len(table.inputs) == width for table in bare):
        text = f"{problems[0].name} names {width} inputs, but no table without a header has as many columns."
        raise Refusal(
            "cannot-combine", text, "Give the problem file together with the samples and the results."
        )
    for index, table in enumerate(rest):
        if table not in bare:
            continue
        if len(table.inputs) != width or any(
            len(other.inputs) >= width for other in rest if other not in bare
        ):
            results = [f"y{j + 1}" for j in range(len(table.inputs))] if len(table.inputs) > 1 else ["y"]
            rest[index] = renamed(table, dict(zip(table.inputs, results, strict=True)))
        elif problems:
            table = renamed(table, dict(zip(table.inputs, problems[0].ids, strict=True)))
            source = replace(problems[0].sources[0], names=(), rows=0)
            rest[index] = replace(
                table,
                groups=problems[0].groups,
                notices=problems[0].notices,
                sources=(*table.sources, source),
            )
    return rest


def _noted(table: Dataset, code: str) -> bool:
    return any(notice.code == code for notice in table.notices)


TOOL = Tool(read, relate)
