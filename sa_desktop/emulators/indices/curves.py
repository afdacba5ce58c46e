"""How the response moves with one input, or with two: partial dependence (Friedman, 2001).

That would put a dependent input beside values of its partners that never occur, so its curve is the
conditional mean, from a regression spline.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import NORMAL_95, Floats, Ints, quantiles
from sa_desktop.emulators.explanation import Curve, Surface
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.entries import Entry
from sa_desktop.emulators.indices.intervals import Integrals, jackknife_variance
from sa_desktop.emulators.indices.marginals import Marginal, marginal_of
from sa_desktop.emulators.indices.unexplained import Unexplained, chance_of

_TAIL = 0.004  # curves leave out this much of each end of a continuous input
_GROUP_ROWS, _GROUP_POINTS = 2000, 32
_KNOTS = (1, 2, 4, 8)  # tried for a conditional mean, and chosen among by the Bayesian information criterion
_FEW_VALUES = 12  # an input with no more is judged value by value
_REACH = 0.1  # of the quantiles: the width of the neighbourhood whose errors set a continuous input's band


class Curves:
    """Draws each of them on one base."""

    def __init__(self, fit: Fit, integrals: Integrals, left: Unexplained, tick: Callable[[], None]) -> None:
        self.fit, self.problem, self.integrals, self.left, self.tick = fit, fit.problem, integrals, left, tick
        self.base = integrals.base.z()
        self.sweep = fit.model.sweeper(self.base)

    def of_entry(self, position: int) -> Curve:
        """The partial dependence that the indices themselves came from."""
        marginal, whole = self.integrals.base.marginals[position], self.integrals.whole
        by_fold = np.array([fold.effects[position] for fold in self.integrals.folds])
        return self._curve(marginal, whole.effects[position], jackknife_variance(by_fold), conditional=False)

    def of_members(self, entry: Entry) -> list[Curve]:
        problem, curves = self.problem, []
        rows = np.argsort(problem.point, kind="stable")[:_GROUP_ROWS]
        columns = problem.space.coordinates(entry.inputs)
        if entry.dependent:
            swept = self.fit.model.sweeper(self.base[:_GROUP_POINTS])(
                columns, problem.z[np.ix_(rows, columns)]
            )
            together = swept.mean(axis=0) - np.average(swept.mean(axis=0), weights=problem.weights[rows])
        if len(entry.dependent) < len(entry.inputs):
            sweeps = [model.sweeper(problem.z[rows[:256]]) for model in (self.fit.model, *self.fit.folds)]
        for j in entry.inputs:
            self.tick()
            marginal = marginal_of(problem, (j,), self.fit.model)
            if j in entry.dependent:
                curves.append(
                    self._curve(marginal, *self._conditional(marginal, rows, together), conditional=True)
                )
                continue
            weights = problem.weights[rows[:256]] + 1e-12
            effects = np.array(
                [weights @ sweep(marginal.columns, marginal.nodes) / weights.sum() for sweep in sweeps]
            )
            effects -= (effects @ marginal.weights)[:, None]
            curves.append(
                self._curve(marginal, effects[0], jackknife_variance(effects[1:]), conditional=False)
            )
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

    def _conditional(self, marginal: Marginal, rows: Ints, effect: Floats) -> tuple[Floats, Floats]:
        """The mean of a group's effect at each node of one member, and the sandwich variance of that mean."""
        problem, (j,) = self.problem, marginal.inputs
        levels = len(marginal.mass) <= _FEW_VALUES or bool(problem.sample.inputs[j].levels)
        nodes, root = marginal.x[marginal.rule[0], 0], np.sqrt(problem.weights[rows])
        x = np.append(problem.x[rows, j], nodes)
        z, fits = problem.space.maps[j](x), []
        for count in (1,) if levels else _KNOTS:
            knots = np.unique(np.quantile(z[: len(rows)], np.arange(count) / count))
            basis = (
                x[:, None] == nodes
                if levels
                else np.column_stack([np.ones(len(z)), np.maximum(z[:, None] - knots, 0)])
            )
            solver = np.linalg.pinv(basis[: len(rows)] * root[:, None])
            fitted = basis @ (solver @ (root * effect))
            errors = root * (effect - fitted[: len(rows)])
            score = len(rows) * np.log(errors @ errors + 1e-100) + basis.shape[1] * np.log(len(rows))
            influence = [
                np.bincount(problem.cluster[rows], row) for row in basis[len(rows) :] @ solver * errors
            ]
            fits.append(
                (
                    score,
                    fitted[len(rows) :].clip(effect.min(), effect.max()),
                    np.square(influence).sum(axis=1),
                )
            )
        return min(fits, key=lambda fit: fit[0])[1:]

    def _curve(self, marginal: Marginal, effect: Floats, variance: Floats, conditional: bool) -> Curve:
        """The band has the fit's variance, or more if nearby residuals imply it, and the overall mean's."""
        problem, (j,) = self.problem, marginal.inputs
        x, mass = marginal.x[marginal.rule[0], 0], marginal.weights
        category = bool(problem.sample.inputs[j].levels)
        middles = np.cumsum(mass) - mass / 2
        near = np.exp(-0.5 * ((middles[:, None] - middles) / _REACH) ** 2)
        near = np.eye(len(x)) if category or len(x) <= _FEW_VALUES else near
        node = np.searchsorted((x[1:] + x[:-1]) / 2, problem.x[:, j])
        squares = np.bincount(node, problem.weights * (problem.y - self.fit.predicted) ** 2, len(x))
        noise = near**2 @ squares / (squares.sum() + 1e-100) / (near @ mass) ** 2 * self.left.chance[j]
        others = np.maximum(self.integrals.whole.variance - (effect - effect @ mass) ** 2 @ mass, 0)
        variance = np.maximum(variance, near @ (mass * variance) / (near @ mass))
        margin = NORMAL_95 * np.sqrt(np.maximum(variance, noise) + others * self._of_mean)
        shown = np.minimum(middles, 1 - middles) > (_TAIL if len(x) < len(marginal.mass) else -1)
        y, low, high = (self._restored(effect + side * margin)[shown] for side in (0, -1, 1))
        strongest = None if category else _strongest(x[shown], effect[shown], middles[shown])
        return Curve(
            problem.sample.names[j], x[shown], y, low, high, strongest=strongest, conditional=conditional
        )

    @cached_property
    def _of_mean(self) -> float:
        return float(chance_of(self.problem, self.problem.y).max())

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
