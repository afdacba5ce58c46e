"""Telling rows of data from rows of words."""

from itertools import pairwise

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.tables.layout.cells import EMPTY, MISSING, NUMBER, QUANTITY, TEXT, is_unit
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.layout.headers import Header
from sa_desktop.tables.vocabulary import RUN_LABEL


class Rows:
    """What each row holds in the columns that are mostly numbers."""

    def __init__(self, grid: Grid, columns: slice, top: int, bottom: int | None) -> None:
        self.grid, self.kinds, self.codes = grid, grid.kinds[:, columns], grid.codes[:, columns]
        self.values = grid.values[:, columns]
        numeric, text = grid.numeric(slice(None), columns), self.kinds == TEXT
        inside = np.zeros(len(text), bool)
        inside[top : None if bottom is None else bottom + 1] = True
        counts, textual = numeric.sum(axis=0, dtype=np.uint32), text.any(axis=1)
        among_numbers = text[textual & numeric.any(axis=1)].sum(axis=0)
        self.numeric_columns = (counts > 0) & (counts >= among_numbers)
        self.width = int((self.numeric_columns & (counts >= counts.max(initial=0) / 4)).sum())
        self.numbers = (numeric & self.numeric_columns).sum(axis=1, dtype=np.int32)
        self.words = np.zeros(len(text), np.int32)
        self.words[textual] = (text[textual] & self.numeric_columns).sum(axis=1)
        self.filled: Flags = (self.kinds.max(axis=1, initial=EMPTY) != EMPTY) & inside
        self.data: Flags = (self.numbers > 0) & (self.numbers >= self.words) & inside
        for row in np.flatnonzero(self.data & (self.words > 0))[:50]:  # a row of units may hold ones
            ones = (self.values[row][numeric[row]] == 1).all()
            units = ones and all(
                is_unit(grid.words[code]) for code in self.codes[row][text[row] & self.numeric_columns][-1:]
            )
            self.data[row] = not (units and row and self.words[row - 1] > self.numbers[row - 1])

    def blocks(self) -> list[Ints]:
        """The stretches of data, with all rows inside them, that new headers divide."""
        data = np.flatnonzero(self.data)
        if not len(data):
            return []
        starts, seen = [0], {self.codes[row].tobytes() for row in range(data[0])[-8:]}
        for gap in np.flatnonzero(np.diff(data) > 1):
            between = range(data[gap] + 1, data[gap + 1])[-8:]
            if any(self._heads(row) and self.codes[row].tobytes() not in seen for row in between):
                starts.append(int(gap) + 1)
                seen = {self.codes[row].tobytes() for row in between}
        ends = [(data[start], data[end - 1]) for start, end in pairwise([*starts, len(data)])]
        return [first + np.flatnonzero(self.filled[first : last + 1]) for first, last in ends]

    def with_failures(self, body: Ints) -> Ints:
        """With the runs at either end that have no number at all."""
        first, last = body[0], body[-1]
        while first > 0 and self._failed(first - 1):
            first -= 1
        while last + 1 < len(self.filled) and self._failed(last + 1):
            last += 1
        return np.concatenate([np.arange(first, body[0]), body, np.arange(body[-1] + 1, last + 1)])

    def without_remarks(self, body: Ints, header: Header) -> Ints:
        """Without repeats of the header, and without lines of text across the table."""
        headings = {self.codes[row].tobytes() for row in header.rows if self.codes[row].any()}

        def is_remark(row: int) -> bool:
            first = self.grid.words[self.codes[row, np.argmax(self.kinds[row] != EMPTY)]]
            comment = first.startswith(("#", "!", "//")) and self.words[row] > 0
            lone = (self.kinds[row] != EMPTY).sum() == 1 and self.words[row] == 1 and self.width > 1
            return comment or lone or self.codes[row].tobytes() in headings

        return np.setdiff1d(body, [row for row in body[~self.data[body]] if is_remark(row)], True)

    def holds_values(self, column: int) -> bool:
        """Rather than the labels of rows."""
        kinds, values = self.kinds[self.data, column], self.values[self.data, column]
        return bool(np.mean(kinds == QUANTITY) > 0.5 or (values[kinds == NUMBER] % 1).any())

    def _heads(self, row: int) -> bool:
        words = self.codes[row][(self.kinds[row] == TEXT) & self.numeric_columns]
        return len(set(words.tolist())) >= max(min(2, self.width), self.width / 2) and not self.numbers[
            row
        ] > len(words)

    def _failed(self, row: int) -> bool:
        if not self.filled[row] or self.words[row] or self.numbers[row]:
            return False
        words = [self.grid.words[code] for code in self.codes[row] if code]
        marked = (self.kinds[row] == MISSING).any() and any(word.strip("-–—") for word in words)
        return marked or any(map(RUN_LABEL.fullmatch, words))
