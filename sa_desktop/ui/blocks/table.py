"""A table on screen, which can be sorted, searched and copied into a spreadsheet."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QTableView, QWidget

from sa_desktop.blocks.tables import Table, aligned_right, fitted_widths, formatted
from sa_desktop.blocks.text import plain
from sa_desktop.ui.blocks.model import TableModel
from sa_desktop.ui.clipboard import clipping
from sa_desktop.ui.items import ScriptDelegate
from sa_desktop.ui.link import Link
from sa_desktop.ui.widgets import button, column, label, row

MOST_ROWS = 15  # in sight at once
MEASURED = 80  # rows that set the widths, and the most for which long text wraps
PADDING = 22
NARROWEST_TEXT = 170  # pixels, to which a column of text gives way if the table then fits


class TableView(QWidget):
    """A click or Enter on a row emits the input that it stands for, or opens its realization."""

    input_chosen = Signal(str)

    def __init__(self, table: Table, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.table = table
        self._link: Link | None = None
        self.model = TableModel(table, self)
        self.grid = _Grid(self.model)
        self.grid.setAccessibleName(table.caption)
        self.grid.clicked.connect(self._choose)
        self.grid.activated.connect(self._choose)
        copy = QAction("Copy", self.grid, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self.copy_selection)
        self.grid.addAction(copy)
        self.grid.addAction("Copy the whole table", self.copy)
        self.search = QLineEdit(self, placeholderText="Search")
        self.search.setMaximumWidth(200)
        self.search.textChanged.connect(self.model.search)
        caption, note = label(table.caption, "strong", wrap=True), label(table.note, "muted", wrap=True)
        head = row(caption, self.search, button("Copy", self.copy, "link"))
        head.setStretch(0, 1)
        self.setLayout(column(head, self.grid, note, spacing=5))
        for text in (caption, note):
            text.setMinimumWidth(1)
        self.search.setHidden(len(table.rows) <= MOST_ROWS)
        self.grid.setHidden(not table.rows)
        note.setHidden(not table.note)

    def copy(self) -> None:
        """The rows as they are sorted and searched, under their headings."""
        rows = [self.table.rows[position] for position in self.model.shown]
        QApplication.clipboard().setMimeData(
            clipping([[field.heading for field in self.table.fields], *rows])
        )

    def copy_selection(self) -> None:
        ranges = list(self.grid.selectionModel().selection())  # type: ignore[call-overload]
        rows = sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})
        columns = sorted({column for each in ranges for column in range(each.left(), each.right() + 1)})
        if len(rows) * len(columns) in (0, self.model.rowCount() * self.model.columnCount()):
            return self.copy()
        cells = [[self.table.rows[self.model.shown[row]][column] for column in columns] for row in rows]
        return QApplication.clipboard().setMimeData(clipping(cells))

    def showEvent(self, event: QShowEvent) -> None:
        if self.table.runs and self._link is None and (link := Link.of(self)):
            self._link = link
            link.changed.connect(self._follow_link)
            self.grid.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.grid.setStatusTip("A click on a row opens that realization.")
            self._follow_link()

    def _follow_link(self) -> None:
        assert self._link
        self.model.lit = set(np.flatnonzero(np.isin(self.table.runs, self._link.rows)).tolist())
        self.grid.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        if QApplication.keyboardModifiers() != Qt.KeyboardModifier.NoModifier:  # selecting cells
            return
        position = self.model.shown[index.row()]
        if self._link:
            self._link.run_chosen.emit(int(self.table.runs[position]))
        elif self.table.inputs and (name := self.table.inputs[position]):
            self.input_chosen.emit(name)


class _Grid(QTableView):
    """Sized from the text itself: Qt would ask the model nine questions about every cell."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(showGrid=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self._model, table, metrics = model, model.table, self.fontMetrics()
        self.setObjectName("table")
        self.setModel(model)
        self.setItemDelegate(ScriptDelegate(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(len(table.rows) <= MEASURED)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 9)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self._wanted, self._least = list[float](), list[float]()
        for index, (field, number) in enumerate(zip(table.fields, aligned_right(table), strict=True)):
            texts = sorted((formatted(row[index], field.format) for row in table.rows[:MEASURED]), key=len)
            heading = min(metrics.horizontalAdvance(field.heading), 260) + PADDING + 6
            self._wanted.append(
                max([heading, *(metrics.horizontalAdvance(plain(t)) + PADDING for t in texts[-3:])])
            )
            self._least.append(
                self._wanted[-1] if number else min(self._wanted[-1], max(heading, 340 if index < 2 else 220))
            )
        model.modelReset.connect(self._fit_rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        room = self.viewport().width()
        tight = [
            width if number else min(width, NARROWEST_TEXT)
            for width, number in zip(self._least, aligned_right(self._model.table), strict=True)
        ]
        least = tight if sum(tight) <= room < sum(self._least) else self._least
        for index, width in enumerate(fitted_widths(least, self._wanted, room)):
            self.setColumnWidth(index, int(width))
        self._fit_rows()
        count = len(self._model.table.rows)
        wrapped = self.verticalHeader().length() if count == self._model.rowCount() else 0
        usual = self.verticalHeader().defaultSectionSize()
        rows = max(wrapped, count * usual) if count <= MOST_ROWS + 5 else round((MOST_ROWS + 0.5) * usual)
        bar = self.horizontalScrollBar().sizeHint().height() if sum(least) > room else 0
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth())

    def _fit_rows(self) -> None:
        table, metrics = self._model.table, self.fontMetrics()
        narrow = [index for index, width in enumerate(self._wanted) if self.columnWidth(index) < width - 1]
        for line, position in enumerate(self._model.shown if self.wordWrap() else ()):
            boxes = (
                metrics.boundingRect(
                    0,
                    0,
                    self.columnWidth(index) - 18,
                    0,
                    Qt.TextFlag.TextWordWrap,
                    plain(str(table.rows[position][index])),
                )
                for index in narrow
            )
            self.setRowHeight(line, max([metrics.height(), *(box.height() for box in boxes)]) + 9)
