"""The data set that several panes show and edit."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sa_desktop.core.progress import Progress
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import messages, tasks


class Draft(QObject):
    """Its owner takes what is `edited`, and says with `become` what the data set is now."""

    edited = Signal(object, str)  # the new data set, and the words that follow "Undo"
    changed = Signal()

    def __init__(self, dataset: Dataset, owner: QWidget) -> None:
        super().__init__(owner)
        self.dataset, self._owner = dataset, owner

    def become(self, dataset: Dataset) -> None:
        if dataset is not self.dataset:
            self.dataset = dataset
            self.changed.emit()

    def change(self, text: str, edit: Callable[[Dataset], Dataset]) -> bool:
        """Makes the edit off the GUI thread, or tells why it is refused."""
        with messages.refusals(self._owner):
            new = tasks.wait_for(self._owner, "Updating the data", lambda go: hashed(edit(self.dataset), go))
            self.edited.emit(new, text)
            return True
        return False


class Pane(QWidget):
    """Redraws when the data set changes, but not before it is on screen."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self._drawn: Dataset | None = None
        draft.changed.connect(self._catch_up)

    @property
    def dataset(self) -> Dataset:
        return self.draft.dataset

    def redraw(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._drawn is not self.dataset:
            self._drawn = self.dataset
            self.redraw()


def hashed(dataset: Dataset, progress: Progress) -> Dataset:
    """Has the data set find its digests now, which the session would otherwise do on the GUI thread."""
    for response in progress.each(dataset.responses):
        dataset.digest(response)
    return dataset
