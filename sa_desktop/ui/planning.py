"""The dialog that writes a sampling plan for the simulator."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QMenu, QPushButton, QTableView, QWidget

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.settings import configure
from sa_desktop.designs.distributions import SAMPLED, Definition, Marginal
from sa_desktop.designs.plans import MOST_RUNS, PLANS, Plan, Seeded, count_runs
from sa_desktop.report.planfile import write_definitions, write_plan
from sa_desktop.report.targets import check_not_source
from sa_desktop.tables import definitions
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.request import Request
from sa_desktop.tables.structure.dependent_inputs import dependent_sets
from sa_desktop.tables.wording import free_name, quoted
from sa_desktop.ui import manual, messages, places, tasks
from sa_desktop.ui.forms import SettingsForm
from sa_desktop.ui.home import preferences
from sa_desktop.ui.planning_table import InputsDelegate, InputsModel
from sa_desktop.ui.widgets import Choice, button, card, column, finish_typing, label, literal, row

KINDS = "CSV (*.csv);;Excel workbook (*.xlsx)"
WELCOME = Notice(
    "no-inputs", "Give each input a distribution and its parameters, or take the inputs from a data set."
)
FEWEST_RUNS = 10
REMEMBERED = "planned_inputs"
WIDTHS = {0: 150, 1: 124, 3: 104, 4: 90, 5: 58, 6: 68, 7: 68, 8: 68}


class PlanningDialog(QDialog):
    """The inputs that were typed are there again the next time."""

    def __init__(self, datasets: Sequence[Dataset], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plan Runs for the Simulator")
        self._datasets, self.model = datasets, InputsModel(self)
        self._remembers = True
        self.table = self._table()
        self.kind = Choice()
        self.kind.setAccessibleName("Kind of plan")
        self.forms = {name: SettingsForm(plan, narrow=True) for name, plan in PLANS.items()}
        self.seed = SettingsForm(Seeded, narrow=True)
        self.purpose, self.runs, self.banner = (
            label(role="muted", wrap=True),
            label(role="title"),
            messages.Banner(),
        )
        self._advice = label(role="muted", wrap=True)
        self.exporter = button("Export plan…", self.export, "primary")
        self._lay_out(datasets)

        for name, plan in PLANS.items():
            self.kind.addItem(plan.title, name)
            self.forms[name].edited.connect(self._refresh)
        self.kind.currentIndexChanged.connect(self._refresh)
        self.model.edited.connect(self._refresh)
        typed = json.loads(str(preferences().value(REMEMBERED, "[]")))
        self.model.show_inputs(
            [Definition(*cells) for cells in typed] or [Definition("x1"), Definition("x2")]
        )
        manual.on_f1(self, "plans.md")
        self.resize(1270, 600)

    @property
    def plan(self) -> Plan:
        name = self.kind.currentData()
        return configure(PLANS[name], self.forms[name].values())

    def add(self) -> None:
        """The new input starts like the one above it."""
        inputs = self.model.definitions
        like = inputs[-1] if inputs and inputs[-1].kind != SAMPLED else Definition("")
        name = free_name(f"x{len(inputs) + 1}", {each.name for each in inputs})
        self.model.show_inputs([*inputs, replace(like, name=name)])
        self.table.setCurrentIndex(index := self.model.index(self.model.rowCount() - 1, 0))
        self.table.edit(index)

    def remove(self) -> None:
        chosen = {index.row() for index in self.table.selectedIndexes()}
        self.model.show_inputs([each for k, each in enumerate(self.model.definitions) if k not in chosen])

    def take_sample(self, dataset: Dataset) -> None:
        self._merge(definitions.sampled(dataset))

    def continue_from(self, dataset: Dataset, runs: int) -> None:
        """A Latin hypercube of the data set's inputs, with a new seed each time that it has grown."""
        self._remembers = False
        with messages.refusals(self):
            self.model.show_inputs(tasks.wait_for(self, "Reading the inputs", lambda _: _as_sampled(dataset)))
        self.forms["lhs"].set_values({"runs": min(max(runs, FEWEST_RUNS), MOST_RUNS)})
        self.seed.set_values({"seed": dataset.row_count})
        self._refresh()

    def load(self) -> None:
        if path := places.choose_file(self, "Load Inputs", "Tables (*.csv *.xlsx *.txt)"):
            self._read(Request(str(path)))

    def paste(self) -> None:
        self._read(Request(text=QApplication.clipboard().text(), separator="tab"))

    def save(self) -> None:
        finish_typing()
        if path := places.choose_target(self, "Save Inputs", "Inputs.csv", KINDS):
            with messages.refusals(self):
                check_not_source(path, self._datasets)
                write_definitions(self.model.definitions, path)

    def export(self) -> None:
        finish_typing()
        plan, inputs, seed = self.plan, list(self.model.definitions), int(self.seed.values()["seed"])
        if path := places.choose_target(self, "Export Plan", f"{self.kind.currentText()} plan.csv", KINDS):
            with messages.refusals(self):
                check_not_source(path, self._datasets)
                tasks.wait_for(self, f"Writing {path.name}", partial(write_plan, plan, inputs, seed, path))
                method = (
                    "any method" if (name := self.kind.currentData()) == "lhs" else f"the method “{name}”"
                )
                remedy = f"Run it, import it with the results, and analyze it with {method}."
                self.banner.show_notice(Notice("plan-written", f"{path.name} is written.", remedy))

    def done(self, outcome: int) -> None:
        finish_typing()
        typed = [each for each in self.model.definitions if each.kind != SAMPLED]
        if self._remembers:
            preferences().setValue(REMEMBERED, json.dumps(definitions.as_rows(typed)[1:]))
        super().done(outcome)

    def _read(self, request: Request) -> None:
        with messages.refusals(self):
            self._merge(
                tasks.wait_for(self, "Reading the inputs", lambda _: definitions.read_definitions(request))
            )

    def _merge(self, new: Sequence[Definition]) -> None:
        """Rows that were never filled in give way."""
        kept = [each for each in self.model.definitions if each.parameters or each.column]
        self.model.show_inputs(definitions.merged(kept, new))

    def _refresh(self) -> None:
        chosen = self.kind.currentData()
        for name, form in self.forms.items():
            form.setVisible(name == chosen)
        self.seed.setVisible(chosen != "oat")
        self.purpose.setText(PLANS[chosen].purpose)
        tied = [each.name for each in self.model.definitions if each.dependent and each.kind == SAMPLED]
        drawn = "Inputs are drawn independently"
        drawn += f", but {quoted(tied)} keep the dependence that they have in the sample" * (
            len(tied) > 1 and chosen == "lhs"
        )
        self._advice.setText(f"Double-click a cell to edit it, or paste rows from Excel. {drawn}.")
        outcomes = self.model.outcomes
        problem = next((each for each in outcomes if isinstance(each, Notice)), None)
        try:
            runs = (
                0
                if problem
                else count_runs(self.plan, [each for each in outcomes if isinstance(each, Marginal)])
            )
        except Refusal as refusal:
            runs, problem = 0, refusal.notice
        self.runs.setText(f"{runs:,} runs" if runs else "– runs")
        begun = not outcomes or any(each.parameters for each in self.model.definitions)
        self.banner.show_notice(problem and replace(problem, level="warning") if begun else WELCOME)
        self.exporter.setEnabled(not problem)

    def _table(self) -> QTableView:
        table = QTableView(wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Inputs")
        table.setModel(self.model)
        table.setItemDelegate(InputsDelegate(self.model))
        table.setEditTriggers(QTableView.EditTrigger.AllEditTriggers & ~QTableView.EditTrigger.CurrentChanged)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        for place, width in WIDTHS.items():
            header.resizeSection(place, width)
        for keys, act in (
            (QKeySequence.StandardKey.Paste, self.paste),
            (QKeySequence.StandardKey.Delete, self.remove),
        ):
            QShortcut(keys, table, act, context=Qt.ShortcutContext.WidgetShortcut)
        return table

    def _lay_out(self, datasets: Sequence[Dataset]) -> None:
        self.samples = QPushButton("From a &data set", autoDefault=False)
        self.samples.setMenu(menu := QMenu(self.samples))
        self.samples.setEnabled(bool(datasets))
        for dataset in datasets:
            menu.addAction(literal(dataset.name), partial(self.take_sample, dataset))
        tools = row(
            button("&Add", self.add, icon="add"),
            button("&Remove", self.remove, icon="delete"),
            None,
            self.samples,
            button("&Load…", self.load),
            button("&Save…", self.save),
        )
        inputs = column(label("Inputs", "heading"), self.table, tools, self._advice)
        choices = card(
            label("Plan", "heading"),
            self.kind,
            self.purpose,
            6,
            *self.forms.values(),
            self.seed,
            None,
            self.runs,
        )
        choices.setFixedWidth(280)
        ending = row(None, self.exporter, button("Close", self.reject))
        self.setLayout(
            column(
                row(inputs, choices, spacing=16), self.banner, ending, spacing=12, margins=(18, 16, 18, 16)
            )
        )


def _as_sampled(dataset: Dataset) -> list[Definition]:
    """With those marked that depend on others."""
    inputs = definitions.sampled(dataset)
    rows = np.flatnonzero(
        np.logical_and.reduce([each.weights > 0 for each in inputs if each.weights is not None])
    )
    x = np.array([dataset.column(each.name).values[rows] for each in inputs]).T
    weights = dataset.weight.values[rows] if dataset.weight else None
    dependent = {j for members in dependent_sets(x, weights) for j in members} if inputs else set()
    return [replace(each, dependent=j in dependent) for j, each in enumerate(inputs)]
