"""The editable list of a plan's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.designs.distributions import KINDS, SAMPLED, Definition, Marginal, hint
from sa_desktop.tables.definitions import HEADINGS
from sa_desktop.ui import theme
from sa_desktop.ui.items import TOP, Data, Index
from sa_desktop.ui.widgets import Choice, tooltip
from sa_desktop.views.wording import number

KEYS = tuple(HEADINGS)
PERCENTILES = {"5%": 0.05, "Median": 0.5, "95%": 0.95}


class InputsModel(QAbstractTableModel):
    """A row for each input as typed, with the percentiles that show whether it is what was meant."""

    edited = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.definitions: list[Definition] = []
        self.outcomes: list[Marginal | Notice] = []

    def show_inputs(self, definitions: Sequence[Definition]) -> None:
        known = dict(zip(self.definitions, self.outcomes, strict=True))
        self.beginResetModel()
        self.definitions = list(definitions)
        self.outcomes = [known.get(each) or _outcome(each) for each in definitions]
        self.endResetModel()
        self.edited.emit()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.definitions)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(KEYS) + len(PERCENTILES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Data.DisplayRole:
            return (*HEADINGS.values(), *PERCENTILES)[section]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        sampled = self.definitions[index.row()].kind == SAMPLED
        fixed = index.column() >= len(KEYS) or (sampled and KEYS[index.column()] == "parameters")
        return super().flags(index) | (Qt.ItemFlag.NoItemFlags if fixed else Qt.ItemFlag.ItemIsEditable)

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        definition, outcome = self.definitions[index.row()], self.outcomes[index.row()]
        key = KEYS[index.column()] if index.column() < len(KEYS) else ""
        prompting = key == "parameters" and not definition.parameters
        if role == Data.DisplayRole and prompting:
            return hint(definition.kind)
        if role in (Data.DisplayRole, Data.EditRole):
            return getattr(definition, key) if key else _percentile(outcome, index.column() - len(KEYS))
        if role == Data.ForegroundRole and (prompting or not key):
            return QColor(theme.colours().muted)
        if role == Data.DecorationRole and key == "name" and isinstance(outcome, Notice):
            return theme.sign("warning")
        if role == Data.ToolTipRole and isinstance(outcome, Notice):
            return tooltip(str(outcome))
        if role == Data.ToolTipRole and key == "parameters" and definition.kind != SAMPLED:
            return tooltip(hint(definition.kind))
        return None

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        """Another distribution starts without parameters, which would mean something else in it."""
        row, key = index.row(), KEYS[index.column()]
        if role != Data.EditRole or getattr(self.definitions[row], key) == value:
            return False
        changes: dict[str, Any] = {key: value} | ({"parameters": ""} if key == "kind" else {})
        self.definitions[row] = replace(self.definitions[row], **changes)
        self.outcomes[row] = _outcome(self.definitions[row])
        self.dataChanged.emit(self.index(row, 0), self.index(row, self.columnCount() - 1))
        self.edited.emit()
        return True


class InputsDelegate(QStyledItemDelegate):
    def __init__(self, model: InputsModel) -> None:
        super().__init__(model)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        definition, key = self._model.definitions[index.row()], KEYS[index.column()]
        if key != "kind":
            return QLineEdit(parent, placeholderText=hint(definition.kind) if key == "parameters" else "")
        choice = Choice(parent)
        for kind in (*KINDS, *[SAMPLED] * bool(definition.column)):
            choice.addItem(kind, kind)
        choice.activated.connect(self._chosen)
        return choice

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if not isinstance(editor, Choice):
            super().setModelData(editor, model, index)
        elif editor.currentData():
            model.setData(index, editor.currentData())

    def _chosen(self) -> None:
        self.commitData.emit(self.sender())


def _outcome(definition: Definition) -> Marginal | Notice:
    try:
        return definition.marginal()
    except Refusal as refusal:
        return refusal.notice


def _percentile(outcome: Marginal | Notice, place: int) -> str:
    if isinstance(outcome, Notice) or outcome.levels:
        return ""
    return number(float(outcome.quantile(np.array(list(PERCENTILES.values())))[place]))
