"""What a what-if case comes to, redrawn in place at each step of a drag."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from sa_desktop.blocks.document import Block
from sa_desktop.blocks.figures import Figure
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Result
from sa_desktop.decisions import remembered
from sa_desktop.decisions.what_if import Variations, WhatIf
from sa_desktop.ui import theme
from sa_desktop.ui.blocks import FigureView
from sa_desktop.ui.blocks.view import widget_for
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import column, empty, holding, label, row
from sa_desktop.views.what_if import outcome_blocks


class Outcome(QWidget):
    """One case is worked out at a time. Of those that are asked for meanwhile, only the last is."""

    answered = Signal(object)  # the WhatIf, or the Notice that says why there is none

    def __init__(self) -> None:
        super().__init__()
        self.found: WhatIf | Notice | None = None
        self.banner, self.figure, self._task = Banner(), FigureView(fill=True), Task(self)
        self.figure.plot.setMinimumHeight(190)
        self._above, self._below = column(), column()
        self._sign = label()
        opening = row(self._sign, self._above, spacing=10)
        opening.setStretch(1, 1)
        self._figures = holding(column(opening, self.figure, self._below, spacing=6))
        layout = column(self.banner, self._figures, None, spacing=0)
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        self._figures.hide()
        self._next: tuple[dict[str, str], bool] | None = None
        self._task.succeeded.connect(self._show)

    def show_result(self, result: Result) -> None:
        self._task.cancel()
        self._figures.hide()
        self.banner.show_notice(None)
        self._result, self._next = result, None
        self._draft = cache(partial(Variations, result, result.sample.requirement, draft=True))

    def ask(self, changes: Mapping[str, str], draft: bool = False) -> None:
        self._next = dict(changes), draft
        if not self._task.busy:
            self._start()

    def _start(self) -> None:
        assert self._next
        (changes, draft), result, variations = self._next, self._result, self._draft
        self._next = None

        def work(progress: Progress) -> tuple[WhatIf | Notice, Sequence[Block]]:
            if draft:
                found = remembered.attempted(lambda: variations().what_if(changes))
            else:
                found = remembered.what_if(result, changes)
                remembered.attempted(variations)  # so that the next drag starts at once
            return found, () if isinstance(found, Notice) else outcome_blocks(result.sample, found)

        self._task.start(work, prompt=True)

    def _show(self, answer: tuple[WhatIf | Notice, Sequence[Block]]) -> None:
        self.found, blocks = answer
        self.banner.show_notice(self.found if isinstance(self.found, Notice) else None)
        self._figures.setVisible(bool(blocks))
        if verdict := isinstance(self.found, WhatIf) and self.found.after.verdict:
            self._sign.setPixmap(theme.verdict_sign(verdict).pixmap(24, 24))
        self._sign.setVisible(bool(verdict))
        for place, block in enumerate(blocks):
            if isinstance(block, Figure):
                _refill(self._above, blocks[:place])
                _refill(self._below, blocks[place + 1 :])
                self.figure.show_figure(block)
                self.layout().activate()  # type: ignore[union-attr]
                self.figure.plot.finish()  # or it would be blank for one frame
        self.answered.emit(self.found)
        if self._next:
            self._start()


def _refill(layout: QBoxLayout, blocks: Sequence[Block]) -> None:
    empty(layout)
    for widget in map(widget_for, blocks):
        layout.addWidget(widget)
        widget.show()
