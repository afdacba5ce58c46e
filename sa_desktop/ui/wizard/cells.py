"""The top left corner of a file, coloured by what each part was taken for."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QMenu, QTableView, QWidget

from sa_desktop.tables.loading import Preview
from sa_desktop.tables.request import address, letters
from sa_desktop.ui import theme
from sa_desktop.ui.data.parts import grid
from sa_desktop.ui.items import TOP, Data, Index
from sa_desktop.ui.widgets import column, tooltip

MEASURED = 20  # the rows and columns whose text sets the widths


class CellModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.preview: Preview | None = None
        self._width = 0

    @property
    def across(self) -> bool:
        return self.preview is not None and self.preview.detected.realizations == "across"

    def show(self, preview: Preview | None) -> None:
        self.beginResetModel()
        self.preview, self._width = preview, max(map(len, preview.cells), default=0) if preview else 0
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.preview.cells) if self.preview else 0

    def columnCount(self, parent: Index = TOP) -> int:
        return self._width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if role != Data.DisplayRole:
            return None
        horizontal = orientation == Qt.Orientation.Horizontal
        kind = self._kind(section) if horizontal == self.across else "data"
        place = letters(section) if horizontal else str(section + 1)
        return place if kind == "data" else f"{place}  {kind}"

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        kind = self._kind(index.column() if self.across else index.row())
        match role:
            case Data.DisplayRole:
                return self.text(index.row(), index.column())
            case Data.ToolTipRole:
                return tooltip(self.text(index.row(), index.column()))
            case Data.BackgroundRole if kind in ("names", "units"):
                return QColor(theme.colours().info_ground)
            case Data.ForegroundRole if kind in ("skipped", "statistics"):
                return QColor(theme.colours().faint)
            case Data.FontRole if kind == "names":
                font = QFont()
                font.setWeight(QFont.Weight.DemiBold)
                return font
        return None

    def text(self, row: int, place: int) -> str:
        line = self.preview.cells[row] if self.preview else ()
        return line[place] if place < len(line) else ""

    def _kind(self, line: int) -> str:
        return self.preview.kinds[line] if self.preview and line < len(self.preview.kinds) else "data"


class Cells(QWidget):
    """A right-click on a cell corrects the layout."""

    corrected = Signal(str, str)  # a setting of the request, and its value

    def __init__(self) -> None:
        super().__init__()
        self.model, self.menu = CellModel(), QMenu(self)
        self.table = grid(self.model, "Preview")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._pop_up)
        self.table.horizontalHeader().setDefaultSectionSize(120)
        self.setLayout(column(self.table))

    def show_preview(self, preview: Preview | None) -> None:
        self.model.show(preview)
        measure, lines = self.table.fontMetrics().horizontalAdvance, range(self.model.rowCount())[:MEASURED]
        for place in range(self.model.columnCount())[:MEASURED]:
            heading = self.model.headerData(place, Qt.Orientation.Horizontal)
            widest = max(
                measure(text) for text in (heading, *(self.model.text(line, place) for line in lines))
            )
            self.table.setColumnWidth(place, min(max(round(1.1 * widest) + 18, 70), 240))
        if preview and not self.model.across and "data" in preview.kinds:
            first = preview.kinds.index("data")  # under many title rows, it would be out of sight
            self.table.scrollTo(
                self.model.index(max(first - 4, 0) * (first > 6), 0), QTableView.ScrollHint.PositionAtTop
            )

    def _pop_up(self, point: QPoint) -> None:
        if not (index := self.table.indexAt(point)).isValid():
            return
        row, place = index.row(), index.column()
        line, number = ("column", letters(place)) if self.model.across else ("row", str(row + 1))
        self.menu.clear()
        for text, setting, value in (
            (f"The &names are in {line} {number}", "names_row", number),
            (f"The &units are in {line} {number}", "units_row", number),
            ("The &first realization starts here", "first_cell", address(row, place)),
            ("The &last realization ends here", "last_cell", address(row, place)),
        ):
            self.menu.addAction(text, partial(self.corrected.emit, setting, value))
        self.menu.popup(self.table.viewport().mapToGlobal(point))
