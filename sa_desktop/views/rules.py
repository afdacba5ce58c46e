"""Which combinations fail? The rules in words, and the leading one over the realizations."""

from itertools import product

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Area, Axis, Colour, Figure, Line, Mark, Panel, Points
from sa_desktop.blocks.realizations import Scattered
from sa_desktop.blocks.tables import Cell, Field, Table
from sa_desktop.core.arrays import Floats
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.rules import Condition, Rule, Rules
from sa_desktop.views.inputs import Input
from sa_desktop.views.limits import BEYOND, EXTREME
from sa_desktop.views.scatter import Cloud
from sa_desktop.views.wording import digits_for, number, percent

Span = tuple[float, float]

_END = "An end of the 95% interval."


def rule_blocks(result: Result) -> tuple[Block, ...]:
    if isinstance(found := remembered.rules(result), Notice):
        return (found,)
    sample = result.sample
    return Paragraph(_sentence(sample, found), "Combinations."), _table(sample, found), _figure(sample, found)


def rule_text(sample: Sample, rule: Rule) -> str:
    """A switch is on or off, as in the figures."""

    def text(condition: Condition) -> str:
        shown = Input(sample, condition.input)
        if (shown.switch or shown.named) and condition.among:
            return f"{shown.column.title} is {' or '.join(map(shown.phrase, condition.among))}"
        return condition.text(sample)

    return " and ".join(map(text, rule.conditions))


def _beyond(sample: Sample, found: Rules) -> str:
    digits = 6 if found.given else digits_for(sample.raw)
    return f"{BEYOND[found.limit.side]} {number(found.limit.value, sample.response.unit, digits)}"


def _sentence(sample: Sample, found: Rules) -> str:
    first, beyond, parts = found.rules[0], _beyond(sample, found), []
    if not found.given:
        why = (
            "There is no limit"
            if sample.limit is None
            else "Too few realizations lie on one side of the limit"
        )
        parts.append(
            f"{why}, so the rules are for the {EXTREME[found.limit.side]} tenth of the realizations."
        )
    parts.append(
        f"Where {rule_text(sample, first)}, an estimated {percent(first.density.value)} of the realizations "
        f"are {beyond}, against {percent(found.share)} of all. This rule covers an estimated "
        f"{percent(first.coverage.value)} of the realizations {BEYOND[found.limit.side]} that value"
        + f", and the {len(found.rules)} rules together {percent(found.coverage.value)}"
        * (len(found.rules) > 1)
        + "."
    )
    return " ".join(parts)


def _table(sample: Sample, found: Rules) -> Table:
    def scores(each: Rule | Rules) -> list[Cell]:
        return [v for e in (each.density, each.coverage) for v in (e.value, e.low, e.high)]

    rows = [(rule_text(sample, rule), rule.runs, rule.runs_beyond, *scores(rule)) for rule in found.rules]
    if len(rows) > 1:
        met = found.holds(sample.values)
        rows.append(
            ("Any of these", int(met.sum()), int(found.limit.beyond(sample.raw[met]).sum()), *scores(found))
        )
    beyond = _beyond(sample, found)
    fields = (
        Field("Rule"),
        Field("Runs", "count", "The realizations that meet the rule."),
        Field(BEYOND[found.limit.side].capitalize(), "count", f"Those of them that are {beyond}."),
        Field("Density", "percent", f"The share of the rule's realizations that are {beyond}."),
        *(Field(f"Density, {end}", "percent", _END, printed=False) for end in ("low", "high")),
        Field("Coverage", "percent", f"The share of the realizations {beyond} that meet the rule."),
        *(Field(f"Coverage, {end}", "percent", _END, printed=False) for end in ("low", "high")),
    )
    note = (
        f"Density is the share of a rule's realizations that are {beyond}, and coverage is the share of all "
        "such realizations that it holds. Both are scored on realizations that did not set the thresholds"
        + ", and by weight" * (sample.weight is not None)
        + ", so they can differ from the counts."
    )
    return Table(
        f"Combinations of inputs that put {sample.response.title} {beyond}",
        fields,
        tuple(rows),
        note,
        key=("rules-table",),
    )


def _figure(sample: Sample, found: Rules) -> Figure:
    """Against the rule's two most telling inputs or, if it has only one, against the response."""
    rule, cloud, side = found.rules[0], Cloud(sample), BEYOND[found.limit.side]
    x, across, columns = _along(sample, rule.conditions[0], seed=0)
    if len(rule.conditions) > 1:
        y, up, rows = _along(sample, rule.conditions[1], seed=1)
    else:
        y = cloud.place(sample.raw)
        up, rows = Axis(sample.response.title_with_unit, cloud.place.log), [(y.min(), y.max())]
    marks: list[Mark] = []
    for (left, right), (low, high) in product(columns, rows):
        marks.append(Area(np.array([left, right]), np.full(2, low), np.full(2, high), opacity=0.1))
        corners = np.array([[left, right, right, left, left], [low, low, high, high, low]])
        marks.append(Line(corners[0], corners[1], width=1.5, readable=False))
    beyond, met = found.limit.beyond(sample.raw), rule.holds(sample.values)
    kinds: list[tuple[np.ndarray, Colour, str, float]] = [
        (~beyond, "muted", f"Not {side}", 0.35),
        (beyond & ~met, "contrast", f"{side.capitalize()}, outside the rule", 0.9),
        (beyond & met, "alert", f"{side.capitalize()}, meeting the rule", 0.9),
    ]
    for flags, colour, name, opacity in kinds:
        if len(drawn := cloud.rows[flags[cloud.rows]]):
            labels = tuple(f"Realization {sample.id(row)}" for row in drawn.tolist())
            marks.append(
                Points(x[drawn], y[drawn], colour, name, 3.5 if colour == "muted" else 5.5, opacity, labels)
            )
    box = "the first two of its conditions" if len(rule.conditions) > 2 else "the rule"
    return Figure(
        f"The leading rule for {sample.response.title} {_beyond(sample, found)}, over the realizations. "
        f"The shading shows {box}." + cloud.remark,
        (Panel(tuple(marks), across, up, realizations=Scattered(sample.rows, x, y)),),
        height=2.8,
        key=("rules",),
    )


def _along(sample: Sample, condition: Condition, seed: int) -> tuple[Floats, Axis, list[Span]]:
    """The realizations' places on the input's axis, and the stretches of it that the condition allows."""
    shown = Input(sample, condition.input)
    values = shown.values
    if not shown.levels:
        low, high = max(condition.above, values.min()), min(condition.up_to, values.max())
        return (
            values,
            shown.axis,
            [(min(condition.among), max(condition.among)) if condition.among else (low, high)],
        )
    allowed = np.unique(values[condition.holds(sample.values(condition.input))])
    spread = values + np.random.default_rng(seed).uniform(-0.3, 0.3, len(values))
    return spread, shown.axis, [(level - 0.4, level + 0.4) for level in allowed.tolist()]
