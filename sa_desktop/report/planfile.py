"""A sampling plan, or its list of inputs, as a CSV file or a workbook."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from sa_desktop.blocks.tables import defused
from sa_desktop.core.columns import Column
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.designs.distributions import SAMPLED, Definition
from sa_desktop.designs.plans import ID, Plan, make
from sa_desktop.report.targets import check_kind
from sa_desktop.report.writers.xlsx import Sheet, first_rows, package
from sa_desktop.tables.definitions import as_rows

MOST_WORKBOOK_CELLS = 2_000_000
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
Rows = Iterable[Sequence[str | float]]


def write_plan(
    plan: Plan, inputs: Sequence[Definition], seed: int, path: Path, progress: Progress = SILENT
) -> None:
    """Numbers keep full precision. A workbook has a second sheet that records how the plan was made."""
    columns = make(plan, inputs, seed, progress.part(0, 0.1))
    if path.suffix.lower() == ".xlsx" and len(columns) * len(columns[0].values) > MOST_WORKBOOK_CELLS:
        text = f"The plan has more than the {MOST_WORKBOOK_CELLS:,} cells that its workbook may have."
        raise Refusal("plan-too-large", text, "Export it as CSV.")
    settings = ", ".join(f"{name} {value}" for name, value in {**asdict(plan), "seed": seed}.items())
    notes = [[f"{plan.title} plan: {settings}"], [], *as_rows(inputs)]
    _write(path, {"Plan": _rows(columns, progress.part(0.1, 1)), "Notes": notes})


def write_definitions(inputs: Sequence[Definition], path: Path) -> None:
    if sampled := [each.name for each in inputs if each.kind == SAMPLED]:
        raise Refusal(
            "sampled-inputs",
            f"“{sampled[0]}” follows a sample, which a list of distributions cannot hold.",
            "Give it a distribution, or remove it and take it from the data set again next time.",
        )
    _write(path, {"Inputs": as_rows(inputs)})


def _rows(columns: Sequence[Column], progress: Progress) -> Iterator[Sequence[str | float]]:
    yield [ID, *(c.name if c.unit in c.name else f"{c.name} ({c.unit})" for c in columns)]
    count, batch = len(columns[0].values), math.ceil(10_000 / len(columns))
    for start in progress.each(range(0, count, batch), "Writing the plan"):
        parts = [(column.levels, column.values[start : start + batch].tolist()) for column in columns]
        cells = ([levels[int(k)] for k in values] if levels else values for levels, values in parts)
        yield from zip(range(start + 1, count + 1), *cells, strict=False)


def _write(path: Path, sheets: dict[str, Rows]) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise Refusal("bad-output", f"{path} cannot be written.", "Give a name that ends in .csv or .xlsx.")
    name, rows = next(iter(sheets.items()))
    headings = next(rows := iter(rows))
    sheets = sheets | {name: chain([headings], rows)}
    what = "a plan for these inputs" if name == "Plan" else "a list of inputs"
    check_kind(path, what, lambda old: _holds_no_more(old, list(sheets), [str(each) for each in headings]))
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            draft.write_bytes(package([_sheet(*each) for each in sheets.items()]))
            return
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(
                [_guarded(c) if isinstance(c, str) else c for c in row] for row in sheets[name]
            )


def _holds_no_more(path: Path, sheets: list[str], headings: list[str]) -> bool:
    """A further sheet or column may hold the simulator's results, so a file with one is not replaced."""
    if path.suffix.lower() == ".xlsx":
        names, rows = first_rows(path, 1)
        found = [cell for row in rows for cell in row if cell is not None] if names == sheets else []
    else:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            found = next(csv.reader([file.readline(csv.field_size_limit())]))
        headings = [_guarded(heading) for heading in headings]
    return found[:1] == headings[:1] and set(found) <= set(headings)


def _guarded(text: str) -> str:
    """A number, or a list of numbers, may start with a sign: a spreadsheet finds nothing to work out."""
    return text if re.fullmatch(rf"{NUMBER}( *[,;] *{NUMBER})*", text) else defused(text)


def _sheet(name: str, rows: Rows) -> Sheet:
    sheet = Sheet(name, frozen=(1, 0))
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.put(row, column, cell, "plain" if row or len(cells) == 1 else "heading")
        sheet.widths += [18] * (len(cells) - len(sheet.widths))
    return sheet
