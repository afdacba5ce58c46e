"""From values to pixels, and the ticks that go with them.

Marks are placed in pixels because Qt's transforms treat a range as small as 1e-20 as empty.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from sa_desktop.blocks.figures import Axis, Bars, Mark, Panel, Rule
from sa_desktop.blocks.geometry import extent
from sa_desktop.core.arrays import Floats

FAR = 1e5  # pixels: out of sight, yet within what Qt can draw
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Tick = tuple[float, str]


@dataclass(frozen=True)
class Ruler:
    """`low` lies at the pixel `start` and `high` at `end`. On a log axis they are exponents."""

    axis: Axis
    low: float
    high: float
    whole: bool = False  # whether only whole numbers make sense
    start: float = 0.0
    end: float = 1.0

    def __call__(self, values: ArrayLike, pinned: bool = False) -> Floats:
        """What a log axis cannot show is NaN, or if `pinned` lies beyond its low end."""
        share = (_linear(values, self.axis.log, pinned) - self.low) / (self.high - self.low)
        return np.clip(self.start + share * (self.end - self.start), -FAR, FAR)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def range(self) -> tuple[float, float]:
        """In original units."""
        return self.value(self.start), self.value(self.end)

    def value(self, pixel: float) -> float:
        """What lies at this pixel, in original units."""
        linear = float(self.low + (pixel - self.start) / (self.end - self.start) * (self.high - self.low))
        return 10 ** min(max(linear, -300), 300) if self.axis.log else linear

    def clamped(self, values: ArrayLike) -> Floats:
        """The pixels, with whatever is out of range at the nearer end."""
        return np.clip(self(values, pinned=True), min(self.start, self.end), max(self.start, self.end))

    def between(self, start: float, end: float) -> Ruler:
        return replace(self, start=start, end=end)

    def with_room(self, values: Floats, pixels: Floats, upward: bool) -> Ruler:
        """Widened until there are so many pixels beyond each value."""
        linear = _linear(values, self.axis.log)
        share = np.minimum(pixels / self.length, 0.45)
        if upward:
            reach = self.low + (np.minimum(linear, self.high) - self.low) / (1 - share)
            return replace(self, high=float(np.nanmax(reach, initial=self.high)))
        reach = self.high - (self.high - np.maximum(linear, self.low)) / (1 - share)
        return replace(self, low=float(np.nanmin(reach, initial=self.low)))

    def ticks(self, room: Callable[[str], float], spacing: float) -> list[Tick]:
        """Round values about `spacing` pixels apart, whose labels each get the `room` they need."""

        def about(most: int) -> list[Tick]:
            return self._log_ticks(most) if self.axis.log else self._even_ticks(self.low, self.high, most)

        usual = max(3, int(self.length / spacing))
        enough = next((most for most in range(usual, usual + 4) if len(about(most)) >= 3), usual)
        ticks: list[Tick] = []
        for most in range(enough, 0, -1):
            if len(fewer := about(most)) < 2 <= len(ticks):
                return [ticks[0], ticks[-1]] if len(ticks) > 2 else ticks[:1]
            ticks = fewer
            gaps = np.abs(np.diff(self([value for value, _ in ticks])))
            if len(ticks) < 2 or gaps.min() >= max(room(text) for _, text in ticks):
                break
        return ticks

    def minor_ticks(self) -> Floats:
        """Of a log axis: each multiple where there is room, or else each decade."""
        decade = self.length / (self.high - self.low)
        if not self.axis.log or decade < 4:
            return np.empty(0)
        steps = np.log10(np.arange(1, 10 if decade > 45 else 2))
        places = np.add.outer(np.arange(math.floor(self.low), math.ceil(self.high)), steps).ravel()
        return 10 ** places[(places >= self.low) & (places <= self.high)]

    def _even_ticks(self, low: float, high: float, most: int) -> list[Tick]:
        rough = max((high - low) / most, 1.0 if self.whole else 0.0)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 5, 10) if power * m >= rough * 0.85)
        values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        decimals = -math.floor(math.log10(step) + 1e-9)
        if self.axis.percent:
            return [(value, f"{value:z.{max(decimals - 2, 0)}%}") for value in values]
        if 1e-3 <= max(abs(low), abs(high)) < 1e6:
            return [(value, f"{value:z,.{max(decimals, 0)}f}".replace("-", "−")) for value in values]
        return [(value, _scientific(value)) for value in values]

    def _log_ticks(self, most: int) -> list[Tick]:
        span = self.high - self.low
        if span < 0.9:
            return self._even_ticks(10**self.low, 10**self.high, most)
        multiples = (1, 2, 5) if span * 3 <= most + 1 and span < 2.5 else (1, 3) if span < 2 else (1,)
        stride = next((s for s in (1, 2, 3, 4, 5, 10, 20, 50, 100) if span / s <= most * 1.3), 200)
        values = [
            float(f"{multiple}e{power}")
            for power in range(math.floor(self.low), math.ceil(self.high) + 1)
            for multiple in multiples
            if power % stride == 0 and self.low - 1e-9 <= power + math.log10(multiple) <= self.high + 1e-9
        ]
        if self.axis.percent and self.low > -6:
            return [(value, f"{100 * value:g}%") for value in values]
        if self.low > -4 and self.high < 5:
            return [(value, f"{value:,g}") for value in values]
        return [(value, _scientific(value).removeprefix("1×")) for value in values]


def ruler(panel: Panel, vertical: bool) -> Ruler:
    """The range of one of a panel's axes: as given, or else enough for its marks."""
    axis = panel.y if vertical else panel.x
    if axis.categories:
        return Ruler(axis, -0.5, len(axis.categories) - 0.5)
    given = _finite(axis.range or (), axis.log)
    if len(given) == 2 and _distinct(*given):
        return Ruler(axis, given.min(), given.max())
    marks = _within_reach(
        [mark for mark in panel.marks if len(extent(mark, vertical)[0])], vertical, axis.log
    )
    spans = [(_finite(values, axis.log), snug) for values, snug in (extent(mark, vertical) for mark in marks)]
    spans = [(values, snug) for values, snug in spans if len(values)] or [(given, False)]
    if not len(spans[0][0]):
        return Ruler(axis, 0.0, 1.0)
    low, high = min(values.min() for values, _ in spans), max(values.max() for values, _ in spans)
    if not _distinct(low, high):
        margin = 0.5 if axis.log or not low else abs(low) / 10
        return Ruler(axis, low - margin, high + margin)
    margin = (high - low) * (0.12 if axis.hidden and panel.x.hidden and panel.y.hidden else 0.04)
    loose = [values for values, snug in spans if not snug]
    grounded = not axis.log and any(isinstance(m, Bars) and m.horizontal != vertical for m in marks)
    start = min([low, *(values.min() - margin for values in loose)])
    end = max([high, *(values.max() + margin for values in loose)])
    grounded |= vertical and not axis.log and axis.hidden and not panel.x.hidden
    counted = [extent(mark, vertical)[0] for mark in marks if not isinstance(mark, Rule)]
    whole = high - low >= 2 and not axis.log and all((values == np.round(values)).all() for values in counted)
    return Ruler(axis, 0 if grounded and low == 0 else start, 0 if grounded and high == 0 else end, whole)


