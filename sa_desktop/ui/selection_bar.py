"""The bar under the page that says what is selected, and makes a filter of it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.link import Link
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import button, label, row
from sa_desktop.views.wording import counted


class SelectionBar(QFrame):
    """Hidden while nothing is selected."""

    def __init__(self, link: Link, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("selection")
        self._link, self._commands = link, commands
        self.response = ""  # among whose realizations the selected ones are compared with the rest
        self.text, self._comparing = label(wrap=True), Task(self)
        self.text.setMinimumWidth(1)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._open = button("Open", lambda: link.run_chosen.emit(int(link.rows[0])))
        keep = button("Use only these", partial(self._filter, keep=True))
        keep.setToolTip("Leaves the other realizations out of every analysis. Undo brings them back.")
        drop = button("Leave these out", partial(self._filter, keep=False))
        drop.setToolTip("Leaves these realizations out of every analysis. Undo brings them back.")
        layout = row(self.text, self._open, keep, drop, button("Clear", link.select, "link"))
        layout.setContentsMargins(21, 7, 16, 7)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, link.select)
        self._comparing.succeeded.connect(self.text.setText)
        link.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        dataset, rows, response = self._link.dataset, self._link.rows, self.response
        self._comparing.cancel()
        if dataset and len(rows):
            self.text.setText(_count(rows))
            self._open.setVisible(len(rows) == 1)
            self._comparing.start(lambda _: _compared(dataset, response, rows))
        self.setVisible(bool(len(rows)))

    def _filter(self, keep: bool) -> None:
        dataset, rows = self._link.dataset, self._link.rows
        assert dataset
        if self._commands.leave_out(dataset, np.setdiff1d(dataset.rows, rows) if keep else rows):
            self._link.select()


def _count(rows: Ints) -> str:
    return f"{counted(len(rows), 'realization')} selected."


def _compared(dataset: Dataset, response: str, rows: Ints) -> str:
    from sa_desktop.views.selection import sets_apart

    for name in dataset.responses if response not in dataset.responses else (response,):
        try:
            return sets_apart(dataset.sample(name), rows)
        except Refusal:
            continue
    return _count(rows)
