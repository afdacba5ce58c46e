"""A column's distribution as drawn: a smooth part, and the single values that hold many realizations."""

from dataclasses import dataclass

import numpy as np

from sa_desktop.blocks.figures import Area, Axis, Colour, Labels, Line, Mark, Panel, Rule, Stripe
from sa_desktop.blocks.realizations import Scattered
from sa_desktop.core.arrays import Floats, effective_size, mean, quantiles, variance
from sa_desktop.core.sample import Sample
from sa_desktop.views.drawing import MOST_LEVELS, wants_log
from sa_desktop.views.limits import BEYOND, share_beyond
from sa_desktop.views.wording import digits_for, number, percent

QUARTILES: dict[Colour, str] = {
    "quartile1": "0–25%",
    "quartile2": "25–50%",
    "quartile3": "50–75%",
    "quartile4": "75–100%",
}
MOST_DECADES = 12
POINT_MASS = 0.05  # the share of the realizations from which one value gets a bar
BINS = 160


@dataclass(frozen=True)
class Placement:
    """Where a response's values go on an axis. A log axis pools all under `floor` a little to one side."""

    log: bool = False
    floor: float = -np.inf
    pool: float = 0.0
    pooled: str = ""  # what the pool holds, if anything

    @classmethod
    def of(cls, values: Floats, limit: float | None = None) -> "Placement":
        """A `limit` that is to be drawn, far above the values, also calls for a log axis."""
        distant = limit is not None and values.min() >= 0 and limit > 2 * values.max()
        if not (distant or wants_log(values)):
            return cls()
        lowest, top = values[values > 0].min(), values.max()
        floor = max(lowest, 10 ** (np.floor(np.log10(top)) - MOST_DECADES))
        pooled = f"under {number(floor)}" if lowest < floor else "zero" if values.min() == 0 else ""
        return cls(True, floor, floor * (floor / top) ** 0.1, pooled)

    def __call__(self, values: Floats) -> Floats:
        return np.where(values < self.floor, self.pool, values)


@dataclass(frozen=True)
class Density:
    """The height of the smooth part at `x`, and a bar for each point mass, with the tallest at 1."""

    x: Floats
    height: Floats
    masses: Floats
    shares: Floats
    bar_edges: Floats  # masses by 2
    bar_heights: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None, log: bool) -> "Density":
        levels, shares = tally(values, weights)
        few = len(levels) <= min(MOST_LEVELS, len(values) / 2)
        heavy = few | (shares >= POINT_MASS)
        for level in np.flatnonzero(heavy & (not few)):  # one heavily weighted run is no point mass
            heavy[level] = np.count_nonzero(values == levels[level]) >= 4
        heavy |= (~heavy).sum() < 3
        along = np.log10(levels) if log else levels
        width = min(np.ptp(along) / 25, 0.8 * np.diff(along[heavy]).min(initial=np.inf)) or 1.0
        x: Floats = np.empty(0)
        height = x
        if not heavy.all():
            size = len(values) if weights is None else effective_size(weights)
            x, height = _smoothed(along[~heavy], shares[~heavy], size * shares[~heavy].sum())
        # Heights are for an extent of one, since the true ones could overflow.
        extent = np.ptp(along[~heavy]) if len(x) else width
        bars = shares[heavy] * (extent / width)
        if len(x) and len(bars):
            bars *= min(1, height.max() / bars.max())  # a bar true to area would flatten the rest
        tallest = max(height.max(initial=0), bars.max(initial=0))
        edges = along[heavy, None] + [-width / 2, width / 2]
        x, edges = (10**x, 10**edges) if log else (x, edges)
        return cls(x, height / tallest, levels[heavy], shares[heavy], edges, bars / tallest)


def tally(values: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    """The distinct values in order, and the share of the realizations at each."""
    if weights is None:
        levels, counts = np.unique(values, return_counts=True)
        return levels, counts / len(values)
    levels, level = np.unique(values, return_inverse=True)
    return levels, np.bincount(level, weights) / weights.sum()


def _smoothed(values: Floats, shares: Floats, size: float) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate, mirrored at both ends so that a bounded input stays level up to them."""
    extent = values[-1] - values[0]
    unit = (values - values[0]) / extent
    binned = np.bincount(np.minimum((unit * BINS).astype(int), BINS - 1), shares, BINS) + 1e-300
    bins = np.arange(BINS, dtype=float)
    spread = min(variance(bins, binned) ** 0.5, np.ptp(quantiles(bins, (0.25, 0.75), binned)) / 1.34)
    width = np.clip(0.9 * spread * max(size, 1) ** -0.2, 1, BINS / 5)
    reach = int(4 * width)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    smooth = np.convolve(np.pad(binned, reach, "symmetric"), kernel / kernel.sum(), "valid")
    return np.linspace(values[0], values[-1], BINS), smooth * BINS


def quartile_edges(sample: Sample) -> Floats:
    return np.array([-np.inf, *quantiles(sample.raw, (0.25, 0.5, 0.75), sample.weights), np.inf])


def limit_marks(sample: Sample, place: Placement) -> list[Mark]:
    if sample.limit is None:
        return []
    share = share_beyond(sample, sample.limit)
    text = (
        f"Limit {number(sample.limit, digits=6)}: {percent(share) if share else 'none'} {BEYOND[sample.side]}"
    )
    return [Rule(float(place(np.array(sample.limit))), text=text)]


def density_panel(sample: Sample, title: str = "", subtitle: str = "") -> Panel:
    """The response's density, filled by quartile."""
    place = Placement.of(sample.raw, sample.limit)
    placed = place(sample.raw)
    density, edges = Density.of(placed, sample.weights, place.log), place(quartile_edges(sample))
    marks: list[Mark] = [Stripe(0, 0, colour, name) for colour, name in QUARTILES.items()]  # for the legend
    if len(density.x):
        cuts = np.clip(edges, density.x[0], density.x[-1])
        for colour, start, end in zip(QUARTILES, cuts, cuts[1:], strict=False):
            x = np.concatenate([[start], density.x[(density.x > start) & (density.x < end)], [end]])
            marks.append(Area(x, 0 * x, np.interp(x, density.x, density.height), colour, opacity=1))
        marks.append(Line(density.x, density.height, "ink", width=1, readable=False))
    for value, share, sides, height in zip(
        density.masses, density.shares, density.bar_edges, density.bar_heights, strict=True
    ):
        below = mean((placed < value).astype(float), sample.weights)
        steps = np.clip((np.linspace(0, 1, 5) - below) / (share or 1), 0, 1) * height
        for colour, low, high in zip(QUARTILES, steps, steps[1:], strict=False):
            if high > low:
                marks.append(Area(sides, np.full(2, low), np.full(2, high), colour, opacity=1))
        marks.append(Line(sides.repeat(2), np.array([0, height, height, 0]), "ink", width=1, readable=False))
    if len(density.x) and 0 < len(density.masses) <= 3:
        digits = digits_for(sample.raw)
        texts = (
            f"{percent(share)} {place.pooled if value < place.floor else 'at ' + number(value, '', digits)}"
            for value, share in zip(density.masses, density.shares, strict=True)
        )
        marks.append(Labels(density.masses, density.bar_heights + 0.1, tuple(texts)))
    return Panel(
        (*marks, *limit_marks(sample, place)),
        Axis(sample.response.title_with_unit, log=place.log),
        Axis("Density", range=(0, 1.3), hidden=True),
        title,
        subtitle,
        realizations=Scattered(sample.rows, placed),
    )
