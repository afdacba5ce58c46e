"""The panel that says why one realization came out as it did."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from sa_desktop.blocks.document import Paragraph
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.ui.blocks.computed import Computed
from sa_desktop.ui.pages.panels import MARGINS
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.widgets import button, column, label, row
from sa_desktop.views.causes import row_of, run_blocks


class RunPanel(QWidget):
    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing = viewing
        self._result: Result | None = None
        self._row: int | None = None
        self.id, self.content = QLineEdit(placeholderText="Its id"), Computed((MARGINS[0], 2, *MARGINS[2:]))
        self.id.setAccessibleName("Realization")
        self.id.returnPressed.connect(lambda: self.show_run(self._result, self.id.text().strip()))
        self._steps = (
            button("", lambda: self._step(-1), icon="down"),
            button("", lambda: self._step(1), icon="up"),
        )
        for step, way in zip(self._steps, ("lower", "higher"), strict=True):
            step.setAccessibleName(f"The realization with the next {way} response")
            step.setToolTip(step.accessibleName())
        controls = row(
            label("Realization", "muted"), self.id, *self._steps, spacing=6, margins=(*MARGINS[:3], 4)
        )
        self.setLayout(column(controls, self.content, spacing=0))
        self.setFocusProxy(self.id)

    def show_run(self, result: Result | None, id: str = "") -> None:
        """By default the one last opened, or else the most extreme."""
        self._result, self._row = result, None
        if result is None or result.provisional:
            self.content.show_blocks(
                [Paragraph("Once this response is analyzed, each realization's causes are here.")]
            )
        else:
            self._show(result, id or self._viewing.run)
        for step in self._steps:
            step.setEnabled(self._row is not None)

    def _show(self, result: Result, id: str) -> None:
        sample = result.sample
        extreme = np.argmax if sample.side == "upper" else np.argmin
        self._row = position = row_of(sample, id) if id else int(extreme(sample.raw))
        self._viewing.run = id
        self.id.setText(id if position is None else sample.id(position))
        if position is None:
            text = f"No realization “{id}” is among those analyzed."
            remedy = (
                f"They go from {sample.id(0)} to {sample.id(-1)}, without any that failed or were left out."
            )
            self.content.show_blocks([Notice("unknown-run", text, remedy)])
        else:
            self.content.compute(lambda _: run_blocks(result, position), afresh=True)

    def _step(self, by: int) -> None:
        assert self._result
        order = np.argsort(self._result.sample.raw, kind="stable")
        place = np.clip(np.flatnonzero(order == self._row)[0] + by, 0, len(order) - 1)
        self.show_run(self._result, self._result.sample.id(order[place]))
