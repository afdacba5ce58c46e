"""Stepwise selection of inputs: Efroymson (1960), with levels that allow for the number of candidates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.least_squares import broadly_based, f_test
from sa_desktop.estimators.terms import Terms

EXACT = 1e-12  # an unexplained share at which nothing is left to find


@dataclass(frozen=True)
class Rules:
    """`entry` and `exit` are p values of a single test. Weights count the rows down by `weighting`."""

    entry: float
    exit: float
    most: int = 60
    weighting: float = 1.0


@dataclass(frozen=True)
class Step:
    input: int
    entered: bool
    p: float
    r2: float


class Selection:
    """A model that holds some of the inputs, and knows what each would add to it or take from it."""

    def __init__(self, terms: Terms, y: Floats, sets: Sets) -> None:
        self.terms, self.y, self.sets = terms, y, sets
        self.chosen: list[int] = []
        self.steps: list[Step] = []
        self._with_y = terms.z.T @ y
        self._with_term: dict[int, Floats] = {}
        self._blocks = {j: self._gram(terms.owned[j]) for j in np.flatnonzero(terms.counts > 1)}
        self._refit()

    def search(self, rules: Rules, among: Flags | None = None, progress: Progress = SILENT) -> "Selection":
        open_ = np.ones(self.terms.inputs, bool) if among is None else among.copy()
        while len(self.chosen) < rules.most and len(self.steps) < 3 * rules.most and self.left > EXACT:
            progress(len(self.steps) / (len(self.steps) + 10), "Choosing inputs")
            p = self.p_values(rules.weighting)
            inside = np.isin(np.arange(len(p)), self.chosen)
            if (leaving := np.flatnonzero(inside & (p > rules.exit))).size:
                self._move(int(leaving[np.argmax(p[leaving])]), p)
                continue
            passing = np.flatnonzero(open_ & ~inside & (p < rules.entry))
            in_turn = passing[np.lexsort((-self.change[passing], p[passing]))]
            if (best := next((j for j in in_turn if self._convincing(j, rules.entry)), None)) is None:
                break
            self._move(int(best), p)
        while self.left <= EXACT and (idle := [j for j in self.chosen if self.change[j] < EXACT]):
            self._move(idle[0], np.ones(self.terms.inputs))
        return self

    def p_values(self, weighting: float = 1.0) -> Floats:
        """Of each input, in the model that has it and the chosen ones."""
        counts = self.terms.counts
        freedom = len(self.y) / weighting - len(self.columns) - 1 - counts * self._outside
        f = self.change / np.maximum(counts, 1) * freedom / self._left_with
        if self.sets.outer.any():
            effect, between = self._between_sets(self._left_with / np.maximum(freedom, 1))
            f = np.where(self.sets.outer, f / effect, f)
            freedom = np.where(self.sets.outer, np.minimum(between, freedom), freedom)
        return np.where(freedom >= 2, f_test(f, counts, freedom), 1.0)

    @property
    def partial(self) -> Floats:
        """Each input's partial correlation, given the chosen ones; unsigned for several terms."""
        size = np.sqrt(self.change / (self.change + self._left_with))
        return np.where(self.terms.counts == 1, np.copysign(size, self._slope[self.terms.first]), size)

    @property
    def _outside(self) -> Flags:
        return ~np.isin(np.arange(self.terms.inputs), self.chosen)

    @property
    def _left_with(self) -> Floats:
        return np.maximum(self.left - self.change * self._outside, EXACT / 100)

    @cached_property
    def _by_set(self) -> tuple[Floats, Floats]:
        return self.sets.totals(self.terms.z), self.sets.between(self.terms.z)

    def _between_sets(self, residual_variance: Floats) -> tuple[Floats, Floats]:
        """The design effect and the degrees of freedom between the sets, in the model with each input."""
        (z, between), first = self._by_set, self.terms.first
        residuals = self.sets.totals(self.y) - z @ self.beta
        added = np.add.reduceat((z - z[:, self.columns] @ self._through) * self._entering, first, axis=1)
        spent = between[self.columns].sum() + np.add.reduceat(between, first) * self._outside
        totals = residuals[:, None] - added * self._outside
        return self.sets.design_effect(totals, spent, residual_variance), self.sets.freedom(spent)

    def _convincing(self, j: int, level: float) -> bool:
        if j in self._blocks:
            return True
        k, inside = self.terms.first[j], self.terms.z[:, self.columns]
        apart = self.terms.z[:, k] - inside @ self._through[:, k]
        return broadly_based(self.terms.z[:, k], apart, self.y - inside @ self.beta[self.columns], level)

    def _move(self, j: int, p: Floats) -> None:
        entering = j not in self.chosen
        self.chosen = [*self.chosen, j] if entering else [k for k in self.chosen if k != j]
        self._refit()
        self.steps.append(Step(j, entering, float(p[j]), 1 - self.left))

    def _gram(self, own: Ints) -> Floats:
        return self.terms.z[:, own].T @ self.terms.z[:, own]

    def _refit(self) -> None:
        terms = self.terms
        self.columns = columns = np.array([k for j in self.chosen for k in terms.owned[j]], int)
        for k in set(columns) - self._with_term.keys():
            self._with_term[k] = terms.z.T @ terms.z[:, k]
        cross = np.array([self._with_term[k] for k in columns]).reshape(len(columns), terms.z.shape[1])
        inverse = np.linalg.inv(cross[:, columns] + 1e-15 * np.eye(len(columns)))
        self._through = through = inverse @ cross
        self.beta = np.zeros(cross.shape[1])
        self.beta[columns] = inverse @ self._with_y[columns]
        self.left = max(float(self.y @ self.y - self.beta @ self._with_y), 0.0)

        self._slope = self._with_y - self.beta[columns] @ cross
        apart = 1 - (cross * through).sum(axis=0)
        change = np.where(apart > 1e-9, self._slope**2 / np.maximum(apart, 1e-9), 0)
        self._entering = np.where(apart > 1e-9, self._slope / np.maximum(apart, 1e-9), 0)  # its coefficient
        change[columns] = self.beta[columns] ** 2 / np.diag(inverse)
        self._slope[columns] = self.beta[columns]
        self.change = change[terms.first]  # of the unexplained share, if the input entered or left
        for j, gram in self._blocks.items():
            own = terms.owned[j]
            if j in self.chosen:
                places = np.flatnonzero(np.isin(columns, own))
                block = inverse[np.ix_(places, places)]
            else:
                block = gram - cross[:, own].T @ through[:, own]
            sizes, axes = np.linalg.eigh(block)
            axes, sizes = axes[:, sizes > 1e-9], sizes[sizes > 1e-9]
            self.change[j] = ((self._slope[own] @ axes) ** 2 / sizes).sum()
            self._entering[own] = axes @ (self._slope[own] @ axes / sizes)
