"""A neural network with one hidden layer, shaped like a simulator's logarithm.

    f = link(a·u + Σ b ramp(w·u) + c log Σ exp(v·u)),   where each u is a smooth curve of one coordinate

The linear path is a chain of factors, a ramp is a threshold or a cap, and the log-sum-exp (Calafiore,
Gaubert and Possieri, 2020) is a sum of pathways. The curves and the link make it a projection pursuit
model too (Friedman and Stuetzle, 1981): they take up what one coordinate, or the response's floor and
ceiling, can account for, so that the units are spent on interactions alone.
"""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Model, Sweep, in_batches, parts_of, shared
from sa_desktop.emulators.models.training import Training
from sa_desktop.emulators.models.warps import Warp

CORNER_PLACE, CORNER_RATE = 0.7, 3.0  # where the link's corners start, in standard deviations, and how sharp
_START_SPREAD = 0.75  # of a unit's sum at the start: on the curved part of its ramp
_START_DECAY = 0.4  # mild, until the data have set it
_STIFF, _SUPPLE = 1000.0, 10.0  # the first decay on the curves: they wait some rounds, or move at once
_START_AMOUNT, _ADDED_AMOUNT = 0.2, 0.01  # the spread of a ramp's amount: at the start, and if added to a fit


@record("network")
class Network:
    """The rows of `inner` are the linear path, the ramps and the pathways. Its last column is the bias."""

    warp: Warp
    inner: Floats
    outer: Floats  # the amount of each ramp, and then that of the sum of pathways
    link: Floats  # for a soft corner on each side: its amount, the log of its sharpness, and its place
    decay: Floats  # the penalty on each of a coordinate's weights in `inner`, and in a last row on its curve
    misfit: float = np.inf  # the squared error to expect on new rows

    @classmethod
    def random(
        cls,
        training: Training,
        columns: Ints,
        ramps: int,
        pathways: int,
        rng: np.random.Generator,
        stiff: bool,
    ) -> "Network":
        inner = rng.normal(0, _START_SPREAD / len(columns) ** 0.5, (1 + ramps + pathways, len(columns) + 1))
        inner[0], inner[1:, -1] = 0, rng.normal(0, _START_SPREAD, ramps + pathways)
        outer = np.append(rng.normal(0, _START_AMOUNT, ramps), 1)
        decay = np.full((len(inner) + 1, len(columns)), _START_DECAY)
        decay[-1] = _STIFF if stiff else _SUPPLE
        return cls(Warp.straight(columns, training.values(columns)), inner, outer, np.zeros((3, 2)), decay)

    @property
    def columns(self) -> Ints:
        return self.warp.columns

    @property
    def size(self) -> str:
        return f"{len(self.inner) - 1} units"

    def on(self, training: Training, columns: Ints) -> "Network":
        """The same network on other coordinates: new ones start with no effect."""
        warp = Warp.straight(columns, training.values(columns))
        _, old, new = np.intersect1d(self.columns, columns, return_indices=True)
        for name in ("low", "high", "mixing", "amounts"):
            getattr(warp, name)[new] = getattr(self.warp, name)[old]
        inner = np.zeros((len(self.inner), len(columns) + 1))
        inner[:, new], inner[:, -1] = self.inner[:, old], self.inner[:, -1]
        decay = np.repeat(np.median(self.decay, axis=1)[:, None], len(columns), axis=1)
        decay[:, new] = self.decay[:, old]
        return replace(self, warp=warp, inner=inner, decay=decay)

    def widened(self, ramps: int, rng: np.random.Generator) -> "Network":
        """With more ramps, which start with next to no effect."""
        at = len(self.outer)
        added = rng.normal(0, 1, (ramps, self.inner.shape[1])) * self.inner[1:at].std(axis=0)
        return replace(
            self,
            inner=np.insert(self.inner, at, added, axis=0),
            outer=np.insert(self.outer, at - 1, rng.normal(0, _ADDED_AMOUNT, ramps)),
            decay=np.insert(self.decay, [at] * ramps, self.decay[1:at].min(axis=0), axis=0),
        )

    def predict(self, z: Floats) -> Floats:
        def batch(rows: Floats) -> Floats:
            sums = self._sums(self.warp(rows.T[self.columns]))
            return linked(sums[0] + self.outer @ activations(sums, len(self.outer))[0], self.link)

        return in_batches(batch, z)

    def sweeper(self, base: Floats) -> Sweep:
        bent = self.warp(base.T[self.columns])
        sums, at = self._sums(bent), len(self.outer)
        halves = (self.outer[:-1] / 2).astype(np.float32)  # each ramp's straight half joins the linear path

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            moved, values = shared(self.columns, columns, nodes)
            parts = (
                self.inner[:, moved] @ self.warp(values.T, moved),
                sums - self.inner[:, moved] @ bent[moved],
            )
            added, rest = (part[:at].astype(np.float32) for part in parts)
            swept = (added[0] + halves @ added[1:])[:, None] + (rest[0] + halves @ rest[1:])
            unit = np.empty_like(swept)
            for half, at_points, at_nodes in zip(halves, rest[1:], added[1:], strict=True):
                np.square(np.add(at_nodes[:, None], at_points, out=unit), out=unit)
                unit += 1
                np.sqrt(unit, out=unit)
                unit *= half
                swept += unit
            # The exponential of a sum is a product, so the pathways add up in one matrix product.
            (by_node, node_top), (by_point, point_top) = (
                _scaled_exp(part[at:].astype(np.float32)) for part in parts
            )
            np.log(np.matmul(by_node.T, by_point, out=unit), out=unit)
            unit += node_top[:, None]
            unit += point_top
            swept += np.multiply(unit, float(self.outer[-1]), out=unit)
            return linked(swept, self.link).T

        return sweep

    def _sums(self, bent: Floats) -> Floats:
        return self.inner[:, :-1] @ bent + self.inner[:, -1:]


def networks_in(model: Model) -> list[Network]:
    return [part for part in parts_of(model) if isinstance(part, Network)]


def activations(sums: Floats, at: int) -> tuple[Floats, Floats]:
    """What `outer` multiplies, and each pathway's share of their sum. Pathways start at row `at`."""
    scaled, top = _scaled_exp(sums[at:])
    total = scaled.sum(axis=0)
    return np.vstack([ramp(sums[1:at]), np.log(total) + top]), scaled / total


def linked(values: Floats, link: Floats) -> Floats:
    """The values, with their slope changed beyond each soft corner."""
    bent = values
    for side, (amount, sharpness, place) in zip((-1, 1), link.T.tolist(), strict=True):
        rate = float(corner_rate(sharpness))
        beyond = side * rate * values
        beyond -= rate * (CORNER_PLACE + place)
        corner = softplus(beyond)
        corner *= amount / rate
        bent = np.add(corner, bent, out=corner)
    return bent


def corner_rate(sharpness: Floats | float) -> Floats:
    """From nearly straight to nearly a kink."""
    return CORNER_RATE * np.exp(np.minimum(np.maximum(sharpness, -3), 6))


def ramp(values: Floats) -> Floats:
    """Flat and then straight."""
    return (np.sqrt(values * values + 1) + values) / 2


def softplus(values: Floats) -> Floats:
    found = values.clip(-20, 20)
    np.exp(found, out=found)
    found += 1
    return np.maximum(values, np.log(found, out=found), out=found)


def _scaled_exp(values: Floats) -> tuple[Floats, Floats]:
    """The exponentials of each column less its largest value, kept from vanishing, and that value."""
    top = values.max(axis=0)
    return np.exp((values - top).clip(-40, 0)), top
