"""Delimited text to a grid."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from typing import IO

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.tables import limits
from sa_desktop.tables.layout.cells import TEXT, decimal_mark, meaning
from sa_desktop.tables.readers.lines import (
    BLOCK,
    FIRST_BLOCK,
    SEPARATORS,
    LineReader,
    lines_of,
    read_block,
    split_line,
    unix,
)
from sa_desktop.tables.readers.reader import Cells, FileFormat
from sa_desktop.tables.readers.truncation import without_cut_cell
from sa_desktop.tables.request import Decimal, Question, Request, Separator
from sa_desktop.tables.vocabulary import CLOCK

HEAD = 500_000  # bytes on which detection and the preview rest
_BULK = 3_000_000  # from this size pandas saves more time than importing it takes
_NARROW, _WIDE = ["utf_8", "cp1252", "latin_1"], ["utf_32", "utf_16", "utf_16_le"]  # by preference
_ONE_CELL = re.compile(r'"((?:[^"]|"")*+)"[;,]*')


def read_string(text: str, request: Request, progress: Progress, whole: bool) -> Cells:
    data = (text + "\n" * (not text.endswith("\n"))).encode(errors="replace")
    return read_text(io.BytesIO(data), len(data), replace(request, encoding="utf-8"), progress, whole)


def _read_file(request: Request, progress: Progress, whole: bool) -> Cells:
    path = Path(request.path)
    with path.open("rb") as stream:
        return read_text(stream, path.stat().st_size, request, progress, whole)


def read_text(stream: IO[bytes], size: int, request: Request, progress: Progress, whole: bool) -> Cells:
    limits.check_bytes(request.title, size, limits.MOST_TEXT_BYTES)
    start = stream.read(HEAD)
    stream.seek(0)
    if request.encoding == "auto":
        request = replace(request, encoding=_encoding(start, size))
    if b"\0" in start.rstrip(b"\0") and request.encoding.replace("-", "_") in _NARROW:
        raise _not_a_table(request)
    newline = "\n" if b"\n" in start else None  # translating line ends is slow, and pandas needs none of it
    try:
        with io.TextIOWrapper(stream, request.encoding, newline=newline) as text:
            head = unix(read_block(text, HEAD, request.title)).removeprefix("\ufeff")
            if "\0" in head.rstrip("\0"):
                raise _not_a_table(request)
            if _is_quoted_by_line(head):
                lines = lines_of(head + text.read() if whole else head)
                grid, request, questions = read_string(
                    "\n".join(map(_unquoted, lines)), request, progress, True
                )
                return replace(grid, complete=not text.read(1)), request, questions
            request, questions = _dialect(head, request)
            reader = LineReader(request)
            if whole and _may_be_too_large(head, size, reader.separator):
                _check_size(text, head, reader)
                text.seek(0)
                read_block(text, HEAD, request.title)
            notices: list[Notice] = []
            if whole and size > _BULK:
                top = io.StringIO(head)
                reader.add_cells(before := read_block(top, FIRST_BLOCK, request.title))
                block = top.read() or read_block(text, reader.block_size, request.title)
                while block:
                    block, notices = without_cut_cell(block, before, reader.separator, request.title)
                    reader.add_bulk(block)
                    progress(min(1, stream.tell() / size), f"Reading {request.title}")
                    before, block = block, read_block(text, reader.block_size, request.title)
            else:
                block = head + text.read() if whole else head
                block, notices = without_cut_cell(block, "", reader.separator, request.title)
                reader.add_cells(block)
            return replace(reader.grid(complete=not text.read(1)), notices=tuple(notices)), request, questions
    except (UnicodeError, LookupError) as error:
        problem = f"{request.title} cannot be read in the encoding “{request.encoding}”."
        raise Refusal("bad-encoding", problem, "Choose its encoding, such as utf-8 or cp1252.") from error
    except csv.Error as error:
        problem = f"{request.title} has a cell of over 100,000 characters."
        raise Refusal("unreadable", problem, "Check its separator and its quotation marks.") from error


def _is_quoted_by_line(head: str) -> bool:
    """Excel saves each line as one cell, if it expected another separator when it opened the file."""
    lines = [line for line in lines_of(head[:FIRST_BLOCK]) if line]
    quoted = [
        line for line in lines if line[0] == '"' and (cell := _unquoted(line)) != line and _holds_cells(cell)
    ]
    return len(quoted) > len(lines) / 2


def _unquoted(line: str) -> str:
    return match[1].replace('""', '"') if (match := _ONE_CELL.fullmatch(line)) else line


def _holds_cells(cell: str) -> bool:
    return bool(re.search(r'[,;\t]"?[-+]?\d', cell)) and meaning(cell, "point")[0] == TEXT


def _not_a_table(request: Request) -> Refusal:
    return Refusal(
        "unreadable", f"{request.title} is not a table.", "Unpack it, or export it as CSV or xlsx."
    )


def _encoding(head: bytes, size: int) -> str:
    from charset_normalizer import from_bytes

    wide = head.count(b"\0") > len(head) / 8
    whole_lines = head if size <= HEAD or wide else head[: head.rfind(b"\n") + 1]
    fitting = from_bytes(whole_lines, cp_isolation=_WIDE if wide else _NARROW, threshold=1)
    return min((match.encoding for match in fitting), key=(_NARROW + _WIDE).index, default="utf_8").replace(
        "_", "-"
    )


def _may_be_too_large(head: str, size: int, separator: str) -> bool:
    lines, scale = head.count("\n"), 2 * size / HEAD
    return lines * scale > limits.MOST_REALIZATIONS or head.count(separator) * scale > limits.MOST_CELLS


def _check_size(text: IO[str], head: str, reader: LineReader) -> None:
    """Counts the lines of a large file, so that one past the limits is refused before it fills the memory."""
    rows, title = head.count("\n"), reader.request.title
    columns = max(len(split_line(line, reader.separator)) for line in lines_of(head)[-3:])
    # A history may have a row for each time, and PSUADE has a line for each value.
    top = (cell for line in lines_of(head)[:50] for cell in split_line(line, reader.separator))
    row_is_run = (
        columns > 2
        and reader.request.content != "history"
        and not any(CLOCK.fullmatch(c.strip()) for c in top)
    )
    while block := text.read(BLOCK):
        rows += block.count("\n")
        limits.check_extent(title, rows, columns)
        if row_is_run and rows > limits.MOST_LINES:
            raise limits.too_large(title, f"has at least {rows:,} rows")


def _dialect(head: str, request: Request) -> tuple[Request, list[Question]]:
    lines = [line for line in lines_of(head) if line.strip()]
    some = [
        line[:1000] for line in lines[:: max(1, len(lines) // 20)] if not line.startswith(("!", "#COLUMN_"))
    ]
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
        mark, doubtful = decimal_mark(cell.strip() for line in some for cell in split_line(line, separator))
        if doubtful and ("," in doubtful or separator == ";" or mark != "auto"):  # look further before asking
            mark, doubtful = decimal_mark(
                cell.strip() for line in lines for cell in split_line(line, separator)
            )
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
        rows = [row for line in lines if len(row := split_line(line, SEPARATORS[name])) > 1]
        cells = [cell.strip() for row in rows for cell in row[:8] if cell.strip()]
        if not cells or len(rows) < len(lines) / 3:
            return 0
        values = sum(meaning(cell, "point")[0] != TEXT and not cell.endswith(",") for cell in cells)
        # Commas and spaces also occur inside cells, so they must do clearly better than the others.
        return (0.01 + values / len(cells)) * len(rows) * {"comma": 0.4, "space": 0.35}.get(name, 1)

    best = max(SEPARATORS, key=score)
    return best if score(best) else "comma"


FORMAT = FileFormat(lambda path: True, _read_file)
