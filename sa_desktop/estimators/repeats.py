"""Rows with the same inputs, which must share a fold and may not count as new evidence."""

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.sample import Sample

FOLDS = 10


def points(sample: Sample) -> Ints:
    """A number from 0 for each row, shared by repeated rows.

    Where all inputs have few values, rows coincide by chance, and each is a point of its own.
    """
    rows = len(sample.rows)
    labels, most = np.zeros(rows, int), 0
    for name in sample.names:
        distinct, level = np.unique(sample.values(name), return_inverse=True)
        labels, most = (
            np.unique(labels * len(distinct) + level, return_inverse=True)[1],
            max(most, len(distinct)),
        )
        if labels.max() + 1 == rows:
            break
    count = labels.max() + 1
    return labels if count < rows and most > max(12, count / 2) else np.arange(rows)


def repeats(labels: Ints) -> float:
    """How many rows there are to one independent piece of evidence."""
    return float(np.bincount(labels)[labels].mean())


def shuffled(labels: Ints, seed: int) -> Ints:
    """Not by the seed's own stream: a hypercube drawn with that would have its first input in this order."""
    return np.random.default_rng(seed).spawn(1)[0].permutation(labels.max() + 1)[labels]


def folds(labels: Ints, seed: int) -> Ints:
    return shuffled(labels, seed) % FOLDS
