"""Statistics of the population after a change, and how far each may be from the simulator's."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints, standard_deviation
from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.decisions.population import Population
from sa_desktop.decisions.statistics import Estimate

_FOLD_SHARE, _NEAR_SHARE = (
    1 / 8,
    1 / 64,
)  # of the points, to compare the folds' fits: in all, and at a threshold
_BLOCKS = 8  # of the points, each evenly spread, whose differences show the error of integration
_SLICES = 16


@dataclass(frozen=True)
class Emulated:
    """The population with the inputs at `x`, of which those in `changed` are no longer as sampled.

    A statistic is a criterion. `limit` is the one whose chance is meant.
    """

    population: Population
    x: Floats
    changed: Collection[int]
    limit: Limit | None

    @cached_property
    def fitted(self) -> Floats:
        return self.population.emulator.predict(self.x) if self.changed else self.population.fitted

    @cached_property
    def y(self) -> Floats:
        return self.population.stand_in.simulated(self.fitted, self.population.draw)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.y)

    def value(self, statistic: Criterion) -> float:
        if statistic.kind == "chance" and self.limit:
            return float(self.limit.beyond(self.y).mean())
        return self._quantile(statistic.share) if statistic.kind == "percentile" else float(self.y.mean())

    def within_one_error(self, statistic: Criterion) -> Estimate:
        """The value, and where a standard error takes it each way.

        The fit's error moves the response, and the other errors move a chance. The distribution itself
        turns either into the other.
        """
        value = self.value(statistic)
        if statistic.kind == "mean":
            error = np.hypot(
                self._fit_error(np.arange(int(_FOLD_SHARE * len(self.y)))),
                self._sampling_error(self.y, self._expected),
            )
            return Estimate(value, value - error, value + error)
        level = self.limit.value if self.limit and statistic.kind == "chance" else value
        count = int(_NEAR_SHARE * len(self.y))
        near = np.argpartition(np.abs(self.y - level), count)[:count]
        shift = self._fit_error(near)
        chance = np.hypot(
            self._sampling_error(1.0 * (self.y > level), 1.0 * (self._expected > level)), 1 / len(self.y)
        )
        if statistic.kind == "percentile":
            down, up = (
                np.hypot(self._quantile(statistic.share + way * chance) - value, shift) for way in (-1, 1)
            )
        else:
            down = up = np.hypot(np.mean(np.abs(self.y - level) < shift) / 2, chance)
        return Estimate(value, value - down, value + up)

    def _quantile(self, share: float) -> float:
        return float(np.interp(share * len(self.y) - 0.5, np.arange(len(self.y)), self.ordered))

    @cached_property
    def _expected(self) -> Floats:
        return self.population.stand_in.expected(self.fitted)

    @cached_property
    def _donors(self) -> Ints:
        """The independent set that each point's error came from."""
        stand_in = self.population.stand_in
        return stand_in.runs.cluster[stand_in.alike(self.fitted, self.population.draw)]

    def _fit_error(self, points: Ints) -> float:
        """Of the mean response at these points, by the jackknife over the folds' fits."""
        stand_in, x = self.population.stand_in, self.x[points]
        means = [
            stand_in.expected(stand_in.emulator.predict(x, k)).mean() for k in range(stand_in.emulator.folds)
        ]
        return jackknife_error(np.array(means))

    def _sampling_error(self, values: Floats, without_errors: Floats) -> float:
        """Of the mean of `values`: from the errors added, the marginals and the integration."""
        population, runs = self.population, self.population.stand_in.runs
        if not (spread := standard_deviation(values)):
            return 0.0
        centred, added = (values - values.mean()) / spread, (values - without_errors) / spread
        errors = (np.bincount(self._donors, added - added.mean()) ** 2).sum() / len(values) ** 2
        influence = np.zeros(len(runs.weights))
        for unit, u in population.along.items():
            if any(j not in self.changed for j in unit):
                effect = np.bincount((u * _SLICES).astype(int), centred, _SLICES) * _SLICES / len(values)
                influence += effect[(population.row_places[unit] * _SLICES).astype(int)]
        marginals = (runs.errors(influence) ** 2).sum()
        if population.stratified:
            # Only the outermost strata are still uncertain: about one row's worth, and more in a long tail.
            marginals *= min(np.mean(centred**4) / 3 / len(influence), 1)
        # The error of Sobol points falls faster than that of random ones.
        integration = centred.reshape(_BLOCKS, -1).mean(axis=1).var(ddof=1) / _BLOCKS**1.3
        return spread * float(np.sqrt(errors + marginals + integration))


def jackknife_error(by_fold: Floats) -> float:
    return (len(by_fold) - 1) ** 0.5 * standard_deviation(by_fold)
