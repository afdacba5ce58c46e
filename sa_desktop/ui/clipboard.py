"""What is copied, pasted and dropped."""

import csv
import io
from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtWidgets import QApplication

from sa_desktop.blocks.tables import Cell, defused, stored
from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Refusal


def local_files(data: QMimeData | None) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []


def copied_table() -> str:
    if "\n" not in (text := QApplication.clipboard().text()).strip():
        remedy = "Copy the cells in your spreadsheet, with their headings, and paste again."
        raise Refusal("no-table", "There is no table on the clipboard.", remedy)
    return text


def clipping(rows: Sequence[Sequence[Cell]]) -> QMimeData:
    """Numbers at full precision, and text that a spreadsheet will not take for a formula.

    Excel prefers the HTML, which marks text as text. The plain version has to use an apostrophe.
    """
    point = QLocale.system().decimalPoint()

    def bare(cell: Cell) -> str:
        if isinstance(cell, str):
            return defused(plain(cell))
        return "" if cell is None else repr(cell).replace(".", point)

    def marked(cell: Cell) -> str:
        if isinstance(cell, str):
            return f"<td style='mso-number-format:\"\\@\"' sdnum='1033;0;@'>{escape(plain(cell))}</td>"
        return f"<td>{bare(cell)}</td>"

    cells = [[stored(cell) for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(bare, row) for row in cells)
    body = "".join(f"<tr>{''.join(map(marked, row))}</tr>" for row in cells)
    data = QMimeData()
    data.setText(text.getvalue())
    data.setHtml(f"<html><head><meta charset='utf-8'></head><body><table>{body}</table></body></html>")
    return data
