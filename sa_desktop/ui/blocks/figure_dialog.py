"""A figure's caption, and the range and scale of each axis, typed."""

import math
from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from sa_desktop.blocks.axes import AxisChoice, FigureAxes, adjustable, can_be_log, panel_keys
from sa_desktop.blocks.figures import Figure, Panel
from sa_desktop.blocks.tables import digits_between
from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Refusal
from sa_desktop.plots.frame import Frame
from sa_desktop.project.figures import FigureStyle
from sa_desktop.ui import messages
from sa_desktop.ui.widgets import Choice, Line, button, column, holding, label, labelled, row


class FigureDialog(QDialog):
    """`figure` is the program's own, `frames` are its panels on screen, and `chosen` is the outcome."""

    def __init__(self, figure: Figure, style: FigureStyle, frames: list[Frame], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Caption and axes")
        self._figure, self.chosen = figure, style
        self.caption = QPlainTextEdit(style.caption or figure.caption, tabChangesFocus=True)
        self.caption.setAccessibleName("Caption")
        self.caption.setFixedHeight(5 * self.fontMetrics().height() + 16)
        self.axes: list[AxisFields] = []
        self.panel, pages = Choice(), QStackedWidget()
        choices = {(choice.panel, choice.vertical): choice for choice in style.axes.choices}
        for key, panel, frame in zip(panel_keys(figure), figure.panels, frames, strict=True):
            own = [
                AxisFields(key, panel, vertical, choices.get((key, vertical)), ruler.range)
                for vertical, ruler in ((False, frame.x), (True, frame.y))
                if adjustable(ruler.axis)
            ]
            if own:
                self.axes += own
                self.panel.addItem(plain(panel.title or panel.x.label or f"Panel {pages.count() + 1}"))
                pages.addWidget(_grid(own))
        self.panel.currentIndexChanged.connect(pages.setCurrentIndex)
        chooser, done = labelled("Panel", self.panel), button("OK", self.accept, "primary")
        done.setDefault(True)
        heading, hint = label("Axes", "strong"), label("Leave both ends empty to fit the data.", "muted")
        kept = label("Your caption stays as typed when the results change.", "muted")
        foot = row(
            button("Restore the original", self._restore, "link"), None, done, button("Cancel", self.reject)
        )
        parts = (
            row(label("Caption", "strong"), None, kept),
            self.caption,
            4,
            row(heading, chooser, None, hint),
            pages,
        )
        self.setLayout(column(*parts, None, 8, foot, margins=(20, 16, 20, 16)))
        chooser.setVisible(pages.count() > 1)
        for each in (heading, hint, pages):
            each.setVisible(bool(self.axes))
        self.setMinimumWidth(620)

    def accept(self) -> None:
        with messages.refusals(self):
            caption = " ".join(self.caption.toPlainText().split())
            axes = FigureAxes(tuple(choice for each in self.axes if (choice := each.choice())))
            own = caption if caption != " ".join(self._figure.caption.split()) else ""
            self.chosen = replace(self.chosen, axes=axes, caption=own)
            super().accept()

    def _restore(self) -> None:
        self.chosen = FigureStyle(self.chosen.key)
        super().accept()


class AxisFields:
    """An end that is left empty, where the other is not, stays where it is on screen."""

    def __init__(
        self, key: str, panel: Panel, vertical: bool, choice: AxisChoice | None, shown: tuple[float, float]
    ) -> None:
        self._axis = axis = panel.y if vertical else panel.x
        self._plain, self._shown = AxisChoice(key, vertical, axis.log), sorted(shown)
        self._factor = 100 if axis.percent else 1
        self.way = "Vertical" if vertical else "Horizontal"
        self.title = axis.label + " (%)" * axis.percent
        self._given = choice.range if choice else None
        self._texts = self._spelled(self._given) if self._given else ("", "")
        self.ends = [
            QLineEdit(text, placeholderText=hint)
            for text, hint in zip(self._texts, self._spelled(shown), strict=True)
        ]
        for field, end in zip(self.ends, ("from", "to"), strict=True):
            field.setAccessibleName(f"{self.way} axis {end}")
            field.setFixedWidth(104)
        self.log = QCheckBox("Log")
        self.log.setChecked(choice.log if choice else axis.log)
        self.log.setEnabled(can_be_log(panel, vertical))

    def choice(self) -> AxisChoice | None:
        texts, log = tuple(field.text().strip() for field in self.ends), self.log.isChecked()
        if not any(texts):
            return None if log == self._axis.log else replace(self._plain, log=log)
        low, high = (
            self._number(text) if text else end for text, end in zip(texts, self._shown, strict=True)
        )
        low, high = self._given if self._given and texts == self._texts else (low, high)
        name = f"{self.way.lower()} axis" + f" ({self.title})" * bool(self.title)
        if not low < high:
            raise Refusal("bad-range", f"The {name} must end above where it starts.", "Correct its ends.")
        if log and low <= 0:
            raise Refusal(
                "bad-range", f"The {name} is logarithmic, so it must start above zero.", "Type its start."
            )
        return replace(self._plain, log=log, range=(low, high))

    def _number(self, text: str) -> float:
        try:
            value = float(text.replace("−", "-").removesuffix("%" * self._axis.percent))
        except ValueError:
            value = math.nan
        if not abs(value) < 1e300:
            raise Refusal(
                "bad-range", f"“{text}” is not a number.", "Type a plain one, such as 2500, 0.5 or 1e-6."
            )
        return value / self._factor

    def _spelled(self, ends: tuple[float, float]) -> tuple[str, ...]:
        digits = max(digits_between(*ends), 4)
        return tuple(f"{end * self._factor:z.{digits}g}" for end in sorted(ends))


def _grid(axes: list[AxisFields]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setColumnStretch(1, 1)
    for line, each in enumerate(axes):
        cells = (
            label(each.way),
            Line(each.title, "muted"),
            label("from"),
            each.ends[0],
            label("to"),
            each.ends[1],
            each.log,
        )
        for place, cell in enumerate(cells):
            grid.addWidget(cell, line, place)
    grid.setRowStretch(len(axes), 1)
    return holding(grid)
