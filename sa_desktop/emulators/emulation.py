"""The default emulator, for `auto` and for the methods that run on an emulator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.progress import Progress
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.emulators.fitting.coordinates import Coordinates
from sa_desktop.emulators.fitting.cross_validation import Fit, cross_validated
from sa_desktop.emulators.fitting.learners import BLEND
from sa_desktop.emulators.fitting.member import Member
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.entries import Entry, entries_of, in_use
from sa_desktop.emulators.indices.unexplained import chance_of, noise_floors


@dataclass(frozen=True)
class Emulation:
    """Inputs are given by position. `active` has those in use, and the rest of their groups."""

    r2: float
    active: tuple[int, ...]
    groups: dict[str, tuple[int, ...]]
    noise_floor: float  # as an SI
    members: Sequence[Member]
    fit: Fit

    def predict(self, x: Floats) -> Floats:
        """The response, on the scale of the analysis, at rows that have a value for every input."""
        problem, active = self.fit.problem, list(self.active)
        return problem.restored(self.fit.model.predict(problem.space.place(x[:, active], active)))


def emulator_of(fit: Fit, entries: tuple[Entry, ...]) -> Emulator:
    problem, names = fit.problem, fit.problem.sample.names
    used = in_use(problem, entries, fit.model)
    inputs = sorted(j for entry in used for j in entry.inputs)
    space, columns = problem.space, problem.space.coordinates(inputs)
    return Emulator(
        tuple(names[j] for j in inputs),
        tuple(tuple(names[j] for j in entry.dependent) for entry in used if entry.dependent),
        problem.folds.astype(np.int8),
        Coordinates(
            tuple(space.maps[j] for j in inputs),
            tuple(space.levels[j] for j in inputs),
            np.searchsorted(inputs, space.owner[columns]),
        ),
        columns,
        len(space.owner),
        fit.model,
        fit.folds,
        problem.centre,
        problem.spread,
    )


def emulate(sample: Sample, seed: int, progress: Progress) -> Emulation:
    problem = Problem.of(sample, seed, progress.part(0, 0.05))
    fit = cross_validated(problem, BLEND, progress.part(0.05, 1))
    entries = entries_of(problem, fit.model, lambda: progress(1))
    floor = float(noise_floors(chance_of(problem, problem.y - fit.predicted)).max())
    active = tuple(sorted(j for entry in in_use(problem, entries, fit.model) for j in entry.inputs))
    groups = {entry.name: entry.inputs for entry in entries if entry.grouped}
    return Emulation(fit.r2, active, groups, floor, fit.members, fit)
