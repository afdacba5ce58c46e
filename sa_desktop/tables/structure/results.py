"""Finding results that were left among the inputs.

Inputs are drawn independently, or in correlated sets. A result gives itself away by being nearly a
function of two or more columns that are independent of each other, which no member of such a set is.
"""

import math
from statistics import NormalDist

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.sample import Sample
from sa_desktop.designs.recognition import recognize
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.structure.dependent_inputs import centred_ranks, thinned
from sa_desktop.tables.vocabulary import RESULT_NAME, RESULT_WORD
from sa_desktop.tables.wording import quoted

NEARLY = 0.7  # the share of a column's variance in rank that makes it a function of others
PLAUSIBLY = 0.35  # enough for a column that stands beside a result, or that all but equals one
_MOST_ROWS = 500
_MOST_TERMS = 30
_MOST_FITS = 150
_MOST_OFFERED = 600  # inputs to one fit
_MOST_PLANNED = 500_000  # cells; a larger plan has base points enough

Fit = tuple[float, list[int]]  # the share of a column that is explained, and the columns that explain it


def results_among(dataset: Dataset) -> dict[str, str]:
    """The inputs that seem to be results, each with its main drivers, in words."""
    names, values = _varied(dataset)
    if len(names) < 3:
        return {}
    table = _Table(values)
    known = np.array([dataset.roles[name] == "response" for name in names])
    free = table.independent(known)
    fits = table.fits(free, np.flatnonzero(~free & ~known))
    odds = _odds(names, values, known)
    for _ in range(3):
        swaps = {fit[1][0]: j for j, fit in fits.items() if table.reversal(j, fit, free, odds) > 0}
        if not swaps:
            break
        free[list(swaps)], free[list(swaps.values())] = False, True
        fits = table.fits(free, np.flatnonzero(~free & ~known))
    found = _with_neighbours(table, fits, ~free & ~known, known)
    if found.any() and dataset.row_count * len(names) <= _MOST_PLANNED:
        found &= ~_planned(dataset, names, ~found & ~known, found)

    def in_words(column: int) -> str:
        if not (fit := fits.get(column)) or not fit[1]:
            return "other columns"
        drivers = [names[j] for j in fit[1]]
        unsure = table.reversal(column, fit, free, odds) > -2
        return quoted(drivers, 3) + (f" (or else “{drivers[0]}” is the result)" if unsure else "")

    return {names[j]: in_words(j) for j in np.flatnonzero(found).tolist()}


def _planned(dataset: Dataset, names: list[str], inputs: Flags, suspects: Flags) -> Flags:
    """The suspects that belong to a sampling plan, whose few base points tie the inputs by chance."""

    def is_plan(positions: Ints) -> bool:
        columns = tuple(dataset.column(names[j]) for j in positions)
        return recognize(Sample(columns, dataset.column(names[0]), dataset.rows, dataset.ids)) is not None

    sure = np.flatnonzero(inputs)
    if not is_plan(sure):
        return np.zeros(len(names), bool)
    return np.array([suspect and is_plan(np.append(sure, j)) for j, suspect in enumerate(suspects)])


def _with_neighbours(table: "_Table", fits: dict[int, Fit], dependent: Flags, known: Flags) -> Flags:
    """The near functions, and on less evidence their neighbours: exports keep results together."""
    shares, many = np.zeros(table.count), np.zeros(table.count, bool)
    for j, fit in fits.items():
        shares[j], many[j] = fit[0] * table.needs_several(j, fit), len(fit[1]) > 3
    found = shares >= NEARLY
    while True:
        beside = np.convolve(found | known, [1, 0, 1], "same")
        likely = (shares >= PLAUSIBLY) & ((beside > 0) | table.twins(found | known))
        likely |= dependent & ((beside == 2) | ((beside == 1) & (many | table.twins(found))))
        if not (likely & ~found).any():
            return found
        found |= likely


