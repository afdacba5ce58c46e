"""The distribution of an input, or of a group of them, as the sample gives it, and a rule to integrate it.

The rule is composite two-point Gauss quadrature (Golub and Welsch, 1969) on the sampled values. Unlike
Gauss's, its nodes are moved to real rows, so an emulator is never asked about a value that cannot occur.
A group's weights are then calibrated (Deville and Särndal, 1992), softly and with none below zero.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from sa_desktop.core.arrays import Array, Floats, Ints
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.models.model import Model

_BINS = 24  # with two nodes in each
_STRICTNESS = 300  # how much more a missed moment counts than a changed weight
_GROUP_ROWS = 10_000  # rows that stand for a group's joint distribution
_GROUP_SWEEP = 160_000  # predictions spent on learning how the group acts
_GROUP_SETTINGS = 64  # the most settings of the other inputs among those predictions
_GROUP_BINS, _GROUP_MODES = 64, 8  # 128 nodes leave room to match the 45 moments of 8 modes
_TELLING_VALUES, _EVEN_GAPS = (
    50,
    0.9,
)  # for `stratified`: the fewest values, and a ratio between its two cases


@dataclass(frozen=True)
class Marginal:
    """Distinct rows of the inputs, in the order of `key`, with their coordinates and probabilities.

    The key is an input's own coordinate, or the effect that a group has on the response. A group also
    acts in ways that its mean effect hides, through interactions: `modes` has those, rows by modes.
    """

    inputs: tuple[int, ...]
    columns: Ints
    x: Floats
    z: Floats
    key: Floats
    mass: Floats
    draws: int  # the number of times that it was sampled
    bins: int = _BINS
    modes: Floats | None = None

    @cached_property
    def rule(self) -> tuple[Ints, Floats]:
        """Rows and weights that integrate a smooth function of the key almost exactly.

        Each bin gets the rows nearest its two Gauss points, and bins are finer in the tails.
        """
        if len(self.mass) <= 2 * self.bins:
            return np.arange(len(self.mass)), self.mass
        spread = self.mass / 2 + 0.5 / len(self.mass)  # a point mass must not use up the bins
        middles = np.cumsum(spread) - spread / 2
        stretched = (middles + np.arccos(1 - 2 * middles) / np.pi) / 2
        bins = np.unique((stretched * self.bins).astype(int), return_inverse=True)[1]
        mass = np.bincount(bins, self.mass)
        mean = np.bincount(bins, self.mass * self.key) / mass
        offsets = self.key - mean[bins]
        variance, third = (np.bincount(bins, self.mass * offsets**power) / mass for power in (2, 3))
        lean = third / np.maximum(2 * variance, 1e-300)
        points = mean + lean + np.outer([-1, 1], np.sqrt(variance + lean**2))
        rows = np.interp(points, self.key, np.arange(len(self.key))).round().astype(int)
        first = np.searchsorted(bins, np.arange(len(mass)))
        rows = rows.clip(first, np.append(first[1:], len(bins)) - 1)
        low, high = self.key[rows]
        upper = np.divide(mean - low, high - low, out=np.full(len(mass), 0.5), where=high > low).clip(0, 1)
        weights: Array = np.bincount(rows.ravel(), np.concatenate([mass * (1 - upper), mass * upper]))
        if self.modes is not None:
            weights[weights > 0] = self._matched(self.modes, np.flatnonzero(weights), weights[weights > 0])
        return np.flatnonzero(weights), weights[weights > 0]

    def _matched(self, modes: Floats, rows: Ints, weights: Floats) -> Floats:
        """The nearest weights with which these rows give the modes the means and covariances of all rows."""
        first, second = np.triu_indices(modes.shape[1])
        moments = np.column_stack([np.ones(len(modes)), modes, modes[:, first] * modes[:, second]])
        system = np.vstack([_STRICTNESS * moments[rows].T, np.diag(weights**-0.5)])
        matched = nnls(system, np.concatenate([_STRICTNESS * (self.mass @ moments), weights**0.5]))[0]
        return matched / matched.sum()

    @property
    def stratified(self) -> bool | None:
        """Whether the values are as evenly spaced as a Latin hypercube's; None if too few to tell.

        Neighbouring gaps differ by a mean absolute log ratio of 1.39 in a random sample, and about 0.6 there.
        """
        if (
            len(self.inputs) > 1
            or len(self.mass) < _TELLING_VALUES
            or np.ptp(self.mass) > 2 * self.mass.min() + 1e-12
        ):
            return None
        return bool(np.abs(np.diff(np.log(np.diff(self.key) + 1e-300))).mean() < _EVEN_GAPS)

    @property
    def nodes(self) -> Floats:
        return self.z[self.rule[0]]

    @property
    def weights(self) -> Floats:
        return self.rule[1]


def marginal_of(problem: Problem, inputs: tuple[int, ...], model: Model) -> Marginal:
    rows = np.flatnonzero(problem.weights > 0)
    columns = problem.space.coordinates(inputs)
    draws = int(problem.draws[list(inputs)].min())
    if len(inputs) == 1:
        values, level = np.unique(problem.x[rows, inputs[0]], return_inverse=True)
        mass = np.bincount(level, problem.weights[rows])
        z = problem.space.encode(values[:, None], inputs)
        if len(columns) == 1:
            return Marginal(inputs, columns, values[:, None], z, z[:, 0], mass / mass.sum(), draws)
        return Marginal(inputs, columns, values[:, None], z, values, mass / mass.sum(), draws, len(values))
    rows = rows[np.argsort(problem.point[rows], kind="stable")[:_GROUP_ROWS]]
    z = problem.z[np.ix_(rows, columns)]
    mass = problem.weights[rows] / problem.weights[rows].sum()
    swept = model.sweeper(problem.z[rows[: min(_GROUP_SETTINGS, _GROUP_SWEEP // len(rows))]])(columns, z)
    effect = swept.mean(axis=0)
    order = np.argsort(effect, kind="stable")
    x, modes = problem.x[:, inputs][rows[order]], _modes(swept, mass)[order]
    return Marginal(inputs, columns, x, z[order], effect[order], mass[order], draws, _GROUP_BINS, modes)


def _modes(swept: Floats, mass: Floats) -> Floats:
    """The leading principal components of a group's effect at several settings of the other inputs."""
    centred = swept - (swept @ mass)[:, None]
    variances, axes = np.linalg.eigh((centred * mass) @ centred.T)
    return centred.T @ axes[:, -_GROUP_MODES:] / np.sqrt(variances.sum() + 1e-100)
