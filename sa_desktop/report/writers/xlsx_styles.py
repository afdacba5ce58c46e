"""The looks that a cell can have."""

import math

from sa_desktop.blocks.tables import Cell, Format
from sa_desktop.report.writers.markup import MAIN, escaped

FONTS = {
    "plain": '<sz val="11"/>',
    "bold": '<b/><sz val="11"/>',
    "title": '<b/><sz val="14"/><color rgb="FF17406F"/>',
    "caption": '<b/><sz val="12"/><color rgb="FF17406F"/>',
    "muted": '<sz val="10"/><color rgb="FF5A6472"/>',
    "link": '<u/><sz val="11"/><color rgb="FF1A56B0"/>',
}
# Each style's font, number format and alignment. Those named as a table's formats read as on paper.
STYLES = {
    "plain": ("plain", "General", ""),
    "title": ("title", "General", ""),
    "caption": ("caption", "General", ""),
    "bold": ("bold", "General", 'vertical="top" wrapText="1"'),
    "note": ("muted", "General", 'vertical="top" wrapText="1"'),
    "link": ("link", "General", 'vertical="top"'),
    "heading": ("bold", "General", 'horizontal="left" vertical="bottom" wrapText="1" indent="1"'),
    "heading right": ("bold", "General", 'horizontal="right" vertical="bottom" wrapText="1"'),
    "text": ("plain", "General", 'horizontal="left" vertical="top" wrapText="1" indent="1"'),
    **{
        name: ("plain", code, 'horizontal="right" vertical="top"')
        for name, code in {
            "count": "#,##0",
            "index": "0.000",
            "percent": "0.0%",
            "p": '[<0.0001]"<0.0001";0.0000',
            "number": "General",
            "scientific": "0.000E+00",
            **{f"decimals {n}": f"0.{'0' * n}" for n in range(1, 8)},
        }.items()
    },
}
STYLE_NUMBERS = {name: number for number, name in enumerate(STYLES)}


def style_of(value: Cell, format: Format) -> str:
    """A plain number shows the four figures that paper does."""
    if format != "number" or not isinstance(value, float) or not value or not math.isfinite(value):
        return format
    power = math.floor(math.log10(abs(value)))
    return "scientific" if not -4 <= power < 6 else "count" if power >= 3 else f"decimals {3 - power}"


def stylesheet() -> str:
    codes = sorted({code for _, code, _ in STYLES.values()} - {"General"})
    ids = {"General": 0} | {code: 164 + n for n, code in enumerate(codes)}
    formats = "".join(f'<numFmt numFmtId="{ids[code]}" formatCode="{escaped(code)}"/>' for code in codes)
    fonts = "".join(f'<font>{font}<name val="Calibri"/><family val="2"/></font>' for font in FONTS.values())
    fills = "".join(f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125"))
    cells = "".join(
        f'<xf numFmtId="{ids[code]}" fontId="{list(FONTS).index(font)}" '
        f'fillId="{2 * name.startswith("heading")}" borderId="0" xfId="0" '
        'applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">'
        f"<alignment {alignment}/></xf>"
        for name, (font, code, alignment) in STYLES.items()
    )
    return (
        f'<styleSheet xmlns="{MAIN}"><numFmts>{formats}</numFmts><fonts>{fonts}</fonts><fills>{fills}'
        '<fill><patternFill patternType="solid"><fgColor rgb="FFE3E9F2"/></patternFill></fill></fills>'
        "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
        '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f"<cellXfs>{cells}</cellXfs>"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )
