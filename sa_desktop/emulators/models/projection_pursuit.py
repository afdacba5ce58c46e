"""A polynomial of a few learned directions, as lift and drag are of the many inputs that shape a wing.

This is projection pursuit (Friedman and Stuetzle, 1981) in the form of Hokanson and Constantine (2018).
Unlike theirs, each Gauss-Newton step is a Bayesian ridge regression, whose evidence also sets the number of
directions. A new direction starts from the residuals' principal Hessian direction (Li, 1992).
"""

from itertools import product

import numpy as np
from scipy.special import comb

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Sweep, shared
from sa_desktop.emulators.models.ridge import EVIDENCE, Ridge
from sa_desktop.emulators.models.training import Training

_DEGREES = (4, 3, 3)  # of the polynomial in one, two and three directions: at most 20 terms
_STEPS = 15  # the most for one number of directions
_SETTLED = 0.01  # the fall in squared error under which the steps end


@record("projection-pursuit")
class Projection:
    columns: Ints
    directions: Floats  # directions by columns
    powers: Ints  # terms by directions
    coefficients: Floats

    @property
    def size(self) -> str:
        return f"{len(self.directions)} direction{'s' * (len(self.directions) > 1)}"

    def predict(self, z: Floats) -> Floats:
        return self.polynomial(self.directions @ z.T[self.columns])

    def sweeper(self, base: Floats) -> Sweep:
        values = base.T[self.columns]
        along, form = self.directions @ values, self._of_sum

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, at_nodes = shared(self.columns, columns, nodes)
            own = self.directions[:, moved]
            rest, added = (
                _monomials(each, self.powers) for each in (along - own @ values[moved], own @ at_nodes.T)
            )
            return rest.T @ (form @ added)

        return sweep

    def polynomial(self, along: Floats) -> Floats:
        return np.tensordot(self.coefficients, _monomials(along, self.powers), 1)

    def slopes(self, along: Floats) -> Floats:
        """Of the polynomial along each direction."""
        lines = [self.powers.tolist().index(unit) for unit in np.eye(len(along)).tolist()]
        return self._of_sum[lines] @ _monomials(along, self.powers)

    @property
    def _of_sum(self) -> Floats:
        """By the binomial theorem, the polynomial of a + b is this form in the monomials of a and of b."""
        sums = self.powers[:, None] + self.powers
        matches = (sums[:, :, None] == self.powers).all(axis=-1)
        return matches @ self.coefficients * comb(sums, self.powers).prod(axis=-1)


def fit_projection(training: Training, columns: Ints, y: Floats) -> Projection:
    values = training.values(columns)
    directions = Ridge(values, np.ones(len(values), int), y).coefficients[None]
    best, evidence = _refined(training, columns, values, y, directions)
    while len(best.directions) < min(len(_DEGREES), len(columns)):
        residual = y - best.polynomial(best.directions @ values)
        sizes, axes = np.linalg.eigh((values * residual) @ values.T)
        axis = axes[:, np.abs(sizes).argmax()]
        wider, support = _refined(training, columns, values, y, np.vstack([best.directions, axis]))
        if support < evidence + EVIDENCE:
            break
        best, evidence = wider, support
    return best


def _refined(
    training: Training, columns: Ints, values: Floats, y: Floats, directions: Floats
) -> tuple[Projection, float]:
    count, degree = len(directions), _DEGREES[len(directions) - 1]
    powers = np.array([each for each in product(range(degree + 1), repeat=count) if sum(each) <= degree])
    family = np.ones(count * len(columns), int)

    def fitted(directions: Floats) -> tuple[Projection, float]:
        directions = directions / ((directions @ values).std(axis=1, keepdims=True) + 1e-30)
        terms = _monomials(directions @ values, powers)
        coefficients = np.linalg.solve(terms @ terms.T + 1e-6 * np.eye(len(terms)), terms @ y)
        error = float(np.mean((y - coefficients @ terms) ** 2))
        return Projection(columns, directions, powers, coefficients), error

    (model, error), evidence = fitted(directions), -np.inf
    for _ in range(_STEPS):
        training.tick()
        along = model.directions @ values
        slopes = model.slopes(along)
        jacobian, target = (slopes[:, None] * values).reshape(-1, len(y)), y - model.polynomial(along)
        target += (slopes * along).sum(axis=0)
        ridge = Ridge(jacobian, family, target, np.full(len(family), error * len(columns)))
        tried = fitted(ridge.coefficients.reshape(count, -1))
        evidence, before = ridge.evidence, error
        if tried[1] < error:
            model, error = tried
        if error > (1 - _SETTLED) * before:
            break
    return model, evidence - len(powers) * np.log(len(y)) / 2


def _monomials(along: Floats, powers: Ints) -> Floats:
    raised = [np.ones_like(along)]
    for _ in range(powers.max()):
        raised.append(raised[-1] * along)
    return np.array([np.prod([raised[power][k] for k, power in enumerate(term)], axis=0) for term in powers])
