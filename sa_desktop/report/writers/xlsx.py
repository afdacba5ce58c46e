"""Sheets of cells, and their writing by openpyxl, which keeps 16 digits of each number."""

import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.worksheet.cell_range import MultiCellRange
from openpyxl.worksheet.hyperlink import Hyperlink

from sa_desktop.blocks.tables import Cell
from sa_desktop.blocks.text import Span, has_scripts, plain, spans
from sa_desktop.core.arrays import Floats
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers.numbering import printable
from sa_desktop.report.writers.xlsx_styles import STYLES, apply_style
from sa_desktop.tables.request import letters

LONGEST_TEXT = 32767
CUT = " … (cut at Excel's limit for a cell)"
LINE = 15  # points
TALLEST_ROW = 409  # points

Text = str | tuple[Span, ...]
Place = tuple[str, int]  # a sheet, and a row of it
Corners = tuple[int, int, int, int]  # top, left, bottom and right


@dataclass
class Sheet:
    """Rows and columns are counted from 0."""

    name: str
    widths: list[float] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)  # rows and columns
    cells: dict[int, dict[int, tuple[Cell | Text, str]]] = field(default_factory=dict)  # value and style
    lines: dict[int, int] = field(default_factory=dict)  # of text, in each row
    merged: list[str] = field(default_factory=list)
    links: dict[tuple[int, int], Place] = field(default_factory=dict)
    charts: list[tuple[Corners, Any]] = field(default_factory=list)  # openpyxl's charts, with their places
    shaded: list[tuple[str, bool]] = field(default_factory=list)  # a range, and whether it diverges
    filtered: Corners | None = None
    appended: Sequence[Floats | Sequence[str]] = ()  # long plain columns, under all the cells

    def put(self, row: int, column: int, value: Cell | Text, style: str = "plain") -> None:
        """Text is always stored as text, whatever it starts with."""
        self.cells.setdefault(row, {})[column] = value, style

    def fit_row(self, row: int, widths: Mapping[int, float] | None = None) -> None:
        """Makes the row high enough for its wrapped text. `widths` are those of merged cells, by column."""
        for column in self.cells[row]:
            self.fit_cell(row, column, (widths or {}).get(column, 0))

    def fit_cell(self, row: int, column: int, width: float = 0.0) -> None:
        value = self.cells[row][column][0]
        if isinstance(value, str | tuple):
            text = value if isinstance(value, str) else "".join(each.text for each in value)
            room = 0.9 * (width or self.widths[column]) - 1
            lines = sum(max(math.ceil(len(line) / room), 1) for line in text.split("\n"))
            self.lines[row] = max(self.lines.get(row, 1), lines)

    def link(self, row: int, column: int, text: str, place: Place) -> None:
        self.put(row, column, text, "link")
        self.links[row, column] = place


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
    long = {f"xl/worksheets/sheet{n}.xml": s.appended for n, s in enumerate(sheets, 1) if s.appended}
    return _with_rows(stream, long, progress) if long else stream.getvalue()


def _with_rows(
    book: io.BytesIO, columns: Mapping[str, Sequence[Floats | Sequence[str]]], progress: Progress
) -> bytes:
    """Adds long columns to the book's files of these names, ten times as fast as openpyxl would."""
    with ZipFile(book) as old, ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            progress(1, "Writing the workbook")
            contents = old.read(name)
            if name in columns:
                rows = enumerate(
                    zip(*map(_cell_xml, columns[name]), strict=True), contents.count(b"<row ") + 1
                )
                xml = "".join(f'<row r="{n}">{"".join(cells)}</row>' for n, cells in rows)
                contents = contents.replace(b"</sheetData>", f"{xml}</sheetData>".encode())
            new.writestr(name, contents)
    return stream.getvalue()


def _cell_xml(column: Floats | Sequence[str]) -> list[str]:
    if isinstance(column, np.ndarray):
        return [f"<c><v>{value!r}</v></c>" if math.isfinite(value) else "<c/>" for value in column.tolist()]
    cell = '<c t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>'
    known = {text: cell.format(escape(_text(plain(text)))) if text else "<c/>" for text in set(column)}
    return [known[text] for text in column]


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
    made.merged_cells = MultiCellRange(" ".join(sheet.merged))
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
                cell.hyperlink = Hyperlink("", location=f"{quoted(target[0])}!A{target[1] + 1}")
            else:
                cell = reused(style)
            if number:
                cell.value = value
            else:
                cell.value = _rich(value if isinstance(value, tuple) else str(value), STYLES[style][0])
                cell.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
            yield cell

    for row in range(max(sheet.cells, default=-1) + 1):
        made.append(cells(row))


def _rich(text: Text, font: Any) -> Any:
    """Plain text, unless some of it is emphasized, raised or lowered. Each run restates the font."""
    if isinstance(text, str) and not has_scripts(text):
        return _text(text)
    runs = [run for each in ([Span(text)] if isinstance(text, str) else text) for run in spans(each)]
    if sum(len(run.text) for run in runs) > LONGEST_TEXT:
        return _text(plain(str(text)))

    def look(run: Span) -> Any:
        script = f"{run.script}script" if run.script else None
        return InlineFont(
            font.name, sz=font.sz, color=font.color, b=font.b or run.bold, i=run.italic, vertAlign=script
        )

    return CellRichText([TextBlock(look(run), _text(run.text)) for run in runs])


def _text(text: str) -> str:
    """Excel would read a typed _x0041_ as the letter A."""
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(text))
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - len(CUT)] + CUT
