"""Blocks that are worked out off the GUI thread."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QProgressBar, QWidget

from sa_desktop.blocks.document import Block
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.ui.blocks.view import BlocksView
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import column


class Computed(QWidget):
    """The old blocks stay, under a progress bar, until the new ones come."""

    def __init__(self, margins: tuple[int, int, int, int] = (0, 4, 6, 4)) -> None:
        super().__init__()
        self.view, self.task = BlocksView(margins=margins), Task(self)
        self._waiting = WaitingBar(self.task)
        self.task.succeeded.connect(self.view.show_blocks)
        self.task.refused.connect(self._refused)
        self.setLayout(column(self._waiting, self.view, spacing=0))

    def compute(self, work: Callable[[Progress], Sequence[Block]], afresh: bool = False) -> None:
        """With `afresh` the old blocks go at once, since they would be taken for the answer."""
        if afresh:
            self.view.show_blocks(())
        self.task.start(work)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.task.cancel()
        self._waiting.hide()
        self.view.show_blocks(blocks)

    def _refused(self, notice: Notice) -> None:
        self.view.show_blocks((notice,))


class WaitingBar(QProgressBar):
    """Shows while a task is at work, and keeps its room when hidden."""

    def __init__(self, task: Task) -> None:
        super().__init__(textVisible=False)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
        task.progressed.connect(self._advance)
        task.succeeded.connect(self.hide)
        task.refused.connect(self.hide)

    def _advance(self, done: float) -> None:
        self.setMaximum(100 if done else 0)
        self.setValue(round(100 * done))
        self.show()
