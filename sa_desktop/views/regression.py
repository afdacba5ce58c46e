"""A regression's ranking, coefficients and checks."""

from statistics import NormalDist
from typing import Any

import numpy as np

from sa_desktop.blocks.document import Block, Equation, Facts, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Line, Panel, Points, Rule
from sa_desktop.blocks.realizations import Scattered
from sa_desktop.blocks.tables import Cell, Field, Table, formatted
from sa_desktop.core.arrays import Floats
from sa_desktop.core.catalogue import Statistic
from sa_desktop.core.results import Result
from sa_desktop.estimators.assumptions import Assumption
from sa_desktop.estimators.regression import RegressionFit
from sa_desktop.views.definitions import dependent_rows
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import thinned
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.standard import ranking_section, response_label
from sa_desktop.views.wording import has_products, subject

REFERENCES = (
    "Draper, N. R. and Smith, H. (1998). Applied Regression Analysis, 3rd edition. Wiley.",
    "Helton, J. C., Johnson, J. D., Sallaberry, C. J. and Storlie, C. B. (2006). Survey of sampling-based "
    "methods for uncertainty and sensitivity analysis. Reliability Engineering & System Safety 91, "
    "1175–1209.",
)
HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6, 65–70."
)


BETWEEN_SETS = (
    "the F test uses the totals of the residuals in each set, and the degrees of freedom between the sets. "
    "Whole sets are held out to find R²."
)
STATISTICS = {
    "coefficient": Statistic(
        "Coefficient", "number", "The change in the response for one unit of the input, with the others held."
    ),
    "standard_error": Statistic(
        "Standard error", "number", "The uncertainty of the coefficient, as one standard deviation."
    ),
    "t": Statistic("t", "number", "The coefficient over its standard error."),
    "f": Statistic(
        "F",
        "number",
        "How much the fit worsens when the input's terms are dropped, against the residual variance.",
    ),
    "src": Statistic(
        "SRC",
        "index",
        "Standardized regression coefficient: the change in the response for one standard deviation of "
        "the input, in standard deviations.",
    ),
    "ssrc": Statistic(
        "SSRC",
        "index",
        "The square of the SRC: the share of the variance in the input's straight-line trend.",
    ),
    "srrc": Statistic(
        "SRRC",
        "index",
        "Standardized rank regression coefficient: the change in the response's rank for one "
        "standard deviation of the input's rank, in standard deviations.",
    ),
    "ssrrc": Statistic(
        "SSRRC", "index", "The square of the SRRC: the share of the variance of the response's ranks."
    ),
    "pearson": Statistic(
        "Pearson", "index", "The straight-line correlation with the response, ignoring the other inputs."
    ),
    "spearman": Statistic(
        "Spearman", "index", "The correlation of ranks with the response's, ignoring the other inputs."
    ),
    "pcc": Statistic(
        "PCC",
        "index",
        "Partial correlation: the straight-line correlation after adjusting for the other inputs.",
    ),
    "vif": Statistic(
        "VIF",
        "number",
        "Variance inflation factor: 1 for an input that is independent of the rest, over 10 for a "
        "collinear one.",
        zero_if_unused=False,
    ),
}
ASSUMPTIONS = {  # by code: the name, the test, and what follows if it is not met
    "linearity": ("Linearity", "Ramsey's RESET, F", "The coefficients miss part of the inputs' influence."),
    "independence": (
        "Independence",
        "Durbin–Watson, d",
        "Neighbouring residuals are correlated, so p values may be wrong.",
    ),
    "normality": ("Normality", "Jarque–Bera, χ²", "Small p values are approximate."),
    "constant-variance": ("Constant variance", "Breusch–Pagan, χ²", "Standard errors are approximate."),
    "no-collinearity": (
        "No collinearity",
        "Largest variance inflation",
        "Some inputs are strongly correlated, so their coefficients are uncertain.",
    ),
}


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    fit: RegressionFit = result.findings.detail
    lead = ("srrc", "ssrrc", "prcc", "spearman") if fit.ranks else ("src", "ssrc", "pcc", "pearson")
    rest = ("pearson" if fit.ranks else "spearman", "vif")
    facts = Facts(
        (
            ("Held-out R²", formatted(result.r2, "index")),
            ("R² of the fitted rows", f"{fit.r2:z.3f} (adjusted {fit.adjusted_r2:z.3f})"),
            (
                "F test of the model",
                f"{formatted(fit.f)}, with {fit.freedom:,} residual degrees of freedom (p "
                f"{formatted(fit.p, 'p')})",
            ),
            ("Residual standard error", formatted(fit.residual_sd)),
        )
    )
    return (
        ranking_section(result, display, (*lead, "f", "p", *rest), rest, unsigned_note(result), (facts,)),
        Section("Coefficients", (_coefficients(result, display),), "details"),
        Section(
            "Assumptions",
            (
                Section("", (_assumptions(result),), "details"),
                Section("", (_residuals(result),), "diagnostics"),
            ),
        ),
    )


