"""The rows that an emulator learns from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.emulators.models.lines import Lines
from sa_desktop.emulators.models.polynomials import Polynomials

SCANNED_DEGREE = 5  # enough to show that an input has an effect, whatever its shape
_COLUMNS_AT_ONCE = 32


@dataclass(frozen=True)
class Training:
    """`rows` are in a random order, so the first few are a fair sample. `tick` may cancel the work."""

    z: Floats  # every row and coordinate
    polynomials: Polynomials | Lines
    rows: Ints
    cluster: Ints | None  # of each of `rows`, where they are not independent
    seed: int
    tick: Callable[[], None]

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, columns: Ints) -> Floats:
        """A row for each coordinate."""
        return self.z.T[columns][:, self.rows]

    def first(self, count: int) -> "Training":
        if count >= len(self):
            return self
        cluster = None if self.cluster is None else self.cluster[:count]
        return replace(self, rows=self.rows[:count], cluster=cluster)

    def design_effect(self, residual: Floats) -> float:
        """How many rows count as one, because these residuals are alike within clusters (Kish, 1965)."""
        if self.cluster is None:
            return 1.0
        return max(
            float((np.bincount(self.cluster, residual) ** 2).sum() / (residual @ residual + 1e-100)), 1.0
        )

    @cached_property
    def is_outer(self) -> Flags:
        """For each coordinate, whether most of its variance lies between clusters."""
        if self.cluster is None:
            return np.zeros(self.z.shape[1], bool)
        sizes = np.maximum(np.bincount(self.cluster), 1)
        between = np.array([np.bincount(self.cluster, row) ** 2 @ (1 / sizes) for row in self.scan[0]])
        return between > (self.scan[0] ** 2).sum(axis=1) * (1 + len(np.unique(self.cluster)) / len(self)) / 2

    @cached_property
    def scan(self) -> Floats:
        """The low polynomials of every coordinate: degrees by coordinates by rows."""
        degrees = min(SCANNED_DEGREE, self.polynomials.degrees)
        table = np.empty((degrees, self.z.shape[1], len(self)), np.float32)
        for start in range(0, self.z.shape[1], _COLUMNS_AT_ONCE):
            self.tick()
            columns = np.arange(start, min(start + _COLUMNS_AT_ONCE, self.z.shape[1]))
            values = self.values(columns).astype(np.float32, order="C")
            table[:, columns] = self.polynomials.table(columns, values, degrees)
        return table
