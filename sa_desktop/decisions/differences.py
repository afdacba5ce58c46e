"""Which design is better? One response in two scenarios, from their realizations alone.

Paired runs give the interval of a mean, as in `statistics`. Those of independent samples are combined by
Zou and Donner (2008), "Construction of confidence limits about effect measures: a general approach".
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats, mean, percentile_ranks
from sa_desktop.core.columns import Column
from sa_desktop.core.limits import MEAN
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import usual_floor
from sa_desktop.decisions.pairing import Pairing, unpaired
from sa_desktop.decisions.regrouping import with_inputs
from sa_desktop.decisions.statistics import Estimate, Runs, require_random
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS, varies
from sa_desktop.tables.wording import counted

SLICES = 10
DOUBLINGS = 8  # from a ratio, beyond which its interval counts as unbounded
MANY_FLOORED = 0.1  # of the pairs: with more, the floor shapes the ranking of the ratio


@dataclass(frozen=True)
class Difference:
    """The other scenario against the base. `lower` and `higher` are shares of the pairs, if there are any."""

    mean: Estimate
    ratio: Estimate | None  # of the means, where no value is negative
    pairs: int = 0
    lower: Estimate | None = None
    higher: Estimate | None = None
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Compared:
    """One response in two scenarios. Refuses different units, and runs that are not a random sample."""

    base: Sample
    other: Sample
    names: tuple[str, str]
    pairing: Pairing

    def __post_init__(self) -> None:
        units = self.base.response.unit, self.other.response.unit
        if all(units) and units[0] != units[1]:
            raise Refusal(
                "units-differ",
                f"“{self.base.response.title}” is in {units[0]} in {self.names[0]} and in {units[1]} in "
                f"{self.names[1]}, so the two are not compared.",
                "Convert one with a derived column, or correct its unit.",
            )
        require_random(self.base)
        require_random(self.other)

    @property
    def pairs(self) -> Pairing:
        """Those in which both runs can be used."""
        used = self.pairing.among(self.base.rows, self.other.rows)
        if self.pairing and len(used.base) < FEWEST_ROWS:
            return unpaired("few-pairs", "Too few runs are in use in both {} and {}.".format(*self.names))
        lost = int(np.isin(self.pairing.base, self.base.rows).sum()) - len(used.base)
        lost += int(np.isin(self.pairing.other, self.other.rows).sum()) - len(used.base)
        if not lost:
            return used
        text = (
            f"In {counted(lost, 'pair')} one run failed or is excluded, so the paired figures hold among the "
            f"other {len(used.base):,}, and may differ from the difference of the two means."
        )
        return replace(used, notices=(*used.notices, Notice("broken-pairs", text, level="warning")))

    def difference(self) -> Difference:
        pairs = self.pairs
        notices = (*pairs.notices, *self._times())
        if not pairs:
            one, two = (Runs.of(each).mean(each.raw) for each in (self.base, self.other))
            has_ratio = self._nonnegative and one.value > 0 and two.value > 0
            return Difference(_less(two, one), _over(two, one) if has_ratio else None, notices=notices)
        before, after = self.values()
        runs = Runs.of(replace(self.base, rows=pairs.base))
        return Difference(
            runs.mean(after - before),
            _paired_ratio(after, before, runs)
            if self._nonnegative and before.any() and after.any()
            else None,
            len(before),
            runs.chance(after < before),
            runs.chance(after > before),
            notices,
        )

    def values(self) -> tuple[Floats, Floats]:
        """The response in each pair: the base's, and the other's. Refuses unpaired runs."""
        if not (pairs := self.pairs):
            raise Refusal("unpaired", pairs.notices[0].text, pairs.notices[0].remedy)
        return self.base.response.values[pairs.base], self.other.response.values[pairs.other]

    def sample_of_difference(self) -> Sample:
        """Its limit is zero, so that a reversal of its mean is a change in the choice."""
        before, after = self.values()
        return replace(self._sample(after - before, "Difference", self.base.response.unit), limit=0.0)

    def sample_of_ratio(self, floor: float | None = None) -> Sample:
        """Values under a floor count as equal to it, or ratios of negligible results would decide."""
        before, after = self.values()
        if not self._nonnegative:
            raise Refusal("no-ratio", f"“{self.base.response.title}” has negative values, and so no ratio.")
        floor = floor or usual_floor(np.concatenate([before, after])) or 1.0
        sample = self._sample(np.maximum(after, floor) / np.maximum(before, floor), "Ratio")
        if not (held := int((np.minimum(before, after) < floor).sum())):
            return sample
        text = f"In {counted(held, 'pair')} a value under {floor:.3g} counts as {floor:.3g} in the ratio."
        notice = Notice("ratio-floor", text, level="warning" if held > MANY_FLOORED * len(before) else "info")
        return replace(sample, notices=(notice,))

    @property
    def _nonnegative(self) -> bool:
        return bool(min(self.base.raw.min(), self.other.raw.min()) >= 0)

    def _sample(self, values: Floats, name: str, unit: str = "") -> Sample:
        """On the base's rows, with the inputs of both scenarios."""
        base, pairs = self.base, self.pairs

        def placed(by_pair: Floats) -> Floats:
            full = np.full(len(base.response.values), np.nan)
            full[pairs.base] = by_pair
            return full

        response = Column(name, placed(values), unit=unit)
        # Subtraction leaves rounding errors, which no input should be found to explain.
        if np.ptp(values) <= 1e-9 * np.abs(values).max():
            text = f"The {name.lower()} is {values[0]:z.4g} in every pair, so no input drives it."
            raise Refusal("constant-difference", text)
        known = set(base.names)
        own = [
            replace(c, values=placed(c.values[pairs.other])) for c in self.other.inputs if c.name not in known
        ]
        inputs = tuple(column for column in (*base.inputs, *own) if varies(column, pairs.base))
        used = {column.name for column in inputs}
        return replace(
            with_inputs(base, inputs),
            response=response,
            rows=pairs.base,
            history=None,
            left_out=tuple(name for name in (*base.left_out, *base.names) if name not in used),
            limit=None,
            side="upper",
            criterion=MEAN,
            notices=(),
        )

    def _times(self) -> list[Notice]:
        one, two = self.base.history, self.other.history
        if not (one and two) or (one.time_unit == two.time_unit and np.array_equal(one.times, two.times)):
            return []
        spans = (
            f"{name} has {len(h.times):,} from {h.times[0]:g} to {h.times[-1]:g} {h.time_unit}".strip()
            for name, h in zip(self.names, (one, two), strict=True)
        )
        text = "The times do not match: {}, and {}. Each peak is taken over its own times.".format(*spans)
        return [Notice("times-differ", text, "Export both at the same times.", "warning")]


