"""Does it comply? The compliance table, and its verdicts in words."""

import math
from collections.abc import Mapping
from dataclasses import replace

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.tables import Cell, Field, Precise, Table
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.compliance import Compliance
from sa_desktop.views.limits import (
    BEYOND,
    beyond_limit,
    criterion_name,
    digits_beside,
    reading,
    threshold_name,
)
from sa_desktop.views.wording import listed, number, survivors_only

VERDICTS = {"meets": "meets", "fails": "does not meet", "too-close": "too close to tell"}

_INTERVAL = "An end of the two-sided 95% confidence interval."
_FIELDS = (
    Field("Response"),
    Field("Criterion", help="The statistic that must respect the limit."),
    Field("Value", "number", "The criterion, from the realizations alone."),
    Field("Low", "number", _INTERVAL),
    Field("High", "number", _INTERVAL),
    Field("Bound", "number", "The one-sided 95% confidence limit, on the side that fails."),
    Field("Limit", "number", "The limit or, for a chance, the greatest that is allowed."),
    Field("Margin", "number", "From the value to the limit: positive on the safe side."),
    Field("Verdict", help="“Meets” and “does not meet” are each said with 95% confidence."),
    Field("Time", "number", "Of the peak of the mean.", printed=False),
    Field("More runs", "count", "That would probably settle the verdict.", printed=False),
)


def compliance_blocks(results: Mapping[str, Result]) -> tuple[Block, ...]:
    """For results by the titles of their responses. Those without a limit are passed over."""
    limited = {title: result for title, result in results.items() if result.sample.limit is not None}
    verdicts = [Paragraph(verdict_sentence(result), f"{title}.") for title, result in limited.items()]
    return (*compliance_table(limited), *verdicts)


def verdict_blocks(result: Result, table: bool = True) -> tuple[Block, ...]:
    """For one response, with each replicate's value."""
    if isinstance(found := remembered.compliance(result), Notice):
        return (found,)
    opening, _, rest = verdict_sentence(result).partition(" The ")
    text = " ".join([f"The {rest}", *_replicates(found, result.sample)])
    return (
        Paragraph(text, opening),
        *(compliance_table({result.sample.response.title: result}) if table else ()),
    )


def verdict_sentence(result: Result) -> str:
    sample = result.sample
    if isinstance(found := remembered.compliance(result), Notice):
        return f"There is no verdict. {found.text}"
    limit, unit = found.limit, sample.response.unit
    opening = (
        "Too close to tell" if found.verdict == "too-close" else f"It {VERDICTS[found.verdict]} the limit"
    )
    opening += ", among the successful runs" * survivors_only(result)
    text = (
        f"The {criterion_name(limit)} is {reading(found.estimate.value, limit, unit)}{_when(found, sample)}"
    )
    safe, failing = ("at most", "above") if limit.sign > 0 else ("at least", "below")
    against = threshold_name(limit, unit)
    if found.verdict == "meets":
        text += f", and with 95% confidence {safe} {reading(found.bound, limit, unit)}, against {against}."
    elif found.verdict == "fails":
        text += f", and with 95% confidence {failing} {against}."
    else:
        text += f", but could lie on either side of {against}. {settling(found)}"
    if limit.criterion.kind == "chance":
        return f"{opening}. {text.replace('the limit', number(limit.value, unit, 6), 1)}"
    return " ".join([f"{opening}.", text, *beyond_limit(sample)])


def settling(found: Compliance) -> str:
    """Of a verdict that is too close to tell."""
    if found.more_runs is None:
        return "No practical number of realizations would settle it."
    return (
        f"About {found.more_runs:,} more realization{'s' * (found.more_runs > 1)} would probably settle it."
    )


def _when(found: Compliance, sample: Sample) -> str:
    if found.time is None or sample.history is None:
        return ""
    unit = sample.history.time_unit
    return f" at {'time ' * (not unit)}{number(found.time, unit, 6)}"


def _replicates(found: Compliance, sample: Sample) -> list[str]:
    if len(found.replicates) < 2:
        return []
    values = [f"{reading(value, found.limit)} ({name})" for name, value in found.replicates.items()]
    return [f"In each replicate alone, the {criterion_name(found.limit)} is {listed(values)}."]


def compliance_table(
    results: Mapping[str, Result], caption: str = "Compliance with the limits"
) -> list[Table]:
    """For results by the titles of their responses. Those without a limit are passed over."""
    answers = {title: remembered.compliance(r) for title, r in results.items() if r.sample.limit is not None}
    judged = {title: found for title, found in answers.items() if isinstance(found, Compliance)}
    if not judged:
        return []
    names = dict.fromkeys(name for found in judged.values() for name in found.replicates)
    rows = tuple(
        (*_row(title, results[title].sample, found), *map(found.replicates.get, names))
        for title, found in judged.items()
    )
    each = Field("", "number", "The criterion in this replicate alone.", printed=False)
    fields = (*_FIELDS, *(replace(each, heading=name) for name in names))
    note = (
        "Low and high bound the 95% interval. The bound is the one-sided 95% confidence limit on the side "
        "that fails, and must respect the limit for a verdict of “meets”."
        + " A dash stands where the realizations are too few."
        * any(None in row[3:6] for row in rows)
    )
    caption = caption if len(judged) > 1 else f"Compliance of {next(iter(judged))}"
    return [Table(caption, fields, rows, note, key=("compliance-table",))]


def _row(title: str, sample: Sample, found: Compliance) -> tuple[Cell, ...]:
    limit, unit, estimate = found.limit, sample.response.unit, found.estimate
    if limit.criterion.kind == "chance":
        criterion = f"Chance {BEYOND[limit.side]} {number(limit.value, unit, 6)}"
    else:
        title += f" ({unit})" * bool(unit)
        criterion = criterion_name(limit).capitalize() + _when(found, sample)
        criterion += ", lower limit" * (limit.side == "lower")
    figures = (estimate.value, estimate.low, estimate.high, found.bound)
    cells = (
        Precise(value, digits_beside(value, limit)) if math.isfinite(value) else None for value in figures
    )
    rest = (
        Precise(limit.threshold, 10),
        found.margin,
        VERDICTS[found.verdict],
        found.time,
        found.more_runs or None,
    )
    return (title, criterion, *cells, *rest)
