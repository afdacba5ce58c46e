"""Where the table is in a grid: which way it runs, and which rows are names, units, data and statistics."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.grid import Grid
from sa_desktop.tables.headers import Header, find_header, is_numeric_header
from sa_desktop.tables.orientation import oriented
from sa_desktop.tables.request import Question, Request, cell_index, line_index
from sa_desktop.tables.spelling import EMPTY, MISSING, NUMBER, QUANTITY, TEXT
from sa_desktop.tables.vocabulary import RUN_LABEL, STATISTIC


@dataclass(frozen=True)
class Layout:
    """Positions in `grid`, which is turned so that realizations run down."""

    grid: Grid
    header: Header
    rows: Ints
    columns: Ints
    statistics: dict[int, str] = field(default_factory=dict)  # the label of each such row
    skipped: tuple[int, ...] = ()  # other rows with content: titles, remarks, further tables
    questions: tuple[Question, ...] = ()


def find_layout(grid: Grid, request: Request) -> Layout:
    grid, questions = oriented(grid, request)
    top, left = _corner(grid, request.first_cell) or (None, 0)
    bottom, right = _corner(grid, request.last_cell) or (None, grid.kinds.shape[1])
    named = [line_index(row) for row in (request.names_row, request.units_row) if row not in ("auto", "none")]
    rows = _Rows(grid, slice(left, right + 1), max([top or 0, *(row + 1 for row in named)]), bottom)
    blocks = rows.blocks()
    if not blocks:
        cause = "has no rows of numbers" if rows.filled.any() else "is empty"
        raise Refusal(
            "no-table", f"{request.title} {cause}.", "Check the sheet and the separator, or export it again."
        )
    if top is None and not named:
        body = max(blocks, key=lambda block: rows.numbers[block].sum())
        questions += _rivals(rows, blocks, body, request)
    else:
        body = blocks[0]
    if bottom is not None:
        body = np.flatnonzero(rows.filled & (np.arange(len(rows.filled)) >= body[0]))
    body = rows.with_failures(body)
    if top is not None:
        body = np.union1d(body, top + np.flatnonzero(rows.filled[top : body[0]]))
    statistics = _statistics(rows, body, top is None, bottom is None and grid.complete)
    body = body[~np.isin(body, list(statistics))]
    used = left + np.flatnonzero((grid.kinds[body[0] : body[-1] + 1, left : right + 1] != EMPTY).any(axis=0))
    header = find_header(grid, request, min([body[0], *statistics]), used, rows.numbers)
    if (
        header.names is None
        and request.names_row == "auto"
        and top is None
        and is_numeric_header(grid, body, used)
    ):
        header, body = Header(int(body[0])), body[1:]
    body = rows.without_remarks(body, header)
    if header.names is not None:
        used = np.union1d(used, left + np.flatnonzero(grid.kinds[header.names, left : right + 1] != EMPTY))
    told = [*body, *statistics, *header.rows]
    skipped = np.setdiff1d(np.flatnonzero((grid.kinds != EMPTY).any(axis=1)), told)
    return Layout(grid, header, body, used, statistics, tuple(skipped.tolist()), tuple(questions))


class _Rows:
    """What each row holds in the columns that are mostly numbers."""

    def __init__(self, grid: Grid, columns: slice, top: int, bottom: int | None) -> None:
        self.grid, self.kinds, self.codes = grid, grid.kinds[:, columns], grid.codes[:, columns]
        self.values = grid.values[:, columns]
        numeric, text = grid.numeric[:, columns], self.kinds == TEXT
        inside = np.zeros(len(text), bool)
        inside[top : None if bottom is None else bottom + 1] = True
        counts = numeric.sum(axis=0, dtype=np.int32)
        self.numeric_columns = (counts > 0) & (
            counts >= text[numeric.any(axis=1)].sum(axis=0, dtype=np.int32)
        )
        self.width = int((self.numeric_columns & (counts >= counts.max(initial=0) / 4)).sum())
        self.numbers = (numeric & self.numeric_columns).sum(axis=1, dtype=np.int32)
        self.words = (text & self.numeric_columns).sum(axis=1, dtype=np.int32)
        self.filled: Flags = (self.kinds != EMPTY).any(axis=1) & inside
        self.data: Flags = (self.numbers > 0) & (self.numbers >= self.words) & inside
        for row in np.flatnonzero(self.data & (self.words > 0))[:50]:  # a row of units may hold ones
            numbers = self.values[row][numeric[row]]
            self.data[row] = not (
                row and self.words[row - 1] > self.numbers[row - 1] and (numbers == 1).all()
            )

    def blocks(self) -> list[Ints]:
        """The stretches of data, with all rows inside them, that new headers divide."""
        data = np.flatnonzero(self.data)
        if not len(data):
            return []
        starts, seen = [0], {self.codes[row].tobytes() for row in range(data[0])[-8:]}
        for gap in np.flatnonzero(np.diff(data) > 1):
            between = range(data[gap] + 1, data[gap + 1])[-8:]
            if any(self._heads(row) and self.codes[row].tobytes() not in seen for row in between):
                starts.append(gap + 1)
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


def _corner(grid: Grid, cell: str) -> tuple[int, int] | None:
    if cell == "auto":
        return None
    row, column = cell_index(cell)
    return (column, row) if grid.turned else (row, column)


def _rivals(rows: _Rows, blocks: list[Ints], body: Ints, request: Request) -> list[Question]:
    """Asks which table is meant where another could be one of realizations too."""

    def could_be(block: Ints) -> bool:
        labelled = sum(bool(_statistic_label(rows, row, block)) for row in block[:40])
        wide = np.median(rows.numbers[block]) >= max(2, rows.width / 2)
        return len(block) >= 10 and wide and labelled < min(len(block), 40) / 2

    tables = [block for block in blocks[:20] if block is body or could_be(block)]
    cells = tuple(rows.grid.address(t[0], int(np.argmax(rows.kinds[t[0]] != EMPTY))) for t in tables)
    text = f"{request.title} holds {len(tables)} tables. At which cell do the realizations start?"
    return [Question("first_cell", text, cells)] if len(tables) > 1 else []


def _statistics(rows: _Rows, body: Ints, above: bool, below: bool) -> dict[int, str]:
    """The rows at either end of the table that sum it up."""
    found: dict[int, str] = {}
    for end in (body[:-1] if above else (), body[:0:-1] if below else ()):
        for row in end[:200]:
            if not (label := _statistic_label(rows, row, body)) and rows.numbers[row]:
                break
            found |= {int(row): label} if label else {}
    if below and len(body) > 5:
        gaps = np.flatnonzero(np.diff(body) > 1)
        apart = len(gaps) and len(body) - gaps[-1] <= min(30, len(body) / 3)
        tail = body[gaps[-1] + 1 :] if apart else body[-1:]
        rest = body[(body < tail[0]) & ~np.isin(body, list(found))]
        if len(rest) > 3 and (
            (apart and found.keys() & set(tail)) or _sums_up(rows, tail, rest, bool(apart))
        ):
            for row in tail[rows.numbers[tail] > 0]:
                labels = rows.codes[row][rows.kinds[row] == TEXT]
                found.setdefault(
                    int(row), rows.grid.words[labels[0]] if len(labels) else f"row {rows.grid.line(row)}"
                )
    return dict(sorted(found.items())) if len(found) < len(body) else {}


def _statistic_label(rows: _Rows, row: int, body: Ints) -> str:
    """Not a level of a category that is named "max", nor a value in a column of percentages."""
    for column in np.flatnonzero(np.isin(rows.kinds[row], (TEXT, QUANTITY)))[:20]:
        code = rows.codes[row, column]
        if STATISTIC.fullmatch(word := rows.grid.words[code]):
            among_values = (
                rows.kinds[row, column] == QUANTITY and np.mean(rows.kinds[body, column] == QUANTITY) > 0.5
            )
            if not among_values and np.count_nonzero(rows.codes[body, column] == code) <= 2:
                return word
    return ""


def _sums_up(rows: _Rows, tail: Ints, rest: Ints, apart: bool) -> bool:
    """Whether one of the last rows is the mean or the sum of the others, whatever its label."""
    plain = (rows.kinds[tail] == NUMBER).any(axis=0)
    values = rows.values[:, np.flatnonzero(plain)[-20:]]
    with np.errstate(all="ignore"):
        known = np.isfinite(values[rest]).sum(axis=0)
        sums, spread = (
            np.nansum(values[rest], axis=0),
            np.fmax.reduce(values[rest]) - np.fmin.reduce(values[rest]),
        )
        varied = [len(np.unique(column[:200])) > 10 for column in values[rest].T] & (spread > 0)
        close = np.abs(values[tail, None] - [sums, sums / known]) <= (1e-3 if apart else 1e-5) * spread
    return bool(varied.sum() > 1 and (close[..., varied].mean(axis=-1) > 0.6).any())
