"""Keeping only the realizations that meet some conditions."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from sa_desktop.blocks.text import plain
from sa_desktop.tables.dataset import edits
from sa_desktop.tables.dataset.parts import COMPARED, Filter
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.figures import plotted
from sa_desktop.ui.data.parts import NameChoice, Stack
from sa_desktop.ui.widgets import Choice, button, card, column, label, row
from sa_desktop.views.data import extent


class Filters(Pane):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.column, self.comparison, self.level = NameChoice("Column"), Choice(), Choice()
        self.column.setMinimumContentsLength(30)
        self.column.activated.connect(self._offer)
        self.comparison.setAccessibleName("Comparison")
        self.comparison.setMinimumWidth(130)
        self.number = QLineEdit(placeholderText="A number")
        self.number.returnPressed.connect(self._add)
        for value in (self.level, self.number):
            value.setAccessibleName("Value")
            value.setFixedWidth(190)
        self.add = button("A&dd filter", self._add, "primary")
        self._extent, self._count, self.made = label(role="muted", wrap=True), label(role="strong"), Stack()
        form = card(
            label("Use only the realizations in which", "heading"),
            row(self.column, self.comparison, self.level, self.number, self.add, None),
            self._extent,
        )
        self.setLayout(column(form, self._count, self.made, spacing=12))

    def redraw(self) -> None:
        dataset = self.dataset
        self.column.show_columns(dataset, plotted(dataset))
        self._offer()
        self._count.setText(
            f"{len(dataset.rows):,} of {dataset.row_count:,} realizations pass every filter."
            if dataset.filters
            else "There are no filters."
        )
        lines = []
        for rule in dataset.filters:
            tested = dataset.column(rule.column)
            value = tested.level_title(rule.value)
            words = f"{tested.title} is {COMPARED[rule.comparison]} {value} {tested.unit}"
            lines.append((words.strip(), f"Leaves out {(~rule.keeps(tested)).sum():,}"))
        self.made.show_removable(lines, self._remove)

    def _offer(self) -> None:
        tested = self.dataset.column(self.column.name)
        self.comparison.clear()
        for sign in ("=", "!=") if tested.levels else COMPARED:
            self.comparison.addItem(f"is {COMPARED[sign]}", sign)
        self.level.clear()
        for level in tested.levels:
            self.level.addItem(plain(tested.level_title(level)), level)
        self.level.setVisible(bool(tested.levels))
        self.number.setVisible(not tested.levels)
        self._extent.setText(f"Its values: {extent(tested, self.dataset.usable(tested.name))} {tested.unit}")

    def _add(self) -> None:
        value = self.level.currentData() if self.level.count() else self.number.text().strip()
        rule = Filter(self.column.name, self.comparison.currentData(), value)
        self.draft.change("add filter", partial(edits.with_filters, filters=(*self.dataset.filters, rule)))

    def _remove(self, place: int) -> None:
        rest = (*self.dataset.filters[:place], *self.dataset.filters[place + 1 :])
        self.draft.change("remove filter", partial(edits.with_filters, filters=rest))
