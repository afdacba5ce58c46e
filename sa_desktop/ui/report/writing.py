"""Where the user writes an introduction, conclusions and further chapters."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QToolButton, QWidget

from sa_desktop.blocks.text import plain
from sa_desktop.project.reports import Report
from sa_desktop.project.writing import OwnChapter, Style
from sa_desktop.report.writing import lost_among
from sa_desktop.tables.wording import free_name
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.pause import TypingPause
from sa_desktop.ui.report.figures import FiguresDialog
from sa_desktop.ui.report.references import ReferenceDialog, Targets
from sa_desktop.ui.report.text import HEADINGS, Text
from sa_desktop.ui.session import Session, typed_on
from sa_desktop.ui.widgets import Choice, button, column, finish_typing, holding, label, row

STYLES: dict[Style, str] = {
    "paragraph": "Paragraph",
    "heading": "Heading",
    "subheading": "Subheading",
    "bullet": "Bulleted list",
    "numbered": "Numbered list",
}
EMPHASES = {  # each one's sign, name and keys
    "bold": ("B", "Bold", "Ctrl+B"),
    "italic": ("I", "Italic", "Ctrl+I"),
    "sub": ("x₂", "Subscript", "Ctrl+,"),
    "super": ("x²", "Superscript", "Ctrl+."),
}
UNTITLED = "New chapter"
INVITATION = (
    "Write your own introduction, conclusions or any other chapter. It is printed in every format, "
    "and kept when you run again."
)


class Writing(QWidget):
    def __init__(self, session: Session, report_name: str) -> None:
        super().__init__()
        self._session, self._name = session, report_name
        self._key = ""  # of the chapter in the editor
        self._held: OwnChapter | None = None  # what the editor last showed or handed over
        self._typing = False  # whether the last edit was made since the text took the focus
        self.targets, self.flag = Targets(session, self), Banner()
        self.chapter, self.place, self.styles = Choice(), Choice(), Choice()
        self.title, self.text = QLineEdit(), Text()
        for field, name in (
            (self.chapter, "Chapter"),
            (self.place, "Place"),
            (self.styles, "Style"),
            (self.title, "Chapter's title"),
            (self.text, "Chapter's text"),
        ):
            field.setAccessibleName(name)
        for choice in (self.chapter, self.place):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for style, name in STYLES.items():
            self.styles.addItem(name, style)
        self.text.setPlaceholderText("Type here, or paste from a word processor.")
        self.additions, opener = QMenu(self), QPushButton("Add  ")
        self.additions.addAction("Introduction", partial(self._add, "Introduction", first=True))
        self.additions.addAction("Conclusions", partial(self._add, "Conclusions"))
        self.additions.addAction("Another chapter", partial(self._add, UNTITLED))
        opener.setMenu(self.additions)
        self.toggles = {kind: self._toggle(kind, *looks) for kind, looks in EMPHASES.items()}
        self.refer = button("Refer to a table or figure…", self._refer, "link")
        self.figures = button("Captions and axes of the figures…", self._edit_figures, "link")
        self._delete, self._invitation = button("Delete", self._remove), label(INVITATION, "muted", wrap=True)
        head, naming = (
            row(self.chapter, opener, self._delete),
            row(label("Title"), self.title, label("Place"), self.place),
        )
        head.setStretch(0, 1)
        naming.setStretch(1, 1)
        naming.setStretch(3, 1)
        head.addStretch(0)
        tools = row(self.styles, 4, *self.toggles.values(), None, self.refer, spacing=2)
        self._editor = holding(column(naming, tools, self.text, self.flag))
        layout = column(head, self._invitation, self._editor, margins=(0, 12, 0, 0))
        layout.setStretch(2, 1)
        layout.addStretch(0)
        layout.addLayout(row(self.figures, None))
        self.setLayout(layout)
        self._pause = TypingPause(self)
        self._pause.timeout.connect(self._keep)
        for field in (self.title, self.text):
            field.installEventFilter(self)
        self.title.textEdited.connect(lambda: self._pause.typed())
        self.text.textChanged.connect(self._pause.typed)
        self.text.cursorPositionChanged.connect(self._show_tools)
        self.text.currentCharFormatChanged.connect(self._show_tools)
        self.chapter.activated.connect(self._choose_chapter)
        self.place.activated.connect(self._move)
        self.styles.activated.connect(self._restyle)
        self.targets.changed.connect(self._show_numbers)

    @property
    def report(self) -> Report:
        return self._session.study.report(self._name)

    def refresh(self) -> None:
        report, titles = self.report, self.report.chapter_titles
        if self.isVisible():
            self.targets.follow(self._session.study, report)
        chapter = report.own_chapter(self._key) or next(iter(report.own_chapters), None)
        for each in (self.chapter, self._delete, self._editor):
            each.setVisible(chapter is not None)
        self._invitation.setVisible(chapter is None)
        if chapter is None:
            self._key, self._held = "", None
            return
        if chapter is not self._held and not self._pause.isActive():
            self._key, self._held = chapter.key, chapter
            self.title.setText(chapter.title)
            self.text.show_passages(chapter.passages)
            self._pause.stop()
        self.chapter.offer([plain(each.title) for each in report.own_chapters], "")
        self.chapter.setCurrentIndex(report.own_chapters.index(chapter))
        after = (f"After {plain(titles[key])}" for key in report.chapters if key != chapter.key)
        self.place.offer(["First", *after, "Left out"], "")
        printed = chapter.key in report.chapters
        self.place.setCurrentIndex(report.chapters.index(chapter.key) if printed else self.place.count() - 1)
        self._flag()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            if self._pause.isActive():
                self._keep()
            self._typing = False
        elif watched is self.text and isinstance(event, QKeyEvent) and (kind := _emphasis_of(event)):
            event.accept()  # here Ctrl+I is not the window's Import
            if event.type() == QEvent.Type.KeyPress:
                self.toggles[kind].click()
            return True
        return False

    def _toggle(self, kind: str, sign: str, name: str, keys: str) -> QToolButton:
        toggle = QToolButton()
        toggle.setText(sign)
        toggle.setCheckable(True)
        toggle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        toggle.setToolTip(f"{name} ({keys})")
        toggle.setAccessibleName(name)
        toggle.setMinimumWidth(30)
        font = toggle.font()
        font.setBold(kind == "bold")
        font.setItalic(kind == "italic")
        toggle.setFont(font)
        toggle.clicked.connect(lambda on: self.text.emphasize(kind, on))
        return toggle

    def _keep(self) -> None:
        self._pause.stop()
        exists = any(report.name == self._name for report in self._session.study.reports)
        if not exists or (old := self.report.own_chapter(self._key)) is None:
            return
        new = replace(old, title=self.title.text().strip() or old.title, passages=self.text.passages)
        if asdict(new) != asdict(old):
            merge = self._typing and all(map(typed_on, (old.title, old.text), (new.title, new.text)))
            self._held, self._typing = new, self.text.hasFocus() or self.title.hasFocus()
            chapters = tuple(new if each is old else each for each in self.report.own_chapters)
            self._change(
                "writing", merge and (old.title, old.text) != (new.title, new.text), own_chapters=chapters
            )

    def _change(self, text: str, merge: bool = False, **values: Any) -> None:
        self._session.edit(self._session.study.update(replace(self.report, **values)), text, merge)

    def _add(self, title: str, first: bool = False) -> None:
        """All but an introduction stand before the run record, where that ends the report."""
        finish_typing()
        report = self.report
        self._key = free_name("own", report.chapter_titles.keys(), "{}-{}")
        chapters = list(report.chapters)
        chapters.insert(0 if first else len(chapters) - (chapters[-1:] == ["record"]), self._key)
        own = (*report.own_chapters, OwnChapter(self._key, title))
        self._change("new chapter", chapters=tuple(chapters), own_chapters=own)
        if title == UNTITLED:
            self.title.setFocus()
            self.title.selectAll()
        else:
            self.text.setFocus()

    def _remove(self) -> None:
        finish_typing()
        report, title = self.report, self.title.text()
        own = tuple(each for each in report.own_chapters if each.key != self._key)
        chapters = tuple(key for key in report.chapters if key != self._key)
        self._change("deletion of a chapter", chapters=chapters, own_chapters=own)
        self._session.said.emit(f"Deleted “{plain(title)}”. Edit > Undo brings it back.")

    def _choose_chapter(self, index: int) -> None:
        finish_typing()
        self._key = self.report.own_chapters[index].key
        self.refresh()

    def _move(self, index: int) -> None:
        chapters = [key for key in self.report.chapters if key != self._key]
        if index <= len(chapters):
            chapters.insert(index, self._key)
        if tuple(chapters) != self.report.chapters:
            self._change("move of a chapter", chapters=tuple(chapters))

    def _restyle(self) -> None:
        self.text.restyle(self.styles.currentData())
        self.text.setFocus()
        self._show_tools()

    def _refer(self) -> None:
        if (known := self.targets.known) is not None:
            dialog = ReferenceDialog(self._session, known, self)
            if dialog.exec() and (target := dialog.targets.target):
                self.text.refer(target.block.key, dialog.targets.title(target))
            dialog.deleteLater()
            self.text.setFocus()

    def _edit_figures(self) -> None:
        if (known := self.targets.known) is not None:
            dialog = FiguresDialog(self._session, known, self)
            dialog.exec()
            dialog.deleteLater()

    def _show_tools(self) -> None:
        style, span, known = self.text.paragraph_style, self.text.emphasis, self.targets.known
        self.styles.choose(style)
        for kind, toggle in self.toggles.items():
            toggle.setChecked({"bold": span.bold, "italic": span.italic}.get(kind, span.script == kind))
        self.refer.setText(
            "Numbering the tables and figures…" if known is None else "Refer to a table or figure…"
        )
        self.figures.setEnabled(known is not None)
        self.refer.setEnabled(known is not None and style not in HEADINGS)

    def _show_numbers(self) -> None:
        known = self.targets.known
        self.text.show_numbers(None if known is None else {key: each.number for key, each in known.items()})
        self._show_tools()
        self._flag()

    def _flag(self) -> None:
        known = self.targets.known
        lost = () if known is None else lost_among(self.report.printed_own_chapters, known)
        self.flag.show_notice(next(iter(lost), None))


def _emphasis_of(event: QKeyEvent) -> str:
    pressed = QKeySequence(event.keyCombination())
    return next((kind for kind, (_, _, keys) in EMPHASES.items() if pressed == QKeySequence(keys)), "")
