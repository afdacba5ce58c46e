"""Tests, folds and permutations for realizations that fall into independent sets (`Sample.clusters`).

An input that varies freely within a set is judged on all the rows. Any other is an outer input, and is
tested against the residuals' totals by set, as a whole-plot factor is in a split-plot analysis of variance.
That is exact for equal sets in which the input is constant. Unequal sets count by Kish's effective number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.terms import ranked, standardized

FOLDS = 10
IN_ORDER = 0.1  # a lag-one autocorrelation within the stretches that shuffled steps do not reach


@dataclass(frozen=True)
class Sets:
    """`labels` numbers each row's set from zero. `outer` has a flag for each input."""

    labels: Ints
    outer: Flags
    root: Floats  # of the rows' weights, which the columns of a linear model also carry

    @classmethod
    def of(cls, sample: Sample) -> "Sets":
        inner = sample.clusters.inner if sample.clusters else sample.names
        root = np.ones(len(sample.rows)) if sample.weights is None else np.sqrt(sample.weights)
        return cls(sample.cluster, ~np.isin(sample.names, inner), root)

    def within(self, rows: Flags) -> "Sets":
        return replace(
            self, labels=np.unique(self.labels[rows], return_inverse=True)[1], root=self.root[rows]
        )

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def starts(self) -> Ints:
        """Where each set begins in `order`."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def order(self) -> Ints:
        return np.argsort(self.labels, kind="stable")

    def totals(self, values: Floats) -> Floats:
        """The sum over each set of a column, or of each column."""
        return np.add.reduceat((values.T * self.root).T[self.order], self.starts)

    def between(self, z: Floats) -> Floats:
        """The share of each centred column of unit length that lies between the sets."""
        return (self.totals(z).T ** 2 / np.maximum(self.totals(self.root), 1e-300)).sum(axis=-1)

    def freedom(self, spent: Any) -> Any:
        """The degrees of freedom between the sets. `spent` is the sum of `between` over a model's terms."""
        return effective_size(self.sizes.astype(float)) - 1 - spent

    def design_effect(self, totals: Floats, spent: Any, residual_variance: Any) -> Any:
        """The factor, at least 1, by which the variance of an outer input's coefficient is understated.

        `totals` are those of the residuals, with a column for each model.
        """
        correction = effective_size(self.sizes.astype(float)) / np.maximum(self.freedom(spent), 1e-9)
        return np.maximum((totals**2).sum(axis=0) / len(self.labels) * correction / residual_variance, 1)

    def shuffled(self, seed: int) -> Ints:
        """Not by the seed's own stream: a hypercube drawn with that has its first input in that order."""
        return np.random.default_rng(seed).spawn(1)[0].permutation(len(self.sizes))[self.labels]

    def folds(self, seed: int) -> Ints:
        return self.shuffled(seed) % FOLDS

    def permutations(self, order: Ints, rng: np.random.Generator) -> Iterator[Ints]:
        """For each row, the one at the same relative place in another set, with the sets paired at random."""
        places = np.argsort(order) - self.starts[self.labels]
        while True:
            partner = rng.permutation(len(self.sizes))[self.labels]
            there = places * self.sizes[partner] // self.sizes[self.labels]
            yield order.take(np.add(self.starts[partner], there, dtype=int))


def in_sequence(sample: Sample, sets: Sets) -> Ints:
    """The rows set by set. A chain whose steps were shuffled has neighbouring points put together again."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if sample.clusters is None or sample.clusters.kind != "chain" or not sets.outer.any():
        return sets.order
    x = standardized(ranked(sample.matrix()[:, sets.outer]))[0]
    within = (x - (np.add.reduceat(x[sets.order], sets.starts).T / sets.sizes).T[sets.labels])[sets.order]
    if (within[1:] * within[:-1]).sum() > IN_ORDER * (within**2).sum():
        return sets.order
    stretches = np.split(sets.order, sets.starts[1:])
    return np.concatenate(
        [rows[leaves_list(linkage(x[rows], "ward"))] if len(rows) > 2 else rows for rows in stretches]
    )
