"""A text file that ends inside its last cell, because its writer was stopped or its copy is incomplete."""

import re

from sa_desktop.core.notices import Notice
from sa_desktop.tables.layout.cells import meaning
from sa_desktop.tables.readers.lines import lines_of

_NUMBER = re.compile(r"[-+]?(\d*)(?:[.,](\d*))?([EeDd][-+]?\d*)?")
_COMPARED, _FEWEST = 200, 8  # the lines before, with which the last is compared
_MISSING = "?"
_FAR = 10  # times the largest of the others: a lost exponent changes a number by more


def without_cut_cell(block: str, before: str, separator: str, title: str) -> tuple[str, list[Notice]]:
    """The last block of a file, with a missing value for a cell that was cut. `before` precedes the block.

    Many whole files lack the last line end too, so the cell must also differ from those above it.
    """
    if not block or block[-1] in "\r\n":
        return block, []
    start = max(len(block) - 1_000_000, 0)
    lines = lines_of(block[start:] if start else before[-1_000_000:] + block)[-_COMPARED:]
    *above, cell = (line.rstrip().rpartition(separator)[2].strip() for line in lines)
    if not block.endswith(cell) or not cell or not _is_cut(cell, above[1:]):
        return block, []
    text = f"The last line of {title} ends in “{cell}”, and seems to be cut there. That cell is not used."
    remedy = "Export or copy the file again. If the cell is whole, add a line end after it."
    return block.removesuffix(cell) + _MISSING, [Notice("cut-last-line", text, remedy, "warning")]


def _is_cut(cell: str, above: list[str]) -> bool:
    if cell[0] == '"':
        return cell.count('"') == 1
    others = [match for each in above if (match := _NUMBER.fullmatch(each)) and any(match.groups()[:2])]
    if not (last := _NUMBER.fullmatch(cell)) or len(others) < _FEWEST:
        return False
    if not cell[-1].isdigit():
        return cell[-1] not in ".," or all(each[2] for each in others)
    tails = {(len(each[2] or ""), len(each[3] or "")) for each in others}
    if len(tails) == 1 and tails != {(0, 0)}:  # a fixed format
        return len(last[2] or "") + len(last[3] or "") < sum(tails.pop())
    if len(cell.lstrip("+-")) < min(len(each[0].lstrip("+-")) for each in others) - 1:
        return True
    if any(each[3] for each in others) and len(last[3] or "") < min(
        len(each[3]) for each in others if each[3]
    ):
        sizes = [size for each in others if (size := _size(each[0]))] or [0]
        return bool(_size(cell)) and not min(sizes) / _FAR <= _size(cell) <= max(sizes) * _FAR
    return False


def _size(number: str) -> float:
    return abs(meaning(number.replace(",", "."), "point")[1])
