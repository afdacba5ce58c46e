"""Widgets that several of the panes use."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QListView,
    QSizePolicy,
    QTableView,
    QWidget,
)

from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.loading import SUFFIXES
from sa_desktop.ui import theme
from sa_desktop.ui.widgets import (
    Choice,
    Line,
    button,
    column,
    holding,
    label,
    literal,
    row,
    scrolling,
    tooltip,
)

FILE_KINDS = f"Tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
BUTTONS_IN_A_ROW = 3
LIST_WIDTH = 250

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Gives a control that has no label of its own a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def search_box(on_change: Callable[[], object]) -> QLineEdit:
    box = QLineEdit(placeholderText="Search, such as Kd or *Dose*", clearButtonEnabled=True)
    box.setAccessibleName("Search the columns")
    box.setToolTip(tooltip("Type part of a name or label. In a pattern, * stands for any text."))
    box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    box.setFixedWidth(LIST_WIDTH)
    box.textChanged.connect(on_change)
    return box


def grid(model: QAbstractItemModel, name: str) -> QTableView:
    """A table that measures none of its cells, so that its size costs nothing."""
    view = named(QTableView(wordWrap=False), name)
    view.setTabKeyNavigation(False)
    model.setParent(view)
    view.setModel(model)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    lines = view.verticalHeader()
    for header in (lines, view.horizontalHeader()):  # or each repaint asks after every selected cell
        header.setSelectionModel(QItemSelectionModel(model, view))
    lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    lines.setDefaultSectionSize(view.fontMetrics().height() + 10)
    return view


def selected_lines(view: QTableView | QListView) -> list[int]:
    selection = view.selectionModel().selection()
    spans = map(selection.at, range(selection.count()))
    return sorted({line for span in spans for line in range(span.top(), span.bottom() + 1)})


def responses_first(dataset: Dataset, names: Iterable[str]) -> list[str]:
    return sorted(
        names, key=lambda name: {"response": 0, "intermediate": 0, "input": 1}.get(dataset.roles[name], 2)
    )


class NameChoice(Choice):
    """A drop-down list of columns that shows their labels. `activated` says that the user chose one."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)

    @property
    def name(self) -> str:
        return self.names[self.currentIndex()] if self.names else ""

    def show_columns(self, dataset: Dataset, names: Sequence[str]) -> None:
        before, self.names = self.name, names
        self.clear()
        self.addItems([plain(dataset.column(name).title) for name in names])
        self.setCurrentIndex(names.index(before) if before in names else 0)


class Picker(QWidget):
    """A searchable list of columns, of which several can be selected."""

    picked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chosen: list[str] = []
        self._names: Sequence[str] = ()
        self._shown: list[str] = []
        self._filling = False
        self._model = QStringListModel(self)
        self.search = search_box(self._fill)
        self.list = named(QListView(uniformItemSizes=True), name)
        self.list.setModel(self._model)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.selectionModel().selectionChanged.connect(self._take)
        hint = row(
            label("Ctrl+click adds one", "muted"), None, button("Select all", self.list.selectAll, "link")
        )
        self.setLayout(column(label(name, "strong"), self.search, self.list, hint, spacing=6))
        self.setFixedWidth(LIST_WIDTH)

    def offer(self, dataset: Dataset, names: Sequence[str], otherwise: Sequence[str] = ()) -> None:
        """Keeps what was chosen, or else chooses `otherwise`."""
        self._dataset, self._names, offered = dataset, names, set(names)
        self.chosen = [name for name in self.chosen if name in offered] or list(otherwise)
        self._fill()

    def name_at(self, index: QModelIndex) -> str:
        return self._shown[index.row()]

    def _fill(self) -> None:
        found, chosen = set(edits.searching(self._dataset, self.search.text())), set(self.chosen)
        self._shown = [name for name in self._names if name in found]
        self._filling = True
        self._model.setStringList([plain(self._dataset.column(name).title) for name in self._shown])
        selection = QItemSelection()
        for line, name in enumerate(self._shown):
            if name in chosen:
                selection.select(self._model.index(line), self._model.index(line))
        self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        self._filling = False

    def _take(self) -> None:
        if not self._filling:
            self.chosen = [self._shown[line] for line in selected_lines(self.list)]
            self.picked.emit()


class Stack(QWidget):
    """Widgets one under another, scrolling, which are replaced all at once."""

    def __init__(self) -> None:
        super().__init__()
        self._area = scrolling(QWidget())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._area))

    def show_widgets(self, *widgets: QWidget) -> None:
        self._area.takeWidget().deleteLater()  # later, since a button in it may be the caller
        self._area.setWidget(holding(column(*widgets, None, spacing=6)))

    def show_removable(self, entries: Iterable[tuple[str, str]], remove: Callable[[int], object]) -> None:
        """A line for each name and remark, with a button that calls `remove` with its position."""
        lines = []
        for place, (name, remark) in enumerate(entries):
            away = button("Remove", partial(remove, place), "link")
            line = row(Line(name, "strong"), Line(remark, "muted"), away, margins=(12, 3, 6, 3))
            line.setStretch(0, 1)
            line.setStretch(1, bool(remark))
            lines.append(holding(line, "card"))
        self.show_widgets(*lines)


def notice_card(
    notice: Notice, actions: Sequence[tuple[str, Callable[[], object]]] = (), heading: str = ""
) -> QWidget:
    """A notice in the colour of its level, with a button for each way of dealing with it."""
    sign = label()
    sign.setPixmap(theme.sign(notice.level).pixmap(18, 18))
    text = label(str(notice), wrap=True)
    text.setMinimumWidth(1)  # a long name must not widen the page
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words = column(*([label(heading, "strong")] if heading else []), text, spacing=3)
    elided, middle = text.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
    width = 520 // min(len(actions) or 1, BUTTONS_IN_A_ROW)
    buttons = [button(literal(elided(name, middle, width)), act) for name, act in actions]
    for start in range(0, len(buttons), BUTTONS_IN_A_ROW):
        words.addLayout(row(*buttons[start : start + BUTTONS_IN_A_ROW], None, margins=(0, 3, 0, 0)))
    line = row(column(sign, None), words, spacing=10, margins=(12, 8, 10, 8))
    line.setStretch(1, 1)
    grounds: dict[str, theme.Role] = {"error": "problem", "warning": "warning"}
    made = holding(line, grounds.get(notice.level, "card" if heading else "info"))
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
    return made