def unsigned_note(result: Result) -> str:
    if has_products(result):
        return "An input with several terms has the size of their sum, without a sign."
    many = any(len(result.sample.column(name).levels) > 2 for name in result.ranking.significant)
    return "A category of more than two levels has a size but no direction." if many else ""


def definition(result: Result) -> tuple[Block, ...]:
    fit: RegressionFit = result.findings.detail
    src, ssrc, pcc = ("SRRC", "SSRRC", "PRCC") if fit.ranks else ("SRC", "SSRC", "PCC")
    opening = (
        "Every input and the response are replaced by their ranks, with ties sharing their mean rank. The "
        "ranks are"
        if fit.ranks
        else "The response is"
    )
    added = " and ".join(name for name in ("squares", "pairs") if result.settings[name])
    products = f" Terms for {added} of inputs are added." if added else ""
    errors = (
        " The rows are weighted, so standard errors are heteroscedasticity-consistent (HC3)."
        if result.sample.weight
        else ""
    )
    return (
        Paragraph(
            f"{opening} fitted by least squares to a linear model, in which a category has a term for each "
            f"level but the first.{products}{errors}"
        ),
        Equation(
            f'y = b_0 + sum_i b_i x_i + epsilon, quad "{src}"_i = b_i s_(x_i) / s_y',
            f"y = b0 + Σ bi xi + ε,   {src}i = bi s(xi) / s(y)",
        ),
        Paragraph(
            f"Here s is a standard deviation. {ssrc} is the square of {src}; for independent inputs these "
            "sum to about R², and they are not scaled up to one. An input with several terms has the "
            "standard deviation of their sum in place of b·s. With RSS the residual sum of squares, RSS₋ᵢ "
            "the same without input i, q its number of terms and ν the residual degrees of freedom:"
        ),
        Equation(
            f'F_i = (("RSS"_(-i) - "RSS") slash q_i) / ("RSS" slash nu), '
            f'quad "{pcc}"_i^2 = 1 - "RSS" / "RSS"_(-i)',
            f"Fi = ((RSS−i − RSS) / qi) / (RSS / ν),   {pcc}i² = 1 − RSS / RSS−i",
        ),
        Paragraph(
            f"An input is ranked if its F test passes Holm's procedure at {result.settings['level']:g}, "
            "which allows for the number of inputs, and its trend does not rest on a few extreme "
            "realizations. Held-out R² predicts each realization from a fit to all the others."
        ),
        *dependent_rows(result, BETWEEN_SETS),
    )


def json(result: Result) -> dict[str, Any]:
    fit: RegressionFit = result.findings.detail
    figures = {key: getattr(fit, key) for key in ("r2", "adjusted_r2", "f", "p", "residual_sd")}
    return {"fit": {"intercept": fit.coefficients.values[0], **figures, "freedom": fit.freedom}}


