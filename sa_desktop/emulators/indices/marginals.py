"""The distribution of an input, or of a group of them, as the sample gives it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from sa_desktop.core.arrays import Array, Floats, Ints

_BINS = 24  # with two nodes in each
_STRICTNESS = 300  # how much more a missed moment counts than a changed weight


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
    def stratified(self) -> bool:
        """Whether the values are as evenly spaced as a Latin hypercube's.

        Neighbouring gaps differ by a mean absolute log ratio of 1.39 in a random sample, and about 0.6 there.
        """
        if len(self.inputs) > 1 or len(self.mass) < 50 or np.ptp(self.mass) > 2 * self.mass.min() + 1e-12:
            return False
        return bool(np.abs(np.diff(np.log(np.diff(self.key) + 1e-300))).mean() < 0.9)

    @property
    def nodes(self) -> Floats:
        return self.z[self.rule[0]]

    @property
    def weights(self) -> Floats:
        return self.rule[1]
