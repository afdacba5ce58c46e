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
}


def statistic(key: str) -> Field:
    """The field of a statistic, or of one end of its interval, such as "si_low"."""
    name, _, end = key.rpartition("_")
    if key not in STATISTICS and name in STATISTICS and end in ("low", "high"):
        field, side = STATISTICS[name], "lower" if end == "low" else "upper"
        return replace(field, heading=f"{field.heading} {end}", help=f"The {side} end of the 95% interval.")
    return STATISTICS.get(key, Field(key, "number"))
