"""Statistics of the realizations alone, with intervals that allow for skew, weights and dependent rows.

Mean: Hall (1992), "On the removal of skewness by transformation", on the totals of the independent sets.
We add Satterthwaite's degrees of freedom, since a long tail also makes the standard error uncertain.
A sample that misses the far tail still gives too low an upper end, so we also extrapolate that tail.
Chance: Clopper and Pearson's interval at the effective size, after Korn and Graubard (1998).
Percentile: the order statistics of Wilks (1941) at the effective size, after Woodruff (1952).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size, mean, quantiles
from sa_desktop.core.limits import Limit
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.designs.layouts import TITLES, Blocks, Moves
from sa_desktop.designs.recognition import recognize

TWO_SIDED, ONE_SIDED = 0.975, 0.95  # the confidence of each end, for 95% in all
NORMAL_90 = 1.645  # the normal score of the one-sided confidence
PERCENTILES = {"p05": 0.05, "p50": 0.5, "p95": 0.95, "p99": 0.99}
_FEWEST_IN_TAIL = 4
_WIDEST_TAIL = 3.0  # in natural logarithms: a wider spread marks the onset of a release, not its tail


@record("estimate")
class Estimate:
    """A value with its 95% interval. An end is infinite where the runs are too few to bound it."""

    value: float
    low: float
    high: float


Intervals = Callable[[float], Estimate]  # of one statistic, at any confidence, with its sums taken once


@dataclass(frozen=True)
class Runs:
    """How much each realization counts, and its independent set. `confidence` is that of each end."""

    weights: Floats
    cluster: Ints
    crossing: Ints | None = None  # a second loop that all the sets share

    @classmethod
    def of(cls, sample: Sample) -> Runs:
        weights = np.ones(len(sample.rows)) if (given := sample.weights) is None else given
        return cls(weights, _independent_sets(sample), sample.crossing)

    def among(self, rows: Flags) -> Runs:
        return Runs(
            self.weights[rows], self.cluster[rows], None if self.crossing is None else self.crossing[rows]
        )

    @cached_property
    def size(self) -> float:
        """The effective number of independent sets."""
        return effective_size(self.totals(np.ones(len(self.weights))))

    def mean(self, values: Floats, confidence: float = TWO_SIDED) -> Estimate:
        return self.intervals_of_mean(values)(confidence)

    def mean_with_tail(self, values: Floats, confidence: float = TWO_SIDED) -> Estimate:
        return self.intervals_with_tail(values)(confidence)

    def intervals_of_mean(self, values: Floats) -> Intervals:
        from scipy.special import stdtrit

        centre = mean(values, self.weights)
        if self._sets < 2:
            return lambda _: Estimate(centre, -math.inf, math.inf)
        totals = self.errors(values - centre)
        if not (reach := np.abs(totals).max()):
            return lambda _: Estimate(centre, centre, centre)
        squares = np.square(scaled := totals / reach)
        second, third, fourth = float(squares.sum()), float(squares @ scaled), float(squares @ squares)
        error = reach * math.sqrt(second * self._sets / (self._sets - 1))
        freedom = min(2 / max(fourth / second**2 - 1 / self._sets, 1e-12), self._sets - 1)
        skew, least = third / second**1.5, 0 if values.min() >= 0 else -math.inf

        def interval(confidence: float) -> Estimate:
            t = stdtrit(freedom, confidence) * np.array([1, -1])
            if abs(skew) > 1e-6:
                t = 3 * (np.cbrt(1 + skew * (t - skew / 6)) - 1) / skew
            low, high = centre - error * t
            return Estimate(centre, float(max(low, least)), float(high))

        return interval

    def intervals_with_tail(self, values: Floats) -> Intervals:
        """The upper end is also at least that of a log-normal tail, fitted to the √n highest values.

        Where some values are negative the tail counts from the lowest: one that starts just above zero
        would otherwise seem to span decades.
        """
        from scipy.special import ndtr, ndtri

        plain, level = self.intervals_of_mean(values), 1 - self.size**-0.5 - 1e-9
        start = float(np.quantile(values, max(level, 0), weights=self.weights, method="inverted_cdf"))
        top, origin = (values > start) & (self.weights > 0), min(float(values.min()), 0)
        if start <= 0 or not _FEWEST_IN_TAIL <= len(np.unique(values[top])) < len(values) / 2:
            return plain
        share = mean(top.astype(float), self.weights)
        z = -ndtri(share)
        excess = mean(np.log(values[top] - origin) - math.log(start - origin), self.weights[top])
        sigma = excess / (math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / share - z)

        def tail_mean(score: float) -> float:
            # The excesses of a normal tail vary by about 0.9 of their mean.
            spread = min(sigma * (1 + 0.9 * score / (share * self.size) ** 0.5), _WIDEST_TAIL)
            growth = np.exp(spread**2 / 2 - spread * z) * ndtr(spread - z) / share
            return float(origin + (start - origin) * growth)

        tail = tail_mean(0)
        with_level_tail = self.intervals_of_mean(np.where(top, tail, values))

        def interval(confidence: float) -> Estimate:
            own, levelled, wider = (
                plain(confidence),
                with_level_tail(confidence),
                tail_mean(ndtri(confidence)),
            )
            high = levelled.value + math.hypot(levelled.high - levelled.value, share * (wider - tail))
            return Estimate(own.value, own.low, max(own.high, high))

        return interval

    def chance(self, flags: Flags, confidence: float = TWO_SIDED) -> Estimate:
        from scipy.special import betaincinv

        share, size = mean(flags.astype(float), self.weights), self.size_for(flags)
        hits, misses = share * size, (1 - share) * size
        low = betaincinv(hits, misses + 1, 1 - confidence) if hits > 0 else 0
        high = betaincinv(hits + 1, misses, confidence) if misses > 0 else 1
        return Estimate(share, float(low), float(high))

    def percentile(self, values: Floats, share: float, confidence: float = TWO_SIDED) -> Estimate:
        from scipy.special import bdtrik

        value = float(quantiles(values, share, self.weights))
        size = max(int(self.size_for(values > value if share >= 0.5 else values < value) + 1e-6), 1)

        def above(signed: Floats, level: float) -> float:
            if (rank := math.ceil(bdtrik(confidence, size, level)) + 1) > size:
                return math.inf
            order = np.argsort(signed)
            below = np.cumsum(self.weights[order]) / self.weights.sum()
            return float(signed[order[np.searchsorted(below, rank / size - 1e-9)]])

        return Estimate(value, min(-above(-values, 1 - share), value), max(above(values, share), value))

    def size_for(self, flags: Flags) -> float:
        """The number of plain, independent runs that would measure this chance as well."""
        from scipy.special import stdtrit

        share = mean(flags.astype(float), self.weights)
        if not 1e-12 < share < 1 - 1e-12 or self._sets < 2:
            return self.size
        spread = float((self.errors(flags - share) ** 2).sum())
        few_sets = (stdtrit(len(flags) - 1, TWO_SIDED) / stdtrit(self._sets - 1, TWO_SIDED)) ** 2
        # No set of runs counts for more than its rows would if they were independent.
        apart = float(((self.weights * (flags - share)) ** 2).sum() / self.weights.sum() ** 2)
        return share * (1 - share) / max(spread / few_sets, apart)

    @cached_property
    def _sets(self) -> int:
        loops = (labels for labels in (self.cluster, self.crossing) if labels is not None)
        return min(int(np.count_nonzero(np.bincount(labels, self.weights))) for labels in loops)

    def totals(self, values: Floats) -> Floats:
        """What each independent set adds to the mean of these values."""
        return np.bincount(self.cluster, self.weights * values) / self.weights.sum()

    def errors(self, departures: Floats) -> Floats:
        """The independent parts of a mean's error. Each of two crossed loops adds its own (Owen, 2007)."""
        if self.crossing is None:
            return self.totals(departures)
        return np.append(self.totals(departures), Runs(self.weights, self.crossing).totals(departures))


