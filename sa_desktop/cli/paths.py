"""Checking the paths that a command's options name, before any work is done."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sa_desktop.core.files import check_writable
from sa_desktop.core.notices import Refusal
from sa_desktop.report.targets import ANOTHER_NAME, check_target, identity
from sa_desktop.report.writers.formats import FORMATS
from sa_desktop.tables.dataset import Dataset

DOCUMENTS = {format.name: f"the appendix, as {format.title}" for format in FORMATS}
KINDS = {"json": "json", "save": "project"} | {name: name for name in DOCUMENTS}  # by option


def check_paths(
    written: Mapping[str, Path | None],
    read: Iterable[str | Path | None] = (),
    datasets: tuple[Dataset, ...] = (),
) -> None:
    """`written` is by the name of its option. None stands for an option that is not given."""
    taken = {identity(path): "is being read" for path in read if path}
    for option, path in written.items():
        if path is None:
            continue
        if option in DOCUMENTS and path.suffix.lower() != f".{option}":
            text = f"--{option} cannot write {path}."
            raise Refusal("bad-output", text, f"Give a name that ends in .{option}.")
        if use := taken.get(identity(path)):
            raise Refusal("bad-output", f"--{option} would overwrite {path}, which {use}.", ANOTHER_NAME)
        taken[identity(path)] = f"--{option} writes"
        if option in KINDS:
            check_target(path, KINDS[option], datasets)
        elif option == "figures":
            _check_folder(path)
        else:
            check_writable(path)


def _check_folder(folder: Path) -> None:
    """It is made if it is missing, with those above it."""
    place = folder.absolute()
    nearest = next((each for each in (place, *place.parents) if os.path.exists(each)), place)
    try:
        check_writable(nearest / "Figure.png")
    except Refusal as refusal:
        text = f"The folder {folder} cannot be written."
        raise Refusal("cannot-write", text, "Choose another folder.") from refusal
