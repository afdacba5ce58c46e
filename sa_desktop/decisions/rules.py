"""Which combinations go beyond the limit? A few rules, found on many points that the emulator labels.

Arzamasov and Böhm (2021), "REDS: rule extraction for discovering scenarios".
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, quantiles
from sa_desktop.core.limits import Limit, Side
from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.boxes import Box, Search
from sa_desktop.decisions.inputs import sampled
from sa_desktop.decisions.population import POINTS, Population, population_of
from sa_desktop.decisions.statistics import Estimate, Runs, with_interval

_EXTREME = 0.1  # the share of the runs that stands in where there is no limit
_FEWEST_RUNS = 5  # on each side of the limit, to check rules on
_MOST_INPUTS = 16
_CLOSE_POINTS = 2048
_FEWEST_BEYOND = 500  # points, under which the search would fit their accidents
_CUTS = 1 / (1 + np.exp(-np.sinh(np.linspace(-2.25, 2.25, 29))))  # ranks, closer together in the tails


@record("rule-condition")
class Condition:
    """`above` < input <= `up_to`, either of which may be infinite; or for a category or a switch, `among`."""

    input: str
    above: float = -math.inf
    up_to: float = math.inf
    among: tuple[float, ...] = ()  # a category's are positions in its levels

    def holds(self, values: Floats) -> Flags:
        return np.isin(values, self.among) if self.among else (values > self.above) & (values <= self.up_to)

    def text(self, sample: Sample) -> str:
        """Such as "Kd ≤ 2.5 mL/g" or "Soil is clay or silt"."""
        column = sample.column(self.input)
        unit = f" {column.unit}" if column.unit else ""
        if self.among:
            values = (column.levels[int(v)] if column.levels else f"{v:.10g}{unit}" for v in self.among)
            return f"{column.title} is {' or '.join(values)}"
        if self.up_to == math.inf:
            return f"{column.title} > {_written(self.above)}{unit}"
        start = f"{_written(self.above)} < " if self.above > -math.inf else ""
        return f"{start}{column.title} ≤ {_written(self.up_to)}{unit}"


@record("rule")
class Rule:
    """Conditions that hold together, the most telling first.

    Each realization counts in `density` and `coverage` by thresholds that were chosen without it. So they
    may differ a little from the plain counts, which are of the rule as it is written.
    """

    conditions: tuple[Condition, ...]
    density: Estimate  # the share of its runs that are beyond the limit
    coverage: Estimate  # the share of the runs beyond the limit that it holds
    runs: int
    runs_beyond: int

    def holds(self, values: Callable[[str], Floats]) -> Flags:
        """`values` gives an input's values by its name, as `Sample.values` does."""
        return np.all([condition.holds(values(condition.input)) for condition in self.conditions], axis=0)

    def text(self, sample: Sample) -> str:
        return " and ".join(condition.text(sample) for condition in self.conditions)

    def figures(self, sample: Sample) -> dict[str, str | float]:
        """Under their public names."""
        scores = with_interval("density", self.density) | with_interval("coverage", self.coverage)
        return {"rule": self.text(sample), **scores, "runs": self.runs, "runs_beyond": self.runs_beyond}


@record("rules")
class Rules:
    """The rule that covers most comes first. `density` and `coverage` are of meeting any of them."""

    limit: Limit
    given: bool  # False where the limit only marks off the extreme tenth of the response
    share: float  # of all the runs, beyond the limit
    rules: tuple[Rule, ...]
    density: Estimate
    coverage: Estimate

    def holds(self, values: Callable[[str], Floats]) -> Flags:
        return np.any([rule.holds(values) for rule in self.rules], axis=0)


def rules(result: Result, limit: Limit | None = None, side: Side = "upper") -> Rules:
    """With no limit, the tenth of the runs furthest to that `side` stands in.

    Refuses a poor fit, no emulator, too few runs on a side of the limit, or rules no better than chance.
    """
    population, sample = population_of(result), result.sample
    stand_in, runs = population.stand_in, population.stand_in.runs
    stand_in.require_good_fit()
    edge = limit or _extreme_tenth(sample, side)
    beyond = edge.beyond(stand_in.y)
    if min(count := int(beyond.sum()), len(beyond) - count) < _FEWEST_RUNS:
        raise Refusal(
            "one-sided",
            f"{count:,} of the {len(beyond):,} realizations are beyond {edge.value:.6g}, and rules need at "
            f"least {_FEWEST_RUNS} on each side.",
            "Run more realizations." if limit is None else "Look at the extreme tenth of the runs instead.",
        )
    if not population.significant:
        raise _no_rules(edge)
    grid = _Grid(population)
    share, chance = runs.chance(beyond).value, _chance_beyond(population, edge)
    x, fitted, mass = _points(result, share, chance)
    search = grid.search(x, mass * chance(fitted), mass)
    real = grid.search(population.observed, 1.0 * beyond, np.ones(len(beyond)))
    boxes = [box for box in search.run() if beyond[real.inside(box)].any()]  # each needs a real instance
    close, met = _near_the_limit(fitted, search.labels), np.zeros((len(boxes), len(beyond)), bool)
    for fold in range(population.emulator.folds):
        fitted[close] = population.emulator.predict(x[close], fold)
        search.labels = mass * chance(fitted)
        held = population.emulator.fold_of_row == fold
        for b, box in enumerate(search.adjusted(boxes)):
            met[b, held] = real.inside(box)[held]
    density, coverage = _scores(met.sum(axis=0) > 0, beyond, runs)
    if not density.low > share:
        raise _no_rules(edge)

    def rule(box: Box, held_out: Flags) -> Rule:
        telling = sorted(box, key=lambda j: -search.score([{j: box[j]}]))
        conditions, inside = tuple(grid.condition(j, box[j]) for j in telling), real.inside(box)
        return Rule(
            conditions, *_scores(held_out, beyond, runs), int(inside.sum()), int(beyond[inside].sum())
        )

    found = sorted(map(rule, boxes, met), key=lambda each: -each.coverage.value)
    return Rules(edge, limit is not None, share, tuple(found), density, coverage)


