"""Every value, with the realizations that are left out in grey and the cells that failed in colour."""

from collections.abc import Sequence
from functools import partial
from textwrap import wrap
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QTableView

from sa_desktop.blocks.text import plain
from sa_desktop.core.arrays import Flags
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.reasons import in_words
from sa_desktop.tables.wording import counted, spelled
from sa_desktop.ui import messages, theme
from sa_desktop.ui.clipboard import clipping
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import grid, responses_first, search_box, selected_lines
from sa_desktop.ui.items import TOP, Data, Index
from sa_desktop.ui.widgets import button, column, label, row, tooltip

LETTERS = 17  # on a line of a heading
MOST_COPIED = 100_000
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ValueModel(QAbstractTableModel):
    """`order` gives the realization on each line."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.dataset = dataset
        self.names: Sequence[str] = ()
        self.order = np.arange(0)
        self.sorted_by = ("", Qt.SortOrder.AscendingOrder)

    def show(self, dataset: Dataset, names: Sequence[str]) -> None:
        self.beginResetModel()
        self.dataset, self.names = dataset, names
        self._failed: dict[str, Flags] = {}
        self._reasons = {row: in_words(why) for why, rows in dataset.excluded.items() for row in rows}
        self._used = np.zeros(dataset.row_count, bool)
        self._used[dataset.rows] = True
        name, direction = self.sorted_by
        keys = dataset.column(name).values if name in dataset.roles else np.arange(dataset.row_count)
        descending = name in dataset.roles and direction == Qt.SortOrder.DescendingOrder
        self.order = np.argsort(-keys if descending else keys, kind="stable")
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sorted_by = (self.names[column] if 0 <= column < len(self.names) else "", order)
        self.show(self.dataset, self.names)

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self.dataset.id(self.order[section]) if role == Data.DisplayRole else None
        if role not in (Data.DisplayRole, Data.ToolTipRole):
            return None
        name = self.names[section]
        shown, kind = self.dataset.column(name), "peak" if self.dataset.history(name) else ""
        if role == Data.ToolTipRole:
            return tooltip(f"{name} ({self.dataset.roles[name]})")
        lines = wrap(title := plain(shown.title), LETTERS)
        lines = lines if len(lines) <= 2 else [lines[0], f"…{title[1 - LETTERS :]}"]
        return "\n".join([*lines, ", ".join(filter(None, (kind, plain(shown.unit))))])

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        name, row = self.names[index.column()], self.order[index.row()]
        match role:
            case Data.DisplayRole | Data.ToolTipRole:
                text = self._text(name, row, exact=role == Data.ToolTipRole)
                return (
                    text
                    if role == Data.DisplayRole
                    else tooltip(f"{text}\n{self._remark(name, row)}".strip())
                )
            case Data.TextAlignmentRole:
                return RIGHT
            case Data.ForegroundRole if not self._used[row]:
                return QColor(theme.colours().faint)
            case Data.BackgroundRole if self._has_failed(name, row):
                return QColor(theme.colours().warning_ground)
        return None

    def _text(self, name: str, row: int, exact: bool) -> str:
        if isinstance(value := _value(self.dataset.column(name), row), float):
            return spelled(value) if exact else f"{value:.6g}"
        return value or ""

    def _remark(self, name: str, row: int) -> str:
        if not self._used[row]:
            return f"This realization is not used: {self._reasons.get(row, 'it fails a filter')}."
        return "No value, or the mark of a failed run." if self._has_failed(name, row) else ""

    def _has_failed(self, name: str, row: int) -> bool:
        if name not in self._failed:
            self._failed[name] = self.dataset.failed(name)
        return bool(self._failed[name][row])


def _value(shown: Column, row: int) -> str | float | None:
    if np.isnan(value := float(shown.values[row])):
        return None
    return shown.levels[int(value)] if shown.levels else value


class Values(Pane):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.model = ValueModel(draft.dataset)
        self.table = grid(self.model, "Values")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        header = self.table.horizontalHeader()
        header.setDefaultSectionSize(header.fontMetrics().horizontalAdvance("n" * LETTERS) + 8)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        header.setFixedHeight(3 * header.fontMetrics().lineSpacing() + 10)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.table.setSortingEnabled(True)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.model.modelReset.connect(self._enable)
        QShortcut(
            QKeySequence.StandardKey.Copy, self.table, self._copy, context=Qt.ShortcutContext.WidgetShortcut
        )
        self.search = search_box(self.redraw)
        self._target = label(role="muted")
        self.leave_out = button("&Leave out", self._leave_out)
        self.put_back = button("&Put back", self._put_back)
        hint = "Click a heading to sort. Grey realizations are left out; coloured cells are empty or failed."
        bar = row(self.search, None, self._target, self.leave_out, self.put_back, spacing=6)
        self.setLayout(column(bar, self.table, label(hint, "muted")))

    def redraw(self) -> None:
        found = edits.searching(self.dataset, self.search.text())
        names = responses_first(self.dataset, (name for name in found if self.dataset.roles[name] != "id"))
        self.model.show(self.dataset, names)
        name, direction = self.model.sorted_by
        self.table.horizontalHeader().setSortIndicator(names.index(name) if name in names else -1, direction)

    def _rows(self) -> list[int]:
        return self.model.order[selected_lines(self.table)].tolist()

    def _enable(self) -> None:
        rows = set(self._rows())
        excluded = {row for its in self.dataset.excluded.values() for row in its}
        self._target.setText(
            f"{counted(len(rows), 'realization')} selected:" if rows else "Select realizations to"
        )
        self.leave_out.setEnabled(bool(rows - excluded))
        self.put_back.setEnabled(bool(rows & excluded))

    def _copy(self) -> None:
        rows, shown = self._rows(), [self.dataset.column(name) for name in self.model.names]
        if len(rows) * len(shown) > MOST_COPIED:
            remedy = "Select fewer realizations, or search for fewer columns."
            messages.tell(self, Notice("too-many", f"At most {MOST_COPIED:,} cells can be copied.", remedy))
        elif rows:
            lines = [[self.dataset.id(row), *(_value(each, row) for each in shown)] for row in rows]
            QApplication.clipboard().setMimeData(clipping([["Realization", *self.model.names], *lines]))

    def _leave_out(self) -> None:
        self.draft.change("leave out realizations", partial(edits.excluding, rows=self._rows()))

    def _put_back(self) -> None:
        self.draft.change("put back realizations", partial(edits.including, rows=self._rows()))
