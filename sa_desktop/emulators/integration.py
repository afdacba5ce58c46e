"""The variance decomposition of a fitted function.

Each entry is swept over its quadrature nodes at every point of a quasi-random base. Main effects
are therefore integrated almost exactly, and only interactions carry any sampling error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import qmc

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.marginals import Marginal
from sa_desktop.emulators.models import Model


@dataclass(frozen=True)
class Base:
    """Points at which the entries are independent. `nodes` is the node of each entry, at each point."""

    marginals: Sequence[Marginal]
    nodes: Ints
    width: int

    @classmethod
    def of(cls, marginals: Sequence[Marginal], width: int, points: int, seed: int) -> "Base":
        shares = qmc.Sobol(len(marginals), seed=seed).random(points).T
        nodes = [
            np.searchsorted(np.cumsum(m.weights)[:-1], u) for m, u in zip(marginals, shares, strict=True)
        ]
        return cls(marginals, np.array(nodes), width)

    def first(self, points: int) -> "Base":
        return Base(self.marginals, self.nodes[:, :points], self.width)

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
    departures: Floats  # entries by points: the function less its mean over that entry
    values: Floats  # the function at each point
    pairs: Floats  # entries by entries


def decompose(model: Model, base: Base, tick: Callable[[], None], pairs: bool = False) -> Decomposition:
    count, points = base.nodes.shape
    sweep = model.sweeper(base.z())
    first, joint = np.zeros((2, count))
    means, values = np.zeros((count, points)), np.zeros(points)
    effects, paired = [], np.zeros((count, count))
    cells = _Cells(base) if pairs else None
    for j, marginal in enumerate(base.marginals):
        tick()
        swept, weights = sweep(marginal.columns, marginal.nodes), marginal.weights
        values, means[j] = swept[np.arange(points), base.nodes[j]], swept @ weights
        effects.append(swept.mean(axis=0))
        effect = effects[j] - effects[j] @ weights
        swept -= means[j, :, None]
        swept -= effect
        first[j], joint[j] = effect**2 @ weights, np.einsum("ij,ij->j", swept, swept) @ weights / points
        if cells:
            paired[j] = cells.explained(swept * np.sqrt(weights))
    additive = np.array([effect[nodes] for effect, nodes in zip(effects, base.nodes, strict=True)])
    # Every sweep measures the interactions; that of an entry which takes part in most does it best.
    interactions = joint + (means - additive.sum(axis=0) + additive).var(axis=1)
    variance = first.sum() + np.average(interactions, weights=joint**2 + 1e-100)
    np.fill_diagonal(paired, 0)
    paired = np.minimum(np.maximum(paired, paired.T), np.minimum.outer(joint, joint))
    return Decomposition(
        max(variance, 1e-100), first, first + joint, tuple(effects), values - means, values, paired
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
    twin = Base(base.marginals, np.where(kept, base.nodes, rng.permuted(base.nodes, axis=1)), base.width)
    sweeps = model.sweeper(base.z()), model.sweeper(twin.z())
    portions = np.zeros(count)
    for j, marginal in enumerate(base.marginals):
        tick()
        one, other = (sweep(marginal.columns, marginal.nodes) - parts.effects[j] for sweep in sweeps)
        one, other = (swept - (swept @ marginal.weights)[:, None] for swept in (one, other))
        portions[j] = 2 * ((one * other) @ marginal.weights).sum()
        portions[j] /= ((one**2 + other**2) @ marginal.weights).sum() + 1e-100
    paired = np.minimum(parts.pairs.sum(axis=1), joint)
    shares = (portions * joint).clip(
        paired / 2 + (joint - paired) / max(count, 2), joint / 2 - (joint - paired) / 6
    )
    return parts.first + shares * max(parts.variance - parts.first.sum(), 0) / (shares.sum() + 1e-100)


class _Cells:
    """Smooth functions of each entry at the base points, to read pair interactions off a sweep."""

    def __init__(self, base: Base) -> None:
        tables = []
        for marginal, nodes in zip(base.marginals, base.nodes, strict=True):
            if len(marginal.weights) <= 12 or len(marginal.inputs) == 1 < len(marginal.columns):
                shapes = np.eye(len(marginal.weights))
            else:
                places = np.linspace(0, 10, len(marginal.weights))
                shapes = np.maximum(1 - np.abs(places[:, None] - np.arange(11)), 0)
            vectors, sizes, _ = np.linalg.svd(shapes[nodes], full_matrices=False)
            tables.append(vectors[:, sizes > 1e-6])
        self.vectors = np.hstack(tables)
        self.owner = np.repeat(np.arange(len(tables)), [table.shape[1] for table in tables])

    def explained(self, interaction: Floats) -> Floats:
        """The part of this interaction's variance that each entry accounts for."""
        return np.bincount(self.owner, ((self.vectors.T @ interaction) ** 2).sum(axis=1)) / len(interaction)
