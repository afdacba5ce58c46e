"""The simulator's indices, with intervals, from those of its emulator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from sa_desktop.core.arrays import Array, Floats
from sa_desktop.emulators.integration import Base, Decomposition, decompose, shapley
from sa_desktop.emulators.marginals import Marginal
from sa_desktop.emulators.problem import Problem
from sa_desktop.emulators.validation import Fit

NORMAL_95 = 1.96
_POINTS, _FOLD_POINTS = 8192, 128
_FALSE_ALARMS = 0.02  # the chance that any inert input passes the noise floor
_NEGLIGIBLE = 1e-4  # an SI that prints as zero


@dataclass(frozen=True)
class Indices:
    """For the entries that the emulator uses. `pairs` and `statistics` are shares of the variance."""

    base: Base
    whole: Decomposition
    folds: tuple[Decomposition, ...]
    statistics: dict[str, Array]
    pairs: Floats


def noise_floor(problem: Problem, r2: float) -> float:
    """The SI that the luckiest inert input could take from what the emulator leaves unexplained."""
    unexplained = min(1 - r2, 1)
    chance = chdtri(2, _FALSE_ALARMS / problem.x.shape[1]) / problem.effective_points
    return float(np.clip(unexplained * chance, _NEGLIGIBLE, 1))


def shares_of(totals: Floats) -> Floats:
    return totals / (totals.sum(axis=-1, keepdims=True) + 1e-100)


def indices_of(fit: Fit, marginals: Sequence[Marginal], tick: Callable[[], None]) -> Indices:
    problem = fit.problem
    base = Base.of(marginals, problem.z.shape[1], 512, problem.seed)
    pilot = decompose(fit.model, base, tick)
    points = _POINTS // (2 if len(marginals) > 16 else 1)
    whole = decompose(fit.model, Base.of(marginals, base.width, points, problem.seed, pilot), tick, pilot)
    folds = tuple(decompose(model, base.first(_FOLD_POINTS), tick) for model in fit.folds)
    r2 = max(fit.r2, 0.0)
    unexplained = 1 - r2
    explained, missed = _error_placed(fit, folds)
    first = explained * whole.first / whole.variance
    total = np.minimum(explained * whole.total / whole.variance + missed, 1)
    share = shares_of(total)
    statistics = {"si": r2 * share, "first": first, "total": total}

    # What each point of the base adds to the numerator and the denominator of each index.
    mains = np.array([(e - pilot.values.mean())[n] for e, n in zip(whole.effects, base.nodes, strict=True)])
    centred = pilot.values - pilot.values.mean()
    ratios = {
        "si": (pilot.departures, pilot.departures, np.array([shares_of(f.total) for f in folds])),
        "first": (mains, centred[None], np.array([f.first / f.variance for f in folds])),
        "total": (pilot.departures, centred[None], np.array([f.total / f.variance for f in folds])),
    }
    for key, (above, below, by_fold) in ratios.items():
        size = (below**2).sum(axis=0).mean() + 1e-100
        ratio = (above**2).mean(axis=1, keepdims=True) / size
        sampling = (above**2 - ratio * (below**2).sum(axis=0)).var(axis=1) / size**2
        noise = 4 * unexplained * (above - ratio * below.sum(axis=0)).var(axis=1) / size**2
        variance = sampling / problem.effective_points
        variance += np.maximum(noise / problem.effective_points, jackknife_variance(by_fold))
        margin, value = NORMAL_95 * np.sqrt(variance), statistics[key]
        room = unexplained * np.sqrt(np.maximum(share, unexplained))
        statistics[f"{key}_low"] = np.maximum(value - margin, 0)
        statistics[f"{key}_high"] = np.minimum(value + margin + room, 1)
    effects = shapley(fit.model, base, whole, problem.seed, tick)
    statistics["shapley"] = explained * effects / whole.variance
    return Indices(base, whole, folds, statistics, explained * whole.pairs / whole.variance)


def _error_placed(fit: Fit, folds: Sequence[Decomposition]) -> tuple[float, Floats]:
    """The share of the variance that the last fit holds, and what it misses of each total index.

    The folds' fits disagree, and the last fit is free of that part of their error. The rest is noise,
    which belongs to no input, or detail too fine for the sample. Detail shows in fits that follow their
    own rows closely and disagree between them, and it lies along the inputs on which they disagree.
    """
    problem, r2 = fit.problem, max(fit.r2, 0.0)
    unexplained = max(1 - r2, 1e-12)
    disagreement = np.var([fold.values for fold in folds], axis=0, ddof=1).mean() + 1e-100
    along = np.var([fold.departures for fold in folds], axis=0, ddof=1).mean(axis=1) / disagreement
    left = unexplained - r2 * min(disagreement, 0.6 * unexplained)
    rows = np.flatnonzero(problem.point < 1000)
    on_own_rows = 1 - problem.r2(fit.model.predict(problem.z[rows]), rows)
    detail = min((0.7 - on_own_rows / unexplained) / 0.3, (disagreement / unexplained - 0.03) / 0.1)
    return 1 - left, r2 * left * np.clip(detail, 0, 1) * np.minimum(along, 1)


def jackknife_variance(by_fold: Floats) -> Floats:
    return (len(by_fold) - 1) * by_fold.var(axis=0)
