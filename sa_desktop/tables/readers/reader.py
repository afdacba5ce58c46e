"""What a reader declares. `registry` lists the readers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from lzma import LZMAError
from pathlib import Path
from tarfile import TarError
from zipfile import BadZipFile
from zlib import error as ZlibError

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.tables.dataset import Dataset, Role
from sa_desktop.tables.dataset.reasons import STATED
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.grid import Grid
from sa_desktop.tables.request import Question, Request

Cells = tuple[Grid, Request, list[Question]]  # with the choices that were detected, and those left open


@dataclass(frozen=True)
class FileFormat:
    """Turns bytes into cells. `read` is told whether to read the whole file or only its top."""

    recognizes: Callable[[Path], bool]
    read: Callable[[Request, Progress, bool], Cells]
    sheets: Callable[[Path], tuple[str, ...]] | None = None


@dataclass(frozen=True)
class Reading:
    """A table, and where it stands in the file."""

    table: Dataset
    layout: Layout
    history_blocks: bool = False  # a block of times for each result, with the realizations across


@dataclass(frozen=True)
class Tool:
    """Turns one simulator's cells into a table.

    `read` gives None for a file of another kind. `relate` sees all the tables of an import before they are
    joined, for a tool whose files explain each other.
    """

    read: Callable[[Grid, Request], Reading | None] = lambda grid, request: None
    relate: Callable[[list[Dataset]], list[Dataset]] = list


def with_stated_roles(table: Dataset, roles: dict[str, Role]) -> Dataset:
    """The roles that the file's format gives. Ids and histories keep theirs."""
    stated, reasons = dict(table.roles), dict(table.reasons)
    for column in table.columns:
        if column.name in roles and table.roles[column.name] == "input":
            role, reason = roles[column.name], "bookkeeping" if roles[column.name] == "ignored" else STATED
            if role == "response" and column.levels not in ((), ("False", "True")):
                role, reason = "ignored", "idle-result"
            stated[column.name], reasons[column.name] = role, reason
    return replace(table, roles=stated, reasons=reasons)


def protected(name: str) -> Refusal:
    return Refusal("password", f"{name} is protected by a password.", "Save a copy without the password.")


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Turns the errors of opening and unpacking a file into refusals."""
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
        BadZipFile,
        TarError,
        ZlibError,
        LZMAError,
    ) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged ({str(error)[:120]})"
        raise Refusal("unreadable", f"{path} cannot be read: {cause}.", "Export or copy it again.") from error
