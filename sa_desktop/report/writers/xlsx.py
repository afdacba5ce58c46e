"""Sheets of cells, and their writing by openpyxl, which keeps 16 digits of each number."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.worksheet.hyperlink import Hyperlink

from sa_desktop.blocks.tables import Cell
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers.numbering import printable
from sa_desktop.report.writers.xlsx_styles import apply_style
from sa_desktop.tables.request import letters

LONGEST_TEXT = 32767
CUT = " … (cut at Excel's limit for a cell)"
LINE = 15  # points
TALLEST_ROW = 409  # points

Corners = tuple[int, int, int, int]  # top, left, bottom and right


@dataclass
class Sheet:
    """Rows and columns are counted from 0."""

    name: str
    widths: list[float] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)  # rows and columns
    cells: dict[int, dict[int, tuple[Cell, str]]] = field(default_factory=dict)  # value and style
    lines: dict[int, int] = field(default_factory=dict)  # of text, in each row
    merged: list[str] = field(default_factory=list)
    links: dict[tuple[int, int], str] = field(default_factory=dict)  # from a cell to a sheet
    charts: list[tuple[Corners, Any]] = field(default_factory=list)  # openpyxl's charts, with their places
    shaded: list[tuple[str, bool]] = field(default_factory=list)  # a range, and whether it diverges
    filtered: Corners | None = None

    def put(self, row: int, column: int, value: Cell, style: str = "plain") -> None:
        """Text is always stored as text, whatever it starts with."""
        self.cells.setdefault(row, {})[column] = value, style

    def fit_row(self, row: int, width: float = 0.0) -> None:
        """Makes the row high enough for its wrapped text, in the cells' own widths or in this one."""
        for column, (value, _) in self.cells[row].items():
            if isinstance(value, str):
                room = 0.9 * (width or self.widths[column]) - 1
                lines = sum(max(math.ceil(len(line) / room), 1) for line in value.split("\n"))
                self.lines[row] = max(self.lines.get(row, 1), lines)

    def link(self, row: int, column: int, text: str, sheet: str) -> None:
        self.put(row, column, text, "link")
        self.links[row, column] = sheet


def span(top: int, left: int, bottom: int, right: int, fixed: str = "") -> str:
    """The range with these corners. Give "$" as `fixed` for an absolute one."""
    return f"{fixed}{letters(left)}{fixed}{top + 1}:{fixed}{letters(right)}{fixed}{bottom + 1}"


def quoted(sheet: str) -> str:
    return "'{}'".format(sheet.replace("'", "''"))


def package(sheets: Sequence[Sheet], progress: Progress = SILENT) -> bytes:
    book = Workbook(write_only=True)
    book.properties.creator = "SA Desktop"
    for sheet in progress.each(sheets, "Writing the workbook"):
        made = book.create_sheet(sheet.name)
        _lay_out(made, sheet)
        _fill(made, sheet)
        made.close()  # or each sheet would hold a file open until the end
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def first_rows(path: Path, count: int) -> tuple[list[str], list[list[Any]]]:
    """The names of a workbook's sheets, and the top of the first. Nothing, if it cannot be read."""
    try:
        with closing(load_workbook(path, read_only=True)) as book:
            rows = book.worksheets[0].iter_rows(max_row=count, values_only=True)
            return book.sheetnames, [list(row) for row in rows]
    except Exception:  # zipfile, lxml and openpyxl each have their own ways to reject bytes
        return [], []


def _lay_out(made: Any, sheet: Sheet) -> None:
    made.sheet_properties.pageSetUpPr.fitToPage = True
    made.page_setup.orientation, made.page_setup.fitToHeight = "landscape", 0
    made.sheet_format.defaultRowHeight, made.sheet_format.customHeight = LINE + 3, True
    for column, width in enumerate(sheet.widths):
        made.column_dimensions[letters(column)].width = round(width, 1)
    for row, lines in sheet.lines.items():
        if lines > 1:
            made.row_dimensions[row + 1].height = min(lines * LINE + 3, TALLEST_ROW)
    if sheet.frozen[0]:
        made.freeze_panes = f"{letters(sheet.frozen[1])}{sheet.frozen[0] + 1}"
    if sheet.filtered:
        made.auto_filter.ref = span(*sheet.filtered)
    for cells in sheet.merged:
        made.merged_cells.add(cells)
    for cells, diverging in sheet.shaded:
        low = {"start_color": "EBA55C", "mid_type": "num", "mid_value": 0, "mid_color": "FFFFFF"}
        colours = low if diverging else {"start_color": "FFFFFF"}
        rule = ColorScaleRule(start_type="min", end_type="max", end_color="6FA9D8", **colours)
        made.conditional_formatting.add(cells, rule)
    for (top, left, bottom, right), chart in sheet.charts:
        corners = AnchorMarker(col=left, row=top), AnchorMarker(col=right, row=bottom)
        made.add_chart(chart, TwoCellAnchor("twoCell", *corners))


def _fill(made: Any, sheet: Sheet) -> None:
    """Styling a cell takes longer than writing it, so one cell of each style carries all its values."""

    def styled(style: str) -> Any:
        apply_style(cell := WriteOnlyCell(made), style)
        return cell

    reused = cache(styled)

    def cells(row: int) -> Iterator[Any]:
        contents = sheet.cells.get(row, {})
        for column in range(max(contents, default=-1) + 1):
            value, style = contents.get(column, (None, ""))
            if value is None or value != value:
                yield None
                continue
            number = type(value) is int or (isinstance(value, float) and math.isfinite(value))
            if number and style == "plain":
                yield value
                continue
            if target := sheet.links.get((row, column)):
                cell = styled(style)
                cell.hyperlink = Hyperlink("", location=f"{quoted(target)}!A1")
            else:
                cell = reused(style)
            if number:
                cell.value = value
            else:
                cell.value = _text(str(value))
                cell.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
            yield cell

    for row in range(max(sheet.cells, default=-1) + 1):
        made.append(cells(row))


def _text(text: str) -> str:
    """Excel would read a typed _x0041_ as the letter A."""
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(text))
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - len(CUT)] + CUT
