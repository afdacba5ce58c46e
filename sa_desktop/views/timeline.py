"""Indices and partial rank correlations against time."""

from itertools import pairwise

import numpy as np

from sa_desktop.blocks.document import Block, Section
from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Rule
from sa_desktop.blocks.tables import Field, Precise, Table, digits_between
from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.core.results import POOR_FIT, Result, Timeline
from sa_desktop.views.display import USUAL, Display
from sa_desktop.views.drawing import wants_log
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import listed, number, span

MOST_GAPS = 4  # named in a caption


def timeline_blocks(result: Result, timeline: Timeline, display: Display = USUAL) -> tuple[Block, ...]:
    history = result.sample.history
    assert history is not None
    times, title = timeline.times, f"{result.sample.response.title} ({timeline.scale})"
    titles = [entry_title(result, name) for name in timeline.names]
    across = Axis(f"Time ({history.time_unit})" if history.time_unit else "Time")
    if times[0] > 0 and wants_log(times):
        across = Axis(across.label, log=True)
    panels, tables, terms = [], [], []
    poor = (timeline.r2 < POOR_FIT) & ("si" in timeline.values)
    digits = max([4, *(digits_between(*pair) - 1 for pair in pairwise(times.tolist()))])
    for key, values in timeline.values.items():
        field = display.statistic(key)
        values = np.where(poor[:, None], np.nan, values) if key == "si" else values
        marks: list[Mark] = [Line(times, values[:, j], j, titles[j]) for j in _drawn(values)]
        if key == "si":
            marks.append(Line(times, timeline.r2, "ink", "R²", width=1, dashed=True))
        else:
            marks.append(Rule(0, vertical=False, colour="muted"))
        up = Axis(
            field.heading,
            range=(0, 1.02) if key == "si" else (-1.02, 1.02),
            percent=field.format == "percent",
        )
        panels.append(Panel(tuple(marks), across, up))
        terms.append(field.heading)
        fields = (Field(across.label, "number"), *(Field(name, field.format, field.help) for name in titles))
        if key == "si":
            fields, values = (*fields, statistic("r2")), np.column_stack([values, timeline.r2])
        rows = tuple((Precise(time, digits), *row) for time, row in zip(times, values.tolist(), strict=True))
        tables.append(
            Table(f"{terms[-1]} against time for {title}", fields, rows, key=("timeline-table", key))
        )
    caption = f"{' and '.join(terms)} against time for {title}."
    if len(times) < len(history.times):
        caption += f" Of {len(history.times):,} times, {len(times)} are analyzed."
    if any(len(result.sample.column(n).levels) > 2 for n in timeline.names if n in result.sample.names):
        caption += " The PRCC of a category has no sign."
    if timeline.screened:
        caption += " With so many inputs, each PRCC allows only for those that stepwise regression chose."
    if poor.any():
        caption += (
            f" No SI is given at {_stretches(times, poor, history.time_unit)}, where the emulator explains "
            f"less than {POOR_FIT:.0%} of the variance. The inputs may still have influence there."
        )
    if np.isnan(timeline.r2).any():
        caption += " All lines break where the response does not vary, or varies in too few realizations."
    figure = Figure(caption, tuple(panels), columns=len(panels), height=2.3, key=("timeline",))
    return figure, Section("", tuple(tables), "diagnostics")


def _stretches(times: Floats, chosen: Flags, unit: str) -> str:
    steps = np.flatnonzero(chosen)
    runs = [times[run] for run in np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1)]
    if len(runs) > MOST_GAPS:
        return f"{len(steps)} of the {len(times)} times"
    texts = [span(run[0], run[-1]) if len(run) > 1 else number(run[0], digits=6) for run in runs]
    return f"{listed(texts)} {unit}".strip()


def _drawn(values: Floats) -> list[int]:
    """A group has no PRCC, and its members have no SI."""
    return np.flatnonzero(np.nan_to_num(values).any(axis=0)).tolist()