class _Grid:
    """The significant inputs, each cut at round numbers or between its few values."""

    def __init__(self, population: Population) -> None:
        self.names = population.significant[:_MOST_INPUTS]
        self.inputs = [population.position[name] for name in self.names]
        self.unordered = np.array([bool(population.sample.column(name).levels) for name in self.names])
        marginals = [sampled(population.sample, name) for name in self.names]
        self.few = [marginal.values for marginal in marginals]
        self.cuts = [_round_cuts(m.quantile(_CUTS)) if m.values is None else m.values[:-1] for m in marginals]

    def search(self, x: Floats, labels: Floats, mass: Floats) -> Search:
        cells: Ints = np.array(
            [np.searchsorted(c, x[:, j]) for c, j in zip(self.cuts, self.inputs, strict=True)]
        ).T
        return Search(cells, np.array([len(cuts) + 1 for cuts in self.cuts]), self.unordered, labels, mass)

    def condition(self, j: int, allowed: Flags) -> Condition:
        few, cells = self.few[j], np.flatnonzero(allowed[: len(self.cuts[j]) + 1])
        if few is not None and (self.unordered[j] or len(cells) <= 2):
            return Condition(self.names[j], among=tuple(few[cells].tolist()))
        ends = [-math.inf, *self.cuts[j].tolist(), math.inf]
        return Condition(self.names[j], ends[cells[0]], ends[cells[-1] + 1])


def _written(threshold: float) -> str:
    """With the fewest digits that give it exactly."""
    digits = next(d for d in range(1, 18) if float(f"{threshold:.{d}g}") == threshold)
    return f"{threshold:,.12g}" if 1 <= abs(threshold) < 1e6 else f"{threshold:.{digits}g}"


def _round_cuts(cuts: Floats) -> Floats:
    """Each moves to the roundest number that is nearer to it than to its neighbours."""
    cuts = np.unique(cuts)
    if len(cuts) < 2:
        return cuts
    middles = (cuts[1:] + cuts[:-1]) / 2
    return np.unique(
        [_roundest(*each) for each in zip(cuts, [cuts[0], *middles], [*middles, cuts[-1]], strict=True)]
    )


def _roundest(value: float, low: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    steps = (size * 10.0**power for power in range(top, top - 13, -1) for size in (5, 1))
    tried = (float(f"{round(value / step) * step:.14g}") for step in steps)
    return next((number for number in tried if low <= number <= high), float(value))


def _chance_beyond(population: Population, limit: Limit) -> Callable[[Floats], Floats]:
    """The chance of being beyond the limit at each fitted value, given the emulator's errors."""
    stand_in = population.stand_in
    scale = stand_in.sample.scale
    if scale.name == "exceedance" and (scale.level, scale.side) == (limit.value, limit.side):
        return lambda fitted: fitted.clip(1e-12, 1)
    stand_in.require_own_units()
    knots = np.unique(np.quantile(population.fitted, np.linspace(0, 1, 1025)))
    runs = stand_in.simulated(knots[:, None], (np.arange(32) + 0.5) / 32)
    chances = limit.beyond(runs).mean(axis=1) + 1e-12
    return lambda fitted: np.interp(fitted, knots, chances)


def _points(
    result: Result, share: float, chance: Callable[[Floats], Floats]
) -> tuple[Floats, Floats, Floats]:
    """The inputs, fitted values and masses of the points to search on.

    Where few go beyond the limit, more are drawn. Those nearest to failing are kept, and the rest thinned.
    """
    if (times := _FEWEST_BEYOND / (share * POINTS or 1)) <= 1:
        population = population_of(result)
        return population.x, population.fitted.copy(), np.ones(POINTS)
    population, half = population_of(result, POINTS * (2 if times <= 2 else 4)), POINTS // 2
    fitted = population.fitted
    rising = chance(fitted.max(keepdims=True))[0] >= chance(fitted.min(keepdims=True))[0]
    order = np.argsort(-fitted if rising else fitted, kind="stable")
    kept = np.append(order[:half], np.sort(order[half:])[:half])
    return population.x[kept], fitted[kept], np.repeat([1, len(fitted) / half - 1], half)


def _near_the_limit(fitted: Floats, labels: Floats) -> Ints:
    """The points that another fit might put on its other side."""
    order = np.argsort(fitted, kind="stable")
    rising = labels[order[: len(order) // 2]].sum() < labels.sum() / 2
    crossing = len(order) - labels.sum() if rising else labels.sum()
    start = int(np.clip(crossing - _CLOSE_POINTS / 2, 0, len(order) - _CLOSE_POINTS))
    return order[start : start + _CLOSE_POINTS]


def _extreme_tenth(sample: Sample, side: Side) -> Limit:
    return Limit(
        float(quantiles(sample.raw, 1 - _EXTREME if side == "upper" else _EXTREME, sample.weights)), side
    )


def _scores(met: Flags, beyond: Flags, runs: Runs) -> tuple[Estimate, Estimate]:
    def share(flags: Flags, among: Flags) -> Estimate:
        if not runs.weights[among].any():
            return Estimate(0.0, 0.0, 1.0)
        return runs.among(among).chance(flags[among])

    return share(beyond, met), share(met, beyond)


def _no_rules(limit: Limit) -> Refusal:
    return Refusal(
        "no-rules",
        f"No simple rule picks out the runs beyond {limit.value:.6g} better than chance would.",
        "Run more realizations.",
    )
