"""Least squares on standardized terms, and the tests that say which inputs matter."""

from typing import Any

import numpy as np

from sa_desktop.core.arrays import Array, Flags, Floats
from sa_desktop.estimators.terms import Terms, ranked, standardized

ALIASED = 1e-7  # a term with less than this of its length to itself is left out, as in R's lm
ROUNDING = 1e-26  # the least unexplained share, so that an exact fit does not test its rounding errors


class LeastSquares:
    """A decomposition that serves any number of responses. Its `terms` are those that are not aliased."""

    def __init__(self, terms: Terms) -> None:
        from scipy import linalg

        r = _triangle(terms.z)
        self.kept = np.flatnonzero(np.abs(np.diag(r)) > ALIASED)
        if len(self.kept) < len(r):
            terms, r = terms.only(self.kept), _decomposed(r[:, self.kept])
        self.terms = terms
        self.root = linalg.lapack.dtrtri(r)[0]
        self.q = linalg.blas.dtrmm(1.0, self.root, terms.z, side=1)
        self.inverse = self.root @ self.root.T
        self.freedom = len(terms.z) - len(r) - 1

    def fit(self, y: Floats) -> tuple[Floats, Floats]:
        """The coefficients and residuals of one standardized response, or of a column each."""
        beta = self.root @ (self.q.T @ y)
        beta += self.root @ (self.q.T @ (y - self.terms.z @ beta))
        return beta, y - self.terms.z @ beta

    def lost(self, beta: Floats, covariance: Floats | None = None) -> Floats:
        """The sum of squares lost by dropping each input; with a covariance, its Wald statistic."""
        terms, covariance = self.terms, self.inverse if covariance is None else covariance
        lost = (beta[terms.first].T ** 2 / np.diag(covariance)[terms.first] * (terms.counts == 1)).T
        for j in np.flatnonzero(terms.counts > 1):
            own = terms.owned[j]
            lost[j] = (beta[own] * (np.linalg.pinv(covariance[np.ix_(own, own)]) @ beta[own])).sum(axis=0)
        return lost


def _triangle(z: Floats) -> Floats:
    """R of the QR decomposition: by the quicker Cholesky route where the terms are far from collinear."""
    from scipy import linalg

    r, failed = linalg.lapack.dpotrf(z.T @ z)
    return r if not failed and np.diag(r).min() > 0.03 else _decomposed(z)


def _decomposed(z: Floats) -> Floats:
    from scipy import linalg

    return linalg.qr(z, mode="r", check_finite=False)[0][: z.shape[1]]


def unexplained(residuals: Floats) -> Floats:
    return np.maximum((residuals**2).sum(axis=0), ROUNDING)


def f_test(f: Array | float, terms: Array | int, freedom: Array | float) -> Any:
    """The p value of an F score."""
    from scipy import special

    return special.fdtrc(np.maximum(terms, 1), np.maximum(freedom, 1), np.maximum(f, 0))


def partial_correlations(effects: Floats, lost: Floats, left: Floats | float) -> Floats:
    return np.copysign(np.sqrt(lost / (lost + left)), effects)


def holm(p: Floats, level: float) -> Flags:
    """Which p values down each column pass, if the chance of any false pass is to be `level`."""
    order = np.argsort(p, axis=0)
    passing = (np.take_along_axis(p, order, 0).T * np.arange(len(p), 0, -1) < level).T
    flags = np.empty(p.shape, bool)
    np.put_along_axis(flags, order, np.logical_and.accumulate(passing, axis=0), 0)
    return flags


def broadly_based(term: Floats, apart: Floats, rest: Floats, level: float) -> bool:
    """Whether a trend in what the other inputs leave is more than a coincidence of a few extreme runs.

    With long tails or rare values, t tests pass such coincidences far too often. The chance of the
    trend under random pairing, in the values or in their ranks, must then be near `level` too.
    `apart` is what the other inputs leave of the term.
    """
    z = standardized(np.column_stack([apart, rest]))[0]
    if np.prod(len(z) * (z**4).sum(axis=0)) < max(12, len(z) / 20):  # the two kurtoses
        return True
    sign = np.array([np.sign(z[:, 0] @ z[:, 1]), 1])
    ranks = standardized(ranked(np.column_stack([term, rest])))[0]
    return any(_pairing_bound(*(pair * sign).T) < 2 * level for pair in (z, ranks))


def _pairing_bound(a: Floats, b: Floats) -> float:
    """Chernoff's bound on the chance that randomly paired values give so large a sum of products."""
    (a_values, a_counts), (b_values, b_counts) = _condensed(a), _condensed(b)
    tilts = len(a) * max(float(a @ b), 0) * np.geomspace(1e-3, 8, 40)
    exponents = tilts[:, None, None] * np.outer(a_values, b_values)
    highest = exponents.max(axis=2)
    growth = highest + np.log(np.exp(exponents - highest[..., None]) @ b_counts / len(b))
    return float(np.exp((growth @ a_counts - tilts * (a @ b)).min().clip(max=0)))


def _condensed(values: Floats) -> tuple[Floats, Floats]:
    """Means and sizes of runs of the sorted values, which narrow to single values at either end."""
    lower = np.geomspace(1, len(values) / 2, 20).astype(int)
    starts = np.unique(np.r_[0, lower, len(values) - lower])
    counts = np.diff(starts, append=len(values))
    return np.add.reduceat(np.sort(values), starts) / counts, counts
