"""A constant plus one product of curves: the form of a chain of factors, zeros and signs included.

It is the separated representation of Beylkin, Garcke and Mohlenkamp (2009) at rank one, with a kink in
each curve. It beats the other emulators where factors reach zero or change sign, so that no logarithm helps.
"""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Model
from sa_desktop.emulators.models.polynomials import Polynomials
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.training import Training

_DEGREE = 6  # with the kink, enough for one peak or trough
_KNOTS = 31  # tried for the kink, which is then moved to fit
_PASSES = 10
_TERM_COST = 10  # the chi-squared that a polynomial or the kink must repay


@record("curve-basis")
class Curves:
    polynomials: Polynomials

    def __call__(self, factors: Floats, values: Floats) -> Floats:
        return _curves(self.polynomials, factors, values)


def fit_separable(training: Training, columns: Ints, y: Floats, guide: Model) -> Products:
    """Alternating least squares. Each curve is a polynomial and, where that pays, one kink.

    A product's slices through any one point are its factors, so the curves start as those of a rough `guide`.
    """
    assert isinstance(training.polynomials, Polynomials)
    z = training.values(columns)
    smooth = training.polynomials.table(columns, z, _DEGREE).transpose(1, 0, 2)
    grids = np.quantile(z, np.arange(0.5, _KNOTS) / _KNOTS, axis=1).T
    factors = np.zeros((len(columns), _DEGREE + 4))
    factors[:, 0], factors[:, 1], factors[:, 3] = columns, grids[:, _KNOTS // 2], 1
    # A product piles up around zero, so the constant starts where the responses are densest.
    ordered, few = np.sort(y), len(y) // 10 + 1
    constant = ordered[(ordered[few:] - ordered[:-few]).argmin()]
    sweep = guide.sweeper(training.z[training.rows[[np.abs(y - constant).argmax()]]])
    curves = np.vstack([sweep(columns[[c]], z[c, :, None]) - constant for c in range(len(columns))])
    curves /= np.abs(curves).max(axis=1, keepdims=True) + 1e-30
    for done in range(_PASSES):
        for c in range(len(columns)):
            training.tick()
            others = curves[:c].prod(axis=0) * curves[c + 1 :].prod(axis=0)
            knots = np.append(grids[c], factors[c, 1])
            # The constant is held at first, when it could not be told from a curve's own level.
            factors[c, 1:], shift = _curve(z[c], smooth[c], knots, others, y - constant, done > 1)
            curves[c] = _curves(training.polynomials, factors[c : c + 1], z[c : c + 1])
            constant += shift
    terms = np.array([np.full(len(columns), -1), np.arange(len(columns))])
    basis = Curves(training.polynomials)
    return Products(factors, terms, np.array([constant, 1]), basis, f"{len(columns)} curves")


def _curves(polynomials: Polynomials, factors: Floats, values: Floats) -> Floats:
    """For factors of a coordinate, a knot, the kink's amount, a level and the polynomials' amounts."""
    table = polynomials.table(factors[:, 0].astype(int), values, _DEGREE)
    kink = factors[:, 2:3] * np.abs(values - factors[:, 1:2])
    return kink + factors[:, 3:4] + np.einsum("fd,dfn->fn", factors[:, 4:], table)


def _curve(
    z: Floats, smooth: Floats, knots: Floats, others: Floats, y: Floats, free: bool
) -> tuple[Floats, float]:
    """The best curve to multiply `others` by, and the change in the constant."""
    plain = np.vstack([np.full(len(y), float(free)), others, smooth * others])
    kinks = np.abs(z - knots[:, None]) * others
    inverse = np.linalg.inv(np.linalg.cholesky(_gram(plain)))
    reach, inside = inverse @ (plain @ y), inverse @ (plain @ kinks.T)
    straight = y @ y - np.cumsum(reach**2)  # with more and more of the polynomials
    norms = np.einsum("ij,ij->i", kinks, kinks)
    outside = norms - np.cumsum(inside**2, axis=0)
    gains = (kinks @ y - np.cumsum(inside * reach[:, None], axis=0)) ** 2
    gains /= np.where(outside > 1e-6 * norms, outside, np.inf)
    squares = np.maximum([straight, straight - gains.max(axis=1)], 1e-10 * len(y))
    scores = len(y) * np.log(squares) + _TERM_COST * np.add.outer([0, 1], np.arange(len(plain)))
    kinked, last = np.unravel_index(scores[:, 1:].argmin(), (2, len(plain) - 1))
    plain, knot, amount = plain[: last + 2], knots[gains[last + 1].argmax()], 0.0
    if kinked:
        moving = np.vstack([plain, np.abs(z - knot) * others, np.sign(knot - z) * others])
        *_, size, moved = np.linalg.solve(_gram(moving), moving @ y)
        knot += moved / (size or 1)
        plain = np.vstack([plain, np.abs(z - knot) * others])
    found = np.linalg.solve(_gram(plain), plain @ y)
    if kinked:
        amount, found = found[-1], found[:-1]
    shape = np.concatenate([[knot, amount], found[1:], np.zeros(_DEGREE + 2 - len(found))])
    return shape, found[0]


def _gram(rows: Floats) -> Floats:
    gram = rows @ rows.T
    return gram + np.diag(1e-9 * gram.diagonal() + 1e-30)
