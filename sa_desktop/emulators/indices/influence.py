"""How the variances of a decomposition would change with another sample of each input.

Each is a mean over the inputs' distributions, so a sampled value moves it by the mean of what is averaged,
given that value: its influence function (Hampel, 1974). For an entry's own variances the sweep gives that
exactly. For the others' it is projected on the entry's effect on the mean and on the spread.
"""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.marginals import Marginal
from sa_desktop.emulators.indices.sobol import Base, Decomposition


def sampling_errors(problem: Problem, base: Base, parts: Decomposition) -> tuple[Decomposition, Floats]:
    """`variance`, `first` and `total` gain a last axis of independent errors, whose squares add up.

    Also gives the number of sampled values from which the size of each error is known.
    """
    count, points = parts.departures.shape
    few = base.first(points)
    weights = np.array([few.weights(j) for j in range(count)])
    # By the product rule, another input moves a first-order variance twice as much as that covariance.
    moved = np.vstack(
        [
            2 * weights * (parts.alignments - (weights * parts.alignments).sum(axis=1)[:, None]),
            weights * (parts.spreads - (weights * parts.spreads).sum(axis=1)[:, None]),
        ]
    )
    stratified = [each.stratified for each in base.marginals if each.stratified is not None]
    hypercube, errors, counts = 2 * sum(stratified) > len(stratified), [], []
    for j, marginal in enumerate(base.marginals):
        effect = parts.effects[j] - parts.effects[j] @ marginal.weights
        shapes = _orthonormal(np.array([effect, parts.second_moments[j]]), marginal.weights)
        influence = np.vstack([moved @ shapes[:, few.nodes[j]].T @ shapes, parts.second_moments[j]])
        influence[j], influence[count + j] = effect**2, effect**2 + parts.joint_squares[j]
        influence -= (influence @ marginal.weights)[:, None]
        if hypercube and len(marginal.inputs) == 1 and problem.sample.weight is None:
            errors.append(_within_strata(influence, marginal))
            counts.append(np.full(errors[-1].shape[1], np.inf))
        else:
            size = _effective_size(problem, marginal)
            errors.append(influence * np.sqrt(marginal.weights / size))
            counts.append(marginal.weights * size)
    found = np.hstack(errors)
    by_index = replace(parts, first=found[:count], total=found[count:-1], variance=found[-1])
    return by_index, np.concatenate(counts)


def _within_strata(influence: Floats, marginal: Marginal) -> Floats:
    """A hypercube leaves to chance only each value's place in its stratum, which shows in their gaps."""
    nodes = marginal.key[marginal.rule[0]]
    gaps = (
        np.diff(marginal.key) * np.minimum(marginal.mass[1:], marginal.mass[:-1]).clip(max=1 / marginal.draws)
    ) ** 2
    # A mean squared gap is 7/6 of a stratum's squared width, whose variance is 1/12. An end stratum may
    # have a tail, and an exponential one has about half its squared gap.
    gaps /= 2
    gaps[1:-1] /= 7
    between = np.searchsorted(nodes[1:-1], marginal.key[1:])
    return np.diff(influence) / np.diff(nodes) * np.sqrt(np.bincount(between, gaps, len(nodes) - 1))


def _effective_size(problem: Problem, marginal: Marginal) -> float:
    """The number of independent values that would pin down the entry's mean and spread as well."""
    if problem.clusters == problem.points:
        return problem.effective_points
    z = problem.z[:, marginal.columns]
    moments = np.hstack([z, z**2])
    moments -= np.average(moments, axis=0, weights=problem.weights)
    parts = moments * (problem.weights / problem.weights.sum())[:, None]
    variance = max(sum((np.bincount(by, part) ** 2).sum() for part in parts.T) for by in problem.loops[1:])
    return min(float((parts * moments).sum() / (variance + 1e-100)), problem.effective_points)


def _orthonormal(shapes: Floats, weights: Floats) -> Floats:
    centred = shapes - (shapes @ weights)[:, None]
    centred /= np.sqrt(centred**2 @ weights + 1e-200)[:, None]
    sizes, axes = np.linalg.eigh((centred * weights) @ centred.T)
    kept = sizes > 1e-6
    return (axes[:, kept] / np.sqrt(sizes[kept])).T @ centred
