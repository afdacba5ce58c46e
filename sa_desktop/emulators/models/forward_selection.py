"""Forward selection by orthogonal least squares (Chen, Billings and Luo, 1989), then backward elimination.

They stop at a set share of the variance. Here each term must repay a cost of its own, which grows where its
jackknife variance (MacKinnon and White, 1985) or clustered rows make its gain less sure than it looks.
"""

import numpy as np
from scipy.linalg import solve_triangular

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.products import Term

EXACT = 1e-7  # a share of the variance that is not worth explaining
_FREEDOM_PER_CLUSTER_TERM = 4  # with few clusters a search has many candidates for each, and spends more
_LEAST_FREEDOM = 0.25  # of the clusters', so that an exact fit can still be reached
_DEPENDENT = 1e-6  # a candidate with less of its square outside the chosen terms adds nothing
_TIE = 1e-5  # gains that differ by less are equal
TERM_COST = 2  # of any term, before that of the search for it, as in Akaike's criterion
ROWS_PER_TERM = 3  # the degrees of freedom that a term uses up, as it was searched for (Friedman, 1991)
_WEAKEST = 0.02  # of a round's first gain: weaker terms wait for the next, whose candidates may be better
_LEAST_SLACK = 0.02  # of one less a row's leverage, so that an exactly fitted row has a finite left-out error


