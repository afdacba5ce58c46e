"""The wizard's frame: three steps, and what happens between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QStackedWidget, QWidget

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.workers import Workers
from sa_desktop.tables import loading
from sa_desktop.tables.combine.replacing import replaced
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.following import following
from sa_desktop.tables.request import Request
from sa_desktop.tables.scenarios import families
from sa_desktop.tables.scenarios.grouping import Grouping
from sa_desktop.tables.scenarios.levels import own_level
from sa_desktop.tables.wording import free_name
from sa_desktop.ui import manual, tasks
from sa_desktop.ui.clipboard import local_files
from sa_desktop.ui.data.columns import Columns
from sa_desktop.ui.data.draft import Draft, hashed
from sa_desktop.ui.messages import Banner, ask
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Line, button, column, finish_typing, holding, label, row
from sa_desktop.ui.wizard.entries import Entry, entries_of
from sa_desktop.ui.wizard.grouping import GroupingChoice, how_combined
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
SIZE = QSize(1120, 680)


class ImportWizard(QDialog):
    """Once it is accepted, `datasets` is the outcome: one for each scenario.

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
        self._undos: list[tuple[Dataset, ...]] = []
        self.datasets: tuple[Dataset, ...] = ()
        self._grouping: Grouping = "auto"
        self._scenarios: Mapping[str, str] = {}  # of each table
        self._relative: Dataset | None = None
        self._steps = QStackedWidget()
        self.tables = TablesStep()
        self._steps.addWidget(self.tables)
        self._frame()
        self.tables.changed.connect(self._start_afresh)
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
        """The one in view."""
        return self.draft.dataset

    def advance(self) -> None:
        finish_typing()
        if not self._passes((self._load, self._check_roles, self._name)[self.step]):
            return
        if self.step == SUMMARY:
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

    def _passes(self, step: Callable[[], Notice | None]) -> bool:
        try:
            obstacle = step()
        except Cancelled:
            return False
        except Refusal as refusal:
            obstacle = refusal.notice
        if obstacle:
            self.banner.show_notice(obstacle)
        return not obstacle

    def _start_afresh(self) -> None:
        self.banner.hide()
        self._grouping = "auto"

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

    def _load(self, grouping: Grouping | None = None) -> Notice | None:
        """Reads anew each time, since the user may have gone back to correct a file."""
        if obstacle := self.tables.obstacle():
            return obstacle
        requests, old, edited = self.tables.requests, self._replacing, self._edit
        busy = self._session.queue.busy  # a process of its own need not wait for an analysis to end
        pool = Workers(1) if busy else nullcontext(self._session.workers)
        chosen, earlier = grouping or self._grouping, self._session.study.datasets
        if old:
            chosen = {"*": old.scenario} if old.scenario and not old.named("scenario") else "pool"

        def carried(new: Dataset, relative: Dataset | None) -> Dataset:
            if old:
                new = own_level(new, old)
            fresh = replaced(old, new) if old else following(new, relative) if relative else new
            if edited and len(self.datasets) == 1 and not new.assessment:
                return replace(replaced(edited, new), name=fresh.name, notices=fresh.notices)
            return following(fresh, edited) if edited else fresh

        def read(progress: Progress) -> tuple[Sequence[Dataset], Mapping[str, str], Dataset | None]:
            with pool as workers:
                datasets, scenarios = workers.run(loading.load_scenarios, requests, chosen, progress=progress)
            relative = None if old else families.relative(earlier, datasets[0])
            return [carried(each, relative) for each in datasets], scenarios, relative

        datasets, self._scenarios, self._relative = tasks.wait_for(self, "Reading the realizations", read)
        if self._steps.count() == 1:
            self._add_steps(datasets[0])
        self._undos.clear()
        self._grouping = chosen
        self.grouping.show_grouping(chosen, {} if old else self._scenarios)
        self._become(datasets, 0)
        return None

    def _become(self, datasets: Sequence[Dataset], shown: int | None = None) -> None:
        shown = self.datasets.index(self.dataset) if shown is None else shown
        self.datasets = tuple(datasets)
        self.draft.become(datasets[shown])
        self.summary.show_scenarios([each.name for each in datasets])
        self.joined.show_notice(how_combined(datasets, self._scenarios, self._relative))

    def _add_steps(self, dataset: Dataset) -> None:
        self.draft = Draft(dataset, self)
        self.draft.edited.connect(self._edited)
        self.draft.changed.connect(self._describe)
        hint = "Click under Boundary to move the green line, or a circle to change one column. Ctrl+Z undoes."
        self.roles = Columns(self.draft, ["Report label", "Group"], hint)
        self.roles.stretch("Note")
        self.joined, self.grouping = Banner(), GroupingChoice()
        self.grouping.chosen.connect(lambda grouping: self._passes(partial(self._load, grouping)))
        top = row(self.joined, self.grouping)
        top.setStretch(0, 1)
        self.summary = SummaryStep(self.draft, renaming=self._replacing is None)
        self.summary.scenario.activated.connect(lambda place: self._become(self._named(), place))
        self._steps.addWidget(holding(column(top, self.roles)))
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
        named = self._named()
        self._become(tasks.wait_for(self, "Importing", lambda go: [hashed(each, go) for each in named]))
        return self._check_roles()

    def _named(self) -> list[Dataset]:
        """The data sets, with the name that was typed for the one in view."""
        shown, field = self.dataset, self.summary.name
        taken = {each.name for each in self.datasets if each is not shown}
        name = free_name(field.text().strip() or shown.name, taken)
        field.setModified(False)
        new = shown if name == shown.name else replace(shown, name=name, scenario=shown.scenario and name)
        return [new if each is shown else each for each in self.datasets]

    def _edited(self, dataset: Dataset) -> None:
        self._undos.append(self.datasets)
        self._edit = dataset
        self._become(families.updated(self.datasets, dataset))

    def _undo(self) -> None:
        if self._undos and self.step != TABLES:
            self._become(self._undos.pop())
            self._edit = self.dataset
