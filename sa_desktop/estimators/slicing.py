"""Tables of counts, by slice of an input and class of the response, and what chance alone makes of them.

Only the order of the values is used, so outliers do no harm, and equal values are never parted.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import Progress
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.dependent_rows import Sets, in_sequence
from sa_desktop.estimators.terms import standardized

PERMUTATIONS = 1000
CELLS = 2_000_000  # counted between chances to cancel
STRAYS = 2  # draws that may lie beyond a far quantile by chance
TIE = 1e-9  # statistics this close are equal
TableStatistic = Callable[[Floats], Floats]  # of tables whose last two axes are slices and classes


@dataclass(frozen=True)
class Classes:
    """Each row's class, in rising order. A class is an `atom` if it is one value that many rows share."""

    labels: Ints
    atom: Flags

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)


def classes(values: Floats, count: int, separate: bool = False) -> Classes:
    """About `count` classes of equal size. With `separate`, or few values, each value is a class."""
    _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
    share = sizes / len(values)
    atom = (sizes > 2) & (share >= 0.5 / count)
    if separate or len(sizes) <= count:
        return Classes(level, atom)
    stretch = np.cumsum(atom | np.r_[False, atom[:-1]])
    mass = np.bincount(stretch, share)
    within = (np.cumsum(share) - share / 2 - (np.cumsum(mass) - mass)[stretch]) / mass[stretch]
    part = (within * np.maximum(np.round(mass * count), 1)[stretch]).astype(int)
    starts = np.r_[True, (np.diff(stretch) != 0) | (np.diff(part) != 0)]
    return Classes((np.cumsum(starts) - 1)[level], atom[starts])


def slices_of(column: Column, rows: Ints, count: int) -> Ints:
    return classes(column.values[rows], count, separate=bool(column.levels)).labels


def table(slices: Ints, labels: Ints, width: int = 0) -> Floats:
    shape = slices.max() + 1, width or labels.max() + 1
    return np.bincount(slices * shape[1] + labels, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


@dataclass(frozen=True)
class Chance:
    """A statistic's distribution by chance: a shifted gamma with the permutations' three moments.

    The gamma reaches further into the tail than the draws do. With few rows the statistic has only a few
    values, which no smooth curve follows, so the draws themselves count wherever they give a larger p.
    """

    draws: Floats  # from the highest
    mean: float
    spread: float
    shape: float

    @classmethod
    def of(cls, draws: Floats) -> "Chance":
        spread = max(float(draws.std()), TIE)
        error = np.sqrt(6 / len(draws))  # of the skewness, added so as to err on the safe side
        skew = np.mean((draws - draws.mean()) ** 3) / spread**3 + error
        return cls(np.sort(draws)[::-1] + TIE, float(draws.mean()), spread, 4 / max(skew, 0.1) ** 2)

    def p(self, value: float) -> float:
        from scipy.special import gammaincc

        fitted = gammaincc(
            self.shape, max(self.shape + (value - self.mean) / self.spread * self.shape**0.5, 0)
        )
        return float(max(fitted, ((self.draws >= value).sum() - STRAYS) / len(self.draws)))

    def level(self, p: float) -> float:
        from scipy.special import gammainccinv

        fitted = self.mean + self.spread * (gammainccinv(self.shape, p) - self.shape) / self.shape**0.5
        return float(max(fitted, self.draws[int(p * len(self.draws)) + STRAYS]))


class Permutations:
    """Chance depends on an input only through the sizes of its slices, so like inputs share it.

    For an outer input whole sets of rows are permuted, and it also matters how far a set keeps to one slice.
    """

    def __init__(
        self, labels: Ints, statistic: TableStatistic, sample: Sample, seed: int, count: int = PERMUTATIONS
    ) -> None:
        self._labels, self._statistic, self._sets, self._seed = labels, statistic, Sets.of(sample), seed
        self._order = in_sequence(sample, self._sets)
        self._known: dict[tuple[bytes, int | None], Chance] = {}
        self.count = count

    def chance(self, j: int, slices: Ints, progress: Progress) -> Chance:
        """For input j, cut into these slices."""
        sizes, outer = np.sort(np.bincount(slices)), self._sets.outer[j]
        shape = np.round(2 * np.log2(sizes / sizes.mean())).astype(int).tobytes()
        likeness = (
            shape,
            round(10 * float(self._sets.between(standardized(slices.astype(float))[0]))) if outer else None,
        )
        if likeness not in self._known:
            draws = self._by_set(slices, progress) if outer else self._draws(sizes, progress)
            self._known[likeness] = Chance.of(draws)
        return self._known[likeness]

    def _by_set(self, slices: Ints, progress: Progress) -> Floats:
        moves, width = (
            self._sets.permutations(self._order, np.random.default_rng(self._seed)),
            self._labels.max() + 1,
        )
        draws = progress.each(range(self.count), "Finding the noise floor")
        return np.array([self._statistic(table(slices, self._labels[next(moves)], width)) for _ in draws])

    def _draws(self, sizes: Ints, progress: Progress) -> Floats:
        rng, totals = np.random.default_rng(self._seed), np.bincount(self._labels)
        cells = len(sizes) * len(totals)
        make = _dealt if len(self._labels) > 6 * cells else _shuffled
        batch = max(1, CELLS // cells // (1 if make is _dealt else 4))
        starts = progress.each(range(0, self.count, batch), "Finding the noise floor")
        tables = (make(sizes, totals, min(batch, self.count - start), rng) for start in starts)
        return np.concatenate([self._statistic(each) for each in tables])


def _shuffled(sizes: Ints, totals: Ints, count: int, rng: np.random.Generator) -> Floats:
    """Random tables with these sums of rows and of columns."""
    slices, labels = (np.repeat(np.arange(len(sums)), sums) for sums in (sizes, totals))
    return np.array([table(slices, rng.permutation(labels)) for _ in range(count)])


def _dealt(sizes: Ints, totals: Ints, count: int, rng: np.random.Generator) -> Floats:
    """The same, cell by cell, in a time that does not grow with the number of rows."""
    tables, left = np.empty((len(sizes), len(totals), count)), np.tile(totals[:, None], count)
    for row, size in zip(tables[:-1], sizes, strict=False):
        wanted, later = np.full(count, size), left.sum(axis=0)
        for cell, pool in zip(row, left, strict=True):
            later -= pool
            cell[:] = drawn = rng.hypergeometric(pool, later, wanted)
            wanted -= drawn
            pool -= drawn
    tables[-1] = left
    return np.ascontiguousarray(tables.transpose(2, 0, 1))
