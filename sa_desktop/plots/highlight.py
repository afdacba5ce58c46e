"""Selected realizations, drawn over a panel."""

import numpy as np

from sa_desktop.blocks.figures import Bars
from sa_desktop.blocks.realizations import Binned, Scattered, Traced
from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.marks import THICKEST_BAR

VEIL = 0.45  # how far all else fades
DOT = 4.0  # pixels
ROOM_PER_DOT = 160  # square pixels of the panel, which bounds the time to draw them
MOST_LINES, MOST_SEGMENTS = 150, 4000


def draw_highlight(outer: Canvas, frame: Frame, selected: Flags) -> None:
    """`selected` has a flag for each of the panel's realizations. Of very many, an even share is drawn."""
    canvas, area = outer.within(frame.area), frame.area
    colour = canvas.theme.colour("selected")
    canvas.box(area, canvas.theme.colour("background", VEIL))
    match frame.panel.realizations:
        case Scattered(_, x, None):
            columns = frame.x(x[selected])
            columns = np.flatnonzero(np.bincount(columns[columns >= 0].astype(int))).astype(float)
            canvas.segments(columns, area.bottom() - canvas.em, columns, area.bottom(), colour)
        case Scattered(_, x, np.ndarray() as y):
            x, y = frame.x(x[selected]) - area.left(), frame.y(y[selected]) - area.top()
            drawn = _one_in_each_cell(x, y, area.width(), area.height())
            drawn = drawn[_evenly(len(drawn), int(area.width() * area.height() / ROOM_PER_DOT) + 1)]
            canvas.dots([(x[drawn] + area.left(), y[drawn] + area.top(), DOT, colour)])
        case Binned(_, bins, shares):
            bars = next(mark for mark in frame.panel.marks if isinstance(mark, Bars))
            one, other, base, _ = frame.bar_boxes(bars, THICKEST_BAR * canvas.em)
            heights = np.bincount(bins[selected], shares[selected], len(one)).astype(float)
            canvas.bars(one, base, other, frame.y(heights, pinned=True), colour)
        case Traced(_, x, values):
            lines = np.flatnonzero(selected)
            lines = lines[_evenly(len(lines), int(np.clip(MOST_SEGMENTS // len(x), 10, MOST_LINES)))]
            broken = np.column_stack([values[lines], np.full(len(lines), np.nan)])
            across = np.tile(np.append(frame.x(x), np.nan), len(lines))
            if len(lines):
                canvas.curve(across, frame.y(broken.ravel()), canvas.theme.colour("selected", 0.7), 1)


def _one_in_each_cell(x: Floats, y: Floats, width: float, height: float) -> Ints:
    """So that thinning takes from the crowd rather than from the outliers."""
    seen = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    cells = np.full((int(width / DOT) + 1, int(height / DOT) + 1), -1)
    cells[(x[seen] / DOT).astype(int), (y[seen] / DOT).astype(int)] = seen
    return np.sort(cells[cells >= 0])


def _evenly(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(int)
