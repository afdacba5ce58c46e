"""The data checks, each with a button for every way of settling it."""

from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.tables.checks import Check, check
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import theme
from sa_desktop.ui.blocks.computed import WaitingBar
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import Stack, notice_card
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import card, column, label, row

_made: WeakKeyDictionary[Dataset, Sequence[Check]] = WeakKeyDictionary()


class Checks(Pane):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.cards, self.task = Stack(), Task(self)
        self.task.succeeded.connect(self._show)
        self.task.refused.connect(self._refused)
        self.cards.show_widgets(label("Checking the data…", "muted"))
        self._bar = WaitingBar(self.task)
        self.setLayout(column(self._bar, self.cards, spacing=4))

    def redraw(self) -> None:
        dataset = self.dataset
        self.cards.setEnabled(False)  # their buttons are for the data as it was
        if dataset in _made:
            self.task.cancel()
            self._show(_made[dataset])
        else:
            self.task.start(lambda progress: _made.setdefault(dataset, check(dataset, progress)))

    def _show(self, checks: Sequence[Check]) -> None:
        self._bar.hide()
        cards = [
            notice_card(
                each.notice,
                [
                    (fix.text, partial(self.draft.change, "settle a data check", fix.apply))
                    for fix in each.fixes
                ],
                each.topic,
            )
            for each in checks
        ]
        clear = all(each.notice.level == "info" for each in checks)
        self.cards.show_widgets(*([_all_clear()] if clear else []), *cards)
        self.cards.setEnabled(True)

    def _refused(self, notice: Notice) -> None:
        self.cards.show_widgets(notice_card(notice))


def _all_clear() -> QWidget:
    sign = label()
    sign.setPixmap(theme.icon("check", theme.colours().good).pixmap(24, 24))
    sought = "They look for missing cells, failed runs, duplicates, results among the inputs and more."
    words = column(label("The checks found no problem", "heading"), label(sought, "muted", True), spacing=2)
    line = row(sign, words, spacing=12)
    line.setStretch(1, 1)
    return card(line)
