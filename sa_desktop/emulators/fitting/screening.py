"""Finding the few inputs that matter, from the training rows alone."""

from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.levenberg_marquardt import Descent
from sa_desktop.emulators.models.network import Network
from sa_desktop.emulators.models.pce import Search
from sa_desktop.emulators.models.training import Training

SEARCHED_ROWS = 10_000
NETWORK_ROWS = 4000
_MAJOR, _MOST_COLUMNS = 20, 120  # for the network, whose cost grows as the square of its parameters
_FEW_COLUMNS = 30


class Screen:
    """What the emulators of one set of rows have in common. Each part is worked out when first used."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.searched = training.first(SEARCHED_ROWS)

    @cached_property
    def search(self) -> Search:
        return Search(self.searched, self.searched.y)

    @cached_property
    def columns(self) -> Ints:
        """The coordinates that an expansion uses, of the response as it is or with its tail drawn in."""
        return np.flatnonzero(self._strengths)

    @cached_property
    def network(self) -> Network:
        return self._descent.network

    @cached_property
    def candidates(self) -> Ints:
        """A liberal choice, for an emulator that can weigh many weak inputs at once: all, if they are few."""
        columns, width = self.network.columns, self.training.z.shape[1]
        if width <= _FEW_COLUMNS:
            return np.arange(width)
        room = np.clip(_FEW_COLUMNS - len(columns), 0, 10)
        return np.union1d(self.leading(_FEW_COLUMNS), self._missed(self._descent, -6, room))

    def leading(self, count: int) -> Ints:
        """The coordinates that matter most to the network."""
        return np.sort(self.network.columns[np.argsort(-self._descent.worth())[:count]])

    def descent(self, network: Network) -> Descent:
        """Ready to train this network on these rows."""
        major = _MAJOR if len(network.columns) <= _FEW_COLUMNS else _MAJOR // 2
        minor = np.argsort(np.argsort(-self._strengths[network.columns], kind="stable")) >= major
        return Descent(network, self.training.first(NETWORK_ROWS), minor)

    @cached_property
    def _descent(self) -> Descent:
        """A second screening: what a network leaves over shows weaker inputs, and idle ones."""
        training = self.training.first(NETWORK_ROWS)
        columns = np.sort(np.argsort(-self._strengths)[: min(len(self.columns), _MOST_COLUMNS)])
        units = int(np.clip(len(training.y) // 30, 2, 7))
        rng = np.random.default_rng([training.seed, *training.rows[:20]])
        # Bends that move at once can hide a ridge, and bends that wait can miss a U shape: try both.
        starts = (Network.random(training, columns, units, rng, stiff) for stiff in (False, True))
        descent = min((self.descent(start).run(3) for start in starts), key=lambda d: d.misfit)
        for _ in range(3):
            worth = descent.worth()
            needed = descent.start.columns[worth >= min(20, worth.max())]
            revised = np.union1d(needed, self._missed(descent, 1, 4 + len(needed) // 4))
            if np.array_equal(revised, descent.start.columns):
                break
            descent = self.descent(descent.network.on(training, revised)).run(2)
        if descent.misfit < 0.015 and len(training.y) >= 200:  # only a close fit has use for more units
            return self.descent(descent.network.widened(6, rng)).run(4)
        return descent.run(2)

    @cached_property
    def _strengths(self) -> Floats:
        searches = [self.search]
        if self.training.tamed.changed:
            searches.append(Search(self.searched, self.searched.tamed.y))
        strengths = np.zeros(self.training.z.shape[1] + 1)
        for model in (search.run(patience=2) for search in searches):
            np.add.at(strengths, model.term_columns, model.coefficients[:, None] ** 2)
        return strengths[:-1]

    def _missed(self, descent: Descent, margin: float, most: int) -> Ints:
        """Coordinates that would explain the residual, alone or by acting as one in use does.

        Their chi-squared must pass that of the luckiest inert one by `margin`.
        """
        columns, weighted = descent.start.columns, descent.gradients() * descent.residual
        weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-30
        scores = (self.searched.scan[:2, :, : weighted.shape[1]] @ weighted.T) ** 2
        scores[:, :, 1:] -= 2 * np.log(len(columns))
        scores[1] -= 3
        best = scores.max(axis=(0, 2))
        best[columns] = -np.inf
        missed = np.argsort(-best)[: min(_MOST_COLUMNS - len(columns), most) if descent.misfit > 1e-5 else 0]
        return missed[best[missed] > 2 * np.log(max(len(best) - len(columns), 1)) + margin]
