"""A trial is one analysis of a case, and its answers compare the result with what is known."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from sa_desktop.answers.cases import Case, Drawn
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.core.scales import ScaleName
from sa_desktop.core.settings import Value
from sa_desktop.designs.plans import LatinHypercube, Plan

EXACT = 1e-8  # rounding alone
NORMAL_95 = 1.959964  # apart from the methods' own, so that a change to theirs is caught
SMALL, LARGE = LatinHypercube(500), LatinHypercube(5000)
Measure = Literal["absolute", "relative", "shortfall"]


@dataclass(frozen=True)
class Answer:
    """`quantity` is a statistic's key or a title. A known value of NaN must be found as NaN.

    A relative error is a share of the known value. A shortfall is too, but counts only values under it.
    """

    quantity: str
    found: ArrayLike
    known: ArrayLike
    tolerance: float
    measure: Measure = "absolute"
    by_input: bool = False  # whether there is a value for each input, in the sample's order

    @property
    def error(self) -> float:
        """The largest over the values. NaN, which fails, where one is missing."""
        found, known = np.asarray(self.found, float), np.asarray(self.known, float)
        if not found.size or (known.ndim and found.shape != known.shape):
            return np.nan
        errors = np.maximum(known - found, 0) if self.measure == "shortfall" else np.abs(found - known)
        if self.measure != "absolute":
            errors = errors / np.maximum(np.abs(known), np.finfo(float).tiny)
        return float(np.where(np.isnan(known) & np.isnan(found), 0, errors).max())


@dataclass(frozen=True)
class Trial:
    """`method` is left empty by a method that declares its own trials."""

    case: Case
    plan: Plan | Drawn
    answers: Callable[[Result], Iterable[Answer]]
    settings: Mapping[str, Value] = field(default_factory=dict)
    scale: ScaleName = "raw"
    floor: float | None = None
    method: str = ""


def column(result: Result, key: str) -> Floats:
    """A statistic of every input, in the sample's order."""
    ranking = result.ranking
    return np.array([ranking.values[key][ranking.names.index(name)] for name in result.sample.names], float)


def statistics(result: Result, tolerance: float, **known: ArrayLike) -> Iterator[Answer]:
    """An answer for each statistic, from its known value for every input."""
    for key, values in known.items():
        yield Answer(key, column(result, key), values, tolerance, by_input=True)


def expecting(tolerance: float, **known: ArrayLike) -> Callable[[Result], Iterator[Answer]]:
    """The answers of a trial that checks only statistics, all at one tolerance."""
    return lambda result: statistics(result, tolerance, **known)


def margins(result: Result, key: str, errors: Floats, tolerance: float) -> Iterator[Answer]:
    """Each end of a 95% interval must lie 1.96 known standard errors from the estimate.

    Inputs with no error are passed over.
    """
    known = NORMAL_95 * errors[errors > 0]
    for end, side in (("low", -1), ("high", 1)):
        reach = side * (column(result, f"{key}_{end}") - column(result, key))[errors > 0]
        yield Answer(f"{key}_{end}", reach, known, tolerance, "relative")
