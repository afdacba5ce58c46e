"""The rows that an emulator learns from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.fitting.transforms import Tamed
from sa_desktop.emulators.models.polynomials import Polynomials

SCANNED_DEGREE = 5


@dataclass(frozen=True)
class Training:
    """`rows` are in a random order, so the first few are a fair sample. `tick` may cancel the work."""

    z: Floats  # every row and coordinate
    polynomials: Polynomials
    rows: Ints
    y: Floats  # of `rows` alone
    tamed: Tamed
    seed: int
    tick: Callable[[], None]

    def values(self, columns: Ints) -> Floats:
        """A row for each coordinate."""
        return self.z.T[columns][:, self.rows]

    def first(self, count: int) -> "Training":
        if count >= len(self.rows):
            return self
        tamed = replace(self.tamed, y=self.tamed.y[:count])
        return replace(self, rows=self.rows[:count], y=self.y[:count], tamed=tamed)

    @cached_property
    def scan(self) -> Floats:
        """The low polynomials of every coordinate: degrees by coordinates by rows."""
        table = np.empty((SCANNED_DEGREE, self.z.shape[1], len(self.rows)), np.float32)
        for start in range(0, self.z.shape[1], 32):
            self.tick()
            columns = np.arange(start, min(start + 32, self.z.shape[1]))
            values = self.values(columns).astype(np.float32, order="C")
            table[:, start : start + 32] = self.polynomials.table(columns, values, SCANNED_DEGREE)
        return table
