"""What a user may do to an input's distribution.

A change is a number, a category's level, anything with a `ppf`, or text. Text is a value, or steps that
apply in turn to the sampled distribution, such as "narrow(0.5) scale(2)":

    log-normal(1, 1.5)   replaces it by any distribution of a sampling plan
    narrow(0.5)          multiplies its spread about the median, on a log scale if it is more symmetric there
    shift(2), scale(2)   add to every value, or multiply it
    truncate(1, 5)       cuts it at these values; either may be blank
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np

from sa_desktop.core.arrays import Array, Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.inputs import input_named, number_of, sampled
from sa_desktop.designs.distributions import Definition, Marginal


@runtime_checkable
class Distribution(Protocol):
    def ppf(self, u: Any, /) -> Any: ...


Change = float | str | Distribution
Quantile = Callable[[Floats], Floats]

_STEP = r"\s*([A-Za-z][A-Za-z _-]*)\(((?:[^()]|\([^()]*\))*)\)\s*"  # a level may have brackets
_GRID = (np.arange(8192) + 0.5) / 8192


def quantile_of(sample: Sample, name: str, change: Change) -> Quantile:
    """The input's new quantile function, a category's values being positions in its levels."""
    column = input_named(sample, name)
    if isinstance(change, Distribution):
        return lambda u: _numbers(column, np.broadcast_to(change.ppf(u), u.shape))
    if not (steps := steps_of(column, str(change))):
        if "(" in str(change) and not column.levels:
            raise _refusal(column, f"“{change}” cannot be read", "Write it like log-normal(1, 1.5).")
        value = _numbers(column, np.array([change], object))[0]
        return lambda u: np.full(len(u), value)
    quantile = sampled(sample, name).quantile
    for kind, parameters in steps:
        quantile = _step(column, quantile, kind, parameters)
    return quantile


def steps_of(column: Column, text: str) -> list[tuple[str, str]]:
    """The kind and the parameters of each step. There are none where the text is a value or a level."""
    if text.strip() in column.levels or not re.fullmatch(f"(?:{_STEP})+", text):
        return []
    return [(kind.strip().lower(), parameters) for kind, parameters in re.findall(_STEP, text)]


def described(change: Change) -> str:
    """The text itself, which gives the same change again, or a distribution's 5th to 95th percentiles."""
    if not isinstance(change, Distribution):
        return str(change).strip()
    low, high = np.broadcast_to(change.ppf(np.array([0.05, 0.95])), 2)
    ends = (end if isinstance(end, str) else f"{end:.4g}" for end in (low, high))
    return "a distribution with 90% from {} to {}".format(*ends)


def _step(column: Column, quantile: Quantile, kind: str, parameters: str) -> Quantile:
    if kind not in ("narrow", "shift", "scale", "truncate"):
        return _replaced(column, Definition(column.name, kind, parameters).marginal())
    if column.levels:
        raise _refusal(
            column, f"a category has no values to {kind}", "Give a level, or discrete(a: 0.3, b: 0.7)."
        )
    parts = parameters.split(";" if ";" in parameters else ",")
    given = [_numbers(column, np.array([p]))[0] if p.strip() else None for p in parts]
    match kind, given:
        case "shift", [float(by)]:
            return lambda u: quantile(u) + by
        case "scale", [float(by)] if by > 0:
            return lambda u: quantile(u) * by
        case "narrow", [float(by)] if by >= 0:
            return _narrowed(quantile, by)
        case "truncate", [low, high]:
            return _truncated(
                column, quantile, -math.inf if low is None else low, math.inf if high is None else high
            )
    wanted = {"shift": "one number", "truncate": "a minimum and a maximum"}.get(kind, "one positive number")
    raise _refusal(column, f"“{kind}({parameters})” cannot be used", f"Give it {wanted}.")


def _replaced(column: Column, marginal: Marginal) -> Quantile:
    if marginal.levels:
        positions = _numbers(column, np.array(marginal.levels))
        return lambda u: positions[marginal.quantile(u).astype(int)]
    return lambda u: _numbers(column, marginal.quantile(u))


def _narrowed(quantile: Quantile, by: float) -> Quantile:
    def lopsided(low: float, middle: float, high: float) -> float:
        return abs(high + low - 2 * middle) / (high - low or 1)

    marks = quantile(np.array([0.05, 0.5, 0.95]))
    if by == 1:
        return quantile
    if quantile(_GRID[:1])[0] > 0 and lopsided(*np.log(marks)) < lopsided(*marks):
        return lambda u: marks[1] * (quantile(u) / marks[1]) ** by
    return lambda u: marks[1] + (quantile(u) - marks[1]) * by


def _truncated(column: Column, quantile: Quantile, low: float, high: float) -> Quantile:
    values = quantile(_GRID)
    if not len(inside := np.flatnonzero((values >= low) & (values <= high))):
        raise _refusal(column, "the truncation leaves nothing of the distribution", "Widen it.")
    if len(inside) == len(_GRID):
        return quantile
    start, end = _GRID[inside[[0, -1]]]
    return lambda u: quantile(start + u * (end - start))


def _numbers(column: Column, values: Array) -> Floats:
    if column.levels or values.dtype.kind not in "fiub":
        distinct, which = np.unique(values, return_inverse=True)
        values = np.array([number_of(column, value) for value in distinct])[which]
    if not np.isfinite(values).all():
        raise _refusal(column, "the change gives values that are not finite numbers", "Check its parameters.")
    return values.astype(float)


def _refusal(column: Column, fault: str, remedy: str) -> Refusal:
    return Refusal("bad-distribution", f"“{column.name}”: {fault}.", remedy)
