"""The workbook: an index, a sheet for each chapter, one for the figures, and the realizations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Listing, Paragraph, Prose, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.listings import ColumnTable
from sa_desktop.blocks.tables import Table, aligned_right, first_sentence, formatted, stored
from sa_desktop.blocks.text import Span, plain
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers import figure_sheets
from sa_desktop.report.writers.formats import Drawn
from sa_desktop.report.writers.numbering import Entry, entries, printable, series
from sa_desktop.report.writers.xlsx import LINE, TALLEST_ROW, Place, Sheet, Text, first_rows, package, span
from sa_desktop.report.writers.xlsx_styles import style_of

INDEX = "Index"
LONGEST_NAME = 31
NAMES, NARROWEST, WIDEST, TEXT_WIDTH = 30, 12, 48, 110  # characters in a column, and across a paragraph
INDEX_HEADINGS = ["Sheet", "Contents"]
TEXT_LINE = 90  # characters that a line of a text sheet is sure to hold


def write(document: Document, drawn: Drawn, progress: Progress = SILENT) -> bytes:
    index = _Text(Sheet(INDEX, [NAMES, TEXT_WIDTH]))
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
    taken = {INDEX.casefold(), "history"}
    figures = _Text(Sheet(_free_name("Figures", taken)))
    chapters, listings = [index], []
    for entry in progress.part(0, 0.25).each(entries(document, workbook=True), "Writing the workbook"):
        block, chapter = entry.block, chapters[-1]
        if isinstance(block, Section) and len(entry.headings) == 1:
            chapters.append(chapter := _Text(Sheet(_free_name(block.title, taken), [NAMES, NARROWEST])))
            index.link(chapter.sheet.name, chapter.place, block.title, "bold")
            chapter.title(block.title)
            chapter.link(INDEX, (INDEX, 0))
        elif isinstance(block, ColumnTable):
            name = block.caption if len(block.caption) <= LONGEST_NAME else "Realizations"
            listings.append(sheet := Sheet(_free_name(name, taken)))
            _fill_listing(sheet, block)
            chapter.link(sheet.name, (sheet.name, 0), block.caption)
        elif isinstance(block, Table):
            chapter.row += 1
            index.link(entry.number or chapter.sheet.name, chapter.place, first_sentence(block.caption))
            chapter.table(entry.number, block)
        elif isinstance(block, Figure):
            for text in (index, chapter):
                text.link(entry.number, figures.place, first_sentence(block.caption))
            figures.title(f"{entry.number}. {block.caption}", "caption")
            figures.row = figure_sheets.fill(figures.sheet, block, figures.row) + 1
        else:
            if isinstance(block, Section) and len(entry.headings) == 2:
                index.link(entry.number, (chapter.sheet.name, chapter.row + 1), block.title, "bold")
            chapter.add(entry)
    for sheet in listings:
        index.link(sheet.name, (sheet.name, 0), str(sheet.cells[0][0][0]), "bold")
    sheets = [text.finished() for text in chapters] + [figures.sheet] * bool(figures.row) + listings
    return package(sheets, progress.part(0.25, 1))


def is_export(path: Path) -> bool:
    """Whether the file is a workbook that `write` made."""
    names, rows = first_rows(path, 20)
    return names[:1] == [INDEX] and any(row[:2] == INDEX_HEADINGS for row in rows)


class _Text:
    """A sheet that reads from top to bottom. Tables set the widths, and text spans several columns."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.row = sheet, 0
        self._spanning: dict[int, int] = {}  # rows, each with the column where its text starts
        self._wrapping: list[int] = []

    @property
    def place(self) -> Place:
        return self.sheet.name, self.row

    def title(self, text: str, style: str = "title") -> None:
        self.sheet.put(self.row, 0, text, style)
        self.row += 1

    def link(self, text: str, place: Place, more: str = "", style: str = "text") -> None:
        self.sheet.link(self.row, 0, text, place)
        self._span(1, more, style)

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> None:
        for name, value in pairs:
            self.sheet.put(self.row, 0, name or None, "bold")
            for piece in _pieces(value):
                self._span(1, piece, "text")

    def table(self, number: str, table: Table) -> None:
        self.title(f"{number}. " * bool(number) + table.caption, "caption")
        if table.note:
            self._span(0, table.note, "note")
        sheet, right = self.sheet, aligned_right(table)
        sheet.widths += [NARROWEST] * (len(table.fields) - len(sheet.widths))
        for column, field in enumerate(table.fields):
            sheet.put(self.row, column, field.heading, "heading right" if right[column] else "heading")
            longest = max(map(len, field.heading.split()), default=0)
            for row, cells in enumerate(table.rows, self.row + 1):
                value = stored(cells[column])
                value = formatted(value) if isinstance(value, bool) else value
                longest = max(longest, len(value)) if isinstance(value, str) else longest
                sheet.put(row, column, value, style_of(value, field.format))
            sheet.widths[column] = max(sheet.widths[column], min(1.15 * longest + 3, WIDEST))
        self._wrapping += range(self.row, self.row + (len(table.rows) + 1) * bool(table.fields))
        self.row += len(table.rows) + 2

    def finished(self) -> Sheet:
        sheet = self.sheet
        if (lacking := TEXT_WIDTH - sum(sheet.widths[1:])) > 0:
            sheet.widths[-1] += lacking
        last = next(n for n in range(len(sheet.widths)) if sum(sheet.widths[1 : n + 1]) >= TEXT_WIDTH - 1)
        for row, first in self._spanning.items():
            sheet.merged += [span(row, first, row, last)] * (last > first)
            sheet.fit_row(row, {first: sum(sheet.widths[first : last + 1])})
        for row in self._wrapping:
            sheet.fit_row(row)
        return sheet

    def _span(self, column: int, text: Text, style: str) -> None:
        self.sheet.put(self.row, column, text or None, style)
        self._spanning[self.row] = column
        self.row += 1

    def _own(self, mark: str, spans: Sequence[Span]) -> None:
        """Emphasis is kept, but in a paragraph too long for one row."""
        if len(pieces := list(_pieces("".join(each.text for each in spans)))) > 1:
            self.pairs([("", mark + "".join(pieces))])
        else:
            self._span(1, (Span(mark), *spans), "text")

    def add(self, entry: Entry) -> None:
        match block := entry.block:
            case Section():
                self.row += 1
                self.title(f"{entry.number} {block.title}", "caption")
            case Paragraph():
                self.pairs([(block.lead, block.text)])
            case Bullets():
                self.pairs([("", item) for item in block.items])
            case Prose():
                self._own("", block.spans)
            case Listing():
                for place, item in enumerate(block.items, 1):
                    self._own(f"{place}. " if block.numbered else "• ", item)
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


