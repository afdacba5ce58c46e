"""The rows that an emulator learns from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models import Mapped, Model
from sa_desktop.emulators.polynomials import Polynomials

SCANNED_DEGREE = 5


@dataclass(frozen=True)
class Training:
    """`rows` are in a random order, so the first few are a fair sample. `tick` may cancel the work."""

    z: Floats  # every row and coordinate
    polynomials: Polynomials
    rows: Ints
    y: Floats  # of `rows` alone
    seed: int
    tick: Callable[[], None]

    def values(self, columns: Ints) -> Floats:
        """A row for each coordinate."""
        return self.z.T[columns][:, self.rows]

    def first(self, count: int) -> "Training":
        if count >= len(self.rows):
            return self
        return Training(self.z, self.polynomials, self.rows[:count], self.y[:count], self.seed, self.tick)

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

    @cached_property
    def tamed(self) -> "Tamed":
        return Tamed.of(self.y)


@dataclass(frozen=True)
class Tamed:
    """A standardized response, taken through asinh((y - origin) / knee) where it has a long tail."""

    y: Floats
    origin: float
    knee: float  # zero where it is left straight
    centre: float
    spread: float

    @classmethod
    def of(cls, y: Floats) -> "Tamed":
        origin = knee = 0.0
        skew = np.mean(((y - y.mean()) / (y.std() or 1.0)) ** 3)
        if abs(skew) > 2 and len(np.unique(y)) > 10:
            origin = y.min() if skew > 0 else y.max()
            sizes = np.abs(y - origin)
            knee = max(np.median(sizes[sizes > 0]), 0.3 * sizes.mean())
            y = np.arcsinh((y - origin) / knee)
        centre, spread = y.mean(), y.std() or 1.0
        return cls((y - centre) / spread, origin, knee, centre, spread)

    def restored(self, model: Model) -> Model:
        """A model of this response, made one of the original."""
        low, high = _limits(self.y, 1.5 / self.spread if self.knee else np.inf)

        def restore(values: Floats) -> Floats:
            values = self.centre + self.spread * values.clip(low, high)
            return self.origin + self.knee * np.sinh(values) if self.knee else values

        return Mapped(model, restore)


def bounded(model: Model, y: Floats) -> Model:
    low, high = _limits(y)
    return Mapped(model, lambda values: values.clip(low, high))


def _limits(y: Floats, most: float = np.inf) -> tuple[float, float]:
    """Predictions may go a little past the responses, but not past a value at which they pile up."""
    margin = min(0.5 * np.ptp(y), most)
    low, high = (margin * (np.count_nonzero(y == end) < 5) for end in (y.min(), y.max()))
    return float(y.min() - low), float(y.max() + high)
