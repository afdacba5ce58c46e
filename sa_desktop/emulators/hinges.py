"""Friedman's multivariate adaptive regression splines, with knots that are then moved to fit."""

import math

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.expansion import largest
from sa_desktop.emulators.products import Products, Term
from sa_desktop.emulators.selection import Selection
from sa_desktop.emulators.training import Training

_KNOTS = 17
_PARENTS = 20
_SHORTLIST = 16


def fit_hinges(training: Training, columns: Ints, y: Floats, terms: int = 120, order: int = 4) -> Products:
    """Searches, prunes and moves the knots; again and again, each time with room for more terms."""
    values = dict(zip(columns.tolist(), training.values(columns), strict=True))
    found: list[Term] = [()]
    for capacity in (terms // 14, terms // 7, terms // 3, terms):
        search = _Search(values, y, max(3, min(capacity, len(y) // 3)), order, found)
        while not search.selection.finished and search.step():
            training.tick()
        kept, _ = search.selection.pruned()
        found, coefficients = _with_knots_moved([search.selection.terms[t] for t in kept], values, y)
    return Products.of(found, coefficients, _hinges)


def _hinges(factors: Floats, values: Floats) -> Floats:
    """For factors of a coordinate, a knot and a side: 1 or -1 for a hinge, and 0 for a line."""
    offsets, sides = values - factors[:, 1:2], factors[:, 2:3]
    return np.where(sides == 0, offsets, np.maximum(sides * offsets, 0))


def _evaluated(terms: list[Term], values: dict[int, Floats], rows: int) -> Floats:
    table = np.ones((len(terms), rows))
    for row, term in zip(table, terms, strict=True):
        for column, knot, side in term:
            row *= np.maximum(side * (values[column] - knot), 0) if side else values[column] - knot
    return table


class _Search:
    """Scores a line and a hinge together, at each knot of each coordinate, under each parent term."""

    def __init__(
        self, values: dict[int, Floats], y: Floats, capacity: int, order: int, start: list[Term]
    ) -> None:
        self.values, self.order, self.columns = values, order, list(values)
        self.selection = Selection(y, capacity)
        z = np.array(list(values.values()))
        self.knots = np.quantile(z, (np.arange(_KNOTS) + 0.5) / _KNOTS, axis=1, method="lower").T
        for column, knot in {factor[:2] for term in start for factor in term if factor[2]}:
            knots = self.knots[self.columns.index(column)]
            knots[np.abs(knots - knot).argmin()] = knot
        shapes = np.concatenate([z[:, None], np.maximum(z[:, None] - self.knots[:, :, None], 0)], axis=1)
        shapes = shapes.astype(np.float32)
        self.shapes = shapes.reshape(-1, len(y))
        self.products = np.concatenate([shapes * shapes, shapes * shapes[:, :1]]).reshape(-1, len(y))
        self.known: dict[Term, tuple[Floats, Floats, int]] = {}
        if start[1:]:
            self._offer(start[1:], len(start), weakest=0)

    def step(self) -> bool:
        parents = self._parents()
        outside = np.array([self._outside(parent) for parent in parents])
        weighted = np.array([self.known[parent][0] for parent in parents]) * self.selection.residual.astype(
            np.float32
        )
        reach = (self.shapes @ weighted.T).T.reshape(len(parents), len(self.columns), -1)
        norms, crossed = outside[:, 0], outside[:, 1]
        least = (
            2e-5
            * np.array([self.known[parent][0] @ self.known[parent][0] for parent in parents])[:, None, None]
        )
        line = np.where(norms[..., :1] > least, norms[..., :1], np.inf)
        bend = norms - crossed**2 / line
        gains = (reach - crossed * reach[..., :1] / line) ** 2 / np.where(bend > least, bend, np.inf)
        gains += reach[..., :1] ** 2 / line
        for row, parent in zip(gains, parents, strict=True):
            row -= self._cost(parent) * self.selection.noise
            row[[self.columns.index(factor[0]) for factor in parent]] = -np.inf
        best, offered = gains[..., 1:].max(axis=2), []
        for p, c in zip(*largest(best, _SHORTLIST), strict=True):
            if best[p, c] > -np.inf:
                column, knot = self.columns[c], self.knots[c, gains[p, c, 1:].argmax()]
                for factor in ((column, 0.0, 0), (column, knot, 1), (column, knot, -1)):
                    offered.append(tuple(sorted((*parents[p], factor))))
        return bool(offered) and self._offer(offered, 4 + len(self.selection.terms) // 4, weakest=0.1)

    def _offer(self, terms: list[Term], most: int, weakest: float) -> bool:
        values = _evaluated(terms, self.values, len(self.selection.y))
        costs = np.array([self._cost(term) for term in terms])
        return self.selection.admit(terms, values, costs, np.zeros(len(terms), bool), most, weakest) > 0

    def _cost(self, term: Term) -> float:
        return 2 + math.log(len(self.columns) + 1) * len(term) + sum(side != 0 for _, _, side in term)

    def _parents(self) -> list[Term]:
        strengths = np.abs(self.selection.orthonormal @ self.selection.y)
        strongest = [self.selection.terms[t] for t in np.argsort(-strengths)[:_PARENTS]]
        reduced = [term[:f] + term[f + 1 :] for term in strongest for f in range(len(term))]
        return [term for term in dict.fromkeys([(), *strongest, *reduced]) if len(term) < self.order]

    def _outside(self, parent: Term) -> Floats:
        """Each candidate's square, and its product with the line, less what lies in the chosen terms."""
        if parent not in self.known:
            values = _evaluated([parent], self.values, len(self.selection.y))[0].astype(np.float32)
            self.known[parent] = values, (self.products @ values**2).reshape(2, len(self.columns), -1), 0
        values, outside, seen = self.known[parent]
        inside = self.shapes @ (self.selection.orthonormal[seen:].astype(np.float32) * values).T
        inside = inside.reshape(*outside.shape[1:], -1)
        outside[0] -= np.einsum("ckt,ckt->ck", inside, inside)
        outside[1] -= np.einsum("ckt,ct->ck", inside, inside[:, 0])
        self.known[parent] = values, outside, len(self.selection.terms)
        return outside


def _with_knots_moved(terms: list[Term], values: dict[int, Floats], y: Floats) -> tuple[list[Term], Floats]:
    """Gauss-Newton steps on the knots, each shared by all the terms that have it."""

    def solved(table: Floats, target: Floats, damping: Floats | float) -> Floats:
        gram = table @ table.T
        return np.linalg.solve(gram + np.diag(damping * gram.diagonal() + 1e-12), table @ target)

    def fitted(terms: list[Term]) -> tuple[Floats, Floats, Floats]:
        table = _evaluated(terms, values, len(y))
        coefficients = solved(table, y, 1e-12)
        return table, coefficients, y - coefficients @ table

    table, coefficients, residual = fitted(terms)
    for _ in range(5):
        slopes: dict[tuple[int, float], Floats] = {}
        for term, row, coefficient in zip(terms, table, coefficients, strict=True):
            for column, knot, side in term:
                if side:
                    slope = np.divide(row, knot - values[column], out=np.zeros(len(y)), where=row != 0)
                    slopes[column, knot] = slopes.get((column, knot), 0) + coefficient * slope
        if not slopes:
            break
        damping = np.repeat([1e-12, 1e-4], [len(terms), len(slopes)])
        steps = solved(np.vstack([table, *slopes.values()]), residual, damping)[len(terms) :].clip(
            -0.15, 0.15
        )
        moved = {key: key[1] + step for key, step in zip(slopes, steps, strict=True)}
        moved = {key: knot if _supported(values[key[0]], knot) else key[1] for key, knot in moved.items()}
        tried = [
            tuple((c, moved[c, knot] if side else knot, side) for c, knot, side in term) for term in terms
        ]
        outcome = fitted(tried)
        # A step must gain more than its knots would from noise alone.
        if outcome[2] @ outcome[2] > (residual @ residual) * (1 - len(slopes) / len(y)):
            break
        terms, (table, coefficients, residual) = tried, outcome
    return terms, coefficients


def _supported(values: Floats, knot: float) -> bool:
    return 5 <= np.count_nonzero(values > knot) <= len(values) - 5
