"""Estimates as they read in a sentence and stand in a table."""

import math

from sa_desktop.blocks.tables import Field, Format, Precise, digits_between
from sa_desktop.decisions.statistics import Estimate
from sa_desktop.views.wording import number, percent


def amount(estimate: Estimate, unit: str = "") -> str:
    """As "0.036 mSv/yr (95% interval 0.033 to 0.040)"."""
    digits = _digits(estimate)
    low, high = (
        number(e, "", digits) if math.isfinite(e) else "no bound" for e in (estimate.low, estimate.high)
    )
    return f"{number(estimate.value, unit, digits)} (95% interval {low} to {high})"


def portion(estimate: Estimate) -> str:
    """As "47% (43% to 52%)"."""
    return f"{percent(estimate.value)} ({percent(estimate.low)} to {percent(estimate.high)})"


def estimate_fields(heading: str, format: Format, help: str, printed: bool = True) -> tuple[Field, ...]:
    """A column, and the two for its interval."""
    ends = (
        Field(end, format, f"An end of the 95% interval on “{heading}”.", printed) for end in ("Low", "High")
    )
    return Field(heading, format, help), *ends


def cells(estimate: Estimate | None) -> tuple[float | None, ...]:
    """An end that the runs are too few to bound is empty."""
    if estimate is None:
        return (None,) * 3
    values = estimate.value, estimate.low, estimate.high
    return tuple(Precise(value, _digits(estimate)) if math.isfinite(value) else None for value in values)


def _digits(estimate: Estimate) -> int:
    return digits_between(estimate.low, estimate.high)
