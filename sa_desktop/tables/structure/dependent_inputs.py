"""Which inputs move together, in level or in spread."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size
from sa_desktop.core.columns import Column

FALSE_ALARMS = 1e-4  # the chance of finding any link at all among independent inputs
MATTERS = 0.02  # the strength, like a squared correlation, under which a link hardly changes an index
STRONG = 0.25  # the strength from which a link always joins two sets
MOST_ROWS = 10_000  # enough to find any link that matters
NEIGHBOURS = 1024  # columns further apart are not paired, so that the time does not grow as their square
_TILE = 256


def dependent_sets(
    x: Floats,
    weights: Floats | None = None,
    draws: Ints | None = None,
    focus: Sequence[int] = (),
) -> tuple[tuple[int, ...], ...]:
    """Sets of two or more columns of `x`, which is rows by inputs and finite, that depend on each other.

    Where rows come in clusters, `draws` has each column's number of independent values. Each is tested
    against its NEIGHBOURS on either side, and against those in `focus`.
    """
    if x.shape[1] < 2 or len(x) < 4:
        return ()
    sizes = np.full(x.shape[1], _independent_rows(x), float) if draws is None else draws.astype(float)
    first, second, strength = _links(x, weights, sizes, focus)
    partners = defaultdict(set)
    for a, b in zip(first.tolist(), second.tolist(), strict=True):
        partners[a].add(b)
        partners[b].add(a)
    sets = {j: [j] for j in partners}
    apart = set()
    for link in np.argsort(-strength, kind="stable"):
        one, other = sets[first[link]], sets[second[link]]
        if one is other or (pair := (one[0], len(one), other[0], len(other))) in apart:
            continue
        # A weak link joins larger sets only if most of their members are linked: chains stay short.
        small, strong = len(one) + len(other) <= 3, strength[link] >= STRONG
        if (
            small
            or strong
            or 2 * sum(len(partners[j].intersection(other)) for j in one) > len(one) * len(other)
        ):
            one += other
            sets.update(dict.fromkeys(other, one))
        else:
            apart.add(pair)
    return tuple(sorted({tuple(sorted(members)) for members in sets.values() if len(members) > 1}))


def _links(
    x: Floats, weights: Floats | None, sizes: Floats, focus: Sequence[int]
) -> tuple[Ints, Ints, Floats]:
    """The pairs of columns whose dependence matters and is beyond chance, with its strength.

    Strength is the sum of the four squared correlations between the two columns' levels (ranks) and
    spreads (squared distances from the middle rank).
    """
    count, rows = x.shape[1], thinned(len(x), MOST_ROWS)
    mass = None if weights is None else weights[rows]
    shapes = level_and_spread(x[rows], mass).reshape(2, count, -1)
    sizes = np.minimum(sizes, shapes.shape[2]) * (1 if mass is None else effective_size(mass) / len(mass))
    needed = _beyond_chance(count * min(count - 1, 2 * NEIGHBOURS) // 2)
    tiles = [np.arange(start, min(start + _TILE, count)) for start in range(0, count, _TILE)]
    pairs = [(one, other) for k, one in enumerate(tiles) for other in tiles[k : k + 1 + NEIGHBOURS // _TILE]]
    if len(focus) and count > NEIGHBOURS:
        pairs += [(np.array(focus), other) for other in tiles]
    links: dict[tuple[int, int], float] = {}
    for one, other in pairs:
        left, right = (shapes[:, columns].reshape(2 * len(columns), -1) for columns in (one, other))
        squares = np.square(left @ right.T).reshape(2, len(one), 2, len(other))
        size, strength = np.maximum.outer(sizes[one], sizes[other]), squares.sum(axis=(0, 2))
        found = (strength >= MATTERS) & (strength * size > needed) & (one[:, None] != other)
        a, b = np.flatnonzero(found.any(axis=1)), np.flatnonzero(found.any(axis=0))
        if len(a):
            # Rare values and heavy weights make a few rows decide a correlation, which is then less sure.
            energy = np.einsum(
                "pai,qbi->paqb", shapes[:, one[a]] ** 2, shapes[:, other[b]] ** 2, optimize=True
            )
            noise = np.maximum(1 / size[np.ix_(a, b)][:, None], energy / 2.2)
            sure = (squares[:, a][..., b] / noise).sum(axis=(0, 2)) > needed
            for i, j in np.argwhere(sure & found[np.ix_(a, b)]):
                ends = sorted((int(one[a[i]]), int(other[b[j]])))
                links[ends[0], ends[1]] = strength[a[i], b[j]]
    first, second = np.array(list(links), int).reshape(-1, 2).T
    return first, second, np.array(list(links.values()))


def drivers_of(event: Flags, columns: Sequence[Column], rows: Ints) -> list[str]:
    """The columns on which an event in these rows depends, most telling first."""
    rarer = event if event.mean() <= 0.5 else ~event
    if rarer.sum() < 3:
        return []
    happened, others = np.flatnonzero(rarer), np.flatnonzero(~rarer)
    chosen = np.concatenate([some[thinned(len(some), 1000)] for some in (happened, others)])
    x = np.array([column.values[rows[chosen]] for column in columns]).T
    shapes, outcome = level_and_spread(x), level_and_spread(rarer[chosen, None].astype(float))[0]
    noise = np.maximum(1 / len(chosen), np.square(shapes) @ np.square(outcome) / 4)
    evidence = (np.square(shapes @ outcome) / noise).reshape(2, -1).sum(axis=0)
    needed = 2 * math.log(len(columns) / 0.01)  # chi-squared with two degrees of freedom
    return [columns[j].name for j in np.argsort(-evidence) if evidence[j] > needed]


def level_and_spread(x: Floats, weights: Floats | None = None) -> Floats:
    """Orthonormal first (the upper rows) and second (the lower) powers of each column's ranks."""
    mass = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    root = np.sqrt(mass).astype(np.float32)
    shapes = np.empty((2, x.shape[1], len(x)), np.float32)
    level, spread = shapes
    centred = centred_ranks(x, mass)
    np.multiply(centred, root, out=level)
    np.multiply(centred, level, out=spread)
    _normalize(level)
    spread -= np.outer(spread @ root, root)
    spread -= np.einsum("ij,ij->i", spread, level)[:, None] * level
    _normalize(spread)
    return shapes.reshape(-1, len(x))


