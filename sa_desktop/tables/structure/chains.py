"""Rows that are the steps of Markov chains, cut into stretches that are nearly independent."""

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.tables.structure.dependent_inputs import centred_ranks, thinned
from sa_desktop.tables.structure.shared_values import FEWEST_SETS, Sets

CORRELATED = 0.2  # the lag-one autocorrelation at which a standard error is a fifth too small
STRETCH = 4  # autocorrelation times; batch means then give a standard error about 6% too small
TREND = 0.08  # over a twentieth of the rows a random walk covers 0.15 of its variance, a sorted column 0.015
THREAD = 4.2  # the most dimensions that a chain's neighbours seem to fill; a random walk's fill 2 or 3
FLAT = 0.08  # the least extent of the neighbours over their greatest, under which they lie on a surface
_FEWEST_STEPS = 50
_MOST_WALKERS = 500
_MOST_ROWS = 50_000  # enough to tell a chain
_MOST_INPUTS = 32
_SPAN = 6  # neighbours; with fewer inputs than this, a shuffled chain looks like any other sample


def in_order(x: Floats) -> Sets | None:
    """Chains that follow each other in the file, or that are interleaved as an ensemble's walkers are."""
    early = _ranks(x[:, :_MOST_ROWS])
    order, held = np.arange(x.shape[1]), _walking(early)
    if not _enough(held) and (walkers := _walkers(early)) > 1:
        order = np.argsort(order % walkers, kind="stable")
        held = _walking(early, walkers)
    return _stretches(x, order, held) if _enough(held) else None


def shuffled(x: Floats, repeats: Sets | None) -> Sets | None:
    """A chain in any order, traced through each point's nearest neighbours."""
    held = np.ones(len(x), bool) if repeats is None else repeats.held
    labels = np.arange(x.shape[1]) if repeats is None else repeats.labels
    distinct = np.unique(labels, return_index=True)[1]
    if held.sum() < _SPAN or not 2 * _FEWEST_STEPS <= len(distinct) <= _MOST_ROWS:
        return None
    points = _whitened(_ranks(x[np.ix_(np.flatnonzero(held)[:_MOST_INPUTS], distinct)]))
    if points.shape[1] < _SPAN or not _is_thread(points):
        return None
    return _stretches(x, np.argsort(_places(points)[labels], kind="stable"), held)


def _ranks(x: Floats) -> Floats:
    return centred_ranks(x.T, np.full(x.shape[1], 1 / x.shape[1]))


def _enough(walking: Flags) -> bool:
    return walking.sum() >= 3 or (len(walking) == 2 and bool(walking.all()))


