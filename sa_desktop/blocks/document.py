"""Text, and the sections that hold all blocks. Text is plain, but for the notation of `blocks.text`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table
from sa_desktop.blocks.text import Span
from sa_desktop.core.notices import Notice


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # opening words, set in bold


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Prose:
    """A paragraph of the user's own."""

    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Listing:
    """A list of the user's own."""

    items: tuple[tuple[Span, ...], ...]
    numbered: bool = False


@dataclass(frozen=True)
class Facts:
    """Short labelled values, without a caption or a number."""

    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Equation:
    """Typst math of our own writing, never a user's text, and the same as one plain line."""

    typst: str
    plain: str


@dataclass(frozen=True)
class Section:
    """A heading on paper and a tab on screen. `topic` is what the report builder switches on and off."""

    title: str
    blocks: tuple[Block, ...]
    topic: str = ""


Block = Paragraph | Bullets | Prose | Listing | Facts | Equation | Notice | Table | Figure | Section


@dataclass(frozen=True)
class Document:
    """All that a writer needs. With a `letter`, tables are numbered "Table C-3"."""

    title: str
    sections: tuple[Section, ...]
    subtitle: str = ""
    letter: str = ""
    number: str = ""
    organization: str = ""
    date: str = ""
    logo: bytes = b""  # a PNG or JPEG file
    signatures: tuple[tuple[str, str], ...] = ()  # such as ("Prepared by", name)
    paper: str = "Letter"  # or "A4"
    template: bytes = b""  # a .docx or .dotx file, for the Word writer


def changed(blocks: Iterable[Block], change: Callable[[Block], Block]) -> tuple[Block, ...]:
    """Sections stay, and all else in them is changed."""
    return tuple(
        replace(block, blocks=changed(block.blocks, change)) if isinstance(block, Section) else change(block)
        for block in blocks
    )


def within(blocks: Iterable[Block], *scope: str) -> tuple[Block, ...]:
    """With `scope` put before the key of every table and figure that has one."""
    return changed(
        blocks, lambda b: replace(b, key=(*scope, *b.key)) if isinstance(b, Table | Figure) and b.key else b
    )
