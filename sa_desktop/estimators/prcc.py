"""Partial rank correlations (Helton et al., 2006) of many responses at once, such as those of a history.

Where the rows are too few to allow for every input, only those that stepwise selection chose are allowed for.
"""

from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.least_squares import LeastSquares, f_test, holm, partial_correlations, unexplained
from sa_desktop.estimators.selection import Rules, Selection
from sa_desktop.estimators.terms import linear_terms, ranked, standardized

LEVEL = 0.05


@dataclass(frozen=True)
class PartialCorrelations:
    """Responses by inputs. Where `screened`, each is given only the inputs that stepwise selection chose."""

    prcc: Floats
    significant: Flags
    r2: Floats  # of each rank regression, adjusted for its number of terms
    screened: bool


def prcc(sample: Sample, responses: Floats, progress: Progress = SILENT) -> PartialCorrelations:
    """`responses` has a row for each row in use. A column that is constant or has gaps gets NaN.

    A category of more than two levels has no direction, so its value is positive.
    """
    terms, weights = linear_terms(sample, ranks=True), sample.weights
    rows, width = terms.z.shape
    weighting = 1.0 if weights is None else float(np.mean(weights**2))
    usable = np.flatnonzero(np.ptp(responses, axis=0) > 0)
    values = np.full((responses.shape[1], terms.inputs), np.nan)
    significant, r2 = np.zeros(values.shape, bool), np.full(len(values), np.nan)
    sets = Sets.of(sample)
    spent = sets.between(terms.z).sum() if sets.outer.any() else 0
    screened = bool(
        rows / weighting - width - 1 < max(5, width / 4) or sets.freedom(spent) < max(5, spent / 4)
    )
    if not usable.size:
        return PartialCorrelations(values, significant, r2, screened)
    y = standardized(ranked(responses[:, usable], weights), weights)[0]
    if screened:
        rules = Rules(LEVEL / terms.inputs, 2 * LEVEL / terms.inputs, weighting=weighting)
        for k, time in enumerate(progress.each(usable, "Partial rank correlations")):
            model = Selection(terms, y[:, k], sets).search(rules)
            values[time], significant[time, model.chosen] = model.partial, True
            r2[time] = 1 - model.left * (rows - 1) / (rows - 1 - len(model.columns))
    else:
        squares = LeastSquares(terms)
        beta, residuals = squares.fit(y)
        lost, left, counts = squares.lost(beta), unexplained(residuals), squares.terms.counts[:, None]
        freedom = rows / weighting - len(beta) - 1
        values[usable] = partial_correlations(squares.terms.effects(beta), lost, left).T
        f, outer = lost / np.maximum(counts, 1) / left * freedom, sets.outer[:, None]
        effect = sets.design_effect(sets.totals(residuals), spent, left / freedom)
        between = min(sets.freedom(spent), freedom)
        p = f_test(np.where(outer, f / effect, f), counts, np.where(outer, between, freedom))
        significant[usable] = holm(p, LEVEL).T
        r2[usable] = 1 - left * (rows - 1) / squares.freedom
    return PartialCorrelations(values, significant, r2, screened)
