"""What makes up the total? Results that sum to another, and the share of each."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats, Ints, mean
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.compliance import peak_of_mean
from sa_desktop.decisions.statistics import Estimate, Runs, require_random

ROUNDING = 0.01  # of a sum of values that were each written with three digits
CELLS = 2000  # of each result, on which a sum is tried
FEWEST_CELLS = 10  # above zero: fewer could sum by chance
MOST_STARTS = 8  # large results that may be passed over as not being parts
MOST_ALIKE = 300  # results of one unit: all pairs of them are compared
RIVAL_TIMES = 60  # with the highest means, among which the true peak is looked for
RESAMPLES, MOST_SETS = 1000, 2000  # more runs than that are resampled in batches


@dataclass(frozen=True, eq=False)
class Share:
    name: str
    title: str
    mean: Estimate  # at the time of the peak
    share: Estimate
    history: Floats | None  # its mean at each time


@dataclass(frozen=True, eq=False)
class Contributions:
    """The largest share comes first. Without histories, the shares are of the mean."""

    total: Estimate
    shares: tuple[Share, ...]
    runs: int
    time: float | None = None  # of the peak of the total's mean
    history: Floats | None = None  # the total's mean

    @property
    def rest(self) -> float:
        """The share that the contributors leave, which is none if they sum to the total."""
        return 1 - sum(each.share.value for each in self.shares)


def sums(results: Sequence[Column | History]) -> dict[str, tuple[str, ...]]:
    """Each result that is the sum of others in its unit, with those others. None may be negative."""
    alike: dict[object, dict[str, Floats]] = {}
    for each in results:
        times = each.times.tobytes() if isinstance(each, History) else b""
        cells = each.values.flat[np.random.default_rng(0).integers(each.values.size, size=CELLS)]
        if each.values.size <= CELLS:
            cells = each.values.ravel()
        alike.setdefault((each.unit, times), {})[each.name] = np.where(cells >= 0, cells, np.nan)
    found = {}
    for cells_of in alike.values():
        usable = {name: cells for name, cells in cells_of.items() if np.isfinite(cells).mean() > 0.5}
        for name, total in usable.items() if len(usable) <= MOST_ALIKE else ():
            if parts := _parts(total, {other: cells for other, cells in usable.items() if other != name}):
                found[name] = parts
    return found


def _parts(total: Floats, others: Mapping[str, Floats]) -> tuple[str, ...]:
    """Takes away, from the largest down, each result that fits in what is left and brings it nearer zero."""
    levels = np.unique(total[total > 0])
    if len(levels) < FEWEST_CELLS:
        return ()
    last_decimal = min(np.diff(levels).min(), levels[-1] / 1000)
    slack = ROUNDING * total + last_decimal * (len(others) + 1) / 2
    fitting = [name for name, cells in others.items() if not (cells > total + slack).any()]
    if (sum(others[name] for name in fitting) < total - slack).any():
        return ()
    fitting.sort(key=lambda name: -np.nanmean(others[name]))
    for start in range(min(len(fitting) - 1, MOST_STARTS)):
        left, parts = total, list[str]()
        for name in fitting[start:]:
            after = left - others[name]
            if not (after < -slack).any() and np.nansum((np.abs(after) - np.abs(left)) / slack) < 0:
                left, parts = after, [*parts, name]
        checked = np.isfinite(left) & (total > 0)
        if len(parts) > 1 and checked.sum() >= FEWEST_CELLS and not (np.abs(left) > slack).any():
            # A part that is lost in the rounding is known only by its name, as Dose[Pu239] is.
            stems = set(map(_stem, parts))
            slight = [n for n in fitting if {_stem(n)} == stems and not (others[n] > slack).any()]
            return tuple(name for name in others if name in parts or name in slight)
    return ()


def _stem(name: str) -> str:
    return re.split(r"[\W_]", name)[0]


def contributions(sample: Sample, parts: Sequence[Column | History]) -> Contributions:
    """The parts are histories at the total's times if the total is one, and otherwise columns.

    The true peak may be at another time, so a share's interval at this one is widened to that of a bootstrap.
    """
    require_random(sample)
    whole = sample.history
    total = sample.response.values[:, None] if whole is None else whole.values
    values = [_at_times(part, whole) for part in parts]
    known = np.logical_and.reduce([np.isfinite(each[sample.rows]).all(axis=1) for each in values])
    rows = sample.rows[known]
    if len(rows) < 2 or not total[rows].mean(axis=0).max() > 0:
        text = f"“{sample.response.title}” has no mean above zero in the runs that have all its contributors."
        raise Refusal("no-shares", text, "Choose other contributors.")
    runs, total = Runs.of(replace(sample, rows=rows)), total[rows]
    mass = runs.weights / runs.weights.sum()
    means = mass @ total
    peak = int(means.argmax())
    resampled = _resampler(total, np.argsort(-means, kind="stable")[:RIVAL_TIMES], runs)
    shares = []
    for part, own in zip(parts, values, strict=True):
        own = own[rows]
        at, (low, high) = _share(own[:, peak], total[:, peak], runs), resampled(own)
        most = 1.0 if (own <= total * (1 + ROUNDING)).all() else np.inf
        share = Estimate(at.value, min(at.low, low), max(min(max(at.high, high), most), at.value))
        history = None if whole is None else mass @ own
        shares.append(Share(part.name, part.label or part.name, runs.mean(own[:, peak]), share, history))
    shares.sort(key=lambda each: -each.share.value)
    if whole is None:
        return Contributions(runs.mean_with_tail(total[:, 0]), tuple(shares), len(rows))
    highest, time = peak_of_mean(replace(sample, rows=rows), runs)
    return Contributions(highest, tuple(shares), len(rows), time, means)


def _resampler(total: Floats, times: Ints, runs: Runs) -> Callable[[Floats], list[float]]:
    """Gives a part's 95% bootstrap interval (Efron, 1979), with the peak found afresh among these times."""
    random = np.random.default_rng(0)
    sets = min(int(runs.cluster.max()) + 1, MOST_SETS)
    batch = random.permutation(runs.cluster.max() + 1)[runs.cluster] % sets
    counts = random.multinomial(sets, np.full(sets, 1 / sets), RESAMPLES).astype(float)

    def totals(values: Floats) -> Floats:
        return counts @ np.array([np.bincount(batch, runs.weights * values[:, t], sets) for t in times]).T

    whole = totals(total)
    some = np.flatnonzero(whole.max(axis=1) > 0)
    at = some, whole[some].argmax(axis=1)
    return lambda part: np.quantile(totals(part)[at] / whole[at], [0.025, 0.975]).tolist()


def _share(top: Floats, bottom: Floats, runs: Runs) -> Estimate:
    """The interval is that of the mean residual, as for a survey's ratio estimator (Cochran, 1977)."""
    scale = mean(bottom, runs.weights)
    ratio = mean(top, runs.weights) / scale
    error = runs.mean((top - ratio * bottom) / scale)
    low = ratio + min(error.low, 0)
    return Estimate(
        ratio, max(low, 0.0) if min(top.min(), bottom.min()) >= 0 else low, ratio + max(error.high, 0)
    )


def _at_times(part: Column | History, total: History | None) -> Floats:
    if isinstance(part, Column) and total is None:
        return part.values[:, None]
    if isinstance(part, History) and total is not None and np.isin(total.times, part.times).all():
        same = len(part.times) == len(total.times)
        return part.values if same else part.values[:, np.searchsorted(part.times, total.times)]
    text = f"“{part.name}” is not given at the same times as its total, so it has no share of it."
    raise Refusal("times-differ", text, "Export the total and its contributors at the same times.")
