"""Coloured cells, and the colour bar beside them."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from sa_desktop.blocks.figures import Axis, Heatmap
from sa_desktop.core.arrays import Array, Floats
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.rulers import Ruler, Tick

MOST_BOXES = 1500  # more cells than this are drawn as one image
MOST_PIXELS = 1e6
BAR_HEIGHT = 16  # ems
EVEN_CONTRAST = 0.179  # the luminance on which black and white stand out alike, by WCAG's ratio


def draw_heatmap(canvas: Canvas, frame: Frame, heatmap: Heatmap) -> None:
    values = np.asarray(heatmap.values, float)
    if not values.size:
        return
    xs, ys = frame.cells(heatmap)
    rgba = _colours(canvas, heatmap, values)
    tiled = bool(frame.x.axis.categories and frame.y.axis.categories)
    if not tiled or values.size > MOST_BOXES:
        area = frame.area
        step = max(0.5, np.sqrt(area.width() * area.height() / MOST_PIXELS))
        columns = np.digitize(np.arange(area.left(), area.right(), step) + step / 2, xs)
        rows = np.digitize(np.arange(area.top(), area.bottom(), step) + step / 2, ys)
        packed = np.pad(np.ascontiguousarray(rgba).view(np.uint32)[..., 0], 1)  # clear all round
        canvas.image(area, packed.take(columns, axis=1).take(rows, axis=0)[..., None].view(np.uint8))
    else:
        row, column = np.nonzero(np.isfinite(values))
        xs, ys = xs.round(), ys.round()
        canvas.segments(xs[0], ys - 1, xs[-1], ys - 1, canvas.theme.colour("grid"))
        canvas.segments(xs, ys[0], xs, ys[-1], canvas.theme.colour("grid"))
        colours = [QColor(*cell) for cell in rgba[row, column].tolist()]
        canvas.bars(xs[column] + 1, ys[row], xs[column + 1], ys[row + 1] - 1, colours)
    if heatmap.texts:
        _print_cells(canvas, heatmap, xs, ys, rgba)


def colour_bar_width(canvas: Canvas, heatmap: Heatmap) -> float:
    ticks = _ticks(canvas, _scale(heatmap).between(0, BAR_HEIGHT * canvas.em))
    return canvas.face.width(*(text for _, text in ticks)) + canvas.em * (4.2 if heatmap.name else 2.6)


def draw_colour_bar(canvas: Canvas, area: QRectF, heatmap: Heatmap) -> None:
    """To the right of this plotting area."""
    em = canvas.em
    bar = QRectF(area.right() + 0.9 * em, area.top(), 0.9 * em, min(area.height(), BAR_HEIGHT * em))
    scale = _scale(heatmap).between(bar.bottom(), bar.top())
    canvas.image(bar, _colours(canvas, heatmap, np.linspace(scale.high, scale.low, 128)[:, None]))
    for value, text in _ticks(canvas, scale):
        canvas.text(
            [text], bar.right() + 0.4 * em, float(scale(value)), (0, 0.5), canvas.theme.colour("muted")
        )
    title = canvas.face.wrap(heatmap.name, area.height())
    middle = max(bar.center().y(), area.top() + canvas.face.width(*title) / 2)
    place = QPointF(area.right() + colour_bar_width(canvas, heatmap), middle)
    canvas.text(title, place.x(), place.y(), (0.5, 1), angle=90)


def _ticks(canvas: Canvas, scale: Ruler) -> list[Tick]:
    return scale.ticks(lambda _: 1.4 * canvas.em, 3.2 * canvas.em)


def _scale(heatmap: Heatmap) -> Ruler:
    known = np.asarray(heatmap.values, float)
    known = known[np.isfinite(known)]
    low, high = heatmap.range or ((known.min(), known.max()) if len(known) else (0, 1))
    if heatmap.diverging and not heatmap.range:
        low, high = -max(-low, high), max(-low, high)
    if abs(high - low) <= 1e-11 * abs(high):
        high = low + (abs(low) or 1)
    return Ruler(Axis(), low, high, whole=abs(high - low) >= 2 and bool((known == known.round()).all()))


def _colours(canvas: Canvas, heatmap: Heatmap, values: Floats) -> Array:
    table = _table(canvas.theme.diverging if heatmap.diverging else canvas.theme.sequential)
    shares = np.clip(_scale(heatmap)(values), 0, 1)
    rgba = table[(np.nan_to_num(shares) * 255).astype(int)]
    rgba[np.isnan(values)] = 0
    return rgba


@cache
def _table(stops: tuple[str, ...]) -> Array:
    return pg.ColorMap(None, stops).getLookupTable(nPts=256, alpha=True)


def _print_cells(canvas: Canvas, heatmap: Heatmap, xs: Floats, ys: Floats, rgba: Array) -> None:
    """In the largest type that fits every cell, if any that can be read does."""
    width, height = np.abs(np.diff(xs)).min(), np.abs(np.diff(ys)).min()
    if height < 0.8 * canvas.em:
        return
    texts = {text for row in heatmap.texts for text in row}
    faces = (Face(size) for size in range(canvas.em, round(0.7 * canvas.em) - 1, -1))
    face = next((f for f in faces if f.width(*texts) + 2 <= width and f.size <= height), None)
    if face is None:
        return
    dark = (rgba[..., :3] / 255) ** 2.2 @ np.array([0.2126, 0.7152, 0.0722]) < EVEN_CONTRAST
    inks = QColor("black"), QColor("white")
    for row, line in enumerate(heatmap.texts):
        for column, text in enumerate(line):
            if text:
                colour = inks[int(dark[row, column])] if rgba[row, column, 3] else None
                x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
                canvas.text([text], x, y, colour=colour, face=face)
