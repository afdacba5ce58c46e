"""Text in fixed-width columns, where splitting at each separator is not enough."""

import re
from collections import Counter
from itertools import pairwise

_TOUCHING = re.compile(r"-(?:(?<=[EeDd][-+]\d\d-)|(?<=\d{3}-))(?=\d*\.\d)")
_STARS = re.compile(r"(?<=\d)\*{3,}+(?![A-Za-z])|\*{3,}+(?=-?\d)")
_CELL = re.compile(r"\S+")
_HEADING = re.compile(r"\S+(?: \S+)*")
_LISTED = re.compile(r" *[,;\t] *")
_MOST_HEADINGS = 200


def separated(block: str) -> str:
    """With a space between cells that touch, because a number, its sign or Fortran's stars fill a field."""
    if _cells_touch(block):
        block = _STARS.sub(r" \g<0> ", _cut_at_fields(block))
    return _TOUCHING.sub(" -", block)


def _cells_touch(text: str) -> bool:
    """Whether it has stars, or two decimal points with only digits between them."""
    return "*" in text or b".." in text.encode().translate(None, b"0123456789")


def _cut_at_fields(block: str) -> str:
    """Where most lines have their cells end at the same places, the lines whose cells touch are cut there."""
    lines = block.split("\n")
    some = [line for line in lines[:_MOST_HEADINGS] if line.strip()]
    shapes = Counter(tuple(cell.end() for cell in _CELL.finditer(line)) for line in some)
    ends = max((shape for shape, count in shapes.items() if count > len(some) / 4), key=len, default=())
    for row, line in enumerate(lines if ends else ()):
        if _cells_touch(line) and len(line.rstrip()) == ends[-1]:
            fields = [line[start:end] for start, end in pairwise((0, *ends))]
            if all(len(field.split()) == 1 for field in fields):
                lines[row] = " ".join(fields)
    return "\n".join(lines)


def with_headings_in_place(lines: list[str], rows: list[list[str]], spaced: bool) -> list[list[str]]:
    """The rows, with the headings cut so that each stands above its own numbers."""
    start = next((row for row, cells in enumerate(rows[:_MOST_HEADINGS]) if _is_data(cells)), 0)
    if not start or len(lines) != len(rows) or any('"' in line for line in lines[: start + 1]):
        return rows
    headings, width = rows[:start], len(rows[start])
    spans = [cell.span() for cell in _CELL.finditer(lines[start])]
    if spaced and len(spans) == width and not any("\t" in line for line in lines[: start + 1]):
        for row, line in enumerate(lines[:start]):
            if len(rows[row]) != width or len(line) == spans[-1][1]:
                headings[row] = _placed(line, spans) or rows[row]
    last, lone = lines[start - 1].lstrip("# "), len(headings[-1]) == 1
    # A script may write its header with another separator, or line it up with further tabs.
    for names in (
        _LISTED.split(last) if lone or spaced else [],
        last.split() if lone else [],
        list(filter(None, headings[-1])) if len(headings[-1]) > width and "\t" in last else [],
    ):
        if len(names) == width and all(names) and all(rows[start]):
            headings[-1] = names
            break
    return headings + rows[start:]


def _is_data(cells: list[str]) -> bool:
    return sum(bool(re.match(r"[-+]?[.,]?\d", cell)) for cell in cells[:20]) > max(1, len(cells[:20]) / 2)


def _placed(line: str, spans: list[tuple[int, int]]) -> list[str] | None:
    """None unless each heading stands above one column of its own."""
    headings = list(_HEADING.finditer(line))
    if len(headings) == len(spans):
        return [heading[0] for heading in headings]
    cells, column = [""] * len(spans), 0
    for heading in headings:
        while column < len(spans) and spans[column][1] <= heading.start():
            column += 1
        below = [start for start, _ in spans[column : column + 2] if start < heading.end()]
        if len(below) != 1 or cells[column]:
            return None
        cells[column] = heading[0]
    return cells if headings else None
