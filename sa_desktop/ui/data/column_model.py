"""A data set's columns as the lines of a table, with their roles as round buttons."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyleOptionViewItem

from sa_desktop.tables.dataset import Dataset, Role
from sa_desktop.tables.dataset.reasons import in_words
from sa_desktop.tables.roles.proposals import BoundaryMove, boundary_moves
from sa_desktop.ui import theme
from sa_desktop.ui.items import TOP, Data, Index, ScriptDelegate
from sa_desktop.ui.widgets import tooltip
from sa_desktop.views.data import extent

FIELDS = {  # each heading's width and help
    "Column": (150, "The name in the file."),
    "Input": (56, "An uncertain quantity whose influence is measured."),
    "Response": (80, "A result to be explained, such as a dose."),
    "Ignored": (68, "Kept with the data, but not analyzed."),
    "Boundary": (120, "Moves the boundary between the inputs and the results past this column."),
    "Other": (88, "An id, weight, replicate or scenario; an intermediate result, a contributor or aleatory."),
    "Category": (76, "The values name kinds, such as cover types 1, 2 and 3, and have no order."),
    "Report label": (150, "What figures and tables call it. Double-click or type to change it."),
    "Unit": (76, "Double-click or type to change it. Values are never converted."),
    "Group": (84, "Inputs with the same group name are ranked as one. Double-click or type to change it."),
    "Values": (152, "The least and the greatest value in use, or a category's levels."),
    "Note": (160, "Why this role was proposed."),
}
HEADINGS = tuple(FIELDS)
USUAL_ROLES: dict[str, Role] = {"Input": "input", "Response": "response", "Ignored": "ignored"}
MARKED = (*USUAL_ROLES, "Other", "Category")
STARTS_RUN = Data.UserRole + 1  # whether a boundary lies above the line
TYPED = ("Report label", "Unit", "Group")


class ColumnModel(QAbstractTableModel):
    """It changes nothing itself: what the user types goes out as `typed`."""

    typed = Signal(str, str, str)  # the column's name, the heading and the text

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.dataset = dataset
        self.names: Sequence[str] = ()
        self._groups: dict[str, str] = {}
        self._totals: dict[str, str] = {}
        self._moves: dict[str, BoundaryMove] | None = None
        self._starts: set[str] = set()

    def show(self, dataset: Dataset, names: Sequence[str]) -> None:
        """With the same names as before, the selection and the scroll position stay."""
        self._groups = {member: group for group, members in dataset.groups.items() for member in members}
        self._moves = None
        self._totals = {part: total for total, parts in dataset.contributors.items() for part in parts}
        sides = dict.fromkeys(dataset.inputs, 0) | dict.fromkeys(dataset.responses, 1)
        sided = pairwise(name for name in names if name in sides)
        self._starts = {new for old, new in sided if sides[old] != sides[new]}
        if names == self.names:
            self.dataset = dataset
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, len(FIELDS) - 1))
            return
        self.beginResetModel()
        self.dataset, self.names = dataset, names
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(FIELDS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading = HEADINGS[section]
        if role == Data.TextAlignmentRole and heading not in MARKED:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role == Data.ToolTipRole:
            return tooltip(FIELDS[heading][1])
        return heading if role == Data.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if HEADINGS[index.column()] in TYPED else _FIXED

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        name, heading = self.names[index.row()], HEADINGS[index.column()]
        match role:
            case Data.DisplayRole | Data.EditRole:
                return self._text(name, heading)
            case _ if role == STARTS_RUN:
                return name in self._starts
            case Data.UserRole:
                return self._marked(name, heading)
            case Data.AccessibleTextRole if heading in MARKED:
                return f"{heading}: {'yes' if self._marked(name, heading) else 'no'}"
            case Data.ToolTipRole if heading == "Column":
                return tooltip(
                    f"{name}\nValues: {self._text(name, 'Values')}\n{self._text(name, 'Note')}".strip()
                )
            case Data.ToolTipRole:
                return tooltip(self._text(name, heading))
            case Data.TextAlignmentRole if heading == "Other":
                return Qt.AlignmentFlag.AlignCenter
            case Data.ForegroundRole if heading in ("Other", "Boundary"):
                return QColor(theme.colours().link)
            case Data.ForegroundRole if (
                heading in ("Values", "Note") or self.dataset.roles[name] == "ignored"
            ):
                return QColor(theme.colours().muted)
        return None

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        if value.strip() != self.data(index):
            self.typed.emit(self.names[index.row()], HEADINGS[index.column()], value.strip())
        return True

    def _marked(self, name: str, heading: str) -> bool | None:
        role = self.dataset.roles[name]
        if heading == "Category":
            return bool(self.dataset.column(name).levels) if role == "input" else None
        if heading == "Other":
            return None if self._text(name, heading) else False
        return role == USUAL_ROLES[heading] if heading in USUAL_ROLES else None

    def _text(self, name: str, heading: str) -> str:
        column, role = self.dataset.column(name), self.dataset.roles[name]
        match heading:
            case "Column":
                return name
            case "Boundary" if move := self.moves.get(name):
                side = "Results" if move.role == "response" else "Inputs"
                return f"{side} {'from' if move.onward else 'up to'} here"
            case "Other" if role not in USUAL_ROLES.values():
                return role.capitalize()
            case "Other" if role == "input" and name in self.dataset.aleatory:
                return "Aleatory"
            case "Other" if name in self._totals:
                return "Contributor"
            case "Report label":
                return column.label
            case "Unit":
                return column.unit
            case "Group":
                return self._groups.get(name, "")
            case "Values" if history := self.dataset.history(name):
                return f"history of {len(history.times):,} times"
            case "Values":
                return extent(column, self.dataset.usable(name))
            case "Note" if total := self._totals.get(name):
                return f"It contributes to “{total}”."
            case "Note" if reason := self.dataset.reasons.get(name):
                return f"It {in_words(reason)}."
        return ""

    @property
    def moves(self) -> dict[str, BoundaryMove]:
        if self._moves is None:
            self._moves = boundary_moves(self.dataset)
        return self._moves


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


class LineDelegate(ScriptDelegate):
    """Draws the boundary between the inputs and the results."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.data(STARTS_RUN):
            painter.fillRect(option.rect.adjusted(0, 0, 0, 2 - option.rect.height()), theme.colours().good)


class NameDelegate(LineDelegate):
    """Shortens a name in the middle, since long ones often differ only at the end."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideMiddle


class MarkDelegate(LineDelegate):
    """Draws a round button for a role and a box for a category."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (marked := index.data(Data.UserRole)) is None:
            return
        colours, heading = theme.colours(), HEADINGS[index.column()]
        fill = {"Response": colours.good, "Ignored": colours.faint}.get(heading, colours.accent)
        shape = QRectF(0, 0, 14, 14)
        shape.moveCenter(QRectF(option.rect).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(fill if marked else colours.faint), 1.2))
        painter.setBrush(QColor(fill if marked else colours.surface))
        radius = 3 if heading == "Category" else 7
        painter.drawRoundedRect(shape, radius, radius)
        if marked:
            theme.icon("ticked").paint(painter, shape.toRect())
        painter.restore()
