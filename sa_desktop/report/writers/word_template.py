"""An organization's Word template: its cover, headers, footers and page, with its sample text removed."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Emu

from sa_desktop.core.notices import Refusal
from sa_desktop.report.writers.numbering import printable

LARGEST = 20  # megabytes: the project and its recovery copy hold the template
LARGEST_UNPACKED = 200  # megabytes
LEAST_ROOM = 288  # points each way between the margins, in which tables and figures stay legible
DOTX = "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
SAVE_AS = "In Word, save it as a Word Document (.docx) or a Word Template (.dotx), without a password."
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
PAGE_BREAK = './/w:br[@w:type="page"]'
CONTENT_PARTS = ("image", "hyperlink", "header", "footer", "chart", "oleObject", "package")


def read_template(path: Path) -> bytes:
    """The file's contents, once they are known to be usable."""
    try:
        with path.open("rb") as file:
            contents = file.read(LARGEST * 2**20 + 1)
    except OSError as error:
        text = f"{path} could not be opened: {error.strerror}."
        raise Refusal("cannot-read", text, "Check its name, and that you may read it.") from error
    Template(contents, str(path))
    return contents


class Template:
    """`word` is the document, whose body has only the cover left. The last section is the appendix's."""

    def __init__(self, contents: bytes, name: str = "The template") -> None:
        self._name = name
        try:
            self.word = docx.Document(self._as_document(contents))
            self.has_cover = self._keep_cover()
            page = self.word.sections[-1]
            lengths = (page.page_width, page.left_margin, page.right_margin)
            heights = (page.page_height, page.top_margin, page.bottom_margin)
            self.has_page = None not in (*lengths, *heights)
            self._drop_unused_parts()
        except Refusal:
            raise
        except Exception as error:  # zipfile, lxml and python-docx each have their own ways to reject bytes
            raise self._unusable("it is not a .docx or .dotx file, or it is damaged or encrypted") from error
        if self.has_page and min(room(page)) < LEAST_ROOM:
            cause = f"its margins leave less than {LEAST_ROOM // 72} inches for the text"
            raise self._unusable(cause, "Give it a larger page or smaller margins.")

    def fill(self, values: Mapping[str, str]) -> None:
        """Replaces each {{name}} on the cover and in the headers and footers. Unknown ones stay."""
        for root in (self.word.element.body, *self._margins("header"), *self._margins("footer")):
            for paragraph in root.iter(qn("w:p")):
                _fill(_texts(paragraph), values)

    @property
    def cover_placeholders(self) -> set[str]:
        return _placeholders(self.word.element.body)

    def has(self, margin: str) -> bool:
        """Whether any "header", or any "footer", has something in it."""
        tags = [qn(tag) for tag in ("w:t", "w:drawing", "w:pict", "w:instrText", "w:fldSimple")]
        return any(next(root.iter(*tags), None) is not None for root in self._margins(margin))

    def _margins(self, kind: str) -> Iterator[Any]:
        wanted = getattr(RELATIONSHIP_TYPE, kind.upper())
        return (each.target_part.element for each in self.word.part.rels.values() if each.reltype == wanted)

    def _unusable(self, cause: str, remedy: str = SAVE_AS) -> Refusal:
        return Refusal("bad-template", f"{self._name} cannot be used as a Word template: {cause}.", remedy)

    def _as_document(self, contents: bytes) -> io.BytesIO:
        """A .dotx differs from a .docx only in the type that it declares."""
        too_large = self._unusable(f"it is larger than {LARGEST} MB", "Compress its pictures in Word.")
        if len(contents) > LARGEST * 2**20:
            raise too_large
        with zipfile.ZipFile(io.BytesIO(contents)) as old, zipfile.ZipFile(made := io.BytesIO(), "w") as new:
            if sum(member.file_size for member in old.infolist()) > LARGEST_UNPACKED * 2**20:
                raise too_large
            for name in old.namelist():
                part = old.read(name)
                if name == "[Content_Types].xml":
                    if re.search(rb"ms-word\.\w+\.macroEnabled\w*\.main", part):
                        raise self._unusable("it is a kind of file that holds macros")
                    part = part.replace(DOTX.encode(), CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
                new.writestr(name, part)
        return made

    def _keep_cover(self) -> bool:
        """The cover is all before the first page or section break. With no break, it needs a placeholder."""
        body = self.word.element.body
        last = body.get_or_add_sectPr()
        blocks = [block for block in body if block is not last]
        count = len(blocks) if _placeholders(body) else 0
        for place, block in enumerate(blocks):
            if place and _find(block, './w:pPr/w:pageBreakBefore[not(@w:val="0" or @w:val="false")]'):
                count = place
                break
            if _find(block, f"{PAGE_BREAK} | .//w:sectPr"):
                count = place + 1
                break
        following = [section for block in blocks[count:] for section in _find(block, ".//w:sectPr")]
        for block in blocks[count:]:
            body.remove(block)
        if following:
            body.replace(last, following[0])
        for columns in body.sectPr.xpath("./w:cols"):
            body.sectPr.remove(columns)
        if count:
            _end_cover(blocks[count - 1])
        return bool(count)

    def _drop_unused_parts(self) -> None:
        """The pictures and links of the sample text would otherwise travel, unseen, in every export."""
        used = set(self.word.element.xpath("//@r:*"))
        for key, relation in list(self.word.part.rels.items()):
            if relation.reltype.rpartition("/")[2] in CONTENT_PARTS and key not in used:
                del self.word.part.rels[key]


def room(page: Any) -> tuple[float, float]:
    """The width and the height between a section's margins, in points."""
    width = page.page_width - page.left_margin - page.right_margin - (page.gutter or 0)
    return Emu(width).pt, Emu(page.page_height - abs(page.top_margin) - abs(page.bottom_margin)).pt


def _find(element: Any, path: str) -> list[Any]:
    """python-docx knows the prefixes only in elements that it has a class for: not in content controls."""
    if isinstance(element, BaseOxmlElement):
        return element.xpath(path)
    return element.xpath(path, namespaces=nsmap)


def _end_cover(block: Any) -> None:
    """Removes the break and the rest of its paragraph: the next page has a break of its own."""
    for page_break in _find(block, PAGE_BREAK)[:1]:
        run = page_break.getparent()
        for element in (*run.itersiblings(qn("w:r")), *page_break.itersiblings(), page_break):
            element.getparent().remove(element)


def _texts(paragraph: Any) -> list[Any]:
    """Not those of a text box inside it, which has paragraphs of its own."""
    return [text for text in paragraph.iter(qn("w:t")) if next(text.iterancestors(qn("w:p"))) is paragraph]


def _joined(texts: list[Any]) -> str:
    return "".join(text.text or "" for text in texts)


def _placeholders(root: Any) -> set[str]:
    lines = (_joined(_texts(paragraph)) for paragraph in root.iter(qn("w:p")))
    return {name.lower() for line in lines for name in PLACEHOLDER.findall(line)}


def _fill(texts: list[Any], values: Mapping[str, str]) -> None:
    """Word splits typed text into runs at will. The value takes the look of the placeholder's first run."""
    starts = [0, *accumulate(len(text.text or "") for text in texts)]
    for match in reversed(list(PLACEHOLDER.finditer(_joined(texts)))):
        if (value := values.get(match[1].lower())) is None:
            continue
        for text, start, end in zip(texts, starts, starts[1:], strict=False):
            if start < match.end() and end > match.start():
                before, after = text.text[: max(match.start() - start, 0)], text.text[match.end() - start :]
                text.text, value = before + printable(value) + after, ""
                text.set(qn("xml:space"), "preserve")
