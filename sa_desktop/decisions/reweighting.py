"""The realizations, weighted as if some inputs had other distributions.

Beckman and McKay (1987), "Monte Carlo estimation under different distributions using the same
simulation". The sampled density is not known, so its ratio to the new one is taken in slices.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats, quantiles
from sa_desktop.decisions.inputs import sampled
from sa_desktop.decisions.population import Population
from sa_desktop.decisions.statistics import Runs

FEWEST_RUNS = 30  # effective ones, under which the weighted runs say too little
_SLICE_ROWS, _MOST_SLICES = 16, 512
_UNMATCHED = 0.1  # how far a partner's weighted mean rank may stray in a set that is no Gaussian copula


def reweighted(population: Population, changed: Mapping[str, Floats]) -> Runs | None:
    """`changed` has evenly spread values of each new distribution. None where too few runs would count."""
    runs, sample = population.stand_in.runs, population.sample
    weights = runs.weights.copy()
    for name, values in changed.items():
        old = sample.values(name)
        if (levels := sampled(sample, name).values) is not None:
            edges = (levels[1:] + levels[:-1]) / 2
        elif np.ptp(values) == 0:
            return None
        else:
            slices = int(np.clip(runs.size / _SLICE_ROWS, 4, _MOST_SLICES))
            edges = np.unique(quantiles(old, np.arange(1, slices) / slices, runs.weights))
        cell = np.searchsorted(edges, old)
        wanted = np.bincount(np.searchsorted(edges, values), minlength=len(edges) + 1) / len(values)
        weights *= wanted[cell] / np.maximum(np.bincount(cell, runs.weights)[cell] / len(old), 1e-300)
    for unit in population.units:
        if len(unit) > 1 and any(population.names[j] in changed for j in unit):
            weights *= _keeping_ranks(population, unit, changed)
            ranks = np.column_stack([population.row_ranks(population.observed[:, j]) for j in unit])
            strayed = np.abs(weights @ ranks / max(weights.sum(), 1e-300) - 0.5)
            if any(
                s > _UNMATCHED and population.names[j] not in changed
                for j, s in zip(unit, strayed, strict=True)
            ):
                return None
    if not weights.max() > 1e-100:
        return None
    found = replace(runs, weights=weights / weights.mean())
    return found if found.size >= min(FEWEST_RUNS, 0.9 * runs.size) else None


class Copula:
    """A dependent set's normal scores, and how far from the middle of their ellipsoid some others are."""

    def __init__(self, population: Population, unit: tuple[int, ...]) -> None:
        from scipy.special import ndtri

        self.scores = ndtri(np.column_stack([population.row_ranks(population.observed[:, j]) for j in unit]))
        spread = np.cov(self.scores.T, aweights=population.stand_in.runs.weights, ddof=0)
        self._inverse = np.linalg.inv(spread + 1e-6 * np.eye(len(unit)))

    def distance(self, scores: Floats) -> Floats:
        """Mahalanobis's, squared."""
        return ((scores @ self._inverse) * scores).sum(axis=1)

    def log_density(self, scores: Floats) -> Floats:
        return ((scores**2).sum(axis=1) - self.distance(scores)) / 2


def _keeping_ranks(population: Population, unit: tuple[int, ...], changed: Mapping[str, Floats]) -> Floats:
    """The further factor under which a changed input's partners keep their own distributions."""
    from scipy.special import ndtri

    copula = Copula(population, unit)
    scores = copula.scores.copy()
    for k, j in enumerate(unit):
        if (values := changed.get(population.names[j])) is not None:
            scores[:, k] = ndtri(ranks_among(values, population.observed[:, j], population.draw))
    ratio = copula.log_density(scores) - copula.log_density(copula.scores)
    return np.exp(ratio.clip(max=50))


def ranks_among(known: Floats, values: Floats, u: Floats) -> Floats:
    """The percentile ranks that `values` would have among the `known`, with `u` to spread out ties."""
    ordered = np.sort(known)
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return ((below + np.resize(u, len(values)) * (up_to - below)) / len(known)).clip(
        0.5 / len(known), 1 - 0.5 / len(known)
    )
