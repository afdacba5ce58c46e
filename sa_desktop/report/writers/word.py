"""The Word file, in real styles, so that its parts can be pasted into the main report."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.shared import Inches, Mm, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from sa_desktop.blocks.document import Bullets, Document, Equation, Facts, Listing, Paragraph, Prose, Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table, first_sentence
from sa_desktop.blocks.text import Span, plain
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.report.writers import paging, printing, word_setup, wordml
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
from sa_desktop.report.writers.word_template import Template, room
from sa_desktop.report.writers.wordml import KEEP, elements, field, paragraph, run

PAPER = {"Letter": (Inches(8.5), Inches(11)), "A4": (Mm(210), Mm(297))}
TAB = "<w:r><w:tab/></w:r>"
NEW_PAGE = "<w:pageBreakBefore/>"
SPACED = '<w:spacing w:after="220"/>'


def write(document: Document, drawn: Drawn, progress: Progress = SILENT) -> bytes:
    listed = entries(document)
    file = _File(document, listed)
    file.front()
    file.contents(listed)
    equations = iter(office_math([each.block.typst for each in listed if isinstance(each.block, Equation)]))
    pictures = iter(drawn.pictures)
    for index in progress.each(list(file.left), "Writing the Word file"):
        file.block(listed[index], index, equations, pictures)
    stream = io.BytesIO()
    file.word.save(stream)
    return stream.getvalue()


class _File:
    def __init__(self, document: Document, listed: Sequence[Entry]) -> None:
        self.document, letter = document, document.letter.strip()
        self.template = template = Template(document.template) if document.template else None
        self.word = template.word if template else _blank()
        self.starts = page_starts(listed)
        self.places = {entry.number: index for index, entry in enumerate(listed)}
        self.lead_ins, self.sheets = lead_ins(listed), sheets(listed)
        self.prefix = f"{letter}-" if letter else ""
        self._end = self.word.element.body.sectPr
        self.page = self.word.sections[-1]
        if not (template and template.has_page):
            self._set_page()
        self.width, self.height = room(self.page)
        lists = word_setup.add_numbering(self.word, letter)
        self.heading_numbers = lists[0]
        self.styles = word_setup.add_styles(self.word, self.width, lists)
        self.room = paging.Room(self.width, self.height, *word_setup.body_type(self.word))
        self.left = paging.arranged(listed, self.room)
        self.name = ": ".join(filter(None, (series(document), document.title)))
        word_setup.set_settings(self.word)
        word_setup.set_properties(self.word, self.name, document.organization)
        # What comes next must start a page, unless the cover's own section break sees to that.
        covered = template and template.has_cover
        self._break_due = bool(covered and len(self.word.sections) == 1)

    def _set_page(self) -> None:
        page = self.page
        width, page.page_height = PAPER[self.document.paper]
        page.page_width = width
        page.left_margin = page.right_margin = Pt((width.pt - printing.WIDTH) / 2)
        page.top_margin, page.bottom_margin = Inches(0.95), Inches(0.85)
        page.header_distance = page.footer_distance = Inches(0.5)
        page.gutter = Pt(0)

    def add(self, *xml: str) -> None:
        for element in elements(word_setup.restyled("".join(xml), self.styles)):
            self._end.addprevious(element)

    def new_page(self) -> str:
        """The look of a paragraph that starts a page of the front matter."""
        due, self._break_due = self._break_due, True
        return NEW_PAGE * due

    def front(self) -> None:
        """A template's cover stands in for the title page and the signatures only if it has their text."""
        document, template = self.document, self.template
        placed = template.cover_placeholders if template else set()
        if template:
            template.fill(_placeholder_values(document, placed))
        self._margins()
        if "title" not in placed:
            self.title_page()
        if document.signatures and not placed & {_role_name(role) for role, _ in document.signatures}:
            if "title" in placed:
                self.add(paragraph(run("Signatures"), "TOCHeading", self.new_page()))
            self.signatures()

    def _margins(self) -> None:
        """Our own header and footer, where the template has none."""
        document, template = self.document, self.template
        foot = " · ".join(filter(None, (document.organization, document.date)))
        lines = {
            "header": run(self.name) + TAB + run(document.number),
            "footer": run(foot) + TAB + run(self.prefix) + field("PAGE", "1"),
        }
        own = [kind for kind in lines if not (template and template.has(kind))]
        if len(own) == len(lines) and len(self.word.sections) == 1:
            self.page.different_first_page_header_footer = True
        for kind in own:
            margin = getattr(self.page, kind)
            margin.is_linked_to_previous = False
            xml = paragraph(lines[kind], f"Running{kind.title()}")
            margin._element[:] = elements(word_setup.restyled(xml, self.styles))

    def title_page(self) -> None:
        document = self.document
        if look := self.new_page():
            self.add(paragraph("", "Gap", look))
        if document.logo:
            try:
                logo = self.word.add_picture(io.BytesIO(document.logo), height=Inches(0.85))
            except (UnrecognizedImageError, InvalidImageStreamError, UnexpectedEndOfFileError) as error:
                raise unreadable_logo() from error
            _shrink(logo, Inches(2.6) / logo.width)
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

    def signatures(self) -> None:
        rows = [
            ("", "Name", "Signature", "Date"),
            *((role, name, "", "") for role, name in self.document.signatures),
        ]
        cells = [
            [
                paragraph(run(text, "" if i and j else "Strong"), "Signature" if i else "TableText")
                for j, text in enumerate(row)
            ]
            for i, row in enumerate(rows)
        ]
        self.add(
            wordml.grid(cells, [self.width * share for share in (0.18, 0.32, 0.32, 0.18)], "ReportTable")
        )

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
                self.add(paragraph(run(title), "TOCHeading", self.new_page() if kind is Section else ""))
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
                level = min(len(entry.headings), word_setup.NUMBERED_LEVELS + 1)
                look = NEW_PAGE * (index in self.starts) + self._numbered(level)
                self.add(paragraph(wordml.bookmarked(run(block.title), index), f"Heading{level}", look))
            case Paragraph():
                lead = run(f"{block.lead} ", "Strong") if block.lead else ""
                self.add(paragraph(lead + run(block.text), look=KEEP * (index in self.lead_ins)))
            case Bullets():
                for place, item in enumerate(block.items, 1):
                    self.add(paragraph(run(item), "ListBullet", SPACED * (place == len(block.items))))
            case Prose():
                self.add(paragraph(self._runs(block.spans)))
            case Listing():
                style = "ListNumber" if block.numbered else "ListBullet"
                look = _in_list(word_setup.add_numbered_list(self.word)) if block.numbered else ""
                for place, runs in enumerate(map(self._runs, block.items), 1):
                    self.add(paragraph(runs, style, look + SPACED * (place == len(block.items))))
            case Facts() if block.pairs:
                names = min(20 + 5.5 * max(len(name) for name, _ in block.pairs), 190)
                rows = [
                    [paragraph(run(name, "Quiet"), "Fact"), paragraph(run(value), "Fact")]
                    for name, value in block.pairs
                ]
                self.add(wordml.grid(rows, (names, self.width - names), "Facts"), paragraph("", "Gap"))
            case Equation():
                self.add(paragraph(f"<m:oMathPara>{next(equations)}</m:oMathPara>"))
            case Notice():
                self.add(paragraph(run(f"{block.word}. ", "Strong") + run(str(block)), block.word))
            case Table():
                self.add(self._caption(entry, block.caption, index, KEEP))
                for count, part in enumerate(printing.parts(block, self.width, any_font=True)):
                    if count:
                        self.add(paragraph(run(f"{entry.number} (continued)", "Strong"), "TableNote", KEEP))
                    self.add(wordml.table(part))
                self.add(
                    paragraph(run(note), "TableNote")
                    if (note := printing.note(block))
                    else paragraph("", "Gap")
                )
            case Figure():
                self.add(paragraph("", "Figure"))
                holder = WordParagraph(self._end.getprevious(), self.word)
                width = min(self.width, printing.WIDTH)
                picture = holder.add_run().add_picture(io.BytesIO(next(pictures)), width=Pt(width))
                _shrink(picture, Pt(self._tallest(block, index)) / picture.height)
                picture._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
                picture._inline.docPr.set("descr", printable(plain(block.caption)))
                self.add(self._caption(entry, block.caption, index))

    def _tallest(self, figure: Figure, index: int) -> float:
        """A sheet shrinks a little, to stay on the page of its heading."""
        spare = paging.caption_height(figure.caption, self.room) + paging.DOUBT * self.height
        if index not in self.sheets:
            return max(self.height - spare, self.height / 2)
        least = min(paging.SMALLEST_SHEET * 72 * figure.height, 0.7 * self.height)
        return max(self.left[index] - spare, least)

    def _runs(self, spans: Sequence[Span]) -> str:
        """A reference is a field, which Word keeps up to date."""

        def reference(span: Span) -> str:
            return field(rf"REF {wordml.bookmark(self.places[span.text], 'Ref')} \h \* MERGEFORMAT", span)

        return "".join(reference(span) if span.target else run(span) for span in spans)

    def _numbered(self, level: int) -> str:
        """Headings have the same numbers in every format, however a template would number them."""
        number = self.heading_numbers if level <= word_setup.NUMBERED_LEVELS else 0
        return _in_list(number, level - 1)

    def _caption(self, entry: Entry, caption: str, index: int, look: str = "") -> str:
        kind, style = type(entry.block).__name__, "CaptionNumber"
        start = f"{kind} {self.prefix}"
        number = run(start, style) + field(rf"SEQ {kind} \* ARABIC", entry.number.removeprefix(start), style)
        number = wordml.bookmarked(number, index, "Ref")
        return paragraph(wordml.bookmarked(number + run(". ", style) + run(caption), index), "Caption", look)


def _in_list(number: int, depth: int = 0) -> str:
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def _blank() -> Any:
    word = docx.Document()
    word.styles.element[:] = word.part.numbering_part.element[:] = word.settings.element[:] = []
    return word


def _shrink(picture: Any, factor: float) -> None:
    if factor < 1:
        picture.width, picture.height = Pt(picture.width.pt * factor), Pt(picture.height.pt * factor)


def _role_name(role: str) -> str:
    """The placeholder of "Prepared by" is {{prepared}}."""
    return role.split()[0].lower()


def _placeholder_values(document: Document, placed: set[str]) -> dict[str, str]:
    """The subtitle may mark a draft, so it follows the title on a cover that has no place for it."""
    values = {
        name: plain(getattr(document, name))
        for name in ("title", "subtitle", "number", "organization", "date")
    }
    if "title" in placed and "subtitle" not in placed:
        values["title"] = " – ".join(filter(None, (values["title"], values["subtitle"])))
    return values | {"letter": document.letter.strip()} | {_role_name(r): n for r, n in document.signatures}
