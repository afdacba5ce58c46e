"""The entries of a ranking: single inputs, and groups that are resampled together (Jacques et al., 2006)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sa_desktop.designs.recognition import recognize
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.dependence import joined_by_effect
from sa_desktop.emulators.models.model import Model
from sa_desktop.tables.structure.dependent_inputs import dependent_sets


@dataclass(frozen=True)
class Entry:
    name: str
    inputs: tuple[int, ...]
    dependent: tuple[int, ...] = ()  # those that depend on another
    grouped: bool = False


def entries_of(problem: Problem, model: Model, tick: Callable[[], None]) -> tuple[Entry, ...]:
    """The user's groups and the dependent sets, joined wherever they overlap, and every other input."""
    sample = problem.sample
    names = sample.names
    position = {name: j for j, name in enumerate(names)}
    own = {
        title: {position[name] for name in members if name in position}
        for title, members in sample.groups.items()
    }
    draws = problem.draws if problem.clusters < problem.points else None
    paired = dependent_sets(problem.x, sample.weights, draws, problem.inputs_of(model))
    linked = [*map(list, paired), *joined_by_effect(problem, model, paired, tick)]
    if linked and recognize(sample):  # a plan's pattern is no dependence
        linked = []
    dependent = {j for members in linked for j in members}
    label = np.arange(len(names))
    for members in (*map(list, own.values()), *linked):
        if members:
            joined = np.isin(label, label[members])
            label[joined] = label[joined].min()
    order, entries = np.argsort(label, kind="stable"), []
    for block in np.split(order, np.flatnonzero(np.diff(label[order])) + 1):
        inputs = block.tolist()
        titles = [title for title, members in own.items() if members.intersection(inputs)]
        others = [names[j] for j in inputs if not any(j in own[title] for title in titles)]
        parts = titles + others
        name = " + ".join(parts) if len(parts) <= 3 else f"{parts[0]} + {parts[1]} + {len(parts) - 2} more"
        grouped = len(inputs) > 1 or bool(titles)
        name += " (group)" if grouped and name in position else ""
        entries.append(Entry(name, tuple(inputs), tuple(j for j in inputs if j in dependent), grouped))
    return tuple(entries)


def in_use(problem: Problem, entries: tuple[Entry, ...], model: Model) -> tuple[Entry, ...]:
    used = set(problem.inputs_of(model))
    return tuple(entry for entry in entries if used.intersection(entry.inputs))
