"""The measures of importance that particular emulators are known for."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.emulators.explanation import ChaosTerms
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.indices.entries import Entry
from sa_desktop.emulators.indices.intervals import shares_of
from sa_desktop.emulators.models.model import unmapped
from sa_desktop.emulators.models.products import Products
from sa_desktop.emulators.models.trees import Trees

_ROWS = 10_000  # as many as the splines were fitted to


def relative_influence(fit: Fit, used: Sequence[Entry]) -> Floats:
    """Friedman's (2001) share of the gain from all the trees' splits."""
    (trees,) = fit.model.models
    assert isinstance(trees, Trees)
    return shares_of(np.array([trees.gains[fit.problem.space.coordinates(e.inputs)].sum() for e in used]))


def loss_of_fit(fit: Fit, used: Sequence[Entry]) -> Floats:
    """The fall in R² when all of an entry's terms are taken out and the others are fitted again.

    Friedman (1991) measures that loss by generalized cross-validation; here it is on the fitted rows.
    """
    problem, model = fit.problem, unmapped(*fit.model.models)
    assert isinstance(model, Products)
    rows = np.flatnonzero(problem.point < _ROWS)
    root = np.sqrt(problem.weights[rows] / problem.weights[rows].sum())
    values = model.values(problem.z[rows]) * root
    gram, reach = values @ values.T, values @ (problem.y[rows] * root)

    def explained(without: Sequence[int]) -> float:
        kept = ~np.isin(model.term_columns, problem.space.coordinates(without)).any(axis=1)
        return float(reach[kept] @ np.linalg.lstsq(gram[np.ix_(kept, kept)], reach[kept])[0])

    return np.clip(explained(()) - np.array([explained(entry.inputs) for entry in used]), 0, 1)


def chaos_terms(fit: Fit) -> ChaosTerms | None:
    """The variance by term, where the only emulator tried was an expansion."""
    model, problem = fit.model.models[0], fit.problem
    if not (isinstance(model, Products) and model.basis is problem.polynomials):
        return None
    shares = max(fit.r2, 0) * shares_of(model.coefficients[1:] ** 2)
    order = np.argsort(-shares)
    numbers = model.terms[order + 1]
    columns, degrees = np.moveaxis(model.factors[numbers].astype(int), -1, 0)
    return ChaosTerms(problem.space.owner[columns], np.where(numbers >= 0, degrees, 0), shares[order])
