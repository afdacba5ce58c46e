"""Drawing each kind of mark."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sa_desktop.blocks.figures import Area, Bars, Heatmap, Labels, Line, Points, Rule, Stripe
from sa_desktop.blocks.geometry import bar_tips
from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.heatmaps import draw_heatmap
from sa_desktop.plots.labels import Labeller

THICKEST_BAR = 4.5  # ems, with the gap beside it
SHADES = 5


def draw_marks(outer: Canvas, frame: Frame) -> None:
    canvas, theme = outer.within(frame.area), outer.theme
    labeller = Labeller(canvas, frame)
    striped = any(isinstance(mark, Stripe) for mark in frame.panel.marks)
    for mark in frame.panel.marks:
        match mark:
            case Line():
                _line(canvas, frame, mark, cased=striped and mark.colour == "accent")
            case Area():
                low, high = frame.y(mark.low, pinned=True), frame.y(mark.high, pinned=True)
                canvas.band(frame.x(mark.x), low, high, theme.colour(mark.colour, mark.opacity))
            case Points():
                _points(canvas, frame, mark)
            case Bars():
                _bars(canvas, frame, mark)
            case Stripe():
                _stripe(canvas, frame, mark)
            case Rule():
                _rule(canvas, frame, mark)
            case Heatmap():
                draw_heatmap(canvas, frame, mark)
    for mark in frame.panel.marks:
        if isinstance(mark, Rule) and mark.text:
            labeller.name_rule(mark)
    labeller.count_unseen()
    for mark in frame.panel.marks:
        if isinstance(mark, Labels):
            labeller.name_points(mark)


def _line(canvas: Canvas, frame: Frame, line: Line, cased: bool) -> None:
    x, y, theme = frame.x(line.x), frame.y(line.y), canvas.theme
    width = line.width * canvas.em / 12
    if cased and line.opacity == 1 and not line.dashed:
        canvas.curve(x, y, theme.colour("background"), width + 1.6)
    colour = theme.colour(line.colour, line.opacity)
    canvas.curve(x, y, colour, width, line.dashed or repeats_colour(canvas, line))
    known = np.pad(np.isfinite(x + y), 1)
    if (alone := known[1:-1] & ~known[:-2] & ~known[2:]).any():
        canvas.dots([(x[alone], y[alone], 2 * width, colour)])


def repeats_colour(canvas: Canvas, line: Line) -> bool:
    """Whether the series is so late that only dashes can tell it from an earlier one."""
    return not isinstance(line.colour, str) and line.colour // len(canvas.theme.series) % 2 == 1


def _points(canvas: Canvas, frame: Frame, points: Points) -> None:
    """Opaque dots, darker where they crowd: they look translucent, at a tenth of the size in a PDF."""
    x, y = frame.x(points.x), frame.y(points.y)
    if points.low is not None and points.high is not None:
        low, high = frame.y(points.low, pinned=True), frame.y(points.high, pinned=True)
        canvas.segments(*_whiskers(x, low, high, round(canvas.em / 3)), canvas.theme.colour("ink"))
        x = np.floor(x) + 0.5
    sizes = np.round(np.broadcast_to(points.size, x.shape) * canvas.em / 6) / 2
    area = frame.area.adjusted(-9, -9, 9, 9)
    seen = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom()) & (sizes > 0)
    layers = []
    for size in np.unique(sizes[seen])[::-1]:
        chosen = seen & (sizes == size)
        px, py = x[chosen], y[chosen]
        _, cell, counts = np.unique(_cells(px, py, size * 1.2), return_inverse=True, return_counts=True)
        _, distinct = np.unique(_cells(px, py, size / (1.5 if len(px) > 3000 else 6)), return_index=True)
        shades = np.minimum(np.log2(counts[cell[distinct]]).round(), SHADES - 1)
        for shade in np.unique(shades):
            layer = distinct[shades == shade]
            strength = 1 - (1 - max(points.opacity, 0.2)) ** (1.6**shade)
            layers.append((px[layer], py[layer], size, canvas.theme.tint(points.colour, strength)))
    canvas.dots(layers)


def _whiskers(
    place: Floats, low: Floats, high: Floats, cap: float | Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """The starts and the ends of the segments, each as its place across the whiskers and along them."""
    starts = np.concatenate([place, place - cap, place - cap]), np.concatenate([low, low, high])
    ends = np.concatenate([place, place + cap + 1, place + cap + 1]), np.concatenate([high, low, high])
    return *starts, *ends


def _cells(x: Floats, y: Floats, size: float) -> Ints:
    return (x // size).astype(np.int64) * 1_000_003 + (y // size).astype(np.int64)


def _bars(canvas: Canvas, frame: Frame, bars: Bars) -> None:
    def turned(*pairs: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        across0, along0, across1, along1 = pairs
        return (along0, across0, along1, across1) if bars.horizontal else (across0, along0, across1, along1)

    theme, em = canvas.theme, canvas.em
    one, other, base, end = frame.bar_boxes(bars, THICKEST_BAR * em)
    middle, along = (one + other) / 2, frame.rulers(bars)[1]
    known = np.isfinite(middle + base + end)
    whiskered = bars.low is not None and bars.high is not None
    colour = theme.tint(bars.colour, 0.78 if whiskered else 1)  # an ink whisker must show against it
    canvas.bars(*turned(one[known], base[known], other[known], end[known]), colour)
    thickness = np.abs(other - one)
    # A value stands at its bar's end, over the whisker. Only a thin bar has it past the whisker.
    stacked = whiskered and bars.horizontal and bool(bars.texts) and thickness.min(initial=np.inf) >= 1.1 * em
    if bars.low is not None and bars.high is not None:
        low, high = along(bars.low, pinned=True), along(bars.high, pinned=True)
        cap = np.minimum(thickness / 4, em / (6 if stacked else 4)).round()
        canvas.segments(
            *turned(*_whiskers(middle + 0.42 * em * stacked, low, high, cap)), theme.colour("ink")
        )
    if not bars.texts:
        return
    tips, signs = bar_tips(bars)
    pitch = np.abs(np.diff(np.sort(middle))).min(initial=np.inf)
    if pitch < (0.95 * em if bars.horizontal else canvas.face.width(*bars.texts) + 2):
        return
    tips = along.clamped(np.where(np.isnan(bars.values), tips, bars.values) if stacked else tips)
    for text, place, tip, sign in zip(bars.texts, middle, tips, signs, strict=False):
        if bars.horizontal:
            x, y = tip + sign * 0.4 * em, place - 0.28 * em * stacked
            if frame.area.left() - 1 <= x + sign * canvas.face.width(text) <= frame.cell.right() + 1:
                canvas.text([text], x, y, ((1 - sign) / 2, 0.5))
        elif frame.area.left() <= place <= frame.area.right():
            canvas.text([text], place, tip - sign * 0.15 * em, (0.5, (1 + sign) / 2))


def _stripe(canvas: Canvas, frame: Frame, stripe: Stripe) -> None:
    top, bottom = np.sort(frame.y([stripe.low, stripe.high], pinned=True).round())
    area = QRectF(QPointF(frame.area.left(), top), QPointF(frame.area.right(), bottom)) & frame.area
    if not area.isEmpty():
        canvas.box(area, canvas.theme.colour(stripe.colour))


def _rule(canvas: Canvas, frame: Frame, rule: Rule) -> None:
    area, colour = frame.area, canvas.theme.colour(rule.colour)
    if rule.vertical:
        x = frame.x(rule.value)
        canvas.segments(x, area.top(), x, area.bottom(), colour, dashed=True)
    else:
        y = frame.y(rule.value)
        canvas.segments(area.left(), y, area.right(), y, colour, dashed=True)
