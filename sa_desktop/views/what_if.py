"""What if an input were different? One case before and after, and the kept cases side by side."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Rule
from sa_desktop.blocks.tables import Cell, Field, Format, Precise, Table
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.changes import steps_of
from sa_desktop.decisions.remembered import Case
from sa_desktop.decisions.statistics import Estimate
from sa_desktop.decisions.what_if import Outcome, WhatIf
from sa_desktop.views.compliance import VERDICTS
from sa_desktop.views.density import Placement
from sa_desktop.views.inputs import Input
from sa_desktop.views.limits import (
    BEYOND,
    CHANCE,
    CURVE,
    criterion_format,
    criterion_name,
    reading,
    threshold_name,
)
from sa_desktop.views.wording import digits_for, listed, number, percent

BEFORE = "As simulated"
RAREST = 0.001  # the chance at which a curve ends

_STATISTICS = {
    "mean": "Mean",
    "p05": "5th percentile",
    "p50": "Median",
    "p95": "95th percentile",
    "p99": "99th percentile",
}
_BASES = {"emulator": "the emulator", "reweighting": "reweighting the realizations"}
_VERDICTS = {
    "meets": "The limit would be met.",
    "fails": "The limit would not be met.",
    "too-close": "Whether the limit would be met is too close to tell.",
}
_STEPS = {"narrow": "with its spread times {}", "scale": "multiplied by {}"}
_END = "An end of the 95% interval on the value after the change."


def outcome_blocks(sample: Sample, found: WhatIf | Notice, name: str = "After") -> tuple[Block, ...]:
    """A sentence, the exceedance curves and the statistics, or only the reason why there are none."""
    if isinstance(found, Notice):
        return (found,)
    return (
        Paragraph(outcome_sentence(sample, found)),
        curves_figure(sample, {name: found}),
        outcome_table(sample, found, name),
    )


def case_blocks(result: Result, cases: Iterable[Case]) -> tuple[Block, ...]:
    """A case without a name is a draft, and is left out."""
    sample, words, figured = result.sample, list[Block](), {}
    for case in remembered.named(cases):
        words.append(Paragraph(case_sentence(result, case), f"{case.name}."))
        if isinstance(found := remembered.what_if(result, case.changes), WhatIf):
            figured[case.name] = found
    return (
        (*words, _cases_table(sample, figured), curves_figure(sample, figured)) if figured else tuple(words)
    )


def case_sentence(result: Result, case: Case) -> str:
    sample, found = result.sample, remembered.what_if(result, case.changes)
    outcome = (
        f"There are no figures. {found.text}"
        if isinstance(found, Notice)
        else outcome_sentence(sample, found)
    )
    return f"{changes_text(sample, case.changes)}. {outcome}"


def changes_text(sample: Sample, changes: Mapping[str, str]) -> str:
    """Such as "Kd fixed at 2 mL/g; Flux multiplied by 2"."""
    return "; ".join(_change_text(sample, *change) for change in changes.items()) or "No change"


def outcome_sentence(sample: Sample, found: WhatIf) -> str:
    before, after, limit, unit = found.before, found.after, found.limit, sample.response.unit
    if limit and before.criterion and after.criterion:
        name, old, new = criterion_name(limit), before.criterion, after.criterion
        texts = [reading(value, limit, unit) for value in (old.value, new.value)]
        ends, against = [reading(end, limit) for end in (new.low, new.high)], threshold_name(limit, unit)
    else:
        name, old, new, against = "mean", before.statistics["mean"], after.statistics["mean"], ""
        texts = [number(value, unit, digits_for(sample.raw)) for value in (old.value, new.value)]
        ends = [number(end, "", digits_for(sample.raw)) for end in (new.low, new.high)]
    interval = " (95% interval {} to {})".format(*ends) * math.isfinite(new.high - new.low)
    parts = [f"The {name} would {_move(*texts)}{interval}" + f", against {against}" * bool(against) + "."]
    if limit and limit.criterion.kind != "chance":
        chances = (percent(each.statistics["exceedance"].value) for each in (before, after))
        parts.append(f"The chance of being {BEYOND[limit.side]} the limit would {_move(*chances)}.")
    parts += [_VERDICTS[after.verdict]] if after.verdict else [notice.text for notice in found.notices]
    return " ".join(parts)


def outcome_table(sample: Sample, found: WhatIf, name: str = "After") -> Table:
    digits, before, after = digits_for(sample.raw), found.before, found.after
    pairs = {title: (before.statistics[key], after.statistics[key]) for key, title in _STATISTICS.items()}
    if limit := found.limit:
        if limit.criterion.kind != "chance" and before.criterion and after.criterion:
            pairs[criterion_name(limit).capitalize()] = before.criterion, after.criterion
        chance = f"Chance {BEYOND[limit.side]} {number(limit.value, '', 6)}"
        pairs[chance] = before.statistics["exceedance"], after.statistics["exceedance"]
    rows = tuple(
        (title, Precise(old.value, digits), *_cells(new, digits)) for title, (old, new) in pairs.items()
    )
    fields = (Field("Statistic"), Field(BEFORE, "number"), Field(name, "number"), *_interval_fields())
    caption = f"{sample.response.title_with_unit} before and after the change"
    return Table(
        caption,
        fields,
        rows,
        f"Estimated by {_BASES[found.basis]}.{_outside(found)}",
        key=("what-if-outcome-table",),
    )


def curves_figure(sample: Sample, cases: Mapping[str, WhatIf]) -> Figure:
    """The exceedance curve as simulated, and in each case."""
    first, place = next(iter(cases.values())), Placement.of(sample.raw, sample.limit)

    def line(found: WhatIf, outcome: Outcome) -> Line:
        drawn = (found.levels >= place.floor) & (outcome.chances >= RAREST)
        return Line(found.levels[drawn], outcome.chances[drawn])

    marks: list[Mark] = [
        replace(line(first, first.before), colour="ink", name=BEFORE, dashed=True, width=1.5)
    ]
    marks += [replace(line(f, f.after), colour=j, name=name) for j, (name, f) in enumerate(cases.items())]
    if first.limit:
        marks.append(Rule(float(place(np.array(first.limit.value))), text="Limit"))
    side = first.limit.side if first.limit else "upper"
    up = Axis(CHANCE[side], True, (RAREST, 1.0))
    panel = Panel(tuple(marks), Axis(sample.response.title_with_unit, place.log), up)
    caption = f"{CURVE[side]}s of {sample.response.title}, before and after"
    return Figure(
        f"{caption} {'each' if len(cases) > 1 else 'the'} change",
        (panel,),
        height=2.5,
        key=("what-if-curves",),
    )


def _cases_table(sample: Sample, cases: Mapping[str, WhatIf]) -> Table:
    first, digits = next(iter(cases.values())), digits_for(sample.raw)
    limit, tail = first.limit, "p05" if sample.side == "lower" else "p95"
    judged = criterion_name(limit).capitalize() if limit else "Mean"
    others = {key: _STATISTICS[key] for key in ("mean", tail) if _STATISTICS[key] != judged}
    fields = [
        Field("Case"),
        Field(judged, criterion_format(limit)),
        *_interval_fields(criterion_format(limit)),
    ]
    fields += [Field(title, "number") for title in others.values()]
    if limit and limit.criterion.kind != "chance":
        others["exceedance"] = ""
        fields.append(Field(f"Chance {BEYOND[limit.side]}", "percent", "Of being beyond the limit."))
    fields += [Field("Verdict")] * bool(limit)

    def row(name: str, outcome: Outcome) -> tuple[Cell, ...]:
        cells = _cells(outcome.criterion if limit else outcome.statistics["mean"], digits)
        verdict = [outcome.verdict and VERDICTS[outcome.verdict]] * bool(limit)
        return (name, *cells, *(Precise(outcome.statistics[key].value, digits) for key in others), *verdict)

    rows = (row(BEFORE, first.before), *(row(name, found.after) for name, found in cases.items()))
    notes = ["Low and high bound the 95% interval on the figure before them."]
    for basis, how in _BASES.items():
        if names := [f"“{name}”" for name, found in cases.items() if found.basis == basis]:
            notes.append(f"{listed(names)} {'is' if len(names) == 1 else 'are'} estimated by {how}.")
    note = " ".join(notes) + "".join(_outside(found, f" in “{name}”") for name, found in cases.items())
    return Table(
        f"What-if cases for {sample.response.title_with_unit}",
        tuple(fields),
        rows,
        note,
        key=("what-if-cases-table",),
    )


def _change_text(sample: Sample, name: str, change: str) -> str:
    if name not in sample.names:
        return f"{name}: {change}"
    column, shown = sample.column(name), Input(sample, name)
    words = {str(value): shown.phrase(value) for value in (0, 1)} if shown.switch else {}
    if not (steps := steps_of(column, change)):
        return f"{column.title} fixed at {words.get(change, change)} {column.unit}".strip()
    if len(steps) == 1 and steps[0][0] == "discrete" and (chances := _chances(steps[0][1], words)):
        return f"{column.title} given the chances {chances}"
    return f"{column.title} {', then '.join(_step_text(*step, column.unit) for step in steps)}"


def _chances(parameters: str, words: Mapping[str, str]) -> str:
    """Such as "clay 30% and sand 70%". Empty unless every level has its weight."""
    pairs = [part.rpartition(":") for part in parameters.split(";" if ";" in parameters else ",")]
    try:
        weights = {level.strip(): float(weight) for level, _, weight in pairs}
        total = sum(weights.values())
        items = [f"{words.get(level, level)} {percent(weight / total)}" for level, weight in weights.items()]
    except (ValueError, ZeroDivisionError):
        return ""
    return listed(items, len(items)) if all(weights) and len(weights) == len(pairs) else ""


def _step_text(kind: str, parameters: str, unit: str) -> str:
    ends = [end.strip() for end in parameters.split(";" if ";" in parameters else ",")]
    if kind == "truncate" and len(ends) == 2 and any(ends):
        kept = "between {} and {}" if all(ends) else "at least {0}" if ends[0] else "at most {1}"
        return f"kept {kept.format(*ends)} {unit}".strip()
    if kind == "shift":
        return f"shifted by {parameters} {unit}".strip()
    return _STEPS[kind].format(parameters) if kind in _STEPS else f"set to {kind}({parameters})"


def _move(old: str, new: str) -> str:
    return f"stay at {old}" if old == new else f"go from {old} to {new}"


def _outside(found: WhatIf, where: str = "") -> str:
    share = percent(found.outside)
    return f" Of the new distribution{where}, {share} lies outside the sample." * (found.outside >= 0.001)


def _interval_fields(format: Format = "number") -> tuple[Field, Field]:
    return Field("Low", format, _END), Field("High", format, _END)


def _cells(estimate: Estimate | None, digits: int) -> list[Cell]:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (math.nan,) * 3
    return [Precise(value, digits) if math.isfinite(value) else None for value in values]
