"""What methods declare about themselves, for the layers that cannot import them.

`methods.registry` enters a method here when it is first used, which is before any result of it exists.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from sa_desktop.core.arrays import Array, Floats


@dataclass(frozen=True)
class Statistic:
    """A number that a method gives for each input. `help` is its tooltip."""

    heading: str
    format: Literal["text", "count", "index", "number", "p"]
    help: str
    zero_if_unused: bool = True  # False where a zero would be a finding, as for a p value
    like_variance: bool = False  # otherwise it grows like a standard deviation, and is squared to compare


@dataclass(frozen=True)
class Traits:
    """What the comparison of methods needs to explain a disagreement."""

    default_emulator: bool = False  # its results on an emulator all come from the same one
    linear: bool = False  # sees only a steady rise or fall
    rank_based: bool = False  # uses only the order of the response's values
    local: bool = False  # looks around one base point only
    effect_sizes: Callable[[Mapping[str, Array]], Floats] | None = None  # where the headline is biased


STATISTICS: dict[str, Statistic] = {}
TRAITS: dict[str, Traits] = {}


def declare(statistics: Mapping[str, Statistic]) -> None:
    for key, statistic in statistics.items():
        if STATISTICS.setdefault(key, statistic) != statistic:
            raise TypeError(f"Two statistics are named {key}")
