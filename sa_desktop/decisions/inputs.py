"""Inputs and their values, as a user names them."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.designs.distributions import SAMPLED, Definition, Marginal
from sa_desktop.tables.wording import quoted


def input_named(sample: Sample, name: str) -> Column:
    if name in sample.names:
        return sample.column(name)
    if name in sample.left_out:
        raise Refusal(
            "unused-input", f"“{name}” was left out of the analysis, so nothing is known of its effect."
        )
    near = get_close_matches(str(name), sample.names, 1)
    raise Refusal("unknown-input", f"There is no input “{name}”.", f"Is it “{near[0]}”?" if near else "")


def number_of(column: Column, value: object) -> float:
    """A value as its column holds it: for a category, its position among the levels."""
    text = str(value).strip()
    if text in column.levels:
        return float(column.levels.index(text))
    with suppress(ValueError):
        number = float(value if isinstance(value, bool) else text)
        return float([float(level) for level in column.levels].index(number)) if column.levels else number
    remedy = f"Its levels are {quoted(column.levels)}." if column.levels else "Give a number."
    raise Refusal("unknown-value", f"“{column.name}” cannot be “{text}”.", remedy)


def sampled(sample: Sample, name: str) -> Marginal:
    """An input's distribution among the realizations in use."""
    column = replace(sample.column(name), values=sample.values(name))
    return Definition(name, SAMPLED, column=column, weights=sample.weights).marginal()
