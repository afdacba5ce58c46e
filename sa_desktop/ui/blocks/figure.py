"""A figure on screen, which can be read with the pointer, copied and saved."""

from collections.abc import Iterator

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from sa_desktop.blocks.figures import Figure
from sa_desktop.core.files import replacing
from sa_desktop.plots import paper
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.drawing import EMS_PER_INCH, Drawing
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.readings import Reading, read
from sa_desktop.plots.theme import theme_of
from sa_desktop.report.writers.numbering import file_name
from sa_desktop.ui import messages, places
from sa_desktop.ui.widgets import button, column, label, row, tooltip

EM = 12
TALLEST = 4000


class FigureView(QWidget):
    """The figure with its caption. A click on a bar or a panel emits the input that it stands for."""

    input_chosen = Signal(str)

    def __init__(
        self, figure: Figure | None = None, parent: QWidget | None = None, fill: bool = False
    ) -> None:
        """With `fill` it takes the height that it is given, and otherwise the height that it needs."""
        super().__init__(parent)
        self.plot = Plot(fill)
        self.plot.input_chosen.connect(self.input_chosen)
        self._caption = label(role="muted", wrap=True)
        self._caption.setMinimumWidth(1)
        self._buttons = button("Copy", self.copy, "link"), button("Save…", self.save, "link")
        foot = row(self._caption, *self._buttons, spacing=2)
        foot.setStretch(0, 1)
        self.setLayout(column(self.plot, foot, spacing=2))
        copy = QAction("Copy figure", self.plot, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self.copy)
        self.plot.addAction(copy)
        self.plot.addAction("Save figure as…", self.save)
        self.show_figure(figure)

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self._caption.setText(figure.caption if figure else "")
        for each in self._buttons:
            each.setEnabled(figure is not None)
        self.plot.setAccessibleName(self._caption.text())
        self.plot.show_figure(figure)

    def copy(self) -> None:
        """As it would be printed."""
        if self.figure:
            QApplication.clipboard().setImage(paper.picture(self.figure, 200))

    def save(self) -> None:
        if not self.figure:
            return
        name = file_name(self.figure.title) or "Figure"
        if path := places.choose_target(self, "Save figure", f"{name}.png", "Picture (*.png);;PDF (*.pdf)"):
            with messages.refusals(self), replacing(path) as draft:
                draft.write_bytes(
                    paper.pdf([self.figure]) if path.suffix.lower() == ".pdf" else paper.png(self.figure)
                )


class Plot(pg.GraphicsView):
    """Draws nothing until it is painted, and then one panel in each turn of the event loop."""

    input_chosen = Signal(str)

    def __init__(self, fill: bool) -> None:
        super().__init__(background=None)
        self.frames: list[Frame] = []
        self._figure: Figure | None = None
        self._fill, self._stale = fill, False
        self._canvas: Canvas | None = None
        self._steps: Iterator[Frame] = iter(())
        self._reading: Reading | None = None
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._step)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding if fill else QSizePolicy.Policy.Fixed
        )
        self.setMinimumHeight(160 if fill else 0)

    def show_figure(self, figure: Figure | None) -> None:
        self._figure = figure
        self._invalidate()

    def finish(self) -> None:
        """Draws whatever is still to be drawn."""
        while self._stale or self._timer.isActive():
            self._step()

    def reading(self, at: QPointF) -> Reading | None:
        return next(filter(None, (read(frame, at) for frame in self.frames if frame.cell.contains(at))), None)

    def sizeHint(self) -> QSize:
        return QSize(600, 240 if self._fill else self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event and (self._fill or event.size().width() != event.oldSize().width()):
            self._invalidate()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_canvas", None):
            self._invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._stale:
            self._timer.start()
        super().paintEvent(event)
        if self._reading and self._reading.point:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(theme_of(self.palette()).colour("ink"), 1.5))
                painter.drawEllipse(self._reading.point, 5, 5)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        reading = self.reading(event.position())
        self._mark(reading)
        text = tooltip("\n".join(reading.lines)).replace("pre-wrap", "pre") if reading else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)
        chooses = self._input_at(event.position(), reading)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if chooses else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        name = self._input_at(event.position(), self.reading(event.position()))
        if name and event.button() == Qt.MouseButton.LeftButton:
            self.input_chosen.emit(name)

    def leaveEvent(self, event: QEvent) -> None:
        self._mark(None)

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()

    def _input_at(self, at: QPointF, reading: Reading | None) -> str:
        panels = (frame.panel.input for frame in self.frames if frame.cell.contains(at))
        return (reading and reading.input) or next(panels, "")

    def _mark(self, reading: Reading | None) -> None:
        for each in (self._reading, reading):
            if each and each.point:
                self.viewport().update(int(each.point.x()) - 8, int(each.point.y()) - 8, 17, 17)
        self._reading = reading

    def _drawing(self) -> Drawing:
        assert self._figure
        width = max(self.width(), 240)
        if self._fill:
            return Drawing(self._figure, width, EM, self.height(), self.height() / EM / EMS_PER_INCH)
        return Drawing(self._figure, width, EM, TALLEST)

    def _invalidate(self) -> None:
        self._stale = True
        if not self._fill:
            self.setFixedHeight(self._drawing().height if self._figure else 0)
        self.viewport().update()

    def _step(self) -> None:
        if self._stale:
            self._stale, self._reading, self.frames, self._steps = False, None, [], iter(())
            if self._canvas:
                self.scene().removeItem(self._canvas.item)
            self._canvas = None
            if self._figure:
                drawing = self._drawing()
                self._canvas = drawing.canvas(theme_of(self.palette()))
                self._steps = drawing.draw(self._canvas)
                self.scene().addItem(self._canvas.item)
            self._timer.start()
        if frame := next(self._steps, None):
            self.frames.append(frame)
        else:
            self._timer.stop()
