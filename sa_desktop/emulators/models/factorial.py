"""The analysis of variance of a complete factorial (Fisher, 1935): every interaction, so it is exact."""

from itertools import product

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.training import Training

_TELLING_RUNS = 24  # fewer have too few high interactions to tell noise by, and too few rows to hold any out
_MEDIAN_SQUARE = 0.455  # of a standard normal value
_SLIGHT_NOISE = 0.005  # a share of the variance that moves no index by as much as 0.01


def fit_factorial(training: Training, owner: Ints, y: Floats) -> Products | None:
    """None where the highest interactions show noise, by the median of their squares (Lenth, 1989).

    `owner` is the input of each coordinate. A category's first level is the reference.
    """
    contrasts: list[list[tuple[tuple[int, int], ...]]] = []
    for j in np.unique(owner):
        columns = np.flatnonzero(owner == j)
        levels = len(np.unique(training.values(columns[:1])))
        own = [(c, 1) for c in columns[1:]] or [(columns[0], degree) for degree in range(1, levels)]
        contrasts.append([(), *((factor,) for factor in own)])
    terms = sorted((sum(factors, ()) for factors in product(*contrasts)), key=len)
    values = Products.of(terms, np.ones(len(terms)), training.polynomials).values(training.z[training.rows])
    highest = (y @ np.linalg.qr(values.T)[0])[-len(y) // 4 :]
    if len(y) >= _TELLING_RUNS and np.median(highest**2) / _MEDIAN_SQUARE > _SLIGHT_NOISE * y.var():
        return None
    coefficients = np.linalg.lstsq(values.T, y)[0]
    kept = np.flatnonzero((np.abs(coefficients) > 1e-6) | (np.arange(len(terms)) == 0))
    return Products.of([terms[t] for t in kept], coefficients[kept], training.polynomials)
