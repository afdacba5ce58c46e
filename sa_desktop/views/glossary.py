"""The statistics that methods of several families share, and the column of any statistic."""

from sa_desktop.blocks.tables import Field
from sa_desktop.core.catalogue import STATISTICS, Statistic, declare

SHARED = {
    "si": Statistic(
        "SI",
        "index",
        "Sensitivity index: the input's share of all the total indices, times the held-out R². "
        "It ranks the inputs, and the SIs sum to R².",
        like_variance=True,
    ),
    "first": Statistic(
        "First-order",
        "index",
        "The share of the response's variance that would be removed, on average, if this input were known "
        "exactly.",
    ),
    "total": Statistic(
        "Total",
        "index",
        "The share of the response's variance that involves this input, alone or with others.",
        like_variance=True,
    ),
    "shapley": Statistic(
        "Shapley",
        "index",
        "The input's share of the variance when each interaction is split evenly among its inputs.",
    ),
    "relative_influence": Statistic(
        "Relative influence",
        "index",
        "The input's share of the gain from all the trees' splits, which older gbm reports print as SI.",
    ),
    "significant": Statistic(
        "Significant", "text", "Whether the input's influence is distinguishable from zero."
    ),
    "r2": Statistic(
        "Held-out R²",
        "index",
        "The share of the variance explained in realizations excluded from the fit. 1 is perfect.",
    ),
    "prcc": Statistic(
        "PRCC",
        "index",
        "Partial rank correlation: how steadily the response rises (+) or falls (−) with this input, "
        "after adjusting for the other inputs.",
    ),
    "p": Statistic(
        "p",
        "p",
        "The chance of a result this strong from one input that has no influence.",
        zero_if_unused=False,
    ),
}
declare(SHARED)


def statistic(key: str) -> Field:
    """The field of a statistic, or of one end of its interval, such as "si_low"."""
    if declared := STATISTICS.get(key):
        return Field(declared.heading, declared.format, declared.help)
    name, _, end = key.rpartition("_")
    if (declared := STATISTICS.get(name)) and end in ("low", "high"):
        side = "lower" if end == "low" else "upper"
        return Field(f"{declared.heading} {end}", declared.format, f"The {side} end of the 95% interval.")
    return Field(key, "number")
