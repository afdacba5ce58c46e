"""The simulator's indices, with intervals, from those of its emulator.

An interval adds three errors: of the inputs' sampled distributions, by influence functions (Hampel, 1974) and
Stein's (1987) result for Latin hypercubes; of the fit, by the jackknife over its folds (Efron, 1982); and an
allowance for the structure that the emulator has missed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from sa_desktop.core.arrays import NORMAL_95, Array, Flags, Floats
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.problem import FOLDS
from sa_desktop.emulators.indices.influence import sampling_errors
from sa_desktop.emulators.indices.marginals import Marginal
from sa_desktop.emulators.indices.sobol import Base, Decomposition, decompose, shapley
from sa_desktop.emulators.indices.unexplained import NEGLIGIBLE, Unexplained, chance_of, noise_floors
from sa_desktop.emulators.models.gaussian_process import GaussianProcess
from sa_desktop.emulators.models.model import parts_of
from sa_desktop.emulators.models.trees import Trees

INDICES = ("si", "first", "total")
STATISTICS = (*(f"{index}{end}" for index in INDICES for end in ("", "_low", "_high")), "shapley")
_SWEEPS = 50_000  # points times interacting entries, for a quick emulator; half as many for a slow one
_POINTS = 1024, 8192  # the fewest and the most
_PILOT_POINTS, _FOLD_POINTS = 256, 128
_RECOVERED = 0.5  # of the folds' missed structure: the last fit has more rows, and averages over them
_ALLOWANCE = (
    0.5  # of the missed structure: how much of it an interval leaves room for in one entry's direction
)
_AVERAGED = 0.5  # of the folds' disagreement: the rest is the luck of single fits, which an average loses
_FICKLE = 0.2  # an entry to which most folds give less than this share of its total comes and goes by chance


@dataclass(frozen=True)
class Integrals:
    """The decompositions of a fit and of its folds, for the entries that it uses."""

    base: Base  # evenly spread
    tilted: Base  # crowded where the interactions are
    whole: Decomposition
    brief: Decomposition  # on as few points as the folds
    folds: tuple[Decomposition, ...]

    @classmethod
    def of(cls, fit: Fit, marginals: Sequence[Marginal], tick: Callable[[], None]) -> "Integrals":
        problem = fit.problem
        base = Base.of(marginals, problem.z.shape[1], _PILOT_POINTS, problem.seed)
        pilot = decompose(fit.model, base, tick)
        few = Base.of(marginals, base.width, _FOLD_POINTS, problem.seed, pilot)
        brief, *folds = (decompose(model, few, tick) for model in (fit.model, *fit.folds))
        slow = any(isinstance(model, GaussianProcess | Trees) for model in parts_of(fit.model))
        affordable = _SWEEPS / (1 + slow) / max(pilot.interacting.sum(), 1)
        points = 2 ** int(np.log2(np.clip(affordable, *_POINTS)))
        tilted = Base.of(marginals, base.width, points, problem.seed, pilot)
        return cls(base, tilted, decompose(fit.model, tilted, tick, pilot), brief, tuple(folds))


@dataclass(frozen=True)
class Indices:
    """For the entries that the emulator uses. `pairs` and `statistics` are shares of the variance."""

    statistics: dict[str, Array]
    pairs: Floats
    leads: Flags  # whether the SI of the row's entry surely exceeds that of the column's
    floors: Floats
    summed_totals: float  # with the noise: what turns a total index into a share


def shares_of(totals: Floats) -> Floats:
    return totals / (totals.sum(axis=-1, keepdims=True) + 1e-100)


def jackknife_variance(by_fold: Floats) -> Floats:
    return (len(by_fold) - 1) * by_fold.var(axis=0)


def indices_of(fit: Fit, integrals: Integrals, left: Unexplained, tick: Callable[[], None]) -> Indices:
    whole, marginals, r2 = integrals.whole, integrals.base.marginals, max(fit.r2, 0.0)
    explained = _explained(fit, left)
    first, total = (explained * part / whole.variance for part in (whole.first, whole.total))
    total = np.minimum(total + (1 - left.noise - explained) * r2 * _disagreement(integrals.folds), 1)
    summed = float(total.sum() + 1 - explained)
    estimates = {"si": r2 * shares_of(total), "first": first, "total": total}
    centres = estimates | {"si": total / (total.sum() + left.noise + 1e-100)}
    chance = np.array([left.chance[list(marginal.inputs)].max() for marginal in marginals])
    noisy = left.noise / (left.noise + left.missed + 1e-100)
    of_inputs, of_fit = _covariances(fit, integrals, noisy, chance, centres)
    statistics: dict[str, Array] = dict(estimates)
    for key, estimate in estimates.items():
        centre, variance = centres[key], of_fit[key].diagonal()
        below = _ALLOWANCE * left.missed * centre
        above = (
            _ALLOWANCE
            * left.missed
            * (centre if key == "first" else np.sqrt(centre))
            / (max(summed, 1) if key == "si" else 1)
        )
        sampled = _logit_margins(centre, of_inputs[key].diagonal())
        low, high = np.sqrt(sampled**2 + NORMAL_95**2 * variance + np.array([below, above]) ** 2)
        statistics[f"{key}_low"] = np.minimum(centre - low, estimate).clip(0, 1)
        statistics[f"{key}_high"] = np.maximum(centre + high, estimate).clip(0, 1)
    si = of_inputs["si"] + of_fit["si"] + np.diag((_ALLOWANCE * left.missed * centres["si"] / NORMAL_95) ** 2)
    apart = np.sqrt(np.maximum(si.diagonal()[:, None] + si.diagonal() - 2 * si, 0))
    leads = centres["si"][:, None] - centres["si"] > NORMAL_95 * apart + 1e-9
    effects = explained * shapley(fit.model, integrals.base, whole, fit.problem.seed, tick) / whole.variance
    statistics["shapley"] = effects.clip(first, np.maximum(total, first))
    floors = np.array([noise_floors(left.chance)[list(marginal.inputs)].max() for marginal in marginals])
    by_fold = np.median([fold.total / fold.variance for fold in integrals.folds], axis=0)
    lasting = by_fold >= _FICKLE * integrals.brief.total / integrals.brief.variance
    statistics["significant"] = (estimates["si"] > floors) & lasting
    return Indices(statistics, explained * whole.pairs / whole.variance, leads, floors, summed)


def _logit_margins(shares: Floats, variance: Floats) -> Floats:
    """Below and above. Sampling scales an input's variance, so a share's error is even in its log odds."""
    shares = shares.clip(NEGLIGIBLE, 1 - NEGLIGIBLE)
    reach = NORMAL_95 * np.sqrt(variance) / (shares * (1 - shares))
    return np.abs(expit(logit(shares) + np.outer([-1, 1], reach)) - shares)


def _explained(fit: Fit, left: Unexplained) -> float:
    """The share of the variance that the last fit holds.

    It does as well as the median fold, whatever befell one of them, and recovers part of what that misses.
    """
    problem, r2 = fit.problem, max(fit.r2, 0.0)
    held = (np.flatnonzero(problem.folds == fold) for fold in range(FOLDS))
    median = float(np.median([problem.r2(fit.predicted[rows], rows) for rows in held]))
    typical = min(max(median, r2), 1 - left.noise)
    return typical + _RECOVERED * (1 - left.noise - typical) * typical


def upper_bounds(
    left: Unexplained, inputs: Sequence[Sequence[int]], summed_totals: float
) -> dict[str, Floats]:
    """What entries of these inputs could have, and yet not be found.

    A main effect of twice the noise floor would have been seen. Interactions could hold all the structure
    that was missed, and the noise too where its size depends on the entry.
    """
    floors = noise_floors(left.chance)
    first = np.array([2 * floors[list(members)].max() for members in inputs])
    total = (
        first + left.missed + left.noise * np.array([left.sets_spread[list(each)].any() for each in inputs])
    )
    bounds = {"si_high": total / max(summed_totals, 1), "first_high": first, "total_high": total}
    return {key: np.minimum(bound, 1) for key, bound in bounds.items()}


def _covariances(
    fit: Fit, integrals: Integrals, noisy: float, chance: Floats, centres: dict[str, Floats]
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Of each index, between the entries: from the sampling of the inputs, and from the fit.

    R² moves a share only so far as what it leaves is noise.
    """
    problem, whole = fit.problem, integrals.whole
    errors, counts = sampling_errors(problem, integrals.tilted, whole)
    by_r2 = (problem.y - fit.predicted) ** 2 - (1 - max(fit.r2, 0.0)) * problem.y**2  # each row's influence
    of_r2 = chance_of(problem, by_r2 - np.average(by_r2, weights=problem.weights)).max()
    of_inputs, of_fit = {}, {}
    jackknife = (FOLDS - 1) * (_AVERAGED if len(parts_of(fit.model)) > len(parts_of(fit.folds[0])) else 1)
    for key, centre in centres.items():

        def parts(of: Decomposition, key: str = key) -> tuple[Floats, Floats]:
            """The numerators and the denominator of the index, or their errors."""
            above = of.first if key == "first" else of.total
            return above, above.sum(axis=0) + 1e-100 if key == "si" else np.asarray(of.variance)

        above, below = parts(whole)
        ratio, scale = above / below, centre.sum() * below / (above.sum() + 1e-100)
        sampled = (parts(errors)[0] - np.outer(ratio, parts(errors)[1])) / below
        folds = [np.divide(*parts(each)) for each in integrals.folds]
        refitted = np.cov(np.transpose(folds), bias=True).reshape(len(ratio), -1) * jackknife
        # Noise alone moves a coefficient this much, even where the folds happen to agree.
        noise = 4 * chance * ratio * np.abs(1 - ratio) / below
        extra = np.maximum(noise - refitted.diagonal(), 0) + NEGLIGIBLE**2
        sampled *= _student_factor(sampled, counts)[:, None]
        of_inputs[key] = scale**2 * sampled @ sampled.T
        of_fit[key] = scale**2 * (refitted + np.diag(extra))
        of_fit[key] += of_r2 * np.outer(ratio, ratio) * (noisy if key == "si" else 1)
    return of_inputs, of_fit


def _student_factor(errors: Floats, counts: Floats) -> Floats:
    """How much wider t is than normal, where few values show the size of the errors (Satterthwaite, 1946)."""
    shares = shares_of(errors**2)
    return stdtrit(np.maximum(2 / (shares**2 @ (1 / counts) + 1e-100), 2), 0.975) / NORMAL_95


def _disagreement(folds: Sequence[Decomposition]) -> Floats:
    """The share of the folds' disagreement in which each entry takes part: missed structure lies along it."""
    overall = np.var([fold.values for fold in folds], axis=0).mean() + 1e-100
    return np.minimum(np.var([fold.departures for fold in folds], axis=0).mean(axis=1) / overall, 1)
