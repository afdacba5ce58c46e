"""Fitting a table on the page, in the same way for PDF and for Word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil

from sa_desktop.blocks.tables import Table, aligned_right, fitted_widths, formatted
from sa_desktop.blocks.text import plain

WIDTH = 468.0  # points: 6.5 inches
TALLEST_WHOLE = 130.0  # points: with its heading, caption and note, a third of a page
PADDING = 4.0  # points on each side of a cell
SIZES = (8.5, 8.0, 7.5, 7.0)
DIGIT = 0.66  # ems: wider than any usual font's digits, and than a fixed-width font's letters
TYPICAL = 0.88  # of the generous widths below
WIDEST_FONT = 1.08, 1.25  # regular and bold DejaVu Sans or Verdana, against the widths below
LONGEST_WORD = 12.5  # ems: a longer one may be broken
LONGEST_IN_WORD = 17.0  # Word cannot break a name after its punctuation
NARROW, WIDE = set(" .,:;'|!()[]iljtfrI/"), set("%@MWmw–—")


@dataclass(frozen=True)
class Part:
    """Some of a table's columns as text. Widths and the type's size are in points."""

    headings: list[str]
    rows: list[list[str]]
    right: list[bool]
    indents: list[float]  # set text off from the numbers to its left
    widths: list[float]
    size: float
    height: float  # an estimate

    @property
    def whole(self) -> bool:
        """Whether it is short enough to be kept on one page."""
        return self.height <= TALLEST_WHOLE


def parts(table: Table, room: float = WIDTH, any_font: bool = False) -> list[Part]:
    """The printed rows and columns. A table too wide for the page is continued under its naming columns.

    With `any_font`, words and numbers stay whole even where a wider font stands in for ours.
    """
    shown = [index for index, field in enumerate(table.fields) if field.printed]
    rows, right = table.rows[: table.printed], aligned_right(table)
    if not rows or not shown:
        return []
    texts = {i: [formatted(row[i], table.fields[i].format) for row in rows] for i in shown}
    indents = {shown[0]: 0.0} | {i: 1.5 * PADDING * (right[h] > right[i]) for h, i in pairwise(shown)}
    needs = {i: _needs(table.fields[i].heading, texts[i], right[i], any_font) for i in shown}

    def widths(columns: Sequence[int], size: float, which: int) -> list[float]:
        return [needs[i][which] * size + 2 * PADDING + indents[i] for i in columns]

    def part(columns: Sequence[int]) -> Part:
        size = next((size for size in SIZES if sum(widths(columns, size, 1)) <= room), SIZES[-1])
        least = widths(columns, size, 1 if sum(widths(columns, size, 1)) <= room else 0)
        fitted = fitted_widths(least, widths(columns, size, 2), room)
        rooms = {i: (width - 2 * PADDING) / size / TYPICAL for i, width in zip(columns, fitted, strict=True)}
        lines = (
            max(cell.count("\n") + ceil(_ems(cell) / rooms[i]) for i, cell in zip(columns, row, strict=True))
            for row in zip(*([table.fields[i].heading, *texts[i]] for i in columns), strict=True)
        )
        return Part(
            [table.fields[i].heading for i in columns],
            [list(row) for row in zip(*(texts[i] for i in columns), strict=True)],
            [right[i] for i in columns],
            [indents[i] for i in columns],
            [width * room / sum(fitted) for width in fitted],
            size,
            sum(count * 1.2 * size + PADDING for count in lines),
        )

    naming = shown[:2] if len(shown) > 2 and right[shown[0]] and not right[shown[1]] else shown[:1]
    rest = shown[len(naming) :]
    for count in range(1, len(rest) + 1):
        each = -(-len(rest) // count)
        groups = [naming + rest[start : start + each] for start in range(0, len(rest), each)]
        if each == 1 or all(sum(widths(group, SIZES[-1], 0)) <= room for group in groups):
            return [part(group) for group in groups]
    return [part(shown)]


def note(table: Table) -> str:
    """The table's note, and how many of its rows are left to the workbook."""
    printed = len(table.rows[: table.printed])
    if printed == len(table.rows):
        return table.note
    if not printed:
        return f"{table.note} The workbook has all {len(table.rows):,} rows.".strip()
    return f"{table.note} Rows shown: {printed:,} of {len(table.rows):,}; the workbook has all.".strip()


def _needs(heading: str, texts: Sequence[str], numbers: bool, any_font: bool) -> tuple[float, float, float]:
    """In ems: the least width of a column, a comfortable one, and that which wraps nothing."""
    longest, title = max(map(_ems, texts)), 1.06 * _ems(heading)
    regular, bold = WIDEST_FONT if any_font else (1.0, 1.06)
    words = [regular * _ems(word) for text in texts for word in text.split()]
    words += [bold * _ems(word) for word in heading.split()]
    least = max(
        min(max([1, *words]), LONGEST_IN_WORD if any_font else LONGEST_WORD),
        min(title / 4, 9),
        min(longest / 4, 9),
    )
    if numbers and any_font:
        least = max(least, DIGIT * max(len(word) for text in texts for word in text.split(" ")))
    comfortable = max(least, min(longest, 13), min(title / 2.5, 9))
    return least, comfortable, max(comfortable, longest, title)


@lru_cache(4096)
def _ems(text: str) -> float:
    """A generous estimate of the width, for the PDF's typeface and for Word's."""
    return sum(
        0.36
        if c in NARROW
        else 1.0
        if c in WIDE or c >= "\u2e80"
        else 0.72
        if c.isupper()
        else 0.58
        if c.islower()
        else DIGIT
        for c in plain(text)
    )
