"""The drawn part of a figure on screen, and what the pointer does to it."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QSizePolicy, QToolTip

from sa_desktop.blocks.axes import AxisChoice, FigureAxes, adjustable, panel_keys, with_axes
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.realizations import Span
from sa_desktop.core.arrays import Flags, Ints
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.drawing import EMS_PER_INCH, Drawing, Placed
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.live import LivePanel
from sa_desktop.plots.readings import Reading, read, run_at
from sa_desktop.plots.theme import theme_of
from sa_desktop.ui.widgets import tooltip

EM = 12
TALLEST = 4000
STEADY = 5  # pixels that the pointer may move in a click


class Plot(pg.GraphicsView):
    """Draws nothing until it is painted, and then one panel in each turn of the event loop."""

    input_chosen = Signal(str)
    run_chosen = Signal(int)
    axes_changed = Signal(FigureAxes)
    selected = Signal(object)

    def __init__(self, fill: bool) -> None:
        super().__init__(background=None)
        self.axes = FigureAxes()
        self.selection: Flags | None = None
        self._highlighted: Ints | None = None
        self.selecting = False  # whether a drag selects, where otherwise it pans
        self.opens_runs = False  # whether anything answers `run_chosen`
        self._panels: list[LivePanel] = []
        self._active: LivePanel | None = None  # clicked, and not left since: it has the wheel
        self._pressed: QPointF | None = None  # where the button went down, until it is dragged
        self._clicked: str | int = ""  # an input, or a realization
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(self._choose)
        self._figure: Figure | None = None
        self._fill, self._stale = fill, False
        self._canvas: Canvas | None = None
        self._steps: Iterator[Placed] = iter(())
        self._reading: Reading | None = None
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._step)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding if fill else QSizePolicy.Policy.Fixed
        )
        self.setMinimumHeight(160 if fill else 0)

    @property
    def frames(self) -> list[Frame]:
        return [panel.frame for panel in self._panels]

    @property
    def shown(self) -> Figure | None:
        """The figure with the user's axes."""
        return self._figure and with_axes(self._figure, self.axes)

    def show_figure(self, figure: Figure | None) -> None:
        self._figure, self.axes = figure, FigureAxes()
        self._invalidate()

    def show_axes(self, axes: FigureAxes) -> None:
        self.axes = axes
        self._mark(None)
        if (shown := self.shown) and not self._stale:
            self.finish()
            for live, panel in zip(self._panels, shown.panels, strict=True):
                live.show_panel(panel)

    def highlight(self, rows: Ints | None) -> None:
        if rows is self._highlighted:
            return
        self.selection, self._highlighted = None, rows
        if rows is not None and len(rows):
            self.selection = np.zeros(rows.max() + 2, bool)
            self.selection[rows] = True
        for panel in self._panels:
            panel.highlight(self.selection)

    def select(self, rows: Ints | None = None) -> None:
        """As the user does."""
        self.highlight(rows)
        self.selected.emit(np.zeros(0, int) if rows is None else rows)

    def set_scale(self, index: int, vertical: bool, log: bool) -> None:
        """As the user does. The axis goes back to its whole range."""
        assert self._figure
        key, panel = panel_keys(self._figure)[index], self._figure.panels[index]
        if log == (panel.y if vertical else panel.x).log:
            self._change(self.axes.without(key, vertical))
        else:
            self._change(self.axes.choosing(AxisChoice(key, vertical, log)))

    def reset(self, index: int | None = None) -> None:
        """As the user does, to one panel or to all."""
        assert self._figure
        self._change(FigureAxes() if index is None else self.axes.without(panel_keys(self._figure)[index]))

    def panel_at(self, at: QPointF) -> int | None:
        return next((index for index, frame in enumerate(self.frames) if frame.cell.contains(at)), None)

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
        """Someone who is only scrolling past keeps the wheel."""
        active = self._active is not None and self._active.frame.area.contains(event.position())
        if active or event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self._page_scrolls():
            super().wheelEvent(event)
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.buttons() & Qt.MouseButton.LeftButton:
            if self._pressed is not None and (at - self._pressed).manhattanLength() > STEADY:
                self._pressed = None
                QToolTip.hideText()
            if self._pressed is None:
                super().mouseMoveEvent(event)
            return
        if self._active is not None and not self._active.frame.cell.contains(at):
            self._activate(None)
        reading = self.reading(at)
        self._mark(reading)
        text = tooltip("\n".join(reading.lines)).replace("pre-wrap", "pre") if reading else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)
        plain = Qt.CursorShape.CrossCursor if self.selecting else Qt.CursorShape.ArrowCursor
        chooses = not self.selecting and self._chosen_at(at, reading) != ""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if chooses else plain)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = at = event.position()
            self._activate(next((p for p in self._panels if p.frame.area.contains(at)), None))
            for panel in self._panels:
                panel.selecting = self.selecting
            super().mousePressEvent(event)
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        super().mouseReleaseEvent(event)
        clicked, self._pressed = self._pressed is not None, None
        self._clicked = self._chosen_at(event.position(), self.reading(event.position()))
        if clicked and self._clicked != "":
            # Where there is something to reset, the click may be the first of two.
            self._click.start() if self.axes.choices else self._choose()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._click.stop()
        if self.axes.choices and (index := self.panel_at(event.position())) is not None:
            self.reset(index)

    def leaveEvent(self, event: QEvent) -> None:
        self._mark(None)
        self._activate(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selection is not None:
            self.select()
        else:
            event.ignore()

    def _page_scrolls(self) -> bool:
        widget = self.parentWidget()
        while widget and not (isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum()):
            widget = widget.parentWidget()
        return widget is not None

    def _activate(self, panel: LivePanel | None) -> None:
        if panel is not None and not (adjustable(panel.frame.x.axis) or adjustable(panel.frame.y.axis)):
            panel = None
        for each in (self._active, panel):
            if each is not None:
                each.outline(each is panel)
        self._active = panel

    def _choose(self) -> None:
        (self.input_chosen if isinstance(self._clicked, str) else self.run_chosen).emit(self._clicked)

    def _move(self, across: Span | None, up: Span | None) -> None:
        assert self._figure
        index, axes = self._panels.index(self.sender()), self.axes
        key, panel = panel_keys(self._figure)[index], self.frames[index].panel
        for vertical, axis, span in ((False, panel.x, across), (True, panel.y, up)):
            if span:
                axes = axes.choosing(AxisChoice(key, vertical, axis.log, span))
        self._change(axes)

    def _change(self, axes: FigureAxes) -> None:
        if axes.choices != self.axes.choices:
            self.show_axes(axes)
            self.axes_changed.emit(axes)

    def _chosen_at(self, at: QPointF, reading: Reading | None) -> str | int:
        if (index := self.panel_at(at)) is None:
            return ""
        if self.opens_runs and (run := run_at(self.frames[index], at)) is not None:
            return run
        return (reading and reading.input) or self.frames[index].panel.input

    def _mark(self, reading: Reading | None) -> None:
        for each in (self._reading, reading):
            if each and each.point:
                self.viewport().update(int(each.point.x()) - 8, int(each.point.y()) - 8, 17, 17)
        self._reading = reading

    def _drawing(self) -> Drawing:
        figure, width = self.shown, max(self.width(), 240)
        assert figure
        if self._fill:
            return Drawing(figure, width, EM, self.height(), self.height() / EM / EMS_PER_INCH)
        return Drawing(figure, width, EM, TALLEST)

    def _invalidate(self) -> None:
        self._stale = True
        if not self._fill:
            self.setFixedHeight(self._drawing().height if self._figure else 0)
        self.viewport().update()

    def _step(self) -> None:
        theme = theme_of(self.palette())
        if self._stale:
            self._clear()
            if self._figure:
                drawing = self._drawing()
                self._canvas = drawing.canvas(theme)
                self._steps = iter(drawing.place(self._canvas))
                self.scene().addItem(self._canvas.item)
            self._timer.start()
        if placed := next(self._steps, None):
            self._panels.append(panel := LivePanel(self.scene(), placed, theme))
            panel.highlight(self.selection)
            panel.moved.connect(self._move)
            panel.brushed.connect(self.select)
        else:
            self._timer.stop()

    def _clear(self) -> None:
        for panel in self._panels:
            panel.remove()
        if self._canvas:
            self.scene().removeItem(self._canvas.item)
        self._stale, self._panels, self._steps = False, [], iter(())
        self._canvas = self._reading = self._active = None
