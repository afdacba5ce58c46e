"""Fitting emulators fold by fold, screening included, and blending them by their held-out error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.emulators.fitting.member import Member
from sa_desktop.emulators.fitting.problem import FOLDS, Problem
from sa_desktop.emulators.fitting.screening import Screen
from sa_desktop.emulators.models.factorial import fit_factorial
from sa_desktop.emulators.models.forward_selection import EXACT
from sa_desktop.emulators.models.model import Blend, Model

_SLIGHT = 0.1  # a smaller share of the blend is not worth its time
_TELLING_ROWS = 190  # held-out rows from which an error twice the least is no chance
_EVENING_ROWS = 3  # rows' worth of pull towards even weights, so that a few rows do not break a tie by luck
_CHECKED_POINTS = 1000
_LOST, _UNSEEN = 2, 1e-3  # a factor and a margin by which no sound fit's own rows exceed the held-out error
_HUBER = 1.5  # times the mean absolute error, from which an error counts by its size and not its square


@dataclass(frozen=True)
class Learner:
    """`fit` is given the rows and, for the last fit on all of them, its own models from the folds."""

    title: str
    fit: Callable[[Screen, Sequence[Model]], Model]
    screened: bool = True  # whether it needs the screening to have found something
    continues: bool = False  # whether it starts from its fits to the same rows on another scale
    reserve: bool = False  # whether it is left untried where transforming a long tail has proved better

    def __call__(self, screen: Screen, earlier: Sequence[Model] = ()) -> Model:
        if self.screened and not len(screen.columns):
            return Blend(constant=float(screen.y.mean()))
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
    if len(learners) > 1 and problem.is_factorial and (exact := _exact(problem)):
        return exact
    if problem.resembles_earlier_scale:
        learners = [learner for learner in learners if learner.continues]
    else:
        problem.memo.clear()
    folds, count = problem.folds, FOLDS
    predicted = np.zeros((len(folds), len(learners)))
    fitted: list[list[Model]] = [[] for _ in learners]
    racing = np.arange(len(learners))

    def screen(rows: Flags, step: int, stage: str) -> Screen:
        return problem.screen(np.flatnonzero(rows), lambda: progress(step / (count + 1), stage))

    def errors(rows: Flags) -> Floats:
        return (predicted[rows][:, racing] - problem.y[rows, None]) * np.sqrt(problem.weights[rows, None])

    def transforming_wins(rows: Flags) -> bool:
        """Whether the network, which transforms the response, has left behind all that were tried."""
        tried = [k for k, m in enumerate(racing) if fitted[m]]
        return bool(tried) and all(
            learners[m].continues for m in racing[tried][_close(errors(rows)[:, tried])]
        )

    for fold in range(count):
        held = folds == fold
        rest = screen(~held, fold, f"Fitting fold {fold + 1} of {count}")
        for m in sorted(racing.tolist(), key=lambda m: learners[m].reserve):
            if learners[m].reserve and not fold and rest.transformed.knee and transforming_wins(held):
                racing = racing[racing != m]
                continue
            fitted[m].append(learners[m](rest))
            predicted[held, m] = fitted[m][-1].predict(problem.z[held])
        if fold + 1 < count:  # the first runs on, in case the leader fails on a rare run in a later fold
            racing = racing[_contenders(errors(folds <= fold)) | (racing == 0)]
        del rest  # its tables are large

    blended = np.empty(len(folds))
    for fold in range(count):  # a fold has no say in the weights that predict it
        blended[folds == fold] = predicted[folds == fold][:, racing] @ _blend_weights(errors(folds != fold))
    weights = np.zeros(len(learners))
    weights[racing] = _blend_weights(errors(folds >= 0))
    chosen = np.flatnonzero(weights).tolist()
    whole = screen(folds >= 0, count, "Fitting all the realizations")
    final = {m: learners[m](whole, fitted[m]) for m in chosen}

    if len(learners) > 1:
        final = {m: _unless_lost(problem, final[m], fitted[m], predicted[:, m]) for m in chosen}

    def member(m: int) -> Member:
        rows, done = np.flatnonzero(folds < len(fitted[m])), len(fitted[m])
        size = final.get(m, fitted[m][0]).size + (
            f"; left after fold {done} of {count}" if done < count else ""
        )
        return Member(
            learners[m].title, problem.r2(predicted[rows, m], rows), float(weights[m]), size.lstrip("; ")
        )

    if any(learners[m].continues and weights[m] > 0.5 for m in chosen):
        problem.memo["response"] = whole.transformed.y[np.argsort(whole.training.rows)]
    shares = tuple(weights[chosen].tolist())
    return Fit(
        problem,
        Blend(tuple(final.values()), shares),
        tuple(learners[m] for m in chosen),
        tuple(Blend(tuple(fitted[m][fold] for m in chosen), shares) for fold in range(count)),
        blended,
        tuple(member(m) for m in range(len(learners)) if fitted[m]),
    )


def _unless_lost(problem: Problem, last: Model, folds: Sequence[Model], held_out: Floats) -> Model:
    """The last fit, or the folds' average if it has missed what they found and so not earned their R²."""
    rows = np.flatnonzero(problem.point < _CHECKED_POINTS)
    own, theirs = (1 - problem.r2(each, rows) for each in (last.predict(problem.z[rows]), held_out[rows]))
    return Blend(tuple(folds), (1 / FOLDS,) * FOLDS) if own > _LOST * theirs + _UNSEEN else last


