"""Names for the kinds of array, and statistics that allow for weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

NORMAL_95 = 1.96  # standard errors on each side of a 95% interval


def mean(values: Floats, weights: Floats | None = None) -> float:
    return float(np.average(values, weights=weights))


def variance(values: Floats, weights: Floats | None = None) -> float:
    return mean((values - mean(values, weights)) ** 2, weights)


def quantiles(values: Floats, shares: ArrayLike, weights: Floats | None = None) -> Floats:
    """Each value stands at the middle of its own share of the weight."""
    mass: Floats
    if weights is None:
        ordered, mass = np.sort(values), np.ones(len(values))
    else:
        order = np.argsort(values, kind="stable")
        ordered, mass = values[order], weights[order]
    return np.interp(np.asarray(shares, float), (np.cumsum(mass) - mass / 2) / mass.sum(), ordered)


def percentile_ranks(values: Floats, weights: Floats | None = None) -> Floats:
    """The share of the weight below each value, plus half the share equal to it."""
    _, level = np.unique(values, return_inverse=True)
    mass = np.bincount(level, weights)
    return ((np.cumsum(mass) - mass / 2) / mass.sum())[level]


def standard_deviation(values: Floats) -> float:
    """Whatever their unit: squares of values near 1e-200 would vanish."""
    reach = np.abs(values).max() or 1.0
    return float(reach * (values / reach).std())


def effective_size(weights: Floats) -> float:
    """Kish's effective number of realizations."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def tail_share(values: Floats, weights: Floats | None = None) -> float:
    """The share of the variance that the 1% of varying values furthest from their mean carry."""
    unit = values / np.abs(values).max()
    squares = (unit - mean(unit, weights)) ** 2
    order = np.argsort(-squares)
    mass = (np.ones(len(values)) if weights is None else weights)[order]
    in_tail = np.clip(0.01 * mass.sum() - (np.cumsum(mass) - mass), 0, mass)
    return float(in_tail @ squares[order] / (mass @ squares[order]))
