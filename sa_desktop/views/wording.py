"""Numbers, names and lists as they read in a sentence."""

import numpy as np

from sa_desktop.blocks.tables import digits_between, significant
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.tables.wording import counted, listed

__all__ = [
    "counted",
    "digits_for",
    "has_products",
    "listed",
    "number",
    "ordinal",
    "percent",
    "span",
    "subject",
    "survivors_only",
]


def number(value: float, unit: str = "", digits: int = 3) -> str:
    return f"{significant(value, digits)} {unit}".strip()


def digits_for(values: Floats) -> int:
    """The digits that a quantity's spread needs: those that tell its median from its 95th percentile."""
    low, median, high = np.quantile(values, (0, 0.5, 0.95)).tolist()
    return digits_between(median, high) if high > median else digits_between(low, float(values.max()))


def span(start: float, end: float, unit: str = "", word: str = "to") -> str:
    """Two values, with the digits that it takes to tell them apart."""
    digits = digits_between(start, end)
    return f"{number(start, '', digits)} {word} {number(end, unit, digits)}"


def ordinal(place: float) -> str:
    """Such as "1st", "12th" or "99.9th"."""
    text = f"{place:.10g}"
    plain = "." in text or text[-2:-1] == "1"
    return text + ("th" if plain else {"1": "st", "2": "nd", "3": "rd"}.get(text[-1], "th"))


def percent(share: float) -> str:
    """Never rounded to none or all, unless it is."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.99 < share < 1 else f"{share:z.0%}"


def survivors_only(result: Result) -> bool:
    """Whether runs failed in a way that depends on an input."""
    return any(notice.code == "among-successful-runs" for notice in result.sample.notices)


def has_products(result: Result) -> bool:
    """Whether a regression has square or pair terms, so that its effects are sizes with no direction."""
    return bool(result.settings.get("squares") or result.settings.get("pairs"))


def subject(result: Result) -> str:
    """The response and its scale, as every caption names them."""
    terms = [str(result.sample.scale), *["provisional"] * result.provisional]
    terms += ["among successful runs"] * survivors_only(result)
    return f"{result.sample.response.title} ({', '.join(terms)})"
