"""What the emulator leaves unexplained: noise, which belongs to no input, or structure that it has missed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from sa_desktop.core.arrays import Flags, Floats, Ints, mean, percentile_ranks
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import FOLDS, Problem

FALSE_ALARMS = 0.02  # the chance that any inert input passes the noise floor
NEGLIGIBLE = 1e-4  # an SI that prints as zero
_LEARNING_RATE = (
    0.5  # missed structure is taken to fall as this power of the rows, which is slow for an emulator
)
_OVERFIT = 2  # noise leaves at least half of itself in the errors of a fit on its own rows
_OWN_ROWS, _ROWS = 1000, 10_000


@dataclass(frozen=True)
class Subsample:
    """How well a fit to a `share` of the rows predicts some of the others."""

    share: float
    rows: Ints
    r2: float


@dataclass(frozen=True)
class Unexplained:
    """Shares of the response's variance. The arrays have a value for each input."""

    noise: float
    missed: float
    chance: Floats  # the variance that the residuals give to a coefficient of the input
    sets_spread: Flags  # whether the size of the residuals depends on the input

    @classmethod
    def of(cls, fit: Fit, subsample: Subsample | None) -> "Unexplained":
        problem, whole = fit.problem, 1 - max(fit.r2, 0.0)
        residual = problem.y - fit.predicted
        rows = np.flatnonzero(problem.point < _OWN_ROWS)
        on_own_rows = 1 - problem.r2(fit.model.predict(problem.z[rows]), rows)
        level = min(whole * _level(fit, subsample), _OVERFIT * on_own_rows)
        noise = min(max(_pure_error(problem), level), whole)
        return cls(noise, whole - noise, chance_of(problem, residual), _sets_spread(problem, residual))


def chance_of(problem: Problem, residual: Floats) -> Floats:
    """The variance that these residuals give to a coefficient of each input."""
    return problem.variances_of_sum(problem.weights * residual / problem.weights.sum())


def noise_floors(chance: Floats) -> Floats:
    """The largest SI that any of so many inert inputs would take from the residuals by chance."""
    return _floor(chance, len(chance))


def quick_noise_floor(problem: Problem, r2: Floats | float) -> Floats:
    """For a fit of which only the R² is known."""
    return _floor((1 - np.maximum(r2, 0)) / problem.clusters, problem.x.shape[1])


def _floor(chance: Floats, inputs: int) -> Floats:
    return np.clip(chance * chdtri(2, FALSE_ALARMS / inputs), NEGLIGIBLE, 1)


def _pure_error(problem: Problem) -> float:
    """The variance among runs that have the same inputs."""
    counts = np.bincount(problem.point)
    departures = problem.y - (np.bincount(problem.point, problem.y) / counts)[problem.point]
    return float(departures @ departures / max(len(problem.y) - len(counts), 1))


def _level(fit: Fit, subsample: Subsample | None) -> float:
    """How level the learning curve is: 1 where fewer rows predict as well, and 0 where they do far worse.

    The odds of unexplained to explained are compared, so a fit that has learned nothing is never level.
    """
    if subsample is None or subsample.r2 <= 0:
        return 0.0
    r2 = fit.problem.r2(fit.predicted[subsample.rows], subsample.rows)
    worse = (1 - subsample.r2) / subsample.r2 * r2 / max(1 - r2, 1e-12) - 1
    if_no_noise = ((1 - 1 / FOLDS) / subsample.share) ** _LEARNING_RATE - 1
    return float(np.clip(1 - worse / if_no_noise, 0, 1)) if r2 > 0 else 0.0


def _sets_spread(problem: Problem, residual: Floats) -> Flags:
    """Glejser's (1969) test on the ranks of the residuals' sizes, against a line and a parabola."""
    rows = np.flatnonzero(problem.point < _ROWS)
    sizes = percentile_ranks(np.abs(residual[rows]))
    sizes = (sizes - mean(sizes)) / (np.linalg.norm(sizes - mean(sizes)) + 1e-100)
    scores = np.zeros(problem.x.shape[1])
    for start in range(0, problem.z.shape[1], 256):
        columns = np.arange(start, min(start + 256, problem.z.shape[1]))
        table = problem.polynomials.table(columns, problem.z.T[columns][:, rows], 2)
        np.maximum.at(scores, problem.space.owner[columns], ((table @ sizes) ** 2).sum(axis=0))
    return scores > problem.variances_of_sum(sizes, rows) * chdtri(2, FALSE_ALARMS / len(scores))
