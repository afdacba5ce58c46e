"""Choosing the Word template."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sa_desktop.ui import messages, places, tasks
from sa_desktop.ui.widgets import Line, button, column, label, row

HELP = (
    "The Word file takes on its styles, page, headers, footers and cover. Type {{title}} or {{number}} "
    "where those belong. The PDF and this preview do not use it."
)


class TemplateField(QWidget):
    edited = Signal(object, str)  # the file's bytes and name, which are empty for none

    def __init__(self) -> None:
        super().__init__()
        self.name, self._remove = Line(), button("Remove", self.remove, "link")
        line = row(button("Choose…", self.choose), self.name, self._remove)
        line.setStretch(1, 1)
        self.setLayout(column(label("Word template"), line, label(HELP, "muted", wrap=True), spacing=3))
        self.show_template("")

    def show_template(self, name: str) -> None:
        self.name.setText(name or "None")
        self._remove.setVisible(bool(name))

    def choose(self) -> None:
        if path := places.choose_file(self, "Choose a Word template", "Word files (*.docx *.dotx)"):
            with messages.refusals(self):
                self.edited.emit(
                    tasks.wait_for(self, f"Reading {path.name}", lambda _: _read(path)), path.name
                )

    def remove(self) -> None:
        self.edited.emit(b"", "")


def _read(path: Path) -> bytes:
    from sa_desktop.report.writers.word_template import read_template

    return read_template(path)
