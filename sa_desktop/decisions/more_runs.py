"""How many more runs? Intervals shrink with the root of the number of runs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

from sa_desktop.core.arrays import NORMAL_95
from sa_desktop.core.limits import Limit
from sa_desktop.core.notices import Refusal
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.statistics import NORMAL_90, ONE_SIDED, Estimate, Runs

_PROBABLY = 0.84  # the normal score of an 80% chance of success, if today's estimate is the truth
_MOST_RUNS = 1_000_000
_LEADING = 3


@dataclass(frozen=True)
class Separation:
    """Two neighbours in the ranking, and the further runs that would probably show which of them leads."""

    names: tuple[str, str]
    more_runs: int | None  # 0 if their order is clear already, None if no practical number would do


def runs_to_separate(result: Result) -> tuple[Separation, ...]:
    """For each of the three leading entries and the next. Refuses a ranking that has no intervals."""
    ranking, rows = result.ranking, result.rows_used
    if f"{ranking.by}_low" not in ranking.values:
        raise Refusal(
            "no-intervals",
            "This method gives no intervals, from which to tell how many runs would separate the inputs.",
            "Choose a method that does, such as auto.",
        )
    values, lows, highs = (ranking.values[ranking.by + end] for end in ("", "_low", "_high"))
    leads, found = getattr(result.findings.detail, "leads", None), []
    for a, b in pairwise(range(min(len(ranking.significant), _LEADING + 1))):
        # The upper end of an index also holds what the fit leaves unexplained, which is no sampling error.
        margin = math.hypot(*(min(values[j] - lows[j], highs[j] - values[j]) for j in (a, b)))
        gap = abs(values[a]) - abs(values[b])
        clear = gap > margin if leads is None else leads[a, b]
        more = 0 if clear else further_runs(rows, _growth(max(margin, gap), gap, NORMAL_95))
        found.append(Separation((ranking.names[a], ranking.names[b]), more))
    return tuple(found)


def runs_to_settle(sample: Sample, limit: Limit, bounds: Estimate) -> int | None:
    """The further runs for a verdict that is too close to tell, given its one-sided confidence limits."""
    criterion, rows = limit.criterion, len(sample.rows)
    if criterion.kind in ("mean", "peak"):
        gap = limit.value - bounds.value
        margin = bounds.high - bounds.value if gap > 0 else bounds.value - bounds.low
        return further_runs(rows, _growth(margin, abs(gap), NORMAL_90))
    # A percentile meets its limit just where the chance beyond the limit is small enough.
    upper_percentile = criterion.kind == "percentile" and limit.side == "upper"
    allowed = 1 - criterion.share if upper_percentile else criterion.share
    runs, beyond = Runs.of(sample), limit.beyond(sample.raw)
    if not (gap := abs((found := runs.chance(beyond).value) - allowed)):
        return None
    reach = NORMAL_90 * math.sqrt(allowed * (1 - allowed)) + _PROBABLY * math.sqrt(found * (1 - found))
    wilks = math.log(1 - ONE_SIDED) / math.log(1 - allowed)  # the fewest that suffice if none is beyond
    needed = max((reach / gap) ** 2 + 1 / gap, wilks) if found else wilks
    return further_runs(rows, needed / runs.size_for(beyond))


def _growth(margin: float, gap: float, score: float) -> float:
    """By what factor the runs must grow for a margin of `score` standard errors to fall within the gap."""
    return (margin / gap * (1 + _PROBABLY / score)) ** 2 if gap > 1e-6 * margin else math.inf


def further_runs(rows: int, growth: float) -> int | None:
    """To make the runs so many times as many, rounded up to two figures."""
    if not (more := max(rows * (growth - 1), 1)) <= _MOST_RUNS:
        return None
    step = 10 ** max(int(math.log10(more)) - 1, 0)
    return math.ceil(more / step) * step
