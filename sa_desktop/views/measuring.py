"""What is worth measuring? One sentence, a ranked figure and a table."""

from dataclasses import replace
from typing import Literal

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Bars, Figure, Mark, Panel, Rule
from sa_desktop.blocks.tables import Cell, Field, Precise, Table, formatted
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.decisions import remembered
from sa_desktop.decisions.information import Information, Worth
from sa_desktop.decisions.statistics import Estimate
from sa_desktop.views.limits import criterion_format, criterion_name
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import digits_for, listed, percent

Measure = Literal["variance", "reversal", "evppi"]

SLIGHT = 0.01  # no input is singled out for a smaller share of the variance, or chance of a reversal
MOST_SHOWN = 6

_HEADINGS = {"variance": "Variance removed", "reversal": "Chance of crossing", "evppi": "EVPPI"}
_NOTHING = Estimate(0.0, 0.0, 0.0)


def measuring_blocks(result: Result) -> tuple[Block, ...]:
    if isinstance(found := remembered.information(result), Notice):
        return (found,)
    text = Paragraph(" ".join([advice(result), *_further(result, found)]), "What to measure.")
    return (text, _figure(result, found), _table(result, found)) if found.entries else (text,)


def advice(result: Result) -> str:
    """One sentence that a manager can act on, or nothing where the fit allows none."""
    if isinstance(found := remembered.information(result), Notice):
        return ""
    measure, entries = ranked(found)
    if not entries or (measure == "variance" and entries[0].variance.value < SLIGHT):
        return f"No one input, if known exactly, is estimated to remove {SLIGHT:.0%} of the variance."
    best = entries[0]
    them = "them" if best.members else "it"
    gain = f"knowing {them} exactly would remove {percent(best.variance.value)} of the variance"
    if not found.limit:
        return f"Measure {_title(result, best)} first: {gain}."
    if measure != "variance":
        met = bool(found.limit.sign * (found.today - found.limit.threshold) <= 0)
        outcome = f"the limit would then {'not ' * met}be met"
        chance = percent(_value(best, "reversal").value)
        return f"Measure {_title(result, best)} first: {gain}, and the chance is {chance} that {outcome}."
    return (
        "No one input, if known, is likely to change whether the limit is met; to narrow the spread, "
        f"measure {_title(result, best)} first: {gain}."
    )


def ranked(found: Information) -> tuple[Measure, list[Worth]]:
    """By what bears on the verdict, unless no measurement would touch it."""
    measure: Measure = "variance"
    if found.limit and any(_value(each, "reversal").value >= SLIGHT for each in _with_members(found.entries)):
        measure = "evppi" if found.limit.criterion.kind == "mean" else "reversal"
    entries = [  # a group that has no such figure is offered by its members
        each
        for entry in found.entries
        for each in (entry.members if getattr(entry, measure) is None and entry.members else (entry,))
    ]
    return measure, sorted(entries, key=lambda e: (-_value(e, measure).value, -e.variance.value))


def _further(result: Result, found: Information) -> list[str]:
    measure, entries = ranked(found)
    parts = []
    if entries and (measure != "variance" or entries[0].variance.value >= SLIGHT):
        if halved := entries[0].halved:
            parts.append(
                f"A measurement that only halves its spread would remove {percent(halved.variance.value)}."
            )
        if len(entries) > 1 and _value(entries[1], measure).value >= _value(entries[0], measure).low > 0:
            parts.append(f"{_title(result, entries[1])} may be worth as much.")
    parts += [
        f"Together, {_title(result, each)} would remove {percent(each.variance.value)}."
        for each in found.together[:1]
        if entries and each.variance.value >= entries[0].variance.value + SLIGHT
    ]
    if found.aleatory:
        parts.append(f"Left out as aleatory: {listed([result.sample.title(n) for n in found.aleatory], 6)}.")
    return parts


