"""Responses typed as a formula, with a preview of their values."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor, QInputMethodEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QLineEdit

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.tables.dataset import Dataset, edits, histories
from sa_desktop.tables.dataset.deriving import from_formula
from sa_desktop.tables.dataset.formulas import FUNCTIONS, Mistake, in_quotes
from sa_desktop.tables.dataset.parts import Derived
from sa_desktop.tables.wording import counted, free_name, listed
from sa_desktop.ui import theme
from sa_desktop.ui.data.derived import Deriving
from sa_desktop.ui.data.draft import Draft
from sa_desktop.ui.data.figures import plotted
from sa_desktop.ui.data.parts import Picker, named
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import card, column, label, row
from sa_desktop.views.data import extent

HINT = (
    "Double-click a column to put it in the formula, or select several to add them up. "
    f"Use + - * / ^, brackets, and {listed(FUNCTIONS)}."
)
SHOWN = 4  # realizations in the preview


class Formulas(Deriving):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "A name, such as Total dose")
        self.picker, self.preview, self.task = Picker("Columns and histories"), Banner(), Task(self)
        self.formula = named(QLineEdit(placeholderText="Such as Dose / Inventory, or Dose * 100"), "Formula")
        self.unit = named(QLineEdit(placeholderText="Unit"), "Unit of the new response")
        self.unit.setFixedWidth(110)
        self._summed = ""  # the formula that the selection last wrote
        self.picker.picked.connect(self._sum_up)
        self.picker.list.activated.connect(self._insert)
        self.formula.textChanged.connect(self._try)
        self.unit.textChanged.connect(self._try)
        self.formula.returnPressed.connect(self.add.click)
        self.task.succeeded.connect(self._show)
        hint = label(HINT, "muted", wrap=True)
        hint.setMinimumWidth(1)
        heading, naming = (
            label("A new response from a formula", "heading"),
            row(self.name, self.unit, self.add),
        )
        form = card(heading, hint, self.formula, naming, self.preview)
        right = column(form, self.made, spacing=12)
        right.setStretch(1, 1)
        self.setLayout(row(self.picker, right, spacing=16))

    def redraw(self) -> None:
        dataset = self.dataset
        self.picker.offer(dataset, [name for name in plotted(dataset) if not dataset.column(name).levels])
        made = [each for each in dataset.derived if each.recipe not in histories.RECIPES]
        self.show_made(made, [each.formula or f"The sum of {listed(each.of, 4)}" for each in made])
        self._try()

    def recipe(self) -> Derived:
        if (text := self.formula.text()) == self._summed and len(self.picker.chosen) > 1:
            return Derived(self.name.text(), "sum", tuple(self.picker.chosen), unit=self.unit.text().strip())
        return from_formula(self.dataset, self.name.text(), text, self.unit.text())

    def added(self) -> None:
        for field in (self.name, self.formula, self.unit):
            field.clear()

    def _sum_up(self) -> None:
        """What the user has typed is never overwritten."""
        if self.formula.text() in ("", self._summed):
            names = self.picker.chosen
            self._summed = " + ".join(map(in_quotes, names)) if len(names) > 1 else ""
            self.formula.setText(self._summed)

    def _insert(self, index: QModelIndex) -> None:
        self.formula.insert(in_quotes(self.picker.name_at(index)))
        self.formula.setFocus()

    def _try(self) -> None:
        self.task.cancel()
        try:
            derived = self.recipe() if self.formula.text().strip() else None
        except Mistake as mistake:
            self._show(mistake.notice)
            self._mark(mistake.start, mistake.end)
            return
        self._mark(0, 0)
        self.add.setEnabled(derived is not None)
        if derived is None:
            self._show(None)
        else:
            self.task.start(partial(_previewed, self.dataset, derived))

    def _show(self, notice: Notice | None) -> None:
        self.preview.show_notice(notice)
        self.add.setEnabled(notice is not None and notice.level != "error")

    def _mark(self, start: int, end: int) -> None:
        """A line edit takes a format only from an input method, and counts from its cursor."""
        look = QTextCharFormat()
        look.setForeground(QColor(theme.colours().error))
        look.setFontUnderline(True)
        kind, place = QInputMethodEvent.AttributeType.TextFormat, start - self.formula.cursorPosition()
        marks = [QInputMethodEvent.Attribute(kind, place, end - start, look)]
        QApplication.sendEvent(self.formula, QInputMethodEvent("", marks))


def _previewed(dataset: Dataset, derived: Derived, progress: Progress) -> Notice:
    try:
        made = edits.with_derived(dataset, replace(derived, name=free_name("Preview", dataset.roles)))
    except Refusal as refusal:
        return refusal.notice
    name = made.derived[-1].name
    result, rows, history = made.column(name), made.usable(name), made.history(name)
    causes = "A part is missing, or there is a division by zero, or a root or logarithm that does not exist."
    if not len(rows):
        return Notice(
            "no-values",
            "No realization has a value" + " at all times" * bool(history) + ".",
            causes,
            "warning",
        )
    first = ", ".join(f"{value:.4g}" for value in result.values[rows[:SHOWN]])
    lead = f"A history of {len(history.times):,} times. Its peaks" if history else "Its values"
    text = f"{lead} are {first}… They span {extent(result, rows)} {result.unit}".strip() + "."
    if lost := len(made.rows) - len(rows):
        return Notice(
            "some-values", f"{text} It has no value in {counted(lost, 'realization')}.", causes, "warning"
        )
    return Notice("preview", text)
