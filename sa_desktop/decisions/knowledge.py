"""What the response would be like, once some inputs were known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.decisions.inputs import sampled
from sa_desktop.decisions.population import Population

_NODES, _SLICES = 64, 20  # of an independent input, and of a dependent one
_DRAWS, _JOINT_DRAWS = 32, 4  # of a dependent input's partners: in its slices, and in a combination
_FEWEST_ROWS, _MOST_ROWS = 8, 2048  # of the other inputs


@dataclass(frozen=True)
class Readings:
    """What a measurement might find, each with its chance.

    `values` is readings by draws by `moved` inputs. There are several draws where the measured input has
    partners, of which it tells only something. One input's readings have `ranks`, the ends of their slices.
    """

    moved: tuple[int, ...]
    values: Floats
    mass: Floats
    ranks: Floats | None = None
    ordered: bool = False  # whether they are of one continuous input

    def after_halving(self) -> Floats:
        """The chance of each slice (columns) after each result (rows) of a test that halves the spread.

        Its error is normal on the input's normal scores, and its results have the same `mass`.
        """
        from scipy.special import ndtr, ndtri

        assert self.ranks is not None
        readings = np.sqrt(0.75) * ndtri((self.ranks[1:] + self.ranks[:-1]) / 2)
        return np.diff(ndtr((ndtri(self.ranks) - readings[:, None]) / 0.5), axis=1)


def of_one(population: Population, j: int) -> Readings:
    unit, marginal = population.unit_of[j], sampled(population.sample, population.names[j])
    ranks = _slices(population, j, _NODES if len(unit) == 1 else _SLICES)
    if len(unit) == 1:
        values = marginal.quantile((ranks[1:] + ranks[:-1]) / 2)[:, None, None]
    else:
        u = np.tile((np.arange(_DRAWS) + 0.5) / _DRAWS, (len(ranks) - 1, 1))
        values = _partners(population, j, ranks, np.arange(len(ranks) - 1), u)
    return Readings(unit, values, np.diff(ranks), ranks, marginal.values is None)


def of_several(population: Population, known: Sequence[int], count: int) -> Readings | None:
    """None where they are several inputs of a dependent set but not all, which the rows are too few for."""
    units = list(dict.fromkeys(population.unit_of[j] for j in known))
    partly = [unit for unit in units if not set(unit) <= set(known)]
    draws = _JOINT_DRAWS if partly else 1
    moved = sorted(j for unit in units for j in unit)
    values = np.repeat(population.x[:count, None, moved], draws, axis=1)
    for unit in partly:
        j, *others = set(unit) & set(known)
        if others:
            return None
        ranks = _slices(population, j, _SLICES)
        cells = np.searchsorted(ranks[1:-1], population.ranks[:count, j])
        u = (np.arange(draws) + population.draw[:count, None]) / draws
        values[:, :, np.searchsorted(moved, unit)] = _partners(population, j, ranks, cells, u)
    if not partly and all(sampled(population.sample, population.names[j]).values is not None for j in moved):
        distinct, counts = np.unique(population.x[:, moved], axis=0, return_counts=True)
        if len(distinct) <= count:
            return Readings(tuple(moved), distinct[:, None], counts / population.size)
    return Readings(tuple(moved), values, np.full(count, 1 / count))


class Conditional:
    """Sweeps readings over the other inputs, with the whole fit or a fold's."""

    def __init__(self, population: Population) -> None:
        self.population = population
        self._sweeps: dict[tuple[int, int | None], Callable[[Sequence[int], Floats], Floats]] = {}

    def fitted(self, readings: Readings, runs: int, fold: int | None = None) -> Floats:
        """Rows of the other inputs by readings by draws, with about so many `runs` of each reading."""
        count, draws, _ = readings.values.shape
        rows = min(max(2 ** int(np.log2(runs / draws)), _FEWEST_ROWS), _MOST_ROWS)
        if (rows, fold) not in self._sweeps:
            self._sweeps[rows, fold] = self.population.emulator.sweep(self.population.x[-rows:], fold)
        nodes = readings.values.reshape(count * draws, -1)
        return self._sweeps[rows, fold](readings.moved, nodes).reshape(rows, count, draws)

    def means(self, readings: Readings, fitted: Floats) -> Floats:
        """The mean response after each reading.

        The few rows have a mean response that is not quite the population's. Regression on it corrects
        that, and exactly so where the readings add to the response or multiply it.
        """
        population = self.population
        expected = (population.stand_in.expected(fitted) - population.mean) / population.spread
        by_row = expected.mean(axis=2)
        level = by_row @ readings.mass
        spread = level - level.mean()
        ridge = 1e-6 * len(level)  # where the other inputs do nothing, a plain shift
        slopes = (spread @ by_row + ridge) / (spread @ spread + ridge)
        effects = by_row.mean(axis=0) - slopes * level.mean()
        if fitted.shape[2] > 1 and readings.ranks is not None:
            # A slice holds few realizations, whose partners' luck would pass for an effect.
            luck = expected.mean(axis=0).var(axis=1).sum() / population.stand_in.runs.size
            effects *= np.sqrt(max(1 - luck / (readings.mass @ effects**2 or 1), 0))
        return population.mean + population.spread * effects

    def runs(self, fitted: Floats) -> Floats:
        """Readings by simulated runs."""
        rows, count, draws = fitted.shape
        u = (self.population.draw[-rows:, None] + np.arange(draws) / draws) % 1
        return self.population.stand_in.simulated(fitted.transpose(1, 0, 2).reshape(count, -1), u.ravel())


def _slices(population: Population, j: int, count: int) -> Floats:
    """The ranks that bound each of an input's few values, or slices that are finer towards its tails."""
    from scipy.special import ndtr

    if (levels := sampled(population.sample, population.names[j]).values) is not None:
        weights = population.stand_in.runs.weights
        mass = np.bincount(
            np.searchsorted(levels, population.observed[:, j]).clip(max=len(levels) - 1), weights
        )
        return np.append(0, np.cumsum(mass) / mass.sum()).clip(max=1)
    reach = 3.0 if count == _NODES else 2.4
    return np.array([0, *ndtr(np.linspace(-reach, reach, count - 1)), 1])


def _partners(population: Population, j: int, ranks: Floats, cells: Ints, u: Floats) -> Floats:
    """Values of an input's whole set, from points in these slices of it, evenly spread in their effect."""
    unit = population.unit_of[j]
    cell = np.searchsorted(ranks[1:-1], population.ranks[:, j])
    order = np.lexsort((population.along[unit], cell))
    sizes = np.bincount(cell, minlength=len(ranks) - 1)
    places = (np.cumsum(sizes) - sizes)[cells, None] + (u * sizes[cells, None]).astype(int)
    return population.x[:, unit][order[places.clip(max=population.size - 1)]]