def _exact(problem: Problem) -> Fit | None:
    screen = problem.screen(np.arange(len(problem.y)), lambda: None)
    if (analysis := fit_factorial(screen.training, problem.space.owner, screen.y)) is None:
        return None
    model = Blend((analysis,), (1.0,))
    predicted = model.predict(problem.z)
    member = Member("Analysis of variance", problem.r2(predicted), 1.0, model.size)
    return Fit(problem, model, (), (model,) * FOLDS, predicted, (member,))


def _contenders(errors: Floats) -> Flags:
    """Those that the blend has a use for, or that are close."""
    exact = (errors**2).mean(axis=0) < EXACT
    if exact.any():  # the first is the simplest, and reads no inert input
        return exact & (exact.cumsum() == 1)
    return _close(errors) | (_blend_weights(errors) > 0)


def _close(errors: Floats) -> Flags:
    """Those that are not further behind than chance could put them."""
    squares, sizes = (errors**2).sum(axis=0), np.abs(errors).sum(axis=0) ** 2
    behind = np.minimum(squares / (squares.min() + 1e-100), sizes / (sizes.min() + 1e-100))
    return behind <= 1 + (_TELLING_ROWS / len(errors)) ** 3


def _blend_weights(errors: Floats) -> Floats:
    """Non-negative and summing to one, with the least Huber loss. `errors` is rows by emulators.

    With squared errors, the few rows that every emulator misses by far would choose the blend by luck.
    That loss forgives a few wild errors too, so an emulator that does worse than the mean is left out first.
    """
    squares = (errors**2).mean(axis=0)
    kept = squares <= max(squares.min(), 1)
    sizes = np.abs(errors).mean(axis=1, keepdims=True) + 1e-100
    errors = errors * np.sqrt(np.minimum(_HUBER * sizes.mean() / sizes, 1))
    errors = errors / (np.linalg.norm(errors, axis=0).min() + 1e-12)
    for _ in range(2):
        evening = np.sqrt(_EVENING_ROWS / len(errors)) * np.eye(kept.sum())
        system = np.vstack([errors[:, kept], evening, np.ones(kept.sum())])
        weights = np.zeros(len(kept))
        weights[kept] = nnls(system, np.append(np.zeros(len(system) - 1), 1))[0]
        kept = weights >= _SLIGHT * weights.sum()
    return weights / weights.sum()
