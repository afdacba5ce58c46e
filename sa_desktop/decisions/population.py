"""Many evenly spread runs of the emulator, at inputs distributed as those of the realizations are."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

from sa_desktop.core.arrays import Floats, Ints, standard_deviation
from sa_desktop.core.results import Result
from sa_desktop.decisions.inputs import sampled
from sa_desktop.decisions.stand_in import StandIn
from sa_desktop.decisions.statistics import require_random
from sa_desktop.designs.points import sobol_points

POINTS = 8192
_ORDERING_ROWS = 8  # settings of the other inputs, at which a dependent set's effect is judged


@lru_cache(maxsize=3)  # the questions about one result come together
def population_of(result: Result, size: int = POINTS) -> Population:
    """Refuses a result that has no emulator, or whose runs are no random sample."""
    require_random(result.sample)
    return Population(StandIn.of(result), result, size)


class Population:
    """Inputs are given by position among the emulator's. A unit is one input, or a dependent set.

    An independent input follows its own sampled distribution. A dependent set takes its values from one
    realization at a time. The first 2, 4, 8… points are evenly spread too. `stand_in` has the errors to add
    to these points, and `held_out` those of a single new run.
    """

    def __init__(self, stand_in: StandIn, result: Result, size: int) -> None:
        self.held_out, self.emulator, self.sample = stand_in, stand_in.emulator, stand_in.sample
        self._runs = stand_in.runs
        self.names, self.seed, self.size = self.emulator.inputs, result.seed, size
        self.position = {name: j for j, name in enumerate(self.names)}
        self.significant = self._significant(result, stand_in.result)
        sets = [tuple(sorted(map(self.position.__getitem__, s))) for s in self.emulator.dependent_sets]
        self.unit_of = {j: (j,) for j in range(len(self.names))} | {j: unit for unit in sets for j in unit}
        # The first coordinates of Sobol points are the most even, so they go to the inputs that matter most.
        leading = [self.position[name] for name in self.significant]
        self.units = list(dict.fromkeys(self.unit_of[j] for j in (*leading, *self.unit_of)))
        self.observed = np.empty((len(stand_in.y), len(self.names)), order="F")
        for j, name in enumerate(self.names):
            self.observed[:, j] = self.sample.values(name)
        points = sobol_points(size, len(self.units) + 1, np.random.default_rng(self.seed)).T
        self.draw = points[-1]  # picks each point's error
        self.along = dict(zip(self.units, points, strict=False))  # each unit's own uniform coordinate
        self.x, self.ranks = (np.empty((size, len(self.names)), order="F") for _ in range(2))
        self.row_places: dict[tuple[int, ...], Floats] = {}  # where the realizations stand on that coordinate
        for unit, u in self.along.items():
            self._fill(unit, u)
        self.stand_in = stand_in.for_population(self.observed, self.x)

    @cached_property
    def fitted(self) -> Floats:
        return self.emulator.predict(self.x)

    @cached_property
    def y(self) -> Floats:
        """The response in its own units, with the emulator's errors added."""
        return self.stand_in.simulated(self.fitted, self.draw)

    @cached_property
    def mean(self) -> float:
        return float(self.stand_in.expected(self.fitted).mean())

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the response."""
        return standard_deviation(self.y)

    @cached_property
    def stratified(self) -> bool:
        """Whether the realizations are a Latin hypercube, or a few, whose marginals have hardly any error.

        In a random sample, the log of the width that k neighbouring values span has a variance of 1/k.
        """
        rows, bends = len(self.observed), []
        if (step := rows // 24) < 3 or self._runs.size < 0.99 * rows:
            return False
        for name in self.sample.names[:30]:
            widths = np.diff(np.sort(self.sample.values(name))[2 * step : -2 * step : step])
            if widths.min() > 0:
                bends.append(np.median(np.diff(np.log(widths), 2) ** 2) * step / (6 * 0.455))
        return bool(bends) and bool(np.median(bends) < 0.3)

    def row_ranks(self, values: Floats) -> Floats:
        """Each realization's percentile rank, with ties in a random order."""
        return self._places(np.lexsort((np.random.default_rng(self.seed).random(len(values)), values)))

    def _fill(self, unit: tuple[int, ...], u: Floats) -> None:
        if len(unit) == 1:
            (j,) = unit
            self.x[:, j], self.ranks[:, j] = sampled(self.sample, self.names[j]).quantile(u), u
            self.row_places[unit] = self.row_ranks(self.observed[:, j])
            return
        own = self.observed[:, unit]
        effect = self.emulator.sweep(self.observed[:_ORDERING_ROWS])(unit, own).mean(axis=0)
        order = np.argsort(effect, kind="stable")
        ends = np.cumsum(self._runs.weights[order])
        rows = order[np.searchsorted(ends, u * ends[-1])]
        self.x[:, unit], self.row_places[unit] = own[rows], self._places(order)
        self.ranks[:, unit] = np.column_stack([self.row_ranks(values)[rows] for values in own.T])

    def _places(self, order: Ints) -> Floats:
        mass, places = self._runs.weights[order], np.empty(len(order))
        places[order] = (np.cumsum(mass) - mass / 2) / mass.sum()
        return places.clip(1e-9, 1 - 1e-9)

    def _significant(self, *results: Result) -> tuple[str, ...]:
        """The inputs of the significant entries, most influential first."""
        names = (
            name
            for ranking in (result.ranking for result in results)
            for entry in ranking.significant
            for name in (ranking.members[entry].names if entry in ranking.members else (entry,))
        )
        return tuple(name for name in dict.fromkeys(names) if name in self.position)


def anchored(own: Floats | float, emulated: Floats | float, change: Floats | float) -> Floats:
    """A statistic after a change, where the realizations gave `own` before it and the population `emulated`.

    The population's is the closer to the truth. But a reader compares with `own`, so their difference is
    dropped only as far as half the change: no change then gives `own` exactly, and any other moves it the
    way that the emulator does.
    """
    return np.asarray(own + change - np.clip(own - emulated, -np.abs(change) / 2, np.abs(change) / 2))
