"""The entries of a ranking: single inputs, and groups that are resampled together."""

from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.designs.recognition import recognize
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.marginals import Marginal
from sa_desktop.emulators.models.model import Model
from sa_desktop.tables.structure.dependent_inputs import dependent_sets

_GROUP_ROWS = 10_000  # rows that stand for a group's joint distribution
_GROUP_SWEEP = 320_000  # predictions spent on learning how the group acts
_GROUP_BINS, _GROUP_MODES = 64, 8


@dataclass(frozen=True)
class Entry:
    name: str
    inputs: tuple[int, ...]
    dependent: tuple[int, ...] = ()  # those that depend on another
    grouped: bool = False


def entries_of(problem: Problem) -> tuple[Entry, ...]:
    """The user's groups and the dependent sets, joined wherever they overlap, and every other input."""
    sample = problem.sample
    names = sample.names
    position = {name: j for j, name in enumerate(names)}
    own = {
        title: {position[name] for name in members if name in position}
        for title, members in sample.groups.items()
    }
    linked = dependent_sets(problem.x, sample.weights)
    if linked and recognize(sample):  # a plan's pattern is no dependence
        linked = ()
    dependent = {j for members in linked for j in members}
    label = np.arange(len(names))
    for members in (*own.values(), *linked):
        if members:
            joined = np.isin(label, label[list(members)])
            label[joined] = label[joined].min()
    entries = []
    for first in np.unique(label):
        inputs = np.flatnonzero(label == first).tolist()
        titles = [title for title, members in own.items() if members.intersection(inputs)]
        others = [names[j] for j in inputs if not any(j in own[title] for title in titles)]
        parts = titles + others
        name = " + ".join(parts) if len(parts) <= 3 else f"{parts[0]} + {parts[1]} + {len(parts) - 2} more"
        grouped = len(inputs) > 1 or bool(titles)
        name += " (group)" if grouped and name in position else ""
        entries.append(Entry(name, tuple(inputs), tuple(j for j in inputs if j in dependent), grouped))
    return tuple(entries)


def in_use(problem: Problem, entries: tuple[Entry, ...], model: Model) -> tuple[Entry, ...]:
    used = set(problem.space.owner[model.columns].tolist())
    return tuple(entry for entry in entries if used.intersection(entry.inputs))


def marginal_of(problem: Problem, inputs: tuple[int, ...], model: Model) -> Marginal:
    rows = np.flatnonzero(problem.weights > 0)
    columns = problem.space.coordinates(inputs)
    if len(inputs) == 1:
        values, level = np.unique(problem.x[rows, inputs[0]], return_inverse=True)
        mass = np.bincount(level, problem.weights[rows])
        z = problem.space.encode(values[:, None], inputs)
        if len(columns) == 1:
            return Marginal(inputs, columns, values[:, None], z, z[:, 0], mass / mass.sum())
        return Marginal(inputs, columns, values[:, None], z, values, mass / mass.sum(), len(values))
    rows = rows[np.argsort(problem.point[rows], kind="stable")[:_GROUP_ROWS]]
    z = problem.z[np.ix_(rows, columns)]
    mass = problem.weights[rows] / problem.weights[rows].sum()
    swept = model.sweeper(problem.z[rows[: min(64, _GROUP_SWEEP // len(rows))]])(columns, z)
    effect = swept.mean(axis=0)
    order = np.argsort(effect, kind="stable")
    x, modes = problem.x[:, inputs][rows[order]], _modes(swept, mass)[order]
    return Marginal(inputs, columns, x, z[order], effect[order], mass[order], _GROUP_BINS, modes)


def _modes(swept: Floats, mass: Floats) -> Floats:
    """The leading principal components of a group's effect at several settings of the other inputs."""
    centred = swept - (swept @ mass)[:, None]
    variances, axes = np.linalg.eigh((centred * mass) @ centred.T)
    return centred.T @ axes[:, -_GROUP_MODES:] / np.sqrt(variances.sum() + 1e-100)
