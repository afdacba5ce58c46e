"""Quick fits of one column on others, to tell a computed column from a sampled one.

Inputs are drawn independently, or in correlated sets. A result is nearly a function of two or more
columns that are independent of each other, which no member of such a set is.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.structure.dependent_inputs import centred_ranks, thinned

NEARLY = 0.7  # the share of a column's variance in rank that makes it a function of others
PLAUSIBLY = 0.35  # enough for a column that stands beside a result, or is a near copy of one
EXACTLY = 0.98  # the share that correlated inputs do not reach, unless one is a near copy of another
COPY = 0.99  # the rank correlation of a near copy
FEWEST_ROWS = 20
_MOST_ROWS = 500
_MOST_TERMS = 30
_MOST_OFFERED = 600  # columns to one fit


class Fit(NamedTuple):
    share: float  # of the column's variance
    drivers: list[int]  # most telling first


def varied(dataset: Dataset, names: Sequence[str]) -> tuple[list[str], Floats, Ints]:
    """Those of the columns that vary enough to be judged, a row of values for each, and the rows taken."""
    rows = dataset.rows[thinned(len(dataset.rows), _MOST_ROWS)]
    if len(rows) < FEWEST_ROWS or not names:
        return [], np.empty((0, len(rows))), rows
    values = np.array([dataset.column(name).values[rows] for name in names])
    lacking = np.array([dataset.failed(name)[rows] for name in names])
    kept = lacking.mean(axis=1) < 0.5
    if (whole := ~lacking[kept].any(axis=0)).mean() > 0.6:
        values, lacking, rows = values[:, whole], lacking[:, whole], rows[whole]
    distinct = list({run.tobytes(): row for row, run in enumerate(np.ascontiguousarray(values.T))}.values())
    if FEWEST_ROWS <= len(distinct) < len(rows):  # a repeated run is no further evidence
        values, lacking, rows = values[:, distinct], lacking[:, distinct], rows[distinct]
    for j in np.flatnonzero(lacking.any(axis=1) & kept):
        values[j, lacking[j]] = np.median(values[j, ~lacking[j]])
    usual = np.sort(values[:, :21], axis=1)[:, [min(10, len(rows) // 2)]]
    kept &= (values != usual).sum(axis=1) >= 10
    return [name for name, keep in zip(names, kept, strict=True) if keep], values[kept], rows


class RankedColumns:
    """Columns as ranks, so that no scale or outlier matters. Each of `loops` labels dependent rows."""

    def __init__(self, values: Floats, loops: Sequence[Ints] = ()) -> None:
        self.values = values
        self.count, self.rows = values.shape
        self._loops = loops
        ranks = centred_ranks(values.T, np.full(self.rows, 1 / self.rows))
        self.level = level = _standard(ranks)
        self.spread = _standard(level**2 - (level**2 * level).sum(axis=1, keepdims=True) * level)
        self.wave = _standard(np.cos(4 * np.pi * ranks))
        scores = [NormalDist().inv_cdf((i + 0.5) / self.rows) for i in range(self.rows)]
        self.normal = _standard(np.array(scores, np.float32)[((ranks + 0.5) * self.rows).astype(int)])

    @cached_property
    def stratified(self) -> Flags:
        """The columns whose values are more evenly spaced than chance has them, as in a Latin hypercube."""
        gaps = np.diff(np.sort(self.values / 4, axis=1), axis=1)
        pairs = gaps[:, 1:] + gaps[:, :-1]
        uneven = np.divide(np.abs(np.diff(gaps, axis=1)), pairs, out=np.ones_like(pairs), where=pairs > 0)
        even = uneven.mean(axis=1) < min(0.43, 0.5 - 0.8 / math.sqrt(self.rows))  # by chance it is 1/2
        return even & (even.sum() >= max(2, self.count / 50))  # a few are so by chance

    @cached_property
    def discrete(self) -> Flags:
        return np.count_nonzero(np.diff(np.sort(self.values, axis=1), axis=1), axis=1) < 10

    def ties(self, columns: Ints) -> Floats:
        """How far each of these columns and each column follow each other, or zero if chance explains it."""
        strength = np.square(self.normal[columns] @ self.normal.T)
        strength += np.maximum(
            np.square(self.level[columns] @ self.spread.T), np.square(self.spread[columns] @ self.level.T)
        )
        size = self._independent_rows(self.normal[columns], self.normal)
        strength *= strength > 1 - np.exp(-2.9 * math.log(20 * self.count) / size)
        strength[np.arange(len(columns)), columns] = 0
        return strength

    def is_equal(self, column: int, to: int) -> bool:
        mine, its = self.values[[column, to]] / np.abs(self.values[[column, to]]).max()
        close = np.median(np.abs(mine - its)) < (1 - COPY) * np.median(np.abs(its - np.median(its)))
        return bool(close) and self._follows_closely(column, to)

    def is_copy(self, column: int, of: int, inputs: Ints) -> bool:
        """An input that all but decides a result differs from it in value, and follows no other input."""
        return self._follows_closely(column, of) and (
            self.is_equal(column, of) or self.ties(np.array([column]))[0, inputs].sum() > PLAUSIBLY
        )

    def _follows_closely(self, column: int, other: int) -> bool:
        is_sampled = self.stratified[column] or self.discrete[column]
        return not is_sampled and abs(self.level[column] @ self.level[other]) > COPY

    def function_of(self, column: int, pool: Ints, least: float = NEARLY) -> Fit | None:
        """The fit, if the column is computed from several of the pool."""
        pool = pool[pool != column]
        fit = self._stepwise(column, pool)
        if fit.share < least and 2 <= len(pool) < self.rows / 2:  # many drivers that each matter little
            fit = self._linear(column, pool)
        if fit.share < least or len(fit.drivers) < 2:
            return None
        alone = max(self._stepwise(column, np.array([j])).share for j in fit.drivers[:2])
        if fit.share - alone < max(0.4 * least * (1 - alone), 0.002):  # a mere partner
            return None
        parts = self.values[[column, *fit.drivers]] / np.abs(self.values[[column, *fit.drivers]]).max()
        if np.ptp(parts.sum(axis=0)) < 0.02 * np.ptp(parts[0]):  # fractions of a whole, as rounded
            return None
        exact = fit.share > EXACTLY and 1 - fit.share < 0.1 * (1 - alone)
        may_overlap = exact or bool(self.stratified[fit.drivers].all())
        return fit if self._add_up(column, fit.drivers, may_overlap) else None

    def _add_up(self, column: int, drivers: list[int], may_overlap: bool) -> bool:
        """Whether the drivers explain together what they do one by one, as independent ones do.

        Correlated inputs overlap, and explain less together. Calibrated inputs explain more, and so do
        a result and its second input when they are fitted to its first: a = (z - b) / 3.
        """
        x, y = self.normal[drivers], self.normal[column]
        singly = np.square(x @ y)
        together = float(np.linalg.lstsq(x.T, y)[0] @ (x @ y))
        size = float(self._independent_rows(y[None], x).min())
        if singly.sum() > 1.25 * together + 2.5 / math.sqrt(size) and not may_overlap:
            return False
        further = max(0.0, together - singly.max())  # beyond the main driver
        expected = singly.sum() - singly.max() - (len(drivers) - 2) / size
        return math.sqrt(max(expected, 0)) > 0.9 * math.sqrt(further) - 2 / math.sqrt(size)

    def _independent_rows(self, some: Floats, others: Floats) -> Floats:
        """For the correlation of each pair: the rows over Moulton's (1986) factor for clustered samples."""
        factor = np.ones((1, 1), np.float32)
        for sets in self._loops:
            members = (sets == np.unique(sets)[:, None]).astype(np.float32)
            sizes = members.sum(axis=1)
            by_chance = min(len(sizes) / self.rows, 0.99)
            first, second = (  # the correlation of rows within a set
                np.clip((np.square(each @ members.T) @ (1 / sizes) - by_chance) / (1 - by_chance), 0, 1)
                for each in (some, others)
            )
            factor = factor + (sizes @ sizes / self.rows - 1) * np.outer(first, second)
        return self.rows / factor

    def _linear(self, column: int, pool: Ints) -> Fit:
        x, y = self.normal[pool].T, self.normal[column]
        slopes = np.linalg.solve(x.T @ x + 1e-4 * np.eye(len(pool)), x.T @ y)
        size = float(self._independent_rows(y[None], x.T).min())
        left = float(np.square(y - x @ slopes).sum()) * size / max(size - 1.5 * len(pool), 1e-9)
        order = np.argsort(-np.abs(slopes))
        return Fit(1 - left, pool[order[np.square(slopes[order]) > 4 * left / size]].tolist())

    def _stepwise(self, column: int, pool: Ints) -> Fit:
        """Forward selection among three terms of every column, and more of those that have entered."""
        residual = self.normal[column].copy()
        chosen = extra = np.empty((0, self.rows), np.float32)
        drivers: list[int] = []
        if len(pool) > _MOST_OFFERED:
            follows = (np.square(self.level @ residual) + np.square(self.spread @ residual))[pool]
            pool = pool[np.argsort(-follows, kind="stable")[:_MOST_OFFERED]]
        terms = np.vstack([self.level[pool], self.spread[pool], self.wave[pool]])
        size = float(self.rows)
        while len(pool) and len(chosen) < min(_MOST_TERMS, size // 4) and residual @ residual > 0.001:
            offers = []
            for choice in (terms, extra):  # a term must repay the choice that it was picked from
                if len(choice):
                    best = int(np.argmax(np.abs(choice @ residual)))
                    term = _standard(choice[best] - (chosen @ choice[best]) @ chosen)
                    left = max(1e-9, 1 - float(term @ residual) ** 2 / float(residual @ residual))
                    rows = self._independent_rows(term[None], _standard(residual[None])).item()
                    worth = -(rows - len(chosen) - 1) * math.log(left) - 2 * math.log(10 * len(choice))
                    offers.append((worth, best if choice is terms else None, term))
            worth, entering, term = max(offers, key=lambda offer: offer[0])
            if worth < 0:
                break
            residual -= (term @ residual) * term
            chosen = np.vstack([chosen, term])
            if entering is not None and (driver := int(pool[entering % len(pool)])) not in drivers:
                fitted = self.normal[column] - residual
                extra = np.vstack([extra, self._further_terms(driver, drivers[:6], fitted)])
                if not drivers:  # an input may matter only where the main one lets it
                    terms = np.vstack([terms, _standard(self.level[pool] * self.level[driver])])
                drivers.append(driver)
            extra = _standard(extra - (extra @ chosen.T) @ chosen)
        return Fit(1 - float(residual @ residual) * size / (size - 2 * len(chosen)), drivers)

    def _further_terms(self, new: int, drivers: list[int], fitted: Floats) -> Floats:
        level, spread, normal = self.level[new], self.spread[new], self.normal[new]
        partners = np.vstack([self.level[drivers], fitted])
        return _standard(
            np.vstack([normal, normal**2, level * spread, spread**2, level * partners, spread * partners])
        )


def _standard(rows: Floats) -> Floats:
    """Each row centred and of unit length, or zero."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=-1, keepdims=True)
    return centred * np.where(lengths > 1e-6, 1 / np.maximum(lengths, 1e-6), 0).astype(rows.dtype)
