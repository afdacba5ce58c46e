"""The heading, format and tooltip of every public statistic."""

from dataclasses import replace

from sa_desktop.blocks.tables import Field

STATISTICS: dict[str, Field] = {
    "si": Field(
        "SI",
        "index",
        "Sensitivity index: the input's share of all the total indices, times the held-out R². "
        "It ranks the inputs, and the SIs sum to R².",
    ),
    "first": Field(
        "First-order",
        "index",
        "The share of the response's variance that would go, on average, if this input were known exactly.",
    ),
    "total": Field(
        "Total",
        "index",
        "The share of the response's variance that involves this input, alone or with others.",
    ),
    "shapley": Field(
        "Shapley",
        "index",
        "The input's share of the variance when each interaction is split evenly among its inputs.",
    ),
    "loss_of_fit": Field(
        "Loss of fit",
        "index",
        "The fall in R² when all the input's terms are taken out of the MARS emulator.",
    ),
    "relative_influence": Field(
        "Relative influence",
        "index",
        "The input's share of the gain from all the trees' splits, which older gbm reports print as SI.",
    ),
    "significant": Field("Significant", "text", "Whether the input's influence can be told apart from zero."),
    "r2": Field(
        "Held-out R²",
        "index",
        "The share of the variance explained in realizations that the fit never saw. 1 is perfect.",
    ),
    "prcc": Field(
        "PRCC",
        "index",
        "Partial rank correlation: how steadily the response rises (+) or falls (−) with this input, "
        "once the other inputs are allowed for.",
    ),
    "coefficient": Field(
        "Coefficient", "number", "The change in the response for one unit of the input, with the others held."
    ),
    "standard_error": Field(
        "Standard error", "number", "The uncertainty of the coefficient, as one standard deviation."
    ),
    "t": Field("t", "number", "The coefficient over its standard error."),
    "f": Field(
        "F",
        "number",
        "How much the fit worsens when the input's terms are dropped, against the residual variance.",
    ),
    "p": Field("p", "p", "The chance of a result this strong from one input that has no influence."),
    "src": Field(
        "SRC",
        "index",
        "Standardized regression coefficient: the change in the response for one standard deviation of "
        "the input, in standard deviations.",
    ),
    "ssrc": Field(
        "SSRC",
        "index",
        "The square of the SRC: the share of the variance in the input's straight-line trend.",
    ),
    "srrc": Field(
        "SRRC",
        "index",
        "Standardized rank regression coefficient: the change in the response's rank for one "
        "standard deviation of the input's rank, in standard deviations.",
    ),
    "ssrrc": Field(
        "SSRRC", "index", "The square of the SRRC: the share of the variance of the response's ranks."
    ),
    "pearson": Field(
        "Pearson", "index", "The straight-line correlation with the response, ignoring the other inputs."
    ),
    "spearman": Field(
        "Spearman", "index", "The correlation of ranks with the response's, ignoring the other inputs."
    ),
    "pcc": Field(
        "PCC",
        "index",
        "Partial correlation: the straight-line correlation that is left once the other inputs are "
        "allowed for.",
    ),
    "vif": Field(
        "VIF",
        "number",
        "Variance inflation factor: 1 for an input that is independent of the rest, over 10 for a "
        "collinear one.",
    ),
    "step": Field("Step", "count", "The step at which the input entered the model."),
    "cumulative_r2": Field("Cumulative R²", "index", "The R² of the fitted realizations after this step."),
    "selected": Field("Selected", "text", "Whether the input has a coefficient at the chosen shrinkage."),
    "mutual_information": Field(
        "Mutual information",
        "index",
        "What knowing the input tells about the response, in nats. Zero means independence.",
    ),
    "information_correlation": Field(
        "As a correlation",
        "index",
        "The correlation that two normal variables with this mutual information would have.",
    ),
    "delta": Field(
        "Delta",
        "index",
        "How far the response's density shifts, on average, when the input is known: from 0 to 1.",
    ),
    "uncorrected": Field(
        "Uncorrected", "index", "The estimate before the part that chance alone gives is taken out."
    ),
    "noise_floor": Field(
        "Noise floor",
        "index",
        "The value that an input without influence stays under, allowing for the number of inputs.",
    ),
    "pawn": Field(
        "PAWN",
        "index",
        "The gap between the response's cumulative distribution in a slice of the input and overall, "
        "summed up over the slices.",
    ),
    "pawn_median": Field(
        "Median gap", "index", "The median over the slices of the Kolmogorov–Smirnov distance."
    ),
    "pawn_mean": Field("Mean gap", "index", "The mean over the slices of the Kolmogorov–Smirnov distance."),
    "pawn_maximum": Field("Largest gap", "index", "The largest Kolmogorov–Smirnov distance of any slice."),
    "derivative": Field(
        "Derivative measure",
        "number",
        "The root mean square slope times the input's standard deviation, in the response's units.",
    ),
    "local": Field(
        "Local measure",
        "number",
        "The slope at the base point times the input's standard deviation, in the response's units.",
    ),
    "slope": Field(
        "Local slope", "number", "The change in the response for one unit of the input, at the base point."
    ),
    "swing": Field(
        "Swing", "number", "The range that the response covers as this input alone goes from low to high."
    ),
    "input_at_low": Field("Low value", "number", "The input's low value."),
    "input_at_high": Field("High value", "number", "The input's high value."),
    "change_at_low": Field(
        "Change at low",
        "number",
        "The response at the input's low value, less the response at the base point.",
    ),
    "change_at_high": Field(
        "Change at high",
        "number",
        "The response at the input's high value, less the response at the base point.",
    ),
    "mu_star": Field(
        "μ*",
        "number",
        "The mean absolute elementary effect: the input's overall influence, in the response's units.",
    ),
    "mu": Field(
        "μ",
        "number",
        "The mean elementary effect. Its sign is the direction; effects of opposite signs cancel.",
    ),
    "sigma": Field(
        "σ",
        "number",
        "The spread of the elementary effects: large where the effect is curved or depends on other inputs.",
    ),
}


def statistic(key: str) -> Field:
    """The field of a statistic, or of one end of its interval, such as "si_low"."""
    name, _, end = key.rpartition("_")
    if key not in STATISTICS and name in STATISTICS and end in ("low", "high"):
        field, side = STATISTICS[name], "lower" if end == "low" else "upper"
        return replace(field, heading=f"{field.heading} {end}", help=f"The {side} end of the 95% interval.")
    return STATISTICS.get(key, Field(key, "number"))
