"""A limit in words. Every phrase follows the side that fails."""

import math

from sa_desktop.blocks.tables import Format, digits_between
from sa_desktop.core.arrays import mean
from sa_desktop.core.limits import Limit
from sa_desktop.core.sample import Sample
from sa_desktop.views.wording import number, ordinal, percent

BEYOND = {"upper": "above", "lower": "below"}
CHANCE = {"upper": "Chance of exceeding", "lower": "Chance of falling below"}
CURVE = {"upper": "Exceedance curve", "lower": "Shortfall curve"}
EXTREME = {"upper": "highest", "lower": "lowest"}


def criterion_name(limit: Limit) -> str:
    """As it reads after "the"."""
    match limit.criterion.kind:
        case "percentile":
            share = limit.criterion.share
            return "median" if share == 0.5 else f"{ordinal(100 * share)} percentile"
        case "chance":
            return f"chance of being {BEYOND[limit.side]} the limit"
        case "peak":
            return "peak of the mean" if limit.side == "upper" else "lowest point of the mean"
    return "mean"


def criterion_format(limit: Limit | None) -> Format:
    return "percent" if limit and limit.criterion.kind == "chance" else "number"


def threshold_name(limit: Limit, unit: str) -> str:
    """What the criterion is compared with."""
    if limit.criterion.kind == "chance":
        return f"the allowed {100 * limit.threshold:.10g}%"
    return f"the {limit.side} limit of {number(limit.value, unit, 6)}"


def digits_beside(value: float, limit: Limit) -> int:
    """Enough that a criterion's value never reads as its threshold, or as across it."""
    return digits_between(value, limit.threshold) if math.isfinite(value) else 3


def reading(value: float, limit: Limit, unit: str = "") -> str:
    """A value of the criterion."""
    digits = digits_beside(value, limit)
    if limit.criterion.kind == "chance":
        return f"{number(100 * value, '', digits)}%"
    return number(value, unit, digits)


def share_beyond(sample: Sample, value: float) -> float:
    return mean(Limit(value, sample.side).beyond(sample.raw).astype(float), sample.weights)


def beyond_limit(sample: Sample) -> list[str]:
    """A sentence, if there is a limit."""
    if sample.limit is None:
        return []
    share, limit = share_beyond(sample, sample.limit), number(sample.limit, sample.response.unit, 6)
    among, upper = "the realizations" + ", by weight" * (sample.weight is not None), sample.side == "upper"
    if not share:
        return [f"No realization {'exceeds' if upper else 'falls below'} the limit of {limit}."]
    if upper:
        return [f"The limit of {limit} is exceeded in {percent(share)} of {among}."]
    return [f"Of {among}, {percent(share)} fall below the limit of {limit}."]
