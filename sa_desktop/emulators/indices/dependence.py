"""Dependence that is spread too thinly for tests of pairs, found by what it does to the answer.

The emulator's variance on the real rows differs from that on shuffled columns by the covariances of the
inputs' effects (Li et al., 2010). So each input's effect is tested against the sum of all the others', and
against each of them, and inputs are joined until no covariance is left that chance cannot explain.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from sa_desktop.core.arrays import Flags, Floats, Ints, effective_size, percentile_ranks
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.models.model import Model

_FALSE_ALARMS = 1e-3  # for each of the two tests, shared among the inputs in proportion to their influence
_SLIGHT = 0.05  # a smaller correlation between two effects moves their indices by under a twentieth
_MATERIAL = (
    0.005  # the share of the variance in a pair's covariance that lets it join two sets, however large
)
_ROUNDING = 1e-9  # of a set's variance: if the others have less, the subtraction that finds theirs is noise
_ROWS, _POINTS = 10_000, 32


def joined_by_effect(
    problem: Problem, model: Model, known: Sequence[Sequence[int]], tick: Callable[[], None]
) -> list[list[int]]:
    """The sets of two or more inputs of the model that act together, starting from those already known."""
    inputs = problem.inputs_of(model)
    if len(inputs) < 2:
        return []
    rows = np.flatnonzero(problem.point < _ROWS)
    effects, shares = _effects(problem, model, inputs, rows, tick)
    by_loop = [
        effective_size(np.bincount(by[rows], problem.weights[rows]).astype(float)) for by in problem.loops
    ]
    sizes = np.array(by_loop)[problem.loop[inputs]]
    covariance = effects @ effects.T
    linked = _sure_pairs(covariance, sizes, shares, effects)
    linked &= 2 * np.abs(covariance) > _MATERIAL * covariance.sum()
    for members in known:
        inside = np.isin(inputs, members)
        linked |= np.outer(inside, inside)
    count, label = connected_components(linked, directed=False)
    sets = [np.flatnonzero(label == k).tolist() for k in range(count)]
    sums = np.array([effects[members].sum(axis=0) for members in sets])
    covariance = sums @ sums.T
    while len(sets) > 1:
        tick()
        size = np.array([sizes[members].min() for members in sets])
        pair = _next_pair(covariance, size, np.array([shares[members].sum() for members in sets]), sums)
        if pair is None:
            break
        kept, gone = sorted(pair)
        sets[kept] += sets.pop(gone)
        sums[kept] += sums[gone]
        covariance[kept] += covariance[gone]
        covariance[:, kept] += covariance[:, gone]
        sums, covariance = np.delete(sums, gone, 0), np.delete(np.delete(covariance, gone, 0), gone, 1)
    return [sorted(inputs[k] for k in members) for members in sets if len(members) > 1]


def _effects(
    problem: Problem, model: Model, inputs: list[int], rows: Ints, tick: Callable[[], None]
) -> tuple[Floats, Floats]:
    """The normal scores of each input's effect, scaled to its influence, and each one's share of that."""
    marginals = [marginal_of(problem, (j,), model) for j in inputs]
    parts = decompose(model, Base.of(marginals, problem.z.shape[1], _POINTS, problem.seed), tick)
    weights, effects = problem.weights[rows], np.empty((len(inputs), len(rows)))
    for k, marginal in enumerate(marginals):
        values = np.interp(problem.x[rows, inputs[k]], marginal.x[marginal.rule[0], 0], parts.effects[k])
        scores = ndtri(percentile_ranks(values, weights).clip(1e-9, 1 - 1e-9))
        scores = (scores - np.average(scores, weights=weights)) * np.sqrt(weights)
        effects[k] = scores * np.sqrt(parts.total[k] / (scores @ scores + 1e-100))
    return effects, (parts.total + 1e-100) / (parts.total + 1e-100).sum()


def _next_pair(covariance: Floats, size: Floats, shares: Floats, sums: Floats) -> tuple[int, int] | None:
    """A pair of sets that is surely dependent, or else a set that depends on the rest, and its partner."""
    pair_z = _correlations(covariance) * np.sqrt(np.maximum.outer(size, size))
    if (sure := _sure_pairs(covariance, size, shares, sums)).any():
        return divmod(int(np.abs(pair_z * sure).argmax()), len(sure))
    own, everything = covariance.diagonal() + 1e-100, covariance.sum(axis=1)
    others = np.maximum(everything.sum() - 2 * everything + own, _ROUNDING * own)
    rest = (everything - own) / np.sqrt(own * others)
    rest_z = rest * np.sqrt(size)
    for a in sorted(np.flatnonzero(_sure(rest, rest_z, shares)).tolist(), key=lambda a: -abs(rest_z[a])):
        if _sure(rest[a], rest_z[a] / _fragility(sums[a], sums.sum(axis=0) - sums[a]), shares[a]):
            # The partner shows in the pair, and in its own dependence on the rest.
            evidence = np.sign(rest[a]) * (pair_z[a] + rest_z.clip(-abs(rest_z[a]), abs(rest_z[a])))
            evidence[a] = -np.inf
            return a, int(evidence.argmax())
    return None


def _sure_pairs(covariance: Floats, size: Floats, shares: Floats, effects: Floats) -> Flags:
    correlations = np.triu(_correlations(covariance))
    z, share = correlations * np.sqrt(np.maximum.outer(size, size)), 2 * np.outer(shares, shares)
    sure = _sure(correlations, z, share)
    for a, b in np.argwhere(sure):
        sure[a, b] = _sure(correlations[a, b], z[a, b] / _fragility(effects[a], effects[b]), share[a, b])
    return sure


def _correlations(covariance: Floats) -> Floats:
    spreads = np.sqrt(covariance.diagonal() + 1e-100)
    return covariance / np.outer(spreads, spreads) * ~np.eye(len(spreads), dtype=bool)


def _sure(correlation: Floats, z: Floats, share: Floats) -> Flags:
    return (np.abs(correlation) > _SLIGHT) & (np.abs(z) > -ndtri(_FALSE_ALARMS * share / 2))


def _fragility(one: Floats, other: Floats) -> float:
    """How many times rare values widen the spread of a correlation."""
    products = one * other
    return max(float(products.var() / (np.mean(one**2) * np.mean(other**2) + 1e-300)), 1.0) ** 0.5
