"""Word's XML for runs, paragraphs, fields and tables. python-docx takes seconds to fill a long table."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from sa_desktop.blocks.text import Span, spans
from sa_desktop.report.writers.numbering import printable
from sa_desktop.report.writers.printing import Part

TWIPS = 20  # to a point
FIRST_BOOKMARK = 100_000  # above the ids of a template's own
KEEP = "<w:keepNext/>"

_TEXT = '<w:t xml:space="preserve">'
_MINUS = re.compile(r"(?:(?<=\de)|(?<![\w-]))-(?=\d)")  # Word would end a line after it


def escaped(text: str) -> str:
    """Safe as an element's text and as an attribute."""
    return escape(printable(text))


def elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>"))


def run(text: str | Span, style: str = "", size: float = 0) -> str:
    """A `size` in points overrides any style's."""
    return "".join(_run(span, style, size) for span in spans(text))


def _run(span: Span, style: str, size: float) -> str:
    look = f'<w:rStyle w:val="{style}"/>' * bool(style) + "<w:b/>" * span.bold + "<w:i/>" * span.italic
    look += f'<w:sz w:val="{2 * size:.0f}"/>' * bool(size)
    look += f'<w:vertAlign w:val="{span.script}script"/>' * bool(span.script)
    text = escaped(span.text).replace("\n", f"</w:t><w:br/>{_TEXT}")
    text = _MINUS.sub(f"</w:t><w:noBreakHyphen/>{_TEXT}", text) if "-" in text else text
    return f"<w:r>{f'<w:rPr>{look}</w:rPr>' * bool(look)}{_TEXT}{text}</w:t></w:r>"


def paragraph(content: str, style: str = "Normal", look: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{look}</w:pPr>{content}</w:p>'


def field_start(code: str) -> str:
    instruction = f'<w:r><w:instrText xml:space="preserve"> {escaped(code)} </w:instrText></w:r>'
    return _field_mark("begin") + instruction + _field_mark("separate")


def field_end() -> str:
    return _field_mark("end")


def field(code: str, shown: str | Span, style: str = "") -> str:
    """`shown` stands until Word updates the field."""
    return field_start(code) + run(shown, style) + field_end()


def _field_mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def bookmarked(content: str, number: int, kind: str = "Toc") -> str:
    """`kind` is "Toc" for the contents, or "Ref" for references in the text."""
    key = FIRST_BOOKMARK + 2 * number + (kind == "Ref")
    start = f'<w:bookmarkStart w:id="{key}" w:name="{bookmark(number, kind)}"/>'
    return f'{start}{content}<w:bookmarkEnd w:id="{key}"/>'


def bookmark(number: int, kind: str = "Toc") -> str:
    return f"_{kind}{number:09d}"


def grid(rows: Sequence[Sequence[str]], widths: Sequence[float], style: str, headed: bool = False) -> str:
    """A table of ready paragraphs, with widths in points."""
    twips = [round(width * TWIPS) for width in widths]
    lines = "".join(
        f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if headed and not index else ''}</w:trPr>"
        + "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{cell}</w:tc>'
            for cell, width in zip(row, twips, strict=True)
        )
        + "</w:tr>"
        for index, row in enumerate(rows)
    )
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{sum(twips)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/>'
        '<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{lines}</w:tbl>"
    )


def table(part: Part) -> str:
    """Short tables stay whole, and a long one keeps its first and last rows together.

    The widths hold for the part's size and no indent, so a template's styles may change neither.
    """
    count = len(part.rows)
    small = "Small" if part.size < 8 else ""
    sides = [
        f'<w:ind w:left="{0 if right else round(indent * TWIPS)}" w:right="0" w:firstLine="0"/>'
        + '<w:jc w:val="right"/>' * right
        for right, indent in zip(part.right, part.indents, strict=True)
    ]

    def cells(texts: Sequence[str], index: int) -> list[str]:
        kept = KEEP if part.whole or index < 2 or index >= count - 1 else ""
        style, strong = f"TableText{small}", "" if index else "Strong"
        return [
            paragraph(run(text, strong, part.size), style, kept + side)
            for text, side in zip(texts, sides, strict=True)
        ]

    rows = [cells(texts, index) for index, texts in enumerate([part.headings, *part.rows])]
    return grid(rows, part.widths, "ReportTable", headed=True)
