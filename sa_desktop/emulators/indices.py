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
_POINTS, _FOLD_POINTS = 8192, 256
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
    whole = decompose(fit.model, Base.of(marginals, base.width, _POINTS, problem.seed, pilot), tick, pilot)
    folds = tuple(decompose(model, base.first(_FOLD_POINTS), tick) for model in fit.folds)
    explained = max(fit.r2, 0.0)
    unexplained = 1 - explained
    first, total = explained * whole.first / whole.variance, explained * whole.total / whole.variance
    total = np.minimum(total, 1)
    share = shares_of(total)
    statistics = {"si": explained * share, "first": first, "total": total}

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
    effects = shapley(fit.model, base.first(2 * _FOLD_POINTS), whole, problem.seed, tick)
    statistics["shapley"] = explained * effects / whole.variance
    return Indices(base, whole, folds, statistics, explained * whole.pairs / whole.variance)


def jackknife_variance(by_fold: Floats) -> Floats:
    return (len(by_fold) - 1) * by_fold.var(axis=0)
