"""A response as it was simulated: its statistics, its exceedance curve and its highest realizations."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from sa_desktop.blocks.document import Block
from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Cell, Field, Precise, Table, digits_between
from sa_desktop.core.arrays import Floats, mean, quantiles
from sa_desktop.core.notices import Notice
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.compliance import peak_of_mean
from sa_desktop.decisions.remembered import attempted
from sa_desktop.decisions.statistics import PERCENTILES, Runs, require_random, statistics_of
from sa_desktop.views.density import Placement, density_panel, limit_marks, tally
from sa_desktop.views.inputs import Input
from sa_desktop.views.limits import BEYOND, CHANCE, CURVE, EXTREME, share_beyond
from sa_desktop.views.wording import counted, digits_for, number, ordinal, percent

MOST_STEPS = 300
EXTREMES_LISTED, EXTREMES_PRINTED = 25, 5

_INTERVAL = "An end of the 95% confidence interval on the mean."
_FIELDS = (
    Field("Mean", "number", "The average over the realizations in use."),
    Field("Mean low", "number", _INTERVAL),
    Field("Mean high", "number", _INTERVAL),
    Field("Std. dev.", "number", "The standard deviation."),
    Field("Lowest", "number", "The lowest value simulated."),
    *(
        Field(f"{p}th", "number", f"{p}% of the realizations lie below this.", printed=False)
        for p in (5, 50, 95, 99)
    ),
    Field("Highest", "number", "The highest value simulated."),
)


def distribution_blocks(sample: Sample) -> tuple[Block, ...]:
    """All that can be said of a response before any analysis."""
    density = Figure(
        f"Density of {sample.response.title}, coloured by quartile",
        (density_panel(sample),),
        height=2.4,
        key=("responses-distribution",),
    )
    return exceedance_figure(sample), *statistics_tables(sample), density


def statistics_tables(sample: Sample) -> tuple[Table, ...]:
    """The runs of a one-at-a-time design have no percentiles worth an interval."""
    chosen = attempted(lambda: require_random(sample))
    return (statistics_table(sample),) if chosen else (statistics_table(sample), percentile_table(sample))


def mean_interval(values: Floats, weights: Floats | None = None) -> tuple[float, float]:
    """The 95% interval, for independent realizations."""
    estimate = Runs(np.ones(len(values)) if weights is None else weights, np.arange(len(values))).mean(values)
    return estimate.low, estimate.high


def statistics_table(sample: Sample) -> Table:
    raw, weights, response = sample.raw, sample.weights, sample.response
    centre, size = mean(raw, weights), float(np.ptp(raw))
    deviation = size * (mean(((raw - centre) / size) ** 2, weights) * len(raw) / (len(raw) - 1)) ** 0.5
    percentiles = quantiles(raw, (0.05, 0.5, 0.95, 0.99), weights).tolist()
    estimate = Runs.of(sample).mean_with_tail(raw)
    interval = estimate.low, estimate.high
    digits = max(digits_for(raw), digits_between(*interval))
    means = (Precise(value, digits) for value in (centre, *interval))
    row = (*means, deviation, *(Precise(value, digits) for value in (raw.min(), *percentiles, raw.max())))
    used = counted(len(raw), "weighted " * (weights is not None) + "realization")
    notes = [f"From {used}. Low and high bound the 95% confidence interval on the mean."]
    if sample.clusters:
        notes.append("The interval allows for the dependence between realizations.")
    if zeros := mean((raw == 0).astype(float), weights):
        notes.append(f"The response is exactly zero in {percent(zeros)} of them.")
    notes += peak_sentence(sample)
    return Table(
        f"Statistics of {response.title_with_unit}, as simulated",
        _FIELDS,
        (row,),
        " ".join(notes),
        key=("responses-statistics-table",),
    )


def percentile_table(sample: Sample) -> Table:
    """The percentiles and the chance beyond the limit, a column each, with their intervals."""
    found, digits = statistics_of(sample.raw, Runs.of(sample), sample.requirement), digits_for(sample.raw)
    fields = [Field(""), *(Field(f"{ordinal(100 * p)}", "number") for p in PERCENTILES.values())]
    if sample.limit is not None:
        fields.append(Field(f"Chance {BEYOND[sample.side]} {number(sample.limit, '', 6)}", "percent"))
    columns = [astuple(estimate) for name, estimate in found.items() if name != "mean"]
    rows = tuple(
        (title, *(Precise(value, digits) if np.isfinite(value) else None for value in values))
        for title, *values in zip(("Estimate", "Low", "High"), *columns, strict=True)
    )
    note = " A dash stands where the realizations are too few to give one." * any(None in r for r in rows)
    caption = f"Percentiles of {sample.response.title_with_unit}, with 95% intervals"
    return Table(caption, tuple(fields), rows, note.strip(), key=("responses-percentile-table",))


def peak_sentence(sample: Sample) -> list[str]:
    """Where there is a history: the peak of its mean, or under a lower limit its lowest point."""
    upper = sample.side == "upper"
    found = attempted(lambda: peak_of_mean(sample, Runs.of(sample), 1 if upper else -1))
    if sample.history is None or isinstance(found, Notice):
        return []
    (peak, time), unit = found, sample.history.time_unit
    value = number(peak.value, sample.response.unit, digits_for(sample.raw))
    when = f"{'time ' * (not unit)}{number(time, unit, 6)}"
    return [f"The mean history is {EXTREME[sample.side]} at {when}, where it is {value}."]


def staircase(sample: Sample, floor: float) -> tuple[Floats, Floats]:
    """The chance of being beyond each value from `floor` up, with every step kept in the tail that fails."""
    levels, shares = (
        each[:: -1 if sample.side == "lower" else 1] for each in tally(sample.raw, sample.weights)
    )
    reached = np.minimum(np.cumsum(shares[::-1])[::-1], 1)
    drawn = (levels >= floor) & (reached > 0)
    if not drawn.any():
        return np.empty(0), np.empty(0)
    levels, reached = levels[drawn], reached[drawn]
    spread = np.concatenate([space(1, len(levels), MOST_STEPS // 2) for space in (np.geomspace, np.linspace)])
    steps = np.unique(len(levels) - np.round(spread).astype(int))
    exceeded = np.append(reached[1:], reached[-1])
    return levels[steps].repeat(2), np.column_stack([reached[steps], exceeded[steps]]).ravel()


def exceedance_figure(sample: Sample) -> Figure:
    raw, place = sample.raw, Placement.of(sample.raw, sample.limit)
    marks: list[Mark] = [Line(*staircase(sample, place.floor)), *limit_marks(sample, place)]
    caption = f"{CURVE[sample.side]} of {sample.response.title}, as simulated"
    if (centre := mean(raw, sample.weights)) >= place.floor:
        at_mean = np.array([centre]), np.array([share_beyond(sample, centre)])
        marks.append(Points(*at_mean, "contrast", size=8, opacity=1, labels=("Mean",)))
        caption += ". The dot marks the mean."
    up = Axis(CHANCE[sample.side], log=len(raw) >= 100)
    panel = Panel(tuple(marks), Axis(sample.response.title_with_unit, place.log), up)
    return Figure(caption, (panel,), height=1.9, key=("responses-exceedance",))


def highest_table(sample: Sample, names: Sequence[str]) -> Table:
    """The realizations furthest to the side that fails, and where each of these inputs stood in them."""
    raw = sample.raw
    rows = np.argsort(-raw if sample.side == "upper" else raw, kind="stable")[:EXTREMES_LISTED]
    digits = digits_for(raw) + 1
    columns: list[Sequence[Cell]] = [
        [sample.id(row) for row in rows.tolist()],
        [Precise(value, digits) for value in raw[rows]],
    ]
    unit = sample.response.unit
    fields = [Field("Realization"), Field(f"Value ({unit})" if unit else "Value", "number")]
    for name in names:
        column, values = sample.column(name), sample.values(name)
        if (shown := Input(sample, name)).levels:
            columns.append([shown.level(value) for value in values[rows]])
            fields.append(Field(column.title_with_unit))
        else:
            levels, shares = tally(values, sample.weights)
            columns.append((np.cumsum(shares) - shares / 2)[np.searchsorted(levels, values[rows])].tolist())
            fields.append(Field(column.title, "percent", "The input's percentile in this realization."))
    return Table(
        f"{EXTREME[sample.side].capitalize()} realizations of {sample.response.title}"
        + ", with the leading inputs' percentiles" * bool(names),
        tuple(fields),
        tuple(zip(*columns, strict=True)),
        printed=min(EXTREMES_PRINTED, len(rows)),
        runs=tuple(sample.rows[rows].tolist()),
        key=("responses-highest-table",),
    )
