"""Fitting emulators fold by fold, screening included, and blending them by their held-out error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.emulators.explanation import Member
from sa_desktop.emulators.models import Blend, Model
from sa_desktop.emulators.problem import Problem
from sa_desktop.emulators.screening import Screen

_SLIGHT = 0.04  # a smaller share of the blend is not worth its time


@dataclass(frozen=True)
class Learner:
    """`fit` is given the rows and, for the last fit on all of them, its own models from the folds."""

    title: str
    fit: Callable[[Screen, Sequence[Model]], Model]

    def __call__(self, screen: Screen, earlier: Sequence[Model] = ()) -> Model:
        if not len(screen.columns):
            return Blend(constant=screen.training.y.mean())
        return self.fit(screen, earlier)


@dataclass(frozen=True)
class Fit:
    """An emulator of the standardized response, and the same fitted without each fold."""

    problem: Problem
    model: Blend
    learners: tuple[Learner, ...]  # of the models in the blend
    folds: tuple[Model, ...]
    predicted: Floats  # held out
    members: tuple[Member, ...]

    @property
    def r2(self) -> float:
        return self.problem.r2(self.predicted)


def cross_validated(problem: Problem, learners: Sequence[Learner], progress: Progress) -> Fit:
    folds, count = problem.folds, problem.folds.max() + 1
    predicted = np.zeros((len(problem.y), len(learners)))
    fitted: list[list[Model]] = [[] for _ in learners]

    def screen(rows: Ints, step: int, stage: str) -> Screen:
        return Screen(problem.training(rows, lambda: progress(step / (count + 1), stage)))

    for fold in range(count):
        held = folds == fold
        rest = screen(np.flatnonzero(~held), fold, f"Fitting fold {fold + 1} of {count}")
        for m, learner in enumerate(learners):
            fitted[m].append(learner(rest))
            predicted[held, m] = fitted[m][-1].predict(problem.z[held])

    weights = _blend_weights(problem, predicted, np.arange(len(folds)))
    chosen = np.flatnonzero(weights)
    whole = screen(np.arange(len(folds)), count, "Fitting all the realizations")
    final = {m: learners[m](whole, fitted[m]) for m in chosen}
    blended = np.empty(len(folds))
    for fold in range(count):  # a fold has no say in the weights that predict it
        held = folds == fold
        blended[held] = predicted[held] @ _blend_weights(problem, predicted, np.flatnonzero(~held))
    shares = tuple(weights[chosen].tolist())
    return Fit(
        problem,
        Blend(tuple(final.values()), shares),
        tuple(learners[m] for m in chosen),
        tuple(Blend(tuple(fitted[m][fold] for m in chosen), shares) for fold in range(count)),
        blended,
        tuple(
            Member(
                learner.title, problem.r2(predicted[:, m]), float(weights[m]), final.get(m, fitted[m][0]).size
            )
            for m, learner in enumerate(learners)
        ),
    )


def _blend_weights(problem: Problem, predicted: Floats, rows: Ints) -> Floats:
    """Non-negative, summing to one, with the least squared error on these rows."""
    errors = (predicted[rows] - problem.y[rows, None]) * np.sqrt(problem.weights[rows, None])
    errors /= np.linalg.norm(errors, axis=0).min() + 1e-12
    kept = np.ones(errors.shape[1], bool)
    for _ in range(2):
        system = np.vstack([errors[:, kept], np.ones(kept.sum())])
        weights = np.zeros(len(kept))
        weights[kept] = nnls(system, np.append(np.zeros(len(rows)), 1))[0]
        kept = weights >= _SLIGHT * weights.sum()
    return weights / weights.sum()
