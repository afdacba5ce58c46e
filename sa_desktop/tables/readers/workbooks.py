"""A sheet of a workbook to a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.tables import limits
from sa_desktop.tables.layout.cells import TEXT, decimal_mark
from sa_desktop.tables.layout.grid import Grid, GridBuilder
from sa_desktop.tables.readers import opendocument
from sa_desktop.tables.readers.archives import is_zip
from sa_desktop.tables.readers.reader import Cells, FileFormat, protected
from sa_desktop.tables.readers.text import decimal_question, read_string
from sa_desktop.tables.readers.visibility import Hidden
from sa_desktop.tables.request import Request, line_index

_HEAD = 1_500_000  # bytes of a sheet's XML that a preview reads
_PIECE = 8_000_000
_MOST_SHARED_BYTES = 1_000_000_000  # of all that is held at once: shared strings, styles, a whole xlsb or ods
_BOOK = "xl/workbook.xml"
_SHEET_START = re.compile(rb"<((?:\w+:)?)sheetData(?:\s[^>]*)?(?<!/)>")
_FAR_COLUMN = re.compile(rb"r=\"[A-Z]{3}\d")
_FILLED_CELL = re.compile(rb"r=\"([A-Z]{1,3})(\d{1,9})\"[^>/]*><(?:\w+:)?[vif]")
_ROW_NUMBER = re.compile(rb"row [^>]*?\br=\"(\d{1,9})\"")


def sheet_names(path: Path) -> tuple[str, ...]:
    """The sheets that hold cells, hidden ones last."""
    return _sheet_names(path, _version(path))


def _version(path: Path) -> tuple[int, ...]:
    """Part of a cache's key, so that a file is read again once it has changed."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(8)
def _sheet_names(path: Path, _version: object) -> tuple[str, ...]:
    with _refusing(path.name), _opened(path)[0] as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        return tuple(sheet.name for sheet in sorted(sheets, key=lambda s: "Hidden" in str(s.visible)))


def _is_workbook(path: Path) -> bool:
    if is_zip(path):
        with zipfile.ZipFile(path) as archive:
            return bool(
                {"[Content_Types].xml", _BOOK, opendocument.CONTENT, "mimetype"} & set(archive.namelist())
            )
    with path.open("rb") as stream:
        return stream.read(4) == b"\xd0\xcf\x11\xe0"


def _read(request: Request, progress: Progress, whole: bool) -> Cells:
    cells = _read_sheet(request, progress, whole)
    return _split_lines(cells[0], request, progress) or cells


def _split_lines(sheet: Grid, request: Request, progress: Progress) -> Cells | None:
    """Excel puts each line of a CSV into one cell where it expects another separator."""
    if sheet.kinds.shape[1] != 1 or np.mean(sheet.kinds == TEXT) < 0.9:
        return None
    lines = sheet.texts(np.arange(len(sheet.kinds)), 0)
    grid, request, questions = read_string("\n".join(lines), request, progress, True)
    if grid.numeric(slice(None)).sum() < 2 * len(lines):
        return None
    return replace(grid, complete=sheet.complete, hidden_rows=sheet.hidden_rows), request, questions


