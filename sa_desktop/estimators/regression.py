"""Linear regression on values (Draper and Smith, 1998) or on ranks (Iman and Conover, 1979).

Inputs are ranked by Holm's (1979) procedure, and only if the trend does not rest on a few extreme runs.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.assumptions import Assumption, assumptions
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.least_squares import (
    LeastSquares,
    broadly_based,
    f_test,
    holm,
    partial_correlations,
    unexplained,
)
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.estimators.terms import Terms, linear_terms, products, ranked, standardized, with_products

MOST_PRODUCTS = 1000
LEADING = 12  # inputs that get product terms when there is no room for all


@record("coefficients")
class Coefficients:
    """In original units, the intercept first. A term is the product of the inputs in its `factors`."""

    factors: tuple[tuple[str, ...], ...]
    levels: tuple[str, ...]
    values: Floats
    errors: Floats
    p: Floats


@record("regression-fit")
class RegressionFit:
    """`r2` is that of the fitted rows, as a statistics package prints it."""

    ranks: bool
    coefficients: Coefficients
    r2: float
    adjusted_r2: float
    f: float
    p: float
    freedom: int
    residual_sd: float
    fitted: Floats
    residuals: Floats  # standardized
    assumptions: tuple[Assumption, ...]


def regress(sample: Sample, ranks: bool, settings: RegressionSettings, progress: Progress) -> Findings:
    progress(0, "Fitting the regression")
    weights, rows = sample.weights, len(sample.rows)
    linear = {on: linear_terms(sample, on) for on in (False, True)}
    responses = {
        False: standardized(sample.y, weights),
        True: standardized(ranked(sample.y, weights), weights),
    }
    terms, (y, centre, spread) = linear[ranks], responses[ranks]
    if rows < len(terms.factors) + 3:
        raise Refusal(
            "too-few-rows",
            f"A regression on {len(terms.factors):,} terms needs at least {len(terms.factors) + 3:,} "
            f"realizations, and “{sample.response.name}” has {rows:,}.",
            "Use stepwise or lasso, which work with more inputs than realizations.",
        )
    sets = Sets.of(sample)
    added, notices = _affordable(terms, y, settings.squares, settings.pairs, weights)
    terms = with_products(terms, added, weights)
    progress(0.4)
    model = LeastSquares(terms)
    beta, residuals = model.fit(y)
    progress(0.8)

    left, counts, root = float(unexplained(residuals)), model.terms.counts, sets.root
    leverage = np.einsum("ij,ij->i", model.q, model.q) + root**2 / rows
    covariance = _covariance(model, residuals, leverage, weights)
    effects = model.terms.effects(beta)
    f = model.lost(beta, covariance[1:, 1:]) / np.maximum(counts, 1)
    effect, between = _between_sets(sample, sets, model, residuals)
    f = np.where(sets.outer, f / effect, f)
    p = f_test(f, counts, np.where(sets.outer, between, model.freedom))
    significant = holm(p, settings.level)
    significant = _confirmed(model.terms, y, significant, settings.level / terms.inputs)

    table = _coefficients(sample, terms, added, model, np.r_[centre / spread, beta], covariance, spread)
    if sets.outer.any():
        outer = np.array([True, *(sets.outer[list(factors)].all() for factors in terms.factors)])
        errors = table.errors * np.where(outer, np.sqrt(effect), 1)
        freedom = np.where(outer, between, model.freedom)
        table = replace(table, errors=errors, p=f_test((table.values / errors) ** 2, 1, freedom))
    own = np.where(linear[ranks].counts == 1, linear[ranks].first + 1, -1)
    coefficient, error = (np.append(column, np.nan)[own] for column in (table.values, table.errors))
    inflation = np.diag(model.inverse)[model.terms.first]
    src, ssrc, pcc = ("srrc", "ssrrc", "prcc") if ranks else ("src", "ssrc", "pcc")
    fitted_values = {
        src: effects,
        ssrc: effects**2,
        pcc: partial_correlations(effects, model.lost(beta), left),
        "coefficient": coefficient,
        "standard_error": error,
        "t": coefficient / error,
        "f": f,
        "p": p,
        "vif": np.where(np.isnan(coefficient), np.nan, inflation),
    }
    values = {key: np.where(counts > 0, column, np.nan) for key, column in fitted_values.items()}
    for key, on in (("pearson", False), ("spearman", True)):
        values[key] = correlations(linear[on], responses[on][0])

    fitted = (y - residuals) / root * np.sqrt(rows)
    overall = (
        beta @ np.linalg.pinv(covariance[1:, 1:]) @ beta
        if weights is not None
        else (1 - left) / left * model.freedom
    )
    detail = RegressionFit(
        ranks,
        table,
        r2=1 - left,
        adjusted_r2=1 - left * (rows - 1) / model.freedom,
        f=float(overall / effect / len(beta)),
        p=float(f_test(overall / effect / len(beta), len(beta), between)),
        freedom=round(between),
        residual_sd=float(spread * np.sqrt(left * rows / model.freedom)),
        fitted=centre + spread * fitted,
        residuals=residuals / np.sqrt(left / model.freedom * np.maximum(1 - leverage, 1e-12)),
        assumptions=assumptions(model, fitted, residuals, float(np.nanmax(np.append(values["vif"], 1)))),
    )
    r2 = _held_out(np.column_stack([root / np.sqrt(rows), model.q]), residuals, sets)
    notices = (*poor_fit(r2, ranks), *notices, *_aliased(sample, counts))
    return Findings(
        Ranking.of(sample.names, {**values, "significant": significant}, src), r2, "sample", notices, detail
    )


def correlations(terms: Terms, y: Floats) -> Floats:
    """NaN for a category of more than two levels, which has no order."""
    return np.where(terms.counts == 1, (y @ terms.z)[terms.first], np.nan)


def poor_fit(r2: float, ranks: bool) -> tuple[Notice, ...]:
    trend = "steady rises and falls" if ranks else "straight-line trends"
    remedy = "Use auto, which follows curves and interactions."
    if r2 < 0.1:
        text = (
            f"The regression explains {'nothing' if r2 < 0.02 else 'almost nothing'} (held-out R² "
            f"{r2:z.2f}). It detects only {trend}, so it cannot show which inputs drive this response."
        )
    elif r2 < 0.7:
        text = (
            f"The regression explains only {r2:.0%} of the variance (held-out R² {r2:.2f}). "
            f"It detects only {trend}, so an input that it ranks low may still matter."
        )
    else:
        return ()
    return (Notice("poor-fit", text, remedy, "warning"),)


def _confirmed(terms: Terms, y: Floats, passed: Flags, level: float) -> Flags:
    """Those of the inputs that passed whose trend, given the others that did, is broadly based."""
    if not passed.any():
        return passed
    model = LeastSquares(
        terms.only(np.unique(np.concatenate([terms.owned[j] for j in np.flatnonzero(passed)])))
    )
    (beta, residuals), confirmed = model.fit(y), passed.copy()
    apart = model.q @ model.root.T / np.diag(model.inverse)
    for j in np.flatnonzero(passed & (terms.counts == 1)):
        k = model.terms.first[j]
        confirmed[j] = broadly_based(
            model.terms.z[:, k], apart[:, k], residuals + beta[k] * apart[:, k], level
        )
    return confirmed


def _affordable(
    terms: Terms, y: Floats, squares: bool, pairs: bool, weights: Floats | None
) -> tuple[list[tuple[int, int]], tuple[Notice, ...]]:
    """The products asked for, or those of the leading inputs where all would be too many."""
    rows, width = terms.z.shape
    room = min(MOST_PRODUCTS, (rows - width - 1) * 2 // 3)
    if squares * width + pairs * width * (width - 1) // 2 <= room:
        return products(terms, squares, pairs, range(width)), ()
    beta, residuals = (model := LeastSquares(terms)).fit(y)
    curved = with_products(terms, [(k, k) for k in range(width)], weights).z[:, width:]
    strength = model.lost(beta) + (residuals @ curved)[terms.first] ** 2
    leading = list(np.argsort(-strength)[:LEADING])
    while (
        len(added := products(terms, squares, pairs, sorted(k for j in leading for k in terms.owned[j])))
        > room
    ):
        leading.pop()
    text = (
        f"Square or pair terms for every input would be too many, so only the {len(leading)} "
        "inputs with the strongest trends or curves have them."
    )
    return added, (Notice("products-limited", text),)


def _covariance(model: LeastSquares, residuals: Floats, leverage: Floats, weights: Floats | None) -> Floats:
    """Of the mean and the coefficients. Importance weights are not precisions, so they need HC3's."""
    rows, left = len(residuals), unexplained(residuals)
    if weights is None:
        covariance = np.zeros((len(model.root) + 1,) * 2)
        covariance[0, 0], covariance[1:, 1:] = 1, model.inverse
        return covariance * left / model.freedom
    influence = np.column_stack([np.sqrt(weights / rows), model.q @ model.root.T])
    influence *= (np.maximum(abs(residuals), 1e-14) / np.maximum(1 - leverage, 1e-6))[:, None]
    return influence.T @ influence


