"""What the figures and tables of one window share: the project, and the realizations that are selected."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from sa_desktop.core.arrays import Ints

if TYPE_CHECKING:
    from sa_desktop.tables.dataset import Dataset
    from sa_desktop.ui.session import Session

NONE = np.zeros(0, int)


class Link(QObject):
    """Rows are positions in the data set in view. Each data set keeps its own selection."""

    changed = Signal()
    run_chosen = Signal(int)

    def __init__(self, window: QWidget, session: Session | None = None) -> None:
        super().__init__(window)
        self.session = session
        self.dataset: Dataset | None = None
        self._selections: dict[str, tuple[Dataset, Ints]] = {}

    @staticmethod
    def of(widget: QWidget) -> Link | None:
        return widget.window().findChild(Link, options=Qt.FindChildOption.FindDirectChildrenOnly)

    @property
    def rows(self) -> Ints:
        """None of them once the data set has other realizations, in which they would be the wrong ones."""
        if self.dataset is None or self.dataset.name not in self._selections:
            return NONE
        (then, rows), now = self._selections[self.dataset.name], self.dataset
        return rows if then.sources is now.sources and then.row_count == now.row_count else NONE

    def follow(self, dataset: Dataset | None) -> None:
        """With None, what is in view is not of one data set, and nothing in it is linked."""
        if dataset is not self.dataset:
            self.dataset = dataset
            self.changed.emit()

    def select(self, rows: Ints = NONE) -> None:
        if self.dataset is not None:
            self._selections[self.dataset.name] = self.dataset, rows
            self.changed.emit()

    def forget(self) -> None:
        self._selections.clear()
        self.follow(None)