def _figure(result: Result, found: Information) -> Figure:
    measure, entries = ranked(found)
    entries, response = entries[:MOST_SHOWN], result.sample.response
    places, names = np.arange(len(entries), dtype=float), tuple(each.names[0] for each in entries)
    value, low, high = np.array([_cells(_value(each, measure)) for each in entries], float).T
    texts = tuple(formatted(each, "number" if measure == "evppi" else "percent") for each in value.tolist())
    titles = Axis(categories=tuple(_title(result, each) for each in entries))
    across = Axis(_HEADINGS[measure], percent=measure != "evppi")
    if measure == "evppi" and response.unit:
        across = replace(across, label=f"EVPPI ({response.unit})")
    bars = Bars(places, value, horizontal=True, low=low, high=high, texts=texts, inputs=names)
    lows, highs = np.array([(each.low, each.high) for each in entries]).T
    known, limit = np.isfinite(lows), found.limit
    marks: list[Mark] = [Bars(places[known], highs[known], "pale", horizontal=True, base=lows[known])]
    marks.append(Rule(found.today, colour="ink"))
    ends = [found.today, *lows[known], *highs[known]]
    reach = max(ends) - min(ends) or abs(found.today) or 1.0
    if limit and min(ends) - reach / 2 <= limit.threshold <= max(ends) + reach / 2:
        marks.append(Rule(limit.threshold))
        ends.append(limit.threshold)
    criterion, chance = _criterion(found), bool(limit and limit.criterion.kind == "chance")
    unit = f" ({response.unit})" * bool(response.unit and not chance)
    landing = Axis(
        criterion.capitalize() + unit, range=(min(ends) - reach / 12, max(ends) + reach / 12), percent=chance
    )
    down = (-0.5, len(entries) - 0.5)
    return Figure(
        f"What is worth measuring for {response.title}. Left: the worth of knowing each input, with its 95% "
        f"interval. Right: the 90% range of the {criterion} once it is known. A line marks its present "
        "value" + ", and a red one the limit" * (len(marks) > 2) + ".",
        (
            Panel((bars,), across, titles, span=3),
            Panel(tuple(marks), landing, Axis(categories=("",) * len(entries), range=down), span=2),
        ),
        columns=5,
        height=0.9 + 0.23 * len(entries),
        key=("measuring",),
    )


def _table(result: Result, found: Information) -> Table:
    measure, entries = ranked(found)
    digits, criterion, response = digits_for(result.sample.raw), _criterion(found), result.sample.response
    measures: list[Measure] = ["variance", "reversal", "evppi"] if found.limit else ["variance"]
    helps = {
        "variance": "The share of the variance that would go if the input were known exactly.",
        "reversal": f"The chance that the {criterion} would then cross {_threshold(found)}.",
        "evppi": "The expected value of partial perfect information, in the response's units.",
    }

    def row(worth: Worth, title: str) -> tuple[Cell, ...]:
        figures = (cell for each in measures for cell in _cells(getattr(worth, each)))
        halved = (_cells(getattr(worth.halved, each, None))[0] for each in measures)
        return (title, *figures, *halved, Precise(worth.low, digits), Precise(worth.high, digits))

    rows, names = [], []
    for worth in (*entries[:MOST_SHOWN], *found.together, *entries[MOST_SHOWN:]):
        rows.append(row(worth, _title(result, worth) + " together" * (len(worth.names) > 1)))
        rows += [row(member, f"›\u00a0{_title(result, member)}") for member in worth.members]
        names += [each.names[0] for each in (worth, *worth.members)]
    printed = len(_with_members((*entries[:MOST_SHOWN], *found.together)))
    whole = [
        Field(
            _HEADINGS[each],
            "number" if each == "evppi" else "percent",
            helps[each],
            each in ("variance", measure) or each == "reversal",
        )
        for each in measures
    ]
    fields = [Field("Input")]
    for field in whole:
        ends = (
            Field(f"{field.heading}, {end}", field.format, "An end of the 95% interval.", False)
            for end in ("low", "high")
        )
        fields += [field, *ends]
    halving = "The same, for a measurement that only halves the input's spread."
    fields += [Field(f"{f.heading} by halving", f.format, halving, f is whole[0]) for f in whole]
    fields += [
        Field(
            f"Outcome {word}",
            criterion_format(found.limit),
            f"The {end} percentile of where the {criterion} would land.",
        )
        for word, end in (("from", "5th"), ("to", "95th"))
    ]
    note = (
        f"Once the input is known, the {criterion} would lie in the range of outcomes with a "
        "chance of 90%. "
        + f"Crossing is of {_threshold(found)}, from the side on which it is now. "
        * bool(found.limit)
        + "“By halving” is for a measurement that only halves the input's spread. The variance is that of "
        "the response in its own units. Inputs that are not ranked are not listed."
    )
    caption = f"Value of information for {response.title_with_unit}"
    return Table(caption, tuple(fields), tuple(rows), note, printed, tuple(names), key=("measuring-table",))


def _with_members(entries: tuple[Worth, ...]) -> list[Worth]:
    return [each for entry in entries for each in (entry, *entry.members)]


def _value(worth: Worth, measure: Measure) -> Estimate:
    return getattr(worth, measure) or _NOTHING


def _cells(estimate: Estimate | None) -> tuple[Cell, Cell, Cell]:
    return (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)


def _title(result: Result, worth: Worth) -> str:
    return listed([entry_title(result, name) for name in worth.names])


def _criterion(found: Information) -> str:
    return criterion_name(found.limit) if found.limit else "mean"


def _threshold(found: Information) -> str:
    return "what is allowed" if found.limit and found.limit.criterion.kind == "chance" else "the limit"
