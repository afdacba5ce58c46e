"""How the rows of a recognized design stand to each other. Rows are positions in the whole columns."""

from dataclasses import dataclass
from typing import Literal

from sa_desktop.core.arrays import Ints

Factors = tuple[tuple[int, ...], ...]  # the inputs that move together, by position


@dataclass(frozen=True)
class Moves:
    """Steps in one factor, from a `start` row to an `end` row. A failed run spoils its `block`."""

    kind: Literal["oat", "pairs", "derivative", "morris"]
    factors: Factors
    start: Ints
    end: Ints
    factor: Ints
    block: Ints
    planned: int  # blocks, with those that lack rows


@dataclass(frozen=True)
class Blocks:
    """Each of `rows` is A, A with each factor from B, B with each from A if there are `pairs`, and B."""

    factors: Factors
    rows: Ints
    pairs: bool
    planned: int
    kind: Literal["sobol"] = "sobol"


@dataclass(frozen=True)
class Curves:
    """Each of `rows` is the search curve of the factor in that place."""

    factors: Factors
    rows: Ints
    harmonics: int
    kind: Literal["fast"] = "fast"


Design = Moves | Blocks | Curves

TITLES = {
    "oat": "one-at-a-time",
    "pairs": "one-at-a-time",
    "derivative": "derivative",
    "morris": "Morris",
    "fast": "FAST",
    "sobol": "Sobol",
}
