"""What if an input were different? `changes` says how a change is written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from sa_desktop.core.arrays import NORMAL_95, Floats, standard_deviation
from sa_desktop.core.limits import MEAN, Criterion, Limit
from sa_desktop.core.notices import Notice
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.decisions.changes import Change, described, quantile_of
from sa_desktop.decisions.compliance import Verdict, intervals_of, verdict_of
from sa_desktop.decisions.emulated import Emulated
from sa_desktop.decisions.population import POINTS, anchored, population_of
from sa_desktop.decisions.reweighting import reweighted
from sa_desktop.decisions.sampled_range import share_outside
from sa_desktop.decisions.stand_in import StandIn
from sa_desktop.decisions.statistics import (
    NORMAL_90,
    ONE_SIDED,
    PERCENTILES,
    TWO_SIDED,
    Estimate,
    Runs,
    statistics_of,
)

Basis = Literal["emulator", "reweighting"]

_DRAFT_POINTS, _MOST_POINTS = 2048, 32_768
_MOST_INPUTS = 50  # of an emulator that is given more than the usual points
_CLEARLY = 0.75  # how much narrower the interval from reweighting must be, since its weights are rough
_DRAWS = 16  # of held-out errors at each realization
_SURE = 0.9995  # the confidence at each end with which the realizations must contradict the emulator
_CURVE_SHARES = 1 / (1 + np.exp(np.linspace(-7, 7, 71)))  # dense in both tails, out to one in a thousand


@record("what-if-outcome")
class Outcome:
    """`criterion` and `verdict` are None without a limit, or where a notice says why."""

    statistics: dict[str, Estimate]  # as `decisions.statistics.statistics` gives them
    chances: (
        Floats  # of being beyond each of the what-if's `levels`: above it, unless the limit is a lower one
    )
    criterion: Estimate | None = None
    verdict: Verdict | None = None


@record("what-if")
class WhatIf:
    """`before` is the realizations' own, and with no change `after` equals it."""

    changes: dict[str, str]  # by input; one that was a number, a level or text can be given again as it is
    limit: Limit | None
    basis: Basis
    outside: float  # the share of the new distribution that lies outside what was sampled
    levels: Floats  # rising values of the response, for the exceedance curves
    before: Outcome
    after: Outcome
    notices: tuple[Notice, ...] = ()


def what_if(result: Result, changes: Mapping[str, Change], limit: Limit | None = None) -> WhatIf:
    """For one case. For many, keep a `Variations`."""
    return Variations(result, limit).what_if(changes)


