"""Histograms, scatter plots and correlations, each worked out off the GUI thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import Progress
from sa_desktop.tables.dataset import Dataset, Role, edits
from sa_desktop.ui.blocks.computed import Computed
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import NameChoice, Picker, responses_first, search_box
from sa_desktop.ui.widgets import Choice, column, label, row
from sa_desktop.views import data

MOST_PANELS = 6
AXES = {"Log where it helps": None, "Linear": False, "Logarithmic": True}
CORRELATED: dict[str, tuple[Role, ...]] = {
    "Inputs and responses": ("response", "intermediate", "input"),
    "Inputs": ("input",),
    "Responses": ("response", "intermediate"),
}


def scale_choice(on_change: Callable[[], object]) -> Choice:
    """Its data is the `log` of a view."""
    choice = Choice()
    choice.setAccessibleName("Scale")
    for text, log in AXES.items():
        choice.addItem(text, log)
    choice.currentIndexChanged.connect(on_change)
    return choice


class _Picked(Pane):
    """Columns are picked on the left, and drawn on the right."""

    def __init__(self, draft: Draft, title: str, *controls: QWidget) -> None:
        super().__init__(draft)
        self.picker, self.computed, self.scale = Picker(title), Computed(), scale_choice(self.draw)
        self.picker.picked.connect(self.draw)
        self._remark = label(role="muted")
        bar = row(*controls, self._remark, None, label("Scale"), self.scale)
        self.setLayout(row(self.picker, column(bar, self.computed, spacing=4), spacing=16))

    def draw(self) -> None:
        names = self.picker.chosen
        more = f"The first {MOST_PANELS} of the {len(names):,} selected are drawn."
        self._remark.setText(more if len(names) > MOST_PANELS else "")
        nothing = (Paragraph("Select columns in the list on the left."),)
        self.computed.compute(self.work(names[:MOST_PANELS]) if names else lambda progress: nothing)

    def work(self, names: Sequence[str]) -> Callable[[Progress], Sequence[Block]]:
        raise NotImplementedError


class Histograms(_Picked):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "Columns")

    def redraw(self) -> None:
        names = plotted(self.dataset)
        self.picker.offer(self.dataset, names, names[:4])
        self.draw()

    def work(self, names: Sequence[str]) -> Callable[[Progress], Sequence[Block]]:
        dataset, log = self.dataset, self.scale.currentData()
        return lambda progress: data.distributions(_true(dataset, names), *weighted_rows(dataset), log)


class ScatterPlots(_Picked):
    def __init__(self, draft: Draft) -> None:
        self.up = NameChoice("Vertical axis")
        super().__init__(draft, "Horizontal axes", label("Vertical axis", "strong"), self.up)
        self.up.activated.connect(self.draw)

    def redraw(self) -> None:
        names = plotted(self.dataset)
        self.up.show_columns(self.dataset, names)
        self.picker.offer(self.dataset, names, self.dataset.inputs[:4])
        self.draw()

    def work(self, names: Sequence[str]) -> Callable[[Progress], Sequence[Block]]:
        dataset, up, log = self.dataset, self.up.name, self.scale.currentData()

        def figure(progress: Progress) -> Sequence[Block]:
            vertical, *across = _true(dataset, (up, *names))
            return (data.scatter_plots(vertical, across, dataset.rows, dataset.ids, log),)

        return figure


class Correlations(Pane):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.among, self.computed = Choice(), Computed()
        self.among.setAccessibleName("Columns to correlate")
        self.among.addItems(list(CORRELATED))
        self.among.currentIndexChanged.connect(self.redraw)
        self.search = search_box(self.redraw)
        hint = label("Independent inputs have correlations near zero.", "muted")
        bar = row(self.search, self.among, 8, hint, None)
        self.setLayout(column(bar, self.computed, spacing=4))

    def redraw(self) -> None:
        dataset, roles = self.dataset, CORRELATED[self.among.currentText()]
        found = edits.searching(dataset, self.search.text())
        names = responses_first(dataset, (name for name in found if dataset.roles[name] in roles))
        self.computed.compute(lambda go: data.correlation_blocks(_true(dataset, names), dataset.rows, go))


def plotted(dataset: Dataset) -> list[str]:
    return responses_first(dataset, (name for name, role in dataset.roles.items() if role != "id"))


def weighted_rows(dataset: Dataset) -> tuple[Ints, Floats | None]:
    """The realizations in use that have a positive weight, and their weights."""
    if (weight := dataset.weight) is None:
        return dataset.rows, None
    rows = dataset.usable(weight.name)
    rows = rows[weight.values[rows] > 0]
    return rows, weight.values[rows]


def _true(dataset: Dataset, names: Sequence[str]) -> list[Column]:
    """The columns with a gap for each failed run, and a history's peak called so."""
    columns = []
    for name in names:
        shown = dataset.column(name)
        if (failed := dataset.failed(name)).any():
            shown = replace(shown, values=np.where(failed, np.nan, shown.values))
        columns.append(replace(shown, label=f"Peak of {shown.title}") if dataset.history(name) else shown)
    return columns
