"""The formats of an appendix. The command line's options and the window's choices are made from this list."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Literal

from sa_desktop.core.notices import Refusal

Page = tuple[str, int]  # a PDF file's name, and a page of it counted from 1


@dataclass(frozen=True)
class Drawn:
    """A document's figures in order, as `pages` of files in the scratch `folder` or as PNG `pictures`."""

    folder: Path
    pages: Sequence[Page] = ()
    pictures: Sequence[bytes] = ()


@dataclass(frozen=True)
class Format:
    """`module` has `write(document, drawn, progress) -> bytes`.

    Where simulators also write the format, it has `is_export(path)`, and no other such file is replaced.
    """

    name: str  # the suffix, and the command line's option
    module: str
    program: str
    title: str
    figures: Literal["pages", "pictures", "data"]
    shortcut: str = ""

    @property
    def suffix(self) -> str:
        return f".{self.name}"

    @property
    def writer(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")


FORMATS = (
    Format("pdf", "pdf", "PDF", "PDF", "pages", "Ctrl+E"),
    Format("docx", "word", "Word", "Word document", "pictures"),
    Format("xlsx", "workbook", "Excel", "Excel workbook", "data", "Ctrl+Shift+E"),
)


def format_of(path: Path) -> Format:
    for format in FORMATS:
        if format.suffix == path.suffix.lower():
            return format
    remedy = f"End its name in {' or '.join(format.suffix for format in FORMATS)}."
    raise Refusal("unknown-format", f"A report cannot be written as {path}.", remedy)