class ForwardSelection:
    """Costs are chi-squared values: a gain in the sum of squares over the residual variance."""

    def __init__(self, y: Floats, capacity: int, cluster: Ints | None = None) -> None:
        self.y, self.cluster = y, cluster
        self.capacity = capacity
        self.terms: list[Term] = [()]
        self.costs = [0.0]
        self.residual = y - y.mean()
        self._enough = EXACT * (self.residual @ self.residual)
        self._values = np.empty((capacity, len(y)))
        self._orthonormal = np.empty((capacity, len(y)))
        self._values[0], self._orthonormal[0] = 1, len(y) ** -0.5
        self._leverage = np.full(len(y), 1 / len(y))

    @property
    def values(self) -> Floats:
        return self._values[: len(self.terms)]

    @property
    def orthonormal(self) -> Floats:
        return self._orthonormal[: len(self.terms)]

    @property
    def finished(self) -> bool:
        return len(self.terms) == self.capacity or self.residual @ self.residual <= self._enough

    @property
    def noise(self) -> float:
        return self._noise(self.residual @ self.residual, len(self.terms))

    def parents(self, count: int) -> list[Term]:
        """What new terms may be built on: the constant, the strongest terms, and those less one factor."""
        strongest = [self.terms[t] for t in np.argsort(-np.abs(self.orthonormal @ self.y))[:count]]
        return [(), *strongest, *(term[:f] + term[f + 1 :] for term in strongest for f in range(len(term)))]

    def admit(
        self, terms: list[Term], values: Floats, costs: Floats, most_inflation: Floats, most: int
    ) -> int:
        """Takes the candidates that pay, best first.

        The cost of one that rests on a few rows is inflated, by a factor of at most `most_inflation`.
        """
        outside = values - (values @ self.orthonormal.T) @ self.orthonormal
        least = _DEPENDENT * np.einsum("ij,ij->i", values, values) + 1e-300
        costs = costs.copy()
        inflated = most_inflation > 1
        costs[inflated] *= np.minimum(self._jackknife_inflation(outside[inflated]), most_inflation[inflated])
        if self.cluster is not None:
            costs *= self._design_effect(outside, self.cluster)
        gram, reach = outside @ outside.T, outside @ self.residual
        norms, squares = gram.diagonal().copy(), self.residual @ self.residual
        lower = np.zeros((min(most, self.capacity - len(self.terms)), len(terms)))
        taken: list[int] = []
        first = 0.0
        for step in range(len(lower)):
            gains = np.where(norms > least, reach**2 / np.maximum(norms, least), 0)
            margins = gains - costs * self._noise(squares - gains, len(self.terms) + step + 1)
            # The levels of a category often tie. Were rounding to choose, processors would disagree.
            tied = np.flatnonzero(margins >= margins.max() - _TIE * gains[margins.argmax()])
            best = min(tied.tolist(), key=terms.__getitem__)
            first = first or gains[best]
            if margins[best] <= 0 or gains[best] < _WEAKEST * first or squares <= self._enough:
                break
            lower[step] = (gram[best] - lower[:step, best] @ lower[:step]) / np.sqrt(norms[best])
            reach = reach - lower[step] * reach[best] / np.sqrt(norms[best])
            norms -= lower[step] ** 2
            squares -= gains[best]
            taken.append(best)
        if taken:
            added = np.linalg.inv(lower[: len(taken), taken].T) @ outside[taken]
            rows = slice(len(self.terms), len(self.terms) + len(taken))
            self._values[rows], self._orthonormal[rows] = values[taken], added
            self.residual = self.residual - (added @ self.residual) @ added
            self._leverage += np.einsum("ij,ij->j", added, added)
            self.terms += [terms[t] for t in taken]
            self.costs += costs[taken].tolist()
        return len(taken)

    def pruned(self) -> tuple[Ints, Floats]:
        """The terms worth keeping, and their coefficients.

        The search is cut where its leave-one-out error was least, and terms that later ones have
        made needless are then taken out, one at a time.
        """
        reach = self.orthonormal @ self.y
        residuals = self.y - np.cumsum(reach[:, None] * self.orthonormal, axis=0)
        left_out = residuals / np.maximum(1 - np.cumsum(self.orthonormal**2, axis=0), _LEAST_SLACK)
        errors = np.einsum("ij,ij->i", left_out, left_out)
        if self.cluster is not None:  # what a cluster's rows share is left out with the whole cluster
            shared, reaches = (self._by_cluster(self.cluster, rows) for rows in (residuals, self.orthonormal))
            slack = np.maximum(1 - np.cumsum(reaches**2, axis=0), _LEAST_SLACK)
            errors += (shared**2 * (1 / slack**2 - 1)).sum(axis=1)
        count = int(errors.argmin()) + 1
        root = solve_triangular(self.orthonormal[:count] @ self.values[:count].T, np.eye(count))
        inverse, coefficients = root @ root.T, root @ reach[:count]
        costs = np.array(self.costs[:count]) * self._noise(residuals[count - 1] @ residuals[count - 1], count)
        kept = np.ones(count, bool)
        while len(open_ := np.flatnonzero(kept)[1:]):
            worth = coefficients[open_] ** 2 / inverse.diagonal()[open_] / costs[open_]
            if worth.min() > 1:
                break
            worst = open_[worth.argmin()]
            lean = inverse[worst] / inverse[worst, worst]
            coefficients = coefficients - lean * coefficients[worst]
            inverse = inverse - np.outer(lean, inverse[worst])
            kept[worst] = False
        return np.flatnonzero(kept), coefficients[kept]

    @staticmethod
    def _by_cluster(cluster: Ints, rows: Floats) -> Floats:
        """Each row's component along the mean of each cluster."""
        sizes = np.maximum(np.bincount(cluster), 1)
        return np.array([np.bincount(cluster, row) for row in rows]) / np.sqrt(sizes)

    def _noise(self, squares: Floats | float, terms: int) -> float:
        return np.maximum(squares, self._enough) / max(len(self.y) - ROWS_PER_TERM * terms, 1)

    def _design_effect(self, outside: Floats, cluster: Ints) -> Floats:
        """How many times clustered rows inflate the variance of each coefficient (Moulton, 1986)."""
        sizes, order = np.bincount(cluster), np.argsort(cluster, kind="stable")
        sizes, norms = sizes[sizes > 0], np.einsum("ij,ij->i", outside, outside) + 1e-300
        after = self.residual - outside * (outside @ self.residual / norms)[:, None]

        def alike(values: Floats) -> Floats:
            """The intraclass correlation, times the other rows of a cluster."""
            sums = np.add.reduceat(values[:, order], np.cumsum(sizes) - sizes, axis=1)
            return (sums**2).sum(axis=1) / ((values**2).sum(axis=1) + 1e-300) - 1

        others = max((sizes**2).sum() / sizes.sum() - 1, 1e-9)
        spent = (self._by_cluster(cluster, self.orthonormal) ** 2).sum()  # degrees of freedom, as in `_noise`
        left = max(1 - _FREEDOM_PER_CLUSTER_TERM * (spent + 1) / len(sizes), _LEAST_FREEDOM)
        return 1 + np.maximum(alike(outside), 0) * np.maximum(alike(after), 0) / others / left

    def _jackknife_inflation(self, outside: Floats) -> Floats:
        """How many times the jackknife variance of each coefficient exceeds the textbook one."""
        norms = np.einsum("ij,ij->i", outside, outside)[:, None] + 1e-300
        after = self.residual - outside * ((outside @ self.residual)[:, None] / norms)
        shares = outside**2 / norms
        left_out = after / np.maximum(1 - self._leverage - shares, _LEAST_SLACK)
        textbook = self._noise(np.einsum("ij,ij->i", after, after), len(self.terms) + 1)
        return np.maximum(np.einsum("ij,ij->i", shares, left_out**2) / textbook, 1)
