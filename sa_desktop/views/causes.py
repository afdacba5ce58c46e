"""Why this realization? Its own causes as a waterfall, and those of the extreme runs as a table."""

from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Area, Axis, Bars, Colour, Figure, Line, Mark, Panel, Points, Rule
from sa_desktop.blocks.tables import Cell, Field, Precise, Table
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.shapley import Causes
from sa_desktop.views.histories import history_figure
from sa_desktop.views.inputs import Input
from sa_desktop.views.limits import EXTREME
from sa_desktop.views.responses import EXTREMES_PRINTED, highest_table
from sa_desktop.views.wording import digits_for, listed, number, ordinal, percent

MOST_STEPS, MOST_NAMED = 6, 3
SLIGHT = 0.03  # of the sum of the effects' sizes: a smaller one is not named


def row_of(sample: Sample, name: str) -> int | None:
    """The position, among those in use, of the realization with this id."""
    return next((row for row in range(len(sample.rows)) if sample.id(row) == name.strip()), None)


def extreme_row(sample: Sample) -> int:
    return int(np.argmax(sample.raw) if sample.side == "upper" else np.argmin(sample.raw))


def run_blocks(result: Result, row: int, table: bool = True) -> tuple[Block, ...]:
    """Where its causes cannot be found, the reason stands before its history."""
    sample = result.sample
    if isinstance(found := remembered.causes(result, row), Notice):
        return (found, *_history(sample, row))
    figures = Paragraph(_sentence(sample, found), "Causes."), _waterfall(sample, found)
    return (*figures, *[_table(sample, found)] * table, *_history(sample, row))


def extremes_table(result: Result, names: tuple[str, ...]) -> Table:
    """With each run's own leading inputs or, where the fit cannot tell them, the percentiles of `names`."""
    sample = result.sample
    if isinstance(found := remembered.extremes(result), Notice):
        return highest_table(sample, names)
    if isinstance(first := remembered.causes(result, found[0].row), Causes):
        found = (first, *found[1:])  # the finer figures, which its waterfall prints
    digits, rows = digits_for(sample.raw) + 1, []
    for run in found:
        leading: list[Cell] = [_setting(sample, run, j) for j in _leading(run)]
        cells = (*leading, *[None] * (MOST_NAMED - len(leading)))
        rows.append((sample.id(run.row), Precise(run.response, digits), *cells))
    unit, help = sample.response.unit, "An input that takes this realization away from the mean."
    fields = (Field("Realization"), Field(f"Value ({unit})" if unit else "Value", "number"))
    return Table(
        f"{EXTREME[sample.side].capitalize()} realizations of {sample.response.title}, with their causes",
        (*fields, *(Field(f"{place} cause", help=help) for place in ("First", "Second", "Third"))),
        tuple(rows),
        "Beside each input is its percentile in that realization, or its level.",
        min(EXTREMES_PRINTED, len(rows)),
        runs=tuple(int(sample.rows[run.row]) for run in found),
        key=("causes-extremes-table",),
    )


def _leading(run: Causes) -> list[int]:
    """The positions of the largest effects that go the way of the run's departure."""
    pushing = run.effects * np.sign(run.response - run.mean) > SLIGHT * np.abs(run.effects).sum()
    return np.flatnonzero(pushing)[:MOST_NAMED].tolist()


def _setting(sample: Sample, run: Causes, j: int) -> str:
    shown = Input(sample, run.names[j])
    where = shown.level(run.values[j]) if shown.levels else _percentile(run.percentiles[j])
    return f"{shown.column.title} ({where})"


def _percentile(share: float) -> str:
    return "<1st" if share < 0.01 else ">99th" if share > 0.99 else ordinal(round(100 * share))


def _value(sample: Sample, run: Causes, j: int) -> str:
    shown = Input(sample, run.names[j])
    if shown.levels:
        return shown.level(run.values[j])
    return number(run.values[j], shown.column.unit, digits_for(shown.values))


def _signed(value: float, unit: str = "") -> str:
    return ("+" if value > 0 else "") + number(value, unit)


