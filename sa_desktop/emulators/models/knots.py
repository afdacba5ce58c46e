"""Terms made of lines, hinges and steps, and moving their knots to fit.

Hinges move by Gauss-Newton steps, as in free-knot splines (Jupp, 1978), but of a limited length in
place of his change of variables. A step has no slope, so every gap between rows is tried for it.

A factor is a coordinate, a knot and a shape. The shape's sign says on which side of the knot it is not zero.
"""

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record
from sa_desktop.emulators.models.products import Term

LINE, HINGE, STEP = 0, 1, 2
END_SPAN = 5  # the fewest rows beyond a knot (Friedman's end span): fewer would set a wild slope
_MOVES = 5  # the most rounds for each kind of knot; they end sooner when one does not pay
_LONGEST_MOVE = 0.15  # standard deviations: about one gap between the knots that the search tries
Values = dict[int, Floats]  # of each coordinate, at the training rows
Knot = tuple[int, float, int]  # a coordinate, a place, and HINGE or STEP


@record("hinge-basis")
class Hinges:
    def __call__(self, factors: Floats, values: Floats) -> Floats:
        offsets, shapes = values - factors[:, 1:2], factors[:, 2:3]
        stepped = (offsets > 0) == (shapes > 0)
        return np.select(
            [shapes == LINE, np.abs(shapes) == STEP], [offsets, stepped], np.maximum(shapes * offsets, 0)
        )


def evaluated(terms: list[Term], values: Values, rows: int) -> Floats:
    table = np.ones((len(terms), rows))
    for row, term in zip(table, terms, strict=True):
        for column, knot, shape in term:
            if abs(shape) == STEP:
                row *= values[column] > knot if shape > 0 else values[column] <= knot
            else:
                row *= np.maximum(shape * (values[column] - knot), 0) if shape else values[column] - knot
    return table


class SplineFit:
    """Terms with their least-squares fit. A knot is shared by all the terms that have it."""

    def __init__(self, terms: list[Term], values: Values, y: Floats) -> None:
        self.terms, self.values, self.y = terms, values, y
        self.table = evaluated(terms, values, len(y))
        self.coefficients = _solved(self.table, y)
        self.residual = y - self.coefficients @ self.table

    def with_knots_moved(self) -> "SplineFit":
        best = self
        for kind in (STEP, HINGE):
            for _ in range(_MOVES):
                moves = best._step_moves() if kind == STEP else best._hinge_moves()
                if not moves:
                    break
                terms = [
                    tuple((c, moves.get((c, k, abs(s)), k), s) for c, k, s in term) for term in best.terms
                ]
                tried = SplineFit(terms, self.values, self.y)
                # A move must gain more than its knots would from noise alone.
                if tried.residual @ tried.residual > best.residual @ best.residual * (
                    1 - len(moves) / len(self.y)
                ):
                    break
                best = tried
        return best

    def _amounts(self, kind: int) -> dict[Knot, Floats]:
        """At each row, how the fit changes as a knot rises: by its slope for a hinge, at once for a step."""
        amounts: dict[Knot, Floats] = {}
        for term, coefficient in zip(self.terms, self.coefficients, strict=True):
            for f, (column, knot, shape) in enumerate(term):
                if abs(shape) == kind:
                    side = [(column, knot, STEP * shape)] if kind == HINGE else []
                    rest = evaluated([(*term[:f], *term[f + 1 :], *side)], self.values, len(self.y))[0]
                    key = column, knot, kind
                    amounts[key] = amounts.get(key, 0) - np.sign(shape) * coefficient * rest
        return amounts

    def _hinge_moves(self) -> dict[Knot, float]:
        """One Gauss-Newton step."""
        slopes = self._amounts(HINGE)
        steps = _solved(np.vstack([self.table, *slopes.values()]), self.residual)[len(self.terms) :]
        steps = steps.clip(-_LONGEST_MOVE, _LONGEST_MOVE)
        moves = {key: key[1] + step for key, step in zip(slopes, steps, strict=True)}
        return {
            key: knot
            for key, knot in moves.items()
            if END_SPAN <= (self.values[key[0]] > knot).sum() <= len(self.y) - END_SPAN
        }

    def _step_moves(self) -> dict[Knot, float]:
        """Each step in turn goes to the best gap between two rows."""
        moves, residual = {}, self.residual
        for key, amounts in self._amounts(STEP).items():
            z = self.values[key[0]]
            order, above = np.argsort(z), z > key[1]
            below = residual - amounts * above  # each row's residual, were it below the knot
            losses = np.cumsum((below**2 - (below + amounts) ** 2)[order])[:-1]
            gaps = np.flatnonzero(np.diff(z[order]) > 0)
            tied = gaps[losses[gaps] <= losses[gaps].min() + 1e-12]
            place = z[order[tied[len(tied) // 2] + np.arange(2)]].mean()
            if ((z > place) != above).any():
                moves[key], residual = place, below + amounts * (z > place)
        return moves


def _solved(table: Floats, target: Floats) -> Floats:
    gram = table @ table.T
    return np.linalg.solve(gram + np.diag(1e-12 * (gram.diagonal() + 1)), table @ target)
