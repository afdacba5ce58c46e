"""A panel on screen, which can be zoomed, panned and highlighted without drawing the others again."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsScene

from sa_desktop.blocks.axes import adjustable
from sa_desktop.blocks.figures import Panel
from sa_desktop.blocks.realizations import Span
from sa_desktop.core.arrays import Flags
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.drawing import GUTTER, Placed
from sa_desktop.plots.highlight import draw_highlight
from sa_desktop.plots.rulers import Ruler
from sa_desktop.plots.theme import Theme

NARROWEST = 1e-9  # of the values on an axis: ticks could not tell the ends of a narrower range apart
WIDEST = 1e299


class LivePanel(pg.ViewBox):
    """A view box over the plotting area, which turns the wheel and drags into ranges.

    It holds no marks, and its own range is always the unit square: see `rulers` for why.
    """

    moved = Signal(object, object)  # the range asked for on x and on y, or None where it stays
    brushed = Signal(object)  # the rows in a region that was dragged to select

    def __init__(self, scene: QGraphicsScene, placed: Placed, theme: Theme) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._placed, self._theme = placed, theme
        self._marks: Canvas | None = None
        self._highlight: Canvas | None = None
        self._selection: Flags | None = None
        self._brushing = False
        self.selecting = False  # whether a drag selects even without Shift
        scene.addItem(self)
        self.setZValue(3)
        self.rbScaleBox.setPen(pg.mkPen(theme.colour("selected")))
        self.rbScaleBox.setBrush(theme.colour("selected", 0.15))
        self.sigRangeChangedManually.connect(self._ask_for_range)
        self._draw()

    def show_panel(self, panel: Panel) -> None:
        """The same panel with other axes."""
        if (panel.x, panel.y) != (self.frame.panel.x, self.frame.panel.y):
            self._placed = self._placed.with_panel(panel)
            self._draw()

    def highlight(self, selection: Flags | None) -> None:
        """`selection` flags rows of the data set, and ends with one that is not selected."""
        self._selection = selection
        self._remove(self._highlight)
        self._highlight = None
        if selection is not None and (realizations := self.frame.panel.realizations):
            self._highlight = self._canvas(1)
            draw_highlight(self._highlight, self.frame, selection.take(realizations.rows, mode="clip"))

    def outline(self, shown: bool) -> None:
        self.setBorder(pg.mkPen(self._theme.colour("accent")) if shown else None)
        self.scene().update(self.frame.cell)

    def remove(self) -> None:
        self._remove(self._marks)
        self._remove(self._highlight)
        self.scene().removeItem(self)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        realizations = self.frame.panel.realizations
        if event.isStart():
            self._brushing = self.selecting or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not (self._brushing and realizations):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            region = QRectF(event.buttonDownScenePos(), event.scenePos()).normalized()
            across = _span(self.frame.x, region.left(), region.right())
            up = _span(self.frame.y, region.top(), region.bottom())
            self.brushed.emit(realizations.rows[realizations.within(across, up)])

    def _draw(self) -> None:
        self._remove(self._marks)
        self._marks = self._canvas(0)
        self.frame = self._placed.draw(self._marks)
        # Text lies over the highlight too.
        self._marks.lettering.setParentItem(None)  # type: ignore[arg-type]
        self._marks.lettering.setZValue(2)
        self.setGeometry(self.frame.area)
        self.setMouseEnabled(adjustable(self.frame.x.axis), adjustable(self.frame.y.axis))
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.highlight(self._selection)

    def _canvas(self, level: int) -> Canvas:
        em = self._placed.layout.face.size
        margin = GUTTER * em / 2 - 3  # so that drawing it again does not repaint its neighbours
        canvas = Canvas(self._placed.cell.adjusted(-margin, 0, margin, 0), self._theme, em)
        canvas.item.setZValue(level)
        self.scene().addItem(canvas.item)
        return canvas

    def _remove(self, canvas: Canvas | None) -> None:
        if canvas:
            self.scene().removeItem(canvas.lettering)
            self.scene().removeItem(canvas.item)

    def _ask_for_range(self) -> None:
        rulers, shares = (self.frame.x, self.frame.y), self.viewRange()
        ranges = [_zoomed(ruler, *share) for ruler, share in zip(rulers, shares, strict=True)]
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.moved.emit(*ranges)


def _zoomed(ruler: Ruler, start: float, end: float) -> Span | None:
    """The range between these shares of the ruler, if that is a new one that can be drawn."""
    if not adjustable(ruler.axis) or np.allclose((start, end), (0, 1), rtol=0, atol=1e-9):
        return None
    low, high = map(ruler.between(0, 1).value, (start, end))
    size = max(abs(low), abs(high))
    drawable = size < WIDEST and high - low > NARROWEST * size and (low > 1 / WIDEST or not ruler.axis.log)
    return (low, high) if drawable else None


def _span(ruler: Ruler, one: float, other: float) -> Span:
    """A drag past the foot of a log axis takes in the zeros too."""
    low, high = sorted((ruler.value(one), ruler.value(other)))
    return -np.inf if ruler.axis.log and low < ruler.range[0] else low, high
