"""One response in several scenarios, side by side: against its limit, as exceedance curves, and over time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Rule
from sa_desktop.blocks.tables import Cell, Field, Table
from sa_desktop.core.arrays import Floats
from sa_desktop.core.limits import MEAN, Criterion, Limit
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.compliance import Verdict, criterion_of, verdict_of
from sa_desktop.decisions.statistics import ONE_SIDED, Estimate, Runs
from sa_desktop.views.assessment.phrases import cells, estimate_fields
from sa_desktop.views.compliance import VERDICTS
from sa_desktop.views.drawing import wants_log
from sa_desktop.views.histories import SHARES, bands, limit_rules, lowest_shown, time_axis
from sa_desktop.views.limits import CHANCE, criterion_name
from sa_desktop.views.responses import staircase
from sa_desktop.views.wording import listed, number, percent

FEW = 3  # scenarios: with more, only the criterion is put in words
PEAK = Criterion("peak")


@dataclass(frozen=True)
class Standing:
    """One statistic of one scenario. The verdict is None with no limit to judge it by."""

    scenario: str
    criterion: Criterion
    estimate: Estimate
    verdict: Verdict | None
    decides: bool  # whether it is the scenario's criterion


def standings(samples: Mapping[str, Sample]) -> list[Standing]:
    """The criteria that are set, and then the mean, the percentile on the failing side and the peak."""
    usual = [MEAN, *(_tail(sample) for sample in samples.values()), PEAK]
    criteria = [*(s.criterion for s in samples.values() if s.limit is not None), *usual]
    found = []
    for criterion in {str(each): each for each in criteria}.values():
        for name, sample in samples.items():
            decides = sample.limit is not None and str(sample.criterion) == str(criterion)
            if (criterion.kind == "peak" and not sample.history) or (
                criterion.kind == "chance" and not decides
            ):
                continue
            limit, runs = Limit(sample.limit or 0.0, sample.side, criterion), Runs.of(sample)
            verdict = verdict_of(criterion_of(sample, runs, limit, ONE_SIDED), limit)
            estimate = criterion_of(sample, runs, limit)
            found.append(
                Standing(name, criterion, estimate, None if sample.limit is None else verdict, decides)
            )
    return found


def standing_sentences(samples: Mapping[str, Sample], found: list[Standing]) -> str:
    """By each criterion that is set, and by any other statistic that is not within the limit in all."""
    first = next(iter(samples.values()))
    limits = {sample.limit for sample in samples.values()} - {None}
    unit, sentences = first.response.unit, list[str]()
    for key in dict.fromkeys(str(each.criterion) for each in found):
        rows = [each for each in found if str(each.criterion) == key]
        criterion, judged = rows[0].criterion, [each for each in rows if each.verdict]

        def named(some: list[Standing]) -> str:
            return listed([f"{each.scenario} ({_value(each, unit)})" for each in some])

        if not limits and criterion.kind == "mean":
            means = [f"{_value(each, unit)} in {each.scenario}" for each in rows]
            sentences.append(f"The mean is {listed(means)}.")
        if not any(each.decides or (each.verdict != "meets" and len(samples) <= FEW) for each in judged):
            continue
        limit = "its limit" if len(limits) > 1 else "the limit"
        if len(limits) == 1 and not sentences and criterion.kind != "chance":
            limit += f" of {number(min(filter(None, limits), default=0), unit, 6)}"
        clauses: list[str] = []
        for verdict, words in (
            ("fails", "beyond {}"),
            ("too-close", "too close to {} to tell"),
            ("meets", "within {}"),
        ):
            if some := [each for each in judged if each.verdict == verdict]:
                where = words.format("it" if clauses and len(limits) == 1 else limit)
                clauses.append(f"{named(some)} {'is' if len(some) == 1 else 'are'} {where}")
        role = ", which is the criterion" * all(each.decides for each in judged)
        sentences.append(f"By the {_title(criterion, first)}{role}, {', and '.join(clauses)}.")
    return " ".join(sentences)


def standings_table(samples: Mapping[str, Sample], found: list[Standing], title: str) -> Table:
    first = next(iter(samples.values()))
    judged = any(each.verdict for each in found)
    rows: list[tuple[Cell, ...]] = []
    for each in found:
        sample = samples[each.scenario]
        threshold = each.criterion.share if each.criterion.kind == "chance" else sample.limit
        name = _title(each.criterion, sample).capitalize() + " (criterion)" * each.decides
        against = (threshold, each.verdict and VERDICTS[each.verdict]) if judged else ()
        rows.append((name, each.scenario, *cells(each.estimate), *against))
    fields = (Field("Statistic"), Field("Scenario"), *estimate_fields("Value", "number", "As simulated."))
    note = "Low and high bound the 95% confidence interval."
    if judged:
        fields += Field("Limit", "number"), Field("Verdict", help="Said with 95% confidence, on one side.")
        note += " Each verdict rests on a one-sided 95% confidence limit."
        beyond = [
            f"{percent(Runs.of(sample).chance(limit.beyond(sample.raw)).value)} in {name}"
            for name, sample in samples.items()
            if (limit := sample.requirement)
        ]
        note += f" The share of the realizations beyond the limit is {listed(beyond)}."
    unit = f" ({first.response.unit})" * bool(first.response.unit)
    opening = "Compliance" if judged else "Statistics"
    return Table(
        f"{opening} of {title}{unit} in each scenario",
        fields,
        tuple(rows),
        note,
        key=("overlays-standings-table",),
    )


def exceedance_overlay(samples: Mapping[str, Sample], title: str) -> Figure:
    first = next(iter(samples.values()))
    pooled = np.concatenate([sample.raw for sample in samples.values()])
    across = response_axis(first, pooled)
    floor = 1e-300 if across.log else -np.inf
    marks: list[Mark] = [
        Line(*staircase(sample, floor), place, name) for place, (name, sample) in enumerate(samples.items())
    ]
    marks += [replace(rule, vertical=True) for rule in _limits(samples)]
    up = Axis(CHANCE[first.side], log=len(first.rows) >= 100)
    caption = f"Exceedance curves of {title} in each scenario, as simulated"
    return Figure(
        caption, (Panel(tuple(marks), across, up),), height=2.3, key=("overlays-exceedance-overlay",)
    )


def response_axis(sample: Sample, values: Floats) -> Axis:
    """A log axis starts at the decades that matter: near the median, or the limit if that is lower."""
    if not wants_log(values):
        return Axis(sample.response.title_with_unit)
    positive, limit = values[values > 0], sample.limit if sample.limit and sample.limit > 0 else None
    top = max(float(values.max()), limit or 0)
    start = min(max(float(np.median(positive)), top * 1e-6), limit or np.inf) / 100
    start = positive.min() if sample.side == "lower" else max(start, min(positive.min(), limit or np.inf))
    return Axis(sample.response.title_with_unit, True, (float(start) / 1.2, top * 1.2))


def history_overlay(samples: Mapping[str, Sample]) -> Iterator[Figure]:
    """Nothing, unless two of them have histories in one unit of time."""
    histories = {name: sample.history for name, sample in samples.items() if sample.history}
    if len(histories) < 2 or len({history.time_unit for history in histories.values()}) > 1:
        return
    first, history = next(iter(samples.values())), next(iter(histories.values()))
    tail = _tail(first)
    curves = {
        name: bands(own.values[samples[name].rows], samples[name].weights)[[-1, SHARES.index(tail.share)]]
        for name, own in histories.items()
    }
    every = np.concatenate([each.ravel() for each in curves.values()])
    log = wants_log(history.values[first.rows[:500]].ravel()) and every.max() > 0
    floor = (
        lowest_shown(every, min(each[0].max() for each in curves.values()), first.limit, 2)
        if log
        else -np.inf
    )
    marks: list[Mark] = []
    for place, name in enumerate(samples):
        if name in curves:
            average, outer = np.where(curves[name] > 0, curves[name], np.nan) if log else curves[name]
            times = histories[name].times
            marks += [Line(times, outer, place, width=1.2, dashed=True), Line(times, average, place, name)]
    title = history.label or history.name
    up = Axis(f"{title} ({history.unit})" if history.unit else title, bool(log))
    if log:
        up = replace(up, range=(floor, 2 * max(float(every.max()), first.limit or 0)))
    caption = (
        f"{title} over time in each scenario. Solid lines are means, and dashed lines are "
        f"{_title(tail, first)}s."
    )
    yield Figure(
        caption,
        (Panel((*marks, *_limits(samples)), time_axis(history), up),),
        height=2.3,
        key=("overlays-history-overlay",),
    )


def _limits(samples: Mapping[str, Sample]) -> list[Rule]:
    return [rule for limit in dict.fromkeys(s.limit for s in samples.values()) for rule in limit_rules(limit)]


def _tail(sample: Sample) -> Criterion:
    return Criterion("percentile", 0.05 if sample.side == "lower" else 0.95)


def _value(standing: Standing, unit: str) -> str:
    value = standing.estimate.value
    return percent(value) if standing.criterion.kind == "chance" else number(value, unit)


def _title(criterion: Criterion, sample: Sample) -> str:
    return criterion_name(Limit(0.0, sample.side, criterion))
