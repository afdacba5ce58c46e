"""How the report names and describes each column, and the levels of categories and switches."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QFormLayout, QHeaderView, QInputDialog, QLineEdit, QPushButton, QWidget

from sa_desktop.core.columns import Column
from sa_desktop.tables import loading
from sa_desktop.tables.dataset import Dataset, descriptions, edits
from sa_desktop.tables.labels import read_labels
from sa_desktop.tables.request import Request
from sa_desktop.ui import messages, places, tasks, theme
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import FILE_KINDS, grid, responses_first, search_box, selected_lines
from sa_desktop.ui.items import TOP, Data, Index, ScriptDelegate
from sa_desktop.ui.widgets import button, column, holding, label, row, scrolling, tooltip

FIELDS = {  # each part's heading, width and help
    "name": ("Column", 190, "The name in the file."),
    "label": ("Report label", 0, "What figures and tables call it."),
    "unit": ("Unit", 80, "Values are never converted."),
    "group": (
        "Group",
        120,
        "For the table of inputs, such as Sorption. Its members are still ranked singly.",
    ),
    "type": ("Type", 100, "For the table of inputs, in your own words."),
    "distribution": ("Distribution", 150, "For the table of inputs, as the model defines it."),
    "level_names": ("Level names", 180, "What the report calls a category's levels or a switch's settings."),
}
PARTS = tuple(FIELDS)
HINT = "Double-click to type. What you type for a selected group, type or distribution goes to all selected."
NOTATION = "For subscripts and superscripts, type K_\u200b{d} for K_{d} and m^\u200b{3} for m^{3}."


class Labels(Pane):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.model = _Model(draft.dataset)
        self.model.typed.connect(
            self._typed, Qt.ConnectionType.QueuedConnection
        )  # once the editor has closed
        self.table, self.search = grid(self.model, "Labels"), search_box(self.redraw)
        self.table.setItemDelegate(ScriptDelegate(self.table))
        self.table.setAlternatingRowColors(True)
        self.table.verticalHeader().hide()
        for place, (_, width, _) in enumerate(FIELDS.values()):
            self.table.setColumnWidth(place, width)
        self.table.horizontalHeader().setSectionResizeMode(
            PARTS.index("label"), QHeaderView.ResizeMode.Stretch
        )
        self.table.activated.connect(self.name_levels)
        bar = row(self.search, 8, label(NOTATION, "muted"), None, sheet_button(self))
        self.setLayout(column(bar, self.table, label(HINT, "muted")))

    def redraw(self) -> None:
        self.model.show(
            self.dataset, responses_first(self.dataset, edits.searching(self.dataset, self.search.text()))
        )

    def name_levels(self, index: QModelIndex) -> None:
        shown = self.dataset.column(name := self.model.names[index.row()])
        if PARTS[index.column()] == "level_names" and self.model.levels(name):
            dialog = LevelDialog(shown, self)
            if dialog.exec():
                edit = partial(descriptions.described, part="level_names", given={name: dialog.names})
                self.draft.change("name levels", edit)
            dialog.deleteLater()

    def _typed(self, name: str, part: str, text: str) -> None:
        if part in descriptions.PARTS:
            selected = [self.model.names[line] for line in selected_lines(self.table)]
            given = dict.fromkeys(selected if name in selected else [name], text)
            self.draft.change(f"change {part}", partial(descriptions.described, part=part, given=given))
        else:
            labels, units = ({name: text} if part == each else {} for each in ("label", "unit"))
            self.draft.change(f"change {part}", partial(edits.with_labels, labels=labels, units=units))


class LevelDialog(QDialog):
    def __init__(self, shown: Column, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Level names")
        self._column, self.names = shown, shown.level_names
        self.fields = {
            level: QLineEdit(shown.level_names.get(level, ""), placeholderText=level)
            for level in descriptions.nameable(shown)
        }
        form = QFormLayout()
        form.setContentsMargins(0, 0, 6, 0)
        for level, field in self.fields.items():
            field.setAccessibleName(level)
            form.addRow(label(level), field)
        done = button("OK", self.accept, "primary")
        done.setDefault(True)
        top = label(shown.title, "heading", wrap=True), label("Results stay up to date.", "muted")
        foot = row(None, done, button("Cancel", self.reject))
        self.setLayout(column(*top, scrolling(holding(form)), foot, margins=(20, 16, 20, 16)))
        self.resize(440, min(150 + 38 * len(self.fields), 560))

    def accept(self) -> None:
        with messages.refusals(self):
            typed = {level: field.text() for level, field in self.fields.items()}
            absent = {level: name for level, name in self._column.level_names.items() if level not in typed}
            self.names = absent | descriptions.level_names(self._column, typed)
            super().accept()


class _Model(QAbstractTableModel):
    typed = Signal(str, str, str)  # the column's name, the part and the text

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.dataset = dataset
        self.names: Sequence[str] = ()
        self._levels: dict[str, tuple[str, ...]] = {}

    def show(self, dataset: Dataset, names: Sequence[str]) -> None:
        self.dataset, self._levels = dataset, {}
        if names == self.names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, len(PARTS) - 1))
        else:
            self.beginResetModel()
            self.names = names
            self.endResetModel()

    def levels(self, name: str) -> tuple[str, ...]:
        if name not in self._levels:
            is_input = self.dataset.roles[name] == "input"
            self._levels[name] = descriptions.nameable(self.dataset.column(name)) if is_input else ()
        return self._levels[name]

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(PARTS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, _, help = FIELDS[PARTS[section]]
        left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        answers: dict[int, Any] = {
            Data.DisplayRole: heading,
            Data.ToolTipRole: tooltip(help),
            Data.TextAlignmentRole: left,
        }
        return answers.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        part, is_input = PARTS[index.column()], self.dataset.roles[self.names[index.row()]] == "input"
        fixed = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        typed = part in ("label", "unit") or (is_input and part not in ("name", "level_names"))
        return fixed | Qt.ItemFlag.ItemIsEditable if typed else fixed

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        name, part = self.names[index.row()], PARTS[index.column()]
        if role == Data.ForegroundRole and part == "level_names":
            return QColor(theme.colours().link)
        if role not in (Data.DisplayRole, Data.EditRole, Data.ToolTipRole):
            return None
        shown = self.dataset.column(name)
        text = (
            "; ".join(map(shown.level_title, self.levels(name)))
            if part == "level_names"
            else getattr(shown, part)
        )
        return tooltip(text) if role == Data.ToolTipRole else text

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        if value.strip() != self.data(index):
            self.typed.emit(self.names[index.row()], PARTS[index.column()], value.strip())
        return True


def sheet_button(pane: Pane) -> QPushButton:
    load = button("&Load labels from a sheet…", partial(_load_labels, pane), "link")
    help = (
        "A row for each column: its name, and any of Label, Unit, Group, Type, Distribution and Level names."
    )
    load.setToolTip(tooltip(help))
    return load


def _load_labels(pane: Pane) -> None:
    if (path := places.choose_file(pane, "Load Labels and Units", FILE_KINDS)) is None:
        return
    with messages.refusals(pane):
        sheets = tasks.wait_for(pane, f"Opening {path.name}", lambda _: loading.sheets(str(path)))
        sheet, agreed = "", True
        if len(sheets) > 1:
            sheet, agreed = QInputDialog.getItem(
                pane, "Load labels", "The sheet of labels:", sheets, 0, False
            )
        if agreed:
            pane.draft.change("load labels", lambda old: read_labels(old, Request(str(path), sheet=sheet)))
