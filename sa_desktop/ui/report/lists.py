"""A list whose items are ticked to include them, and moved to order them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QWidget

from sa_desktop.blocks.text import plain
from sa_desktop.ui import theme
from sa_desktop.ui.widgets import button, column, label, row, tooltip

KEY = Qt.ItemDataRole.UserRole


class OrderedChoice(QWidget):
    """`edited` carries the ticked keys, in order."""

    edited = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._titles: dict[Hashable, str] = {}
        self.list = QListWidget()
        self.list.ensurePolished()  # or rows added before it is shown lack their padding
        self.list.setAccessibleName(title)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setMinimumHeight(60)
        self.list.itemChanged.connect(self._tell)
        self.list.model().rowsMoved.connect(self._tell)
        movers = self._mover("up", "Ctrl+Up", self.move_up), self._mover("down", "Ctrl+Down", self.move_down)
        ticks = button("All", self.tick_all, "link"), button("None", self.tick_none, "link")
        self.setLayout(
            column(row(label(title, "strong"), None, *ticks, *movers, spacing=0), self.list, spacing=2)
        )

    @property
    def chosen(self) -> tuple[Any, ...]:
        keys = list(self._titles)
        return tuple(
            keys[item.data(KEY)] for item in self._items() if item.checkState() == Qt.CheckState.Checked
        )

    def offer(self, titles: Mapping[Any, str], chosen: Sequence[Any] | None) -> None:
        """None chooses all. A list that already says the same is left as the user arranged it."""
        wanted = tuple(titles) if chosen is None else tuple(key for key in chosen if key in titles)
        if list(titles.items()) == list(self._titles.items()) and wanted == self.chosen:
            return
        self._titles = dict(titles)
        self.list.clear()
        places = {key: place for place, key in enumerate(titles)}
        for key in dict.fromkeys((*wanted, *titles)):
            item = QListWidgetItem(plain(titles[key]))
            item.setData(KEY, places[key])
            item.setToolTip(tooltip(titles[key]))
            item.setCheckState(Qt.CheckState.Checked if key in wanted else Qt.CheckState.Unchecked)
            self.list.addItem(item)

    def move_up(self) -> None:
        self._move(-1)

    def move_down(self) -> None:
        self._move(1)

    def tick_all(self) -> None:
        self._tick(Qt.CheckState.Checked)

    def tick_none(self) -> None:
        self._tick(Qt.CheckState.Unchecked)

    def _mover(self, way: str, keys: str, act: Any) -> QToolButton:
        mover = QToolButton()
        mover.setIcon(theme.icon(way))
        mover.setToolTip(f"Move {way} ({keys})")
        mover.setAccessibleName(f"Move {way}")
        mover.clicked.connect(act)
        QShortcut(QKeySequence(keys), self.list, act, context=Qt.ShortcutContext.WidgetShortcut)
        return mover

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        if place >= 0 and 0 <= place + by < self.list.count():
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)
            self._tell()

    def _tick(self, state: Qt.CheckState) -> None:
        self.list.blockSignals(True)
        for item in self._items():
            item.setCheckState(state)
        self.list.blockSignals(False)
        self._tell()

    def _tell(self) -> None:
        self.edited.emit(self.chosen)
