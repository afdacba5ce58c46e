"""The last step: what the data set holds, beside its checks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.tables.dataset import Role
from sa_desktop.tables.wording import counted
from sa_desktop.ui.data.checks import Checks
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import Stack, named
from sa_desktop.ui.widgets import Choice, Line, card, column, holding, label, row

LISTED = 3
NOUNS: dict[Role, str] = {
    "response": "response",
    "intermediate": "intermediate result",
    "input": "input",
    "ignored": "ignored column",
}


class SummaryStep(Pane):
    def __init__(self, draft: Draft, renaming: bool) -> None:
        super().__init__(draft)
        self.name, self.facts, self.checks = QLineEdit(readOnly=not renaming), Stack(), Checks(draft)
        self.name.setAccessibleName("Name of the data set")
        self.scenario, self._heading = named(Choice(), "Scenario shown"), label(role="heading")
        self._label = label("Name of this scenario", "muted")
        side = holding(column(self._heading, self.scenario, self._label, self.name, 2, self.facts))
        side.setFixedWidth(340)
        self.setLayout(row(side, column(label("Data checks", "heading"), self.checks, spacing=0), spacing=18))

    def show_scenarios(self, names: Sequence[str]) -> None:
        self.scenario.offer(names, self.dataset.name)
        for part in (self.scenario, self._label):
            part.setVisible(len(names) > 1)
        self._heading.setText(f"{len(names)} scenarios" if len(names) > 1 else "Name of the data set")

    def redraw(self) -> None:
        dataset = self.dataset
        if not self.name.isModified():
            self.name.setText(dataset.name)
            self.name.setCursorPosition(0)
        files = [source.request.title for source in dataset.sources if source.request]
        facts = [_fact(counted(len(dataset.rows), "realization"), files)]
        for role, noun in NOUNS.items():
            if names := dataset.named(role):
                facts.append(_fact(counted(len(names), noun), [dataset.column(name).title for name in names]))
        self.facts.show_widgets(*facts)


def _fact(heading: str, names: Sequence[str]) -> QWidget:
    lines = names if len(names) <= LISTED + 1 else [*names[:LISTED], f"and {len(names) - LISTED:,} more"]
    return card(column(label(heading, "heading"), *(Line(line, "muted") for line in lines), spacing=2))
