"""The workbook: an index, a sheet for each chapter's text, and one for each table and figure."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Paragraph, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table, aligned_right, first_sentence, formatted, stored
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers import figure_sheets
from sa_desktop.report.writers.formats import Drawn
from sa_desktop.report.writers.numbering import Entry, entries, printable, series
from sa_desktop.report.writers.xlsx import LINE, TALLEST_ROW, Sheet, first_rows, package, span
from sa_desktop.report.writers.xlsx_styles import style_of

INDEX = "Index"
LONGEST_NAME = 31
WIDEST = 70  # characters in a column
HEADINGS = 3  # the row of a table's headings, counted from 0
INDEX_HEADINGS = ["Sheet", "Contents"]
TEXT_LINE = 90  # characters that a line of a text sheet is sure to hold


def write(document: Document, drawn: Drawn, progress: Progress = SILENT) -> bytes:
    index = _Text(Sheet(INDEX, [34, 110]))
    index.title(": ".join(filter(None, (series(document), document.title))))
    facts = (
        ("Subtitle", document.subtitle),
        ("Report number", document.number),
        ("Organization", document.organization),
        ("Date", document.date),
    )
    index.pairs([pair for pair in (*facts, *document.signatures) if pair[1]])
    index.row += 1
    for column, heading in enumerate(INDEX_HEADINGS):
        index.sheet.put(index.row, column, heading, "heading")
    index.row += 1
    sheets, taken, chapter = [index.sheet], {INDEX.casefold(), "history"}, index
    above = index  # the chapter that a response's sheet belongs to
    for entry in progress.part(0, 0.25).each(entries(document), "Writing the workbook"):
        block = entry.block
        if isinstance(block, Section) and (len(entry.headings) == 1 or block.topic == "response"):
            chapter = _Text(Sheet(_free_name(block.title, taken), [34, 110]))
            chapter.title(block.title)
            chapter.link(INDEX, INDEX, "")
            sheets.append(chapter.sheet)
            for text in {index, above if len(entry.headings) > 1 else index}:
                text.link(chapter.sheet.name, chapter.sheet.name, block.title, "bold")
            above = above if len(entry.headings) > 1 else chapter
        elif isinstance(block, Table | Figure):
            sheet = Sheet(_free_name(" ".join((entry.number, *entry.headings[:2][-1:])), taken))
            sheet.put(0, 0, f"{entry.number}. {block.caption}", "caption")
            sheet.link(1, 0, INDEX, INDEX)
            _fill_table(sheet, block) if isinstance(block, Table) else figure_sheets.fill(sheet, block)
            sheets.append(sheet)
            for text in {index, chapter}:
                text.link(entry.number, sheet.name, first_sentence(block.caption))
        else:
            chapter.add(entry)
    return package(sheets, progress.part(0.25, 1))


def is_export(path: Path) -> bool:
    """Whether the file is a workbook that `write` made."""
    names, rows = first_rows(path, 20)
    return names[:1] == [INDEX] and any(row[:2] == INDEX_HEADINGS for row in rows)


class _Text:
    """A sheet that reads from top to bottom."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.row = sheet, 0

    def title(self, text: str, style: str = "title") -> None:
        self.sheet.put(self.row, 0, text, style)
        self.row += 1

    def link(self, text: str, sheet: str, more: str, style: str = "text") -> None:
        self.sheet.link(self.row, 0, text, sheet)
        self.sheet.put(self.row, 1, more or None, style)
        self.sheet.fit_row(self.row)
        self.row += 1

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> None:
        for name, value in pairs:
            self.sheet.put(self.row, 0, name or None, "bold")
            for piece in _pieces(value):
                self.sheet.put(self.row, 1, piece, "text")
                self.sheet.fit_row(self.row)
                self.row += 1

    def add(self, entry: Entry) -> None:
        match block := entry.block:
            case Section():
                self.row += 1
                self.title(block.title, "caption")
            case Paragraph():
                self.pairs([(block.lead, block.text)])
            case Bullets():
                self.pairs([("", item) for item in block.items])
            case Facts():
                self.pairs(block.pairs)
            case Equation():
                self.pairs([("", block.plain)])
            case Notice():
                self.pairs([(block.word, str(block))])


def _pieces(text: str) -> Iterator[str]:
    """The whole text, in pieces that each show in full in Excel's tallest row. Joined, they are the text."""
    lines = re.findall(rf".{{0,{TEXT_LINE}}}(?:\n|\Z)|.{{1,{TEXT_LINE}}} |.{{{TEXT_LINE}}}", text)
    most = TALLEST_ROW // LINE - 2
    for start in range(0, max(len(lines) - 1, 1), most):  # the last match is empty
        yield "".join(lines[start : start + most])


def _fill_table(sheet: Sheet, table: Table) -> None:
    right = aligned_right(table)
    for column, field in enumerate(table.fields):
        sheet.put(HEADINGS, column, field.heading, "heading right" if right[column] else "heading")
        longest = 0
        for row, cells in enumerate(table.rows, HEADINGS + 1):
            value = stored(cells[column])
            value = formatted(value) if isinstance(value, bool) else value
            longest = max(longest, len(value)) if isinstance(value, str) else longest
            sheet.put(row, column, value, style_of(value, field.format))
        sheet.widths.append(max(min(1.15 * longest + 3, WIDEST), min(len(field.heading) + 5, 24), 12))
    for row in range(HEADINGS, HEADINGS + 1 + len(table.rows) * (max(sheet.widths, default=0) >= WIDEST)):
        sheet.fit_row(row)
    last = max(len(table.fields) - 1, 0)
    if table.note:
        reach = next((n for n in range(last + 1) if sum(sheet.widths[: n + 1]) > 110), last)
        sheet.put(2, 0, table.note, "note")
        sheet.merged += [span(2, 0, 2, reach)] if reach else []
        sheet.fit_row(2, sum(sheet.widths[: reach + 1]))
    naming = next((column + 1 for column in range(min(2, last)) if not right[column]), 0)
    sheet.frozen = HEADINGS + 1, naming if sum(sheet.widths[:naming]) < 70 < sum(sheet.widths) / 2 else 0
    sheet.filtered = (HEADINGS, 0, HEADINGS + len(table.rows), last) if table.rows else None


def _free_name(title: str, taken: set[str]) -> str:
    """Within Excel's rules: short, without certain signs, and unique whatever the case."""
    words = " ".join(re.sub(r"[\\/?*:\[\]]|_(?=x[0-9A-Fa-f]{4}_)", " ", printable(title)).split())
    for n in range(1, len(taken) + 2):
        ending = f" {n}" if n > 1 else ""
        short = words.encode("utf-16-le")[: 2 * (LONGEST_NAME - len(ending))].decode("utf-16-le", "ignore")
        name = (short.strip("' ") or "Sheet") + ending
        if name.casefold() not in taken:
            break
    taken.add(name.casefold())
    return name
