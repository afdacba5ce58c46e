"""The wizard's frame: three steps, and what happens between them."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QStackedWidget, QWidget

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.workers import Workers
from sa_desktop.tables import loading
from sa_desktop.tables.combine.replacing import replaced
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.request import Request
from sa_desktop.ui import manual, tasks
from sa_desktop.ui.clipboard import local_files
from sa_desktop.ui.data.columns import Columns
from sa_desktop.ui.data.draft import Draft, hashed
from sa_desktop.ui.messages import Banner, ask
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Line, button, column, finish_typing, holding, label, row
from sa_desktop.ui.wizard.entries import Entry, entries_of
from sa_desktop.ui.wizard.summary import SummaryStep
from sa_desktop.ui.wizard.tables import TablesStep
from sa_desktop.ui.wizard.trail import Trail
from sa_desktop.views.data import overview

TABLES, ROLES, SUMMARY = range(3)
STEPS = (
    (
        "Tables",
        "Check how your export is read",
        "Names and units are shaded. Rows that are not realizations are grey.",
    ),
    ("Roles", "Mark the responses", "Responses are the results to explain. Inputs are what was sampled."),
    ("Summary", "Review the data checks", "All of this can be changed later, on the data set's page."),
)
JOINING = ("joined", "joined-by-position", "stacked", "missing-ids", "unmatched-ids")  # codes of notices
SIZE = QSize(1120, 680)


class ImportWizard(QDialog):
    """Once it is accepted, `dataset` is the outcome.

    With `replacing`, it starts from that data set's tables, with the files of `swaps` in their places.
    """

    def __init__(
        self,
        session: Session,
        paths: Iterable[Path] = (),
        parent: QWidget | None = None,
        pasted: str = "",
        replacing: Dataset | None = None,
        swaps: Mapping[str, Path] | None = None,
    ) -> None:
        super().__init__(parent)
        self._session = session
        self._replacing = replacing
        self._edit: Dataset | None = None  # the last, which carries over when the tables are read again
        self._undos: list[Dataset] = []
        self._steps = QStackedWidget()
        self.tables = TablesStep()
        self._steps.addWidget(self.tables)
        self._frame()
        self.tables.changed.connect(self.banner.hide)
        self.tables.refused.connect(self.banner.show_notice)
        self.tables.add(entries_of(replacing, swaps or {}) if replacing else [])
        self.tables.add([Entry(Request(text=pasted))] if pasted else [])
        self.tables.add_files(paths)
        self._go(TABLES)

    @property
    def step(self) -> int:
        return self._steps.currentIndex()

    @property
    def dataset(self) -> Dataset:
        return self.draft.dataset

    def advance(self) -> None:
        finish_typing()
        try:
            obstacle = (self._load, self._check_roles, self._name)[self.step]()
        except Cancelled:
            return
        except Refusal as refusal:
            obstacle = refusal.notice
        if obstacle:
            self.banner.show_notice(obstacle)
        elif self.step == SUMMARY:
            self.accept()
        else:
            self._go(self.step + 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button in focus. In a field of the first two steps, it only ends the typing."""
        focus, enter = self.focusWidget(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and isinstance(focus, QPushButton):
            focus.click()
        elif not (enter and isinstance(focus, QLineEdit) and self.step != SUMMARY):
            super().keyPressEvent(event)

    def reject(self) -> None:
        question = "Leave without importing?", "The roles that you have given will be lost."
        if not (self._edit and self.isVisible()) or ask(self, *question, "Leave", "Stay") == "Leave":
            super().reject()

    def done(self, outcome: int) -> None:
        for task in self.findChildren(tasks.Task):
            task.cancel()
        super().done(outcome)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self._go(TABLES)
        self.tables.add_files(local_files(event.mimeData()))

    def _frame(self) -> None:
        self.banner, self._title, self._lead = Banner(), label(role="title"), label(role="muted")
        self._trail, self._overview = Trail([name for name, _, _ in STEPS]), Line(role="strong")
        self.back = button("&Back", lambda: self._go(self.step - 1))
        self.next = button("", self.advance, "primary")
        self.next.setMinimumWidth(110)
        self.next.setDefault(True)
        top = row(column(self._title, self._lead, spacing=2), None, self._trail)
        bottom = row(self._overview, button("Cancel", self.reject), 8, self.back, self.next)
        bottom.setStretch(0, 1)
        self.setLayout(column(top, self._steps, self.banner, bottom, spacing=12, margins=(24, 16, 24, 16)))
        self.setWindowTitle("Replace the Source" if self._replacing else "Import Realizations")
        self.setAcceptDrops(True)
        self.setSizeGripEnabled(True)
        self.resize(SIZE.boundedTo(self.screen().availableSize() - QSize(20, 50)))
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo)
        manual.on_f1(self, "data.md")

    def _go(self, step: int) -> None:
        self._steps.setCurrentIndex(step)
        self._trail.show_step(step)
        self._title.setText(STEPS[step][1])
        self._lead.setText(STEPS[step][2])
        self.back.setEnabled(step > TABLES)
        self.next.setText("&Next" if step < SUMMARY else "&Replace" if self._replacing else "&Import")
        self._describe()
        if step == ROLES:
            self.roles.show_boundary()
        (self.roles if step == ROLES else self.next).setFocus()

    def _describe(self) -> None:
        lack = None if self.step == TABLES else self._check_roles()
        self.banner.show_notice(lack and replace(lack, level="info"))
        self._overview.setText(overview(self.dataset) if self.step == ROLES else "")

    def _load(self) -> Notice | None:
        """Reads anew each time, since the user may have gone back to correct a file."""
        if obstacle := self.tables.obstacle():
            return obstacle
        requests, old, edited = self.tables.requests, self._replacing, self._edit
        busy = self._session.queue.busy  # a process of its own need not wait for an analysis to end
        pool = Workers(1) if busy else nullcontext(self._session.workers)

        def read(progress: Progress) -> Dataset:
            with pool as workers:
                new = workers.run(loading.load, requests, progress=progress)
            fresh = replaced(old, new) if old else new
            return replace(replaced(edited, new), name=fresh.name, notices=fresh.notices) if edited else fresh

        dataset = tasks.wait_for(self, "Reading the realizations", read)
        if self._steps.count() == 1:
            self._add_steps(dataset)
        self._undos.clear()
        self.draft.become(dataset)
        self.joined.show_notice(_joining(dataset))
        return None

    def _add_steps(self, dataset: Dataset) -> None:
        self.draft = Draft(dataset, self)
        self.draft.edited.connect(self._edited)
        self.draft.changed.connect(self._describe)
        hint = "Click under Boundary to move the green line, or a circle to change one column. Ctrl+Z undoes."
        self.roles = Columns(self.draft, ["Report label", "Group"], hint)
        self.roles.stretch("Note")
        self.joined = Banner()
        self.summary = SummaryStep(self.draft, renaming=self._replacing is None)
        self._steps.addWidget(holding(column(self.joined, self.roles)))
        self._steps.addWidget(self.summary)

    def _check_roles(self) -> Notice | None:
        if not self.dataset.responses:
            remedy = "Click the circle under Response for each result that you want explained."
            return Notice("no-response", "No column is a response yet.", remedy, "error")
        if not self.dataset.inputs:
            remedy = "Click the circles under Input, or go back and add the file of the inputs."
            return Notice("no-inputs", "No column is an input.", remedy, "error")
        return None

    def _name(self) -> Notice | None:
        named = replace(self.dataset, name=self.summary.name.text().strip() or self.dataset.name)
        self.draft.dataset = tasks.wait_for(self, "Importing", lambda progress: hashed(named, progress))
        return self._check_roles()

    def _edited(self, dataset: Dataset) -> None:
        self._undos.append(self.dataset)
        self._edit = dataset
        self.draft.become(dataset)

    def _undo(self) -> None:
        if self._undos and self.step != TABLES:
            self._edit = self._undos.pop()
            self.draft.become(self._edit)


def _joining(dataset: Dataset) -> Notice | None:
    """How the tables were put together, in short. The summary has it all."""
    if not (told := [notice for notice in dataset.notices if notice.code in JOINING]):
        return None
    text = shorten(" ".join(notice.text for notice in told), 420, placeholder=" … (more in the summary)")
    return Notice("joining", text, level="warning" if any(n.level != "info" for n in told) else "info")
