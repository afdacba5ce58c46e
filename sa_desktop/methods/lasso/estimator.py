"""The lasso (Tibshirani, 1996) and ridge regression (Hoerl and Kennard, 1970) along their paths.

The lasso is fitted by coordinate descent. Neither paper tests its inputs: here an input is ranked only if
it also passes a stepwise F test.
"""

import warnings

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.regression import poor_fit
from sa_desktop.estimators.selection import Rules, Selection
from sa_desktop.estimators.terms import linear_terms, ranked, standardized

STEPS = 50
FOLDS = 5
DRAWN = 60  # inputs whose paths are kept
LEVEL = 0.05


@record("shrinkage-path")
class ShrinkagePath:
    """From most shrinkage to least. `coefficients` is penalties by `inputs`."""

    inputs: tuple[str, ...]
    coefficients: Floats
    shrinkage: Floats  # the L1 norm over its unpenalized value
    penalties: Floats
    r2: Floats
    r2_error: Floats
    chosen: int
    unpenalized: bool  # False where there are too few rows for that fit, and the path's end stands in


def shrink(
    sample: Sample, ridge: bool, ranks: bool, sparing: bool, seed: int, progress: Progress
) -> Findings:
    """With `sparing`, the choice is the most shrinkage that is within a standard error of the best."""
    progress(0, "Following the path")
    terms, sets = linear_terms(sample, ranks, every_level=True), Sets.of(sample)
    z, (y, _, spread) = terms.z, standardized(ranked(sample.y) if ranks else sample.y)
    tall = len(z) > z.shape[1] + 1
    if ridge:
        penalties = np.geomspace(1e3, 1e-5 if tall else 1e-3, STEPS)
    else:
        penalties = max(np.abs(y @ z).max(), 1e-9) * np.geomspace(1, 1e-3 if tall else 1e-2, STEPS)
    gram = z.T @ z if len(z) > 1.25 * z.shape[1] else None
    path = _path(z, y, gram, penalties, ridge)
    errors = _held_out(z, y, gram, penalties, ridge, sets.folds(seed) % FOLDS, progress.part(0.15, 0.95))
    r2 = 1 - errors.sum(axis=0)
    r2_error = np.linalg.norm(sets.totals(errors - errors.mean(axis=0)), axis=0)
    best = int(np.argmax(r2))
    chosen = int(np.argmax(r2 >= r2[best] - r2_error[best])) if sparing else best

    by_input, beta = terms.effects(path).T, path[:, chosen]
    effects = by_input[chosen]
    rules = Rules(LEVEL / terms.inputs, 2 * LEVEL / terms.inputs, min(terms.inputs, 200))
    confirmed = (
        Selection(linear_terms(sample, ranks), y, sets)
        .search(rules, effects != 0, progress.part(0.95, 1))
        .chosen
    )
    src, ssrc = ("srrc", "ssrrc") if ranks else ("src", "ssrc")
    values = {
        src: effects,
        ssrc: effects**2,
        "coefficient": np.where(terms.counts == 1, (beta * spread / terms.spread)[terms.first], np.nan),
        "selected": effects != 0,
        "significant": np.isin(np.arange(terms.inputs), confirmed),
    }
    ranking = Ranking.of(sample.names, values, src)
    end = (
        _path(z, y, z.T @ z if gram is None else gram, np.array([1e-10]), True)[:, 0] if tall else path[:, -1]
    )
    drawn = ranking.names[:DRAWN]
    detail = ShrinkagePath(
        drawn,
        by_input[:, [sample.names.index(name) for name in drawn]],
        np.abs(by_input).sum(axis=1) / (np.abs(terms.effects(end)).sum() or 1),
        penalties,
        r2,
        r2_error,
        chosen,
        tall,
    )
    return Findings(ranking, float(r2[chosen]), "sample", poor_fit(r2[chosen], ranks), detail)


def _path(z: Floats, y: Floats, gram: Floats | None, penalties: Floats, ridge: bool) -> Floats:
    """Terms by penalties. The columns are centred, and `gram`, where given, is their cross product."""
    if ridge:
        sizes, axes = np.linalg.eigh(z @ z.T if gram is None else gram)
        shrunk = axes @ (
            (axes.T @ (y if gram is None else y @ z))[:, None] / (abs(sizes)[:, None] + penalties)
        )
        return z.T @ shrunk if gram is None else shrunk
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lasso_path

    given = {"precompute": False} if gram is None else {"precompute": np.ascontiguousarray(gram), "Xy": y @ z}
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # at the path's overfitted end
        return lasso_path(
            np.asfortranarray(z), y, alphas=penalties / len(z), check_input=False, tol=1e-5, **given
        )[1]


def _held_out(
    z: Floats, y: Floats, gram: Floats | None, penalties: Floats, ridge: bool, fold: Ints, progress: Progress
) -> Floats:
    """Squared errors, rows by penalties."""
    errors = np.empty((len(y), len(penalties)))
    for k in progress.each(range(fold.max() + 1), "Checking on held-out realizations"):
        out = fold == k
        held, kept, target = z[out], z.T.compress(~out, axis=1).T, y[~out]
        centre = kept.mean(axis=0)
        kept -= centre
        inner = None if gram is None else gram - held.T @ held - len(kept) * np.outer(centre, centre)
        path = _path(kept, target - target.mean(), inner, penalties * len(kept) / len(z), ridge)
        errors[out] = ((y[out] - target.mean())[:, None] - (held - centre) @ path) ** 2
    return errors
