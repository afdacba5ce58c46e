"""The numbered steps of a wizard, with the present one lit."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sa_desktop.ui import theme

DISC, GAP, LINK = 22, 8, 24


class Trail(QWidget):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names, self._step = names, 0

    def show_step(self, step: int) -> None:
        self._step = step
        self.setAccessibleName(f"Step {step + 1} of {len(self._names)}: {self._names[step]}")
        self.update()

    def sizeHint(self) -> QSize:
        words = sum(map(self.fontMetrics().horizontalAdvance, self._names))
        return QSize(words + len(self._names) * (DISC + 3 * GAP + LINK) - LINK - GAP, DISC + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, left, middle = theme.colours(), 1, self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for step, name in enumerate(self._names):
                reached, disc = step <= self._step, QRectF(left, middle - DISC / 2, DISC, DISC)
                painter.setPen(QColor(colours.accent if reached else colours.edge))
                if step:
                    painter.drawLine(left - GAP - LINK, middle, left - GAP, middle)
                painter.setBrush(QColor(colours.accent if reached else colours.surface))
                painter.drawEllipse(disc)
                painter.setPen(QColor("white" if reached else colours.muted))
                if step < self._step:
                    theme.icon("ticked").paint(painter, disc.toRect().adjusted(3, 3, -3, -3))
                else:
                    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(step + 1))
                width = self.fontMetrics().horizontalAdvance(name)
                painter.setPen(QColor(colours.ink if step == self._step else colours.muted))
                words = QRectF(disc.right() + GAP, 0, width + GAP, self.height())
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, name)
                left += DISC + 3 * GAP + width + LINK
