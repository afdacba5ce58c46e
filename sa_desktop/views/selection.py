"""What sets selected realizations apart from the others.

This is regional sensitivity analysis: for each input, Smirnov's statistic between the two sets
(Spear and Hornberger, 1980, Water Research 14, 43–49), with Bonferroni's correction for their number.
"""

from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size, mean
from sa_desktop.core.sample import Sample
from sa_desktop.views.inputs import Input
from sa_desktop.views.wording import counted, digits_for, number, percent

LEVEL = 0.05  # the chance of naming any input for a selection made at random
MOST_NAMED = 3
MOST_SEARCHED = 2000  # realizations of each set. The shares that are quoted are those of all


@dataclass(frozen=True)
class _Split:
    """The condition on one input that best tells the sets apart, and the difference of their shares in it."""

    name: str
    value: float
    above: bool
    gap: float


def sets_apart(sample: Sample, rows: Ints) -> str:
    """`rows` are positions in the data set. Those that the sample does not use are passed over."""
    selected = np.isin(sample.rows, rows)
    text = f"{selected.sum():,} of {counted(len(selected), 'realization')} selected."
    if selected.all() or not selected.any():
        return text
    weights = np.ones(len(selected)) if sample.weights is None else sample.weights
    if not (weights[selected].sum() and weights[~selected].sum()):
        return text
    splits = sorted(_significant_splits(sample, selected, weights), key=lambda split: -split.gap)
    if not splits:
        return f"{text} No input differs significantly between them and the rest."
    return " ".join([text, *(_sentence(sample, split, selected, weights) for split in splits[:MOST_NAMED])])


def _significant_splits(sample: Sample, selected: Flags, weights: Floats) -> list[_Split]:
    random, clusters = np.random.default_rng(0), sample.cluster
    sides = [
        random.permutation(np.flatnonzero(side & (weights > 0)))[:MOST_SEARCHED]
        for side in (selected, ~selected)
    ]
    rows = sample.rows[np.concatenate(sides)]
    signed = np.concatenate(
        [sign * weights[side] / weights[side].sum() for sign, side in zip((1, -1), sides, strict=True)]
    )
    sizes = np.array([effective_size(weights[side]) for side in sides])
    independent = np.minimum(sizes, [len(np.unique(clusters[side])) for side in sides])
    tests = sum(len(column.levels) or 1 for column in sample.inputs)
    splits = []
    for column in sample.inputs:
        values, level = np.unique(column.values[rows], return_inverse=True)
        excess = np.bincount(level, signed)
        if column.levels:
            best = int(excess.argmax())
            split = _Split(column.name, values[best], False, excess[best])
        else:
            below = np.cumsum(excess)
            best = int(np.abs(below).argmax())
            split = _Split(column.name, values[best], below[best] < 0, abs(below[best]))
        size = sizes if sample.clusters and column.name in sample.clusters.inner else independent
        if 2 * np.exp(-2 * split.gap**2 / (1 / size).sum()) < LEVEL / tests:
            splits.append(split)
    return splits


def _sentence(sample: Sample, split: _Split, selected: Flags, weights: Floats) -> str:
    shown, values = Input(sample, split.name), sample.values(split.name)
    column = shown.column
    if column.levels:
        holds, state = values == split.value, shown.phrase(split.value)
    elif len(shown.levels) == 2:
        setting = values.max() if split.above else values.min()
        holds, state = values == setting, shown.phrase(setting)
    else:
        digits = digits_for(values)
        bound = float(f"{split.value:.{digits}g}")  # the shares are those at the bound as it is printed
        holds = values > bound if split.above else values <= bound
        state = f"{'above' if split.above else 'at most'} {number(bound, column.unit, digits)}"
    inside, outside = (percent(mean(holds[side] * 1.0, weights[side])) for side in (selected, ~selected))
    return f"{column.title} is {state} in {inside} of them, against {outside} of the rest."