def _coefficients(
    sample: Sample,
    terms: Terms,
    added: Sequence[tuple[int, int]],
    model: LeastSquares,
    estimates: Floats,
    covariance: Floats,
    spread: Floats,
) -> Coefficients:
    """Multiplies out the centred terms, to give the model as it would be written down."""
    expand = np.eye(len(terms.factors) + 1)
    expand[0, 1:] = -terms.centre / terms.spread
    for k, (a, b) in enumerate(added, len(terms.factors) - len(added)):
        expand[0, k + 1] += terms.centre[a] * terms.centre[b] / terms.spread[k]
        expand[a + 1, k + 1] -= terms.centre[b] * terms.spread[a] / terms.spread[k]
        expand[b + 1, k + 1] -= terms.centre[a] * terms.spread[b] / terms.spread[k]
    kept = np.r_[0, model.kept + 1]
    expand = expand[np.ix_(kept, kept)]
    values, errors = np.full((2, len(terms.factors) + 1), np.nan)
    values[kept], errors[kept] = expand @ estimates, np.sqrt(((expand @ covariance) * expand).sum(axis=1))
    units, names = spread / np.r_[1, terms.spread], sample.names
    return Coefficients(
        ((), *(tuple(names[j] for j in factors) for factors in terms.factors)),
        ("", *terms.levels),
        values * units,
        errors * units,
        f_test((values / errors) ** 2, 1, model.freedom),
    )