def _read_sheet(request: Request, progress: Progress, whole: bool) -> Cells:
    hidden = Hidden()
    path, builder, complete = Path(request.path), GridBuilder(request.title), True
    with _refusing(path.name):
        for book, done in _pieces(path, request, _PIECE if whole else _HEAD, hidden):
            with book:
                sheet = book.get_sheet_by_name(request.sheet, load_merged_cells=False)
                if sheet.start and sheet.end:
                    limits.check_extent(request.title, sheet.end[0] + 1, sheet.end[1] + 1)
                    most = None if whole else max(100, 200_000 // sheet.width)
                    rows = sheet.to_python(nrows=most, preserve_errors=True)
                    builder.add_rows([_plain(row) for row in rows], *sheet.start)
                    complete = len(rows) == sheet.height
            progress(done, f"Reading {request.title}")
            if not whole:
                complete = complete and done == 1
                break
    questions = []
    if request.decimal == "auto":
        mark, doubtful = decimal_mark(islice(builder.words, 20_000))
        questions = decimal_question(doubtful, request) if "," in doubtful or mark != "auto" else []
        request = replace(request, decimal="point" if mark == "auto" else mark)
    grid = builder.grid(request.decimal, complete=complete)
    return (
        replace(grid, hidden_rows=tuple(hidden.rows), hidden_columns=tuple(hidden.columns)),
        request,
        questions,
    )


def _plain(row: list[Any]) -> list[Any]:
    if set(map(type, row)) <= {float, int, str}:
        return row
    return [c if type(c) in (float, int) else _text(c) for c in row]


def _text(cell: Any) -> str:
    """A duration of over a day, in a cell formatted as a time of day, comes as a date in January 1900."""
    if type(cell) is datetime and cell < datetime(1900, 2, 1):
        cell -= datetime(1899, 12, 31)
    return cell.value if type(cell) is CellError else str(cell)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise protected(name) from error
    except BaseException as error:  # a panic in calamine is no Exception, and its class cannot be imported
        damaged = isinstance(error, CalamineError | ElementTree.ParseError | KeyError)
        if not damaged and type(error).__name__ != "PanicException":
            raise
        text = f"{name} is damaged, or is not a workbook ({str(error)[:120]})."
        raise Refusal(
            "unreadable", text, "Open it in Excel and save it again, or export it as CSV."
        ) from error


def _opened(path: Path, sheet: str = "", whole: bool = False) -> tuple[CalamineWorkbook, bool]:
    """Opened by its content, as it may have the wrong suffix; and whether all of that sheet is there."""
    if is_zip(path):
        with zipfile.ZipFile(path) as archive:
            if _BOOK in archive.namelist():
                return _packed(_shared_parts(archive, path.name, strings=False)), False
            limits.check_bytes(
                path.name, sum(part.file_size for part in archive.infolist()), _MOST_SHARED_BYTES
            )
            if opendocument.is_encrypted(archive):
                raise protected(path.name)
            if opendocument.CONTENT in archive.namelist() and not whole:
                parts, are_whole = opendocument.first_rows(path, _HEAD, _version(path))
                book = _packed(parts)
                return book, dict(zip(book.sheet_names, are_whole, strict=False)).get(sheet, True)
    try:
        with path.open("rb") as stream:
            return CalamineWorkbook.from_filelike(stream), True
    except CalamineError:  # only when it goes by the suffix does calamine give the cause, such as a password
        return CalamineWorkbook.from_path(path), True


def _pieces(
    path: Path, request: Request, size: int, hidden: Hidden
) -> Iterator[tuple[CalamineWorkbook, float]]:
    """Workbooks that each hold some rows of the sheet, with the share read so far.

    Calamine reads a sheet all at once. Given an xlsx in pieces, it previews quickly, reports progress,
    takes little memory, and can be stopped at the limits.
    """
    if not _is_xlsx(path):
        book, is_whole = _opened(path, request.sheet, size == _PIECE)
        if is_zip(path):
            hidden.find_in_ods(
                opendocument.content(path, None if size == _PIECE else _HEAD, _version(path)), request.sheet
            )
        else:
            hidden.find_in_xls(path.read_bytes(), book.sheet_names.index(request.sheet))
        yield book, float(is_whole)
        return
    with zipfile.ZipFile(path) as archive:
        parts = _shared_parts(archive, path.name, strings=True)
        member = archive.getinfo(_sheet_member(parts, request.sheet))
        limits.check_bytes(request.title, member.file_size, limits.MOST_WORKBOOK_BYTES)
        size = max(size, 2 * sum(map(len, parts.values())) if size == _PIECE else 0)
        with archive.open(member) as stream:
            for xml in _row_blocks(stream, member.file_size, size, request.title):
                hidden.find_in_xlsx(xml)
                yield _packed(parts | {member.filename: xml}), stream.tell() / member.file_size


def _row_blocks(stream: IO[bytes], total: int, size: int, title: str) -> Iterator[bytes]:
    """Well-formed sheets of whole rows."""
    xml = stream.read(size)
    if not (start := _SHEET_START.search(xml)):
        yield xml
        return
    opening, prefix, xml = xml[: start.end()], start[1], xml[start.end() :]
    row_end, closing = b"</%brow>" % prefix, b"</%bsheetData></%bworksheet>" % (prefix, prefix)
    if declared := re.search(rb"dimension ref=\"[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})\"", opening):
        rows, columns = int(declared[2]), line_index(declared[1].decode()) + 1
        if rows * columns * 15 < total:  # formatting alone can stretch what is declared
            limits.check_extent(title, rows, columns)
    while True:
        last = (end := xml.find(b"</%bsheetData>" % prefix)) >= 0
        cut = end if last else xml.rfind(row_end) + len(row_end) if row_end in xml else 0
        if cut or last:
            _check_spread(xml[:cut], title)
            if last:
                stream.seek(0, io.SEEK_END)
            yield opening + xml[:cut] + closing
        if last:
            return
        xml = xml[cut:] + (more := stream.read(size))
        limits.check_bytes(title, len(xml) - size, 2 * limits.MOST_LINE_BYTES)
        if not more:
            raise KeyError("the sheet ends early")


def _check_spread(xml: bytes, title: str) -> None:
    """Calamine fills the rectangle between far-flung cells, which could take all the memory."""
    first, last = _ROW_NUMBER.search(xml), _ROW_NUMBER.search(xml, max(0, xml.rfind(b"row r=")))
    rows = int(last[1]) - int(first[1]) if first and last else 0
    widest = 16_384 if rows > 1000 and _FAR_COLUMN.search(xml) else 702  # to XFD, or to ZZ
    if rows * widest > limits.MOST_CELLS and (cells := _FILLED_CELL.findall(xml)):
        columns = max(line_index(name.decode()) for name in {cell[0] for cell in cells}) + 1
        limits.check_extent(title, int(cells[-1][1]), columns)


def _is_xlsx(path: Path) -> bool:
    if not is_zip(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _BOOK in archive.namelist()


def _shared_parts(archive: zipfile.ZipFile, title: str, strings: bool) -> dict[str, bytes]:
    wanted = {_BOOK, "xl/_rels/workbook.xml.rels", "_rels/.rels", "[content_types].xml"}
    wanted |= {"xl/sharedstrings.xml", "xl/styles.xml"} if strings else set()
    parts = [part for part in archive.infolist() if part.filename.lower() in wanted]
    limits.check_bytes(title, sum(part.file_size for part in parts), _MOST_SHARED_BYTES)
    return {part.filename: archive.read(part) for part in parts}


def _sheet_member(parts: dict[str, bytes], name: str) -> str:
    sheets = {
        sheet.get("name"): sheet for sheet in ElementTree.fromstring(parts[_BOOK]).iterfind(".//{*}sheet")
    }
    key = {attribute.rpartition("}")[2]: value for attribute, value in sheets[name].items()}["id"]
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    target = {link.get("Id"): link for link in links}[key].attrib["Target"]
    return str(PurePosixPath("/xl", target)).lstrip("/")


def _packed(parts: dict[str, bytes]) -> CalamineWorkbook:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    stream.seek(0)
    return CalamineWorkbook.from_filelike(stream)


FORMAT = FileFormat(_is_workbook, _read, sheet_names)
