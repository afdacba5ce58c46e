"""The response against one input, in the response's own units whatever the scale of the analysis."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sa_desktop.blocks.figures import Area, Axis, Line, Mark, Panel, Points, Stripe
from sa_desktop.blocks.tables import digits_between
from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Curve, Explanation
from sa_desktop.views.density import QUARTILES, Density, Placement, quartile_edges
from sa_desktop.views.inputs import Input
from sa_desktop.views.limits import CHANCE
from sa_desktop.views.scatter import Cloud
from sa_desktop.views.wording import number, percent

DENSITY_HEIGHT = 0.22  # of the panel
DENSITY_ROWS = 20_000  # more would not change an input's density as drawn
SLIGHT_TURN = 0.1  # of a curve's range
ALONE = 0.02  # of its total index: an input whose first-order index is less has a level curve
EVEN = 0.38  # where half of a curve's change takes this much of its axis, no stretch of it stands out
ROUNDING = 1e-6  # of the response's standard deviation: a band this near to the end of its range was clipped
MOST_DECADES = 8  # of a panel's log axis, under the curve's highest point
STRIP = 0.07  # of a log axis's height, for a quartile that has no lower end on it
UNRESOLVED = "shows no clear trend"


@dataclass(frozen=True)
class Height:
    """A curve's height in own units, as it may be quoted: the estimate, or else a bound on it."""

    value: float
    bound: str = ""  # "under" or "over"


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
            return f"{CHANCE[self.sample.scale.side].lower()} the limit"
        if self.result.settings.get("loss") == "absolute":
            return "fitted median"
        return {"log": "geometric mean", "rank": "value at the mean rank"}.get(self.result.scale, "mean")

    def own_units(self, values: Floats) -> Floats:
        """From the scale of the analysis. No average lies outside the simulated range."""
        lowest, highest = self._extent
        values = np.where(values <= lowest + self._slack, lowest, np.minimum(values, highest))
        if self.result.scale == "rank":
            return np.interp(values, *self._percentiles)
        return 10**values if self.result.scale == "log" else values

    def clipped(self, curve: Curve) -> tuple[Flags, Flags]:
        """Where the band reaches the lowest simulated value, and where the highest."""
        lowest, highest = self._extent
        return curve.low <= lowest + self._slack, curve.high >= highest - self._slack

    def height(self, curve: Curve, point: int) -> Height:
        """Where the band is clipped on one side, only its other side is a finding."""
        lowest, highest = self._extent
        y = float(np.clip(curve.y[point], lowest, highest))
        floored, capped = (side[point] for side in self.clipped(curve))
        # Clipping can close the band altogether, so a bound keeps at least the curve's usual margin.
        widths = curve.high - curve.low
        margin = float(np.median(widths[widths > 0])) / 2 if (widths > 0).any() else 0.0
        bound = ""
        if floored and not (capped and y - lowest > highest - y):
            y, bound = max(curve.high[point], lowest + margin), "under"
        elif capped:
            y, bound = min(curve.low[point], highest - margin), "over"
        return Height(float(self.own_units(np.array([y]))[0]), bound)

    def readings(self, *heights: Height, unit: bool = True) -> list[str]:
        """As text, with the digits that tell them apart."""
        values = [height.value for height in heights]
        digits, suffix = digits_between(min(values), max(values)), self.sample.response.unit * unit
        texts = [percent(value) if self.probability else number(value, suffix, digits) for value in values]
        return [
            text if text.startswith(("under", "over")) else f"{height.bound} {text}".strip()
            for height, text in zip(heights, texts, strict=True)
        ]

    def averages_out(self, curve: Curve) -> bool:
        """Whether the input acts only together with others, so that its curve's ripples mean nothing."""
        ranking = self.result.ranking
        for each, whole in (
            (ranking, "total"),
            *((members, "shapley") for members in ranking.members.values()),
        ):
            if curve.input in each.names:
                return each[curve.input]["first"] < ALONE * each[curve.input].get(whole, 0)
        return False

    def meaning(self, curves: list[Curve]) -> str:
        """For a caption: what the blue marks are in the panels of these curves."""
        kinds = {"conditional" if c.conditional else "local" if c.local else "partial" for c in curves}
        texts = {
            "partial": f"the {self.quantity} with the input held at each value (partial dependence)",
            "conditional": f"the {self.quantity} given the input's value, with the rest of its group "
            "varying as sampled (conditional mean)",
            "local": "the accumulated local effect",
        }
        first, *others = (text for kind, text in texts.items() if kind in kinds)
        text = f" Blue is {first}, with its 95% interval."
        text += "".join(f" For a dependent input it is {other}." for other in others)
        if any(
            np.any(self.clipped(curve)) and not Input(self.sample, curve.input).levels for curve in curves
        ):
            text += " The line is dashed where its interval reaches the end of the simulated range."
        return text

    def colours(self, curves: list[Curve]) -> str:
        """For a caption: what the stripes are."""
        if self.probability:
            return ""
        text = " The colours are the response's quartiles."
        if self._spans_decades and any(self._quartiles[1] < self._log_floor(curve) for curve in curves):
            text += " Those that lie under the log axis are strips at its foot."
        return text

    def strongest(self, curve: Curve) -> tuple[float, float] | None:
        """The range over which the influence is strongest. A straight line has none, nor has a category."""
        shown = Input(self.sample, curve.input)
        if shown.levels or curve.strongest is None or self.averages_out(curve) or not resolved(curve):
            return None
        marks = np.array([*curve.strongest, curve.x[0], curve.x[-1]])
        start, end, first, last = np.log(marks) if shown.axis.log else marks
        return curve.strongest if end - start < EVEN * (last - first) else None

    def panel(self, curve: Curve) -> Panel:
        """The curve over the response's quartiles and the input's density."""
        y, low, high = (self.own_units(values) for values in (curve.y, curve.low, curve.high))
        shown = Input(self.sample, curve.input)
        if self._spans_decades:
            log, (bottom, top, edges) = True, self._over_all_quartiles(curve)
        else:
            log = bool(self.result.scale in ("log", "rank") and low.min() > 0 and y.max() > 10 * y.min())
            (bottom, top), edges = (
                self._around(np.append(low, high) if shown.levels else y, log),
                self._quartiles,
            )

        def at(share: Floats) -> Floats:
            return bottom * (top / bottom) ** share if log else bottom + share * (top - bottom)

        bands = zip(edges.tolist(), edges[1:].tolist(), QUARTILES, strict=False)
        marks: list[Mark] = [Stripe(*band) for band in bands if band[1] > band[0] and not self.probability]
        x_axis = shown.axis
        if shown.levels:
            x_axis = replace(x_axis, categories=self._levels(shown, curve))
            marks.append(Points(np.arange(len(y), dtype=float), y, size=9, opacity=1, low=low, high=high))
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
            marks += [Area(curve.x, low, high, name="95% interval"), *self._lines(curve, y)]
            if not len(density.masses):
                x_axis = replace(x_axis, range=(float(curve.x[0]), float(curve.x[-1])))
        return Panel(tuple(marks), x_axis, self._axis(log, (bottom, top)))

    def panel_with_realizations(self, curve: Curve, cloud: Cloud) -> Panel:
        shown = Input(self.sample, curve.input)
        panel = cloud.against(curve.input, self._y) if self.probability else cloud.panel(curve.input)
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
            front: tuple[Mark, ...] = (
                Points(shown.placed(curve.x), y, size=9, opacity=1, low=low, high=high),
            )
        else:
            front = (*[Area(curve.x, low, high, name="95% interval")] * bool(banded), *self._lines(curve, y))
        label = "Beyond the limit" if self.probability else panel.y.label
        return replace(
            panel, marks=(*behind, *front), y=replace(panel.y, label=label, percent=self.probability)
        )

    def _lines(self, curve: Curve, y: Floats) -> list[Line]:
        if not (doubtful := np.logical_or(*self.clipped(curve))).any():
            return [Line(curve.x, y)]
        return [
            Line(curve.x, y, width=1.2, dashed=True),
            Line(curve.x, np.where(doubtful, np.nan, y), readable=False),
        ]

    def _around(self, heights: Floats, log: bool) -> tuple[float, float]:
        """An axis that covers just these."""
        start, end = np.log10([heights.min(), heights.max()]) if log else (heights.min(), heights.max())
        margin = 0.05 * ((end - start) or abs(end) or 1.0)
        if log:
            return 10 ** (start - margin), 10 ** (end + margin)
        lowest = self.own_units(np.array(self._extent))[0]  # no axis of doses should go far below zero
        return (max(start - margin, lowest) if start >= lowest + margin / 2 else start - margin), end + margin

    def _over_all_quartiles(self, curve: Curve) -> tuple[float, float, Floats]:
        """The ends of a log axis that has the curve and every quartile, and the quartiles' edges on it."""
        floor, inner = self._log_floor(curve), self._quartiles[1:-1]
        y = self.own_units(curve.y)
        tops = self.own_units(curve.high) if Input(self.sample, curve.input).levels else y
        sunk = int((inner < floor).sum())
        certain = y[~self.clipped(curve)[0]]
        start = max(floor, min(inner[0], certain.min(initial=np.inf)))
        end = max(tops.max(), inner[-1], 2 * start)
        step = (end / start) ** STRIP
        strips = start / step ** np.arange(sunk - 1, -1, -1)
        edges = np.concatenate([[-np.inf], strips, inner[sunk:], [np.inf]])
        return start / step ** (sunk or 2), end * step, edges

    def _log_floor(self, curve: Curve) -> float:
        raw = self.sample.raw
        return max(float(raw[raw > 0].min()), float(self.own_units(curve.y).max()) / 10**MOST_DECADES)

    def _axis(self, log: bool, extent: tuple[float, float]) -> Axis:
        label = "Chance" if self.probability else self.sample.response.unit or self.quantity.capitalize()
        return Axis(label, log, extent, percent=self.probability)

    def _levels(self, shown: Input, curve: Curve) -> tuple[str, ...]:
        """Each level with its share of the realizations, which stands in for a density."""
        shares = np.bincount(shown.values.astype(int), self.sample.weights, len(shown.levels)).tolist()
        levels = shown.placed(curve.x).astype(int)
        return tuple(f"{shown.levels[j]} ({percent(shares[j] / len(self.sample.rows))})" for j in levels)

    @cached_property
    def _spans_decades(self) -> bool:
        return not self.probability and Placement.of(self.sample.raw).log

    @cached_property
    def _y(self) -> Floats:
        return self.sample.y

    @cached_property
    def _extent(self) -> tuple[float, float]:
        return float(self._y.min()), float(self._y.max())

    @cached_property
    def _slack(self) -> float:
        reach = float(np.ptp(self._y))
        return ROUNDING * reach * float(np.std(self._y / reach))

    @cached_property
    def _percentiles(self) -> tuple[Floats, Floats]:
        values, rows = np.unique(self.sample.raw, return_index=True)
        return self._y[rows], values

    @cached_property
    def _quartiles(self) -> Floats:
        return quartile_edges(self.sample)


def resolved(curve: Curve) -> bool:
    """Whether the curve moves by more than its band allows for: no level line fits inside the band."""
    return bool(curve.low.max() > curve.high.min())


def shape(curve: Curve) -> str:
    """How a curve runs from left to right. A turn that is slight, or within the band, is passed over."""
    y, reach = curve.y, np.ptp(curve.y)
    tolerance = np.clip(np.mean(curve.high - curve.low), SLIGHT_TURN * reach, reach / 2)

    def rises(part: Floats) -> bool:
        return bool((np.maximum.accumulate(part) - part).max() <= tolerance)

    if not (reach and resolved(curve)):
        return UNRESOLVED
    if rises(y) and y[-1] > y[0]:
        return "rises"
    if rises(-y) and y[-1] < y[0]:
        return "falls"
    for sign, words in ((1, "rises, then falls"), (-1, "falls, then rises")):
        turn = int(np.argmax(sign * y))
        if 0 < turn < len(y) - 1 and rises(sign * y[: turn + 1]) and rises(-sign * y[turn:]):
            return words
    return "varies with no steady trend"
