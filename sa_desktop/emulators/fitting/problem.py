"""A sample, made ready for fitting."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size, mean, quantiles, variance
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.fitting.coordinates import Coordinates
from sa_desktop.emulators.fitting.screening import Screen
from sa_desktop.emulators.fitting.transforms import Crossing, Transformed
from sa_desktop.emulators.models.lines import Lines
from sa_desktop.emulators.models.model import Model
from sa_desktop.emulators.models.pce import QUICK_TERMS, StepwiseChaos
from sa_desktop.emulators.models.polynomials import HIGHEST_DEGREE, Polynomials
from sa_desktop.emulators.models.training import Training

FOLDS = 5
FEWEST_POINTS = 8
_FEW_LEVELS = 20  # a number with more values is not a setting of a grid
_CLEAR_GAIN = 0.03  # in R²: two quick fits can differ by less through chance
_QUICK_ROWS, _QUICK_JUDGES = 1500, 5000  # a quick fit takes a twentieth of a second
_ALIKE = 0.95  # the correlation between two scales from which a network needs only a few steps to follow
# A factorial is solved exactly if it is small, or if its levels are too few for an emulator to find
# interactions by. The cost grows as the cube of its rows.
_SMALL_FACTORIAL, _LARGEST_FACTORIAL, _COARSE_LEVELS = 64, 1024, 4


@dataclass(frozen=True)
class Problem:
    """`y` is standardized. Rows with the same inputs are one `point`; points are numbered at random.

    Emulators learn from each point's mean response, unweighted: weights change which inputs are
    likely, not what the simulator does with them.
    """

    sample: Sample
    x: Floats
    space: Coordinates
    z: Floats
    polynomials: Polynomials
    lines: Lines
    y: Floats
    centre: float
    spread: float
    weights: Floats
    point: Ints
    cluster: Ints  # the independent set of rows that each belongs to, numbered at random
    learned: Flags  # the rows that may be learned from
    seed: int

    @classmethod
    def of(cls, sample: Sample, seed: int, progress: Progress) -> "Problem":
        x, y = sample.matrix(), sample.y
        weights = np.ones(len(y)) if (given := sample.weights) is None else given
        space = Coordinates.of(x, [bool(column.levels) for column in sample.inputs], progress.part(0, 0.5))
        z = np.empty((len(y), len(space.owner)), order="F")
        for j in progress.part(0.5, 0.6).each(range(x.shape[1]), "Preparing the inputs"):
            z[:, space.owner == j] = space.encode(x[:, [j]], [j])
        unit, centre, spread = _standardized(y, weights)
        polynomials = Polynomials.of(z, progress.part(0.6, 1))
        point = _points(sample, z, seed)
        cluster = _clusters(sample, point, seed)
        problem = cls(
            sample,
            x,
            space,
            z,
            polynomials,
            space.lines(z),
            unit,
            centre,
            spread,
            weights,
            point,
            cluster,
            weights >= 0,
            seed,
        )
        if problem.points < FEWEST_POINTS:
            raise Refusal(
                "too-few-rows",
                f"“{sample.response.name}” has only {problem.points} realizations with different inputs, and "
                f"an emulator needs at least {FEWEST_POINTS}.",
                "Run more realizations.",
            )
        problem = problem._minding_loops(lambda: progress(1))
        return problem if given is None else problem._minding_weights(lambda: progress(1))

    def of_response(self, raw: Floats) -> "Problem":
        """The same rows and inputs with another response, given in its own units."""
        values = np.zeros(len(self.sample.response.values))
        values[self.sample.rows] = raw
        sample = replace(self.sample, response=replace(self.sample.response, values=values))
        unit, centre, spread = _standardized(sample.y, self.weights)
        return replace(self, sample=sample, y=unit, centre=centre, spread=spread)

    def _minding_loops(self, tick: Callable[[], None]) -> "Problem":
        """Of two crossed loops, the folds divide the one whose new runs a quick fit finds harder to predict.

        That loop has random numbers or inputs which were not exported, and its other inputs could stand in.
        """
        if (clusters := self.sample.clusters) is None or clusters.crossing is None:
            return self
        others = tuple(name for name in self.sample.names if name not in (*clusters.inner, *clusters.crossed))
        exchanged = replace(clusters, labels=clusters.crossing, crossing=clusters.labels, crossed=others)
        sample = replace(self.sample, clusters=exchanged)
        turned = replace(self, sample=sample, cluster=_clusters(sample, self.point, self.seed))
        return turned if turned.quick_fit(tick)[1] < self.quick_fit(tick)[1] - _CLEAR_GAIN else self

    def _minding_weights(self, tick: Callable[[], None]) -> "Problem":
        """Weights that follow an input which was not exported do change the mean response.

        The rows are then thinned to their weights, which a quick fit each way decides.
        """
        typical = quantiles(self.weights, 0.5, self.weights)
        kept = np.random.default_rng(self.seed).random(len(self.y)) * typical < self.weights
        if len(np.unique(self.point[kept])) < 2 * FEWEST_POINTS:
            return self
        thinned = replace(self, learned=kept)
        return thinned if thinned.quick_fit(tick)[1] > self.quick_fit(tick)[1] + _CLEAR_GAIN else self

    def quick_fit(self, tick: Callable[[], None]) -> tuple[Model, float]:
        """A small expansion on part of the rows, and its R² on some others."""
        held = (self.folds == 0) & (self.point < _QUICK_JUDGES)
        screen = self.screen(np.flatnonzero(~held), tick)
        model = StepwiseChaos(screen.training.first(_QUICK_ROWS), screen.y, QUICK_TERMS).run(patience=2)
        return model, self.r2(model.predict(self.z[held]), np.flatnonzero(held))

    @cached_property
    def points(self) -> int:
        return int(self.point.max()) + 1

    @cached_property
    def clusters(self) -> int:
        return int(self.cluster.max()) + 1

    @cached_property
    def effective_points(self) -> float:
        return effective_size(np.bincount(self.point, self.weights).astype(float))

    @cached_property
    def loops(self) -> list[Ints]:
        """Each row's point, its cluster, and its run of any second loop that cuts across the clusters."""
        return [labels for labels in (self.point, self.cluster, self.sample.crossing) if labels is not None]

    @cached_property
    def loop(self) -> Ints:
        """For each input, which of the `loops` draws it."""
        names, clusters = self.sample.names, self.sample.clusters
        if clusters is None or self.clusters == self.points:
            return np.zeros(len(names), int)
        return np.select([np.isin(names, clusters.inner), np.isin(names, clusters.crossed)], [0, 2], 1)

    @cached_property
    def draws(self) -> Ints:
        """How many times each input was drawn."""
        return np.array([labels.max() + 1 for labels in self.loops])[self.loop]

    def variances_of_sum(self, parts: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """For each input, the cluster-robust variance (Liang and Zeger, 1986) over its own loop."""
        by_loop = np.array([(np.bincount(labels[rows], parts) ** 2).sum() for labels in self.loops])
        return np.maximum(by_loop, by_loop[0])[self.loop]

    @property
    def is_factorial(self) -> bool:
        """Whether the rows are each combination of a few levels, once."""
        if not len(self.y) == self.points <= _LARGEST_FACTORIAL or self.x.shape[1] < 2:
            return False
        levels = [len(np.unique(values)) for values in self.x.T]
        most = HIGHEST_DEGREE if self.points <= _SMALL_FACTORIAL else _COARSE_LEVELS
        return math.prod(levels) == self.points and max(levels) <= most

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """The networks fitted to each set of rows, and their "response" if they led the blend."""
        return {} if self.sample.memo is None else self.sample.memo

    @property
    def resembles_earlier_scale(self) -> bool:
        if (earlier := self.memo.get("response")) is None:
            return False
        screen = self.screen(np.arange(len(self.y)), lambda: None)
        return bool(
            np.corrcoef(earlier, screen.transformed.y[np.argsort(screen.training.rows)])[0, 1] > _ALIKE
        )

    def inputs_of(self, model: Model) -> list[int]:
        return np.unique(self.space.owner[model.columns]).tolist()

    @property
    def folds(self) -> Ints:
        return self.cluster % FOLDS

    def screen(self, rows: Ints, tick: Callable[[], None], quick: bool = False) -> Screen:
        """What is learned from these rows."""
        rows = rows[self.learned[rows]] if self.learned[rows].sum() > 4 else rows
        _, first, point, counts = np.unique(self.point[rows], True, True, True)
        means = np.bincount(point, self.y[rows]) / counts
        scale = self.sample.scale
        if scale.name == "exceedance":
            raw = self.sample.raw
            reach = np.abs(raw).max()
            ends = float(self.y.min()), float(self.y.max())
            crossing = Crossing(scale.level / reach, *(ends if scale.side == "upper" else ends[::-1]))
            transformed = Transformed.of(np.bincount(point, raw[rows] / reach) / counts, crossing)
        else:
            transformed = Transformed.of(means)
        cluster = self.cluster[rows[first]] if self.clusters < self.points else None
        return Screen(
            Training(self.z, self.polynomials, rows[first], cluster, self.seed, tick),
            self.lines,
            means,
            transformed,
            self.memo.setdefault(rows.tobytes(), []),
            quick,
        )

    def r2(self, predicted: Floats, rows: Ints | slice = slice(None)) -> float:
        """Of standardized predictions of these rows."""
        y, weights = self.y[rows], self.weights[rows]
        if not weights.any() or not np.ptp(y[weights > 0]):
            return 0.0
        return 1 - mean((y - predicted) ** 2, weights) / variance(y, weights)

    def restored(self, values: Floats) -> Floats:
        """Standardized responses, back on the scale of the analysis."""
        return self.centre + self.spread * values


def _standardized(y: Floats, weights: Floats) -> tuple[Floats, float, float]:
    """With its centre and spread. Rounding makes a search take the same path whatever the response's unit."""
    reach = float(np.abs(y).max())
    centre, spread = mean(y / reach, weights), variance(y / reach, weights) ** 0.5 or 1.0
    return ((y / reach - centre) / spread).round(7), reach * centre, reach * spread


def _points(sample: Sample, z: Floats, seed: int) -> Ints:
    rng = np.random.default_rng(seed)
    fingerprint = np.zeros(len(z))
    for values, factor in zip(z.T, rng.random(len(z.T)), strict=True):
        fingerprint += factor * values
    _, first, point = np.unique(fingerprint, return_index=True, return_inverse=True)
    if len(first) < len(z) and _fills_a_grid(sample):
        first = point = np.arange(len(z))
    return rng.permutation(len(z))[first].argsort().argsort()[point]


def _clusters(sample: Sample, point: Ints, seed: int) -> Ints:
    """The sample's own, if there are enough for every fold, and otherwise its points."""
    cluster = sample.cluster
    if sample.clusters is None or sample.clusters.kind == "repeats" or cluster.max() + 1 < FOLDS:
        return point
    first = np.unique(point, return_index=True)[1]
    cluster = np.unique(cluster[first][point], return_inverse=True)[1]  # a point is never split
    return np.random.default_rng(seed).permutation(cluster.max() + 1)[cluster]


def _fills_a_grid(sample: Sample) -> bool:
    """Whether the inputs have so few combinations that any new realization would repeat one."""
    cells = 1
    for name in sample.names:
        levels = len(np.unique(sample.values(name)))
        cells *= levels
        if (levels > _FEW_LEVELS and not sample.column(name).levels) or cells > len(sample.rows) / 2:
            return False
    return True
