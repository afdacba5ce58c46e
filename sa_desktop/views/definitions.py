"""What the indices and scales mean, and the settings that were used."""

from collections.abc import Mapping

from sa_desktop.blocks.document import Block, Equation, Paragraph
from sa_desktop.blocks.tables import Field, Table, formatted
from sa_desktop.core.results import Result
from sa_desktop.core.settings import Value, options

SCALES = {
    "raw": (
        "The response is analyzed in its own units, so the indices are most relevant to the mean and the "
        "upper tail."
    ),
    "log": (
        "The base-10 logarithm of the response is analyzed, with values under the floor, where one is "
        "stated, raised to it. The indices show what drives the order of magnitude, and curves are "
        "geometric means."
    ),
    "rank": (
        "Each value of the response is replaced by its percentile, so that a few realizations cannot "
        "dominate. Curves show the value of the response at the mean percentile."
    ),
    "exceedance": (
        "The response counts as 1 beyond the limit, on the side that fails, and 0 otherwise. So the indices "
        "show what decides whether it fails, and curves are the chance that it does."
    ),
}
MEAN = (
    "The 95% confidence interval on a mean is Student's, corrected for skewness as Hall (1992) describes. "
    "It uses Satterthwaite's degrees of freedom and, where realizations depend on each other, the totals "
    "of their independent sets. Its upper end is at least that given by a log-normal tail, fitted to the √n "
    "highest of the n values. It is conservative for a Latin hypercube, and cannot allow for a rare event "
    "that no realization shows."
)
TIMELINE = {
    "prcc": (
        "The times are evenly spaced among those saved, and the same scale is used for all. At each, the "
        "partial rank correlation (PRCC) is the correlation of an input's ranks with the response's, after "
        "adjusting for the other inputs."
    ),
    "si": (
        "SI comes from a sparse polynomial expansion at each time, judged on a fifth of the realizations. "
        "Where that explains under 95% of the variance, it comes from one neural network fitted to all the "
        "times, judged by five-fold cross-validation. On the raw scale, a history that is never negative is "
        "fitted as a sum of four pulses after one onset, if that predicts the first fold better. "
        "The dashed line is that held-out R²."
    ),
}
HALL = (
    "Hall, P. (1992). On the removal of skewness by transformation. Journal of the Royal Statistical "
    "Society B 54, 221–228."
)
IMAN = "Iman, R. L. and Conover, W. J. (1987). A measure of top-down correlation. Technometrics 29, 351–357."


def indices(result: Result) -> tuple[Block, ...]:
    """The quantities that every emulator method reports."""
    blocks: list[Block] = [
        Paragraph(
            "An emulator is a fast approximation of the simulator, fitted to the realizations. Its "
            "accuracy is measured by the held-out R², for which each realization is predicted by a fit "
            "that excludes it.",
            "Fit.",
        ),
        Equation(
            "R^2 = 1 - (sum_k (y_k - hat(y)_k)^2) / (sum_k (y_k - macron(y))^2)",
            "R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)²",
        ),
        Paragraph(
            "The first-order index S is the share of the response's variance that would be removed, on "
            "average, if the input were known exactly. The total index T adds every interaction in which "
            "the input takes part.",
            "Indices.",
        ),
        Equation(
            'S_i = ("Var"("E"[y | x_i])) / ("Var"(y)), quad quad T_i = ("E"["Var"(y | x_(-i))]) / ("Var"(y))',
            "Sᵢ = Var(E[y | xᵢ]) / Var(y),    Tᵢ = E[Var(y | x₋ᵢ)] / Var(y)",
        ),
        Paragraph(
            "The inputs are ranked by the sensitivity index SI, which divides the explained variance among "
            "them in proportion to T. The SIs sum to R², and the rest is unexplained. The interval on an SI "
            "is for the simulator's own share, so it reaches further above than below: the unexplained "
            "variance may belong to any input. The Shapley effect splits each interaction evenly among its "
            "inputs."
        ),
        Equation('"SI"_i = R^2 T_i / (sum_j T_j)', "SIᵢ = R² Tᵢ / Σⱼ Tⱼ"),
        Paragraph(
            "An input's partial dependence is the emulator's average with that input held at one value "
            "while the others vary as they do in the realizations. Inputs that depend on each other are "
            "ranked as one group, and their curves are conditional means: the average response given the "
            "input's value, with the rest of its group varying as sampled.",
            "Curves.",
        ),
    ]
    if "relative_influence" in result.ranking.values:
        text = (
            "This is the input's share of the gain from all the trees' splits. Older reports made with gbm "
            "print it as SI. It is not a share of the variance, and is given for comparison."
        )
        blocks.append(Paragraph(text, "Relative influence."))
    return tuple(blocks)


def dependent_rows(result: Result, treatment: str) -> tuple[Block, ...]:
    """`treatment` says what the method does with an input that does not vary freely within a set."""
    if result.sample.clusters is None:
        return ()
    text = (
        "The realizations fall into independent sets. An input that varies freely within a set is tested on "
        f"all the realizations. For any other input, {treatment}"
    )
    return (Paragraph(text, "Dependent realizations."),)


def settings_table(caption: str, settings: type, values: Mapping[str, Value], seed: int) -> Table:
    """Generated from the method's own declaration of its settings."""
    rows = [
        (option.label, formatted(values[option.name], "text"), option.help)
        for option in options(settings)
        if option.name in values
    ]
    rows.append(("Seed", str(seed), "The same seed gives the same numbers."))
    return Table(caption, (Field("Setting"), Field("Value"), Field("Meaning")), tuple(rows))
