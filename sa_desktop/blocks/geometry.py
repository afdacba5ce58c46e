"""Where marks lie, in original units."""

import numpy as np

from sa_desktop.blocks.figures import Area, Bars, Figure, Heatmap, Labels, Line, Mark, Panel, Points, Rule
from sa_desktop.core.arrays import Floats


def grid(figure: Figure) -> list[list[tuple[int, Panel]]]:
    """The panels row by row, each with its first column."""
    rows: list[list[tuple[int, Panel]]] = []
    column = figure.columns
    for panel in figure.panels:
        if column + panel.span > figure.columns:
            rows.append([])
            column = 0
        rows[-1].append((column, panel))
        column += panel.span
    return rows


def extent(mark: Mark, vertical: bool) -> tuple[Floats, bool]:
    """The values that an axis must cover, and whether the mark may touch the axis's ends."""
    match mark:
        case Points() if vertical and mark.low is not None and mark.high is not None:
            return np.concatenate([mark.y, mark.low, mark.high]), False
        case Line() | Points() | Labels():
            return np.asarray(mark.y if vertical else mark.x, float), isinstance(mark, Line) and not vertical
        case Area():
            return (np.append(mark.low, mark.high), False) if vertical else (np.asarray(mark.x, float), True)
        case Bars() if mark.horizontal == vertical:
            return np.concatenate(bar_sides(mark)), False
        case Bars():
            parts = (mark.values, mark.base, mark.low, mark.high)
            return np.concatenate([np.ravel(part) for part in parts if part is not None]), False
        case Heatmap():
            return np.asarray(mark.y if vertical else mark.x, float), True
        case Rule() if mark.vertical != vertical:
            return np.array([mark.value], float), False
    return np.empty(0), True


def bar_sides(bars: Bars) -> tuple[Floats, Floats]:
    positions, half = np.asarray(bars.positions, float), np.asarray(bars.width) / 2
    return positions - half, positions + half


def bar_tips(bars: Bars) -> tuple[Floats, Floats]:
    """How far each bar reaches with its whisker, and 1 or -1 for the way that it points."""
    values = np.where(np.isnan(bars.values), bars.base, bars.values)
    rising = values >= bars.base
    high = values if bars.high is None else np.fmax(values, bars.high)
    low = values if bars.low is None else np.fmin(values, bars.low)
    return np.where(rising, high, low), np.where(rising, 1.0, -1.0)


def cell_edges(centres: Floats) -> Floats:
    """The borders of cells around these centres."""
    if len(centres) == 1:
        return np.array([centres[0] - 0.5, centres[0] + 0.5])
    middles = (centres[1:] + centres[:-1]) / 2
    return np.concatenate([[2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]])
