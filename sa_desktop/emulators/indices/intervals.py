"""The simulator's indices, with intervals, from those of its emulator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from sa_desktop.core.arrays import Array, Floats, variance
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.marginals import Marginal
from sa_desktop.emulators.indices.sobol import Base, Decomposition, decompose, shapley
from sa_desktop.emulators.models.gaussian_process import Process
from sa_desktop.emulators.models.model import unmapped
from sa_desktop.emulators.models.trees import Trees

STATISTICS = (
    *(f"{index}{end}" for index in ("si", "first", "total") for end in ("", "_low", "_high")),
    "shapley",
)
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
    floor: float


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
    slow = any(isinstance(unmapped(model), Process | Trees) for model in fit.model.models)
    points = _POINTS // 2 ** (slow + (len(marginals) > 10 if slow else len(marginals) > 16))
    whole = decompose(fit.model, Base.of(marginals, base.width, points, problem.seed, pilot), tick, pilot)
    folds = tuple(decompose(model, base.first(_FOLD_POINTS), tick) for model in fit.folds)
    explained, missed = _error_placed(fit, folds)
    first = explained * whole.first / whole.variance
    total = np.minimum(explained * whole.total / whole.variance + missed, 1)
    r2, share = max(fit.r2, 0.0), shares_of(total)
    statistics = {"si": r2 * share, "first": first, "total": total}
    room = (1 - r2) * np.sqrt(np.maximum(share, 1 - r2))  # what the unexplained variance could add
    for key, margin in _margins(fit, base, pilot, whole, folds).items():
        statistics[f"{key}_low"] = np.maximum(statistics[key] - margin, 0)
        statistics[f"{key}_high"] = np.minimum(statistics[key] + margin + room, 1)
    effects = explained * shapley(fit.model, base, whole, problem.seed, tick) / whole.variance
    statistics["shapley"] = effects.clip(first, np.maximum(total, first))
    # An entry that most folds do without comes and goes with the sample: so may anything of its size.
    fickle = (
        np.median([fold.total / fold.variance for fold in folds], axis=0) < 0.2 * whole.total / whole.variance
    )
    floor = max(noise_floor(problem, r2), float(statistics["si"][fickle].max(initial=0)))
    return Indices(base, whole, folds, statistics, explained * whole.pairs / whole.variance, floor)


def _margins(
    fit: Fit, base: Base, pilot: Decomposition, whole: Decomposition, folds: Sequence[Decomposition]
) -> dict[str, Floats]:
    """Half the width of each index's interval, from the marginals, the emulator and the integration.

    Each index is a ratio of mean squares, so the first two follow from each point's influence on it.
    """
    size, unexplained = fit.problem.effective_points, 1 - max(fit.r2, 0.0)
    centred = (pilot.values - pilot.values.mean())[None]
    mains = np.array([effect[nodes] for effect, nodes in zip(whole.effects, base.nodes, strict=True)])
    ratios: dict[str, tuple[Floats, Floats, Callable[[Decomposition], Floats]]] = {
        "si": (pilot.departures, pilot.departures, lambda parts: shares_of(parts.total)),
        "first": (
            mains - mains.mean(axis=1, keepdims=True),
            centred,
            lambda parts: parts.first / parts.variance,
        ),
        "total": (pilot.departures, centred, lambda parts: parts.total / parts.variance),
    }
    # Marginals are sampled one by one, so only additive influence counts; and strata remove most of that.
    stratified = np.array([marginal.stratified for marginal in base.marginals])
    sampled = whole.first.sum() / whole.variance * (0.25 if stratified.mean() > 0.5 else 1)
    problem = fit.problem
    errors = (problem.y - fit.predicted) ** 2 - unexplained * problem.y**2  # each row's influence on R²
    of_r2, margins = variance(errors, problem.weights) / size, {}
    for key, (above, below, index) in ratios.items():
        scale = (below**2).sum(axis=0).mean() + 1e-100
        ratio = (above**2).mean(axis=1, keepdims=True) / scale
        marginals = sampled * (above**2 - ratio * (below**2).sum(axis=0)).var(axis=1) / scale**2 / size
        noise = 4 * unexplained * (above - ratio * below.sum(axis=0)).var(axis=1) / scale**2 / size
        emulator = np.maximum(noise, jackknife_variance(np.array([index(fold) for fold in folds])))
        integration = (index(whole) - index(pilot)) ** 2 / 8 + 1e-6 * index(whole) + 1e-8
        margins[key] = NORMAL_95 * np.sqrt(marginals + emulator + integration + of_r2 * index(whole) ** 2)
    return margins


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