def reversed_shares(difference: Sample) -> dict[str, float]:
    """For each input, the share of its range where the mean difference surely has the other sign; most first.

    It needs no emulator. A range is cut into its levels or its tenths, and all are tested together at 5%.
    """
    from scipy.special import stdtr

    runs, rows = Runs.of(difference), len(difference.rows)
    against = -np.sign(mean(difference.raw, runs.weights)) * difference.raw / np.abs(difference.raw).max()
    inner = difference.clusters.inner if difference.clusters and difference.clusters.kind == "nested" else ()
    names, found = [name for name in difference.names if name not in (*difference.aleatory, *inner)], {}
    for name in names:
        values = difference.values(name)
        if not difference.column(name).levels:
            values = np.floor(SLICES * percentile_ranks(values, runs.weights))
        part = np.unique(values, return_inverse=True)[1]
        mass = np.bincount(part, runs.weights)
        means, count = np.bincount(part, runs.weights * against) / mass, mass * runs.size / rows
        spread = np.sqrt(np.bincount(part, runs.weights * (against - means[part]) ** 2) / mass)
        freedom = np.maximum(count - 1, 1)
        p = stdtr(freedom, -means * np.sqrt(freedom) / np.maximum(spread, 1e-12))
        if (sure := (count >= FEWEST_ROWS) & (p < 0.05 / len(mass) / len(names))).any():
            found[name] = float(mass[sure].sum() / rows)
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _paired_ratio(top: Floats, bottom: Floats, runs: Runs) -> Estimate:
    """As Fieller's: the ratios r for which top - r bottom could have a mean of zero.

    So it holds 1 just where the interval of the difference holds 0.
    """
    from scipy.optimize import brentq

    ratio = mean(top, runs.weights) / mean(bottom, runs.weights)
    top, bottom = top / top.max(), bottom / top.max()

    def end(way: int) -> float:
        def slack(r: float) -> float:
            found = runs.mean(top - r * bottom)
            return found.high if way > 0 else -found.low

        tried = [*ratio * 2.0 ** (way * np.arange(DOUBLINGS)), *[1.0] * (way * (1 - ratio) > 0)]
        tried.sort(reverse=way < 0)
        held = [k for k, r in enumerate(tried) if slack(r) > 0]
        if not held:
            return ratio
        if held[-1] == len(tried) - 1:
            return math.inf if way > 0 else 0.0
        return float(brentq(slack, *tried[held[-1] : held[-1] + 2], xtol=1e-9 * ratio))

    return Estimate(ratio, end(-1), end(1))


def _less(one: Estimate, two: Estimate) -> Estimate:
    value = one.value - two.value
    down = math.hypot(one.value - one.low, two.high - two.value)
    return Estimate(value, value - down, value + math.hypot(one.high - one.value, two.value - two.low))


def _over(one: Estimate, two: Estimate) -> Estimate:
    with np.errstate(divide="ignore", over="ignore"):
        logs = _less(*(Estimate(*np.log([e.value, e.low, e.high]).tolist()) for e in (one, two)))
        return Estimate(*np.exp([logs.value, logs.low, logs.high]).tolist())