def _coefficients(result: Result, display: Display) -> Table:
    table, ranking = result.findings.detail.coefficients, result.ranking
    place = {name: position for position, name in enumerate(ranking.names)}
    last = [max((place[name] for name in factors), default=-1) for factors in table.factors]
    printed = [k < min(len(ranking.significant), display.table_rows) for k in last]
    printed = [
        shown and (len(f) < 2 or p < 0.05)
        for shown, f, p in zip(printed, table.factors, table.p, strict=True)
    ]

    def title(factors: tuple[str, ...], level: str) -> str:
        titles = [entry_title(result, name) for name in factors]
        term = f"{titles[0]}²" if len(set(factors)) < len(factors) else " × ".join(titles) or "Intercept"
        named = (c.level_names for c in result.sample.inputs if c.name in factors and level in c.level_names)
        return f"{term}: {next(named, {}).get(level, level)}" if level else term

    order = sorted(range(len(last)), key=lambda k: (not printed[k], last[k], k))
    numbers = np.column_stack([table.values, table.errors, table.values / table.errors, table.p]).tolist()
    units = "ranks" if result.findings.detail.ranks else "the original units"
    levels = " A category's coefficient is the difference from its first level." if any(table.levels) else ""
    return Table(
        f"Regression coefficients for {subject(result)}",
        (Field("Term"), *(statistic(key) for key in ("coefficient", "standard_error", "t", "p"))),
        tuple((title(table.factors[k], table.levels[k]), *numbers[k]) for k in order),
        f"Coefficients are in {units}.{levels}",
        sum(printed),
        key=("regression-coefficients-table",),
    )


def _assumptions(result: Result) -> Table:
    def row(found: Assumption) -> tuple[Cell, ...]:
        name, test, consequence = ASSUMPTIONS[found.code]
        return name, test, found.statistic, found.p, "Met." if found.met else f"Not met. {consequence}"

    return Table(
        f"Checks of the regression's assumptions for {subject(result)}",
        (
            Field("Assumption"),
            Field("Check"),
            Field("Value", "number", "The statistic of the check."),
            Field("p", "p", "The chance of a value this extreme if the assumption holds."),
            Field("Finding"),
        ),
        tuple(map(row, result.findings.detail.assumptions)),
        "An assumption is not met where p is under 0.01, or where variance inflation reaches 10.",
        key=("regression-assumptions-table",),
    )


def _residuals(result: Result) -> Figure:
    fit: RegressionFit = result.findings.detail
    rows, shown = len(fit.residuals), thinned(fit.residuals, 1500)
    labels = tuple(f"Realization {result.sample.id(row)}" for row in shown)
    places = (np.argsort(np.argsort(fit.residuals))[shown] + 0.5) / rows
    normal = np.array([NormalDist().inv_cdf(place) for place in places])
    residuals, ends = fit.residuals[shown], np.array([normal.min(), normal.max()])
    fitted, residual = Axis(f"Fitted: {response_label(result, fit.ranks)}"), Axis("Standardized residual")
    level = Rule(0, vertical=False, colour="muted")

    def points(x: Floats, y: Floats) -> Points:
        return Points(x, y, size=3.5, opacity=0.4, labels=labels)

    size = np.sqrt(np.abs(fit.residuals))
    return Figure(
        f"Residuals of the regression for {subject(result)}. The lines through the points are running means.",
        (
            Panel(
                (level, points(fit.fitted[shown], residuals), _trend(fit.fitted, fit.residuals)),
                fitted,
                residual,
                "Linearity",
                realizations=Scattered(result.sample.rows, fit.fitted, fit.residuals),
            ),
            Panel(
                (points(fit.fitted[shown], size[shown]), _trend(fit.fitted, size)),
                fitted,
                Axis("√|standardized residual|"),
                "Constant variance",
                realizations=Scattered(result.sample.rows, fit.fitted, size),
            ),
            Panel(
                (Line(ends, ends, "muted", width=1, readable=False), points(normal, residuals)),
                Axis("Normal quantile"),
                residual,
                "Normality",
            ),
            Panel((level, points(shown + 1.0, residuals)), Axis("Row"), residual, "Independence"),
        ),
        columns=2,
        height=5.2,
        key=("regression-residuals",),
    )


def _trend(x: Floats, y: Floats) -> Line:
    parts = np.array_split(np.argsort(x), int(np.clip(len(x) // 20, 2, 12)))
    return Line(
        np.array([x[p].mean() for p in parts]),
        np.array([y[p].mean() for p in parts]),
        "contrast",
        readable=False,
    )
