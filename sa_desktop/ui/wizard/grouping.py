"""What the tables were taken for, and the ways of correcting that."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.scenarios.grouping import in_words
from sa_desktop.tables.scenarios.levels import scenario_levels
from sa_desktop.tables.scenarios.samples import MISMATCH
from sa_desktop.tables.wording import quoted
from sa_desktop.ui.data.parts import named
from sa_desktop.ui.widgets import Choice, button, column, label, row

CHOICES = {
    "auto": ("As proposed", "Tables with the same inputs are scenarios. Other samples are replicates."),
    "pool": ("Replicates: pool them all", "One data set holds the realizations of all the tables."),
    "apart": ("Scenarios: each by itself", "For designs, also if they were run on different samples."),
    "named": ("Group them myself…", "Name the scenario of each table."),
}
JOINS = ("joined", "joined-by-position")  # codes of notices
DOUBTS = ("missing-ids", "unmatched-ids", "paired-in-order", MISMATCH, "unlike-replicates", "pooled")


def how_combined(
    datasets: Sequence[Dataset], scenarios: Mapping[str, str], relative: Dataset | None
) -> Notice | None:
    """How the tables were put together, in short. The summary has it all."""
    notices = [notice for dataset in datasets for notice in dataset.notices]
    doubts = [notice.text for notice in notices if notice.code in DOUBTS]
    joins = [notice.text for notice in notices if notice.code in JOINS]
    told = [in_words(scenarios)] if len(scenarios) > 1 else []
    if len(levels := scenario_levels(datasets[0])) > 1:
        told.append(f"The import will make a scenario of each of {quoted(levels, 6)}.")
    if relative:
        told.append(
            f"Roles, labels, filters and limits are taken from “{relative.name}”, and shared with it."
        )
    told += [*doubts, *joins[:1], "The summary lists the other joins." * (len(joins) > 1)]
    text = shorten(" ".join(told), 420, placeholder=" … (more in the summary)")
    return Notice("joining", text, level="warning" if doubts else "info") if text else None


class GroupingChoice(Choice):
    chosen = Signal(object)  # a Grouping

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Scenarios or replicates")
        self._scenarios: Mapping[str, str] = {}
        self._shown = "auto"
        for key, (text, meaning) in CHOICES.items():
            self.add(text, key, meaning)
        self.activated.connect(self._choose)

    def show_grouping(self, grouping: object, scenarios: Mapping[str, str]) -> None:
        self._scenarios, self._shown = scenarios, grouping if isinstance(grouping, str) else "named"
        self.choose(self._shown)
        self.setVisible(len(scenarios) > 1)

    def _choose(self) -> None:
        key = self.currentData()
        self.choose(self._shown)  # until the tables have been read in the new way
        if key != "named":
            self.chosen.emit(key)
            return
        dialog = GroupingDialog(self._scenarios, self)
        if dialog.exec():
            self.chosen.emit(dialog.scenarios)
        dialog.deleteLater()


class GroupingDialog(QDialog):
    def __init__(self, scenarios: Mapping[str, str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Scenarios and Replicates")
        self._cells = {
            table: QTableWidgetItem(name or "Scenario 1") for table, name in sorted(scenarios.items())
        }
        self.table = named(QTableWidget(len(scenarios), 2), "The scenario of each table")
        self.table.setHorizontalHeaderLabels(["Table", "Scenario"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        for line, (table, cell) in enumerate(self._cells.items()):
            fixed = QTableWidgetItem(table)
            fixed.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.table.setItem(line, 0, fixed)
            self.table.setItem(line, 1, cell)
        hint = label("Type each table's scenario. Tables of the same scenario are its replicates.", wrap=True)
        buttons = row(None, button("Cancel", self.reject), button("&Group", self.accept, "primary"))
        self.setLayout(column(hint, self.table, buttons, spacing=12, margins=(20, 16, 20, 16)))
        self.resize(560, 420)

    @property
    def scenarios(self) -> dict[str, str]:
        return {table: cell.text() for table, cell in self._cells.items()}
