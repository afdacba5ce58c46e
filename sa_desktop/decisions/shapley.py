"""Why is this realization extreme? Its departure from the mean, split among the inputs.

Štrumbelj and Kononenko (2014), "Explaining prediction models and individual predictions with feature
contributions": points of the population walk to the realization, one input at a time. The orders come
from Sobol points and are also walked backwards (Mitchell et al., 2022, "Sampling permutations for Shapley
value estimation"). Dependent inputs move one straight after another (Owen, 1977, "Values of games with a
priori unions"), so that their sum rests only on combinations that occur.
"""

from __future__ import annotations

import numpy as np

from sa_desktop.core.arrays import Floats, mean, percentile_ranks
from sa_desktop.core.limits import Side
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.decisions.population import POINTS, Population, population_of
from sa_desktop.designs.points import sobol_points

_STEPS, _QUICK_STEPS = 32_768, 4_096  # predictions spent on one realization, alone and in a table
_FEWEST_WALKS = 32


@record("run-causes")
class Causes:
    """`mean` + `effects` + `unexplained` = `response`, all in the response's own units.

    `names` are the inputs that the emulator reads, largest effect first. Any other has no effect.
    """

    row: int  # the position among the rows in use: `sample.id(row)` names it
    response: float
    mean: float
    names: tuple[str, ...]
    effects: Floats
    values: Floats  # of the inputs in this run; for a category, a position in its levels
    percentiles: Floats  # of those values, as shares; NaN for a category

    @property
    def unexplained(self) -> float:
        return self.response - self.mean - float(self.effects.sum())


def explain(result: Result, row: int) -> Causes:
    """Of the realization at this position among those in use. Refuses a poor fit, or no emulator."""
    return _Walks(population_of(result), _STEPS).to(row)


def extremes(result: Result, side: Side = "upper", count: int = 10) -> tuple[Causes, ...]:
    """The runs furthest to that side, the furthest first.

    Their effects are rougher than `explain` gives, and are meant for naming each run's leading inputs.
    """
    walks, y = _Walks(population_of(result), _QUICK_STEPS), result.sample.raw
    return tuple(map(walks.to, np.argsort(-y if side == "upper" else y, kind="stable")[:count].tolist()))


class _Walks:
    def __init__(self, population: Population, steps: int) -> None:
        population.stand_in.require_own_units()
        population.stand_in.require_good_fit()
        self.population, inputs, units = population, len(population.names), len(population.units)
        walks = int(
            np.clip(2 ** int(np.log2(steps / population.stand_in.thrift / inputs)), _FEWEST_WALKS, POINTS)
        )
        rng = np.random.default_rng(population.seed + 1)
        # The coordinates after the population's own, so that orders and starting points are even together.
        keys = sobol_points(walks // 2, 2 * units + 1, rng)[:, units + 1 :]
        unit = [population.units.index(population.unit_of[j]) for j in range(inputs)]
        turns = (keys[:, unit] + 1e-12 * rng.random((walks // 2, inputs))).argsort(axis=1).argsort(axis=1)
        self.turns = np.vstack([turns, inputs - 1 - turns])
        self.starts = np.tile(np.arange(walks // 2), 2)
        weights = population.stand_in.runs.weights
        self.ranks = [percentile_ranks(values, weights) for values in population.observed.T]

    def to(self, row: int) -> Causes:
        population, stand_in = self.population, self.population.stand_in
        target, x = population.observed[row], population.x[self.starts]
        path = [stand_in.expected(population.fitted[self.starts])]
        for turn in range(len(target)):
            x = np.where(self.turns == turn, target, x)
            path.append(stand_in.expected(population.emulator.predict(x)))
        steps = np.take_along_axis(np.diff(path, axis=0).T, self.turns, axis=1)
        # The starting points' mean is known better than these few give it: it serves as a control variate.
        start = (path[0] - path[0].mean()) / population.spread
        slopes = start @ steps / (start @ start or 1)
        effects = steps.mean(axis=0) + slopes * ((population.mean - path[0].mean()) / population.spread)
        order = np.argsort(-np.abs(effects), kind="stable")
        names = tuple(population.names[j] for j in order)
        category = [bool(population.sample.column(name).levels) for name in names]
        percentiles = np.where(category, np.nan, [self.ranks[j][row] for j in order])
        centre = mean(stand_in.y, stand_in.runs.weights)
        return Causes(row, float(stand_in.y[row]), centre, names, effects[order], target[order], percentiles)
