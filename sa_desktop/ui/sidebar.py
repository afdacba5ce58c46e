"""The project's contents, down the left of the window."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QHelpEvent, QIcon, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from sa_desktop.plots import scripts
from sa_desktop.ui import theme
from sa_desktop.ui.items import Index
from sa_desktop.ui.outline import Entry, Place
from sa_desktop.ui.session import State
from sa_desktop.ui.widgets import literal, tooltip

ROW, HEADING, ICON = 28, 36, 16
ADDING = {"data": "Import a data set", "analysis": "Add an analysis", "report": "Add a report"}


def _mark(state: State | None) -> QIcon:
    colours = theme.colours()
    marks: dict[State | None, tuple[str, str]] = {
        "running": ("running", colours.link),
        "waiting": ("waiting", colours.faint),
        "failed": ("error", colours.error),
        "out of date": ("stale", colours.warning),
        "not run": ("not-run", colours.faint),
        "current": ("check", colours.faint),  # a green tick is the verdict that a limit is met
    }
    return theme.icon(*marks[state]) if state else QIcon()


class Sidebar(QListWidget):
    chosen = Signal(object)  # the Place
    renamed = Signal(object, str)
    adding = Signal(str)  # the kind

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setAccessibleName("Project")
        self.setMouseTracking(True)
        self.setMinimumWidth(170)
        self.entries: list[Entry] = []
        self._viewed: list[str] = []  # data sets, the latest first
        self.setItemDelegate(_Painter(self))
        self.setEditTriggers(QListWidget.EditTrigger.DoubleClicked)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.currentRowChanged.connect(self._moved)

    @property
    def places(self) -> list[Place | None]:
        return [entry.place for entry in self.entries]

    def show_entries(self, entries: list[Entry]) -> None:
        """Keeps the rows that it has, so that a result's arrival disturbs neither scrolling nor renaming."""
        if entries == self.entries:
            return
        self.blockSignals(True)
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        while self.count() < len(entries):
            self.addItem(QListWidgetItem())
        self.entries = entries
        for row, entry in enumerate(entries):
            usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            if entry.place and entry.place.name:
                usable |= Qt.ItemFlag.ItemIsEditable
            item = self.item(row)
            item.setFlags(usable if entry.place else Qt.ItemFlag.NoItemFlags)
            item.setText(entry.text)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, entry.state)
            item.setSizeHint(QSize(0, ROW if entry.place else HEADING))
        self._fold()
        self.blockSignals(False)

    def select(self, place: Place) -> None:
        self.blockSignals(True)
        if place.kind in ("data", "response") and [place.name] != self._viewed[:1]:
            self._viewed = list(dict.fromkeys([place.name, *self._viewed]))
            self._fold()
        self.setCurrentRow(self.places.index(place) if place in self.places else -1)
        self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if index.isValid() and self.entries[index.row()].place:
            super().mousePressEvent(event)
        elif index.isValid() and (kind := self.entries[index.row()].adds) and point.x() > self.width() - 56:
            self.adding.emit(kind)
        elif index.isValid() and self.entries[index.row()].scenarios:
            self._offer_scenarios(index.row())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            entry = self.entries[index.row()]
            text = ADDING[entry.adds] if entry.adds else ": ".join(filter(None, (entry.text, entry.state)))
            text = "Choose the scenario" if entry.scenarios and not entry.place else text
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        if isinstance(event, QContextMenuEvent) and self.indexAt(event.pos()) != self.currentIndex():
            return True  # beside a heading or below the list, where the commands would act on another line
        return super().viewportEvent(event)

    def _fold(self) -> None:
        """An assessment's responses are listed once, for the scenario that was last in view."""
        for row, entry in enumerate(self.entries):
            viewed = (name for name in (*self._viewed, *entry.scenarios) if name in entry.scenarios)
            self.setRowHidden(row, next(viewed, "") != entry.scenario)

    def _offer_scenarios(self, row: int) -> None:
        heading, menu = self.entries[row], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        current = self.entries[self.currentRow()].place if self.currentRow() >= 0 else None
        for name in heading.scenarios:
            places = [entry.place for entry in self.entries if entry.scenario == name and entry.place]
            same = (place for place in places if current and place.response == current.response)
            action = menu.addAction(literal(name), partial(self.chosen.emit, next(same, places[0])))
            action.setCheckable(True)
            action.setChecked(name == heading.scenario)
        menu.popup(self.viewport().mapToGlobal(self.visualItemRect(self.item(row)).bottomLeft()))

    def _moved(self, row: int) -> None:
        if row >= 0 and (place := self.entries[row].place):
            self.chosen.emit(place)


class _Painter(QStyledItemDelegate):
    def __init__(self, sidebar: Sidebar) -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours = self._sidebar.entries[index.row()], theme.colours()
        box = QRect(option.rect)
        box.setTop(box.bottom() - ROW + 2)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        font = QFont(option.font)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.place and (selected or option.state & QStyle.StateFlag.State_MouseOver):
            keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
            painter.setPen(QColor(colours.link if option.state & keyboard == keyboard else "transparent"))
            painter.setBrush(QColor(colours.selected if selected else colours.hover))
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        first = QRect(box.left() + 8, box.center().y() - ICON // 2 + 1, ICON, ICON)
        if entry.place:
            theme.icon(entry.place.kind, colours.link if selected else "").paint(painter, first)
        else:
            font.setWeight(QFont.Weight.DemiBold)
        sign = "add" if entry.adds else "down" if entry.scenarios and not entry.place else ""
        mark = theme.icon(sign) if sign else _mark(entry.state)
        mark.paint(painter, first.translated(box.width() - ICON - 14, 0))
        box.adjust(ICON + 16 if entry.place else 8, 0, -6 if mark.isNull() else -ICON - 10, 0)
        painter.setFont(font)
        painter.setPen(QColor(colours.ink if entry.place else colours.muted))
        scripts.write(painter, box, entry.text)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(index.data(), parent)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor got its text when it was made."""

    def setModelData(self, editor: QWidget, model: object, index: Index) -> None:
        entry = self._sidebar.entries[index.row()]
        if isinstance(editor, QLineEdit) and editor.text() != entry.text:
            self._sidebar.renamed.emit(entry.place, editor.text())
