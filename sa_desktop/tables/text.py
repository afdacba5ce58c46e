"""Delimited text to a grid."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import IO

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.tables import limits
from sa_desktop.tables.grid import Grid, GridBuilder
from sa_desktop.tables.request import Decimal, Question, Request, Separator
from sa_desktop.tables.spelling import TEXT, decimal_mark, meaning

SEPARATORS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
HEAD = 500_000  # bytes on which detection and the preview rest
_FIRST_BLOCK = 50_000  # holds the header, and so is read cell by cell
_BLOCK = 8_000_000
_BULK = 3_000_000  # from this size pandas' speed repays the time that it takes to import
_NARROW, _WIDE = ["utf_8", "cp1252", "latin_1"], ["utf_32", "utf_16", "utf_16_le"]  # by preference
_SPACED = re.compile(r"\"([^\"]*)\"|([^\s\[(]\S*(?: \[[^\]]*\]| \([^)]*\))?(?!\S)|\S+)")


def read_text(
    stream: IO[bytes], size: int, request: Request, progress: Progress, whole: bool
) -> tuple[Grid, Request, list[Question]]:
    """The grid, the request with what was detected, and what could not be."""
    limits.check_bytes(request.title, size, limits.MOST_TEXT_BYTES)
    start = stream.read(HEAD)
    stream.seek(0)
    if request.encoding == "auto":
        request = replace(request, encoding=_encoding(start, size))
    newline = "\n" if b"\n" in start else None  # translating line ends is slow, and pandas needs none of it
    try:
        with io.TextIOWrapper(stream, request.encoding, newline=newline) as text:
            head = _unix(_block(text, HEAD, request.title)).removeprefix("\ufeff")
            if "\0" in head.rstrip("\0"):
                raise Refusal("unreadable", f"{request.title} is not a table.", "Export it as CSV or xlsx.")
            request, questions = _dialect(head, request)
            reader = _Reader(request)
            if whole and _may_be_too_large(head, size, reader.separator):
                _check_size(text, head, reader)
                text.seek(0)
                _block(text, HEAD, request.title)
            if whole and size > _BULK:
                top = io.StringIO(head)
                reader.add_cells(_block(top, _FIRST_BLOCK, request.title))
                size_of_block = _BLOCK * (1 + min(7, reader.builder.width // 1000))  # pandas is slow a column
                block = top.read() + _block(text, size_of_block, request.title)
                while block:
                    reader.add_bulk(block)
                    progress(min(1, stream.tell() / size), f"Reading {request.title}")
                    block = _block(text, size_of_block, request.title)
            else:
                reader.add_cells(head + text.read() if whole else head)
            return reader.grid(complete=not text.read(1)), request, questions
    except (UnicodeError, LookupError) as error:
        problem = f"{request.title} cannot be read in the encoding “{request.encoding}”."
        raise Refusal("bad-encoding", problem, "Choose its encoding, such as utf-8 or cp1252.") from error
    except csv.Error as error:
        problem = f"{request.title} has a cell of over 100,000 characters."
        raise Refusal("unreadable", problem, "Check its separator and its quotation marks.") from error


class _Reader:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.separator = SEPARATORS[request.separator]
        self.builder = GridBuilder(request.title)
        self.lengths: list[Ints] = []

    def grid(self, complete: bool) -> Grid:
        return self.builder.grid(self.request.decimal, np.concatenate(self.lengths), complete)

    def add_cells(self, block: str) -> None:
        rows = list(self.split(_unix(block)))
        self.builder.add_rows([self._numbers(row) for row in rows])
        self.lengths.append(np.array([len(row) for row in rows], int))

    def add_bulk(self, block: str) -> None:
        """The same as `add_cells`, several times faster where the rows are regular."""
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
        if frame is None or irregular or (quoted and len(frame) != len(_lines(block))):
            return self._add_halves(block)
        codes = None
        if wordy := [j for j, dtype in enumerate(frame.dtypes.tolist()) if dtype.kind not in "fiu"]:
            codes = np.zeros(frame.shape, np.int32, order="F")
            for j in wordy:
                which, distinct = pd.factorize(frame[j])
                cells = [*self._numbers([str(cell) for cell in distinct.tolist()]), ""]
                codes[:, j] = np.array([self.builder.code(c) if type(c) is str else 0 for c in cells])[which]
                frame[j] = np.array([math.nan if type(c) is str else c for c in cells])[which]
        values = frame.to_numpy(float)
        lengths = np.full(len(values), values.shape[1])
        open_ended = np.isnan(values[:, -1]) & (True if codes is None else codes[:, -1] == 0)
        if open_ended.any():
            lines = _lines(block)
            lengths[open_ended] = [self._length(lines[i]) for i in np.flatnonzero(open_ended)]
        self.builder.add_block(values, codes)
        self.lengths.append(lengths)
        return None

    def split(self, block: str) -> Iterator[list[str]]:
        lines = _lines(block)
        if self.separator == " " or '"' not in block:
            yield from (_split(line, self.separator) for line in lines)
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
        first = _block(rest, len(block) // 2, self.request.title)
        if len(block) < 10 * _FIRST_BLOCK or len(first) == len(block):
            self.add_cells(block)
        else:
            self.add_bulk(first)
            self.add_bulk(rest.read())

    def _length(self, line: str) -> int:
        return len(line.split()) if self.separator == " " else line.count(self.separator) + 1

    def _numbers(self, cells: Sequence[str]) -> Sequence[float | str]:
        """Plain numbers as such. Every other spelling is left to `spelling.meaning`."""
        foreign, mark = (".", ",") if self.request.decimal == "comma" else (",", ".")

        def number(cell: str) -> float | str:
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


def _encoding(head: bytes, size: int) -> str:
    from charset_normalizer import from_bytes

    wide = head.count(b"\0") > len(head) / 8
    whole_lines = head if size <= HEAD or wide else head[: head.rfind(b"\n") + 1]
    fitting = from_bytes(whole_lines, cp_isolation=_WIDE if wide else _NARROW, threshold=1)
    return min((match.encoding for match in fitting), key=(_NARROW + _WIDE).index, default="utf_8").replace(
        "_", "-"
    )


def _block(text: IO[str], size: int, title: str) -> str:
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


def _unix(block: str) -> str:
    return block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block


def _lines(block: str) -> list[str]:
    return _unix(block).removesuffix("\n").split("\n")


def _split(line: str, separator: str) -> list[str]:
    if separator != " ":
        return (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if '"' in line
            else line.split(separator)
        )
    if '"' in line or "[" in line or "(" in line:
        return [quoted or bare for quoted, bare in _SPACED.findall(line)]
    return line.split()


def _may_be_too_large(head: str, size: int, separator: str) -> bool:
    lines, scale = head.count("\n"), 2 * size / HEAD
    return lines * scale > limits.MOST_REALIZATIONS or head.count(separator) * scale > limits.MOST_CELLS


def _check_size(text: IO[str], head: str, reader: _Reader) -> None:
    """Counts the lines of a large file, so that one past the limits is refused before it fills the memory."""
    rows, title = head.count("\n"), reader.request.title
    columns = max(len(_split(line, reader.separator)) for line in _lines(head)[-3:])
    while block := text.read(_BLOCK):
        rows += block.count("\n")
        limits.check_extent(title, rows, columns)


def _dialect(head: str, request: Request) -> tuple[Request, list[Question]]:
    lines = [line for line in _lines(head) if line.strip()]
    some = [line[:1000] for line in lines[:: max(1, len(lines) // 20)] if not line.startswith("!")]
    questions = []
    if request.separator == "auto":
        request = replace(request, separator=_separator(some))
        if len(lines) > 1 and all(
            re.fullmatch(r"\s*[-+]?\d+(,\d+([eE][-+]?\d+)?)?\s*", line) for line in lines[1:]
        ):
            if "," not in lines[0] or not all("," in line for line in lines):
                request = replace(request, separator="semicolon")  # one column, with decimal commas
            elif not re.search("[a-zA-DF-Z]", lines[0]):
                text = f"“{lines[0]}” in {request.title} may be two numbers, or one with a decimal comma."
                questions.append(Question("separator", text, ("comma", "semicolon")))
    if request.decimal == "auto":
        separator = SEPARATORS[request.separator]
        mark, doubtful = decimal_mark(cell.strip() for line in some for cell in _split(line, separator))
        if doubtful and ("," in doubtful or separator == ";" or mark != "auto"):  # look further before asking
            mark, doubtful = decimal_mark(cell.strip() for line in lines for cell in _split(line, separator))
            questions += decimal_question(doubtful, request)
        usual: Decimal = "comma" if separator == ";" and "." not in doubtful else "point"
        request = replace(request, decimal=usual if mark == "auto" else mark)
    return request, questions


def decimal_question(doubtful: str, request: Request) -> list[Question]:
    text = f"“{doubtful}” in {request.title} may have a decimal mark or a thousands separator."
    return [Question("decimal", f"{text} Which is the decimal mark?", ("point", "comma"))] if doubtful else []


def _separator(lines: list[str]) -> Separator:
    """The one that cuts the most lines into the largest share of values."""

    def score(name: Separator) -> float:
        rows = [row for line in lines if len(row := _split(line, SEPARATORS[name])) > 1]
        cells = [cell.strip() for row in rows for cell in row[:8] if cell.strip()]
        if not cells or len(rows) < len(lines) / 3:
            return 0
        values = sum(meaning(cell, "point")[0] != TEXT and not cell.endswith(",") for cell in cells)
        # Commas and spaces also occur inside cells, so they must do clearly better than the others.
        return (0.01 + values / len(cells)) * len(rows) * {"comma": 0.4, "space": 0.35}.get(name, 1)

    best = max(SEPARATORS, key=score)
    return best if score(best) else "comma"
