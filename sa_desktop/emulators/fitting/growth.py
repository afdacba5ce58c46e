"""Growing a network: which coordinates it reads, how many units it has, and how long it is trained.

Its residuals are searched for further inputs, as in iterated sure independence screening (Fan and Lv, 2008).
"""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.levenberg_marquardt import EXACT, LevenbergMarquardt
from sa_desktop.emulators.models.network import Network
from sa_desktop.emulators.models.training import Training

NETWORK_ROWS = 4000
# A step costs the square of the parameters, so only the leading coordinates get every bend and every unit.
_FULLY_BENT, _FULLY_CONNECTED, _MOST_COLUMNS = 10, 28, 120
_ROWS_PER_UNIT, _MOST_RAMPS, _MOST_PATHWAYS = 60, 6, 4
# Only a close fit has use for more units.
_CLOSE_FIT, _MORE_RAMPS = 0.015, 6
_ROUNDS = 3  # before the residuals are searched, and at most as many more to settle
_EARLY_ROWS = 400  # enough for the first rounds, which only find the rough shape
_FEW_ROWS = 600  # with more, networks from different starts differ too little to repay the time
_SEARCHES = 2  # of the residuals; a third seldom finds anything
_RESTART_BUDGET, _MOST_RESTARTS = 12_000, 2  # the budget is in rows times coordinates


class Growth:
    def __init__(self, training: Training, y: Floats, weights: Floats | None = None) -> None:
        self.training, self.y, self.weights = training, y, weights
        self.rng = np.random.default_rng([training.seed, *training.rows[:20]])

    def grown(self, strengths: Floats) -> Network:
        """From the coordinates that have any strength or, if none has, from the two likeliest."""
        if not len(columns := strongest(strengths)):
            strengths = ((self.training.scan[:2] @ self.y) ** 2).sum(axis=0) + 1e-30
            columns = strongest(strengths, 2)
        early = Growth(self.training.first(_EARLY_ROWS), self.y[:_EARLY_ROWS])
        trainer = early._trainer(self._random(columns, stiff=True), strengths[columns]).run(_ROUNDS)
        if len(self.y) > _EARLY_ROWS:
            trainer = self._trainer(trainer.network, strengths[columns]).run(1)
        return self._finished(self._searched(trainer, _SEARCHES))

    def restarted(self, network: Network) -> list[Network]:
        """Others on the same coordinates, where the rows are few and that is cheap.

        Bends that move at once can hide a ridge, and bends that wait can miss a U shape, so both are tried.
        """
        if len(self.y) > _FEW_ROWS:
            return []
        count = min(_MOST_RESTARTS, _RESTART_BUDGET // (len(self.y) * len(network.columns)))
        starts = (self._random(network.columns, stiff=k % 2 == 1) for k in range(count))
        return [self._finished(self._trainer(start, importance(network)).run(_ROUNDS)) for start in starts]

    def retrained(self, network: Network, columns: Ints, search: bool = False) -> Network:
        trainer = self._on(network, columns).run(1)
        return (self._searched(trainer, 1) if search else trainer).network

    def _random(self, columns: Ints, stiff: bool) -> Network:
        ramps, pathways = np.clip(len(self.y) // _ROWS_PER_UNIT, 2, [_MOST_RAMPS, _MOST_PATHWAYS])
        return Network.random(self.training, columns, ramps, pathways, self.rng, stiff)

    def _trainer(self, network: Network, strengths: Floats) -> LevenbergMarquardt:
        rank = np.argsort(np.argsort(-strengths, kind="stable"))
        return LevenbergMarquardt(
            network, self.training, self.y, rank < _FULLY_BENT, rank < _FULLY_CONNECTED, self.weights
        )

    def _on(self, network: Network, columns: Ints) -> LevenbergMarquardt:
        """New coordinates count as middling until they have shown their strength."""
        known = importance(network)
        strengths = np.full(len(columns), np.sort(known)[-min(_FULLY_BENT, len(known))])
        _, old, new = np.intersect1d(network.columns, columns, return_indices=True)
        strengths[new] = known[old]
        return self._trainer(network.on(self.training, columns), strengths)

    def _searched(self, trainer: LevenbergMarquardt, times: int) -> LevenbergMarquardt:
        for _ in range(times):
            columns = trainer.start.columns
            if not len(missed := self._missed(trainer)[: 4 + len(columns) // 4]):
                break
            trainer = self._on(trainer.network, np.union1d(columns, missed)).run(1)
        return trainer

    def _finished(self, trainer: LevenbergMarquardt) -> Network:
        network = trainer.run(1).settled(_ROUNDS).network
        if EXACT < network.misfit < _CLOSE_FIT:
            wider = network.widened(_MORE_RAMPS, self.rng)
            return self._trainer(wider, importance(network)).run(2).settled(_ROUNDS).network
        return network

    def _missed(self, trainer: LevenbergMarquardt) -> Ints:
        """Coordinates that would explain the residual, alone or by acting as one in use does, best first.

        Their chi-squared must pass the largest expected of an inert one, allowing for each form tried.
        """
        columns, weighted = trainer.start.columns, trainer.gradients() * trainer.residual
        weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-30
        scores = (self.training.scan[:2] @ weighted.T.astype(np.float32)) ** 2
        scores[:, :, 1:] -= 2 * np.log(len(columns))
        scores[1] -= 2 * np.log(2)  # a parabola costs more than a line, as in the sparse search
        best = scores.max(axis=(0, 2))
        best[columns] = best[self.training.is_outer] = -np.inf  # an outer input would fit the clusters' noise
        missed = np.argsort(-best)[: max(_MOST_COLUMNS - len(columns), 0) if trainer.misfit > EXACT else 0]
        return missed[best[missed] > 2 * np.log(max(len(best) - len(columns), 1)) + 1]


def strongest(strengths: Floats, most: int = _MOST_COLUMNS) -> Ints:
    return np.sort(np.argsort(-strengths, kind="stable")[: min(np.count_nonzero(strengths), most)])


def importance(network: Network) -> Floats:
    """Roughly the variance that passes through each coordinate."""
    pathways = len(network.inner) - len(network.outer)
    amounts = np.concatenate(
        [[1], network.outer[:-1] / 2, np.full(pathways, network.outer[-1] / pathways**0.5)]
    )
    return amounts**2 @ network.inner[:, :-1] ** 2 * (1 + (network.warp.amounts**2).sum(axis=1))