class Variations:
    """A result made ready for many cases. Any thread may use it. Refuses a result that has no emulator.

    A `draft` is quick enough for every step of a drag. It integrates on fewer points, so its intervals are
    a little wider: when the drag ends, ask one that is no draft for the figures to keep.
    """

    def __init__(self, result: Result, limit: Limit | None = None, draft: bool = False) -> None:
        stand_in = StandIn.of(result)
        points = _MOST_POINTS // stand_in.thrift if len(stand_in.emulator.inputs) <= _MOST_INPUTS else POINTS
        self.population, self.limit = population_of(result, _DRAFT_POINTS if draft else points), limit
        self.stand_in, self.sample = self.population.stand_in, self.population.sample
        self._wanted = {"mean": MEAN} | {name: Criterion("percentile", p) for name, p in PERCENTILES.items()}
        self._wanted |= {"exceedance": Criterion("chance")} if limit else {}
        self._decisive = {"mean", "p05" if limit and limit.side == "lower" else "p95"}
        if limit and limit.criterion.kind == "percentile":
            self._decisive.add(
                min(PERCENTILES, key=lambda name: abs(PERCENTILES[name] - limit.criterion.share))
            )
        self._before, self._bounds = self._of_runs(self.stand_in.runs)
        self._unchanged = Emulated(self.population, self.population.x, (), limit)

    def what_if(self, changes: Mapping[str, Change]) -> WhatIf:
        """Refuses a change that cannot be read, that leaves the sampled range, or that nothing can judge."""
        population = self.population
        x, changed = population.x.copy(order="F"), {}
        for name, change in changes.items():
            j = population.position.get(name)
            ranks = population.draw if j is None else population.ranks[:, j]
            changed[name] = quantile_of(self.sample, name, change)(ranks)
            if j is not None:
                x[:, j] = changed[name]
        moved = [j for j in map(population.position.get, changed) if j is not None]
        moved = [j for j in moved if not np.array_equal(x[:, j], population.x[:, j])]
        outside = share_outside(population, changed, x, moved)
        basis, levels, after = self._after(
            Emulated(population, x, moved, self.limit), reweighted(population, changed)
        )
        chances = self._chances(levels, self.sample.raw, self.stand_in.runs.weights)
        notices = (_NO_PEAK,) if self.limit and not after.criterion else ()
        texts = {name: described(change) for name, change in changes.items()}
        return WhatIf(
            texts, self.limit, basis, outside, levels, replace(self._before, chances=chances), after, notices
        )

    def _after(self, emulated: Emulated, runs: Runs | None) -> tuple[Basis, Floats, Outcome]:
        """By reweighting where the emulator is poor, is less precise, or misses an effect on the verdict."""
        y = self.sample.raw

        def by_reweighting(runs: Runs) -> tuple[Basis, Floats, Outcome]:
            levels = self._levels(y)
            return (
                "reweighting",
                levels,
                replace(self._of_runs(runs)[0], chances=self._chances(levels, y, runs.weights)),
            )

        if runs and (self.stand_in.poor or self.sample.scale.name == "exceedance"):
            return by_reweighting(runs)
        self.stand_in.require_own_units()
        self.stand_in.require_good_fit()
        errors = {name: emulated.within_one_error(statistic) for name, statistic in self._wanted.items()}
        levels = self._levels(emulated.y)
        outcome = self._of_emulator(emulated, errors, levels, runs)
        if runs:
            missed = _missed(self.population.held_out, runs, errors)
            precise = _width(runs.mean(y)) < _CLEARLY * NORMAL_95 * _width(errors["mean"])
            if missed & self._decisive or (precise and emulated.changed):
                return by_reweighting(runs)
            wider = {n: _spanning(outcome.statistics[n], runs.percentile(y, PERCENTILES[n])) for n in missed}
            outcome = replace(outcome, statistics=outcome.statistics | wider)
        return "emulator", levels, outcome

    def _of_runs(self, runs: Runs) -> tuple[Outcome, Estimate | None]:
        """With the criterion's one-sided confidence limits, and no curve yet."""
        outcome = Outcome(statistics_of(self.sample.raw, runs, self.limit), np.empty(0))
        if not self.limit:
            return outcome, None
        criterion, bounds = map(intervals_of(self.sample, runs, self.limit), (TWO_SIDED, ONE_SIDED))
        return replace(outcome, criterion=criterion, verdict=verdict_of(bounds, self.limit)), bounds

    def _of_emulator(
        self, emulated: Emulated, errors: dict[str, Estimate], levels: Floats, runs: Runs | None
    ) -> Outcome:
        statistics = {
            name: self._moved(self._before.statistics[name], statistic, emulated, errors[name], NORMAL_95)
            for name, statistic in self._wanted.items()
        }
        own = self._chances(levels, self.sample.raw, self.stand_in.runs.weights)
        was, now = (self._chances(levels, each.ordered) for each in (self._unchanged, emulated))
        rising = slice(None, None, 1 if self.limit and self.limit.side == "lower" else -1)
        chances = np.maximum.accumulate(self._anchored(own, was, now, emulated).clip(0, 1)[rising])[rising]
        if not (self.limit and self._before.criterion and self._bounds):
            return Outcome(statistics, chances)
        if (criterion := self.limit.criterion).kind == "peak":  # the emulator knows no histories
            return (
                replace(self._of_runs(runs)[0], statistics=statistics, chances=chances)
                if runs
                else Outcome(statistics, chances)
            )
        error = errors["mean"] if criterion.kind == "mean" else emulated.within_one_error(criterion)
        verdict = verdict_of(self._moved(self._bounds, criterion, emulated, error, NORMAL_90), self.limit)
        return Outcome(
            statistics,
            chances,
            self._moved(self._before.criterion, criterion, emulated, error, NORMAL_95),
            verdict,
        )

    def _moved(
        self, own: Estimate, statistic: Criterion, after: Emulated, error: Estimate, score: float
    ) -> Estimate:
        """The interval passes from the realizations' to the emulator's as their sampling error is dropped."""
        was = self._unchanged.value(statistic)
        if error.value == was:
            return own
        left = float(self._anchored(own.value, was, error.value, after)) - error.value
        kept = abs(left / (own.value - was)) if own.value != was else 0

        def end(own_end: float, one_error: float) -> float:
            reach = score * (one_error - error.value)
            return error.value + (kept * (own_end - was) + (1 - kept) * reach if kept > 1e-9 else reach)

        found = [error.value + left, end(own.low, error.low), end(own.high, error.high)]
        return Estimate(
            *np.clip(found, *((0, 1) if statistic.kind == "chance" else self.stand_in.bounds)).tolist()
        )

    def _anchored(
        self, own: Floats | float, was: Floats | float, now: Floats | float, after: Emulated
    ) -> Floats:
        """What is left of the realizations' sampling error also shrinks with the spread of the response."""
        found, narrowing = anchored(own, was, now - was), standard_deviation(after.y) / self.population.spread
        return found + max(1 - narrowing, 0) * (now - found)

    def _levels(self, after: Floats) -> Floats:
        limit = [self.limit.value] if self.limit else []
        return np.unique(
            [*np.quantile(self.sample.raw, _CURVE_SHARES), *np.quantile(after, _CURVE_SHARES), *limit]
        )

    def _chances(self, levels: Floats, values: Floats, weights: Floats | None = None) -> Floats:
        lower = self.limit is not None and self.limit.side == "lower"
        cells = np.bincount(
            np.searchsorted(levels, values, "right" if lower else "left"), weights, len(levels) + 1
        )
        return (np.cumsum(cells)[:-1] if lower else np.cumsum(cells[::-1])[-2::-1]) / cells.sum()


