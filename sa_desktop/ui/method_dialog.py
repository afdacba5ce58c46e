"""Choosing the method of a new analysis."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from sa_desktop.methods import registry
from sa_desktop.ui import manual, theme
from sa_desktop.ui.widgets import button, column, label, row, tooltip


class MethodDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add an Analysis")
        self.method, self.run_now = registry.DEFAULT, True
        self.methods = QTreeWidget(columnCount=2)
        self.methods.setHeaderHidden(True)
        self.methods.setRootIsDecorated(False)
        self.methods.setIndentation(12)
        self.methods.setAccessibleName("Methods")
        self.methods.setItemsExpandable(False)
        self._items: dict[str, QTreeWidgetItem] = {}
        for family, names in registry.FAMILIES.items():
            self._add_family(family, names)
        self.methods.expandAll()
        self.methods.resizeColumnToContents(0)
        self.methods.setColumnWidth(0, self.methods.columnWidth(0) + 16)
        self.methods.itemDoubleClicked.connect(lambda item: self.accept() if item.parent() else None)
        self.methods.itemSelectionChanged.connect(self._selected)
        self.choose(self.method)
        run = button("Add and &run", self.accept, "primary")
        run.setDefault(True)
        buttons = row(
            button("Which method when?", partial(manual.show, self, "methods.md"), "link", "help"),
            None,
            run,
            button("&Add and set up first", self._only_add),
            button("Cancel", self.reject),
        )
        why = (
            "A ranking that several methods agree on is easier to defend. Each response's page compares them."
        )
        heading = column(label("Choose a method", "title"), label(why, "muted", wrap=True), spacing=0)
        self.setLayout(column(heading, self.methods, buttons, spacing=12, margins=(20, 16, 20, 16)))
        manual.on_f1(self, "methods.md")
        self.resize(min(960, parent.width()), min(680, parent.height()))

    def choose(self, method: str) -> None:
        self.methods.setCurrentItem(self._items[method])

    def _add_family(self, family: str, names: tuple[str, ...]) -> None:
        heading, bold = QTreeWidgetItem(self.methods, [family]), self.font()
        bold.setWeight(QFont.Weight.DemiBold)
        heading.setFont(0, bold)
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        for name in names:
            method = registry.method(name)
            item = self._items[name] = QTreeWidgetItem(heading, [method.title, method.summary])
            item.setForeground(1, QColor(theme.colours().muted))
            item.setSizeHint(1, QSize(0, self.fontMetrics().height() + 8))
            item.setToolTip(1, tooltip(method.summary))

    def _selected(self) -> None:
        """On a family's heading, the method stays as it was."""
        self.method = next((name for name, item in self._items.items() if item.isSelected()), self.method)
        self._items[self.method].setSelected(True)

    def _only_add(self) -> None:
        self.run_now = False
        self.accept()
