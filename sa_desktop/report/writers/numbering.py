"""A document as one list, with the numbers that every format gives its headings, tables and figures."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sa_desktop.blocks.document import Block, Bullets, Document, Equation, Facts, Paragraph, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table
from sa_desktop.blocks.text import plain

WORKBOOK_ONLY = "workbook"  # the topic of an untitled section that paper leaves out
LINE = 90  # letters
TALL = 4.0  # inches
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    """A section stands for its heading alone. `headings` are those above the block, or end with its own."""

    block: Block
    headings: tuple[str, ...]
    number: str = ""  # such as "C.2.1" or "Table C-3"


def entries(document: Document, workbook: bool = False) -> list[Entry]:
    counts = Counter[str]()
    letter = document.letter.strip()

    def walk(blocks: Sequence[Block], headings: tuple[str, ...], above: str) -> Iterator[Entry]:
        for block in blocks:
            if isinstance(block, Section) and block.topic == WORKBOOK_ONLY:
                yield from (Entry(each, headings) for each in block.blocks if workbook)
            elif isinstance(block, Section) and not block.title:
                yield from walk(block.blocks, headings, above)
            elif isinstance(block, Section):
                counts[f"under {above}"] += 1
                number = f"{above}.{counts[f'under {above}']}" if above else str(counts["under "])
                yield Entry(Section(block.title, (), block.topic), (*headings, block.title), number)
                yield from walk(block.blocks, (*headings, block.title), number)
            elif isinstance(block, Table | Figure):
                kind = type(block).__name__
                counts[kind] += 1
                yield Entry(block, headings, f"{kind} {letter}{'-' if letter else ''}{counts[kind]}")
            else:
                yield Entry(block, headings)

    return list(walk(document.sections, (), letter))


def page_starts(listed: Sequence[Entry]) -> set[int]:
    """The entries that begin a page: the first, and each response with a sheet or the chapter it opens."""
    own = {listed[index].headings[:2] for index in sheets(listed)}
    starts, chapter = {0}, None
    for index, entry in enumerate(listed):
        if _is_response(entry) and entry.headings[:2] in own:
            starts.add(index if chapter is None else chapter)
        if isinstance(entry.block, Section):
            chapter = index if len(entry.headings) == 1 else None
    return starts


def sheets(listed: Sequence[Entry]) -> set[int]:
    """The first figure of each response that fills most of a page."""
    responses = {entry.headings for entry in listed if _is_response(entry)}
    first: dict[tuple[str, ...], int] = {}
    for index, entry in enumerate(listed):
        if isinstance(entry.block, Figure) and entry.block.height > TALL and entry.headings[:2] in responses:
            first.setdefault(entry.headings[:2], index)
    return set(first.values())


def _is_response(entry: Entry) -> bool:
    return isinstance(entry.block, Section) and entry.block.topic == "response"


def figures(document: Document) -> list[Figure]:
    return [entry.block for entry in entries(document) if isinstance(entry.block, Figure)]


def series(document: Document) -> str:
    """What stands above the title, such as "Appendix C"."""
    return f"Appendix {document.letter.strip()}" if document.letter.strip() else ""


def printable(text: str) -> str:
    """Without the control characters that no file format holds."""
    return UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def file_name(text: str) -> str:
    """One that Windows accepts."""
    return " ".join(re.sub(r'[\\/:*?"<>|]', " ", printable(plain(text))).split())[:70].rstrip(". ")


def lead_ins(listed: Sequence[Entry]) -> set[int]:
    """The blocks that must stay on the page of what they introduce: a single line introduces anything."""
    return {index for index, (one, other) in enumerate(pairwise(listed)) if _leads(one.block, other.block)}


def _leads(block: Block, following: Block) -> bool:
    if isinstance(block, Paragraph) and not isinstance(following, Section):
        return len(block.text) < LINE or isinstance(following, Equation | Facts | Bullets)
    return isinstance(block, Facts) and isinstance(following, Table)
