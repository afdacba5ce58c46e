"""A data set's page: a tab for each thing to see or change. A tab is built when it is first opened."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from sa_desktop.project import scenarios
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import messages, tasks
from sa_desktop.ui.data.checks import Checks
from sa_desktop.ui.data.columns import Columns
from sa_desktop.ui.data.derived import Histories
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.figures import Correlations, Histograms, ScatterPlots
from sa_desktop.ui.data.filters import Filters
from sa_desktop.ui.data.formulas import Formulas
from sa_desktop.ui.data.labels import Labels, sheet_button
from sa_desktop.ui.data.sources import Sources
from sa_desktop.ui.data.values import Values
from sa_desktop.ui.session import Session, hashed
from sa_desktop.ui.widgets import PAGE_MARGINS, Line, button, column, holding, label, row, tooltip
from sa_desktop.views.data import overview

HISTORIES = "Time histories"


class DataPage(QWidget):
    def __init__(self, session: Session, dataset_name: str) -> None:
        super().__init__()
        self._session, self.draft = session, Draft(session.study.dataset(dataset_name), self)
        self.panes: dict[str, Pane] = {}
        self._makers: dict[str, Callable[[Draft], Pane]] = {
            "Checks": Checks,
            "Columns": _labelled_columns,
            "Labels": Labels,
            "Values": Values,
            "Histograms": partial(Histograms, session=session),
            "Scatter plots": partial(ScatterPlots, session=session),
            "Correlations": partial(Correlations, session=session),
            HISTORIES: partial(Histories, session=session),
            "Filters": Filters,
            "Formulas": Formulas,
            "Sources": partial(Sources, session=session),
        }
        self.tabs, self._overview = QTabWidget(), Line(role="muted")
        for title in self._makers:
            self.tabs.addTab(holding(column(margins=(0, 12, 0, 0))), title)
        self.tabs.currentChanged.connect(self._build)
        self._sharing, self.detach = label(role="muted"), button("Detach", self._detach, "link")
        self.detach.setToolTip(
            tooltip("Take this data set out of the assessment, to give it its own settings.")
        )
        facts = row(self._overview, self._sharing, self.detach)
        facts.setStretch(0, 1)
        heading = column(Line(dataset_name, "title"), facts, spacing=2)
        self.setLayout(column(heading, self.tabs, margins=PAGE_MARGINS))
        self.draft.edited.connect(self._commit)
        self.draft.changed.connect(self._describe)
        session.changed.connect(self._follow)
        self._describe()
        self._build(0)

    def _build(self, place: int) -> None:
        if (title := self.tabs.tabText(place)) not in self.panes:
            pane = self.panes[title] = self._makers[title](self.draft)
            self.tabs.widget(place).layout().addWidget(pane)  # type: ignore[union-attr]
            pane.show()

    def _describe(self) -> None:
        self._overview.setText(overview(self.draft.dataset))
        count = len(scenarios.family(self._session.study, self.draft.dataset))
        self._sharing.setText(f"Settings are shared by {count} scenarios." if count > 1 else "")
        self.detach.setVisible(count > 1)
        self.tabs.setTabVisible(list(self._makers).index(HISTORIES), bool(self.draft.dataset.histories))

    def _commit(self, dataset: Dataset, text: str) -> None:
        old = self._session.study
        with messages.refusals(self):
            study = tasks.wait_for(
                self, "Updating the data", lambda _: hashed(scenarios.updated(old, dataset))
            )
            self._session.edit(study, text)

    def _detach(self) -> None:
        self._commit(replace(self.draft.dataset, assessment="", scenario=""), "detach the scenario")

    def _follow(self) -> None:
        for dataset in self._session.study.datasets:
            if dataset.name == self.draft.dataset.name:
                self.draft.become(dataset)


def _labelled_columns(draft: Draft) -> Columns:
    pane = Columns(
        draft,
        ["Boundary", "Values", "Note"],
        "Click a circle to give a role. Double-click a label, unit or group to type it.",
    )
    pane.stretch("Report label")
    pane.footer.addWidget(sheet_button(pane))
    return pane
