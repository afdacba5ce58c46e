"""Pieces that several figures share: axes, histograms and scatter plots of raw values."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.blocks.figures import Axis, Bars, Panel, Points
from sa_desktop.blocks.geometry import bar_sides
from sa_desktop.blocks.realizations import Binned, Scattered
from sa_desktop.blocks.tables import digits_between
from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column

MOST_POINTS = 3000
MOST_LEVELS = 12  # up to this many distinct numbers get a bar each


def wants_log(values: Floats) -> bool:
    """Whether a linear axis would crowd most values into its first fifth. Zeros do not count."""
    positive = values[values > 0]
    if len(positive) < 5 or (values < 0).any():
        return False
    middle, high = np.quantile(positive[:: 1 + len(positive) // 10_000], (0.5, 0.95))
    return bool(high > 5 * middle)


def axis_of(column: Column, values: Floats, log: bool | None = None) -> Axis:
    """An axis for these values of the column, logarithmic where that helps unless `log` is given."""
    if column.levels:
        return Axis(column.title, categories=column.level_titles)
    return Axis(column.title_with_unit, log=wants_log(values) if log is None else log)


def thinned(values: Floats, most: int = MOST_POINTS) -> Ints:
    """The positions of at most `most` values, evenly spread by rank, from the lowest to the highest."""
    if len(values) <= most:
        return np.arange(len(values))
    return np.sort(np.argsort(values, kind="stable")[np.linspace(0, len(values) - 1, most).astype(int)])


def histogram(
    column: Column,
    values: Floats,
    weights: Floats | None = None,
    log: bool | None = None,
    rows: Ints | None = None,
) -> Panel:
    """The share of realizations in each bin or level. The subtitle counts what the axis cannot show.

    With the `rows` of the values, they can be selected.
    """
    axis = axis_of(column, values, log)
    known = np.isfinite(values)
    shown = known & _fits(values, axis)
    mass = np.ones(len(values)) if weights is None else weights
    mass, values = mass[shown] / (mass[known].sum() or 1), values[shown]
    levels, level = np.unique(values, return_inverse=True)
    shares = np.bincount(level, mass).astype(float)
    if column.levels:
        bars = Bars(levels, shares)
    elif len(levels) <= MOST_LEVELS:
        digits = max([6, *map(digits_between, levels, levels[1:])])
        axis = Axis(axis.label, categories=tuple(f"{value:.{digits}g}" for value in levels))
        bars = Bars(np.arange(len(levels), dtype=float), shares)
    else:
        bins = int(np.clip(2 * len(values) ** (1 / 3), 8, 50))
        edges = (np.geomspace if axis.log else np.linspace)(levels[0], levels[-1], bins + 1)
        level = np.searchsorted(edges[1:-1], values, "right")
        shares = np.bincount(level, mass, bins).astype(float)
        bars = Bars((edges[:-1] + edges[1:]) / 2, shares, width=np.diff(edges) * 0.92)
    binned = None if rows is None else Binned(rows[shown], level, mass, bar_sides(bars))
    up = Axis("Share of realizations", percent=True)
    return Panel((bars,), axis, up, subtitle=_not_shown(known, shown), realizations=binned)


def scatter(
    across: Column,
    up: Column,
    rows: Ints,
    ids: Sequence[str] = (),
    log: tuple[bool | None, bool | None] = (None, None),
    most: int = MOST_POINTS,
) -> Panel:
    """One column against another in these rows. `ids` names every realization, used or not."""
    x, y = across.values[rows], up.values[rows]
    x_axis, y_axis = axis_of(across, x, log[0]), axis_of(up, y, log[1])
    known = np.isfinite(x) & np.isfinite(y)
    shown = known & _fits(x, x_axis) & _fits(y, y_axis)
    drawn = np.flatnonzero(shown)[thinned(y[shown], most)]
    x, y = _spread(x, across, seed=0), _spread(y, up, seed=1)
    points = Points(
        x[drawn],
        y[drawn],
        size=5.0 if len(drawn) < 500 else 4.0,
        opacity=0.6 if len(drawn) < 500 else 0.35,
        labels=tuple(f"Realization {ids[row] if ids else row + 1}" for row in rows[drawn]),
    )
    remarks = [
        f"{len(drawn):,} of {shown.sum():,} drawn" if len(drawn) < shown.sum() else "",
        _not_shown(known, shown),
    ]
    subtitle = "; ".join(filter(None, remarks))
    return Panel((points,), x_axis, y_axis, subtitle=subtitle, realizations=Scattered(rows, x, y))


def _fits(values: Floats, axis: Axis) -> Flags:
    return values > 0 if axis.log else np.ones(len(values), bool)


def _not_shown(known: Flags, shown: Flags) -> str:
    counts = {"with no value": (~known).sum(), "at zero or less, off the log axis": (known & ~shown).sum()}
    return "; ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)


def _spread(values: Floats, column: Column, seed: int) -> Floats:
    """The points of a category are set a little apart, so that they do not hide each other."""
    return values + np.random.default_rng(seed).uniform(-0.2, 0.2, len(values)) if column.levels else values
