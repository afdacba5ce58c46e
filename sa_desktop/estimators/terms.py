"""The columns of a linear model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, percentile_ranks
from sa_desktop.core.sample import Sample


@dataclass(frozen=True)
class Terms:
    """Centred columns of unit length, which carry the square roots of the rows' weights.

    A term is the product of its `factors`, each an input's position, or for a category the
    indicator of one `level`. `centre` and `spread` lead back to the original units.
    """

    z: Floats
    centre: Floats
    spread: Floats
    factors: tuple[tuple[int, ...], ...]
    levels: tuple[str, ...]
    inputs: int

    @cached_property
    def owned(self) -> tuple[Ints, ...]:
        """For each input, the terms that involve it."""
        terms: list[list[int]] = [[] for _ in range(self.inputs)]
        for term, factors in enumerate(self.factors):
            for j in set(factors):
                terms[j].append(term)
        return tuple(np.array(each, int) for each in terms)

    @cached_property
    def counts(self) -> Ints:
        return np.array([len(each) for each in self.owned])

    @cached_property
    def first(self) -> Ints:
        """Each input's first term: its only one where `counts` is 1, and arbitrary where it is 0."""
        return np.array([each[0] if len(each) else 0 for each in self.owned])

    def only(self, kept: Ints) -> Terms:
        factors, levels = tuple(self.factors[k] for k in kept), tuple(self.levels[k] for k in kept)
        return Terms(self.z[:, kept], self.centre[kept], self.spread[kept], factors, levels, self.inputs)

    def within(self, rows: Flags) -> tuple[Terms, Floats]:
        """The unweighted terms of some rows alone, and the other rows in those terms' units."""
        z, centre, spread = standardized(self.z[rows])
        return replace(self, z=z), (self.z[~rows] - centre) / (spread * np.sqrt(len(z)))

    def effects(self, beta: Floats) -> Floats:
        """Standardized coefficients by input. Several terms give the unsigned size of their sum."""
        effects = np.where(self.counts == 1, beta[self.first].T, 0.0).T
        for j in np.flatnonzero(self.counts > 1):
            z, own = self.z[:, self.owned[j]], beta[self.owned[j]]
            effects[j] = np.sqrt(np.abs((own * (z.T @ z @ own)).sum(axis=0)))
        return effects


def standardized(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """Columns centred and of unit length, with their means and standard deviations. Constants become 0."""
    centre = np.average(values, axis=0, weights=weights)
    highest, lowest = values.max(axis=0), values.min(axis=0)
    varies = highest > lowest
    reach = np.where(varies, highest - lowest, 1)  # so that squares of tiny doses do not underflow
    z = values - centre
    z /= np.where(varies, reach, np.inf)  # the reciprocal of a denormal range would overflow
    if weights is not None:
        z = (z.T * np.sqrt(weights)).T
    length = np.where(varies, np.sqrt(np.einsum("i...,i...->...", z, z)), 1)
    z /= length
    return z, centre, length * reach / np.sqrt(len(values))


def ranked(values: Floats, weights: Floats | None = None) -> Floats:
    """Ranks from 1 down each column; ties share their mean rank."""
    if values.ndim == 1:
        return percentile_ranks(values, weights) * len(values) + 0.5
    return np.array([ranked(column, weights) for column in values.T]).T


def linear_terms(sample: Sample, ranks: bool = False, every_level: bool = False) -> Terms:
    """A term for each number, and for each level of a category but the first."""
    weights = sample.weights
    columns, factors, levels = [], [], []
    for j, column in enumerate(sample.inputs):
        values = column.values[sample.rows]
        if column.levels:
            present = np.unique(values).astype(int)
            for level in present if every_level and len(present) > 2 else present[1:]:
                columns.append(values == level)
                factors.append((j,))
                levels.append(column.levels[level])
        else:
            columns.append(ranked(values, weights) if ranks else values)
            factors.append((j,))
            levels.append("")
    z, centre, spread = standardized(np.array(columns, float).T, weights)
    return Terms(z, centre, spread, tuple(factors), tuple(levels), len(sample.inputs))


def products(terms: Terms, squares: bool, pairs: bool, places: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs of these linear terms whose products can be added."""
    return [(k, k) for k in places if squares and not terms.levels[k]] + [
        (a, b) for a, b in combinations(places if pairs else (), 2) if terms.factors[a] != terms.factors[b]
    ]


def with_products(terms: Terms, added: Sequence[tuple[int, int]], weights: Floats | None) -> Terms:
    """Products are taken about the means, which keeps them apart from the linear terms."""
    if not added:
        return terms
    left, right = np.array(added).T
    unit = terms.z * np.sqrt(len(terms.z) / (1 if weights is None else weights[:, None]))
    z, centre, spread = standardized(unit[:, left] * unit[:, right], weights)
    units = terms.spread[left] * terms.spread[right]
    return Terms(
        np.hstack([terms.z, z]),
        np.concatenate([terms.centre, centre * units]),
        np.concatenate([terms.spread, spread * units]),
        terms.factors + tuple(terms.factors[a] + terms.factors[b] for a, b in added),
        terms.levels + tuple(", ".join(filter(None, (terms.levels[a], terms.levels[b]))) for a, b in added),
        terms.inputs,
    )