def _varied(dataset: Dataset) -> tuple[list[str], Floats]:
    """A row of values for each input and response that varies enough to tell, in the file's order."""
    rows = dataset.rows[thinned(len(dataset.rows), _MOST_ROWS)]
    derived = {each.name for each in dataset.derived}
    names = [c.name for c in dataset.columns if dataset.roles[c.name] in ("input", "response")]
    names = [name for name in names if name not in derived]
    if len(rows) < 20 or not names:
        return [], np.empty((0, 0))
    values = np.array([dataset.column(name).values[rows] for name in names])
    lacking = np.array([dataset.failed(name)[rows] for name in names])
    kept = lacking.mean(axis=1) < 0.5
    if (whole := ~lacking[kept].any(axis=0)).mean() > 0.6:
        values, lacking = values[:, whole], lacking[:, whole]
    distinct = list({run.tobytes(): row for row, run in enumerate(np.ascontiguousarray(values.T))}.values())
    if 20 <= len(distinct) < values.shape[1]:  # a repeated run is no further evidence
        values, lacking = values[:, distinct], lacking[:, distinct]
    for j in np.flatnonzero(lacking.any(axis=1) & kept):
        values[j, lacking[j]] = np.median(values[j, ~lacking[j]])
    usual = np.sort(values[:, :21], axis=1)[:, [min(10, values.shape[1] // 2)]]
    kept &= (values != usual).sum(axis=1) >= 10
    return [name for name, keep in zip(names, kept, strict=True) if keep], values[kept]


def _odds(names: list[str], values: Floats, known: Flags) -> Floats:
    """Rough log odds that each column is a result, from its name, its place and its distribution."""
    odds = 4.0 * np.array([bool(RESULT_NAME.fullmatch(name) or RESULT_WORD.search(name)) for name in names])
    odds += np.convolve(known, [1, 0, 1], "same") + np.linspace(0, 1.5, len(names))
    some = np.sort(values[:, :100], axis=1)
    with np.errstate(all="ignore"):
        astray = np.abs(
            (some - some[:, :1]) / np.ptp(some, axis=1)[:, None] - np.linspace(0, 1, some.shape[1])
        )
    uniform = astray.max(axis=1) < 1.2 / math.sqrt(some.shape[1])
    few_levels = np.count_nonzero(np.diff(some, axis=1), axis=1) < 8
    odds[[0, -1]] += 1
    return odds - 2 * uniform - 4 * few_levels - 8 * _stratified(values)


def _stratified(values: Floats) -> Flags:
    """Whether each row's values are more evenly spaced than chance has them, as in a Latin hypercube."""
    gaps = np.diff(np.sort(values / 4, axis=1), axis=1)
    pairs = gaps[:, 1:] + gaps[:, :-1]
    uneven = np.divide(np.abs(np.diff(gaps, axis=1)), pairs, out=np.ones_like(pairs), where=pairs > 0)
    return uneven.mean(axis=1) < min(0.43, 0.5 - 0.8 / math.sqrt(values.shape[1]))  # by chance it is 1/2


def _standard(rows: Floats) -> Floats:
    """Each row centred and of unit length, or zero."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=-1, keepdims=True)
    return centred * np.where(lengths > 1e-6, 1 / np.maximum(lengths, 1e-6), 0).astype(rows.dtype)


class _Table:
    """Columns as ranks, so that no scale or outlier matters."""

    def __init__(self, values: Floats) -> None:
        self.count, self.rows = values.shape
        ranks = centred_ranks(values.T, np.full(self.rows, 1 / self.rows))
        self.level = level = _standard(ranks)
        self.spread = _standard(level**2 - (level**2 * level).sum(axis=1, keepdims=True) * level)
        scores = [NormalDist().inv_cdf((i + 0.5) / self.rows) for i in range(self.rows)]
        self.normal = _standard(np.array(scores, np.float32)[((ranks + 0.5) * self.rows).astype(int)])
        self.correlation = self.normal @ self.normal.T
        self.follows = level @ self.spread.T  # how far each row's column follows each other, or its square
        for row, straight in zip(self.follows, self.correlation, strict=True):
            row[:] = row * row + straight * straight
        np.fill_diagonal(self.follows, 0)
        self.terms = np.concatenate([level, self.spread, _standard(np.cos(4 * np.pi * ranks))])
        self._reverse_fits: dict[int, Fit] = {}

    def independent(self, known: Flags) -> Flags:
        """As many columns as can be found that do not depend on each other: the presumed inputs."""
        beyond_chance = 1 - math.exp(-2.6 * math.log(20 * self.count) / self.rows)
        linked = self.follows > beyond_chance
        linked[np.nonzero(linked)[::-1]] = True
        linked[:, known] = False
        free = ~linked.any(axis=1) & ~known
        others = np.flatnonzero(~free & ~known)
        burden = ((self.follows[others] + 1) * linked[others]).sum(axis=1)
        for j in others[np.argsort(burden, kind="stable")]:
            ties = np.flatnonzero(linked[j] & free)  # one faint tie may be chance after all
            strength = np.maximum(self.follows[j, ties], self.follows[ties, j]).sum()
            free[j] = len(ties) <= 1 and strength < min(0.2, 1.6 * beyond_chance)
        return free

    def fits(self, free: Flags, candidates: Ints) -> dict[int, Fit]:
        inputs = np.flatnonzero(free)
        order = np.argsort(-self.follows[np.ix_(candidates, inputs)].sum(axis=1), kind="stable")
        return {int(j): self._fit(j, inputs) for j in candidates[order][:_MOST_FITS]}

    def reversal(self, column: int, fit: Fit, free: Flags, odds: Floats) -> float:
        """The log odds that the main driver is the result, and this column its input.

        Where z = 3a + b, it is as true that a = (z - b) / 3. Only z depends on b, though.
        """
        if not fit[1]:
            return -math.inf
        main, *rest = fit[1]
        if not rest or fit[0] < NEARLY:
            inputs = free.copy()
            inputs[[main, column]] = False, True
            if main not in self._reverse_fits:
                self._reverse_fits[main] = self._fit(main, np.flatnonzero(inputs))
            share, drivers = self._reverse_fits[main]
            if share > fit[0] + 0.1 and column in drivers and self.needs_several(main, (share, drivers)):
                rest = [j for j in dict.fromkeys(rest + drivers) if j != column]
        if not rest:
            return -math.inf
        wave = self.terms[2 * self.count + np.array(rest)]
        main_follows, column_follows = (
            self.follows[j, rest].sum() + np.square(wave @ self.level[j]).sum() for j in (main, column)
        )
        evidence = self.rows / 2 * (main_follows - column_follows)
        return float(evidence + odds[main] - odds[column])

    def twins(self, of: Flags) -> Flags:
        return np.abs(self.correlation[of]).max(axis=0, initial=0) > 0.95

    def needs_several(self, column: int, fit: Fit) -> bool:
        """Whether further drivers explain much of what the first leaves, unlike for a mere partner."""
        share, drivers = fit
        if len(drivers) < 2:
            return False
        alone = max(self._fit(column, np.array([j]))[0] for j in drivers[:2])
        return share - alone > max(0.3 * (1 - alone), 0.002)

    def _fit(self, column: int, inputs: Ints) -> Fit:
        """Greedy regression on three terms of every input, and on more of those that have entered."""
        rows, residual = self.rows, self.normal[column].copy()
        chosen = extra = np.empty((0, rows), np.float32)
        drivers: list[int] = []
        if len(inputs) > _MOST_OFFERED:
            inputs = inputs[np.argsort(-self.follows[column, inputs], kind="stable")[:_MOST_OFFERED]]
        terms = self.terms[np.concatenate([inputs + self.count * kind for kind in range(3)])]
        while len(inputs) and len(chosen) < min(_MOST_TERMS, rows // 4) and residual @ residual > 0.001:
            offers = []
            for pool in (terms, extra):  # a term must repay the choice that it was picked from
                if len(pool):
                    best = int(np.argmax(np.abs(pool @ residual)))
                    term = _standard(pool[best] - (chosen @ pool[best]) @ chosen)
                    left = max(1e-9, 1 - float(term @ residual) ** 2 / float(residual @ residual))
                    worth = -(rows - len(chosen) - 1) * math.log(left) - 2 * math.log(10 * len(pool))
                    offers.append((worth, best if pool is terms else None, term))
            worth, entering, term = max(offers, key=lambda offer: offer[0])
            if worth < 0:
                break
            residual -= (term @ residual) * term
            chosen = np.vstack([chosen, term])
            if entering is not None and (driver := int(inputs[entering % len(inputs)])) not in drivers:
                extra = np.vstack(
                    [extra, self._further_terms(driver, drivers[:6], self.normal[column] - residual)]
                )
                if not drivers:  # an input may matter only where the main one lets it
                    terms = np.vstack([terms, _standard(self.level[inputs] * self.level[driver])])
                drivers.append(driver)
            extra = _standard(extra - (extra @ chosen.T) @ chosen)
        return 1 - float(residual @ residual) * rows / (rows - 2 * len(chosen)), drivers

    def _further_terms(self, new: int, drivers: list[int], fitted: Floats) -> Floats:
        level, spread, normal = self.level[new], self.spread[new], self.normal[new]
        partners = np.vstack([self.level[drivers], fitted])
        return _standard(
            np.vstack([normal, normal**2, level * spread, spread**2, level * partners, spread * partners])
        )