def statistics(result: Result, limit: Limit | None = None) -> dict[str, Estimate]:
    """The "mean", "p05", "p50", "p95" and "p99" and, with a limit, the chance beyond it: "exceedance".

    They are in the response's own units whatever the result's scale, and need no emulator.
    Refuses the runs of a one-at-a-time or Morris design.
    """
    require_random(result.sample)
    return statistics_of(result.sample.raw, Runs.of(result.sample), limit)


def statistics_of(values: Floats, runs: Runs, limit: Limit | None) -> dict[str, Estimate]:
    found = {"mean": runs.mean_with_tail(values)}
    found |= {name: runs.percentile(values, share) for name, share in PERCENTILES.items()}
    return found | ({"exceedance": runs.chance(limit.beyond(values))} if limit else {})


def with_interval(name: str, estimate: Estimate | None) -> dict[str, float]:
    """Under the name, and that name with "_low" and "_high". NaN where there is no estimate."""
    ends = (estimate.value, estimate.low, estimate.high) if estimate else (math.nan,) * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), ends, strict=True))


def require_random(sample: Sample) -> None:
    if (design := _design(sample)) and design.kind in ("oat", "pairs", "morris"):
        raise Refusal(
            "not-random",
            f"The runs of a {TITLES[design.kind]} design do not follow the inputs' distributions, so they "
            f"do not show the distribution of “{sample.response.title}”.",
            "Run a random or Latin hypercube sample.",
        )


_design = lru_cache(maxsize=4)(recognize)


def _independent_sets(sample: Sample) -> Ints:
    """The sample's own or, in a design, each block of runs that share their base points."""
    labels = np.arange(len(sample.response.values))
    match _design(sample):
        case Blocks(rows=rows):
            labels[rows] = rows[:, :1]
        case Moves(kind="derivative", start=start, end=end):
            labels[end] = start
        case _:
            return sample.cluster
    return np.unique(labels[sample.rows], return_inverse=True)[1]
