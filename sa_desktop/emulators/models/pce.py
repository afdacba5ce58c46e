"""Sparse polynomial chaos (Blatman and Sudret, 2010), which also finds the inputs that matter among hundreds.

As in their method, terms are added stepwise, pruned, and judged by leave-one-out error. They try every term
of the next degree and keep it for a fixed gain in R². Here candidates are the strongest terms times one more
factor, and a new input costs 2 ln p among p inputs: the risk inflation criterion (Foster and George, 1994).
"""

import math
from collections.abc import Iterator

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.forward_selection import ROWS_PER_TERM, TERM_COST, ForwardSelection
from sa_desktop.emulators.models.polynomials import HIGHEST_DEGREE
from sa_desktop.emulators.models.products import Products, Term
from sa_desktop.emulators.models.training import Training

QUICK_TERMS = 80  # for a search that only looks for the inputs, or gives a first view
_PARENTS = 40  # the strongest terms, which may take another factor
_OPEN_PARENTS = 12  # those that may take it from an input not yet in use
_SHORTLIST = 90  # candidates that go from the rough scores to exact selection, whose cost is their square
_NEW_TERMS = 40  # the best rough scores kept of each kind: a new input alone, with a partner, or a new pair
_PARTNER_DEGREE = 2  # the highest at which a new input joins a product: a line or a U shape
_TERMS_PER_ROUND = 12  # and half as many again as are in: few at first, while the candidates are poor
_PAIR_WORK, _PAIR_ROWS = 2 * 10**9, 500  # multiplications for the scan of all pairs, and its fewest rows
_NORMAL_KURTOSIS = 3


