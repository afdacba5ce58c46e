"""Multivariate adaptive regression splines (Friedman, 1991).

Unlike his, a factor may be a line or a step, hinges enter singly, and knots are tried at a few quantiles and
then moved to fit. Only the strongest terms are parents, much as in his fast MARS (1993), and terms are pruned
by leave-one-out error and their costs, not by generalized cross-validation.
"""

import math

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.forward_selection import ROWS_PER_TERM, TERM_COST, ForwardSelection
from sa_desktop.emulators.models.knots import (
    END_SPAN,
    HINGE,
    LINE,
    STEP,
    Hinges,
    SplineFit,
    Values,
    evaluated,
)
from sa_desktop.emulators.models.pce import largest
from sa_desktop.emulators.models.products import Products, Term
from sa_desktop.emulators.models.training import Training

_SHAPES = np.repeat([HINGE, STEP], [15, 9])  # of the candidates along each coordinate
_STEP_COST = 25  # a step can go anywhere, so it easily fits noise
_PARENTS = 20  # the strongest terms, which may take another factor
_SHORTLIST = 16  # pairs of a parent and a coordinate that go on to exact selection
_STAGES = 14, 7, 3, 1  # divide the most terms: early knots are moved before later terms can patch them
_TERMS_PER_ROUND = 4  # and a quarter as many again as are in
_DEPENDENT = 2e-5  # a candidate with less of its square outside the chosen terms is single-precision rounding
_STEP_REACH = 12  # a step is sought within the rows over this, each way: past halfway to the next candidate
_ONE_ROW = 0.25  # a term with more of its square in one row rests on too few to trust