def _sentence(sample: Sample, run: Causes) -> str:
    unit, digits, departure = sample.response.unit, digits_for(sample.raw), run.response - run.mean
    text = (
        f"Realization {sample.id(run.row)} gives {number(run.response, unit, digits)}, against a mean of "
        f"{number(run.mean, unit, digits)}."
    )
    if items := [f"{sample.title(run.names[j])} ({_signed(run.effects[j])})" for j in _leading(run)]:
        text += f" It is {'raised' if departure > 0 else 'lowered'} most by {listed(items)}."
    text += f" The emulator leaves {_signed(run.unexplained, unit)} unexplained"
    return text + (f", or {percent(share)} of the difference." if (share := _share(run)) <= 1 else ".")


def _share(run: Causes) -> float:
    departure = run.response - run.mean
    return abs(run.unexplained / departure) if departure else np.inf


def _waterfall(sample: Sample, run: Causes) -> Figure:
    large = int((np.abs(run.effects) > SLIGHT / 3 * np.abs(run.effects).sum()).sum())
    shown = min(large, MOST_STEPS)
    labels = []
    for j in range(shown):
        place = "" if Input(sample, run.names[j]).levels else f" ({_percentile(run.percentiles[j])})"
        labels.append(f"{sample.title(run.names[j])} = {_value(sample, run, j)}{place}")
    rest = {"All other inputs": float(run.effects[shown:].sum())} if shown < len(run.names) else {}
    rest["Unexplained"] = run.unexplained
    steps = np.array([*run.effects[:shown], *rest.values()])
    ends, places = run.mean + np.cumsum(steps), 1.0 + np.arange(len(steps))
    worse, own = (steps > 0) == (sample.side == "upper"), places <= shown
    kinds: list[tuple[np.ndarray, Colour]] = [
        (own & worse, "contrast"),
        (own & ~worse, "accent"),
        (~own, "muted"),
    ]
    marks: list[Mark] = [
        Points(np.array([run.mean, run.response]), np.array([0, len(steps) + 1.0]), "ink", size=8, opacity=1)
    ]
    marks += [
        Bars(
            places[f],
            ends[f],
            colour,
            horizontal=True,
            base=(ends - steps)[f],
            texts=tuple(map(_signed, steps[f].tolist())),
        )
        for f, colour in kinds
        if f.any()
    ]
    reached = np.append(ends, run.mean)
    if sample.limit is not None and reached.min() <= sample.limit <= reached.max():
        marks.append(Rule(sample.limit, text="Limit"))
    first, last = (number(value, "", digits_for(sample.raw)) for value in (run.mean, run.response))
    down = Axis(categories=(f"Mean: {first}", *labels, *rest, f"Realization {sample.id(run.row)}: {last}"))
    panel = Panel(tuple(marks), Axis(sample.response.title_with_unit), down)
    return Figure(
        f"From the mean of {sample.response.title} to realization {sample.id(run.row)}, one input at a time. "
        "Beside each input are its value and its percentile in that realization.",
        (panel,),
        height=1.0 + 0.2 * len(steps),
        key=("waterfall", sample.id(run.row)),
    )


def _table(sample: Sample, run: Causes) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            sample.title(name),
            _value(sample, run, j),
            None if Input(sample, name).levels else run.percentiles[j],
            run.effects[j],
        )
        for j, name in enumerate(run.names)
    ]
    fields = (
        Field("Input"),
        Field("Value"),
        Field("Percentile", "percent", "Of that value among the realizations."),
        Field("Effect", "number", "The input's Shapley value: its part in the departure from the mean."),
    )
    note = "An input that is not listed has no effect in the emulator."
    caption = f"Causes of {sample.response.title_with_unit} in realization {sample.id(run.row)}"
    return Table(
        caption,
        fields,
        tuple(rows),
        note,
        min(MOST_STEPS, len(rows)),
        run.names,
        key=("causes", sample.id(run.row)),
    )


def _history(sample: Sample, row: int) -> list[Figure]:
    if (history := sample.history) is None:
        return []
    figure = history_figure(history, sample.rows, sample.weights, each=False)
    (panel,) = figure.panels
    values, name = history.values[sample.rows[row]], f"Realization {sample.id(row)}"
    if panel.y.log:
        floor = min(np.nanmin(mark.low) for mark in panel.marks if isinstance(mark, Area))
        values = np.where(values >= floor, values, np.nan)
    panel = replace(panel, marks=(*panel.marks, Line(history.times, values, "ink", name)))
    return [
        Figure(
            f"{name} of {sample.response.title} over time, among the others",
            (panel,),
            height=2.6,
            key=("run-history", sample.id(row)),
        )
    ]
