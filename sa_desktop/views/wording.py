"""Numbers, names and lists as they read in a sentence."""

from collections.abc import Sequence

from sa_desktop.core.results import Result


def number(value: float, unit: str = "", digits: int = 3) -> str:
    rounded = float(f"{value:.{digits}g}")
    text = f"{rounded:,.10g}" if 1e3 <= abs(rounded) < 1e6 else f"{value:z.{digits}g}"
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


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} others"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def subject(result: Result) -> str:
    """The response and its scale, as every caption names them."""
    terms = [str(result.sample.scale), *["provisional"] * result.provisional]
    return f"{result.sample.response.title} ({', '.join(terms)})"
