"""A small word processor: headings, lists, emphasis, and references that stand as single characters."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QRectF, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QKeyEvent,
    QPainter,
    QSyntaxHighlighter,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextListFormat,
)
from PySide6.QtWidgets import QTextEdit

from sa_desktop.blocks.keys import Key
from sa_desktop.blocks.text import Script, Span, plain
from sa_desktop.project.writing import Passage, Style
from sa_desktop.ui import theme

SCHEME = "reference:"  # a reference is a picture of its number, whose address holds its key and title
OBJECT = "\ufffc"
HEADINGS: dict[Style, int] = {"heading": 1, "subheading": 2}
LISTS: dict[Style, QTextListFormat.Style] = {
    "bullet": QTextListFormat.Style.ListDisc,
    "numbered": QTextListFormat.Style.ListDecimal,
}
ALIGNMENTS: dict[Script, QTextCharFormat.VerticalAlignment] = {
    "": QTextCharFormat.VerticalAlignment.AlignNormal,
    "sub": QTextCharFormat.VerticalAlignment.AlignSubScript,
    "super": QTextCharFormat.VerticalAlignment.AlignSuperScript,
}


class Text(QTextEdit):
    """It holds nothing that a report cannot print: what is pasted is reduced to the same."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("writing")
        self._numbers: Mapping[Key, str] | None = None
        self._headings = _Headings(self.document())
        self.document().setIndentWidth(26)

    @property
    def passages(self) -> tuple[Passage, ...]:
        return (
            ()
            if self.document().isEmpty() and self.paragraph_style == "paragraph"
            else _passages(self.document())
        )

    @property
    def paragraph_style(self) -> Style:
        return _style(self.textCursor().block())

    @property
    def emphasis(self) -> Span:
        """That of the next letter typed."""
        return _emphasis(self.currentCharFormat())

    def show_passages(self, passages: Sequence[Passage]) -> None:
        position = self.textCursor().position()
        self.clear()
        _insert(cursor := self.textCursor(), passages or [Passage(())], whole=True)
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.document().clearUndoRedoStacks()
        self._draw_references()

    def show_numbers(self, numbers: Mapping[Key, str] | None) -> None:
        """Of all that can be referred to; None while that is unknown."""
        self._numbers = numbers
        self._draw_references()

    def restyle(self, style: Style) -> None:
        """Each paragraph that the selection touches."""
        cursor = self.textCursor()
        cursor.beginEditBlock()
        for block in _blocks(self.document()):
            if (
                block.position() <= cursor.selectionEnd()
                and cursor.selectionStart() < block.position() + block.length()
            ):
                _set_style(QTextCursor(block), style)
        cursor.endEditBlock()

    def emphasize(self, kind: str, on: bool) -> None:
        """`kind` is "bold", "italic", "sub" or "super"."""
        change = QTextCharFormat()
        if kind == "bold":
            change.setFontWeight(QFont.Weight.Bold if on else QFont.Weight.Normal)
        elif kind == "italic":
            change.setFontItalic(on)
        else:
            change.setVerticalAlignment(ALIGNMENTS["" if not on else "sub" if kind == "sub" else "super"])
        self.mergeCurrentCharFormat(change)

    def refer(self, key: Key, title: str) -> None:
        _insert(self.textCursor(), [Passage((Span(title, target=key),))])
        self._draw_references()

    def insertFromMimeData(self, source: QMimeData) -> None:
        pasted = QTextDocument()
        if source.hasHtml():
            pasted.setHtml(source.html())
        else:
            pasted.setPlainText(source.text())
        _insert(self.textCursor(), _passages(pasted))
        self._draw_references()
        self.ensureCursorVisible()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        span = _reference(name if isinstance(name, str) else name.toString())
        return self._picture(span) if span else None

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._draw_references()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes from a heading, or from an empty item of a list, to an ordinary paragraph."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return super().keyPressEvent(event)
        cursor, style = self.textCursor(), self.paragraph_style
        cursor.beginEditBlock()
        if style in LISTS and not cursor.block().text():
            _set_style(cursor, "paragraph")
        else:
            cursor.insertBlock()
            if style in HEADINGS and cursor.atBlockEnd():
                _set_style(cursor, "paragraph")
        cursor.endEditBlock()
        return self.setTextCursor(cursor)

    def _draw_references(self) -> None:
        document = self.document()
        for span in (span for passage in self.passages for span in passage.spans if span.target):
            document.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(_address(span)), self._picture(span)
            )
        with QSignalBlocker(self):  # the text itself has not changed
            document.markContentsDirty(0, document.characterCount())

    def _picture(self, span: Span) -> QImage:
        colours, metrics, ratio = theme.colours(), self.fontMetrics(), self.devicePixelRatioF()
        lost = self._numbers is not None and span.target not in self._numbers
        text = (self._numbers or {}).get(span.target) or "Not in this report: " * lost + plain(span.text)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, 300)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
        picture = QImage((box.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(colours.error_ground if lost else colours.selected))
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            painter.setPen(QColor(colours.error if lost else colours.link))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        return picture


class _Headings(QSyntaxHighlighter):
    """A heading's look is not part of its text, and so goes when it becomes a paragraph."""

    def highlightBlock(self, text: str) -> None:
        if level := self.currentBlock().blockFormat().headingLevel():
            look = QTextCharFormat()
            look.setFontWeight(QFont.Weight.Bold)
            look.setFontPointSize(self.document().defaultFont().pointSizeF() + (3 if level == 1 else 0.5))
            self.setFormat(0, self.currentBlock().length(), look)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _passages(document: QTextDocument) -> tuple[Passage, ...]:
    return tuple(Passage(tuple(_spans(block)), _style(block)) for block in _blocks(document))


def _spans(block: QTextBlock) -> Iterator[Span]:
    units = block.text().encode("utf-16-le", "surrogatepass")  # in which Qt counts
    for run in block.textFormats():
        text = units[2 * run.start : 2 * (run.start + run.length)].decode("utf-16-le", "replace")
        if run.format.isImageFormat() and (span := _reference(run.format.toImageFormat().name())):
            yield from [span] * text.count(OBJECT)
        if text := text.replace(OBJECT, "").replace("\u2028", " ").replace("\t", " "):
            span = replace(_emphasis(run.format), text=text)
            yield replace(span, bold=False) if _style(block) in HEADINGS else span


def _emphasis(look: QTextCharFormat) -> Span:
    script = next((script for script, its in ALIGNMENTS.items() if its == look.verticalAlignment()), None)
    return Span("", look.fontWeight() >= QFont.Weight.DemiBold, look.fontItalic(), script or "")


def _style(block: QTextBlock) -> Style:
    if items := block.textList():
        return "numbered" if items.format().style().value <= LISTS["numbered"].value else "bullet"
    level = block.blockFormat().headingLevel()
    return "heading" if level == 1 else "subheading" if level else "paragraph"


def _set_style(cursor: QTextCursor, style: Style) -> None:
    if items := cursor.currentList():
        items.remove(cursor.block())
    shape = QTextBlockFormat()
    shape.setHeadingLevel(HEADINGS.get(style, 0))
    shape.setTopMargin(10 if style in HEADINGS else 2 if style in LISTS else 6)
    cursor.setBlockFormat(shape)
    if style in LISTS:
        before = cursor.block().previous()
        if before.isValid() and _style(before) == style:
            before.textList().add(cursor.block())
        else:
            cursor.createList(LISTS[style])


def _insert(cursor: QTextCursor, passages: Sequence[Passage], whole: bool = False) -> None:
    """The first passage joins the paragraph at the cursor, and keeps its own style only in an empty one."""
    cursor.beginEditBlock()
    cursor.removeSelectedText()
    for index, passage in enumerate(passages):
        if index:
            cursor.insertBlock()
        if whole or index or (passage.style != "paragraph" and not cursor.block().text()):
            _set_style(cursor, passage.style)
        for span in passage.spans:
            if span.target:
                picture = QTextImageFormat()
                picture.setName(_address(span))
                picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
                cursor.insertImage(picture)
            else:
                look = QTextCharFormat()
                look.setFontWeight(QFont.Weight.Bold if span.bold else QFont.Weight.Normal)
                look.setFontItalic(span.italic)
                look.setVerticalAlignment(ALIGNMENTS[span.script])
                cursor.insertText(span.text, look)
    cursor.endEditBlock()


def _address(span: Span) -> str:
    return SCHEME + json.dumps([span.text, *span.target]).encode().hex()


def _reference(address: str) -> Span | None:
    """None for any other picture."""
    if not address.startswith(SCHEME):
        return None
    title, *key = json.loads(bytes.fromhex(address.removeprefix(SCHEME)))
    return Span(title, target=tuple(key))
