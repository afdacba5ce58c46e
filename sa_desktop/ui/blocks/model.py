"""A table's rows, sorted and searched."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QApplication

from sa_desktop.blocks.tables import Table, aligned_right, formatted, stored
from sa_desktop.blocks.text import plain
from sa_desktop.plots.theme import theme_of
from sa_desktop.ui.items import TOP, Data, Index
from sa_desktop.ui.widgets import tooltip

DISPLAY, TOOLTIP, ALIGNMENT = (
    Data.DisplayRole.value,
    Data.ToolTipRole.value,
    Data.TextAlignmentRole.value,
)


class TableModel(QAbstractTableModel):
    """`shown` holds the positions of the rows in view, in order, and `lit` those of selected realizations."""

    def __init__(self, table: Table, parent: Any) -> None:
        super().__init__(parent)
        self.table = table
        self._order = self.shown = list(range(len(table.rows)))
        self._wanted, self.lit = "", set[int]()
        sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        self._alignments = [sides[right] | Qt.AlignmentFlag.AlignVCenter for right in aligned_right(table)]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.fields)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT:
            return self._alignments[index.column()]
        if self.lit and role == Data.ForegroundRole and self.shown[index.row()] in self.lit:
            return theme_of(QApplication.palette()).colour("selected")
        if role not in (DISPLAY, TOOLTIP):
            return None
        value = self.table.rows[self.shown[index.row()]][index.column()]
        if role == DISPLAY:
            return formatted(value, self.table.fields[index.column()].format)
        return tooltip(f"{value:.10g}" if isinstance(value := stored(value), float) else str(value or ""))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        field = self.table.fields[section]
        if role == TOOLTIP:
            return tooltip(field.help or field.heading)
        return (
            plain(field.heading)
            if role == DISPLAY
            else self._alignments[section]
            if role == ALIGNMENT
            else None
        )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Empty cells come last either way. Column -1 restores the table's own order."""
        self._order = list(range(len(self.table.rows)))
        if column >= 0:
            cells = [stored(row[column]) for row in self.table.rows]
            keys = [(True, c.casefold()) if isinstance(c, str) else (False, c or 0) for c in cells]
            self._order.sort(key=keys.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
            self._order.sort(key=lambda row: cells[row] is None)
        self.search(self._wanted)

    def search(self, text: str) -> None:
        """Keeps the rows that have this text, in any case."""
        self.beginResetModel()
        self._wanted, rows, inputs = text.strip().casefold(), self.table.rows, self.table.inputs
        self.shown = [
            row
            for row in self._order
            if not self._wanted
            or any(
                isinstance(c, str) and self._wanted in c.casefold() for c in rows[row] + inputs[row : row + 1]
            )
        ]
        self.endResetModel()
