"""How the response moves with one input, or with two."""

from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Floats, Ints, quantiles
from sa_desktop.emulators.explanation import Curve, Surface
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.entries import Entry, marginal_of
from sa_desktop.emulators.indices.intervals import NORMAL_95, Indices, jackknife_variance
from sa_desktop.emulators.indices.marginals import Marginal

_TAIL = 0.004  # curves leave out this much of each end of a continuous input
_LOCAL_ROWS = 1000


class Curves:
    """Draws each of them on one base."""

    def __init__(self, fit: Fit, indices: Indices, tick: Callable[[], None]) -> None:
        self.tick = tick
        self.fit, self.problem, self.indices = fit, fit.problem, indices
        self.sweep = fit.model.sweeper(indices.base.first(256).z())

    def of_entry(self, position: int) -> Curve:
        """The partial dependence that the indices themselves came from."""
        marginal, whole = self.indices.base.marginals[position], self.indices.whole
        by_fold = np.array([fold.effects[position] for fold in self.indices.folds])
        return self._curve(marginal, whole.effects[position], by_fold, local=False)

    def of_members(self, entry: Entry) -> list[Curve]:
        rows = np.argsort(self.problem.point, kind="stable")[:_LOCAL_ROWS]
        z, curves = self.problem.z[rows], []
        sweeps = [model.sweeper(z) for model in (self.fit.model, *self.fit.folds)]
        for j in entry.inputs:
            self.tick()
            marginal, local = marginal_of(self.problem, (j,), self.fit.model), j in entry.dependent
            weights = self._neighbours(marginal, rows) if local else self.problem.weights[rows, None] + 1e-12
            steps = [np.diff(sweep(marginal.columns, marginal.nodes), axis=1) for sweep in sweeps]
            slopes = np.array([(weights * step).sum(axis=0) / weights.sum(axis=0) for step in steps])
            effects = np.cumsum(np.pad(slopes, ((0, 0), (1, 0))), axis=1)
            effects -= (effects @ marginal.weights)[:, None]
            curves.append(self._curve(marginal, effects[0], effects[1:], local))
        return curves

    def surface(self, across: int, up: int) -> Surface:
        self.tick()
        inputs = sorted((across, up))
        x, y = _grid(self.problem, across), _grid(self.problem, up)
        grids = dict(zip((across, up), np.meshgrid(x, y), strict=True))
        nodes = self.problem.space.encode(np.column_stack([grids[j].ravel() for j in inputs]), inputs)
        z = self.sweep(self.problem.space.coordinates(inputs), nodes).mean(axis=0).reshape(len(y), len(x))
        names = self.problem.sample.names
        return Surface((names[across], names[up]), x, y, self._restored(z))

    def _neighbours(self, marginal: Marginal, rows: Ints) -> Floats:
        """How much each row counts in the step between two nodes: local effects use only nearby rows."""
        nodes = marginal.x[marginal.rule[0], 0]
        places = np.interp(self.problem.x[rows, marginal.inputs[0]], nodes, np.arange(len(nodes)))
        distances = np.abs(places[:, None] - np.arange(0.5, len(nodes) - 1))
        return (distances <= np.maximum(distances.min(axis=0), 0.75)) * (
            self.problem.weights[rows, None] + 1e-12
        )

    def _curve(self, marginal: Marginal, effect: Floats, by_fold: Floats, local: bool) -> Curve:
        problem, (j,) = self.problem, marginal.inputs
        x, mass = marginal.x[marginal.rule[0], 0], marginal.weights
        category = bool(problem.sample.inputs[j].levels)
        middles = np.cumsum(mass) - mass / 2
        reach = 0.01 if category or len(x) <= 12 else 0.1  # of the quantiles that a point is judged by
        near = np.eye(len(x)) if reach < 0.1 else np.exp(-0.5 * ((middles[:, None] - middles) / reach) ** 2)
        node = np.searchsorted((x[1:] + x[:-1]) / 2, problem.x[:, j])
        squares = np.bincount(node, problem.weights * (problem.y - self.fit.predicted) ** 2, len(x))
        noise = near**2 @ squares / len(problem.y) / (near @ mass) ** 2 / problem.effective_points
        level = np.maximum(self.indices.whole.variance - (effect - effect @ mass) ** 2 @ mass, 0)
        jackknife = jackknife_variance(by_fold)
        jackknife = np.maximum(jackknife, near @ (mass * jackknife) / (near @ mass))
        margin = NORMAL_95 * np.sqrt(np.maximum(jackknife, noise) + level / problem.effective_points)
        shown = np.minimum(middles, 1 - middles) > (_TAIL if len(x) < len(marginal.mass) else -1)
        y, low, high = (self._restored(effect + side * margin)[shown] for side in (0, -1, 1))
        strongest = None if category else _strongest(x[shown], effect[shown], middles[shown])
        return Curve(problem.sample.names[j], x[shown], y, low, high, local, strongest)

    def _restored(self, values: Floats) -> Floats:
        """A mean cannot lie outside the values that it is a mean of."""
        return self.problem.restored(values.clip(self.problem.y.min(), self.problem.y.max()))


def _strongest(x: Floats, y: Floats, shares: Floats) -> tuple[float, float] | None:
    """The range with the least probability that holds half of the curve's rise and fall."""
    travelled = np.append(0, np.cumsum(np.abs(np.diff(y))))
    if not travelled[-1] > 0:
        return None
    moved = travelled - travelled[:, None]
    widths = np.where(moved >= travelled[-1] / 2, shares - shares[:, None], np.inf)
    start, end = np.unravel_index(widths.argmin(), widths.shape)
    return float(x[start]), float(x[end])


def _grid(problem: Problem, j: int) -> Floats:
    """Every level of an input that has few, or else even steps along its coordinate."""
    values = np.unique(problem.x[:, j])
    if len(values) <= 24 or problem.sample.inputs[j].levels:
        return values
    straighten = problem.space.maps[j]
    low, high = straighten(quantiles(problem.x[:, j], [0.01, 0.99], problem.weights))
    return np.unique(np.interp(np.linspace(low, high, 24), straighten(values), values))