def _fill_listing(sheet: Sheet, table: ColumnTable) -> None:
    sheet.put(0, 0, table.caption, "caption")
    sheet.link(1, 0, INDEX, (INDEX, 0))
    sheet.put(2, 0, table.note)
    if not table.columns:
        return
    for column, (field, right) in enumerate(zip(table.fields, aligned_right(table), strict=True)):
        sheet.put(3, column, field.heading, "heading right" if right else "heading")
        sheet.widths.append(max(min(len(field.heading) + 5, NAMES), NARROWEST))
    sheet.fit_row(3)
    sheet.frozen, sheet.appended = (4, 1), table.columns
    sheet.filtered = 3, 0, 3 + len(table.columns[0]), len(table.fields) - 1


def _free_name(title: str, taken: set[str]) -> str:
    """Within Excel's rules: short, without certain signs, and unique whatever the case."""
    words = " ".join(re.sub(r"[\\/?*:\[\]]|_(?=x[0-9A-Fa-f]{4}_)", " ", printable(plain(title))).split())
    for n in range(1, len(taken) + 2):
        ending = f" {n}" if n > 1 else ""
        short = words.encode("utf-16-le")[: 2 * (LONGEST_NAME - len(ending))].decode("utf-16-le", "ignore")
        short = short if words[len(short) :][:1] in " " else short.rpartition(" ")[0] or short  # whole words
        name = (short.strip("' ") or "Sheet") + ending
        if name.casefold() not in taken:
            break
    taken.add(name.casefold())
    return name
