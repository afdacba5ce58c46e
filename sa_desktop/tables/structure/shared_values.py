"""Sets of rows that share the values of several inputs: repeats, nested loops and stacked policies.

Discrete and rounded inputs have ties too, but a tie in one says nothing of a tie in another.
Here, as in `chains`, `x` has a row for each input.
"""

from typing import Literal, NamedTuple

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints

FEWEST_SETS = 10  # fewer are the levels of a discrete input
FEWEST_UNEVEN = 30  # fewer sets, of sizes as uneven as chance, are a lookup table such as soil classes
EVEN = 0.25  # the dispersion of sizes (1 by chance) of a plan that has lost up to a fifth of its runs
HELD = 0.9  # the agreement beyond chance (Cohen's kappa) of an input that is constant within sets
_MOST_ANCHORS = 24
_MOST_PAIRS = 2000


class Sets(NamedTuple):
    kind: Literal["repeats", "nested", "chain"]
    labels: Ints  # from zero
    held: Flags  # the inputs that do not vary freely within a set
    crossing: "Sets | None" = None  # a second structure, which cuts across this one


def blocks(x: Floats) -> Sets | None:
    """Of several structures, the outermost loop; of crossed ones, that with the most inputs, and the next."""
    chance, dispersion = np.ones(len(x)), np.full(len(x), np.inf)
    for j, values in enumerate(x):
        sizes = np.unique(values, return_counts=True)[1]
        chance[j], dispersion[j] = _tie_chance(sizes), _dispersion(sizes)
    if not chance.any():
        return None
    found: list[Sets] = []
    held = np.zeros(len(x), bool)
    for anchor in np.argsort(dispersion, kind="stable")[:_MOST_ANCHORS]:
        if np.isfinite(dispersion[anchor]) and not held[anchor] and (sets := _around(x, anchor, chance)):
            found.append(sets)
            held |= sets.held
    if not found:
        return _repeats(x, chance)
    outermost = [one for one in found if not any(_is_within(one, other) for other in found)]
    main, *others = sorted(outermost, key=lambda sets: -sets.held.sum())
    return main._replace(held=held, crossing=others[0] if others else None)


def _around(x: Floats, anchor: int, chance: Floats) -> Sets | None:
    """The sets that this input's ties belong to. Other inputs split the ties that are due to rounding."""
    labels, keys = _split(np.zeros(x.shape[1], int), x[anchor]), [anchor]
    while True:
        first, second = _tied_pairs(labels)
        if len(first) < FEWEST_SETS:
            return None
        excess = (x[:, first] == x[:, second]).mean(axis=1) - chance
        kappa = excess / np.maximum(1 - chance, 1e-9)
        kappa[excess * len(first) < 5 * np.sqrt(len(first) * chance * (1 - chance) + 1)] = 0  # not sure
        kappa[keys] = 0
        if not 0 < kappa.max() < HELD or len(keys) == 4:
            break
        keys.append(int(kappa.argmax()))
        labels = _split(labels, x[keys[-1]])
    held = kappa >= HELD
    confirmed = held.any()
    for j in np.flatnonzero(held)[:8]:
        labels = _split(labels, x[j])
    held[keys] = True
    first, second = _tied_pairs(labels)
    held |= (x[:, first] == x[:, second]).all(axis=1)
    _, leaders, sizes = np.unique(labels, return_index=True, return_counts=True)
    unlike = _unlike(x[np.ix_(np.flatnonzero(held)[:50], leaders)])
    if _dispersion(sizes) < EVEN:
        sure = unlike >= 2
    else:
        sure = bool(confirmed) and unlike >= (2 if held.all() else 3) and (sizes > 1).sum() >= FEWEST_UNEVEN
    return Sets("repeats" if held.all() else "nested", labels, held) if sure else None


def _repeats(x: Floats, chance: Floats) -> Sets | None:
    """Evenly repeated points of inputs that each have too few levels to show it."""
    labels = np.zeros(x.shape[1], int)
    for values in x[np.argsort(chance)]:
        labels = _split(labels, values)
        if labels.max() > 0.6 * len(labels):
            return None
    sizes = np.bincount(labels)
    if _dispersion(sizes) < EVEN and _tie_chance(sizes) > 4 * chance.prod():  # a full factorial has 1 times
        return Sets("repeats", labels, np.ones(len(x), bool))
    return None


def _split(labels: Ints, values: Floats) -> Ints:
    codes = np.unique(values, return_inverse=True)[1]
    return np.unique(labels * (codes.max() + 1) + codes, return_inverse=True)[1]


def _tied_pairs(labels: Ints) -> tuple[Ints, Ints]:
    """Pairs of rows with the same label, at random so that the order of the rows plays no part."""
    rng = np.random.default_rng(0)
    order = np.argsort(labels + rng.random(len(labels)) / 2)
    tied = rng.permutation(np.flatnonzero(np.diff(labels[order]) == 0))[:_MOST_PAIRS]
    return order[tied], order[tied + 1]


def _tie_chance(sizes: Ints) -> float:
    return float(sizes @ (sizes - 1) / (sizes.sum() * (sizes.sum() - 1)))


def _dispersion(sizes: Ints) -> float:
    """Zero for sets of one size, and about one for rows that fall into sets at random."""
    return float(sizes.var() / (sizes.mean() - 1)) if (sizes > 1).sum() >= FEWEST_SETS else np.inf


def _unlike(x: Floats) -> int:
    """The number of inputs, where those that rise or fall with each other (a change of unit) count once."""
    unlike: list[Ints] = []
    for values in x:
        steps = (np.diff(values[order]) for order in unlike)
        if not any((step >= 0).all() or (step <= 0).all() for step in steps):
            unlike.append(np.argsort(values))
        if len(unlike) == 3:
            break
    return len(unlike)


def _is_within(one: Sets, other: Sets) -> bool:
    return other.labels.max() < one.labels.max() == _split(one.labels, other.labels.astype(float)).max()
