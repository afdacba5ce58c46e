"""Tables as data: cells keep full precision, and one function decides how they read."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sa_desktop.blocks.keys import Key

Cell = str | float | int | bool | None
Format = Literal["text", "count", "index", "percent", "number", "p"]


MOST_DIGITS = 12


class Precise(float):
    """A cell that reads with more digits than usual, since its quantity varies little for its size."""

    digits: int

    def __new__(cls, value: float, digits: int = 4) -> "Precise":
        cell = super().__new__(cls, value)
        cell.digits = digits
        return cell


@dataclass(frozen=True)
class Field:
    """A column. `help` is its tooltip."""

    heading: str
    format: Format = "text"
    help: str = ""
    printed: bool = True  # whether paper has it too, as screen and workbook do


@dataclass(frozen=True)
class Table:
    """Screen and workbook have every row; paper has the first `printed`, and says so."""

    caption: str
    fields: tuple[Field, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""
    printed: int | None = None
    inputs: tuple[str, ...] = ()  # the input that choosing each row chooses
    runs: tuple[int, ...] = ()  # the realization that choosing each row opens, by its row in the data set
    key: Key = ()


def stored(value: Cell) -> Cell:
    """The cell as a plain Python value, and None where it is empty."""
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def formatted(value: Cell, format: Format = "number") -> str:
    if (value := stored(value)) is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) or format == "text":
        return str(value)
    match format:
        case "count":
            return f"{value:,.0f}"
        case "index":
            return f"{value:z.3f}"
        case "percent":
            return f"{value:z.1%}"
        case "p":
            return "<0.0001" if value < 0.0001 else f"{value:.4f}"
    digits = max(getattr(value, "digits", 0), 4)
    if 1e3 <= abs(value) < 1e6:
        digits = max(digits, len(f"{abs(value):.0f}"))
    return significant(value, digits)


def significant(value: float, digits: int) -> str:
    """Zeros at the end stay where they come from rounding: 23 is "23", and 23.001 is "23.00"."""
    short = f"{value:z.{digits}g}"
    rounded = float(short)
    exact = math.isclose(rounded, value, rel_tol=1e-14 if digits > 6 else 1e-9)
    if 1e3 <= abs(rounded) < 1e6:
        decimals = max(digits - len(str(int(abs(rounded)))), 0)
        return f"{rounded:,.{MOST_DIGITS}g}" if exact else f"{rounded:,.{decimals}f}"
    return short if exact else re.sub(r"\.(?!\d)", "", f"{value:z#.{digits}g}")


def digits_between(one: float, other: float) -> int:
    """So many significant digits, three or more, that the last is at most a fifth of the difference."""
    size, gap = max(abs(one), abs(other)), abs(one - other)
    if not 0 < gap < math.inf:
        return 3
    first, last = math.floor(math.log10(size)), math.floor(math.log10(gap) - math.log10(5))
    return min(max(first - last + 1, 3), MOST_DIGITS)


def aligned_right(table: Table) -> list[bool]:
    """For each column, whether it holds numbers."""
    return [field.format != "text" for field in table.fields]


def fitted_widths(least: Sequence[float], wanted: Sequence[float], room: float) -> list[float]:
    """Column widths that fill the room, or else the least. Columns that want little get it first."""
    if room >= sum(wanted):
        return [width * room / sum(wanted) for width in wanted]
    widths, left = list(least), max(room - sum(least), 0)
    for done, index in enumerate(sorted(range(len(widths)), key=lambda i: wanted[i] - least[i])):
        given = min(wanted[index] - least[index], left / (len(widths) - done))
        widths[index], left = widths[index] + given, left - given
    return widths


def defused(text: str) -> str:
    """For CSV or the clipboard: text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def first_sentence(caption: str) -> str:
    """What a list or a file name calls a table or a figure. A name such as "Max. Dose" is left whole."""
    return re.split(r"(?:(?<=[a-z]{4})|(?<=[\d)]))\. (?=[A-Z])", caption, maxsplit=1)[0]
