"""Refusing, before any work is done, paths that cannot be written or whose writing would lose data."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sa_desktop.core.files import check_replaceable
from sa_desktop.core.notices import Refusal
from sa_desktop.report.writers.formats import FORMATS

DOCUMENTS = {format.name: f"the appendix, as {format.title}" for format in FORMATS}


def check_paths(written: Mapping[str, Path | None], read: Iterable[str | Path | None] = ()) -> None:
    """`written` is by the name of its option. None stands for an option that is not given."""
    taken = {_identity(path): "is being read" for path in read if path}
    for option, path in written.items():
        if path is None:
            continue
        if option in DOCUMENTS and path.suffix.lower() != f".{option}":
            text = f"--{option} cannot write {path}."
            raise Refusal("bad-output", text, f"Give a name that ends in .{option}.")
        check_replaceable(path)
        if not path.parent.is_dir():
            text = f"{path} cannot be written: its folder does not exist."
            raise Refusal("bad-output", text, "Choose another path.")
        if use := taken.get(_identity(path)):
            text = f"--{option} would overwrite {path}, which {use}."
            raise Refusal("bad-output", text, "Choose another name.")
        taken[_identity(path)] = f"--{option} writes"


def _identity(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))
