"""A small neural network: bent coordinates, a layer of smooth ramps beside a linear path, and a link.

The bends and the link take up whatever one coordinate, or the response's floor and ceiling, can
account for, so the units are spent on interactions alone.
"""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Sweep, in_batches, shared
from sa_desktop.emulators.models.training import Training
from sa_desktop.emulators.models.warps import Warp


@record("network")
class Network:
    """Row 0 of `inner` is the linear path and the others feed the units; its last column is the bias."""

    warp: Warp
    inner: Floats
    outer: Floats
    link: Floats  # for a soft corner on each side: its amount, the log of its sharpness, and its place
    decay: Floats  # for each coordinate's weights, each one's bends, and the outer weights
    misfit: float = np.inf  # the squared error to expect on new rows

    @classmethod
    def random(
        cls, training: Training, columns: Ints, units: int, rng: np.random.Generator, stiff: bool
    ) -> "Network":
        inner = rng.normal(0, 0.75 / len(columns) ** 0.5, (units + 1, len(columns) + 1))
        inner[0], inner[1:, -1] = 0, rng.normal(0, 0.7, units)
        decay = np.repeat([0.4, 1000 if stiff else 3, 0.15], [len(columns), len(columns), 1])
        warp = Warp.straight(columns, training.values(columns))
        link, y = np.zeros((3, 2)), training.tamed.y
        for corner, side, end in zip(link.T, (-1, 1), (y.min(), y.max()), strict=True):
            if np.mean(np.abs(y - end) < 0.05) > 0.08:  # responses pile up here
                corner[:] = -0.8 * side, 0, side * end - 0.7
        return cls(warp, inner, rng.normal(0, 0.2, units), link, decay)

    @property
    def columns(self) -> Ints:
        return self.warp.columns

    @property
    def size(self) -> str:
        return f"{len(self.outer)} units"

    def on(self, training: Training, columns: Ints) -> "Network":
        """The same network on other coordinates: new ones start with no effect."""
        warp = Warp.straight(columns, training.values(columns))
        _, old, new = np.intersect1d(self.columns, columns, return_indices=True)
        for name in ("low", "high", "mixing", "amounts"):
            getattr(warp, name)[new] = getattr(self.warp, name)[old]
        inner = np.zeros((len(self.inner), len(columns) + 1))
        inner[:, new], inner[:, -1] = self.inner[:, old], self.inner[:, -1]
        before = self.decay[:-1].reshape(2, -1)
        decay = np.repeat(np.median(before, axis=1)[:, None], len(columns), axis=1)
        decay[:, new] = before[:, old]
        return Network(warp, inner, self.outer, self.link, np.append(decay, self.decay[-1]))

    def widened(self, units: int, rng: np.random.Generator) -> "Network":
        """With more units, which start with next to no effect."""
        added = rng.normal(0, 1, (units, self.inner.shape[1])) * self.inner[1:].std(axis=0)
        outer = np.append(self.outer, rng.normal(0, 0.01, units))
        return replace(self, inner=np.vstack([self.inner, added]), outer=outer)

    def predict(self, z: Floats) -> Floats:
        def batch(rows: Floats) -> Floats:
            sums = self._sums(self.warp(rows.T[self.columns]))
            return linked(sums[0] + self.outer @ ramp(sums[1:]), self.link)

        return in_batches(batch, z)

    def sweeper(self, base: Floats) -> Sweep:
        bent = self.warp(base.T[self.columns])
        sums = self._sums(bent)

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, values = shared(self.columns, columns, nodes)
            rest = (sums - self.inner[:, moved] @ bent[moved]).astype(np.float32)
            added = (self.inner[:, moved] @ self.warp(values.T, moved)).astype(np.float32)
            halves = (self.outer / 2).astype(np.float32)  # each ramp's straight half joins the linear path
            swept = (added[0] + halves @ added[1:])[:, None] + (rest[0] + halves @ rest[1:])
            unit = np.empty_like(swept)
            for half, at_points, at_nodes in zip(halves, rest[1:], added[1:], strict=True):
                np.square(np.add(at_nodes[:, None], at_points, out=unit), out=unit)
                unit += 1
                np.sqrt(unit, out=unit)
                unit *= half
                swept += unit
            return linked(swept, self.link).T

        return sweep

    def _sums(self, bent: Floats) -> Floats:
        return self.inner[:, :-1] @ bent + self.inner[:, -1:]


def linked(values: Floats, link: Floats) -> Floats:
    """The values, with their slope changed beyond each soft corner."""
    bent = values
    for side, (amount, sharpness, place) in zip((-1, 1), link.T.tolist(), strict=True):
        rate = 3 * float(np.exp(np.clip(sharpness, -3, 6)))
        bent = bent + amount / rate * softplus(rate * (side * values - 0.7 - place))
    return bent


def ramp(values: Floats) -> Floats:
    """Flat and then straight, like the logarithm of a sum of pathways."""
    return (np.sqrt(values * values + 1) + values) / 2


def softplus(values: Floats) -> Floats:
    return np.maximum(values, np.log(1 + np.exp(values.clip(-20, 20))))
