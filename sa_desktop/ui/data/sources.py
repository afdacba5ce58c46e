"""The files that the data came from, and putting a new export in the place of one."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sa_desktop.tables.dataset import Source
from sa_desktop.tables.wording import counted
from sa_desktop.ui import places
from sa_desktop.ui.data.draft import Draft, Pane
from sa_desktop.ui.data.parts import FILE_KINDS, Stack
from sa_desktop.ui.session import Session
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import Line, button, card, column, holding, label, row


class Sources(Pane):
    def __init__(self, draft: Draft, session: Session) -> None:
        super().__init__(draft)
        self._session, self.cards, self.task = session, Stack(), Task(self)
        self.task.succeeded.connect(self._show)
        hint = (
            "The project holds its own copy of the data. After running the model again, replace a file with "
            "the new export: roles, labels, filters and derived responses are kept."
        )
        self.setLayout(column(label(hint, "muted", True), self.cards))

    def redraw(self) -> None:
        paths = [source.path for source in self.dataset.sources if source.path]
        self.task.start(
            lambda _: [path for path in paths if not os.path.exists(path)]
        )  # slow on a lost share

    def _show(self, moved: Sequence[str]) -> None:
        cards = [self._card(each, each.path in moved) for each in self.dataset.sources]
        anew = button("Add or remove files…" if cards else "Replace with files…", self._replace, "link")
        none = card(label("These realizations were not read from a file."))
        self.cards.show_widgets(*cards or [none], holding(row(anew, None)))

    def _card(self, source: Source, moved: bool) -> QWidget:
        name = PureWindowsPath(source.path).name or "Pasted table"  # reads either kind of slash
        size = f"{counted(source.rows, 'realization')}, {counted(len(source.names), 'column')}"
        title = Line(f"{name}, sheet “{source.sheet}”" if source.sheet else name, "heading")
        top = row(title, button("Replace…", partial(self._choose, source)))
        top.setStretch(0, 1)
        if source.path and not moved:
            top.insertWidget(
                1, button("Read again", partial(self._replace, {source.path: Path(source.path)}))
            )
        digest = label(f"SHA-256 {source.sha256}", "muted")
        digest.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        gone = "The file is no longer there. The project does not need it; Replace finds it again."
        return card(
            top,
            *([Line(source.path, "muted")] if source.path else []),
            *([label(gone, "error", True)] if moved else []),
            *([label(size), digest] if source.sha256 else []),
        )

    def _choose(self, source: Source) -> None:
        if path := places.choose_file(self, "Choose the New Export", FILE_KINDS):
            self._replace({source.path: path})

    def _replace(self, swaps: dict[str, Path] | None = None) -> None:
        from sa_desktop.ui.wizard import ImportWizard  # which is built from this package's panes

        wizard = ImportWizard(self._session, parent=self, replacing=self.dataset, swaps=swaps)
        if wizard.exec():
            self.draft.edited.emit(wizard.dataset, "replace source")
        wizard.deleteLater()
