"""Histograms, scatter plots and correlations, each worked out off the GUI thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from sa_desktop.blocks.document import Paragraph
from sa_desktop.project.figures import DataFigure
from sa_desktop.report.data_figures import data_blocks
from sa_desktop.tables.dataset import Dataset, Role, edits
from sa_desktop.ui.blocks.computed import Computed
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import NameChoice, Picker, responses_first, search_box
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, Line, button, column, label, literal, row
from sa_desktop.views.wording import listed

MOST_PANELS = 6
KINDS = {
    "histograms": "Histograms",
    "scatter": "Scatter plots",
    "correlations": "Correlations",
    "history": "History",
}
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


class Reported(QWidget):
    """Draws a figure in `computed`, and has the buttons that add it to the report or take it out."""

    def __init__(self, session: Session, draft: Draft) -> None:
        super().__init__()
        self._session, self._draft = session, draft
        self._wanted: DataFigure | None = None
        self.computed = Computed()
        self.computed.view.scope = ()
        self.add, self.added = button("", self._toggle), QPushButton(autoDefault=False)
        self.add.setToolTip("The report prints it in its Data chapter")
        self.added.setMenu(QMenu(self))
        self.setLayout(row(self.added, self.add))
        session.changed.connect(self._refresh)
        self._refresh()

    def draw(self, wanted: DataFigure | str) -> None:
        """Or says why there is nothing to draw."""
        self._wanted, dataset = None if isinstance(wanted, str) else wanted, self._draft.dataset
        if not isinstance(wanted, str):
            limit = self._session.study.response(dataset.name, wanted.names[0]).limit
            self.computed.compute(partial(data_blocks, dataset, wanted, limit))
        else:
            self.computed.show_blocks((Paragraph(wanted),))
        self._refresh()

    def _has(self) -> bool:
        wanted = self._wanted
        return wanted is not None and any(
            vars(wanted) == vars(each) for each in self._session.study.data_figures
        )

    def _toggle(self) -> None:
        if self._wanted:
            self._put(self._wanted, not self._has())

    def _put(self, figure: DataFigure, printed: bool) -> None:
        study = self._session.study
        figures = (*(each for each in study.data_figures if each.key != figure.key), *[figure] * printed)
        words = "add a figure to the report" if printed else "take a figure out of the report"
        self._session.edit(replace(study, data_figures=figures), words)

    def _refresh(self) -> None:
        dataset, menu = self._draft.dataset, self.added.menu()
        own = [each for each in self._session.study.data_figures if each.dataset == dataset.name]
        self.add.setText("Take out of report" if self._has() else "Add to report")
        self.add.setEnabled(self._wanted is not None)
        self.added.setText(f"In the report: {len(own)}  ")
        self.added.setVisible(bool(own))
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()
        for each in own:
            titles = [dataset.column(name).title if name in dataset.roles else name for name in each.names]
            text = f"Take out: {KINDS[each.kind]} of {listed(titles, 2)}"
            menu.addAction(literal(text), partial(self._put, each, False))


class _Picked(Pane):
    """Columns are picked on the left, and drawn on the right."""

    def __init__(self, draft: Draft, session: Session, title: str, *controls: QWidget) -> None:
        super().__init__(draft)
        self.picker, self.report, self.scale = (
            Picker(title),
            Reported(session, draft),
            scale_choice(self.draw),
        )
        self.computed = self.report.computed
        self.picker.picked.connect(self.draw)
        self._remark = label(role="muted")
        bar = row(*controls, label("Scale"), self.scale, None, self.report)
        self.setLayout(
            row(
                self.picker,
                column(bar, self.computed, self._remark, spacing=4),
                spacing=16,
            )
        )

    def draw(self) -> None:
        names = self.picker.chosen
        more = f"The first {MOST_PANELS} of the {len(names):,} selected are drawn."
        self._remark.setText(more)
        self._remark.setVisible(len(names) > MOST_PANELS)
        self.report.draw(
            self.wanted(names[:MOST_PANELS]) if names else "Select columns in the list on the left."
        )

    def wanted(self, names: Sequence[str]) -> DataFigure:
        raise NotImplementedError


class Histograms(_Picked):
    def __init__(self, draft: Draft, session: Session) -> None:
        super().__init__(draft, session, "Columns")

    def redraw(self) -> None:
        names = plotted(self.dataset)
        self.picker.offer(self.dataset, names, names[:4])
        self.draw()

    def wanted(self, names: Sequence[str]) -> DataFigure:
        return DataFigure(self.dataset.name, "histograms", tuple(names), self.scale.currentData())


class ScatterPlots(_Picked):
    def __init__(self, draft: Draft, session: Session) -> None:
        self.up = NameChoice("Vertical axis")
        super().__init__(draft, session, "Horizontal axes", label("Vertical axis", "strong"), self.up)
        self.up.activated.connect(self.draw)

    def redraw(self) -> None:
        names = plotted(self.dataset)
        self.up.show_columns(self.dataset, names)
        self.picker.offer(self.dataset, names, self.dataset.inputs[:4])
        self.draw()

    def wanted(self, names: Sequence[str]) -> DataFigure:
        return DataFigure(self.dataset.name, "scatter", (self.up.name, *names), self.scale.currentData())


class Correlations(Pane):
    def __init__(self, draft: Draft, session: Session) -> None:
        super().__init__(draft)
        self.among, self.report = Choice(), Reported(session, draft)
        self.computed = self.report.computed
        self.among.setAccessibleName("Columns to correlate")
        self.among.addItems(list(CORRELATED))
        self.among.currentIndexChanged.connect(self.redraw)
        self.search = search_box(self.redraw)
        hint = Line("Independent inputs have correlations near zero.", "muted")
        bar = row(self.search, self.among, 8, hint, self.report)
        bar.setStretch(3, 1)
        self.setLayout(column(bar, self.computed, spacing=4))

    def redraw(self) -> None:
        dataset, roles = self.dataset, CORRELATED[self.among.currentText()]
        found = edits.searching(dataset, self.search.text())
        names = responses_first(dataset, (name for name in found if dataset.roles[name] in roles))
        too_few = "A correlation needs two columns of numbers that vary."
        self.report.draw(
            DataFigure(dataset.name, "correlations", tuple(names)) if len(names) > 1 else too_few
        )


def plotted(dataset: Dataset) -> list[str]:
    return responses_first(dataset, (name for name, role in dataset.roles.items() if role != "id"))