def _missed(stand_in: StandIn, runs: Runs, errors: dict[str, Estimate]) -> set[str]:
    """The statistics on which the emulator misses an effect, as it does one on the spread alone.

    The realizations that count after the change are compared with their own held-out predictions. A miss
    must be sure, and larger than the standard error of reweighting.
    """
    simulated = stand_in.simulated(stand_in.predicted[:, None], (np.arange(_DRAWS) + 0.5) / _DRAWS)

    def misses(real: Floats, expected: Floats) -> bool:
        miss = runs.mean(real - expected.mean(axis=1), _SURE)
        return not miss.low <= 0 <= miss.high and abs(miss.value) > _width(runs.mean(real)) / 2 / NORMAL_95

    levels = {name: errors[name].value for name in ("p05", "p50", "p95")}
    pairs = {name: (1.0 * (stand_in.y > level), 1.0 * (simulated > level)) for name, level in levels.items()}
    return {name for name, pair in (pairs | {"mean": (stand_in.y, simulated)}).items() if misses(*pair)}


def _spanning(own: Estimate, other: Estimate) -> Estimate:
    return Estimate(own.value, min(own.low, other.low), max(own.high, other.high))


def _width(estimate: Estimate) -> float:
    return estimate.high - estimate.low


_NO_PEAK = Notice(
    "no-peak",
    "The peak of the mean is found by reweighting the histories, and too few of them fit this change.",
    "Give the input a range, or change it by less.",
    "warning",
)
