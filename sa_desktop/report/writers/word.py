"""The Word file, in real styles, so that its parts can be pasted into the main report."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Mm, Pt

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Paragraph, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table, first_sentence
from sa_desktop.core.files import bundled
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers import printing, wordml
from sa_desktop.report.writers.equations import office_math
from sa_desktop.report.writers.formats import Drawn
from sa_desktop.report.writers.numbering import (
    Entry,
    entries,
    lead_ins,
    page_starts,
    printable,
    series,
    sheets,
)
from sa_desktop.report.writers.pdf import unreadable_logo
from sa_desktop.report.writers.wordml import KEEP, escaped, field, paragraph, run

PAPER = {"Letter": (Inches(8.5), Inches(11)), "A4": (Mm(210), Mm(297))}
TAB = "<w:r><w:tab/></w:r>"
NEW_PAGE = "<w:pageBreakBefore/>"
SPACED = '<w:spacing w:after="220"/>'
SHEET_WIDTH = 0.88  # of the text's, which leaves room for a small table on the same page


def write(document: Document, drawn: Drawn, progress: Progress = SILENT) -> bytes:
    listed = entries(document)
    file = _File(document, listed)
    file.title_page()
    file.contents(listed)
    equations = iter(office_math([each.block.typst for each in listed if isinstance(each.block, Equation)]))
    pictures = iter(drawn.pictures)
    for index, entry in enumerate(progress.each(listed, "Writing the Word file")):
        file.block(entry, index, equations, pictures)
    stream = io.BytesIO()
    file.word.save(stream)
    return stream.getvalue()


def _elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>"))


class _File:
    def __init__(self, document: Document, listed: Sequence[Entry]) -> None:
        self.document, self.word = document, docx.Document()
        self.starts = {0, *sorted(page_starts(listed))[1:]}  # a break before the results could strand a line
        self.lead_ins, self.sheets = lead_ins(listed), sheets(listed)
        self.prefix = f"{document.letter.strip()}-" if document.letter.strip() else ""
        self.word.styles.element[:] = parse_xml(bundled("resources", "word-styles.xml").read_bytes())[:]
        self.word.part.numbering_part.element[:] = _elements(_numbering(document.letter.strip()))
        settings = self.word.settings.element
        settings[:] = _elements(
            '<w:updateFields w:val="true"/><w:compat><w:compatSetting w:name="compatibilityMode" '
            'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
        )
        name = ": ".join(filter(None, (series(document), document.title)))
        about = self.word.core_properties
        about.title, about.author, about.comments = (
            printable(name)[:255],
            printable(document.organization)[:255],
            "",
        )
        page = self.word.sections[0]
        width, page.page_height = PAPER[document.paper]
        page.page_width = width
        page.left_margin = page.right_margin = Pt((width.pt - printing.WIDTH) / 2)
        page.top_margin, page.bottom_margin = Inches(0.95), Inches(0.85)
        page.different_first_page_header_footer = True
        foot = " · ".join(filter(None, (document.organization, document.date)))
        page.header._element[:] = _elements(paragraph(run(name) + TAB + run(document.number), "Header"))
        number = run(self.prefix) + field("PAGE", "1")
        page.footer._element[:] = _elements(paragraph(run(foot) + TAB + number, "Footer"))
        self._end = self.word.element.body.find(qn("w:sectPr"))

    def add(self, *xml: str) -> None:
        for element in _elements("".join(xml)):
            self._end.addprevious(element)

    def title_page(self) -> None:
        document = self.document
        if document.logo:
            try:
                logo = self.word.add_picture(io.BytesIO(document.logo), height=Inches(0.85))
            except (UnrecognizedImageError, InvalidImageStreamError, UnexpectedEndOfFileError) as error:
                raise unreadable_logo() from error
            shrink = min(1.0, Inches(2.6) / logo.width)
            logo.width, logo.height = Pt(logo.width.pt * shrink), Pt(logo.height.pt * shrink)
        self.add(
            paragraph(run(document.organization, "Strong"), "CoverText"),
            paragraph(run(series(document)), "Subtitle", '<w:spacing w:before="2000"/>'),
            paragraph(run(document.title), "Title"),
            paragraph(run(document.subtitle), "Subtitle") if document.subtitle else "",
            paragraph(
                run("\n".join(filter(None, (document.number, document.date)))),
                "CoverText",
                '<w:spacing w:after="2000"/>',
            ),
        )
        if document.signatures:
            rows = [
                ("", "Name", "Signature", "Date"),
                *((role, name, "", "") for role, name in document.signatures),
            ]
            cells = [
                [
                    paragraph(run(text, "" if i and j else "Strong"), "Signature" if i else "TableText")
                    for j, text in enumerate(row)
                ]
                for i, row in enumerate(rows)
            ]
            self.add(wordml.grid(cells, (84, 150, 150, 84), "ReportTable"))

    def contents(self, listed: Sequence[Entry]) -> None:
        """Filled in but for the page numbers, which only Word can know."""
        lists = (
            ("Contents", Section, r'TOC \o "1-2" \h \z \u'),
            ("Tables", Table, r'TOC \h \z \c "Table"'),
            ("Figures", Figure, r'TOC \h \z \c "Figure"'),
        )
        for title, kind, code in lists:
            lines = []
            for index, entry in enumerate(listed):
                block, level = entry.block, len(entry.headings)
                if isinstance(block, Section) and kind is Section and level < 3:
                    lines.append((index, f"TOC{level}", run(entry.number) + TAB + run(block.title)))
                elif isinstance(block, Table | Figure) and isinstance(block, kind):
                    lines.append(
                        (index, "TableofFigures", run(f"{entry.number}. {first_sentence(block.caption)}"))
                    )
            if lines:
                self.add(paragraph(run(title), "TOCHeading", NEW_PAGE if kind is Section else ""))
            for index, style, text in lines:
                mark = wordml.bookmark(index)
                page = field(rf"PAGEREF {mark} \h", "")
                start = wordml.field_start(code) if index == lines[0][0] else ""
                end = wordml.field_end() if index == lines[-1][0] else ""
                self.add(
                    paragraph(
                        f'{start}<w:hyperlink w:anchor="{mark}">{text}{TAB}{page}</w:hyperlink>{end}', style
                    )
                )

    def block(self, entry: Entry, index: int, equations: Iterator[str], pictures: Iterator[bytes]) -> None:
        match block := entry.block:
            case Section():
                heading = wordml.bookmarked(run(block.title), index)
                self.add(
                    paragraph(
                        heading, f"Heading{min(len(entry.headings), 4)}", NEW_PAGE * (index in self.starts)
                    )
                )
            case Paragraph():
                lead = run(f"{block.lead} ", "Strong") if block.lead else ""
                self.add(paragraph(lead + run(block.text), look=KEEP * (index in self.lead_ins)))
            case Bullets():
                for place, item in enumerate(block.items, 1):
                    self.add(paragraph(run(item), "ListBullet", SPACED * (place == len(block.items))))
            case Facts() if block.pairs:
                names = min(20 + 5.5 * max(len(name) for name, _ in block.pairs), 190)
                rows = [
                    [paragraph(run(name, "Quiet"), "Fact"), paragraph(run(value), "Fact")]
                    for name, value in block.pairs
                ]
                self.add(wordml.grid(rows, (names, printing.WIDTH - names), "Facts"), paragraph("", "Gap"))
            case Equation():
                self.add(paragraph(f"<m:oMathPara>{next(equations)}</m:oMathPara>"))
            case Notice():
                self.add(paragraph(run(f"{block.word}. ", "Strong") + run(str(block)), block.word))
            case Table():
                self.add(self._caption(entry, block.caption, index, KEEP))
                for count, part in enumerate(printing.parts(block)):
                    if count:
                        self.add(paragraph(run(f"{entry.number} (continued)", "Strong"), "TableNote", KEEP))
                    self.add(wordml.table(part))
                self.add(
                    paragraph(run(note), "TableNote")
                    if (note := printing.note(block))
                    else paragraph("", "Gap")
                )
            case Figure():
                holder = self.word.add_paragraph(style="Figure")
                width = Pt(printing.WIDTH * (SHEET_WIDTH if index in self.sheets else 1))
                picture = holder.add_run().add_picture(io.BytesIO(next(pictures)), width=width)
                picture._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
                picture._inline.docPr.set("descr", printable(block.caption))
                self.add(self._caption(entry, block.caption, index))

    def _caption(self, entry: Entry, caption: str, index: int, look: str = "") -> str:
        kind, style = type(entry.block).__name__, "CaptionNumber"
        start = f"{kind} {self.prefix}"
        number = run(start, style) + field(rf"SEQ {kind} \* ARABIC", entry.number.removeprefix(start), style)
        return paragraph(wordml.bookmarked(number + run(". ", style) + run(caption), index), "Caption", look)


def _numbering(letter: str) -> str:
    """The headings' numbers, and the bullet."""

    def level(depth: int, format: str, style: str, text: str, indent: int, hanging: int) -> str:
        return (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>'
            f'<w:pStyle w:val="{style}"/><w:lvlText w:val="{escaped(text)}"/>'
            f'<w:pPr><w:ind w:left="{indent}" w:hanging="{hanging}"/></w:pPr></w:lvl>'
        )

    start = [letter] if letter else []
    headings = "".join(
        level(
            depth,
            "decimal",
            f"Heading{depth + 1}",
            ".".join([*start, "%1", "%2", "%3"][: len(start) + depth + 1]),
            850,
            850,
        )
        for depth in range(3)
    )
    lists = headings, level(0, "bullet", "ListBullet", "•", 360, 240)
    return "".join(
        f'<w:abstractNum w:abstractNumId="{n}">{xml}</w:abstractNum>' for n, xml in enumerate(lists, 1)
    ) + "".join(f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in (1, 2))
