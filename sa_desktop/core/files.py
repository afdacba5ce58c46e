"""Writing a file so that it is either whole or as it was, and finding the files that we ship."""

import errno
import os
import shutil
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sa_desktop.core.notices import Refusal
from sa_desktop.core.windows import copy_access_list

Stamp = tuple[int, int]  # when a file was last written, and its size


def bundled(*parts: str) -> Path:
    """A path under `resources` or `docs`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "resources").is_dir() else package.parent).joinpath(*parts)


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file is saved."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def check_writable(target: Path) -> None:
    """Refuses now what `replacing` would refuse after the work."""
    try:
        _draft(target).unlink()
    except OSError as error:
        raise _cannot_write(target, error) from error


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a sibling to write, which takes the target's place and permissions if the block succeeds."""
    place = Path(os.path.realpath(target))
    try:
        draft = _draft(target)
        if place.exists():
            _copy_permissions(place, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _replace(draft, place)
    except OSError as error:
        raise _cannot_write(target, error) from error
    finally:
        with suppress(OSError):
            for leftover in place.parent.glob(f"{_draft_prefix(place)}*.tmp"):  # also those that a crash left
                leftover.unlink()


def _draft(target: Path) -> Path:
    """A new, empty file beside the target. A folder, a device or a pipe is never replaced."""
    place = Path(os.path.realpath(target))
    if os.path.exists(place) and not os.path.isfile(place):
        kind = "a folder" if os.path.isdir(place) else "a device or a pipe"
        raise Refusal(
            "cannot-write", f"{target} cannot be written: it is {kind}.", "Give the name of a file."
        )
    if place.exists():
        place.open("r+b").close()  # fails if it is read-only, or if Excel or Word holds it
    draft = place.with_name(f"{_draft_prefix(place)}{uuid.uuid4().hex[:6]}.tmp")
    draft.touch(exist_ok=False)
    return draft


def _draft_prefix(place: Path) -> str:
    return f"~sa{zlib.crc32(os.fsencode(place.name)):08x}"


def _copy_permissions(source: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give a file to a group
            os.chown(draft, -1, source.stat().st_gid)
    shutil.copymode(source, draft)
    copy_access_list(source, draft)


def _replace(draft: Path, target: Path) -> None:
    for pause in (0.05, 0.15, 0.4):  # virus scanners and indexers hold a new file for a moment
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(draft, target)


def _cannot_write(target: Path, error: OSError) -> Refusal:
    if error.errno == errno.ENOSPC:
        cause, remedy = "the disk is full", "Free some space, or choose another drive."
    elif isinstance(error, FileNotFoundError):
        cause, remedy = "its folder does not exist", "Choose another folder."
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        cause = "it is open in another program, or the place is read-only"
        remedy = "Close it there and try again, or choose another name or folder."
    else:
        cause, remedy = (error.strerror or str(error)).lower(), "Choose another name or folder."
    return Refusal("cannot-write", f"{target} could not be written: {cause}.", remedy)
