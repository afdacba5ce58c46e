"""Where the table is in a grid: which way it runs, and which rows are names, units, data and statistics."""

from dataclasses import dataclass, field

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.layout.cells import EMPTY
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.layout.headers import Header, find_header, is_numeric_header
from sa_desktop.tables.layout.orientation import oriented
from sa_desktop.tables.layout.rows import Rows
from sa_desktop.tables.layout.statistics_rows import statistic_label, statistics_rows
from sa_desktop.tables.request import Question, Request, cell_index, line_index


@dataclass(frozen=True)
class Layout:
    """Positions in `grid`, which is transposed so that realizations run down."""

    grid: Grid
    header: Header
    rows: Ints
    columns: Ints
    statistics: dict[int, str] = field(default_factory=dict)  # the label of each such row
    skipped: tuple[int, ...] = ()  # other rows with content: titles, remarks, further tables
    questions: tuple[Question, ...] = ()
    beside: tuple[int, ...] = ()  # columns with content that are not the table's


def find_layout(grid: Grid, request: Request) -> Layout:
    grid, questions = oriented(grid, request)
    first, last = _between_notes(grid)
    top, left = _corner(grid, request.first_cell) or (None, max(first, _past_titles(grid)))
    bottom, right = _corner(grid, request.last_cell) or (None, last if left <= last else grid.kinds.shape[1])
    named = [line_index(row) for row in (request.names_row, request.units_row) if row not in ("auto", "none")]
    rows = Rows(grid, slice(left, right + 1), max([top or 0, *(row + 1 for row in named)]), bottom)
    blocks = rows.blocks()
    if not blocks:
        raise _no_table(request, "has no rows of numbers" if grid.kinds.any() else "is empty")
    if top is None and not named:
        body = max(blocks, key=lambda block: rows.numbers[block].sum())
        questions += _rival_tables(rows, blocks, body, request)
    else:
        body = blocks[0]
    if bottom is not None:
        body = np.flatnonzero(rows.filled & (np.arange(len(rows.filled)) >= body[0]))
    body = rows.with_failures(body)
    if top is not None:
        body = np.union1d(body, top + np.flatnonzero(rows.filled[top : body[0]]))
    statistics = statistics_rows(rows, body, top is None, bottom is None and grid.complete)
    body = body[~np.isin(body, list(statistics))]
    used = left + np.flatnonzero(grid.kinds[body[0] : body[-1] + 1, left : right + 1].max(axis=0) != EMPTY)
    header = find_header(grid, request, min([body[0], *statistics]), used, rows.numbers)
    if header.names is None and top is not None:  # the first cell may lie below the first realization
        above = np.flatnonzero(Rows(grid, slice(left, right + 1), 0, None).data[: body[0] + 1])
        header = find_header(grid, request, int(above[0]), used, rows.numbers) if len(above) else header
    if (
        header.names is None
        and request.names_row == "auto"
        and top is None
        and is_numeric_header(grid, body, used)
    ):
        header, body = Header(int(body[0])), body[1:]
    body = rows.without_remarks(body, header)
    if not len(body):
        raise _no_table(request, "has no rows of numbers")
    if header.names is not None:
        used = np.union1d(used, left + np.flatnonzero(grid.kinds[header.names, left : right + 1] != EMPTY))
    told = np.append(body, np.array([*statistics, *header.rows], int))
    skipped = np.setdiff1d(np.flatnonzero(grid.kinds.max(axis=1) != EMPTY), told, assume_unique=True)
    beside = tuple(
        j
        for j in (*range(min(first, left)), *range(max(last, right) + 1, grid.kinds.shape[1]))
        if grid.kinds[:, j].any()
    )
    return Layout(grid, header, body, used, statistics, tuple(skipped.tolist()), tuple(questions), beside)


def _no_table(request: Request, cause: str) -> Refusal:
    return Refusal(
        "no-table", f"{request.title} {cause}.", "Check the sheet and the separator, or export it again."
    )


def _past_titles(grid: Grid) -> int:
    """Where realizations run across, titles would otherwise be taken for quantities."""
    if not grid.transposed:
        return 0
    filled = np.count_nonzero(grid.kinds[:, :50], axis=0)
    return int(np.argmax(filled > filled.max(initial=0) / 2)) if len(filled) else 0


def _between_notes(grid: Grid) -> tuple[int, int]:
    """The first and last column, without the few numbers, such as statistics, that stand apart at a side."""
    first, last = 0, grid.kinds.shape[1]
    filled = np.flatnonzero(grid.kinds.max(axis=0, initial=EMPTY) != EMPTY)
    parts = np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)
    if len(parts) > 1:
        heights = [np.count_nonzero(grid.kinds[:, part[0] : part[-1] + 1], axis=0).max() for part in parts]
        tall = np.flatnonzero(np.array(heights) > max(heights) / 4)
        for index, part in enumerate(parts):
            if (
                not tall[0] <= index <= tall[-1]
                and grid.numeric(slice(None), slice(part[0], part[-1] + 1)).any()
            ):
                if index < tall[0]:
                    first = int(part[-1]) + 1
                else:
                    last = min(last, int(part[0]) - 1)
    return first, last


def _corner(grid: Grid, cell: str) -> tuple[int, int] | None:
    if cell == "auto":
        return None
    row, column = cell_index(cell)
    return (column, row) if grid.transposed else (row, column)


def _rival_tables(rows: Rows, blocks: list[Ints], body: Ints, request: Request) -> list[Question]:
    """Asks which table is meant where another could be one of realizations too."""

    def could_be(block: Ints) -> bool:
        labelled = sum(bool(statistic_label(rows, row, block)) for row in block[:40])
        wide = np.median(rows.numbers[block]) >= max(2, rows.width / 2)
        return len(block) >= 10 and wide and labelled < min(len(block), 40) / 2

    tables = [block for block in blocks[:20] if block is body or could_be(block)]
    cells = tuple(rows.grid.address(t[0], int(np.argmax(rows.kinds[t[0]] != EMPTY))) for t in tables)
    text = f"{request.title} holds {len(tables)} tables. At which cell do the realizations start?"
    return [Question("first_cell", text, cells)] if len(tables) > 1 else []