def centred_ranks(x: Floats, mass: Floats) -> Floats:
    """A row of ranks from -1/2 to 1/2 for each column: `percentile_ranks`, for many columns at once."""
    columns = np.ascontiguousarray(x.T)
    ranks = np.empty(columns.shape, np.float32)
    even = np.ptp(mass) == 0
    middles = np.cumsum(mass) - mass / 2 - 0.5
    for values, order, out in zip(columns, np.argsort(columns, axis=1), ranks, strict=True):
        ordered = values[order]
        rises = ordered[1:] != ordered[:-1]
        if even and rises.all():
            out[order] = middles
        else:
            level = np.concatenate([[0], np.cumsum(rises)])
            shares = np.bincount(level, mass[order])
            out[order] = (np.cumsum(shares) - shares / 2 - 0.5)[level]
    return ranks


def thinned(count: int, most: int) -> slice | Ints:
    """At most so many rows, always the same ones, in no step with any pattern in the table."""
    return slice(None) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, False))


def _normalize(rows: Floats) -> None:
    """To unit length, or to zero where only rounding is left."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    rows *= np.where(lengths > 1e-5, 1 / np.maximum(lengths, 1e-5), 0)[:, None]


def _independent_rows(x: Floats) -> float:
    """Fewer than the rows where runs are repeated, or where a design changes one input at a time."""
    some = x[:, :: max(1, x.shape[1] // 8)]
    distinct = max(len(np.unique(column)) for column in some.T)
    if distinct > 0.9 * len(x):
        return len(x)
    changes = 0.0
    for column in some.T:
        by_chance = 1 - np.square(np.unique(column, return_counts=True)[1] / len(x)).sum()
        changes = max(changes, np.count_nonzero(column[1:] != column[:-1]) / max(by_chance, 1e-9))
    repeats = len({row.tobytes() for row in np.ascontiguousarray(x)}) if distinct >= 30 else len(x)
    return max(1.0, min(changes, repeats))


def _beyond_chance(pairs: int) -> float:
    """The value of chi-squared, with four degrees of freedom, that no independent pair should pass."""
    value = 20.0
    for _ in range(8):
        value = 2 * math.log((1 + value / 2) * pairs / FALSE_ALARMS)
    return value
