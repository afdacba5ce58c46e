"""The one reader behind the import wizard and the command line."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.tables.combine.assembling import assembled
from sa_desktop.tables.combine.ids import id_notices
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.edits import aside_notices
from sa_desktop.tables.dataset.parts import Source
from sa_desktop.tables.layout.columns import overflow_notices
from sa_desktop.tables.readers import workbooks
from sa_desktop.tables.readers.reader import Reading, refusing
from sa_desktop.tables.readers.registry import format_of, read_grid, read_table, related, sheets
from sa_desktop.tables.request import Question, Request, Unanswered
from sa_desktop.tables.roles.invalid_rows import without_unsound_rows
from sa_desktop.tables.roles.proposals import with_proposed_roles, with_roles_of, with_weights
from sa_desktop.tables.scenarios import families
from sa_desktop.tables.scenarios.grouping import Grouping, grouped
from sa_desktop.tables.scenarios.samples import unlike_replicates

__all__ = ["SUFFIXES", "Preview", "load", "load_scenarios", "preview", "sheets", "table_sheets"]

SUFFIXES = (
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".gsd",
    ".gsz",
    ".zip",
    ".gz",
)
SHOWN_ROWS, SHOWN_COLUMNS = 200, 1_100
_SUMMARY_SHEET = re.compile(
    r"statistic|percentile|summary|spearman|pearson|correlation|readme|notes?\b", re.I
)
_ANY_ANSWERS = {"hidden_rows": "include", "content": "table"}  # enough to see whether a sheet holds a table

Kind = Literal["names", "units", "data", "statistics", "skipped"]


@dataclass(frozen=True)
class Preview:
    """The top left of a table as it stands in the file, and how it would be read."""

    cells: tuple[tuple[str, ...], ...]
    kinds: tuple[Kind, ...]  # of each row of `cells`, or of each column where realizations run across
    detected: Request  # to show, not to load: its last cell is only known if the preview is `complete`
    names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    notices: tuple[Notice, ...] = ()
    problem: Notice | None = None
    complete: bool = True
    rows: int = 0  # realizations, in as much as was read


def preview(request: Request) -> Preview:
    """Reads only the top of a large file. A file that cannot be read at all is a Refusal."""
    candidates = table_sheets(request.path) if request.path and not request.sheet else ()
    request = replace(request, sheet=candidates[0]) if candidates else request
    grid, request, questions = read_grid(request, whole=False)
    shown = np.arange(min(grid.kinds.shape[1], SHOWN_COLUMNS))
    height = min(len(grid.kinds), SHOWN_ROWS, max(40, 60_000 // max(1, len(shown))))
    cells = tuple(tuple(grid.texts(row, shown)) for row in range(height))
    try:
        reading = read_table(grid, request)
    except Unanswered as open_point:
        kinds = tuple[Kind, ...]("data" for _ in cells)
        return Preview(cells, kinds, request, questions=(*questions, open_point.question))
    except Refusal as refusal:
        kinds = tuple[Kind, ...]("skipped" for _ in cells)
        return Preview(cells, kinds, request, questions=tuple(questions), problem=refusal.notice)
    table, layout = reading.table, reading.layout
    header = layout.header
    listed = {header.names: header.listed_names, header.units: header.listed_units}
    cells = tuple(listed.get(row) or line for row, line in enumerate(cells))  # each above its own column
    known: dict[int | None, Kind] = dict.fromkeys(layout.rows[:SHOWN_COLUMNS].tolist(), "data")
    known |= dict.fromkeys(layout.statistics, "statistics")
    known |= {layout.header.units: "units", layout.header.names: "names"}
    lines = len(shown) if layout.grid.transposed else height
    if reading.history_blocks:  # every column is read: the times, then the realizations
        known, lines = dict.fromkeys(shown.tolist(), "data"), len(shown)
    return Preview(
        cells,
        tuple(known.get(line, "skipped") for line in range(lines)),
        _detected(request, reading),
        tuple(column.name for column in table.all_columns),
        tuple(column.unit for column in table.all_columns),
        (*questions, *layout.questions),
        (*grid.notices, *table.notices, *overflow_notices(table.faults), *aside_notices(table.aside)),
        complete=grid.complete,
        rows=table.row_count,
    )


def table_sheets(path: str | Path) -> tuple[str, ...]:
    """The sheets that seem to hold realizations, not notes or statistics; none for plain text."""
    names = sheets(path)
    if len(names) < 2:
        return names
    sizes = {}
    for name in names:
        try:
            grid, request, _ = read_grid(Request(str(path), sheet=name), whole=False)
            reading = read_table(grid, request.unless_chosen(**_ANY_ANSWERS))
        except Refusal:
            continue
        table, layout = reading.table, reading.layout
        if not grid.complete or table.row_count > len(layout.statistics):
            sizes[name] = (table.row_count if grid.complete else max(100, table.row_count)) * (
                0.01 if _SUMMARY_SHEET.search(name) else 1
            )
    enough = min(100, max(sizes.values(), default=0) / 2)
    return tuple(name for name, size in sizes.items() if size >= enough) or names[:1]


def load(requests: Sequence[Request], progress: Progress = SILENT) -> Dataset:
    """The tables as one data set: any with the same columns are pooled."""
    return load_scenarios(requests, "pool", progress)[0][0]


def load_scenarios(
    requests: Sequence[Request], grouping: Grouping = "auto", progress: Progress = SILENT
) -> tuple[tuple[Dataset, ...], dict[str, str]]:
    """A data set for each scenario, with proposed roles; and the scenario that each table was taken for."""
    each = [one for request in requests for one in _by_sheet(request)]
    if not each:
        raise Refusal("no-table", "There is nothing to import.", "Choose a file.")
    tables = [
        _read(request, progress.part(0.9 * index / len(each), 0.9 * (index + 1) / len(each)))
        for index, request in enumerate(each)
    ]
    progress(0.9, "Looking at the columns")
    datasets, scenarios = grouped(assembled(related(tables)), grouping)
    file = Path(each[0].path).stem if each[0].path else "Pasted table"
    proposed: list[Dataset] = []
    for dataset in datasets:
        notices = (*dataset.notices, *aside_notices(dataset.aside))
        dataset = with_proposed_roles(
            without_unsound_rows(replace(dataset, name=dataset.scenario or file, notices=notices))
        )
        dataset = with_roles_of(dataset, proposed[0]) if proposed else dataset
        if grouping == "auto" and len(datasets) < len(scenarios):
            dataset = replace(dataset, notices=(*dataset.notices, *unlike_replicates(dataset)))
        proposed.append(dataset)
    return families.checked(proposed), scenarios


def _by_sheet(request: Request) -> list[Request]:
    """Without a choice of sheet, all tables of realizations in the file, if they plainly belong together."""
    names = table_sheets(request.path) if request.path and not request.sheet else ()
    if len(names) > 1:
        seen = [preview(replace(request, sheet=name)) for name in names]
        if len({frozenset(each.names) for each in seen}) < len(seen):
            # Sheets with the same columns may be replicates, but also copies or ranks.
            belong = format_of(Path(request.path)) is not workbooks.FORMAT
        else:
            keyed = all(each.detected.id_column not in ("auto", "none") for each in seen)
            belong = keyed or len({each.rows for each in seen if each.complete}) <= 1
        if not belong:
            text = f"{request.title} has tables on several sheets. Which one or more hold the realizations?"
            raise Question("sheet", text, tuple(f"“{name}”" for name in names)).refusal()
    return [replace(request, sheet=name) for name in names] or [request]


def _read(request: Request, progress: Progress) -> Dataset:
    progress(0, f"Reading {request.title}")
    grid, detected, questions = read_grid(request, progress)
    if questions:
        raise questions[0].refusal()
    reading = read_table(grid, detected)
    table, layout = reading.table, reading.layout
    if layout.questions:
        raise layout.questions[0].refusal()
    if request.path:
        path = Path(request.path).resolve()
        with refusing(path), path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256")
        request = replace(request, path=str(path), sheet=detected.sheet)
    else:
        digest = hashlib.sha256(request.text.encode(errors="replace"))
    units = {column.name: column.unit for column in table.all_columns if column.unit}
    source = Source(
        request.path, request.sheet, digest.hexdigest(), request, tuple(table.roles), table.row_count, units
    )
    notices = (*grid.notices, *table.notices, *overflow_notices(table.faults), *id_notices(table))
    return with_weights(replace(table, sources=(source,), notices=notices))


def _detected(request: Request, reading: Reading) -> Request:
    table, layout = reading.table, reading.layout
    grid, header = layout.grid, layout.header
    if reading.history_blocks:  # its layout is fixed
        return replace(request, realizations="across", content="history")
    return replace(
        request,
        realizations="across" if grid.transposed else "down",
        names_row="none" if header.names is None else grid.line(header.names),
        units_row="none" if header.units is None else grid.line(header.units),
        first_cell=grid.address(layout.rows[0], layout.columns[0]),
        last_cell=grid.address(layout.rows[-1], layout.columns[-1]) if grid.complete else request.last_cell,
        id_column=table.named("id")[0] if table.ids else "none",
        content="history" if table.histories else "table",
    )
