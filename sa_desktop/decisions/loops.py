"""Epistemic and aleatory uncertainty, where an inner loop of runs lies within an outer one.

The split is the one-way analysis of variance with random effects (Searle, Casella and McCulloch, 1992),
with a jackknife over the outer realizations, and over any inner runs that they share. The figures follow
Helton et al. (2000) on the WIPP.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.regrouping import with_inputs
from sa_desktop.decisions.statistics import TWO_SIDED, Estimate, Runs
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS

_MOST_BATCHES = 20  # of shared inner runs, each of which is left out in turn


@dataclass(frozen=True)
class Split:
    outer: int  # realizations
    inner: float  # runs in each, on average
    epistemic: Estimate  # the share of the variance that is between the outer realizations' true means
    noise: float  # the share of the variance of their simulated means that comes from having few inner runs

    @property
    def aleatory(self) -> Estimate:
        return Estimate(1 - self.epistemic.value, 1 - self.epistemic.high, 1 - self.epistemic.low)


def is_nested(sample: Sample) -> bool:
    """Repeats of a stochastic model count too: their inner inputs are just not recorded."""
    if sample.clusters is None or sample.clusters.kind == "chain":
        return False
    return int((np.bincount(sample.cluster) > 1).sum()) >= FEWEST_ROWS and not _held(sample, sample.raw)


@np.errstate(divide="ignore", invalid="ignore")
def split(sample: Sample) -> Split:
    from scipy.special import stdtrit

    weights, y = Runs.of(sample).weights, (sample.raw - sample.raw.mean()) / np.ptp(sample.raw)
    terms = _terms(sample, y, weights)
    value, noise = map(float, _shares(terms.sum(axis=1)))
    count, size = terms.shape[1], len(y) / terms.shape[1]
    left_out = [terms.sum(axis=1)[:, None] - terms]  # for each loop, the sums without each of its runs
    if (crossing := sample.crossing) is not None:
        batch = crossing % _MOST_BATCHES
        kept = (weights * (batch != each) for each in np.unique(batch))
        left_out.append(np.column_stack([_terms(sample, y, each).sum(axis=1) for each in kept]))

    def fisher(shares: Floats | float) -> Floats:
        """His transformation of an intraclass correlation makes its error nearly normal."""
        shares = np.nan_to_num(shares, nan=value).clip(-0.999 / (size - 1), 1 - 1e-12)
        return np.log1p((size - 1) * shares) - np.log1p(-shares)

    jackknives = [fisher(_shares(sums)[0]) for sums in left_out]
    reach = math.hypot(*(stdtrit(len(z) - 1, TWO_SIDED) * (len(z) - 1) ** 0.5 * z.std() for z in jackknives))
    odds = np.exp(np.minimum(fisher(value) + np.array([0, -reach, reach]), 100))
    return Split(count, size, Estimate(*((odds - 1) / (odds + size - 1)).clip(0, 1).tolist()), min(noise, 1))


def _terms(sample: Sample, y: Floats, weights: Floats) -> Floats:
    """What each outer realization adds to the sums that `_shares` takes."""

    def means_by(labels: Ints, values: Floats) -> Floats:
        return np.nan_to_num(np.bincount(labels, weights * values) / np.bincount(labels, weights))

    sets, crossing = sample.cluster, sample.crossing
    mass, means = np.bincount(sets, weights), means_by(sets, y)
    within = y - means[sets]
    # The effect of inner runs that all the sets share moves their means alike.
    own = within if crossing is None else within - means_by(crossing, within)[crossing]
    squares = (np.bincount(sets, weights * each**2) for each in (within, own))
    return np.array([mass, mass**2, mass * means, mass * means**2, *squares, means_by(sets, weights)])


def _shares(sums: Floats) -> tuple[Floats, Floats]:
    """The `epistemic` and `noise` of a split."""
    total, squared, first, second, within, own, kept = sums
    inner, noise = within / (total - kept), own / (total - kept) * kept / total
    between = (second / total - (first / total) ** 2) / (1 - squared / total**2)
    return (between - noise) / (between - noise + inner), noise / np.maximum(between, 1e-300)


def inner_means(sample: Sample) -> Sample:
    """A row for each outer realization, with the inputs that stay the same within it."""
    first = np.unique(sample.cluster, return_index=True)[1]
    outer = [column for column in sample.inputs if _held(sample, column.values[sample.rows])]
    means = _means(sample, sample.raw)
    if not outer or not np.ptp(means):
        raise Refusal(
            "no-outer-inputs", "The outer realizations do not differ in their inputs or their means."
        )
    weights = sample.weights
    return Sample(
        tuple(replace(column, values=column.values[sample.rows[first]]) for column in outer),
        replace(sample.response, values=means),
        np.arange(len(first)),
        weight=None
        if weights is None
        else Column("Weight", np.bincount(sample.cluster, weights).astype(float)),
        groups=with_inputs(sample, outer).groups,
    )


def exceedance_family(sample: Sample, levels: Floats, lower: bool = False) -> Floats:
    """Outer realizations by rising `levels`: the chance, over the inner loop, of being beyond each."""
    sets, weights = sample.cluster, Runs.of(sample).weights
    counts = np.zeros((sets.max() + 1, len(levels) + 1))
    np.add.at(counts, (sets, np.searchsorted(levels, sample.raw, "right" if lower else "left")), weights)
    beyond = np.cumsum(counts, axis=1)[:, :-1] if lower else np.cumsum(counts[:, ::-1], axis=1)[:, -2::-1]
    return beyond / counts.sum(axis=1, keepdims=True)


def _means(sample: Sample, values: Floats) -> Floats:
    weights = Runs.of(sample).weights
    return np.bincount(sample.cluster, weights * values) / np.bincount(sample.cluster, weights)


def _held(sample: Sample, values: Floats) -> bool:
    """Whether the values are the same throughout each set."""
    sets = sample.cluster
    return bool((values == values[np.unique(sets, return_index=True)[1]][sets]).all())
