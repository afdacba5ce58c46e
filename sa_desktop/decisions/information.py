"""What is worth measuring? The value of knowing an input, from the emulator's conditional distributions.

Oakley (2009), "Decision-theoretic sensitivity analysis for complex computer models"; Strong, Oakley and
Brennan (2014), "Estimating multiparameter partial expected value of perfect information".
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import NORMAL_95, Floats, quantiles
from sa_desktop.core.limits import MEAN, Limit
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.decisions.compliance import criterion_of, histories
from sa_desktop.decisions.emulated import Emulated, jackknife_error
from sa_desktop.decisions.inputs import input_named
from sa_desktop.decisions.knowledge import Conditional, Readings, of_one, of_several
from sa_desktop.decisions.population import anchored, population_of
from sa_desktop.decisions.statistics import Estimate, with_interval

_BUDGET = 16_384  # points swept for one set of readings; a fold gets a quarter
_FINER = 4  # times as many for one input's means by the whole fit: the ranking rests on them
_MEAN_RUNS, _TAIL_RUNS = 32, 256  # the fewest after each reading: a percentile or a chance needs more
_TRIAL_READINGS, _JOINT_READINGS = 128, 512  # of a combination: while choosing it, and once chosen
_CANDIDATES = 5  # the leading inputs, among which the best two and three are sought
_RANKS = (np.arange(2000) + 0.5) / 2000
_LEVELS = 200  # of the response, at which distributions are mixed


@record("worth")
class Worth:
    """Of knowing one input, a group, or a few inputs together.

    `reversal` and `evppi` are None without a limit. For the peak of the mean, only single inputs have a
    `reversal`, and a `low` and `high` that are not NaN.
    """

    names: tuple[str, ...]  # the one input or group, or the inputs that are measured together
    variance: Estimate  # the share of it that would go
    low: float  # the 5th and 95th percentiles of where the criterion would land
    high: float
    reversal: Estimate | None  # the chance that it would land on the other side of the limit
    evppi: Estimate | None  # in the response's own units
    halved: Worth | None = None  # of a measurement that only halves the spread of one continuous input
    members: tuple[Worth, ...] = ()  # of a group

    def figures(self) -> dict[str, float]:
        """Under their public names."""
        measures = ("variance", "reversal", "evppi")
        row = {"low": self.low, "high": self.high}
        for name in measures:
            row |= with_interval(name, getattr(self, name))
        halved = {name: getattr(self.halved, name, None) for name in measures}
        return row | {f"halved_{name}": found.value if found else math.nan for name, found in halved.items()}


@record("value-of-information")
class Information:
    """Only significant entries are listed, the most valuable first. Knowing any other changes nothing."""

    limit: Limit | None
    today: float  # the criterion's value, or the mean where there is no limit
    entries: tuple[Worth, ...]
    together: tuple[Worth, ...]  # the best two inputs, and those with the best third, where there are so many
    aleatory: tuple[str, ...]  # not offered for measuring


def value_of_information(
    result: Result, limit: Limit | None = None, aleatory: Collection[str] = ()
) -> Information:
    """Leaves out the `aleatory` inputs, and those of an inner loop. Refuses a poor fit, or no emulator.

    Value is `evppi` under the criterion of the mean and otherwise `reversal`, and then `variance`.
    """
    sample, appraiser = result.sample, _Appraiser(result, limit)
    inner = sample.clusters.inner if sample.clusters and sample.clusters.kind == "nested" else ()
    chance = tuple(dict.fromkeys([*(input_named(sample, name).name for name in aleatory), *inner]))
    offered = [name for name in appraiser.population.significant if name not in chance]
    alone = {name: appraiser.of_input(name) for name in offered}
    leading, entries = [worth.names[0] for worth in appraiser.ranked(alone.values())], dict(alone)
    for group, members in result.ranking.members.items():
        if set(members.names) <= set(alone) and (whole := appraiser.of_inputs(members.names, alone)):
            inside = appraiser.ranked(entries.pop(name) for name in members.names)
            entries[group] = appraiser.as_ranked(replace(whole, names=(group,), members=inside))
    # An input that acts only through interactions is worth nothing alone, but the ranking has it.
    candidates = list(dict.fromkeys(leading[:3] + offered))[:_CANDIDATES]
    together = []
    if pair := appraiser.best(combinations(candidates, 2), alone):
        thirds = [(*pair.names, name) for name in candidates if name not in pair.names]
        together = [pair, appraiser.best(thirds, alone)]
    ranked = appraiser.ranked(entries.values())
    return Information(limit, appraiser.today.value, ranked, tuple(filter(None, together)), chance)


class _Appraiser:
    def __init__(self, result: Result, limit: Limit | None) -> None:
        self.result, self.limit, self.population = result, limit, population_of(result)
        self.stand_in, self.conditional = self.population.stand_in, Conditional(self.population)
        self.stand_in.require_own_units()
        self.stand_in.require_good_fit()
        self.criterion = limit.criterion if limit else MEAN
        of_tail = self.criterion.kind in ("percentile", "chance")
        self.budget = _BUDGET // self.stand_in.thrift
        self.fewest_runs = _TAIL_RUNS if of_tail else _MEAN_RUNS
        self.joint_readings = _JOINT_READINGS // (2 if of_tail or self.stand_in.thrift > 1 else 1)
        self.mean = self.stand_in.runs.mean(self.stand_in.y)
        squares = ((self.population.y - self.population.mean) / self.population.spread) ** 2
        self.variance_error = squares.std() / self.stand_in.runs.size**0.5  # relative
        self.today = criterion_of(result.sample, self.stand_in.runs, limit) if limit else self.mean
        self.emulated = self.population.mean if self.criterion.kind == "mean" else self.today.value
        if of_tail:
            self.emulated = Emulated(self.population, self.population.x, (), limit).value(self.criterion)

    def ranked(self, worths: Iterable[Worth]) -> tuple[Worth, ...]:
        def value(worth: Worth) -> tuple[float, float]:
            decisive = worth.evppi if self.criterion.kind == "mean" else worth.reversal
            return decisive.value if decisive else 0, worth.variance.value

        return tuple(sorted(worths, key=value, reverse=True))

    def of_input(self, name: str) -> Worth:
        return self.as_ranked(self._worth((name,), of_one(self.population, self.population.position[name])))

    def of_inputs(self, names: Sequence[str], alone: dict[str, Worth], trial: bool = False) -> Worth | None:
        count = _TRIAL_READINGS if trial else self.joint_readings
        if not (readings := of_several(self.population, [self.population.position[n] for n in names], count)):
            return None
        worth = self._worth(tuple(names), readings, trial)
        # Knowing more is never worth less, though the few readings of a combination may make it seem so.
        # And the shares of independent inputs add up.
        shares: dict[tuple[int, ...], float] = {}
        for name in names:
            unit = self.population.unit_of[self.population.position[name]]
            shares[unit] = max(shares.get(unit, 0), alone[name].variance.value)
        evppi = max((each.value for name in names if (each := alone[name].evppi)), default=0)
        variance = _at_least(worth.variance, min(sum(shares.values()), 1))
        return replace(worth, variance=variance, evppi=worth.evppi and _at_least(worth.evppi, evppi))

    def best(self, choices: Iterable[Sequence[str]], alone: dict[str, Worth]) -> Worth | None:
        tried = self.ranked(filter(None, (self.of_inputs(names, alone, trial=True) for names in choices)))
        return self.of_inputs(tried[0].names, alone) if tried else None

    def as_ranked(self, worth: Worth) -> Worth:
        """A raw emulator's ranking has this same index, and one figure should not be printed two ways."""
        ranking, name = self.result.ranking, worth.names[0]
        if not (self.stand_in.result is self.result and self.result.scale == "raw"):
            return worth
        if name in ranking.names and "first_low" in ranking.values:
            own = ranking[name]
            return replace(worth, variance=Estimate(own["first"], own["first_low"], own["first_high"]))
        for members in ranking.members.values():
            if name in members.names and "first" in members.values:  # which has no interval of its own
                first, found = members[name]["first"], worth.variance
                return replace(worth, variance=Estimate(first, min(found.low, first), max(found.high, first)))
        return worth

    def _worth(self, names: tuple[str, ...], readings: Readings, trial: bool = False) -> Worth:
        runs = max(self.budget // len(readings.mass), self.fewest_runs)
        finer = _FINER if len(names) == 1 and self.criterion.kind in ("mean", "peak") else 1
        fits = [self.conditional.fitted(readings, runs // 8 if trial else runs * finer)]
        folds = range(0 if trial else self.population.emulator.folds)
        fits += [self.conditional.fitted(readings, runs // 4, fold) for fold in folds]
        means = np.array([self.conditional.means(readings, fitted) for fitted in fits])
        tables = [self._table(names, readings, fitted, own) for fitted, own in zip(fits, means, strict=True)]

        def after(mixing: Floats | None) -> Worth:
            landings = np.array([self._landings(*table, readings.mass, mixing) for table in tables])
            mixed = means if mixing is None else means @ mixing.T
            mixed = mixed - (mixed @ readings.mass)[:, None] + self.population.mean
            return self._summed_up(names, readings, mixed, landings)

        return replace(after(None), halved=after(readings.after_halving()) if readings.ordered else None)

    def _table(
        self, names: tuple[str, ...], readings: Readings, fitted: Floats, means: Floats
    ) -> tuple[Floats, Floats]:
        """For each reading, means from which the criterion follows; and for a percentile, their levels."""
        if self.criterion.kind == "peak":
            return self._mean_histories(names, readings), np.empty(0)
        if self.criterion.kind == "mean" or not self.limit:
            return means[:, None], np.empty(0)
        runs = self.conditional.runs(fitted)
        if self.criterion.kind == "chance":
            return self.limit.beyond(runs).mean(axis=1, keepdims=True), np.empty(0)
        levels = np.quantile(runs, (1 - np.cos(np.linspace(0, np.pi, _LEVELS))) / 2)
        return np.array([np.searchsorted(row, levels, "right") for row in np.sort(runs)]) / runs.shape[
            1
        ], levels

    def _mean_histories(self, names: tuple[str, ...], readings: Readings) -> Floats:
        """The emulator knows no histories, so the realizations' own are regressed on the input's rank."""
        if readings.ranks is None:
            return np.full((len(readings.mass), 1), np.nan)
        ranks = self.population.row_ranks(self.result.sample.values(names[0]))
        middles = (readings.ranks[1:] + readings.ranks[:-1]) / 2
        basis = (
            np.polynomial.legendre.legvander(2 * middles - 1, 3) if readings.ordered else np.eye(len(middles))
        )
        design = basis[np.searchsorted(readings.ranks[1:-1], ranks)]
        weighted = design.T * self.stand_in.runs.weights
        return basis @ np.linalg.pinv(weighted @ design) @ (weighted @ histories(self.result.sample)[1])

    def _landings(self, table: Floats, levels: Floats, mass: Floats, mixing: Floats | None) -> Floats:
        """The criterion after each reading."""
        table = table if mixing is None else mixing @ table
        table = np.vstack([table, mass @ table])
        if len(levels):
            found = np.array([np.interp(self.criterion.share, row, levels) for row in table])
        else:
            found = table.min(axis=1) if self.limit and self.limit.sign < 0 else table.max(axis=1)
        landings = anchored(self.today.value, self.emulated, found[:-1] - found[-1])
        return landings.clip(*((0, 1) if self.criterion.kind == "chance" else self.stand_in.bounds))

    def _summed_up(
        self, names: tuple[str, ...], readings: Readings, means: Floats, landings: Floats
    ) -> Worth:
        """The first row of `means` and of `landings` is the whole fit's, and the others are the folds'.

        The sampling error of the realizations is tried as a shift of both, and a stretch, each way.
        A shift leaves the variance alone, so there the error of the whole variance takes its place.
        """
        mass = readings.mass
        effects, moves = means[0] - self.population.mean, landings[0] - self.today.value
        squares = (effects / self.population.spread) ** 2
        kurtosis = mass @ (squares / (mass @ squares or 1)) ** 2
        stretch = math.sqrt(max(kurtosis - 1, 1) / 4 / self.stand_in.runs.size)
        ways = np.array([[1], [-1]])
        means = np.vstack([means, means[0] + ways * _error(self.mean), means[0] + ways * stretch * effects])
        landings = np.vstack(
            [landings, landings[0] + ways * _error(self.today), landings[0] + ways * stretch * moves]
        )
        centres = means @ mass
        shares = ((means - centres[:, None]) / self.population.spread) ** 2 @ mass
        shares[-4:-2] *= np.exp(ways[:, 0] * self.variance_error * (1 - min(shares[0], 1)))
        variance = _estimate(shares, 1)
        known = bool(np.isfinite(moves).all())
        low, high = _middle_90(landings[0], mass) if known else (math.nan, math.nan)
        if not (limit := self.limit):
            return Worth(names, variance, low, high, None, None)
        # This is E[max(m - L, 0)] - max(E[m] - L, 0), on either side, with no difference to round off.
        evppi = np.maximum((means - limit.value) * np.where(centres > limit.value, -1, 1)[:, None], 0) @ mass
        if readings.ordered:  # the limit is crossed somewhere between two readings
            landings = np.array([np.interp(_RANKS, np.cumsum(mass) - mass / 2, row) for row in landings])
            mass = np.full(len(_RANKS), 1 / len(_RANKS))
        fails = limit.sign * (np.append(self.today.value, landings) - limit.threshold) > 0
        reversal = (fails[1:] != fails[0]).reshape(landings.shape) @ mass
        return Worth(
            names, variance, low, high, _estimate(reversal, 1) if known else None, _estimate(evppi, math.inf)
        )


def _error(estimate: Estimate) -> float:
    ends = [end for end in (estimate.high - estimate.value, estimate.value - estimate.low) if end < math.inf]
    return sum(ends) / len(ends) / NORMAL_95 if ends else 0


def _estimate(tried: Floats, most: float) -> Estimate:
    """From the whole fit's value, the folds', and the four that sampling error would give."""
    value, folds, shifted = min(float(tried[0]), most), tried[1:-4], (tried[-4:] - tried[0]).reshape(2, 2)
    fit = jackknife_error(folds) if len(folds) else 0
    down, up = (NORMAL_95 * math.hypot(fit, *(way * shifted).max(axis=1).clip(0)) for way in (-1, 1))
    return Estimate(value, max(value - down, 0), min(value + up, most))


def _middle_90(values: Floats, mass: Floats) -> list[float]:
    """A few values, such as a category's, are not interpolated between."""
    if len(values) > 12:
        return quantiles(values, [0.05, 0.95], mass).tolist()
    return np.quantile(values, [0.05, 0.95], weights=mass, method="inverted_cdf").tolist()


def _at_least(estimate: Estimate, least: float) -> Estimate:
    value = max(estimate.value, least)
    return Estimate(value, estimate.low, max(estimate.high, value))
