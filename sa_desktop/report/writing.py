"""The user's own chapters as blocks, and the numbers of the tables and figures that they refer to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sa_desktop.blocks.document import Block, Document, Listing, Prose, Section, changed
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import Key
from sa_desktop.blocks.tables import Table
from sa_desktop.blocks.text import Span, notation
from sa_desktop.core.notices import Notice
from sa_desktop.project.writing import OwnChapter, Passage
from sa_desktop.report.writers.numbering import Entry, entries


class Target(NamedTuple):
    number: str
    block: Table | Figure


def own_blocks(chapter: OwnChapter) -> tuple[Block, ...]:
    return _headed(
        [passage for passage in chapter.passages if passage.text.strip()], ("heading", "subheading")
    )


def targets(document: Document) -> dict[Key, Entry]:
    """What can be referred to. Two blocks with one key cannot, since either might be meant."""
    found: dict[Key, list[Entry]] = {}
    for entry in entries(document):
        if isinstance(entry.block, Table | Figure) and entry.block.key:
            found.setdefault(entry.block.key, []).append(entry)
    return {key: its[0] for key, its in found.items() if len(its) == 1}


def referable(document: Document) -> dict[Key, Target]:
    """As a list offers them."""
    found = targets(document).items()
    return {key: Target(e.number, e.block) for key, e in found if isinstance(e.block, Table | Figure)}


def with_references(document: Document) -> Document:
    """Each reference reads as its target's number. One whose target has gone says so, and names no number."""
    known = targets(document)

    def span(each: Span) -> Span:
        if not each.target:
            return each
        if each.target in known:
            return replace(each, text=known[each.target].number)
        return Span(f"[Not in this report: {each.text}]", bold=True)

    def resolved(block: Block) -> Block:
        if isinstance(block, Prose):
            return Prose(tuple(map(span, block.spans)))
        if isinstance(block, Listing):
            return replace(block, items=tuple(tuple(map(span, item)) for item in block.items))
        return block

    return replace(
        document, sections=tuple(replace(s, blocks=changed(s.blocks, resolved)) for s in document.sections)
    )


def lost_references(chapters: Sequence[OwnChapter], document: Document) -> tuple[Notice, ...]:
    return lost_among(chapters, targets(document))


def lost_among(chapters: Sequence[OwnChapter], known: Collection[Key]) -> tuple[Notice, ...]:
    lost = {
        f"“{chapter.title}” refers to “{span.text}”, which is not in this report.": None
        for chapter in chapters
        for span in chapter.references
        if span.target not in known
    }
    remedy = "Include it again, or delete the reference."
    return tuple(Notice("lost-reference", text, remedy, "error") for text in lost)


def _headed(passages: Sequence[Passage], levels: Sequence[str]) -> tuple[Block, ...]:
    if not levels:
        return tuple(_body(passages))
    starts = [index for index, passage in enumerate(passages) if passage.style == levels[0]]
    sections = (
        Section(
            "".join(map(notation, passages[start].spans)).strip(),
            _headed(passages[start + 1 : end], levels[1:]),
        )
        for start, end in zip(starts, [*starts[1:], len(passages)], strict=False)
    )
    return (*_headed(passages[: starts[0]] if starts else passages, levels[1:]), *sections)


def _body(passages: Sequence[Passage]) -> Iterator[Block]:
    for style, run in groupby(passages, lambda passage: passage.style):
        if style == "paragraph":
            yield from (Prose(passage.spans) for passage in run)
        else:
            yield Listing(tuple(passage.spans for passage in run), numbered=style == "numbered")
