"""Formatting of counts, lists, numbers and names for messages."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain
from itertools import count as counting


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 12, total: int | None = None) -> str:
    """The first few of `total` items, as "a, b and 3 more"."""
    shown = list(items[:most])
    if (rest := (total or len(items)) - len(shown)) > 0:
        shown.append(f"{rest:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted(names: Iterable[str], most: int = 12) -> str:
    return listed([f"“{name}”" for name in names], most)


def spelled(number: float) -> str:
    """The shortest text that reads back as this number; whole numbers have no point."""
    return repr(float(number) + 0.0).removesuffix(".0")


def free_name(name: str, taken: Container[str], numbered: str = "{} ({})") -> str:
    """The name, numbered if it is taken."""
    others = (numbered.format(name, number) for number in counting(2))
    return next(each for each in chain([name], others) if each not in taken)
