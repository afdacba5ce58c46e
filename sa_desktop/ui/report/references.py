"""The tables and figures that the user's text can refer to: finding them, and picking one."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from sa_desktop.blocks.keys import Key
from sa_desktop.blocks.tables import first_sentence
from sa_desktop.blocks.text import plain
from sa_desktop.core.progress import Progress
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study
from sa_desktop.report.outline import appendix
from sa_desktop.report.writing import Target, referable
from sa_desktop.ui.data.parts import search_box
from sa_desktop.ui.session import Session
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import button, column, row

PAUSE = 250  # milliseconds
UNNUMBERED = (
    "own_chapters",
    "title",
    "subtitle",
    "number",
    "organization",
    "date",
    "prepared",
    "reviewed",
    "approved",
)


class Targets(QObject):
    """Follows a report, in the background. `known` is None while an edit may have renumbered it."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._task = session, Task(self)
        self.known: Mapping[Key, Target] | None = None
        self._basis: object = None
        self._wanted: tuple[Study, Report] | None = None
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._start)
        self._task.succeeded.connect(self._arrived)

    def follow(self, study: Study, report: Report) -> None:
        basis = _values(study, "reports", "figure_styles"), _values(report, *UNNUMBERED)
        if basis != self._basis:
            self._basis, self._wanted, self.known = basis, (study, report), None
            self.changed.emit()
            self._timer.start()

    def _start(self) -> None:
        if self._task.busy or self._session.queue.busy:
            self._timer.start()
        elif self._wanted:
            work, self._wanted = partial(_found, *self._wanted), None
            self._task.start(work)

    def _arrived(self, known: Mapping[Key, Target]) -> None:
        if self._wanted is None:
            self.known = known
            self.changed.emit()


def _values(value: Study | Report, *but: str) -> list[object]:
    return [getattr(value, each.name) for each in fields(value) if each.name not in but]


def _found(study: Study, report: Report, progress: Progress) -> dict[Key, Target]:
    """With the figures as the program makes them, so that the user's changes can be taken back."""
    return referable(appendix(replace(study, figure_styles=()), report))


class TargetList(QWidget):
    """Under the user's own captions, which can be searched."""

    chosen = Signal()

    def __init__(self, session: Session, targets: Mapping[Key, Target]) -> None:
        super().__init__()
        self._session, self._targets, self._shown = session, targets, list[Target]()
        self.search, self.list = search_box(self._fill), QListWidget()
        self.search.setPlaceholderText("Search the captions")
        self.list.setAccessibleName("Tables and figures")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.list.ensurePolished()
        self.list.currentRowChanged.connect(self.chosen)
        self.setLayout(column(self.search, self.list))
        session.changed.connect(self._retitle)
        self._fill()

    @property
    def target(self) -> Target | None:
        return self._shown[line] if 0 <= (line := self.list.currentRow()) < len(self._shown) else None

    def title(self, target: Target) -> str:
        return first_sentence(
            self._session.study.figure_style(target.block.key).caption or target.block.caption
        )

    def _line(self, target: Target) -> str:
        return plain(f"{target.number}   {self.title(target)}")

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        self._shown = [t for t in self._targets.values() if all(w in self._line(t).casefold() for w in words)]
        self.list.clear()
        self.list.addItems(list(map(self._line, self._shown)))
        self.list.setCurrentRow(0)

    def _retitle(self) -> None:
        if target := self.target:
            self.list.currentItem().setText(self._line(target))


class ReferenceDialog(QDialog):
    def __init__(self, session: Session, targets: Mapping[Key, Target], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Refer to a table or figure")
        self.targets, self._insert = TargetList(session, targets), button("Insert", self.accept, "primary")
        self.targets.list.itemDoubleClicked.connect(self.accept)
        self.targets.chosen.connect(self._allow)
        self._insert.setDefault(True)
        foot = row(None, self._insert, button("Cancel", self.reject))
        self.setLayout(column(self.targets, foot, margins=(20, 16, 20, 16)))
        self.resize(760, 480)
        self._allow()

    def _allow(self) -> None:
        self._insert.setEnabled(self.targets.target is not None)
