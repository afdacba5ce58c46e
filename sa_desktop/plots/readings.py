"""What lies under the pointer, in original units."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from sa_desktop.blocks.figures import Bars, Heatmap, Labels, Line, Mark, Points
from sa_desktop.blocks.realizations import Scattered, Traced
from sa_desktop.blocks.tables import Precise, digits_between, formatted
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.rulers import Ruler

REACH = 18  # pixels
TOUCH = 5  # pixels from a realization, within which a click opens it
MOST_TOUCHED = 3  # lines under the pointer: among more, a click means none of them


@dataclass(frozen=True)
class Reading:
    """`input` is what a click would choose, and `point` the place to mark."""

    lines: tuple[str, ...]
    distance: float = 0.0
    input: str = ""
    point: QPointF | None = None


def read(frame: Frame, at: QPointF) -> Reading | None:
    """The nearest mark within reach. A row of bars can also be read from its name."""
    readings = [_read(frame, mark, at) for mark in reversed(frame.panel.marks)]
    return min((r for r in readings if r and r.distance <= REACH), key=lambda r: r.distance, default=None)


def run_at(frame: Frame, at: QPointF) -> int | None:
    """The row in the data set of the realization whose point or line is here."""
    if not frame.area.contains(at):
        return None
    match frame.panel.realizations:
        case Scattered(rows, x, np.ndarray() as y):
            reading = read(frame, at)  # of the points that are drawn, which may be only some
            if not (reading and reading.point and reading.distance <= TOUCH):
                return None
            distances = np.hypot(frame.x(x) - reading.point.x(), frame.y(y) - reading.point.y())
            reach = 1e-6
        case Traced(rows, x, values) if len(x) > 1:
            across = frame.x(x, pinned=True)
            step = int(np.clip(np.searchsorted(across, at.x()), 1, len(x) - 1))
            share = np.interp(at.x(), across[step - 1 : step + 1], (0, 1))
            distances = np.abs(frame.y(values[:, step - 1 : step + 1]) @ [1 - share, share] - at.y())
            if np.count_nonzero(distances <= TOUCH) > MOST_TOUCHED:
                return None
            reach = TOUCH
        case _:
            return None
    near = np.flatnonzero(distances <= reach)
    return int(rows[near[distances[near].argmin()]]) if len(near) else None


def _read(frame: Frame, mark: Mark, at: QPointF) -> Reading | None:
    if isinstance(mark, Bars):
        return _bar(frame, mark, at)
    if not frame.area.contains(at):
        return None
    if isinstance(mark, Heatmap):
        return _cell(frame, mark, at)
    if isinstance(mark, Points | Labels) or (isinstance(mark, Line) and mark.readable):
        return _point(frame, mark, at)
    return None


def _point(frame: Frame, mark: Line | Points | Labels, at: QPointF) -> Reading | None:
    x, y = frame.x(mark.x), frame.y(mark.y)
    distances = np.hypot(x - at.x(), y - at.y())
    if isinstance(mark, Line):  # a curve is read from anywhere above or below it, unless a point is near
        distances = REACH * (1 - 0.7 / (1 + np.hypot(4 * (x - at.x()), y - at.y()) / 100))
    if np.isnan(distances).all():
        return None
    i = int(np.nanargmin(distances))
    labels = mark.texts if isinstance(mark, Labels) else mark.labels if isinstance(mark, Points) else ()
    name = labels[i] if i < len(labels) else getattr(mark, "name", "")
    lines = name, _stated(frame.x, mark.x[i], "x"), _stated(frame.y, mark.y[i], "y")
    interval = _interval(frame.y, mark, i) if isinstance(mark, Points) else ""
    return Reading(tuple(filter(None, (*lines, interval))), distances[i], point=QPointF(x[i], y[i]))


def _bar(frame: Frame, bars: Bars, at: QPointF) -> Reading | None:
    one, other, base, end = frame.bar_boxes(bars, np.inf)
    across, along = frame.rulers(bars)
    place, reach = (at.y(), at.x()) if bars.horizontal else (at.x(), at.y())
    slack = max(2, 0.25 * np.abs(other - one).max(initial=0)) if across.axis.categories else 2  # half a gap
    hits = np.flatnonzero(np.abs((one + other) / 2 - place) <= np.abs(other - one) / 2 + slack)
    beside_name = bars.horizontal and across.axis.categories and at.x() < frame.area.left()
    if not len(hits) or not (beside_name or frame.area.contains(at)):
        return None
    i = hits[np.argmin(np.abs((one + other)[hits] / 2 - place))]
    value = _stated(along, bars.values[i], "Value", bars.name) or _number(along, bars.values[i])
    lines = [_stated(across, bars.positions[i], "At"), value]
    if start := np.broadcast_to(bars.base, one.shape)[i]:
        lines.append(f"From {_number(along, start)}")
    lines.append(_interval(along, bars, i))
    inside = min(base[i], end[i]) <= reach <= max(base[i], end[i])
    chosen = bars.inputs[i] if i < len(bars.inputs) else ""
    return Reading(tuple(filter(None, lines)), REACH * (0.25 if inside else 1), chosen)


def _cell(frame: Frame, heatmap: Heatmap, at: QPointF) -> Reading | None:
    if not np.size(heatmap.values):
        return None
    xs, ys = frame.cells(heatmap)
    column, row = int(np.digitize(at.x(), xs)) - 1, int(np.digitize(at.y(), ys)) - 1
    if not (0 <= column < len(heatmap.x) and 0 <= row < len(heatmap.y)):
        return None
    digits = digits_between(np.fmin.reduce(heatmap.values, None), np.fmax.reduce(heatmap.values, None)) + 1
    value = f"{heatmap.name or 'Value'}: {formatted(Precise(heatmap.values[row, column], digits))}"
    lines = _stated(frame.y, heatmap.y[row], "y"), _stated(frame.x, heatmap.x[column], "x"), value
    return Reading(tuple(filter(None, lines)), REACH)


def _interval(ruler: Ruler, mark: Bars | Points, i: int) -> str:
    if mark.low is None or mark.high is None or not np.isfinite(mark.low[i] + mark.high[i]):
        return ""
    return f"Interval: {_number(ruler, mark.low[i])} to {_number(ruler, mark.high[i])}"


def _stated(ruler: Ruler, value: float, otherwise: str, name: str = "") -> str:
    axis = ruler.axis
    if axis.categories:
        return axis.categories[min(max(round(value), 0), len(axis.categories) - 1)]
    return "" if axis.hidden else f"{name or axis.label or otherwise}: {_number(ruler, value)}"


def _number(ruler: Ruler, value: float) -> str:
    digits = digits_between(*ruler.range) + 1
    return formatted(Precise(value, digits), "percent" if ruler.axis.percent else "number")