def _walking(ranks: Floats, walkers: int = 1) -> Flags:
    """The inputs that move up and down in small steps. A grid only counts up, and sorting leaves a trend."""
    steps = ranks[:, walkers:] - ranks[:, :-walkers]
    lag = walkers * max(2, ranks.shape[1] // walkers // 20)
    moves = np.maximum(np.count_nonzero(steps, axis=1), 1)
    spread = 2 * np.square(ranks).mean(axis=1)
    near = np.square(steps).sum(axis=1) / moves
    far = np.minimum(np.square(ranks[:, lag:] - ranks[:, :-lag]).mean(axis=1), spread)
    both_ways = np.abs((steps > 0).sum(axis=1) / moves - 0.5) < 0.15

    def is_correlated(evidence: Ints) -> Flags:
        root = np.sqrt(evidence)
        least = np.maximum(CORRELATED, 3.5 / root) + np.log10(len(ranks)) / 2 / root
        return near < (1 - least) * far

    walking = (moves >= _FEWEST_STEPS) & both_ways & (far > TREND * spread) & is_correlated(moves)
    # A loop that runs through the same values again repeats its steps, and adds no evidence.
    unlike = moves.copy()
    for j in np.flatnonzero(walking):
        unlike[j] = min(len(np.unique(np.pi * ranks[j, walkers:] + steps[j].astype(float))), moves[j])
    return walking & is_correlated(unlike)


def _autocorrelation(ranks: Floats) -> Floats:
    """The mean over the inputs, at each lag from zero."""
    count = ranks.shape[1]
    power = np.square(np.abs(np.fft.rfft(ranks, 1 << (2 * count).bit_length()))).sum(axis=0)
    covariance = np.fft.irfft(power)[:count]
    return covariance / max(covariance[0], 1e-30)


def _walkers(ranks: Floats) -> int:
    """The lag at which rows are most alike. Sobol' sequences have one too, but offset it at other lags."""
    correlation = _autocorrelation(ranks[:_MOST_INPUTS])
    lag = 1 + int(correlation[1 : 2 + min(_MOST_WALKERS, len(correlation) // 20)].argmax())
    return lag if correlation[lag] > CORRELATED < correlation[1 : 3 * lag + lag // 2].sum() else 1


def _stretches(x: Floats, order: Ints, held: Flags) -> Sets:
    """Batches for batch means. The autocorrelation is summed up to its first negative value."""
    correlation = _autocorrelation(_ranks(x[np.ix_(np.flatnonzero(held)[:_MOST_INPUTS], order)]))
    time = 2 * correlation[: np.argmax(correlation < 0)].sum() - 1
    count = max(FEWEST_SETS, int(len(order) / (STRETCH * max(time, 1))))
    labels = np.empty(len(order), int)
    labels[order] = np.arange(len(order)) * count // len(order)
    return Sets("chain", labels, held)


def _whitened(ranks: Floats) -> Floats:
    """Rows by uncorrelated directions, less those that only rounding or a near copy fills."""
    variances, directions = np.linalg.eigh(ranks @ ranks.T)
    kept = variances > 0.02 * variances.mean()
    return ranks.T @ (directions[:, kept] / np.sqrt(variances[kept]))


def _is_thread(points: Floats) -> bool:
    """Whether neighbours are as few as on a surface, yet lie in all directions, as on a random walk.

    Among independent points in d dimensions the distance to the kth neighbour grows as k^(1/d)
    (Levina and Bickel 2004), and the neighbours span d directions.
    """
    some = points[thinned(len(points), 100)]
    distances = np.square(points).sum(axis=1) - 2 * some @ points.T
    nearest = np.argpartition(distances, 8, axis=1)[:, :9]
    nearest = np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)
    offsets = points[nearest[:, 1:]] - some[:, None]
    lengths = np.linalg.norm(offsets, axis=2) + 1e-12
    growth = np.median(np.log(lengths[:, 7] / lengths[:, 1]))  # 1.6 / d
    spans = np.linalg.svd(offsets[:, :_SPAN], compute_uv=False) + 1e-12
    return bool(growth > 1.6 / THREAD and np.median(spans[:, -1] / spans[:, 0]) > FLAT)


def _places(points: Floats) -> Ints:
    """Each point's place along the minimum spanning tree, with short branches taken first."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
    from scipy.spatial import KDTree

    count = root = len(points)  # the root is far from every point, and joins separate chains
    lengths, ends = KDTree(points).query(points, range(2, _SPAN + 2), eps=1)
    lengths = np.column_stack([lengths + 1e-12, np.full(count, 2 * lengths.max() + 1)])
    ends = np.column_stack([ends, np.full(count, root)])
    starts = np.arange(count).repeat(ends.shape[1])
    graph = csr_array((lengths.ravel(), (starts, ends.ravel())), shape=(count + 1, count + 1))
    outward, parents = breadth_first_order(minimum_spanning_tree(graph), root, directed=False)
    sizes = np.ones(count + 1, int)
    for point in outward[:0:-1]:
        sizes[parents[point]] += sizes[point]
    places, filled = np.zeros(count + 1, int), np.ones(count + 1, int)
    for point in np.argsort(sizes[:count], kind="stable"):  # first relative to the parent
        places[point] = filled[parents[point]]
        filled[parents[point]] += sizes[point]
    for point in outward[1:]:
        places[point] += places[parents[point]]
    return places[:count]
