"""The distributions of a plan's inputs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sa_desktop.core.arrays import Floats, quantiles
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal

DISCRETE, SAMPLED = "discrete", "as in the sample"
FEW = 12  # a sampled input with no more distinct values than this is discrete


class Family(NamedTuple):
    """`cdf` and `quantile` take the values and then the parameters."""

    parameters: tuple[str, ...]
    rule: str
    allows: Callable[..., bool]
    cdf: Callable[..., Floats]
    quantile: Callable[..., Floats]


def _special() -> Any:
    from scipy import special

    return special


def _log(x: Floats) -> Floats:
    return np.log(np.maximum(x, 0))


def _triangular_cdf(x: Floats, low: float, mode: float, high: float) -> Floats:
    at, peak = np.clip((x - low) / (high - low), 0, 1), (mode - low) / (high - low)
    return np.where(at < peak, at**2 / (peak or 1), 1 - (1 - at) ** 2 / (1 - peak or 1))


def _triangular_quantile(u: Floats, low: float, mode: float, high: float) -> Floats:
    peak = (mode - low) / (high - low)
    return low + (high - low) * np.where(u < peak, np.sqrt(u * peak), 1 - np.sqrt((1 - u) * (1 - peak)))


FAMILIES = {
    "uniform": Family(
        ("minimum", "maximum"),
        "the minimum must be under the maximum",
        lambda low, high: low < high,
        lambda x, low, high: (x - low) / (high - low),
        lambda u, low, high: low + u * (high - low),
    ),
    "log-uniform": Family(
        ("minimum", "maximum"),
        "the minimum must be above zero and under the maximum",
        lambda low, high: 0 < low < high,
        lambda x, low, high: _log(x / low) / np.log(high / low),
        lambda u, low, high: low * (high / low) ** u,
    ),
    "normal": Family(
        ("mean", "standard deviation"),
        "the standard deviation must be above zero",
        lambda mean, sd: sd > 0,
        lambda x, mean, sd: _special().ndtr((x - mean) / sd),
        lambda u, mean, sd: mean + sd * _special().ndtri(u),
    ),
    "log-normal": Family(
        ("geometric mean", "geometric standard deviation"),
        "the geometric mean must be above zero, and the geometric standard deviation above 1",
        lambda median, factor: median > 0 and factor > 1,
        lambda x, median, factor: _special().ndtr(_log(x / median) / np.log(factor)),
        lambda u, median, factor: median * factor ** _special().ndtri(u),
    ),
    "triangular": Family(
        ("minimum", "most likely", "maximum"),
        "the most likely value must lie between the minimum and the maximum",
        lambda low, mode, high: low <= mode <= high and low < high,
        _triangular_cdf,
        _triangular_quantile,
    ),
    "beta": Family(
        ("alpha", "beta", "minimum", "maximum"),
        "alpha and beta must be above zero, and the minimum under the maximum",
        lambda a, b, low, high: a > 0 and b > 0 and low < high,
        lambda x, a, b, low, high: _special().betainc(a, b, np.clip((x - low) / (high - low), 0, 1)),
        lambda u, a, b, low, high: low + (high - low) * _special().betaincinv(a, b, u),
    ),
    "gamma": Family(
        ("shape", "scale"),
        "the shape and the scale must be above zero",
        lambda shape, scale: shape > 0 and scale > 0,
        lambda x, shape, scale: _special().gammainc(shape, np.maximum(x, 0) / scale),
        lambda u, shape, scale: scale * _special().gammaincinv(shape, u),
    ),
    "weibull": Family(
        ("shape", "scale"),
        "the shape and the scale must be above zero",
        lambda shape, scale: shape > 0 and scale > 0,
        lambda x, shape, scale: -np.expm1(-((np.maximum(x, 0) / scale) ** shape)),
        lambda u, shape, scale: scale * (-np.log1p(-u)) ** (1 / shape),
    ),
}
KINDS = (*FAMILIES, DISCRETE)


def spelled_kind(text: str) -> str:
    """The kind that a spelling such as "LogNormal" means, or else the text itself."""
    return {_plain(kind): kind for kind in KINDS}.get(_plain(text), text)


def hint(kind: str) -> str:
    """The parameters that a kind of distribution takes, in order."""
    return (
        ", ".join(FAMILIES[kind].parameters)
        if kind in FAMILIES
        else "value: probability, value: probability, …"
    )


@dataclass(frozen=True, eq=False)
class Marginal:
    """One input's distribution. A discrete one lists its `values`: for text, positions in `levels`."""

    name: str
    unit: str
    quantile: Callable[[Floats], Floats]
    values: Floats | None = None
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Definition:
    """An input as it was typed, or with the `column` and `weights` of a sample that it follows.

    The `dependent` ones follow the same sample, and a Latin hypercube keeps the way that they move together.
    """

    name: str
    kind: str = "uniform"
    parameters: str = ""
    low: str = ""
    high: str = ""
    unit: str = ""
    column: Column | None = None
    weights: Floats | None = None
    dependent: bool = False

    def marginal(self) -> Marginal:
        """Refuses whatever does not define a distribution."""
        if not self.name.strip():
            raise Refusal("bad-distribution", "An input has no name.", "Give it one.")
        low = self._number(self.low) if self.low.strip() else -math.inf
        high = self._number(self.high) if self.high.strip() else math.inf
        if self.kind == SAMPLED and self.column:
            return self._sampled(self.column, low, high)
        if (kind := spelled_kind(self.kind)) not in KINDS:
            raise self._refusal(f"there is no distribution “{self.kind}”", f"Choose from {', '.join(KINDS)}.")
        parts = [part.strip() for part in self.parameters.split(";" if ";" in self.parameters else ",")]
        parts = [part for part in parts if part]
        return (
            self._listed(parts, low, high) if kind == DISCRETE else self._continuous(kind, parts, low, high)
        )

    def _continuous(self, kind: str, parts: list[str], low: float, high: float) -> Marginal:
        family = FAMILIES[kind]
        if len(parts) != len(family.parameters):
            raise self._refusal(
                f"a {kind} distribution takes {len(family.parameters)} numbers", f"Give: {hint(kind)}."
            )
        numbers = [self._number(part) for part in parts]
        if not family.allows(*numbers):
            raise self._refusal(family.rule, f"Give: {hint(kind)}.")
        with np.errstate(all="ignore"):
            start, end = np.clip(family.cdf(np.array([low, high]), *numbers), 0, 1)
        if not end - start > 1e-9:
            raise self._refusal("the truncation leaves nothing of the distribution", "Widen or remove it.")

        def quantile(u: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return np.clip(family.quantile(start + u * (end - start), *numbers), low, high)

        return Marginal(self.name.strip(), self.unit.strip(), quantile)

    def _listed(self, parts: list[str], low: float, high: float) -> Marginal:
        pairs = [part.rsplit(":", 1) for part in parts]
        names = tuple(pair[0].strip() for pair in pairs)
        if len({len(pair) for pair in pairs}) != 1 or len(set(names)) < len(names):
            raise self._refusal(
                "list each value once, all with a probability or none", "For example: clay: 0.3, sand: 0.7"
            )
        mass = np.array([self._number(pair[1]) if len(pair) == 2 else 1 / len(pairs) for pair in pairs])
        if mass.min() <= 0 or abs(mass.sum() - 1) > 0.011:
            raise self._refusal(
                f"the probabilities sum to {mass.sum():g}", "Make them positive, with a sum of 1."
            )
        try:
            return self._discrete(np.array([self._number(name) for name in names]), mass, (), low, high)
        except _NotANumber:
            return self._discrete(np.arange(len(names), dtype=float), mass, names, low, high)

    def _sampled(self, column: Column, low: float, high: float) -> Marginal:
        known = np.isfinite(column.values)
        values = column.values[known]
        mass = np.ones(len(values)) if self.weights is None else np.nan_to_num(self.weights[known])
        if column.levels or len(np.unique(values)) <= FEW:
            return self._discrete(values, mass, column.levels, low, high)
        values, mass = self._within(values, mass, low, high)
        return Marginal(self.name.strip(), self.unit.strip(), lambda u: quantiles(values, u, mass))

    def _discrete(
        self, values: Floats, mass: Floats, levels: tuple[str, ...], low: float, high: float
    ) -> Marginal:
        if levels and (math.isfinite(low) or math.isfinite(high)):
            raise self._refusal("a category cannot be truncated", "Remove the limits.")
        values, mass = self._within(values, mass, low, high)
        distinct, level = np.unique(values, return_inverse=True)
        ends = np.cumsum(np.bincount(level, mass))[:-1] / mass.sum()
        return Marginal(
            self.name.strip(),
            self.unit.strip(),
            lambda u: distinct[np.searchsorted(ends, u)],
            distinct,
            levels,
        )

    def _within(self, values: Floats, mass: Floats, low: float, high: float) -> tuple[Floats, Floats]:
        kept = (values >= low) & (values <= high) & (mass > 0)
        if len(np.unique(values[kept])) < 2:
            raise self._refusal("it would not vary", "Give it at least two values, or remove it.")
        return values[kept], mass[kept]

    def _number(self, text: str) -> float:
        """A comma is a decimal mark, unless it could as well group thousands."""
        try:
            value = (
                math.nan
                if re.fullmatch(r"\s*-?[1-9]\d{0,2},\d{3}\s*", text)
                else float(text.replace(",", "."))
            )
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            text = f"“{self.name}”: “{text.strip()}” is not a plain number."
            raise _NotANumber("bad-distribution", text, "Write it like 0.25 or 1.5e3.")
        return value

    def _refusal(self, fault: str, remedy: str) -> Refusal:
        return Refusal("bad-distribution", f"“{self.name}”: {fault}.", remedy)


class _NotANumber(Refusal):
    pass


def _plain(kind: str) -> str:
    return re.sub(r"[\s_-]", "", kind.lower())
