"""What every fitted emulator can do, and the ways to combine them."""

from collections.abc import Callable
from functools import cache
from typing import Protocol, runtime_checkable

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record

# Given some coordinates and a row of their values for each node, the prediction at every base point
# with those coordinates moved to every node: points by nodes. All indices and curves come from this.
Sweep = Callable[[Ints, Floats], Floats]


@runtime_checkable
class Model(Protocol):
    """A function of full-width coordinates that reads only `columns`."""

    @property
    def columns(self) -> Ints: ...

    @property
    def size(self) -> str: ...

    def predict(self, z: Floats) -> Floats: ...

    def sweeper(self, base: Floats) -> Sweep: ...


@record("blend")
class Blend:
    """A weighted sum of models. With none, it is a constant."""

    models: tuple[Model, ...] = ()
    weights: tuple[float, ...] = ()
    constant: float = 0.0

    @property
    def columns(self) -> Ints:
        return np.unique(np.concatenate([np.empty(0, int), *(model.columns for model in self.models)]))

    @property
    def size(self) -> str:
        return self.models[0].size if self.models else ""

    def predict(self, z: Floats) -> Floats:
        total = np.full(len(z), self.constant)
        for model, weight in zip(self.models, self.weights, strict=True):
            total += weight * model.predict(z)
        return total

    def sweeper(self, base: Floats) -> Sweep:
        sweeps = [model.sweeper(base) for model in self.models]
        reads = [set(model.columns.tolist()) for model in self.models]
        unmoved = cache(lambda m: self.models[m].predict(base)[:, None])

        def sweep(columns: Ints, nodes: Floats) -> Floats:
            total = np.full((len(nodes), len(base)), self.constant).T
            for m, weight in enumerate(self.weights):
                total += weight * (unmoved(m) if reads[m].isdisjoint(columns) else sweeps[m](columns, nodes))
            return total

        return sweep


@runtime_checkable
class Link(Protocol):
    def __call__(self, values: Floats) -> Floats: ...


@record("mapped-model")
class Mapped:
    """A model whose predictions pass through a function."""

    model: Model
    function: Link

    @property
    def columns(self) -> Ints:
        return self.model.columns

    @property
    def size(self) -> str:
        return self.model.size

    def predict(self, z: Floats) -> Floats:
        return self.function(self.model.predict(z))

    def sweeper(self, base: Floats) -> Sweep:
        sweep = self.model.sweeper(base)
        return lambda columns, nodes: self.function(sweep(columns, nodes))


def unmapped(model: Model) -> Model:
    return unmapped(model.model) if isinstance(model, Mapped) else model


def parts_of(model: Model) -> list[Model]:
    """The fitted models inside any blends and maps."""
    inside = unmapped(model)
    return (
        [part for each in inside.models for part in parts_of(each)] if isinstance(inside, Blend) else [inside]
    )


def shared(own: Ints, columns: Ints, nodes: Floats) -> tuple[Ints, Floats]:
    """The positions in `own` of the swept coordinates, which are in rising order, and their nodes."""
    moved = np.flatnonzero((own[:, None] == columns).any(axis=1))
    return moved, nodes[:, np.searchsorted(columns, own[moved])]


def in_batches(function: Callable[[Floats], Floats], z: Floats, rows: int = 2048) -> Floats:
    """Keeps a prediction's working arrays small."""
    return np.concatenate([function(z[start : start + rows]) for start in range(0, len(z), rows)])
