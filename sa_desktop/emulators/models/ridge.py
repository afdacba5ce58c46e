"""Bayesian ridge regression on every input, for responses to which many inputs each add a little.

There, no single term repays its cost in a sparse search, though together they explain nearly everything.
The penalties maximize the evidence (MacKay, 1992): one for all the terms of a degree, and one for each term
of the sparse expansion, which is fitted along with them.
"""

from functools import partial

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.products import Products, Term
from sa_desktop.emulators.models.training import Training

_MOST_COLUMNS = 1000  # the cost grows as their cube
_DEGREES = 3  # lines, parabolas and cubics
_PROMISING = 2  # times the mean score of inert inputs: a degree with more is tried out of turn
_UPDATES = 5  # of the penalties; they converge geometrically
EVIDENCE = 5.0  # the log Bayes factor for which a family is taken on: about 150 to 1
_NEEDLESS = 0.5  # the squared t value under which a term is left out
_LEAST_NOISE = 1e-9  # of the variance: keeps the evidence of an exact fit finite
_EXACT = 1e-6  # a residual variance that leaves nothing for small effects to explain
# A family's first prior variance, in units of the noise. The evidence can have a second peak near the
# larger, where the inputs nearly cancel, as calibrated ones do.
_START_SIGNALS = 4, 400


def fit_ridge(training: Training, y: Floats, sparse: Products, evidence: float = EVIDENCE) -> Products | None:
    """Adds a degree of every coordinate at a time, the most promising first, while each brings this evidence.

    None if the sparse expansion is better alone.
    """
    terms = [term for term in sparse.listed() if term]
    residual = y - sparse.predict(training.z[training.rows]) if terms else y - y.mean()
    if residual.var() < _EXACT:
        return None
    scores = (training.scan[:_DEGREES] @ residual.astype(np.float32)) ** 2
    family, values = np.zeros(len(terms), int), sparse.values(training.z[training.rows])[1:]
    ridge = partial(Ridge, y=y, design_effect=training.design_effect(residual))
    best = ridge(values, family)
    # A degree's promise is 1 by chance. Those with none are tried from the lowest, until one fails.
    promise = np.maximum(scores.mean(axis=1) / (residual @ residual), _PROMISING)
    for degree in (np.argsort(-promise, kind="stable") + 1).tolist():
        training.tick()
        columns = np.argsort(-scores[degree - 1], kind="stable")[:_MOST_COLUMNS]
        known = set(terms)
        new = [
            c for c in columns.tolist() if ((c, degree),) not in known and training.scan[degree - 1, c].any()
        ]
        wider = np.vstack([values, training.scan[degree - 1, new]]), np.append(family, [degree] * len(new))
        if not new or (tried := ridge(*wider)).evidence < best.evidence + evidence:
            if promise[degree - 1] > _PROMISING:
                continue
            break
        (values, family), best = wider, tried
        terms += [((column, degree),) for column in new]
    if not family.any():
        return None
    best.update()
    kept = np.flatnonzero(best.t_squared > _NEEDLESS)
    final = ridge(values[kept], family[kept], penalties=best.penalties[kept])
    chosen: list[Term] = [(), *(terms[t] for t in kept)]
    constant = y.mean() - final.coefficients @ values[kept].mean(axis=1)
    return Products.of(chosen, np.append(constant, final.coefficients), training.polynomials)


class Ridge:
    """`values` is terms by rows. Each term of family 0 has its own penalty; other families share one."""

    def __init__(
        self,
        values: Floats,
        family: Ints,
        y: Floats,
        penalties: Floats | None = None,
        design_effect: float = 1.0,
    ) -> None:
        from scipy.linalg import blas

        centred = (values - values.mean(axis=1, keepdims=True)) / design_effect**0.5
        y = (y - y.mean()) / design_effect**0.5
        self.gram = blas.dsyrk(1.0, centred.T, trans=1) if len(values) else np.empty((0, 0))
        self.reach, self.squares, self.rows = centred @ y, y @ y, len(y) / design_effect - 1
        self.group = np.where(family > 0, len(family) + family, np.arange(len(family)))
        if penalties is not None:
            self._solve(penalties)
            return
        weak, strong = (np.where(family > 0, len(family) / signal, 1.0) for signal in _START_SIGNALS)
        if not family.any() or self._solve(strong) > self._solve(weak):
            self._solve(strong)
        self.update()

    def update(self) -> None:
        for _ in range(_UPDATES):
            squares = np.bincount(self.group, self.coefficients**2 + 1e-30)
            variances = squares / (np.bincount(self.group, self.determined) + 1e-6)
            self._solve((self.noise / variances[self.group]).clip(1e-8, 1e8))

    def _solve(self, penalties: Floats) -> float:
        from scipy.linalg import lapack

        self.penalties = penalties
        root = np.empty((0, 0))
        if len(penalties):
            matrix = self.gram + np.diag(penalties + 1e-10 * self.gram.diagonal())
            root = lapack.dtrtri(lapack.dpotrf(matrix, overwrite_a=True, clean=True)[0], overwrite_c=True)[0]
        self.coefficients, variances = root @ (self.reach @ root), np.einsum("ij,ij->i", root, root)
        self.determined = (1 - penalties * variances).clip(0, 1)
        loss = max(self.squares - self.coefficients @ self.reach, _LEAST_NOISE * self.squares)
        errors = max(loss - penalties @ self.coefficients**2, _LEAST_NOISE * self.squares)
        self.noise = errors / max(self.rows - self.determined.sum(), 1)
        self.t_squared = self.coefficients**2 / variances / self.noise
        self.evidence = np.log(root.diagonal() * penalties**0.5).sum() - self.rows / 2 * np.log(loss)
        return float(self.evidence)
