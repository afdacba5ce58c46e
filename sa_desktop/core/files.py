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


def bundled(*parts: str) -> Path:
    """A path under `resources` or `docs`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "resources").is_dir() else package.parent).joinpath(*parts)


def check_replaceable(target: Path) -> None:
    """Only a file may give way to a file: not a folder, a device or a pipe."""
    if os.path.exists(target) and not os.path.isfile(target):
        kind = "a folder" if os.path.isdir(target) else "a device or a pipe"
        raise Refusal(
            "cannot-write", f"{target} cannot be written: it is {kind}.", "Give the name of a file."
        )


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a sibling to write, which takes the target's place only if the block ends well."""
    check_replaceable(target)
    place = Path(os.path.realpath(target))
    drafts = f"~sa{zlib.crc32(os.fsencode(place.name)):08x}"
    draft = place.with_name(f"{drafts}{uuid.uuid4().hex[:6]}.tmp")
    try:
        if place.exists() and not os.access(place, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft.touch(exist_ok=False)
        if place.exists():
            shutil.copymode(place, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _replace(draft, place)
    except OSError as error:
        raise _cannot_write(target, error) from error
    finally:
        with suppress(OSError):
            for leftover in place.parent.glob(f"{drafts}*.tmp"):  # also those that a crash left
                leftover.unlink()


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
