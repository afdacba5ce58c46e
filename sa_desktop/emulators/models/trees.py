"""Stochastic gradient boosting (Friedman, 2001 and 2002) and random forests (Breiman, 2001).

Unlike theirs, splits are sought among binned values, a boosted tree is grown to a depth and not to a number
of leaves, and a forest's trees are limited in size. Each leaf is kept as the product of the splits above it.
"""

import numpy as np

from sa_desktop.core.arrays import Array, Flags, Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.training import Training

_BINS = 64  # of each coordinate: a split is then within about 1% of the rows of its best place
_SAMPLED_ROWS = 5000  # the most that one tree is grown on
_LEAST_LEAVES = 20  # the least size of a leaf is lowered until a small sample has room for this many
_HELD_BACK = 6  # one row in this many says when boosting should stop
_PATIENCE = 2.5  # over the rate: trees without a gain, in which a real effect would be over 90% learned
_DEEPEST, _MOST_LEAVES = 14, 400  # of a forest's tree: a sweep costs their product


@record("trees")
class Trees(Products):
    count: int
    gains: Floats  # the fall in squared error from the splits on each coordinate


def fit_boosting(
    training: Training,
    columns: Ints,
    y: Floats,
    trees: int,
    depth: int,
    rate: float,
    leaf: int,
    absolute: bool,
    sized: bool,
) -> Trees:
    """Each tree is grown on a random half of the rows.

    Unless `sized`, `trees` is only a limit: a sixth of the rows is held back to say when to stop.
    """
    grower = _Grower(training.values(columns), depth, max(1, min(leaf, len(y) // _LEAST_LEAVES)))
    rng = np.random.default_rng(training.seed)
    learned = len(y) if sized else len(y) - max(len(y) // _HELD_BACK, 1)
    start = float(np.median(y) if absolute else y.mean())
    residual = y - start
    grown: list[tuple[Ints, Floats, Floats]] = []
    best, count = np.inf, 0
    while len(grown) < trees and len(grown) - count < _PATIENCE / rate:
        training.tick()
        rows = rng.choice(learned, min(-(-learned // 2), _SAMPLED_ROWS), replace=False, shuffle=False)
        splits, gains, leaves = grower.grow(rows, np.sign(residual[rows]) if absolute else residual[rows])
        values = rate * (_medians if absolute else _means)(leaves[rows], residual[rows], 2**depth)
        residual = residual - values[leaves]
        grown.append((splits, gains, values))
        loss = -len(grown) if sized else np.mean(np.abs(residual[learned:]) ** (1 if absolute else 2))
        if loss < best - 1e-6:
            best, count = loss, len(grown)
    splits, gains, values = (np.array(part) for part in zip(*grown[:count], strict=True))
    ends = np.arange(2**depth)[:, None] + 2**depth  # heap numbers: the children of n are 2n and 2n + 1
    path = ends >> np.arange(depth, 0, -1)
    above = splits[:, path - 1]
    sides = np.broadcast_to((ends >> np.arange(depth - 1, -1, -1)) & 1, above.shape)
    used = values != 0
    conditions = np.where(above < 0, -1, 2 * above + sides)[used]
    by_column = np.bincount(columns[splits[splits >= 0] // _BINS], gains[splits >= 0], training.z.shape[1])
    return _trees(columns, grower.edges, conditions, values[used], start, count, by_column)


def fit_forest(training: Training, columns: Ints, y: Floats, trees: int, leaf: int, share: float) -> Trees:
    """Each split is the best on a random `share` of the coordinates."""
    from sklearn.tree import DecisionTreeRegressor

    grower = _Grower(training.values(columns), 0, leaf)
    bins = np.ascontiguousarray((grower.cells % _BINS), np.float32)
    rng = np.random.default_rng(training.seed)
    paths, values, gains = [], [], np.zeros(training.z.shape[1])
    for _ in range(trees):
        training.tick()
        rows = rng.integers(len(y), size=min(len(y), _SAMPLED_ROWS))
        tree = DecisionTreeRegressor(
            max_depth=_DEEPEST,
            min_samples_leaf=max(1, min(leaf, len(y) // _LEAST_LEAVES)),
            max_features=max(1, round(share * len(columns))),
            max_leaf_nodes=_MOST_LEAVES,
            random_state=rng.integers(2**31),
        )
        nodes = tree.fit(bins[rows], y[rows]).tree_
        gains[columns] += nodes.compute_feature_importances(normalize=False)
        path, level = np.full((nodes.node_count, _DEEPEST), -1), np.array([0])
        for step in range(nodes.max_depth):
            level = level[nodes.children_left[level] >= 0]
            split = nodes.feature[level] * _BINS + nodes.threshold[level].astype(int)
            children = nodes.children_left[level], nodes.children_right[level]
            for side, child in enumerate(children):
                path[child] = path[level]
                path[child, step] = 2 * split + side
            level = np.concatenate(children)
        paths.append(path[nodes.children_left < 0])
        values.append(nodes.value[nodes.children_left < 0, 0, 0] / trees)
    return _trees(columns, grower.edges, np.concatenate(paths), np.concatenate(values), 0.0, trees, gains)


def _trees(
    columns: Ints, edges: Floats, conditions: Ints, values: Floats, start: float, count: int, gains: Array
) -> Trees:
    """`conditions` has a row for each leaf: twice the cell of each split above it, plus the side taken."""
    conditions = np.vstack([np.full(conditions.shape[1], -1), conditions])
    used, numbers = np.unique(conditions, return_inverse=True)
    cells, sides = np.divmod(used[1:], 2)
    factors = np.column_stack([columns[cells // _BINS], edges.ravel()[cells], sides])
    terms, coefficients = numbers.reshape(conditions.shape) - 1, np.append(start, values).astype(np.float32)
    terms = terms.astype(np.min_scalar_type(-len(used)))  # a forest has a row for each of many leaves
    return Trees(factors, terms, coefficients, Splits(), f"{count} trees", count, gains)


@record("split-basis")
class Splits:
    def __call__(self, factors: Floats, values: Floats) -> Flags:
        """For factors of a coordinate, a threshold, and 1 for the side above it or 0 for that below."""
        return (values > factors[:, 1:2]) == (factors[:, 2:3] > 0)


class _Grower:
    """Grows a tree a level at a time, on histograms. A split is a cell: a coordinate and a bin in it."""

    def __init__(self, values: Floats, depth: int, leaf: int) -> None:
        self.depth, self.leaf = depth, leaf
        self.edges = np.full((len(values), _BINS), np.inf)
        self.cells = np.empty((values.shape[1], len(values)), np.intp)
        for c, row in enumerate(values):
            ordered = np.sort(row)
            distinct = np.unique(ordered)
            below = distinct[:-1] if len(distinct) <= _BINS else np.unique(ordered[_edge_places(len(row))])
            below = below[below < distinct[-1]]
            self.edges[c, : len(below)] = (below + distinct[np.searchsorted(distinct, below) + 1]) / 2
            self.cells[:, c] = c * _BINS + np.searchsorted(self.edges[c], row)

    def grow(self, rows: Ints, target: Floats) -> tuple[Ints, Floats, Ints]:
        """Each node's split (-1 for none) and gain, in heap order, and the leaf of every row."""
        count, width = self.cells.shape
        sampled, repeated = self.cells[rows], np.repeat(target, width)
        starts, node = np.arange(count) * width, np.zeros(count, np.intp)
        splits, gains = [], []
        for level in range(self.depth):
            keys = (sampled + (node[rows] * self.edges.size)[:, None]).ravel()
            cells = self.edges.size << level
            sums, sizes = (
                (np.bincount(keys, weights, cells).astype(np.float32).reshape(-1, _BINS) @ _RUNNING).reshape(
                    1 << level, -1
                )
                for weights in (repeated, None)
            )
            total, size = sums[:, _BINS - 1, None], sizes[:, _BINS - 1, None]
            balance = sizes * (size - sizes)
            gain = (sums * size - sizes * total) ** 2 / np.maximum(balance, 1)
            gain *= (balance >= self.leaf * (size - self.leaf)) & (size >= 2 * self.leaf)
            split = gain.argmax(axis=1)
            gains.append(gain[np.arange(len(split)), split] / np.maximum(size[:, 0], 1))
            splits.append(np.where(gains[-1] > 1e-9, split, -1))
            limit = np.where(splits[-1] < 0, self.edges.size, split)
            node = 2 * node + (self.cells.ravel()[starts + (split // _BINS)[node]] > limit[node])
        return np.concatenate(splits), np.concatenate(gains), node


_RUNNING = np.triu(np.ones((_BINS, _BINS), np.float32))  # running sums, quicker than cumsum


def _edge_places(rows: int) -> Ints:
    """Bins are a little finer in the tails, where a skewed response does most of its moving."""
    even = np.arange(1, _BINS) / _BINS
    return (rows * (even + (1 - np.cos(np.pi * even)) / 2) / 2).astype(int)


def _means(leaves: Ints, values: Floats, count: int) -> Floats:
    return np.bincount(leaves, values, count) / np.maximum(np.bincount(leaves, minlength=count), 1)


def _medians(leaves: Ints, values: Floats, count: int) -> Floats:
    sizes = np.bincount(leaves, minlength=count)
    ordered, starts = np.append(values[np.lexsort((values, leaves))], 0), np.cumsum(sizes) - sizes
    return (sizes > 0) * (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
