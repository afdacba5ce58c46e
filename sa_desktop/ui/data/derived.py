"""Making a response from others, and from a time history in particular."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from sa_desktop.core.notices import Refusal
from sa_desktop.project.figures import DataFigure
from sa_desktop.tables.dataset import edits, histories
from sa_desktop.tables.dataset.parts import Derived
from sa_desktop.ui import messages
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.figures import Reported, scale_choice
from sa_desktop.ui.data.parts import NameChoice, Stack, named
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, button, card, column, holding, label, row


class Deriving(Pane):
    def __init__(self, draft: Draft, placeholder: str) -> None:
        super().__init__(draft)
        self.name = named(QLineEdit(placeholderText=placeholder), "Name of the new response")
        self.name.returnPressed.connect(self._add)
        self.add = button("A&dd response", self._add, "primary")
        self.made = Stack()
        self._listed: Sequence[Derived] = ()

    def recipe(self) -> Derived:
        raise NotImplementedError

    def added(self) -> None:
        self.name.clear()

    def show_made(self, made: Sequence[Derived], remarks: Sequence[str]) -> None:
        self._listed = made
        self.made.show_removable(zip((each.name for each in made), remarks, strict=True), self._remove)

    def _add(self) -> None:
        with messages.refusals(self):
            if self.draft.change("add response", partial(edits.with_derived, derived=self.recipe())):
                self.added()

    def _remove(self, place: int) -> None:
        self.draft.change("remove response", partial(edits.without_derived, name=self._listed[place].name))


class Histories(Deriving):
    def __init__(self, draft: Draft, session: Session) -> None:
        super().__init__(draft, "Name (optional)")
        self.report = Reported(session, draft)
        self.history, self.scale = NameChoice("Time history"), scale_choice(self._draw)
        self.log_time, self.computed = QCheckBox("&Log time"), self.report.computed
        self.history.activated.connect(self._draw)
        self.log_time.toggled.connect(self._draw)
        self.kind = Choice()
        self.kind.setAccessibleName("What to take from the history")
        self.kind.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for recipe, text in histories.RECIPES.items():
            self.kind.addItem(text, recipe)
        self.kind.currentIndexChanged.connect(self._describe)
        self.start, self.end = named(QLineEdit(), "Time"), named(QLineEdit(), "End time")
        self._from, self._to, self._unit = label(), label("to"), label(role="muted")
        times = row(self._from, self.start, self._to, self.end, self._unit, spacing=6)
        form = card(label("A response from this history", "heading"), self.kind, times, self.name, self.add)
        side = holding(column(form, self.made, row(self.report, None)))
        side.setFixedWidth(330)
        bar = row(self.history, None, self.log_time, 8, label("Scale"), self.scale)
        self.setLayout(row(column(bar, self.computed, spacing=4), side, spacing=16))

    def redraw(self) -> None:
        self.history.show_columns(self.dataset, [history.name for history in self.dataset.histories])
        made = [each for each in self.dataset.derived if each.recipe in histories.RECIPES]
        self.show_made(made, [""] * len(made))
        self._draw()

    def recipe(self) -> Derived:
        kind = self.kind.currentData()
        end = None if kind == "at" else _time(self.end.text())
        return Derived(self.name.text(), kind, (self.history.name,), _time(self.start.text()), end)

    def _draw(self) -> None:
        if self.dataset.history(name := self.history.name):
            scales = self.scale.currentData(), self.log_time.isChecked()
            self.report.draw(DataFigure(self.dataset.name, "history", (name,), *scales))
            self._describe()

    def _describe(self) -> None:
        if history := self.dataset.history(self.history.name):
            first, last, window = *history.times[[0, -1]], self.kind.currentData() != "at"
            self._from.setText("From" if window else "At")
            self.start.setPlaceholderText(f"{first:.10g}" if window else f"{first:.10g} to {last:.10g}")
            self.end.setPlaceholderText(f"{last:.10g}")
            self._unit.setText(history.time_unit)
            self._to.setVisible(window)
            self.end.setVisible(window)


def _time(text: str) -> float | None:
    try:
        return float(text) if text.strip() else None
    except ValueError:
        raise Refusal(
            "bad-time", f"“{text}” is not a time.", "Type a plain number, such as 1000 or 2.5."
        ) from None
