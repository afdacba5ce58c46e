"""Does it comply? The verdict comes from the realizations alone, so any method's result will do."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.limits import Limit
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.more_runs import runs_to_settle
from sa_desktop.decisions.statistics import ONE_SIDED, TWO_SIDED, Estimate, Intervals, Runs, require_random

Verdict = Literal["meets", "fails", "too-close"]

_RIVAL_TIMES = 30  # the times, besides the peak's own, at which the true peak is looked for


@record("compliance")
class Compliance:
    """A row of the compliance table. Figures are in the response's units, or chances for that criterion."""

    limit: Limit
    estimate: Estimate  # of the criterion
    bound: float  # the one-sided 95% confidence limit on the failing side; infinite with too few runs
    verdict: Verdict  # "meets" and "fails" are each said with 95% confidence
    time: float | None  # of the peak of the mean, for that criterion
    replicates: dict[str, float]  # the criterion in each replicate alone
    more_runs: int | None  # that would probably settle it: 0 if it is settled, None if no practical number

    @property
    def margin(self) -> float:
        """How far the value is on the safe side of `limit.threshold`."""
        return self.limit.sign * (self.limit.threshold - self.estimate.value)


def compliance(result: Result, limit: Limit) -> Compliance:
    """Refuses a one-at-a-time or Morris design, and the peak of the mean where there is no history."""
    require_random(result.sample)
    sample, runs = result.sample, Runs.of(result.sample)
    estimate, bounds = map(intervals_of(sample, runs, limit), (TWO_SIDED, ONE_SIDED))
    verdict = verdict_of(bounds, limit)
    return Compliance(
        limit,
        estimate,
        bounds.high if limit.sign > 0 else bounds.low,
        verdict,
        _peak(sample, runs, limit.sign)[1] if limit.criterion.kind == "peak" else None,
        {name: criterion_of(sample, own, limit).value for name, own in _replicates(sample, runs).items()},
        runs_to_settle(sample, limit, bounds) if verdict == "too-close" else 0,
    )


def criterion_of(sample: Sample, runs: Runs, limit: Limit, confidence: float = TWO_SIDED) -> Estimate:
    return intervals_of(sample, runs, limit)(confidence)


def intervals_of(sample: Sample, runs: Runs, limit: Limit) -> Intervals:
    """Of the limit's criterion."""
    match limit.criterion.kind:
        case "percentile":
            return partial(runs.percentile, sample.raw, limit.criterion.share)
        case "chance":
            return partial(runs.chance, limit.beyond(sample.raw))
        case "peak":
            return _peak(sample, runs, limit.sign)[0]
    return runs.intervals_with_tail(sample.raw)


def verdict_of(bounds: Estimate, limit: Limit) -> Verdict:
    """From the two one-sided 95% confidence limits."""
    best, worst = sorted(limit.sign * (end - limit.threshold) for end in (bounds.low, bounds.high))
    return "meets" if worst <= 0 else "fails" if best > 0 else "too-close"


def peak_of_mean(sample: Sample, runs: Runs, sign: int = 1) -> tuple[Estimate, float]:
    """The peak of the mean history and its time, or with a `sign` of -1 its lowest point."""
    intervals, time = _peak(sample, runs, sign)
    return intervals(TWO_SIDED), time


def _peak(sample: Sample, runs: Runs, sign: int) -> tuple[Intervals, float]:
    """The true peak may be at another time, so the outer end is the furthest of any time's interval."""
    times, values = histories(sample)
    shares = runs.weights / runs.weights.sum()
    means = shares @ values
    peak, unit = int(np.argmax(sign * means)), np.ptp(values) or 1.0
    reach = sign * means + 3 * unit * np.sqrt(shares**2 @ ((values - means) / unit) ** 2)
    tried = dict.fromkeys([peak, *np.argsort(-reach)[:_RIVAL_TIMES].tolist()])
    by_time = [runs.intervals_with_tail(values[:, t].copy()) for t in tried]

    def interval(confidence: float) -> Estimate:
        found = [intervals(confidence) for intervals in by_time]
        low = found[0].low if sign > 0 else min(each.low for each in found)
        high = found[0].high if sign < 0 else max(each.high for each in found)
        return Estimate(found[0].value, low, high)

    return interval, float(times[peak])


def histories(sample: Sample) -> tuple[Floats, Floats]:
    """The times, and the rows in use by those times."""
    if sample.history is None:
        raise Refusal(
            "no-history",
            f"“{sample.response.title}” has no time history, so it has no peak of the mean.",
            "Choose another criterion, or import its history.",
        )
    if not np.isfinite(values := sample.history.values[sample.rows]).all():
        raise Refusal(
            "ragged-history",
            f"Some histories of “{sample.response.title}” lack some times, so their mean is not known there.",
            "Choose another criterion, or export every realization at the same times.",
        )
    return sample.history.times, values


def _replicates(sample: Sample, runs: Runs) -> dict[str, Runs]:
    if sample.replicate is None:
        return {}
    level = sample.replicate.values[sample.rows]
    weights = {name: runs.weights * (level == k) for k, name in enumerate(sample.replicate.levels)}
    return {name: replace(runs, weights=own) for name, own in weights.items() if own.any()}
