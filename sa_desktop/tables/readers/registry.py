"""Any file to a grid: the choice of reader goes by content."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.tables.layout.cells import TEXT
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.readers import workbooks
from sa_desktop.tables.readers.text import read_text
from sa_desktop.tables.request import Question, Request
from sa_desktop.tables.wording import quoted

Read = tuple[Grid, Request, list[Question]]


def sheets(path: str | Path) -> tuple[str, ...]:
    """The sheets of a workbook or the files in a zip; none for plain text."""
    path = Path(path)
    with refusing(path):
        match _kind(path):
            case "workbook":
                names = workbooks.sheet_names(path)
            case "archive":
                with zipfile.ZipFile(path) as archive:
                    names = tuple(
                        n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n
                    )
            case "text":
                return ()
    if not names:
        raise Refusal("empty", f"{path.name} is empty.", "Export it again.")
    return names


def read_grid(request: Request, progress: Progress = SILENT, whole: bool = True) -> Read:
    """The cells, the request with what was detected, and what could not be. The first sheet, by default."""
    if not request.path:
        return _read_string(request.text, request, progress, whole)
    path = Path(request.path)
    names = sheets(path)
    if names and request.sheet not in ("", *names):
        text = f"{path.name} has no sheet “{request.sheet}”."
        raise Refusal("no-such-sheet", text, f"Choose one of {quoted(names)}.")
    request = replace(request, sheet=(request.sheet or names[0]) if names else "")
    with refusing(path):
        if not names:
            with path.open("rb") as stream:
                return read_text(stream, path.stat().st_size, request, progress, whole)
        if is_workbook(request.path):
            read = workbooks.read_sheet(request, progress, whole)
            return _unsplit(read[0], request, progress) or read
        with zipfile.ZipFile(path) as archive, archive.open(request.sheet) as member:
            return read_text(member, archive.getinfo(request.sheet).file_size, request, progress, whole)


def _read_string(text: str, request: Request, progress: Progress, whole: bool) -> Read:
    data = text.encode(errors="replace")
    return read_text(io.BytesIO(data), len(data), replace(request, encoding="utf-8"), progress, whole)


def _unsplit(sheet: Grid, request: Request, progress: Progress) -> Read | None:
    """Excel puts each line of a CSV into one cell where it expects another separator."""
    if sheet.kinds.shape[1] != 1 or np.mean(sheet.kinds == TEXT) < 0.9:
        return None
    lines = sheet.texts(np.arange(len(sheet.kinds)), 0)
    grid, request, questions = _read_string("\n".join(lines), request, progress, True)
    if grid.numeric(slice(None)).sum() < 2 * len(lines):
        return None
    return replace(grid, complete=sheet.complete), request, questions


def is_workbook(path: str) -> bool:
    return _kind(Path(path)) == "workbook"


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise Refusal("no-such-file", f"{path} does not exist.", "Check its name and folder.") from error
    except PermissionError as error:
        text = f"{path} cannot be opened: another program holds it, or you may not read it."
        raise Refusal("unreadable", text, "Close it there, or import a copy.") from error
    except (
        OSError,
        EOFError,
        RuntimeError,
        UnicodeError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or has a password ({str(error)[:120]})"
        raise Refusal("unreadable", f"{path} cannot be read: {cause}.", "Export or copy it again.") from error


def _kind(path: Path) -> Literal["workbook", "archive", "text"]:
    with path.open("rb") as stream:
        signature = stream.read(4)
    if signature in (b"PK\x03\x04", b"PK\x05\x06"):
        with zipfile.ZipFile(path) as archive:
            packaged = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"} & set(archive.namelist())
        return "workbook" if packaged else "archive"
    return "workbook" if signature == b"\xd0\xcf\x11\xe0" else "text"
