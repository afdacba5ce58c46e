"""A sampling plan, or its list of inputs, as a CSV file or a workbook."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from sa_desktop.blocks.tables import defused
from sa_desktop.core.columns import Column
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.designs.definitions import as_rows
from sa_desktop.designs.distributions import SAMPLED, Definition
from sa_desktop.designs.plans import ID, Plan, described, make

Rows = Iterable[Sequence[str | float]]


def write_plan(
    plan: Plan, inputs: Sequence[Definition], seed: int, path: Path, progress: Progress = SILENT
) -> None:
    """Numbers keep full precision. A workbook has a second sheet that records how the plan was made."""
    columns = make(plan, inputs, seed, progress.part(0, 0.1))
    settings = ", ".join(f"{name} {value}" for name, value in {**asdict(plan), "seed": seed}.items())
    notes = [[f"{described(type(plan))[0]} plan: {settings}"], [], *as_rows(inputs)]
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
    yield [ID, *(f"{column.name} ({column.unit})" if column.unit else column.name for column in columns)]
    count, batch = len(columns[0].values), math.ceil(10_000 / len(columns))
    for start in progress.each(range(0, count, batch), "Writing the plan"):
        parts = [(column.levels, column.values[start : start + batch].tolist()) for column in columns]
        cells = ([levels[int(k)] for k in values] if levels else values for levels, values in parts)
        yield from zip(range(start + 1, count + 1), *cells, strict=False)


def _write(path: Path, sheets: dict[str, Rows]) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise Refusal("bad-output", f"{path} cannot be written.", "Give a name that ends in .csv or .xlsx.")
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _workbook(draft, sheets)
            return
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            rows = next(iter(sheets.values()))
            csv.writer(file).writerows(
                [_guarded(c) if isinstance(c, str) else c for c in row] for row in rows
            )


def _guarded(text: str) -> str:
    """A list of numbers may start with a minus sign."""
    return defused(text) if text.strip("0123456789.,;:eE+- ") else text


def _workbook(path: Path, sheets: dict[str, Rows]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append(row)
    book.save(path)
