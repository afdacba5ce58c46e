"""Finding the few inputs that matter, from the training rows alone."""

from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.descent import Descent
from sa_desktop.emulators.expansion import fit_expansion
from sa_desktop.emulators.network import Network
from sa_desktop.emulators.products import Products
from sa_desktop.emulators.training import Training

SEARCHED_ROWS = 10_000
NETWORK_ROWS = 4000
_MOST_COLUMNS = 30  # for the network and the process, whose cost grows as the square


class Screen:
    """What the emulators of one set of rows have in common. Each part is worked out when first used."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.searched = training.first(SEARCHED_ROWS)

    @cached_property
    def expansion(self) -> Products:
        return fit_expansion(self.searched, self.searched.y)

    @cached_property
    def columns(self) -> Ints:
        """The coordinates that an expansion uses, of the response as it is or with its tail drawn in."""
        return np.flatnonzero(self._strengths)

    @cached_property
    def network(self) -> Network:
        """A second screening: what a better fit leaves over shows weaker inputs, and idle ones."""
        training, y = self.training.first(NETWORK_ROWS), self.training.tamed.y[:NETWORK_ROWS]
        columns = np.sort(np.argsort(-self._strengths)[: min(len(self.columns), _MOST_COLUMNS)])
        units = int(np.clip(len(y) // 25, 2, 14))
        rng = np.random.default_rng([training.seed, *training.rows[:20]])
        starts = (Network.random(training, columns, units, rng, stiff) for stiff in (False, True))
        descent = min((Descent(start, training, y).run(3) for start in starts), key=lambda d: d.misfit)
        for _ in range(3):
            revised = self._revised(descent)
            if np.array_equal(revised, descent.start.columns):
                break
            descent = Descent(descent.network.on(training, revised), training, y).run(2)
        return descent.run(3).network

    @cached_property
    def _strengths(self) -> Floats:
        expansions = [self.expansion]
        if self.training.tamed.knee:
            expansions.append(fit_expansion(self.searched, self.training.tamed.y[:SEARCHED_ROWS]))
        strengths = np.zeros(self.training.z.shape[1] + 1)
        for model in expansions:
            columns = np.append(model.factors[:, 0], -1).astype(int)[model.terms]
            np.add.at(strengths, columns, model.coefficients[:, None] ** 2)
        return strengths[:-1]

    def _revised(self, descent: Descent) -> Ints:
        """Adds inputs that would explain the residual, alone or by acting as one in use does."""
        columns, residual = descent.start.columns, descent.residual
        gradients = descent.gradients()
        weighted = gradients * residual
        weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-30
        scan = self.searched.scan[:2, :, : len(residual)]
        scores = (scan @ weighted.T) ** 2
        scores[:, :, 1:] -= 2 * np.log(len(columns))
        scores[1] -= 3
        best = scores.max(axis=(0, 2))
        best[columns] = 0
        room = min(_MOST_COLUMNS - len(columns), 4) if descent.misfit > 1e-5 else 0
        missed = np.argsort(-best)[:room]
        missed = missed[best[missed] > 2 * np.log(max(len(best) - len(columns), 1)) + 1]
        worth = ((gradients[1:] * descent.state[0][:-1]) ** 2).sum(axis=1) / descent.misfit
        return np.union1d(columns[worth >= min(20, worth.max())], missed)
