"""Finding the inputs that matter, from the training rows alone.

A sparse polynomial search comes first, then ridge regression for many small effects, and then a search of
the network's residuals.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.fitting.growth import NETWORK_ROWS, Growth, importance
from sa_desktop.emulators.fitting.transforms import Transformed
from sa_desktop.emulators.models.lines import Lines
from sa_desktop.emulators.models.network import Network
from sa_desktop.emulators.models.pce import StepwiseChaos
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.ridge import fit_ridge
from sa_desktop.emulators.models.training import Training

SEARCHED_ROWS = 10_000
_PATIENCE = 2  # rounds of the search that bring in no new input, after which it only refines


@dataclass(frozen=True)
class Screen:
    """What the emulators of one set of rows have in common. Each part is worked out when first used."""

    training: Training
    lines: Lines
    y: Floats
    transformed: Transformed
    trained: list[Network]  # on these very rows, for any scale: the next scale starts from them
    quick: bool = False  # whether one network is enough

    @cached_property
    def searched(self) -> Training:
        return self.training.first(SEARCHED_ROWS)

    @cached_property
    def search(self) -> StepwiseChaos:
        return StepwiseChaos(self.searched, self.y)

    @cached_property
    def sparse(self) -> Products:
        """Of the transformed response, as is the next."""
        search = StepwiseChaos(self.searched, self.transformed.y) if self.transformed.changed else self.search
        return search.run(_PATIENCE)

    @cached_property
    def dense(self) -> Products | None:
        return fit_ridge(self.searched, self.transformed.y[:SEARCHED_ROWS], self.sparse)

    @cached_property
    def strengths(self) -> Floats:
        """The variance of the terms that each coordinate is in."""
        strengths, model = np.zeros(self.training.z.shape[1] + 1), self.dense or self.sparse
        np.add.at(strengths, model.term_columns, model.coefficients[:, None] ** 2)
        return strengths[:-1]

    @property
    def columns(self) -> Ints:
        return np.flatnonzero(self.strengths)

    @cached_property
    def growth(self) -> Growth:
        return Growth(self.training.first(NETWORK_ROWS), self.transformed.y[:NETWORK_ROWS])

    @cached_property
    def network(self) -> Network:
        return self.growth.grown(self.strengths)

    def candidates(self, unscreened: int) -> Ints:
        """For an emulator that can weigh many weak inputs at once: all, if they are few.

        Such an emulator takes the rows as independent, so it would fit clusters' noise by any input.
        """
        width = self.training.z.shape[1]
        if self.training.cluster is not None and len(self.columns):
            return self.columns
        return np.arange(width) if width <= unscreened else np.union1d(self.columns, self.network.columns)

    def leading(self, count: int) -> Ints:
        """The coordinates that matter most to the network."""
        return np.sort(self.network.columns[np.argsort(-importance(self.network))[:count]])

    def misfit(self, model: Products) -> float:
        """Of an expansion of the transformed response, by generalized cross-validation."""
        training = self.growth.training
        squares = np.mean((model.predict(training.z[training.rows]) - self.growth.y) ** 2)
        return float(squares / max(1 - len(model.terms) / len(self.searched), 0.1) ** 2)
