"""The styles of cells."""

import math
from typing import Any

from openpyxl.styles import Alignment, Font, PatternFill

from sa_desktop.blocks.tables import Cell, Format, Precise


def _font(size: int = 11, **more: object) -> Font:
    return Font("Calibri", size, family=2, **more)


PLAIN, BOLD = _font(), _font(bold=True)
WRAPPED = Alignment(vertical="top", wrap_text=True)
HEADING_FILL = PatternFill("solid", "FFE3E9F2")
# Each style's font, number format and alignment. Those named as a table's formats read as on paper.
STYLES = {
    "plain": (PLAIN, "General", Alignment()),
    "title": (_font(14, bold=True, color="FF17406F"), "General", Alignment()),
    "caption": (_font(12, bold=True, color="FF17406F"), "General", Alignment()),
    "bold": (BOLD, "General", WRAPPED),
    "note": (_font(10, color="FF5A6472"), "General", WRAPPED),
    "link": (_font(underline="single", color="FF1A56B0"), "General", Alignment(vertical="top")),
    "heading": (BOLD, "General", Alignment("left", "bottom", wrap_text=True, indent=1)),
    "heading right": (BOLD, "General", Alignment("right", "bottom", wrap_text=True)),
    "text": (PLAIN, "General", Alignment("left", "top", wrap_text=True, indent=1)),
    **{
        name: (PLAIN, code, Alignment("right", "top"))
        for name, code in {
            "count": "#,##0",
            "index": "0.000",
            "percent": "0.0%",
            "p": '[<0.0001]"<0.0001";0.0000',
            "number": "General",
            **{f"decimals {n}": f"0.{'0' * n}" for n in range(1, 21)},
            **{f"scientific {n}": f"0.{'0' * (n - 1)}E+00" for n in range(2, 18)},
        }.items()
    },
}


def style_of(value: Cell, format: Format) -> str:
    """A plain number shows as many figures as paper does."""
    if format != "number" or not isinstance(value, float) or not value or not math.isfinite(value):
        return format
    power = math.floor(math.log10(abs(value)))
    digits = min(max(value.digits, 2), 17) if isinstance(value, Precise) else 4
    if digits > 6 and float(f"{value:.4g}") == value and -4 <= power < 6:  # such as a limit
        return format
    if not -4 <= power < 6:
        return f"scientific {digits}"
    return f"decimals {decimals}" if (decimals := digits - 1 - power) > 0 else "count"


def apply_style(cell: Any, style: str) -> None:
    cell.font, cell.number_format, cell.alignment = STYLES[style]
    if style.startswith("heading"):
        cell.fill = HEADING_FILL