def _within_reach(marks: list[Mark], vertical: bool, log: bool) -> list[Mark]:
    """Without any named rule so far away that showing it would squash the data. It gets an arrow instead."""
    others = [_finite(extent(mark, vertical)[0], log) for mark in marks if not isinstance(mark, Rule)]
    values = np.concatenate([[], *others])
    if not len(values) or not (span := np.ptp(values)):
        return marks
    middle = values.min() + span / 2
    return [
        mark
        for mark in marks
        if not (isinstance(mark, Rule) and mark.text and abs(_linear(mark.value, log) - middle) > 1.5 * span)
    ]


def _linear(values: ArrayLike, log: bool, pinned: bool = False) -> Floats:
    array = np.asarray(values, float)
    if not log:
        return array
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(array <= 0, -np.inf if pinned else np.nan, np.log10(array))


def _finite(values: ArrayLike, log: bool) -> Floats:
    linear = _linear(values, log)
    return linear[np.isfinite(linear)]


def _distinct(low: float, high: float) -> bool:
    return abs(high - low) > max(1e-11 * max(abs(low), abs(high)), 1e-300)


def _scientific(value: float) -> str:
    if value == 0:
        return "0"
    digits, power = f"{value:.11e}".split("e")
    return f"{digits.rstrip('0').rstrip('.').replace('-', '−')}×10{str(int(power)).translate(SUPERSCRIPT)}"
