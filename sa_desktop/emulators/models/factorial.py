"""The analysis of variance of a complete factorial (Fisher, 1935): every interaction, so it is exact."""

from itertools import compress, product

import numpy as np
from scipy.special import chdtri

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.training import Training

_TELLING_RUNS = 24  # fewer have too few high interactions to tell noise by, and too few rows to hold any out
_MEDIAN_SQUARE = 0.455  # of a standard normal value
_SLIGHT_NOISE = 0.005  # a share of the variance that moves no index by as much as 0.01
_FALSE_ALARMS = 0.002  # that noise passes for an effect; small, as the noise is only roughly known


def fit_factorial(training: Training, owner: Ints, y: Floats) -> Products | None:
    """None where the highest interactions show noise, by the median of their squares (Lenth, 1989).

    Where the noise is slight, an input is left out if none of its effects stands out of it.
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
    squares = (y @ np.linalg.qr(values.T)[0]) ** 2
    noise = np.median(squares[-len(y) // 4 :]) / _MEDIAN_SQUARE if len(y) >= _TELLING_RUNS else 0
    if noise > _SLIGHT_NOISE * y.var():
        return None
    inputs = [{owner[column] for column, _ in term} for term in terms]
    active = set().union(*compress(inputs, squares > noise * chdtri(1, _FALSE_ALARMS / len(y))))
    kept = np.flatnonzero([each <= active for each in inputs])
    coefficients = np.linalg.lstsq(values[kept].T, y)[0]
    needed = (np.abs(coefficients) > 1e-6) | (kept == 0)
    return Products.of([terms[t] for t in kept[needed]], coefficients[needed], training.polynomials)
