"""Fitting emulators fold by fold, screening included, and blending them by their held-out error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.emulators.explanation import Member
from sa_desktop.emulators.fitting.problem import FOLDS, Problem
from sa_desktop.emulators.fitting.screening import Screen
from sa_desktop.emulators.models.model import Blend, Model

_SLIGHT = 0.1  # a smaller share of the blend is not worth its time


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
    folds, count = problem.folds, FOLDS
    predicted = np.zeros((len(folds), len(learners)))
    fitted: list[list[Model]] = [[] for _ in learners]
    racing = np.arange(len(learners))

    def screen(rows: Flags, step: int, stage: str) -> Screen:
        return Screen(problem.training(np.flatnonzero(rows), lambda: progress(step / (count + 1), stage)))

    def errors(rows: Flags) -> Floats:
        return (predicted[rows][:, racing] - problem.y[rows, None]) * np.sqrt(problem.weights[rows, None])

    for fold in range(count):
        held = folds == fold
        rest = screen(~held, fold, f"Fitting fold {fold + 1} of {count}")
        for m in racing.tolist():
            fitted[m].append(learners[m](rest))
            predicted[held, m] = fitted[m][-1].predict(problem.z[held])
        if fold + 1 < count:
            racing = racing[_contenders(errors(folds <= fold), fold)]
        del rest  # its tables are large

    blended = np.empty(len(folds))
    for fold in range(count):  # a fold has no say in the weights that predict it
        blended[folds == fold] = predicted[folds == fold][:, racing] @ _blend_weights(errors(folds != fold))
    weights = np.zeros(len(learners))
    weights[racing] = _blend_weights(errors(folds >= 0))
    chosen = np.flatnonzero(weights).tolist()
    whole = screen(folds >= 0, count, "Fitting all the realizations")
    final = {m: learners[m](whole, fitted[m]) for m in chosen}

    def member(m: int) -> Member:
        rows, done = np.flatnonzero(folds < len(fitted[m])), len(fitted[m])
        size = final.get(m, fitted[m][0]).size + (
            f"; left after fold {done} of {count}" if done < count else ""
        )
        return Member(
            learners[m].title, problem.r2(predicted[rows, m], rows), float(weights[m]), size.lstrip("; ")
        )

    shares = tuple(weights[chosen].tolist())
    return Fit(
        problem,
        Blend(tuple(final.values()), shares),
        tuple(learners[m] for m in chosen),
        tuple(Blend(tuple(fitted[m][fold] for m in chosen), shares) for fold in range(count)),
        blended,
        tuple(map(member, range(len(learners)))),
    )


def _contenders(errors: Floats, fold: int) -> Flags:
    """Those that are not far behind, or that the blend has a use for. Later folds are stricter."""
    squares, sizes = (errors**2).sum(axis=0), np.abs(errors).sum(axis=0) ** 2
    behind = np.minimum(squares / (squares.min() + 1e-100), sizes / (sizes.min() + 1e-100))
    allowed = 1 + (2.5 if fold == 0 else 0.6) * max(1, 100 / len(errors))
    weights = _blend_weights(errors)
    # From half way, only the best and those that the blend leans on are worth their time.
    return (behind <= (allowed if fold < 2 else 1.15)) | (weights > 0.12)


def _blend_weights(errors: Floats) -> Floats:
    """Non-negative and summing to one, with the least squared error. `errors` is rows by emulators."""
    errors = errors / (np.linalg.norm(errors, axis=0).min() + 1e-12)
    kept = np.ones(errors.shape[1], bool)
    for _ in range(2):
        system = np.vstack([errors[:, kept], np.ones(kept.sum())])
        weights = np.zeros(len(kept))
        weights[kept] = nnls(system, np.append(np.zeros(len(errors)), 1))[0]
        kept = weights >= _SLIGHT * weights.sum()
    return weights / weights.sum()
