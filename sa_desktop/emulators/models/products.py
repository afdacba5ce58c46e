"""Sums of products of one-coordinate factors: the form of expansions, MARS and trees alike.

A sweep splits each term into its swept factors and the rest, as Friedman (1991) does to slice a MARS model,
so it is one matrix product. Nothing is approximated.
"""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from sa_desktop.core.arrays import Array, Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Sweep, in_batches, shared

Term = tuple[tuple[Any, ...], ...]  # factors, each its coordinate and then its shape
_TERMS_AT_ONCE = 512


@runtime_checkable
class Basis(Protocol):
    def __call__(self, factors: Floats, values: Floats) -> Array: ...


@record("products")
class Products:
    """`terms` has a row of factor numbers for each term, filled out with -1, which stands for one.

    `basis` takes rows of `factors` and a row of values for each. Where it gives flags, as for the
    splits of a tree, they are multiplied as packed bits.
    """

    factors: Floats
    terms: Ints
    coefficients: Floats
    basis: Basis
    size: str

    @classmethod
    def of(cls, terms: Sequence[Term], coefficients: Floats, basis: Basis) -> "Products":
        numbers = {factor: f for f, factor in enumerate(sorted({f for term in terms for f in term}))}
        table = np.full((len(terms), max(1, *map(len, terms))), -1)
        for row, term in zip(table, terms, strict=True):
            row[: len(term)] = [numbers[factor] for factor in term]
        factors = np.array(list(numbers), float) if numbers else np.empty((0, 3))
        return cls(factors, table, coefficients, basis, f"{len(terms)} terms")

    @property
    def columns(self) -> Ints:
        return np.unique(self._reads)

    @property
    def term_columns(self) -> Ints:
        """The coordinate of each factor of each term, filled out with -1."""
        return np.append(self._reads, -1)[self.terms]

    def listed(self) -> list[Term]:
        factors = [tuple(factor) for factor in self.factors.tolist()]
        return [tuple(factors[f] for f in term if f >= 0) for term in self.terms.tolist()]

    def values(self, z: Floats) -> Floats:
        """Terms by points."""
        return _product(self._table(z), self.terms, len(z))

    def predict(self, z: Floats) -> Floats:
        return in_batches(lambda rows: self._sum(self._table(rows), len(rows)), z)

    def sweeper(self, base: Floats) -> Sweep:
        table = self._table(base)
        at_base = self._sum(table, len(base))

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, values = shared(self._reads, columns, nodes)
            at_nodes = self._tabulated(self.factors[moved], values.T)
            number = np.full(len(self.factors) + 1, -1)
            number[moved] = np.arange(len(moved))
            touched = np.flatnonzero((number[self.terms] >= 0).any(axis=1))
            swept = np.tile(at_base, (len(nodes), 1))
            for start in range(0, len(touched), _TERMS_AT_ONCE):
                chosen = touched[start : start + _TERMS_AT_ONCE]
                terms, coefficients = self.terms[chosen], self.coefficients[chosen]
                rest = _product(table, np.where(number[terms] < 0, terms, -1), len(base))
                swept += (coefficients * _product(at_nodes, number[terms], len(nodes)).T) @ rest
                swept -= coefficients @ _product(table, terms, len(base))
            return swept.T

        return sweep

    @property
    def _reads(self) -> Ints:
        return self.factors[:, 0].astype(int)

    def _table(self, z: Floats) -> Array:
        return self._tabulated(self.factors, z.T[self._reads])

    def _tabulated(self, factors: Floats, values: Floats) -> Array:
        found = self.basis(factors, values)
        table = np.concatenate([found, np.ones((1, values.shape[1]), found.dtype)])
        return np.packbits(table, axis=1) if table.dtype == bool else table

    def _sum(self, table: Array, points: int) -> Floats:
        total = np.zeros(points)
        for start in range(0, len(self.terms), _TERMS_AT_ONCE):
            chosen = slice(start, start + _TERMS_AT_ONCE)
            total += self.coefficients[chosen] @ _product(table, self.terms[chosen], points)
        return total


def _product(table: Array, terms: Ints, points: int) -> Floats:
    packed = table.dtype == np.uint8
    product = table[terms[:, 0]]
    for numbers in terms.T[1:]:
        (np.bitwise_and if packed else np.multiply)(product, table[numbers], out=product)
    return np.unpackbits(product, axis=1, count=points).astype(np.float32) if packed else product
