"""The variance decomposition of a fitted function (Sobol', 2001), and its Shapley effects (Owen, 2014).

In place of pick-freeze sampling, each entry is swept over its quadrature nodes at every point of a
quasi-random base. Main effects are therefore integrated almost exactly, and only interactions carry any
sampling error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.stats import qmc

from sa_desktop.core.arrays import Array, Flags, Floats, Ints, variance
from sa_desktop.emulators.indices.marginals import Marginal
from sa_desktop.emulators.models.model import Model

_SLIGHT = 0.004  # a share of the variance in interactions for which a few points are enough
_FEW_POINTS = 512
_HATS = 11  # piecewise-linear functions that stand for an entry in a pair, unless it has about as few nodes


@dataclass(frozen=True)
class Base:
    """Points at which the entries are independent. Both arrays are entries by points."""

    marginals: Sequence[Marginal]
    nodes: Ints
    ratios: Floats  # each node's probability over the chance with which it was drawn
    width: int

    @classmethod
    def of(
        cls,
        marginals: Sequence[Marginal],
        width: int,
        points: int,
        seed: int,
        pilot: "Decomposition | None" = None,
    ) -> "Base":
        """After a `pilot`, half of each entry's chance goes where the variance is, such as a far tail.

        That is a defensive mixture (Hesterberg, 1995), so no node's ratio is over two.
        """
        shares = qmc.Sobol(len(marginals), seed=seed).random(points).T
        chances = [marginal.weights for marginal in marginals]
        if pilot:
            shares = shares[np.argsort(np.argsort(pilot.first - pilot.total))]  # early dimensions are evenest
            chances = [c * (m + c @ m + 1e-100) for c, m in zip(chances, pilot.second_moments, strict=True)]
        nodes, ratios = [], []
        for marginal, chance, share in zip(marginals, chances, shares, strict=True):
            nodes.append(np.searchsorted(np.cumsum(chance)[:-1], share * chance.sum()))
            ratios.append((marginal.weights / chance)[nodes[-1]])
        return cls(marginals, np.array(nodes), np.array(ratios), width)

    def first(self, points: int) -> "Base":
        return Base(self.marginals, self.nodes[:, :points], self.ratios[:, :points], self.width)

    def weights(self, swept: int | None = None) -> Floats:
        """Of the points, summing to one. It does not matter how a swept entry was drawn."""
        weights = self._weights if swept is None else self._weights / self.ratios[swept]
        return weights / weights.sum()

    @cached_property
    def _weights(self) -> Floats:
        logs = np.log(self.ratios).sum(axis=0)
        return np.exp(logs - logs.max())

    def z(self) -> Floats:
        z = np.zeros((self.nodes.shape[1], self.width), order="F")
        for marginal, nodes in zip(self.marginals, self.nodes, strict=True):
            z[:, marginal.columns] = marginal.nodes[nodes]
        return z


@dataclass(frozen=True)
class Decomposition:
    """Variances, one for each entry, in the units of the function."""

    variance: float
    first: Floats
    total: Floats
    effects: tuple[Floats, ...]  # the partial dependence at each entry's nodes
    pairs: Floats  # entries by entries
    values: Floats  # the function at each of the first few points
    departures: Floats  # entries by those points: the function less its mean over that entry
    spreads: Floats  # entries by those points: the function's variance over that entry
    alignments: Floats  # the same for its covariance with the entry's main effect
    joint_squares: tuple[Floats, ...]  # the mean square of an entry's own interactions at its nodes
    second_moments: tuple[Floats, ...]  # the mean square of the centred function at each entry's nodes

    @property
    def interacting(self) -> Flags:
        return self.total - self.first > _SLIGHT * self.variance


def decompose(
    model: Model, base: Base, tick: Callable[[], None], pilot: Decomposition | None = None
) -> Decomposition:
    """A `pilot` says which entries need the whole base, and gets pairs worked out too."""
    count = len(base.marginals)
    busy = np.zeros(count, bool) if pilot is None else pilot.interacting
    few = base.first(_FEW_POINTS)
    kept = np.arange(few.nodes.shape[1])
    first, joint, paired = np.zeros(count), np.zeros(count), np.zeros((count, count))
    values, (departures, spreads, alignments) = np.zeros(len(kept)), np.zeros((3, count, len(kept)))
    found: dict[int, tuple[Array, ...]] = {}
    for points, entries in ((few, np.flatnonzero(~busy)), (base, np.flatnonzero(busy))):
        if not len(entries):
            continue
        sweep, basis = model.sweeper(points.z()), _PairBasis(points) if pilot else None
        for j in entries.tolist():
            tick()
            marginal, weights = base.marginals[j], points.weights(j)
            swept = sweep(marginal.columns, marginal.nodes)
            means, effect = swept @ marginal.weights, weights @ swept
            values = swept[kept, few.nodes[j]]
            departures[j] = values - means[kept]
            centred = effect - effect @ marginal.weights
            swept -= means[:, None]
            spreads[j] = swept[kept] ** 2 @ marginal.weights
            alignments[j] = swept[kept] @ (centred * marginal.weights)
            offsets = means - weights @ means
            moments = weights @ offsets**2 + 2 * (weights * offsets) @ swept + centred**2
            swept -= centred
            squares = weights @ swept**2
            first[j], joint[j] = centred**2 @ marginal.weights, squares @ marginal.weights
            found[j] = effect, squares, moments + squares, means, weights
            if basis:
                paired[j] = basis.explained(swept * np.sqrt(marginal.weights))
    effects = tuple(found[j][0] for j in range(count))
    additive = np.array([effect[nodes] for effect, nodes in zip(effects, base.nodes, strict=True)])
    everything, measured = additive.sum(axis=0), []
    for j in range(count):
        *_, means, weights = found[j]
        measured.append(joint[j] + variance(means - (everything - additive[j])[: len(means)], weights))
    # Every sweep measures the interactions; that of an entry which takes part in most does it best.
    whole = max(first.sum() + np.average(measured, weights=joint**2 + 1e-100), 1e-100)
    np.fill_diagonal(paired, 0)
    paired = np.minimum((paired + paired.T) / 2, np.minimum.outer(joint, joint))
    own, second = (tuple(found[j][k] for j in range(count)) for k in (1, 2))
    return Decomposition(
        whole,
        first,
        first + joint,
        effects,
        paired,
        values,
        departures,
        spreads,
        alignments,
        own,
        second,
    )


def shapley(model: Model, base: Base, parts: Decomposition, seed: int, tick: Callable[[], None]) -> Floats:
    """Each main effect, and an even share of every interaction.

    Two points that share each other entry with a chance t, itself uniform, share the other d - 1
    entries of an interaction with a chance 1/d. So the covariance of their sweeps is that share.
    """
    count, points = base.nodes.shape
    joint = parts.total - parts.first
    rng = np.random.default_rng(seed)
    kept = rng.random((count, points)) < rng.permutation(np.arange(0.5, points)) / points
    twin = replace(base, nodes=np.where(kept, base.nodes, rng.permuted(base.nodes, axis=1)))
    sweeps = model.sweeper(base.z()), model.sweeper(twin.z())
    portions = np.full(count, 0.5)
    busy = np.flatnonzero(parts.interacting)
    for j in busy.tolist():
        tick()
        marginal = base.marginals[j]
        one, other = (sweep(marginal.columns, marginal.nodes) - parts.effects[j] for sweep in sweeps)
        one, other = (swept - (swept @ marginal.weights)[:, None] for swept in (one, other))
        portions[j] = 2 * ((one * other) @ marginal.weights).sum()
        portions[j] /= ((one**2 + other**2) @ marginal.weights).sum() + 1e-100
    paired = np.minimum(parts.pairs.sum(axis=1), joint)
    # An entry has half of each pair, and of higher interactions between an even share and a third.
    shares = (portions * joint).clip(
        paired / 2 + (joint - paired) / max(len(busy), 3), joint / 2 - (joint - paired) / 6
    )
    return parts.first + shares * max(parts.variance - parts.first.sum(), 0) / (shares.sum() + 1e-100)


class _PairBasis:
    """Smooth functions of each entry at the base points, to read pair interactions off a sweep."""

    def __init__(self, base: Base) -> None:
        tables, root = [], np.sqrt(base.weights())[:, None]
        for marginal, nodes in zip(base.marginals, base.nodes, strict=True):
            if len(marginal.weights) <= _HATS + 1 or len(marginal.inputs) == 1 < len(marginal.columns):
                shapes = np.eye(len(marginal.weights))
            else:
                places = np.linspace(0, _HATS - 1, len(marginal.weights))
                shapes = np.maximum(1 - np.abs(places[:, None] - np.arange(_HATS)), 0)
            vectors, sizes, _ = np.linalg.svd(shapes[nodes] * root, full_matrices=False)
            tables.append(vectors[:, sizes > 1e-6])
        self.vectors = np.hstack(tables) * root
        self.owner = np.repeat(np.arange(len(tables)), [table.shape[1] for table in tables])

    def explained(self, interaction: Floats) -> Array:
        """The part of this interaction's variance that each entry accounts for."""
        return np.bincount(self.owner, ((self.vectors.T @ interaction) ** 2).sum(axis=1))
