"""Where figures go, so that no page is left much emptier than the others.

Word cannot float a figure, so both formats go by estimated heights. All lengths are in points.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from sa_desktop.blocks.document import Bullets, Equation, Facts, Listing, Paragraph, Prose, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table
from sa_desktop.core.notices import Notice
from sa_desktop.report.writers import printing
from sa_desktop.report.writers.numbering import Entry, lead_ins, page_starts, sheets

LETTER = 0.48  # ems: the mean width in running text
SMALL, SMALL_LINE = 8.5, 11.5  # the type of captions and notes
GAP = 0.22  # of a page: the most that a figure may leave empty, by estimate
SHORT = 0.3  # of a page: no shorter figure waits behind a heading
DOUBT = 0.06  # of a page: how far an estimate may be out
SMALLEST_SHEET = 0.8  # of its full size


@dataclass(frozen=True)
class Room:
    """A page's text area, and its body type's size, line and space between paragraphs."""

    width: float
    height: float
    size: float
    line: float
    spacing: float


def arranged(listed: Sequence[Entry], room: Room) -> dict[int, float]:
    """The entries' places in `listed`, in printing order, each with the height that is left for it.

    A figure that would leave a gap waits behind the text and tables that follow it in its section.
    """
    starts, shrinking, order = page_starts(listed), sheets(listed), {}
    waiting: list[int] = []
    y = 0.0

    def put(group: Sequence[int]) -> None:
        nonlocal y
        heights = [_height(listed[index], room) for index in group]
        if group[-1] in shrinking and y + sum(heights) > room.height >= y + least(group):
            heights[-1] = room.height - y - sum(heights[:-1])
        if y + sum(heights) > room.height and (group[-1] in shrinking or _whole(listed[group[-1]], room)):
            y = 0.0
        for index, height in zip(group, heights, strict=True):
            order[index], y = room.height - y, y + height
        y %= room.height

    def least(group: Sequence[int]) -> float:
        return sum(_height(listed[i], room) * (SMALLEST_SHEET if i in shrinking else 1) for i in group)

    def is_safe(index: int) -> bool:
        left, need = room.height - y, least([index])
        return left < GAP * room.height or not y or need + DOUBT * room.height < left

    for group in _groups(listed):
        first = listed[group[0]]
        ends_section = isinstance(first.block, Section) and len(first.headings) < 3
        while waiting and (
            ends_section
            or is_safe(waiting[0])
            or (isinstance(first.block, Section) and least(waiting[:1]) < SHORT * room.height)
        ):
            put([waiting.pop(0)])
        y = 0.0 if starts.intersection(group) else y
        if isinstance(listed[group[-1]].block, Figure) and (len(group) == 1 or waiting):
            waiting.append(group.pop())
        if group:
            put(group)
    for index in waiting:
        put([index])
    return order


def caption_height(caption: str, room: Room) -> float:
    return SMALL_LINE * _lines(f"Figure C-10. {caption}", SMALL, room) + 20


def _groups(listed: Sequence[Entry]) -> Iterator[list[int]]:
    """Each block with the headings and lines that introduce it."""
    leading, group = lead_ins(listed), []
    for index, entry in enumerate(listed):
        group.append(index)
        if index == len(listed) - 1 or not (index in leading or isinstance(entry.block, Section)):
            yield group
            group = []


def _whole(entry: Entry, room: Room) -> bool:
    if isinstance(entry.block, Table):
        return all(part.whole for part in printing.parts(entry.block, room.width))
    return isinstance(entry.block, Figure | Notice | Equation)


def _height(entry: Entry, room: Room) -> float:
    def text(*paragraphs: str) -> float:
        return sum(room.line * _lines(each, room.size, room) + room.spacing for each in paragraphs)

    match block := entry.block:
        case Section():
            return (42, 34, 24)[min(len(entry.headings), 3) - 1]
        case Paragraph():
            return text(f"{block.lead} {block.text}")
        case Bullets():
            return text(*block.items)
        case Prose():
            return text("".join(span.text for span in block.spans))
        case Listing():
            return text(*("".join(span.text for span in item) for item in block.items))
        case Facts():
            return text(*map(" ".join, block.pairs))
        case Equation():
            return 4 * room.line
        case Notice():
            return caption_height(block.text, room)
        case Table():
            note = SMALL_LINE * _lines(printing.note(block), SMALL - 0.5, room)
            parts = printing.parts(block, room.width)
            return sum(part.height + caption_height(block.caption, room) for part in parts) + note
        case Figure():
            picture = 72 * block.height * min(room.width / printing.WIDTH, 1)
            return picture + caption_height(block.caption, room)


def _lines(text: str, size: float, room: Room) -> int:
    return sum(ceil(len(line) * LETTER * size / room.width) for line in text.split("\n"))
