"""Refusing, before any work is done, a target that cannot be written or whose writing would lose data."""

import hashlib
import os
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from sa_desktop.core.files import check_writable
from sa_desktop.core.notices import Refusal
from sa_desktop.project import storage
from sa_desktop.report.writers.formats import FORMATS
from sa_desktop.tables.dataset import Dataset

ANOTHER_NAME = "Choose another name."


def check_target(path: Path, kind: str, datasets: Iterable[Dataset] = ()) -> None:
    """`kind` is "json", "project" or the name of a format. A file may replace only one of its own kind."""
    check_writable(path)
    check_not_source(path, datasets)
    what, recognized = _kind(kind)
    check_kind(path, what, recognized)


def check_kind(path: Path, what: str, recognized: Callable[[Path], bool]) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    with suppress(OSError):
        if recognized(path):
            return
    text = f"{path} already exists and is not {what}, so it is not replaced."
    raise Refusal("bad-output", text, "Choose another name, or delete the file first.")


def check_not_source(path: Path, datasets: Iterable[Dataset]) -> None:
    """A source is known by its path or, if it has been moved or renamed, by its checksum."""
    sources = [(dataset, source) for dataset in datasets for source in dataset.sources if source.path]
    if not sources or not path.is_file():
        return
    digest = None
    with suppress(OSError), path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    for dataset, source in sources:
        if source.sha256 == digest or identity(source.path) == identity(path):
            text = f"{path} is a source of the data set “{dataset.name}”, so it is not replaced."
            raise Refusal("bad-output", text, ANOTHER_NAME)


def identity(path: str | Path) -> str:
    """The same for every way to write one path."""
    return os.path.normcase(os.path.realpath(path))


def _kind(kind: str) -> tuple[str, Callable[[Path], bool]]:
    if kind == "json":
        return "a JSON file", _is_json
    if kind == "project":
        return "a project", _is_project
    format = next(format for format in FORMATS if format.name == kind)

    def is_export(path: Path) -> bool:
        return not hasattr(format.writer, "is_export") or format.writer.is_export(path)

    return "an earlier export of an appendix", is_export


def _is_json(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".json" or bool(re.match(rb'\{\s*"results"', file.read(40)))


def _is_project(path: Path) -> bool:
    if path.suffix.lower() == storage.SUFFIX:
        return True
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return storage.INDEX in archive.namelist()
    return False
