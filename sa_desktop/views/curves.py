"""The response against one input, in the response's own units whatever the scale of the analysis."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sa_desktop.blocks.figures import Area, Axis, Bars, Line, Mark, Panel, Points, Stripe
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Curve, Explanation
from sa_desktop.views.density import QUARTILES, Density, quartile_edges
from sa_desktop.views.inputs import Input
from sa_desktop.views.scatter import Cloud
from sa_desktop.views.wording import number, percent, span

DENSITY_HEIGHT = 0.22  # of the panel
DENSITY_ROWS = 20_000  # more would not change an input's density as drawn
SLIGHT_TURN = 0.1  # of a curve's range
ALONE = 0.02  # of its total index: an input whose first-order index is less has a level curve
EVEN = 0.38  # where half of a curve's change takes this much of its axis, no stretch of it stands out


class Curves:
    """A result's curves, and what their heights mean."""

    def __init__(self, result: Result) -> None:
        self.result, self.sample = result, result.sample
        detail = result.findings.detail
        self.by_input = {c.input: c for c in detail.curves} if isinstance(detail, Explanation) else {}
        self.probability = result.scale == "exceedance"

    @property
    def quantity(self) -> str:
        """What the height of a curve is."""
        if self.probability:
            return "chance of exceeding the limit"
        if self.result.settings.get("loss") == "absolute":
            return "fitted median"
        return {"log": "geometric mean", "rank": "value at the mean rank"}.get(self.result.scale, "mean")

    def own_units(self, values: Floats) -> Floats:
        """From the scale of the analysis. No average lies outside the simulated range."""
        values = np.clip(values, *self._extent)
        if self.result.scale == "rank":
            return np.interp(values, *self._percentiles)
        return 10**values if self.result.scale == "log" else values

    def reading(self, height: float) -> str:
        """A height in own units, as text."""
        return percent(height) if self.probability else number(height, self.sample.response.unit)

    def between(self, start: float, end: float) -> str:
        if self.probability:
            return f"{percent(start)} to {percent(end)}"
        return span(start, end, self.sample.response.unit)

    def averages_out(self, curve: Curve) -> bool:
        """Whether the input acts only together with others, so that its curve's ripples mean nothing."""
        ranking = self.result.ranking
        if curve.input not in ranking.names:
            return False
        return ranking[curve.input]["first"] < ALONE * ranking[curve.input]["total"]

    def strongest(self, curve: Curve) -> tuple[float, float] | None:
        """The range over which the influence is strongest. A straight line has none, nor has a category."""
        shown = Input(self.sample, curve.input)
        if shown.levels or curve.strongest is None or self.averages_out(curve):
            return None
        marks = np.array([*curve.strongest, curve.x[0], curve.x[-1]])
        start, end, first, last = np.log(marks) if shown.axis.log else marks
        return curve.strongest if end - start < EVEN * (last - first) else None

    def panel(self, curve: Curve) -> Panel:
        """The curve over the response's quartiles and the input's density. The axis covers just the curve."""
        y = self.own_units(curve.y)
        log = self.result.scale in ("log", "rank") and y.min() > 0 and y.max() > 10 * y.min()
        shown = Input(self.sample, curve.input)
        category = bool(shown.levels)
        start, end = np.log10([y.min(), y.max()]) if log else (y.min(), y.max())
        margin = (end - start) or abs(end) or 1.0
        start, end = start - margin * (0.15 if category else 0.04), end + margin * 0.04
        lowest = self.own_units(np.array(self._extent))[0]
        if not log and (category or y.min() >= lowest + 0.02 * margin):
            start = max(start, lowest)  # no axis of doses should go below zero

        def at(share: Floats) -> Floats:
            height = start + share * (end - start)
            return 10**height if log else height

        bottom, top = at(np.array([0.0, 1.0])).tolist()
        marks: list[Mark] = [] if self.probability else list(self._stripes(bottom, top))
        low, high = (np.clip(self.own_units(side), bottom, top) for side in (curve.low, curve.high))
        x_axis = shown.axis
        if category:
            x_axis = replace(x_axis, categories=self._levels(shown, curve))
            marks.append(Bars(np.arange(len(y), dtype=float), y, base=bottom, width=0.55, low=low, high=high))
        else:
            some, weights = slice(None, None, 1 + len(self.sample.rows) // DENSITY_ROWS), self.sample.weights
            density = Density.of(shown.values[some], None if weights is None else weights[some], x_axis.log)
            outlines = [(density.x, density.height)] * bool(len(density.x)) + [
                (sides.repeat(2), np.array([0, height, height, 0]))
                for sides, height in zip(density.bar_edges, density.bar_heights, strict=True)
            ]
            for x, height in outlines:
                outline = at(DENSITY_HEIGHT * height)
                marks.append(Area(x, np.full(len(x), bottom), outline, "background", opacity=0.55))
                marks.append(Line(x, outline, "ink", "Input's density", width=1, readable=False))
            marks += [Area(curve.x, low, high, name="95% band"), Line(curve.x, y)]
            if not len(density.masses):
                x_axis = replace(x_axis, range=(float(curve.x[0]), float(curve.x[-1])))
        return Panel(tuple(marks), x_axis, self._axis(log, (bottom, top)))

    def panel_with_realizations(self, curve: Curve, cloud: Cloud) -> Panel:
        shown = Input(self.sample, curve.input)
        if self.probability:
            panel = Panel((cloud.against(curve.input, self._y),), shown.axis)
        else:
            panel = cloud.panel(curve.input)
        y, low, high = (self.own_units(values) for values in (curve.y, curve.low, curve.high))
        banded = (
            self.probability or low.min() >= cloud.place.floor
        )  # a log axis has no room for a band down to zero
        if not self.probability:
            y, low, high = cloud.place(y), cloud.place(low), cloud.place(high)
        behind = (
            replace(m, colour="muted", opacity=0.7) if isinstance(m, Points) else m for m in panel.marks
        )
        if shown.levels:
            front: tuple[Mark, ...] = (Points(shown.placed(curve.x), y, size=11, opacity=1),)
        else:
            front = (*[Area(curve.x, low, high, name="95% band")] * bool(banded), Line(curve.x, y))
        label = "Exceeds the limit" if self.probability else panel.y.label
        return Panel((*behind, *front), panel.x, replace(panel.y, label=label, percent=self.probability))

    def _axis(self, log: bool, extent: tuple[float, float]) -> Axis:
        label = "Chance" if self.probability else self.sample.response.unit or self.quantity.capitalize()
        return Axis(label, log, extent, percent=self.probability)

    def _levels(self, shown: Input, curve: Curve) -> tuple[str, ...]:
        """Each level with its share of the realizations, which stands in for a density."""
        shares = np.bincount(shown.values.astype(int), self.sample.weights, len(shown.levels)).tolist()
        levels = shown.placed(curve.x).astype(int)
        return tuple(f"{shown.levels[j]} ({percent(shares[j] / len(self.sample.rows))})" for j in levels)

    def _stripes(self, bottom: float, top: float) -> list[Stripe]:
        edges = np.clip(self._quartiles, bottom, top).tolist()
        bands = zip(edges, edges[1:], QUARTILES, strict=False)
        return [Stripe(low, high, colour) for low, high, colour in bands if high > low]

    @cached_property
    def _y(self) -> Floats:
        return self.sample.y

    @cached_property
    def _extent(self) -> tuple[float, float]:
        return float(self._y.min()), float(self._y.max())

    @cached_property
    def _percentiles(self) -> tuple[Floats, Floats]:
        values, rows = np.unique(self.sample.raw, return_index=True)
        return self._y[rows], values

    @cached_property
    def _quartiles(self) -> Floats:
        return quartile_edges(self.sample)


def shape(curve: Curve) -> str:
    """How a curve runs from left to right. A turn that is slight, or within the band, is passed over."""
    y, reach = curve.y, np.ptp(curve.y)
    tolerance = np.clip(np.mean(curve.high - curve.low), SLIGHT_TURN * reach, reach / 2)

    def rises(part: Floats) -> bool:
        return bool((np.maximum.accumulate(part) - part).max() <= tolerance)

    if not reach:
        return "is level"
    if rises(y):
        return "rises"
    if rises(-y):
        return "falls"
    for sign, words in ((1, "rises, then falls"), (-1, "falls, then rises")):
        turn = int(np.argmax(sign * y))
        if rises(sign * y[: turn + 1]) and rises(-sign * y[turn:]):
            return words
    return "varies with no steady trend"