class StepwiseChaos:
    """For at most `terms` terms, each of at most `order` inputs. It can be taken further at any time.

    A `wary` search asks more of a new input whose term rests on a few rows.
    """

    def __init__(
        self,
        training: Training,
        y: Floats,
        terms: int = 250,
        degree: int = HIGHEST_DEGREE,
        order: int = 5,
        wary: bool = True,
    ) -> None:
        self.training, self.degree, self.order = training, degree, order
        self.selection = ForwardSelection(
            y[: len(training)], max(2, min(terms, len(training) // ROWS_PER_TERM)), training.cluster
        )
        self.wary = wary
        self.scan = training.scan[:degree]
        self.entry = 2 * math.log(self.scan.shape[1]) + TERM_COST  # the cost of a new input
        self.tables: dict[int, Floats] = {}
        self.active: set[int] = set()
        self.paired = self.stalled = False

    def run(self, patience: float = math.inf) -> Products:
        """Stops early after `patience` rounds in a row that bring in no new input."""
        idle = 0
        while not (self.selection.finished or self.stalled or idle >= patience):
            self.training.tick()
            before = len(self.active)
            self.stalled = not self._step(self._extensions())
            idle = 0 if len(self.active) > before else idle + 1
            if (self.stalled or idle >= patience) and self._step(self._pairs()):
                self.stalled, idle = False, 0
        kept, coefficients = self.selection.pruned()
        return Products.of([self.selection.terms[t] for t in kept], coefficients, self.training.polynomials)

    def _step(self, candidates: Iterator[tuple[float, Term]]) -> bool:
        """Offers the most promising of these scored candidates; whether any was taken."""
        known = set(self.selection.terms)
        ranked = sorted(candidates, reverse=True)
        terms = list(dict.fromkeys(term for _, term in ranked if term not in known))[:_SHORTLIST]
        if not terms:
            return False
        new = np.array([sum(column not in self.active for column, _ in term) for term in terms])
        single = np.array([len(term) == 1 for term in terms]) & (new > 0) & self.wary
        costs = self._costs(terms) + new * self.entry
        values, most_inflation = self._values(terms), np.where((new > 0) & self.wary, np.inf, 1)
        # However wild the residual, a short-tailed polynomial of an inert input scores as a normal one does.
        squares = values[single] ** 2
        most_inflation[single] = (squares**2).mean(axis=1) / (
            _NORMAL_KURTOSIS * squares.mean(axis=1) ** 2 + 1e-100
        )
        taken = self.selection.admit(terms, values, costs, most_inflation, _TERMS_PER_ROUND + len(known) // 2)
        self.active = {column for term in self.selection.terms for column, _ in term}
        return taken > 0

    def _extensions(self) -> Iterator[tuple[float, Term]]:
        """Each strong term, or such a term less one factor, times a polynomial of another input."""
        parents = self._parents()
        values = self._values(parents).astype(np.float32)
        values /= np.sqrt(np.einsum("ij,ij->i", values, values) * self.selection.noise + 1e-30)[:, None]
        values *= self.selection.residual.astype(np.float32)
        everything = np.arange(self.scan.shape[1])
        yield from self._best(parents[:1], values[:1], self.scan, everything, self.entry, _NEW_TERMS)
        if self.active:
            leading = slice(1, _OPEN_PARENTS)
            yield from self._best(
                parents[leading],
                values[leading],
                self.scan[:_PARTNER_DEGREE],
                everything,
                self.entry,
                _NEW_TERMS,
            )
            active = np.array(sorted(self.active))
            tables = np.stack([self._table(column) for column in active], axis=1, dtype=np.float32)
            yield from self._best(parents, values, tables, active, 0, 2 * _SHORTLIST)

    def _pairs(self) -> Iterator[tuple[float, Term]]:
        """Products of two inputs that have no effect alone. Tried once, when all else has stalled."""
        if self.paired or self.order < 2 or self.scan.shape[1] < 2:
            return
        self.paired = True
        rows = slice(max(_PAIR_ROWS, _PAIR_WORK // self.scan.shape[1] ** 2))
        for degree, table in enumerate(self.scan[:_PARTNER_DEGREE, :, rows], 1):
            weighted = table * self.selection.residual[rows].astype(np.float32)
            scores = np.triu(weighted @ table.T, 1) ** 2
            for i, j in zip(*largest(scores, _NEW_TERMS), strict=True):
                if i < j:
                    yield scores[i, j], ((int(i), degree), (int(j), degree))

    def _best(
        self, parents: list[Term], weighted: Floats, tables: Floats, columns: Ints, entry: float, count: int
    ) -> Iterator[tuple[float, Term]]:
        scores = (tables.reshape(-1, tables.shape[2]) @ weighted.T).T.reshape(-1, *tables.shape[:2]) ** 2
        scores -= entry + 2 * np.log(np.arange(1, len(tables) + 1))[:, None]
        scores -= self._costs([(*parent, (0, 1)) for parent in parents])[:, None, None]
        held = np.array([(p, column) for p, parent in enumerate(parents) for column, _ in parent], int)
        rows, own = held.reshape(-1, 2).T
        scores[rows, :, np.searchsorted(columns, own)] = -np.inf
        p, d, c = largest(scores, count)
        found = zip(scores[p, d, c].tolist(), p.tolist(), columns[c].tolist(), d.tolist(), strict=True)
        for score, parent, column, degree in found:
            if score > -np.inf:
                yield score, tuple(sorted((*parents[parent], (column, degree + 1))))

    def _parents(self) -> list[Term]:
        linear = [((column, 1),) for column in sorted(self.active)[:_PARENTS]]
        parents = dict.fromkeys([*self.selection.parents(_PARENTS), *linear])
        return [term for term in parents if len(term) < self.order]

    def _costs(self, terms: list[Term]) -> Floats:
        """Higher degrees and more factors leave more terms to choose among, and so cost more."""
        degrees = np.array([math.prod([degree for _, degree in term]) for term in terms])
        partners = np.array([len(term) - 1 for term in terms])
        return TERM_COST + 2 * np.log(degrees) + partners * math.log(len(self.active) + 1)

    def _table(self, column: int) -> Floats:
        if column not in self.tables:
            columns = np.array([column])
            table = self.training.polynomials.table(columns, self.training.values(columns), self.degree)
            self.tables[column] = table[:, 0]
        return self.tables[column]

    def _values(self, terms: list[Term]) -> Floats:
        values = np.ones((len(terms), len(self.selection.y)))
        for row, term in zip(values, terms, strict=True):
            for column, degree in term:
                row *= (
                    self._table(column)[degree - 1]
                    if column in self.active
                    else self.scan[degree - 1, column]
                )
        return values


def largest(scores: Floats, count: int) -> tuple[Ints, ...]:
    """Where the highest scores are, in no order."""
    flat = scores.ravel()
    places = np.argpartition(flat, -count)[-count:] if count < len(flat) else np.arange(len(flat))
    return np.unravel_index(places, scores.shape)
