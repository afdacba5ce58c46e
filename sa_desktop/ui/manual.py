"""The manual, read from the Markdown pages that ship with the program. It never uses the network."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from sa_desktop.core.files import bundled
from sa_desktop.ui import theme
from sa_desktop.ui.widgets import column, label, row

INDEX = "index.md"
PICTURE_WIDTH = 680


def show(parent: QWidget, page: str = INDEX) -> "Manual":
    """Each window has its own, since a modal dialog would block that of the window behind it."""
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    manual = next(iter(parent.findChildren(Manual, options=direct)), None) or Manual(parent)
    manual.show()
    manual.open_page(page)
    manual.activateWindow()
    return manual


def on_f1(dialog: QWidget, page: str) -> None:
    QShortcut(QKeySequence.StandardKey.HelpContents, dialog, lambda: show(dialog, page))


def pages() -> dict[str, str]:
    """The text of each page, in the order in which the index links to them."""
    texts = {path.name: path.read_text("utf-8") for path in sorted(bundled("docs").glob("*.md"))}
    linked = re.findall(r"\]\((\S+?\.md)", texts.get(INDEX, ""))
    return {name: texts[name] for name in (INDEX, *linked, *texts) if name in texts}


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("SA Desktop Manual")
        self._pages = pages()
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.text = _Page(openLinks=False)
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self._remark = label(role="muted", wrap=True)
        for widget in (self.search, self.contents, self._remark):
            widget.setFixedWidth(220)
        self.setLayout(
            row(column(self.search, self.contents, self._remark), self.text, margins=(12, 12, 0, 12))
        )
        self.resize(min(1000, self.screen().availableSize().width()), min(660, parent.window().height()))
        self.contents.currentRowChanged.connect(self._turn)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find)
        self.text.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    @property
    def page(self) -> str:
        return list(self._pages)[self.contents.currentRow()]

    def open_page(self, link: str) -> None:
        """`link` is a page's file name, perhaps with the #anchor of a heading."""
        name, _, anchor = link.partition("#")
        if name in self._pages:
            self.contents.setCurrentRow(list(self._pages).index(name))
        self.text.scroll_to(anchor)

    def _turn(self) -> None:
        self.text.show_markdown(self._pages[self.page])
        self._find()

    def _filter(self, words: str) -> None:
        found = [row for row, text in enumerate(self._pages.values()) if words.casefold() in text.casefold()]
        for position in range(self.contents.count()):
            self.contents.setRowHidden(position, position not in found)
        self._remark.setText("" if found else "No page has these words.")
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        if (words := self.search.text()) and not self.text.find(words):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(words)

    def _follow(self, url: QUrl) -> None:
        if url.isRelative() and url.path() in ("", *self._pages):
            self.open_page(url.toString())
        else:
            address = str(bundled("docs", url.path())) if url.isRelative() else url.toString()
            QApplication.clipboard().setText(address)
            self._remark.setText("That link leads outside the manual. Its address is on the clipboard.")


class _Page(QTextBrowser):
    def show_markdown(self, text: str) -> None:
        document, features = self.document(), QTextDocument.MarkdownFeature
        font = self.font()
        font.setPointSizeF(font.pointSizeF() + 1)
        document.setDefaultFont(font)
        document.setMarkdown(text, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        document.setDocumentMargin(16)
        editing = QTextCursor(document)
        editing.beginEditBlock()
        for block in self._blocks():
            _space(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame)
        editing.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def scroll_to(self, anchor: str) -> None:
        for block in self._blocks():
            slug = re.sub(r"[^\w\- ]", "", block.text()).lower().replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                self.document().size()  # lays out the whole page, which sets the scroll bar's range
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, url: QUrl | str) -> QImage:
        image = QImage(str(bundled("docs") / Path(QUrl(url).path())))
        ratio = self.devicePixelRatio()
        if image.width() > PICTURE_WIDTH:
            image = image.scaledToWidth(
                round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(ratio)
        return image

    def _blocks(self) -> list[QTextBlock]:
        return [self.document().findBlockByNumber(n) for n in range(self.document().blockCount())]


def _space(block: QTextBlock) -> None:
    cursor, form = QTextCursor(block), block.blockFormat()
    if form.headingLevel():
        form.setTopMargin(20)
        form.setBottomMargin(8)
    elif form.hasProperty(QTextBlockFormat.Property.BlockCodeLanguage):
        form.setBackground(QColor(theme.colours().ground))
        form.setNonBreakableLines(False)
    elif not cursor.currentTable():
        form.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(form)


def _rule(table: QTextTable) -> None:
    form = table.format()
    form.setBorderCollapse(True)
    form.setBorder(1)
    form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    form.setBorderBrush(QColor(theme.colours().line))
    form.setCellPadding(5)
    form.setTopMargin(8)
    form.setBottomMargin(8)
    table.setFormat(form)
