"""A total with its contributors: their mean histories, and their shares at the peak."""

from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Bars, Figure, Labels, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.arrays import Floats
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.contributors import ROUNDING, Contributions
from sa_desktop.views.assessment.phrases import amount, cells, estimate_fields, portion
from sa_desktop.views.histories import limit_rules, lowest_shown, time_axis
from sa_desktop.views.wording import counted, listed, number, percent

MOST_NAMED, MOST_DRAWN, MOST_PRINTED = 3, 8, 15


def contributor_blocks(sample: Sample, found: Contributions) -> tuple[Block, ...]:
    figure = _bars(sample, found) if sample.history is None else _histories(sample, found)
    return Paragraph(contributor_sentences(sample, found), "Contributors."), figure, _table(sample, found)


def contributor_sentences(sample: Sample, found: Contributions) -> str:
    total = amount(found.total, sample.response.unit)
    opening = (
        f"The mean is {total}."
        if found.time is None
        else f"The mean peaks at {total} at {_when(sample, found)}."
    )
    named = found.shares[:MOST_NAMED]
    shares = [f"{each.title} {'gives ' * (each is named[0])}{portion(each.share)}" for each in named]
    text = f"{opening} Of that, {listed(shares)}."
    if abs(found.rest) > ROUNDING:
        text += f" The contributors sum to {percent(1 - found.rest)} of it, not to the whole."
    return text


def _when(sample: Sample, found: Contributions) -> str:
    return f"{found.time:,.6g} {sample.history.time_unit if sample.history else ''}".strip()


def _table(sample: Sample, found: Contributions) -> Table:
    unit = f" ({sample.response.unit})" * bool(sample.response.unit)
    fields = (
        Field("Contributor"),
        *estimate_fields("Share", "percent", "Its mean over that of the total."),
        *estimate_fields(f"Mean{unit}", "number", "Over the realizations."),
    )
    rows = tuple((each.title, *cells(each.share), *cells(each.mean)) for each in found.shares)
    note = f"From {counted(found.runs, 'realization')}. Low and high bound the 95% confidence intervals."
    caption = f"Shares of the mean of {sample.response.title}"
    if found.time is not None:
        caption += f" at its peak, {_when(sample, found)}"
        note += " Those of the shares allow for the peak lying at another time."
    return Table(caption, fields, rows, note, min(len(rows), MOST_PRINTED), key=("contributors-table",))


def _bars(sample: Sample, found: Contributions) -> Figure:
    shown = found.shares[:MOST_PRINTED]
    values, low, high = np.array([(each.share.value, each.share.low, each.share.high) for each in shown]).T
    texts = tuple(map(percent, values))
    bars = Bars(np.arange(len(shown), dtype=float), values, horizontal=True, low=low, high=high, texts=texts)
    panel = Panel((bars,), Axis("Share", percent=True), Axis(categories=tuple(each.title for each in shown)))
    caption = f"Contributors to the mean of {sample.response.title}, with 95% intervals"
    return Figure(caption, (panel,), height=0.9 + 0.23 * len(shown), key=("contributors-bars",))


def _histories(sample: Sample, found: Contributions) -> Figure:
    """The contributors that rise highest at any time are drawn, and the others as their sum."""
    assert sample.history and found.history is not None
    times, total = sample.history.times, found.history
    curves = [(each.title, each.history) for each in found.shares if each.history is not None]
    highest = sorted(curves, key=lambda curve: -curve[1].max())
    drawn = [curve for curve in curves if any(curve is each for each in highest[:MOST_DRAWN])]
    every = np.concatenate([total, *(values for _, values in curves)])
    log = bool(every.min() >= 0)

    def line(values: Floats, **look: object) -> Line:
        return replace(Line(times, np.where(values > 0, values, np.nan) if log else values), **look)  # type: ignore[arg-type]

    marks: list[Mark] = [line(total, colour="ink", name="Total", width=2.6)]
    marks += [line(values, colour=place, name=name, width=1.6) for place, (name, values) in enumerate(drawn)]
    if others := highest[MOST_DRAWN:]:
        rest = np.sum([values for _, values in others], axis=0)
        marks.append(line(rest, colour="muted", name=counted(len(others), "other"), width=1.2, dashed=True))
    peak = np.array([found.time], float), np.array([found.total.value])
    text = f"Peak {number(found.total.value)} at {_when(sample, found)}"
    marks += [*limit_rules(sample.limit), Points(*peak, "ink", size=8, opacity=1, labels=(text,))]
    marks.append(Labels(peak[0], peak[1] * (1.5 if log else 1), (text,)))
    up = Axis(f"Mean ({sample.response.unit})" if sample.response.unit else "Mean", log)
    if log:
        top = 3 * max(float(every.max()), sample.limit or 0)
        up = replace(up, range=(lowest_shown(every, found.total.value, sample.limit), top))
    caption = f"Mean of {sample.response.title} over time, with its contributors"
    return Figure(
        caption,
        (Panel(tuple(marks), time_axis(sample.history), up),),
        height=2.5,
        key=("contributors-histories",),
    )
