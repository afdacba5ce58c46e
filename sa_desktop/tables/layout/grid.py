"""The cells of a file or sheet, before anything is known of its layout."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Array, Flags, Floats, Ints
from sa_desktop.core.notices import Notice
from sa_desktop.tables import limits
from sa_desktop.tables.layout.cells import EMPTY, FLAG, MISSING, NUMBER, meaning
from sa_desktop.tables.request import Decimal, address, letters
from sa_desktop.tables.wording import spelled

_PREAMBLE = 40
_GUARDED = re.compile(r"^'(?=\s*[-+=@])")  # keeps Excel from taking text as a formula


@dataclass(frozen=True)
class Grid:
    """A cell that is not a plain number has a code: its position in `words` and `units`."""

    values: Floats
    kinds: Ints
    codes: Ints
    words: Sequence[str]
    units: Sequence[str]
    decimal: Decimal
    lengths: Ints | None = None  # how many cells each line of a text file has
    complete: bool = True  # or only the top of the file
    transposed: bool = False
    hidden_rows: tuple[int, ...] = ()
    hidden_columns: tuple[int, ...] = ()
    notices: tuple[Notice, ...] = ()  # what reading the file has found

    def numeric(self, rows: slice | Ints, columns: slice = slice(None)) -> Flags:
        kinds = self.kinds[:, columns][rows]
        return (kinds >= NUMBER) & (kinds <= FLAG)

    def transpose(self) -> Grid:
        """Rows for columns."""
        return replace(
            self,
            values=self.values.T,
            kinds=self.kinds.T,
            codes=self.codes.T,
            transposed=True,
            hidden_rows=self.hidden_columns,
            hidden_columns=self.hidden_rows,
        )

    def text(self, row: int, column: int) -> str:
        if self.codes[row, column] or self.kinds[row, column] == EMPTY:
            return self.words[self.codes[row, column]]
        return spelled(self.values[row, column])

    def texts(self, rows: int | Ints, columns: int | Ints) -> list[str]:
        """Along one row or one column."""
        cells = zip(self.codes[rows, columns].tolist(), self.values[rows, columns].tolist(), strict=True)
        return [self.words[code] if code or value != value else spelled(value) for code, value in cells]

    def row_text(self, row: int) -> str:
        """The row's cells with spaces between them; empty past the end."""
        filled = np.flatnonzero(self.kinds[row : row + 1])
        return " ".join(self.texts(row, filled)) if len(filled) else ""

    def row_starting(self, start: str) -> int | None:
        """The first of the top rows, where a format's preamble stands, whose first cell starts so."""
        rows = range(min(len(self.kinds), _PREAMBLE) if self.kinds.size else 0)
        return next((row for row in rows if self.text(row, 0).startswith(start)), None)

    def address(self, row: int, column: int) -> str:
        return address(column, row) if self.transposed else address(row, column)

    def line(self, row: int) -> str:
        """What a spreadsheet calls this row of ours."""
        return letters(row) if self.transposed else str(row + 1)


class GridBuilder:
    """Collects blocks of rows. Each distinct word is kept, and later interpreted, once."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.height = self.width = 0
        self._codes = {"": 0}
        self._blocks: list[tuple[int, int, Floats, Ints, Ints]] = []

    @property
    def words(self) -> list[str]:
        return list(self._codes)

    def code(self, word: str) -> int:
        if (known := self._codes.get(word)) is not None:
            return known
        if not (word.isascii() and word.isprintable()):
            visible = (c for c in " ".join(word.split()) if unicodedata.category(c) not in ("Cc", "Cs"))
            word = unicodedata.normalize("NFC", "".join(visible)).strip("\ufeff\u200b\u200e\u200f\uffff")
        word = _GUARDED.sub("", word) if word[:1] == "'" else word
        return self._codes.setdefault(word.strip(), len(self._codes))

    def add_rows(self, rows: Sequence[Sequence[float | str]], top: int | None = None, left: int = 0) -> None:
        limits.check_extent(self.title, self.height + len(rows), left + max(map(len, rows), default=0))
        values, codes = self.cells(rows)
        textual = np.flatnonzero(codes.any(axis=0))
        self.add_block(values, textual, codes[:, textual], top, left)

    def cells(self, rows: Sequence[Sequence[float | str]]) -> tuple[Floats, Ints]:
        """The numbers in these rows, and the codes of their words."""
        width = max(map(len, rows), default=0)
        values, codes = np.full((len(rows), width), math.nan), np.zeros((len(rows), width), np.int32)
        for i, row in enumerate(rows):
            if str in set(map(type, row)):
                codes[i, : len(row)] = [self.code(cell) if type(cell) is str else 0 for cell in row]
                row = [math.nan if type(cell) is str else cell for cell in row]
            values[i, : len(row)] = row
        return values, codes

    def add_block(
        self, values: Floats, textual: Ints, codes: Ints, top: int | None = None, left: int = 0
    ) -> None:
        """`codes` has a column for each of the block's `textual` columns."""
        top = max(self.height, top or 0)
        self.height, self.width = top + len(values), max(self.width, left + values.shape[1])
        limits.check_extent(self.title, self.height, self.width)
        self._blocks.append((top, left, values, textual, codes))

    def grid(self, decimal: Decimal, lengths: Ints | None = None, complete: bool = True) -> Grid:
        words, shape = self.words, (self.height, self.width)
        read = [(EMPTY, math.nan, ""), *(meaning(word, decimal) for word in words[1:])]
        word_kinds, word_values = np.array([r[0] for r in read], np.int8), np.array([r[1] for r in read])
        values, kinds = np.empty(shape, order="F"), np.zeros(shape, np.int8, order="F")
        codes: Array = np.zeros(shape, np.int32, order="F")
        bottom = self.height
        while self._blocks:
            top, left, block, textual, its_codes = self._blocks.pop()
            if block.shape != (bottom - top, self.width):
                values[top:bottom] = math.nan
            bottom = top
            place = np.s_[top : top + len(block), left : left + block.shape[1]]
            values[place] = block
            kinds[place] = finite = np.isfinite(block)
            if finite.size - np.count_nonzero(finite) > np.count_nonzero(np.isnan(block[:, textual])):
                kinds[place][np.isinf(block)] = MISSING
            rows, which = np.nonzero(its_codes)
            where = rows, textual[which]
            codes[place][where] = found = its_codes[rows, which]
            values[place][where], kinds[place][where] = word_values[found], word_kinds[found]
        values[:bottom] = math.nan
        return Grid(values, kinds, codes, words, [r[2] for r in read], decimal, lengths, complete)
