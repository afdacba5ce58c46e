"""The known answers that the regressions share: textbook formulas, worked out directly and slowly.

They follow Draper and Smith (1998), and share no code with the estimators.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.answers.trials import EXACT, Answer, column, statistics
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.regression import RegressionFit


@dataclass(frozen=True)
class Textbook:
    """Least squares with an intercept. With weights, standard errors are HC3."""

    x: Floats
    y: Floats
    weights: Floats | None = None

    @classmethod
    def of(cls, sample: Sample, ranks: bool) -> "Textbook":
        from scipy.stats import rankdata

        x, y = sample.matrix(), sample.y
        return cls(rankdata(x, axis=0), rankdata(y)) if ranks else cls(x, y, sample.weights)

    def on(self, columns: list[int]) -> "Textbook":
        return Textbook(self.x[:, columns], self.y, self.weights)

    @cached_property
    def w(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @cached_property
    def design(self) -> Floats:
        return np.column_stack([np.ones(len(self.y)), self.x])

    @cached_property
    def solver(self) -> Floats:
        """(X'WX)⁻¹X'W"""
        return np.linalg.solve(self.design.T * self.w @ self.design, self.design.T * self.w)

    @property
    def coefficients(self) -> Floats:
        return self.solver @ self.y

    @property
    def residuals(self) -> Floats:
        return self.y - self.design @ self.coefficients

    @property
    def leverage(self) -> Floats:
        return (self.design * self.solver.T).sum(axis=1)

    @property
    def freedom(self) -> int:
        return len(self.y) - self.design.shape[1]

    @property
    def rss(self) -> float:
        return float(self.w @ self.residuals**2)

    @property
    def r2(self) -> float:
        return 1 - self.rss / self.on([]).rss

    @property
    def held_out_r2(self) -> float:
        return float(1 - self.w @ (self.residuals / (1 - self.leverage)) ** 2 / self.on([]).rss)

    @property
    def errors(self) -> Floats:
        if self.weights is None:
            return np.sqrt((self.solver**2).sum(axis=1) * self.rss / self.freedom)
        return np.sqrt(self.solver**2 @ (self.residuals / (1 - self.leverage)) ** 2)

    @property
    def p(self) -> Floats:
        from scipy import stats

        return 2 * stats.t.sf(np.abs(self.coefficients / self.errors), self.freedom)

    @cached_property
    def covariance(self) -> Floats:
        """Of the inputs, and last the response."""
        return np.cov(self.x.T, self.y, aweights=self.w)

    @property
    def src(self) -> Floats:
        spreads = np.sqrt(np.diag(self.covariance))
        return self.coefficients[1:] * spreads[:-1] / spreads[-1]

    @property
    def correlations(self) -> Floats:
        return self.covariance[-1, :-1] / np.sqrt(np.diag(self.covariance)[:-1] * self.covariance[-1, -1])

    @property
    def partial(self) -> Floats:
        precision = np.linalg.inv(self.covariance)
        return -precision[-1, :-1] / np.sqrt(np.diag(precision)[:-1] * precision[-1, -1])

    @property
    def inflation(self) -> Floats:
        return np.diag(np.linalg.inv(self.covariance[:-1, :-1])) * np.diag(self.covariance)[:-1]


def keys(ranks: bool) -> tuple[str, str, str, str]:
    """Of the standardized coefficient, its square, and the partial and the plain correlation."""
    return ("srrc", "ssrrc", "prcc", "spearman") if ranks else ("src", "ssrc", "pcc", "pearson")


def coefficients(result: Result) -> Iterator[Answer]:
    """Every statistic of a regression's inputs, and its held-out R²."""
    fit: RegressionFit = result.findings.detail
    known = Textbook.of(result.sample, fit.ranks)
    t = known.coefficients / known.errors
    shares = dict(
        zip(keys(fit.ranks), (known.src, known.src**2, known.partial, known.correlations), strict=True)
    )
    yield from statistics(
        result,
        EXACT,
        **shares,
        coefficient=known.coefficients[1:],
        standard_error=known.errors[1:],
        t=t[1:],
        vif=known.inflation,
    )
    yield Answer("f", column(result, "f"), t[1:] ** 2, 1e-6, "relative")
    yield Answer("p", column(result, "p"), known.p[1:], 1e-6, "relative")
    yield Answer("r2", result.r2 or 0, known.held_out_r2, EXACT)
    table = fit.coefficients
    yield Answer(
        "Table of coefficients",
        [table.values, table.errors, table.p],
        [known.coefficients, known.errors, known.p],
        EXACT,
    )


def everything(result: Result) -> Iterator[Answer]:
    """For an unweighted regression: also the whole model, its residuals and the tests of its assumptions."""
    from scipy import stats

    yield from coefficients(result)
    fit: RegressionFit = result.findings.detail
    known = Textbook.of(result.sample, fit.ranks)
    yield from statistics(
        result, EXACT, **{keys(not fit.ranks)[3]: Textbook.of(result.sample, not fit.ranks).correlations}
    )
    (rows, inputs), freedom, residuals = known.x.shape, known.freedom, known.residuals
    f, sd, fitted = (
        known.r2 / inputs / (1 - known.r2) * freedom,
        np.sqrt(known.rss / freedom),
        known.y - residuals,
    )
    adjusted = 1 - (1 - known.r2) * (rows - 1) / freedom
    yield Answer(
        "R² of the fitted rows, and adjusted", [fit.r2, fit.adjusted_r2], [known.r2, adjusted], EXACT
    )
    yield Answer(
        "The model's F, p and degrees of freedom",
        [fit.f, fit.p, fit.freedom],
        [f, stats.f.sf(f, inputs, freedom), freedom],
        1e-6,
        "relative",
    )
    yield Answer("Residual standard error", fit.residual_sd, sd, EXACT)
    yield Answer(
        "Fitted values and residuals",
        [fit.fitted, fit.residuals],
        [fitted, residuals / sd / np.sqrt(1 - known.leverage)],
        EXACT,
    )

    z = stats.zscore(fitted)
    curved = Textbook(np.column_stack([known.x, z**2, z**3]), known.y)
    reset = (known.rss / curved.rss - 1) / 2 * curved.freedom
    watson = np.sum(np.diff(residuals) ** 2) / known.rss
    pagan = rows * Textbook(np.column_stack([z, z**2]), residuals**2).r2
    tests = [
        (reset, stats.f.sf(reset, 2, curved.freedom)),
        (watson, 2 * stats.norm.sf(abs(watson - 2), scale=2 / np.sqrt(rows))),
        tuple(stats.jarque_bera(residuals)),
        (pagan, stats.chi2.sf(pagan, 2)),
        (known.inflation.max(), np.nan),
    ]
    yield Answer(
        "Tests of the assumptions", [(each.statistic, each.p) for each in fit.assumptions], tests, 1e-6
    )
