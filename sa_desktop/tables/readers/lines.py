"""Lines of text to cells, once their separator and decimal mark are known."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.tables import limits
from sa_desktop.tables.layout.grid import Grid, GridBuilder
from sa_desktop.tables.readers import fixed_width
from sa_desktop.tables.request import Request, Separator

SEPARATORS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
FIRST_BLOCK = 50_000  # holds the header, and so is read cell by cell
BLOCK = 8_000_000
_STREAM_BLOCK = 2_000_000
_WIDE = 200  # columns; with fewer, reading between headings costs more calls than it saves
_HEADINGS = re.compile(r"\n((?:(?:[!(A-Za-z].*|\r?)\n){2,})")  # between blocks of numbers
_SPACED = re.compile(r"\"([^\"]*)\"|([^\s\[(]\S*(?: \[[^\]]*\]| \([^)]*\))?(?!\S)|\S+)")


class LineReader:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.separator = SEPARATORS[request.separator]
        self.builder = GridBuilder(request.title)
        self.lengths: list[Ints] = []
        self._margins: tuple[int, int] | None = None if self.separator == " " else (0, 0)
        self._gaps = False  # whether columns of numbers have had empty cells

    @property
    def block_size(self) -> int:
        """Column by column, pandas has a fixed cost for each, so the blocks are longer."""
        return _STREAM_BLOCK if self._margins else BLOCK * (1 + min(7, self.builder.width // 1000))

    def grid(self, complete: bool) -> Grid:
        return self.builder.grid(self.request.decimal, np.concatenate(self.lengths), complete)

    def add_cells(self, block: str) -> None:
        block = unix(fixed_width.separated(block) if self.separator == " " else block)
        rows = list(self.split(block))
        if not self.builder.height:
            rows = fixed_width.with_headings_in_place(lines_of(block), rows, self.separator == " ")
        self.builder.add_rows([self._numbers(row) for row in rows])
        self.lengths.append(np.array([len(row) for row in rows], int))

    def add_bulk(self, block: str) -> None:
        """The same as `add_cells`, several times faster where the rows are regular."""
        if self._margins and self._add_stream(block, *self._margins):
            return
        parts = _HEADINGS.split(block) if self.builder.width > _WIDE and '"' not in block else []
        if len(parts) > 1 and sum(part.count("\n") for part in parts[1::2]) < block.count("\n") / 4:
            for place, part in enumerate(parts):  # or the headings would make every column one of words
                if place % 2:
                    self.add_cells(part)
                elif part or place < len(parts) - 1:
                    self.add_bulk(part + "\n" * (place < len(parts) - 1))
        else:
            self._add_columns(fixed_width.separated(block) if self.separator == " " else block)

    def _add_stream(self, block: str, left: int, right: int) -> bool:
        """Adds the block if it has only numbers between so many columns at its left and its right."""
        if any(mark in block for mark in '"\0\x1f'):
            return False
        lines = [line.rstrip(b"\r\n") for line in io.BytesIO(block.encode())]
        separator, outer = self.separator.encode(), []
        for row, line in enumerate(lines if left or right else ()):
            *before, rest = line.split(separator, left)
            lines[row], *after = rest.rsplit(separator, right)
            outer.append(before + after)
        if any(len(cells) < left + right for cells in outer) or (inner := self._stream(lines)) is None:
            return False
        columns = [self._numbers([cell.decode() for cell in cells]) for cells in zip(*outer, strict=True)]
        margins, codes = self.builder.cells(columns)
        margins, codes = margins.reshape(-1, len(lines)).T, codes.reshape(-1, len(lines)).T
        values = np.hstack([margins[:, :left], inner, margins[:, left:]]) if outer else inner
        self.builder.add_block(values, np.r_[:left, values.shape[1] - right : values.shape[1]], codes)
        self.lengths.append(np.full(len(values), values.shape[1]))
        return True

    def _stream(self, lines: list[bytes]) -> Floats | None:
        """The numbers of equally long lines. As one long column, pandas reads them in half the time."""
        import pandas as pd

        end = f"{self.separator}inf{self.separator}".encode()  # marks the end of each line
        try:
            numbers = pd.read_csv(
                io.BytesIO(end.join([*lines, b""])),
                sep="\x1f",
                lineterminator=self.separator,
                decimal="," if self.request.decimal == "comma" else ".",
                header=None,
                names=["cell"],
                dtype=float,
                keep_default_na=False,
                na_values=[""],
                na_filter=self._gaps,
                skip_blank_lines=False,
            )["cell"].to_numpy()
        except ValueError:
            return None
        if len(numbers) % len(lines) or np.count_nonzero(np.isinf(numbers)) != len(lines):
            return None
        table = numbers.reshape(len(lines), -1)
        return table[:, :-1] if np.isinf(table[:, -1]).all() else None

    def _add_columns(self, block: str) -> None:
        import pandas as pd

        comma, quoted = self.request.decimal == "comma", '"' in block
        try:
            frame = pd.read_csv(
                io.BytesIO(block.encode()),
                sep=r"\s+" if self.separator == " " else self.separator,
                decimal="," if comma else ".",
                header=None,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=quoted,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            frame = None
        irregular = "\0" in block or (self.separator == " " and ("[" in block or "(" in block))
        if frame is None or irregular or (quoted and len(frame) != len(lines_of(block))):
            return self._add_halves(block)
        textual = [j for j, dtype in enumerate(frame.dtypes.tolist()) if dtype.kind not in "fiu"]
        codes = np.zeros((len(frame), len(textual)), np.int32, order="F")
        for j, its_codes in zip(textual, codes.T, strict=True):
            which, distinct = pd.factorize(frame[j])
            cells = [*self._numbers([str(cell) for cell in distinct.tolist()]), ""]
            its_codes[:] = np.array([self.builder.code(c) if type(c) is str else 0 for c in cells])[which]
            frame[j] = np.array([math.nan if type(c) is str else c for c in cells])[which]
        self._margins = None if quoted else self._margins and _margins(self._margins, textual, frame.shape[1])
        values = frame.to_numpy(float)
        self._gaps = self._gaps or bool(np.delete(np.isnan(values).any(axis=0), textual).any())
        lengths = np.full(len(values), values.shape[1])
        open_ended = np.isnan(values[:, -1]) & (codes[:, -1] == 0 if frame.shape[1] - 1 in textual else True)
        if open_ended.any():
            lines = lines_of(block)
            lengths[open_ended] = [self._length(lines[i]) for i in np.flatnonzero(open_ended)]
        self.builder.add_block(values, np.array(textual, int), codes)
        self.lengths.append(lengths)
        return None

    def split(self, block: str) -> Iterator[list[str]]:
        lines = lines_of(block)
        if self.separator == " " or '"' not in block:
            yield from (split_line(line, self.separator) for line in lines)
            return
        reader = csv.reader(io.StringIO(block), delimiter=self.separator, skipinitialspace=True)
        before, unpaired = 0, block.count('"') % 2
        for row in reader:
            if reader.line_num - before > (1 if unpaired and reader.line_num == len(lines) else 20):
                place = f"line {self.builder.height + before + 1:,} of {self.request.title}"
                raise Refusal("open-quote", f"A quotation mark on {place} is never closed.", "Remove it.")
            before = reader.line_num
            yield row

    def _add_halves(self, block: str) -> None:
        """Narrows down on the irregular lines."""
        rest = io.StringIO(block)
        first = read_block(rest, len(block) // 2, self.request.title)
        if len(block) < 10 * FIRST_BLOCK or len(first) == len(block):
            self.add_cells(block)
        else:
            self._add_columns(first)
            self._add_columns(rest.read())

    def _length(self, line: str) -> int:
        return len(line.split()) if self.separator == " " else line.count(self.separator) + 1

    def _numbers(self, cells: Sequence[str]) -> Sequence[float | str]:
        """Plain numbers as such. Every other spelling is left to `cells.meaning`."""
        foreign, mark = (".", ",") if self.request.decimal == "comma" else (",", ".")

        def number(cell: str) -> float | str:
            if cell[:1] in "#":
                return cell
            try:
                value = float(cell.replace(mark, ".").replace("D", "E"))
            except ValueError:
                return cell
            return value if value - value == 0 and "_" not in cell and foreign not in cell else cell

        if mark == "." and "_" not in "".join(cells):
            with suppress(ValueError):
                if math.isfinite(sum(row := list(map(float, cells)))):
                    return row
        return list(map(number, cells))


def _margins(known: tuple[int, int], textual: list[int], width: int) -> tuple[int, int] | None:
    """How many columns at each end take in those with words, if that is few: ids and results stand there."""
    left = max([known[0], *(j + 1 for j in textual if j < width / 2)])
    right = max([known[1], *(width - j for j in textual if j >= width / 2)])
    return (left, right) if left + right <= width / 50 else None


def read_block(text: IO[str], size: int, title: str) -> str:
    """Whole lines of about this size, not ending inside quotation marks."""
    block = text.read(size) + (end := text.readline(limits.MOST_LINE_BYTES))
    if len(end) == limits.MOST_LINE_BYTES:
        raise limits.too_large(title, f"has a line of over {limits.MOST_LINE_BYTES:,} characters")
    if '"' in block and block.count('"') % 2:
        for _ in range(20):
            block += (line := text.readline(limits.MOST_LINE_BYTES // 20))
            if line.count('"') % 2:
                break
    return block


def unix(block: str) -> str:
    return block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block


def lines_of(block: str) -> list[str]:
    return unix(block).removesuffix("\n").split("\n")


def split_line(line: str, separator: str) -> list[str]:
    if separator != " ":
        return (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if '"' in line
            else line.split(separator)
        )
    if '"' in line or "[" in line or "(" in line:
        return [quoted or bare for quoted, bare in _SPACED.findall(line)]
    return line.split()
