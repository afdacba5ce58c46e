"""A limit on a response, and the statistic that must respect it."""

from __future__ import annotations

import math
import re
from typing import Literal

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record

Side = Literal["upper", "lower"]

_NUMBER = r"(\d*\.?\d+(?:e-?\d+)?)"


@record("criterion")
class Criterion:
    """`share` is a percentile's level, or the greatest allowed chance of being beyond the limit.

    "peak" is the peak of the mean history or, under a lower limit, its lowest point.
    """

    kind: Literal["mean", "percentile", "chance", "peak"] = "mean"
    share: float = 0.0

    @classmethod
    def parse(cls, text: str) -> Criterion:
        """From "mean", "median", "p95", "95th percentile", "chance 5%", "chance 0.05" or "peak-of-mean"."""
        plain = re.sub(r"[\s_:=]|(?<!\de)-(?![\d.])|\bthe\b", "", str(text).lower())
        if plain == "mean":
            return cls()
        if plain in ("peak", "peakofmean"):
            return cls("peak")
        if plain == "median":
            return cls("percentile", 0.5)
        criterion = cls()
        if found := re.fullmatch(rf"p{_NUMBER}|{_NUMBER}(?:st|nd|rd|th)?percentile", plain):
            criterion = cls("percentile", float(found[1] or found[2]) / 100)
        elif found := re.fullmatch(rf"chance{_NUMBER}(%?)", plain):
            criterion = cls("chance", float(found[1]) / (100 if found[2] else 1))
        if not 0 < criterion.share < 1:
            raise Refusal(
                "bad-criterion",
                f"There is no criterion “{text}”.",
                "Give mean, median, a percentile such as p95, a greatest chance such as “chance 5%”, "
                "or peak-of-mean.",
            )
        return criterion

    def __str__(self) -> str:
        """Short text that `parse` reads back."""
        match self.kind:
            case "percentile":
                return "median" if self.share == 0.5 else f"p{100 * self.share:02.10g}"
            case "chance":
                return f"chance {100 * self.share:.10g}%"
        return "peak-of-mean" if self.kind == "peak" else "mean"


MEAN = Criterion()


@record("limit")
class Limit:
    """`value` is in the response's own units. A response that equals it is not beyond it."""

    value: float
    side: Side = "upper"
    criterion: Criterion = MEAN

    def __post_init__(self) -> None:
        checked_side(self.side)
        if not math.isfinite(self.value):
            raise Refusal("bad-limit", f"A limit cannot be {self.value}.", "Give a number.")

    def __str__(self) -> str:
        return f"{self.side} {float(self.value)!r} {self.criterion}"

    def beyond(self, values: Floats) -> Flags:
        return values > self.value if self.side == "upper" else values < self.value

    @property
    def threshold(self) -> float:
        """What the criterion's value is compared with: the limit, or the greatest allowed chance."""
        return self.criterion.share if self.criterion.kind == "chance" else self.value

    @property
    def sign(self) -> int:
        """1 where a higher value of the criterion is worse, and -1 where a lower one is."""
        return 1 if self.side == "upper" or self.criterion.kind == "chance" else -1


def checked_side(side: str) -> Side:
    if side not in ("upper", "lower"):
        raise Refusal("bad-side", f"A limit has no side “{side}”.", "Choose upper or lower.")
    return "upper" if side == "upper" else "lower"
