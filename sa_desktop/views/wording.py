"""Numbers, names and lists as they read in a sentence."""

from sa_desktop.blocks.tables import significant
from sa_desktop.core.results import Result
from sa_desktop.tables.wording import counted, listed

__all__ = ["counted", "has_products", "listed", "number", "percent", "span", "subject", "survivors_only"]


def number(value: float, unit: str = "", digits: int = 3) -> str:
    rounded = float(f"{value:.{digits}g}")
    text = f"{rounded:,.10g}" if 1e3 <= abs(rounded) < 1e6 else significant(value, digits)
    return f"{text} {unit}".strip()


def span(start: float, end: float, unit: str = "", word: str = "to") -> str:
    """Two values, with the digits that it takes to tell them apart."""
    gap = abs(end - start)
    digits = next((d for d in range(3, 10) if gap >= max(abs(start), abs(end)) * 10 ** (1.5 - d)), 3)
    return f"{number(start, '', digits)} {word} {number(end, unit, digits)}"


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
