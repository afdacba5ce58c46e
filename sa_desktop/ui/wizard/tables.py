"""The first step: which tables to read, and how."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.request import Request
from sa_desktop.tables.wording import counted, listed
from sa_desktop.ui import places, theme
from sa_desktop.ui.blocks.computed import WaitingBar
from sa_desktop.ui.clipboard import copied_table
from sa_desktop.ui.data.parts import FILE_KINDS, named
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import Line, button, column, holding, label, row, tooltip
from sa_desktop.ui.wizard.cells import Cells
from sa_desktop.ui.wizard.entries import Entry, look_at
from sa_desktop.ui.wizard.layout import LayoutForm, Messages

ONE = "Are the inputs and the results in separate files? Add both."
SEVERAL = (
    "Tables with different columns are joined side by side, by realization id. "
    "Tables with the same columns are scenarios or replicates; the next step says which."
)


class TablesStep(QWidget):
    changed = Signal()
    refused = Signal(object)  # a Notice

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.task = Task(self)
        self._looked_at: Entry | None = None
        self.task.succeeded.connect(self._seen)
        self.task.refused.connect(self._unseen)
        self._faces = QStackedWidget()
        self._faces.addWidget(self._invitation())
        self._faces.addWidget(holding(row(self._listing(), self._details(), spacing=18)))
        self.setLayout(column(self._faces))
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste)

    @property
    def requests(self) -> tuple[Request, ...]:
        return tuple(entry.request for entry in self.entries if entry.used)

    @property
    def current(self) -> Entry | None:
        return self.entries[self.list.currentRow()] if self.entries else None

    def add(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._become([*self.entries, *entries], len(self.entries))

    def add_files(self, paths: Iterable[Path]) -> None:
        known = {entry.request.path for entry in self.entries}
        names = dict.fromkeys(str(Path(path).absolute()) for path in paths)
        again = [
            e.unseen() if e.request.path in names else e for e in self.entries
        ]  # it may have been corrected
        self._become(again)
        self.add([Entry(Request(name)) for name in names if name not in known])

    def paste(self) -> None:
        try:
            self.add([Entry(Request(text=copied_table()))])
        except Refusal as refusal:
            self.refused.emit(refusal.notice)

    def obstacle(self) -> Notice | None:
        """What must be settled before loading. Its table is brought to the front."""
        if not self.requests:
            remedy = "Tick the sheets that hold realizations." if self.entries else "Choose a file."
            return Notice("no-table", "No table is chosen.", remedy, "error")
        for place, entry in enumerate(self.entries):
            if entry.used and entry.needs_attention:
                self.list.setCurrentRow(place)
                if not (entry.preview and entry.preview.questions):
                    break  # the whole file may read better than its top: loading will tell
                text = f"There is a question about {entry.request.title}."
                return Notice("question", text, "Answer it above the preview.", "error")
        return None

    def _invitation(self) -> QWidget:
        kinds = "Excel workbooks, CSV and other text tables, and GoldSim results and time histories"
        lines = label("Drop the simulator's export here", "title"), label(kinds, "muted")
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("&Choose files…", self._choose, "primary", "open")
        actions = row(None, choose, button("&Paste a table", self.paste, icon="copy"), None)
        return holding(column(None, *lines, 8, actions, None), "card")

    def _listing(self) -> QWidget:
        self.list = named(QListWidget(), "Tables")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show)
        self.list.itemChanged.connect(self._ticked, Qt.ConnectionType.QueuedConnection)
        QShortcut(QKeySequence("Del"), self.list, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self._joining = label(role="muted", wrap=True)
        actions = row(
            button("&Add files…", self._choose, "link"),
            button("&Paste", self.paste, "link"),
            None,
            button("&Remove", self._remove, "link"),
            spacing=0,
        )
        side = holding(column(label("Files and sheets", "heading"), self.list, actions, self._joining))
        side.setFixedWidth(240)
        return side

    def _details(self) -> QWidget:
        self.messages, self.cells, self.form = Messages(), Cells(), LayoutForm()
        self._title, self._found = Line(role="heading"), Line(role="muted")
        for correction in (self.messages.answered, self.cells.corrected, self.form.corrected):
            correction.connect(self._correct)
        hint = label("Not read as it should be? Right-click a cell, or correct these:", "strong")
        top = column(self._title, self._found, WaitingBar(self.task), spacing=1)
        layout = column(top, self.messages, self.cells, 2, hint, self.form, spacing=6)
        layout.setStretchFactor(self.cells, 1)
        return holding(layout)

    def _choose(self) -> None:
        self.add_files(places.choose_files(self, "Add Files", FILE_KINDS))

    def _remove(self) -> None:
        """Takes away the file, with all its sheets."""
        if current := self.current:
            source = current.request.path, current.request.text
            self._become(
                [each for each in self.entries if (each.request.path, each.request.text) != source], 0
            )

    def _ticked(self) -> None:
        ticks = (
            self.list.item(line).checkState() == Qt.CheckState.Checked for line in range(self.list.count())
        )
        pairs = zip(self.entries, ticks, strict=True)
        self._become([each if each.used == used else replace(each, used=used) for each, used in pairs])

    def _correct(self, setting: str, value: str) -> None:
        current = self.current
        self._become([each.corrected(setting, value) if each is current else each for each in self.entries])

    def _become(self, entries: list[Entry], front: int | None = None) -> None:
        before, self.entries = self.requests, entries
        front = max(self.list.currentRow(), 0) if front is None else front
        self.list.blockSignals(True)
        self.list.clear()
        for entry in entries:
            self.list.addItem(_item(entry))
        self.list.setCurrentRow(min(front, len(entries) - 1))
        self.list.blockSignals(False)
        self._faces.setCurrentIndex(bool(entries))
        self._joining.setText(SEVERAL if len(self.requests) > 1 else ONE)
        self._show()
        if self.requests != before:
            self.changed.emit()

    def _show(self) -> None:
        if (entry := self.current) is None:
            return
        request, preview = entry.request, entry.preview
        self._title.setText(request.title if request.path else "The pasted table")
        self._found.setText(_found(entry))
        self.form.show_request(request, preview)
        notices = [*filter(None, [entry.problem]), *(preview.notices if preview else ())]
        self.messages.show_all(preview.questions if preview else (), notices)
        if preview is not self.cells.model.preview:
            self.cells.show_preview(preview)
        self._look()

    def _look(self) -> None:
        """One table at a time: the one in front, then the others in use, which may have questions."""
        waiting = (
            each for each in (self.current, *filter(lambda e: e.used, self.entries)) if each and not each.seen
        )
        if not self.task.busy and (entry := next(waiting, None)):
            self._looked_at = entry
            others = [each.request for each in self.entries if each is not entry]
            self.task.start(lambda _: look_at(entry, others))

    def _seen(self, found: list[Entry]) -> None:
        if self._looked_at not in self.entries:  # it has been corrected or removed meanwhile
            self._look()
            return
        place, front = self.entries.index(self._looked_at), self.list.currentRow()
        if front == place:
            front += next((line for line, entry in enumerate(found) if entry.used), 0)
        elif front > place:
            front += len(found) - 1
        self._become([*self.entries[:place], *found, *self.entries[place + 1 :]], front)

    def _unseen(self, notice: Notice) -> None:
        if self._looked_at:
            self._seen([replace(self._looked_at, problem=notice)])


def _item(entry: Entry) -> QListWidgetItem:
    request = entry.request
    file = PurePath(request.path).name or "Pasted table"
    warned = entry.used and entry.needs_attention
    item = QListWidgetItem(f"{request.sheet}\n{file}" if request.sheet else file)
    item.setIcon(theme.sign("warning") if warned else QIcon())
    item.setToolTip(tooltip(f"{request.path}\n{request.sheet}".strip()))
    item.setCheckState(Qt.CheckState.Checked if entry.used else Qt.CheckState.Unchecked)
    return item


def _found(entry: Entry) -> str:
    if (preview := entry.preview) is None or not preview.names:
        return "" if entry.seen else "Reading…"
    rows = f"{counted(preview.rows, 'realization')} of " if preview.complete else ""
    found = f"{rows}{counted(len(preview.names), 'column')}: {listed(preview.names, 8)}"
    return found if entry.used else f"Not ticked, so it will not be imported. {found}"