def _between_sets(sample: Sample, sets: Sets, model: LeastSquares, residuals: Floats) -> tuple[float, float]:
    """The design effect and the degrees of freedom with which outer inputs are tested."""
    if not sets.outer.any():
        return 1, model.freedom
    spent = sets.between(model.q).sum()
    if (freedom := sets.freedom(spent)) < 1.5:  # under two, allowing for what inner inputs take by chance
        raise Refusal(
            "too-few-rows",
            f"The realizations form only {len(sets.sizes):,} independent sets, which is too few for a "
            f"regression on {len(model.kept):,} terms.",
            "Use stepwise or lasso, which work with more inputs than realizations.",
        )
    variance = unexplained(residuals * sets.root) / model.freedom
    return float(sets.design_effect(sets.totals(residuals), spent, variance)), min(freedom, model.freedom)


def _held_out(q: Floats, residuals: Floats, sets: Sets) -> float:
    """R² with each set left out in turn. A set that alone fixes a term counts as unexplained.

    `q` is an orthonormal basis of the model. A set's held-out errors are (I − H)⁻¹ times its residuals,
    where H is its block of the hat matrix.
    """
    lost = 0.0
    for size in np.unique(sets.sizes):
        rows = sets.order[sets.starts[sets.sizes == size, None] + np.arange(size)]
        if size == 1:
            axes, leverage = np.ones((len(rows), 1, 1)), np.einsum("ij,ij->i", q, q)[rows]
        else:
            axes, lengths, _ = np.linalg.svd(q[rows], full_matrices=False)
            leverage = lengths**2
        alone = leverage[:, 0] > 1 - 1e-9
        growth = leverage / np.where(alone[:, None], 1, 1 - leverage)
        along = np.einsum("srk,sr->sk", axes, residuals[rows])
        errors = residuals[rows] + np.einsum("srk,sk->sr", axes, growth * along)
        lost += np.where(alone[:, None], q[rows, 0] ** 2, errors**2).sum()
    return float(1 - lost)


def _aliased(sample: Sample, counts: Ints) -> tuple[Notice, ...]:
    names = [f"“{sample.title(name)}”" for name, count in zip(sample.names, counts, strict=True) if not count]
    text = (
        f"No coefficient can be found for {', '.join(names)}: each is an exact combination of other inputs, "
        "whose coefficients include its effect."
    )
    return (Notice("collinear", text, "Ignore one input of each such set.", "warning"),) if names else ()
