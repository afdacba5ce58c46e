"""The last step: what the data set holds, beside its checks."""

from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.tables.wording import counted, listed
from sa_desktop.ui.data.checks import Checks
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import Stack
from sa_desktop.ui.widgets import card, column, holding, label, row


class SummaryStep(Pane):
    def __init__(self, draft: Draft, renaming: bool) -> None:
        super().__init__(draft)
        self.name, self.facts, self.checks = QLineEdit(enabled=renaming), Stack(), Checks(draft)
        self.name.setAccessibleName("Name of the data set")
        side = holding(column(label("Name of the data set", "heading"), self.name, 2, self.facts))
        side.setFixedWidth(340)
        self.setLayout(row(side, column(label("Data checks", "heading"), self.checks, spacing=0), spacing=18))

    def redraw(self) -> None:
        dataset = self.dataset
        if not self.name.isModified():
            self.name.setText(dataset.name)
        files = [source.request.title for source in dataset.sources if source.request]
        facts = [_fact(counted(len(dataset.rows), "realization"), f"From {listed(files, 3)}")]
        for role, noun in (("response", "response"), ("input", "input"), ("ignored", "ignored column")):
            if names := dataset.named(role):
                titles = [dataset.column(name).title for name in names]
                facts.append(_fact(counted(len(names), noun), listed(titles, 4)))
        self.facts.show_widgets(*facts)


def _fact(heading: str, more: str) -> QWidget:
    return card(column(label(heading, "heading"), label(more, "muted", wrap=True), spacing=2))
