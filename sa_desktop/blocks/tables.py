"""Tables as data: cells keep full precision, and one function decides how they read."""

import math
from dataclasses import dataclass
from typing import Literal

Cell = str | float | int | bool | None
Format = Literal["text", "count", "index", "percent", "number", "p"]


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


def formatted(value: Cell, format: Format = "number") -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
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
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:z.4g}"
