"""Columns of fixed width, where splitting at every space is not enough."""

import re

_TOUCHING = re.compile(r"-(?:(?<=[EeDd][-+]\d\d-)|(?<=\d{3}-))(?=\d*\.\d)")
_CELL = re.compile(r"\S+")
_HEADING = re.compile(r"\S+(?: \S+)*")
_MOST_HEADINGS = 200


def parted(block: str) -> str:
    """With a space where a minus sign fills its column and touches the number before."""
    return _TOUCHING.sub(" -", block)


def with_headings_in_place(lines: list[str], rows: list[list[str]]) -> list[list[str]]:
    """Names that hold spaces, and units with gaps, go by the numbers that they stand above."""
    start = next((row for row, cells in enumerate(rows[:_MOST_HEADINGS]) if _is_data(cells)), 0)
    if not start or any("\t" in line or '"' in line for line in lines[: start + 1]):
        return rows
    spans = [cell.span() for cell in _CELL.finditer(lines[start])]
    if len(spans) != len(rows[start]):
        return rows
    headings = [
        cells if len(cells) == len(spans) else _placed(line, spans) or cells
        for line, cells in zip(lines[:start], rows, strict=False)
    ]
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
