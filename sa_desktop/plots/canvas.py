"""The few things that a figure is made of, as items of a pyqtgraph scene, in pixels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsRectItem

from sa_desktop.core.arrays import Array, Floats
from sa_desktop.plots import scripts
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.theme import Theme

NO_PEN = QPen(Qt.PenStyle.NoPen)
JAGGED = 15_000  # pixels of rise and fall, past which only a hairline is quick to draw


class Canvas:
    """What is added later lies on top, and text lies on top of all."""

    def __init__(self, area: QRectF, theme: Theme, em: int, parent: Canvas | None = None) -> None:
        self.area, self.theme, self.em = area, theme, em
        self.face, self.bold = Face(em), Face(em, bold=True)
        self.item = QGraphicsRectItem(area)
        self.item.setPen(NO_PEN)
        self._kept: list[object] = []  # an item lives only as long as Python holds it
        self.lettering: Lettering = parent.lettering if parent else Lettering(area)
        if parent:
            self.item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
            parent._add(self.item)
            parent._kept.append(self)
        else:
            self.lettering.setZValue(1)
            self._add(self.lettering)

    def within(self, area: QRectF) -> Canvas:
        """A canvas whose shapes are cut off at the edge of this area."""
        return Canvas(area, self.theme, self.em, self)

    def text(
        self,
        lines: Sequence[str],
        x: float,
        y: float,
        anchor: tuple[float, float] = (0.5, 0.5),
        colour: QColor | None = None,
        face: Face | None = None,
        angle: float = 0.0,
    ) -> None:
        """`anchor` is the place in the text's box that lies at (x, y): (0, 0) is its top left corner."""
        face = face or self.face
        top = face.size * 0.97 - anchor[1] * len(lines) * face.leading
        placed = [(-anchor[0] * face.width(s), top + i * face.leading, s) for i, s in enumerate(lines)]
        self.lettering.update()
        self.lettering.runs.append((face, colour or self.theme.colour("ink"), x, y, angle, placed))

    def box(self, area: QRectF, colour: QColor) -> None:
        item = QGraphicsRectItem(area)
        item.setPen(NO_PEN)
        item.setBrush(colour)
        self._add(item)

    def bars(self, x0: Floats, y0: Floats, x1: Floats, y1: Floats, colours: QColor | list[QColor]) -> None:
        if len(x0):
            fill = {"brushes" if isinstance(colours, list) else "brush": colours}
            self._add(pg.BarGraphItem(x0=x0, y0=y0, x1=x1, y1=y1, pen=NO_PEN, **fill))

    def curve(self, x: Floats, y: Floats, colour: QColor, width: float, dashed: bool = False) -> None:
        pen = _pen(colour, width, dashed)
        if np.nansum(np.abs(np.diff(np.clip(y, self.area.top(), self.area.bottom())))) > JAGGED:
            pen.setWidth(1)
            pen.setCosmetic(True)
        self._path(pg.arrayToQPath(x, y, connect="finite")).setPen(pen)

    def segments(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        colour: QColor,
        width: float = 1.0,
        dashed: bool = False,
    ) -> None:
        """Straight lines, moved to the middle of a pixel to be sharp."""
        ends = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1))))
        ends = np.floor(ends[np.isfinite(ends).all(axis=1)]) + 0.5
        if len(ends):
            path = pg.arrayToQPath(ends[:, ::2].ravel(), ends[:, 1::2].ravel(), connect="pairs")
            self._path(path).setPen(_pen(colour, width, dashed))

    def band(self, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
        """The region between two curves, with a gap wherever one is missing."""
        known = np.flatnonzero(np.isfinite(x + low + high))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else ():
            item = self._path(
                pg.arrayToQPath(x[np.append(run, run[::-1])], np.append(low[run], high[run[::-1]]))
            )
            item.setPen(NO_PEN)
            item.setBrush(colour)

    def dots(self, layers: Sequence[tuple[Floats, Floats, float, QColor]]) -> None:
        """Each layer is x, y, a diameter and a colour."""
        self._add(_Dots(self.area, [layer for layer in layers if len(layer[0])]))

    def image(self, area: QRectF, rgba: Array) -> None:
        item = pg.ImageItem(rgba, axisOrder="row-major", levels=None, autoLevels=False)
        item.setRect(area)
        self._add(item)

    def _path(self, path: Any) -> QGraphicsPathItem:
        item = _Path(path, self.area)
        self._add(item)
        return item

    def _add(self, item: QGraphicsItem) -> None:
        item.setParentItem(self.item)
        self._kept.append(item)


def _pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([4, 2.5])
    return pen


class _Path(QGraphicsPathItem):
    """Qt would stroke the whole path just to learn its bounds, or whether the pointer is on it."""

    def __init__(self, path: Any, area: QRectF) -> None:
        super().__init__(path)
        self.area = area

    def boundingRect(self) -> QRectF:
        return self.area

    def shape(self) -> QPainterPath:
        return QPainterPath()


class _Sheet(QGraphicsItem):
    def __init__(self, area: QRectF) -> None:
        super().__init__()
        self.area = area

    def boundingRect(self) -> QRectF:
        return self.area


class _Dots(_Sheet):
    """Points of a round pen. pyqtgraph's own markers take a Python call and four curves each on paper."""

    def __init__(self, area: QRectF, layers: Sequence[tuple[Floats, Floats, float, QColor]]) -> None:
        super().__init__(area)
        self.layers: list[tuple[QPen, QPolygonF]] = []
        for x, y, size, colour in layers:
            points = pg.functions.create_qpolygonf(len(x))
            pg.functions.ndarray_from_qpolygonf(points)[:] = np.column_stack([x, y])
            self.layers.append((QPen(colour, size, c=Qt.PenCapStyle.RoundCap), points))

    def paint(self, painter: QPainter, *_: Any) -> None:  # type: ignore[override]
        for pen, points in self.layers:
            painter.setPen(pen)
            painter.drawPoints(points)


class Lettering(_Sheet):
    """All of a figure's text in one item."""

    def __init__(self, area: QRectF) -> None:
        super().__init__(area)
        self.runs: list[tuple[Face, QColor, float, float, float, list[tuple[float, float, str]]]] = []

    def paint(self, painter: QPainter, *_: Any) -> None:  # type: ignore[override]
        for face, colour, x, y, angle, lines in self.runs:
            painter.setFont(face.font)
            painter.setPen(colour)
            if angle:
                painter.save()
                painter.translate(x, y)
                painter.rotate(-angle)
                x = y = 0.0
            for dx, dy, line in lines:
                scripts.draw(painter, QPointF(x + dx, y + dy), line)
            if angle:
                painter.restore()
