"""The path of a lasso or ridge regression."""

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.blocks.figures import Area, Axis, Figure, Line, Panel, Rule
from sa_desktop.core.results import Result
from sa_desktop.methods.lasso.estimator import ShrinkagePath
from sa_desktop.views.definitions import dependent_rows
from sa_desktop.views.display import Display
from sa_desktop.views.regression import BETWEEN_SETS, unsigned_note
from sa_desktop.views.standard import ranking_section
from sa_desktop.views.wording import subject

NAMED = 6  # paths that get a colour of their own


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    keys = ("src", "ssrc", "srrc", "ssrrc", "coefficient", "selected")
    return (
        ranking_section(result, display, keys, ("selected",), unsigned_note(result)),
        Section("Path", (_path(result),), "details"),
    )


def definition(result: Result) -> tuple[Block, ...]:
    settings, path = result.settings, result.findings.detail
    ridge = settings["penalty"] == "ridge"
    choice = (
        "the greatest whose held-out error is within one standard error of the least"
        if settings["choice"] == "sparing"
        else "the one with the least held-out error"
    )
    return (
        Paragraph(
            f"The {'ranks of the ' if settings['ranks'] else ''}inputs and the response are standardized, "
            "and a linear model is fitted with a penalty on the size of its coefficients:"
        ),
        Equation(
            "min_beta 1/(2n) sum (y - sum_i beta_i x_i)^2 + "
            + ("lambda/2 sum_i beta_i^2" if ridge else "lambda sum_i abs(beta_i)"),
            "minimize Σ (y − Σ βi xi)² / 2n + " + ("λ Σ βi² / 2" if ridge else "λ Σ |βi|"),
        ),
        Paragraph(
            f"Of 50 values of λ, the one chosen ({path.penalties[path.chosen]:.3g}) is {choice} in five-fold "
            "cross-validation. Shrinkage is shown as the sum of the coefficients' sizes over that sum "
            "without a penalty. A penalized fit keeps some inputs that have no influence, so an input is "
            "ranked only if it also passes a stepwise F test at 0.05 divided by the number of inputs."
        ),
        *dependent_rows(result, BETWEEN_SETS),
    )


def _path(result: Result) -> Figure:
    path: ShrinkagePath = result.findings.detail
    named = min(NAMED, len(result.ranking.significant))
    x, chosen = path.shrinkage, Rule(float(path.shrinkage[path.chosen]), colour="ink")
    rest = (
        Line(x, beta, "muted", width=1, opacity=0.5, readable=False) for beta in path.coefficients.T[named:]
    )
    leading = (Line(x, path.coefficients[:, k], k, result.sample.title(path.inputs[k])) for k in range(named))
    axis = Axis(f"L1 norm over its {'unpenalized' if path.unpenalized else 'least penalized'} value")
    band = Area(x, path.r2 - path.r2_error, path.r2 + path.r2_error)
    return Figure(
        f"{str(result.settings['penalty']).capitalize()} path for {subject(result)}, and its held-out R² "
        "with one standard error either side. The dashed line is the chosen shrinkage.",
        (
            Panel((*rest, *leading, chosen), axis, Axis("Standardized coefficient")),
            Panel((band, Line(x, path.r2), chosen), axis, Axis("Held-out R²")),
        ),
        height=4.8,
        key=("lasso-path",),
    )
