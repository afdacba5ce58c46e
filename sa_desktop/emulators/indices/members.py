"""What each input of a group accounts for, its dependence on the others included.

These are Shapley effects (Owen and Prieur, 2017), averaged over random orders (Song, Nelson and Staum, 2016).
They sample from conditional distributions, which a table of runs does not give, so here each conditional
variance is the R² of a regression on splines and their products in pairs.
"""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.entries import Entry

_ROWS = 10_000  # enough to fix an R² to about 0.01
_ORDERS = 24  # about so many orders of the members are tried, each forwards and backwards
_ROWS_PER_TERM = 10  # the usual least for a regression, for the main effects and again for the pairs
_MOST_KNOTS, _PAIR_KNOTS = 10, 3  # for a member alone, and in a product of two
_PAIR_SHAPES = 6  # the most of one member's in a product, which limits a category with many levels


def member_shares(fit: Fit, entry: Entry, base: Floats, tick: Callable[[], None]) -> Floats:
    """Each member's first-order index and Shapley effect (two rows), as shares of the group's own effect.

    The group's effect at each row is regressed on smooth functions of more and more members.
    """
    problem = fit.problem
    rows = np.argsort(problem.point, kind="stable")[:_ROWS]
    columns = problem.space.coordinates(entry.inputs)
    effect = fit.model.sweeper(base)(columns, problem.z[np.ix_(rows, columns)]).mean(axis=0)
    root = np.sqrt(problem.weights[rows])
    target = root * (effect - np.average(effect, weights=root**2))
    target /= np.linalg.norm(target) + 1e-100
    count = len(entry.inputs)
    knots = int(np.clip(len(rows) / _ROWS_PER_TERM / count, 1, _MOST_KNOTS))
    tables = {(m, m): _smooth(problem, j, knots)[rows] for m, j in enumerate(entry.inputs)}
    if (
        pair_knots := min(_PAIR_KNOTS, int((len(rows) / _ROWS_PER_TERM / max(math.comb(count, 2), 1)) ** 0.5))
    ) > 0:
        low = [_smooth(problem, j, pair_knots)[rows, :_PAIR_SHAPES] for j in entry.inputs]
        for a, b in combinations(range(count), 2):
            tables[a, b] = (low[a][:, :, None] * low[b][:, None]).reshape(len(rows), -1)
    design = np.hstack(list(tables.values())) * root[:, None]
    design -= np.outer(root, root @ design / (root @ root))
    owners = np.repeat(list(tables), [t.shape[1] for t in tables.values()], axis=0)
    gram, reach = design.T @ design, design.T @ target
    gram += np.diag(1e-7 * gram.diagonal() + 1e-9)

    def explained(position: Ints, steps: int) -> Floats:
        """The adjusted R² after each of the first members, taken in this order."""
        joins = position[owners].max(axis=1)
        order = np.argsort(joins, kind="stable")[: (joins < steps).sum()]
        lower = np.linalg.cholesky(gram[np.ix_(order, order)])
        fitted = np.cumsum(np.bincount(joins[order], np.linalg.solve(lower, reach[order]) ** 2, steps))
        spent = np.cumsum(np.bincount(joins[order], minlength=steps))
        return np.maximum(1 - (1 - fitted) * len(rows) / np.maximum(len(rows) - spent, 1), 0)

    first = np.array([explained((np.arange(count) != m).astype(int), 1)[0] for m in range(count)])
    effects, rng = np.zeros(count), np.random.default_rng(problem.seed)
    for _ in range(-(-_ORDERS // count)):
        start = rng.permutation(count)
        for shift in range(0, count, -(-count // _ORDERS)):  # each member takes each place in turn
            tick()
            for position in ((start + shift) % count, count - 1 - (start + shift) % count):
                effects += np.diff(explained(position, count), prepend=0)[position]
    effects = np.maximum(effects, 0)
    return np.array([first, effects / (effects.sum() + 1e-100)])


def _smooth(problem: Problem, j: int, count: int) -> Floats:
    """About `count` functions of one input, at every row: a line and hinges, or its levels."""
    z = problem.z[:, problem.space.owner == j]
    if z.shape[1] > 1:
        return z[:, 1:]
    knots = np.unique(np.quantile(z, np.arange(count) / count))
    shapes = np.maximum(z - knots[knots < z.max()], 0)
    if count > _PAIR_KNOTS and len(np.unique(z)) > count:
        return np.column_stack([shapes, z**2, z**3])
    return shapes