def fit_mars(training: Training, columns: Ints, y: Floats, terms: int = 120, order: int = 4) -> Products:
    """Searches, prunes and moves the knots; again and again, each time with room for more terms."""
    values = dict(zip(columns.tolist(), training.values(columns), strict=True))
    fit = SplineFit([()], values, y)
    for stage in _STAGES:
        capacity = max(3, min(terms // stage, len(y) // ROWS_PER_TERM))
        search = _ForwardPass(values, y, capacity, order, fit.terms, training.cluster)
        while not search.selection.finished and search.step():
            training.tick()
        kept, _ = search.selection.pruned()
        fit = SplineFit([search.selection.terms[t] for t in kept], values, y).with_knots_moved()
    return Products.of(fit.terms, fit.coefficients, Hinges())


class _ForwardPass:
    """Scores a line and a knot together, at each place on each coordinate, under each parent term."""

    def __init__(
        self, values: Values, y: Floats, capacity: int, order: int, start: list[Term], cluster: Ints | None
    ) -> None:
        self.values, self.order, self.columns = values, order, list(values)
        self.selection = ForwardSelection(y, capacity, cluster)
        z = np.array(list(values.values()))
        shares = np.concatenate([np.arange(0.5, count) / count for count in np.bincount(_SHAPES)[1:]])
        self.orders, self.ordered = np.argsort(z), np.sort(z)
        span = min(END_SPAN, len(y) // 3)
        self.knots = self.ordered[:, (shares * len(y)).astype(int).clip(span, len(y) - 1 - span)]
        for column, knot, shape in sorted({factor for term in start for factor in term if factor[2]}):
            knots = self.knots[self.columns.index(column)]
            knots[np.where(abs(shape) == _SHAPES, np.abs(knots - knot), np.inf).argmin()] = knot
        shapes = (z[:, None] - np.pad(self.knots, ((0, 0), (1, 0)))[:, :, None]).astype(np.float32)
        np.maximum(shapes[:, 1:], 0, out=shapes[:, 1:])
        steps = 1 + np.flatnonzero(_SHAPES == STEP)
        shapes[:, steps] = shapes[:, steps] > 0
        self.shapes = shapes.reshape(-1, len(y))
        self.products = np.concatenate([shapes * shapes, shapes * shapes[:, :1]]).reshape(-1, len(y))
        # For each parent: its values, `_outside`, and the number of terms that this allows for.
        self.known: dict[Term, tuple[Floats, Floats, int]] = {}
        while start[1:] and self._offer(start[1:], len(start)):
            pass  # one round leaves out the weakest

    def step(self) -> bool:
        parents = self._parents()
        norms, crossed = self._outside(parents)
        values = np.array([self.known[parent][0] for parent in parents])
        reach = ((values * self.selection.residual.astype(np.float32)) @ self.shapes.T).reshape(norms.shape)
        least = _DEPENDENT * np.einsum("ij,ij->i", values, values)[:, None, None]
        line = np.where(norms[..., :1] > least, norms[..., :1], np.inf)
        bend = norms - crossed**2 / line
        gains = (reach - crossed * reach[..., :1] / line) ** 2 / np.where(bend > least, bend, np.inf)
        gains = (gains + reach[..., :1] ** 2 / line)[..., 1:]
        for row, parent in zip(gains, parents, strict=True):
            row -= self._cost(parent) * self.selection.noise
            row[[self.columns.index(factor[0]) for factor in parent]] = -np.inf
        best, offered = gains.max(axis=2), []
        for p, c in zip(*largest(best, _SHORTLIST), strict=True):
            if best[p, c] > -np.inf:
                factors = [(self.columns[c], 0.0, LINE)]
                for shape in (HINGE, STEP):
                    knot = self.knots[c, np.where(shape == _SHAPES, gains[p, c], -np.inf).argmax()]
                    if shape == STEP:
                        knot = self._sharpened(values[p], c, knot)
                    factors += [(self.columns[c], knot, shape), (self.columns[c], knot, -shape)]
                offered += [tuple(sorted((*parents[p], factor))) for factor in factors]
        return bool(offered) and self._offer(offered, _TERMS_PER_ROUND + len(self.selection.terms) // 4)

    def _sharpened(self, parent: Floats, c: int, knot: float) -> float:
        """The gap between rows, near this knot, across which the residual jumps most."""
        z, order = self.ordered[c], self.orders[c]
        middle, reach = np.searchsorted(z, knot), len(z) // _STEP_REACH + 2
        near = slice(max(middle - reach, 0), middle + reach)
        z, parent = z[near], parent[order[near]]
        sums, sizes = (
            np.cumsum(parent * self.selection.residual[order[near]]),
            np.cumsum(parent**2, dtype=float),
        )
        jumps = (sums * sizes[-1] - sizes * sums[-1]) ** 2 / (sizes * (sizes[-1] - sizes) + 1e-30)
        jumps = jumps[:-1] * (z[1:] > z[:-1])
        return z[jumps.argmax() : jumps.argmax() + 2].mean() if jumps.any() else knot

    def _offer(self, terms: list[Term], most: int) -> bool:
        values = evaluated(terms, self.values, len(self.selection.y))
        costs = np.array([self._cost(term) for term in terms])
        squares = values**2
        costs[squares.max(axis=1) > _ONE_ROW * squares.sum(axis=1)] = 1e30
        return self.selection.admit(terms, values, costs, np.ones(len(terms)), most) > 0

    def _cost(self, term: Term) -> float:
        steps = sum(abs(shape) == STEP for _, _, shape in term)
        return TERM_COST + math.log(len(self.columns) + 1) * len(term) + _STEP_COST * steps

    def _parents(self) -> list[Term]:
        return [term for term in dict.fromkeys(self.selection.parents(_PARENTS)) if len(term) < self.order]

    def _outside(self, parents: list[Term]) -> Floats:
        """Each candidate's square, and its product with the line, less what lies in the chosen terms."""
        chosen = self.selection.orthonormal.astype(np.float32)
        new = [parent for parent in parents if parent not in self.known]
        table = evaluated(new, self.values, chosen.shape[1]).astype(np.float32)
        for parent, values, whole in zip(new, table, table**2 @ self.products.T, strict=True):
            self.known[parent] = values, whole.reshape(2, len(self.columns), -1), 0
        for parent in parents:
            values, outside, seen = self.known[parent]
            inside = ((chosen[seen:] * values) @ self.shapes.T).reshape(-1, *outside.shape[1:])
            outside[0] -= np.einsum("tck,tck->ck", inside, inside)
            outside[1] -= np.einsum("tck,tc->ck", inside, inside[..., 0])
            self.known[parent] = values, outside, len(chosen)
        return np.stack([self.known[parent][1] for parent in parents], axis=1)
