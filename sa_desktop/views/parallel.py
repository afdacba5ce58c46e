"""Parallel coordinates: each realization as a line through its leading inputs and its response."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.blocks.figures import Axis, Figure, Labels, Line, Mark, Panel, Rule
from sa_desktop.blocks.realizations import Traced
from sa_desktop.core.arrays import percentile_ranks
from sa_desktop.core.sample import Sample
from sa_desktop.views.drawing import thinned
from sa_desktop.views.inputs import MOST_SETTINGS, Input
from sa_desktop.views.limits import EXTREME

MOST_LINES = 300
TAIL = 0.1  # the share of the lines that is coloured, on the side that fails


def parallel_figure(sample: Sample, names: Sequence[str]) -> Figure:
    """Every axis is in percentiles, so that inputs of any units and distributions can be compared."""
    columns = [*map(sample.values, names), sample.raw]
    ranks = np.column_stack([percentile_ranks(values, sample.weights) for values in columns])
    places = np.arange(len(columns), dtype=float)
    drawn = ranks[thinned(sample.raw, MOST_LINES)]
    extreme = drawn[:, -1] >= 1 - TAIL if sample.side == "upper" else drawn[:, -1] <= TAIL

    def lines(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        broken = np.column_stack([rows, np.full(len(rows), np.nan)])
        return np.tile(np.append(places, np.nan), len(rows)), broken.ravel()

    marks: list[Mark] = [
        Line(*lines(drawn[~extreme]), "muted", "Other realizations", 1, opacity=0.2, readable=False),
        Line(
            *lines(drawn[extreme]),
            "accent",
            f"{EXTREME[sample.side].capitalize()} {TAIL:.0%}",
            1,
            opacity=0.8,
            readable=False,
        ),
        *(Rule(place, colour="ink") for place in places.tolist()),
    ]
    for place, name in enumerate(names):
        if 0 < len((shown := Input(sample, name)).levels) <= MOST_SETTINGS:
            levels, rows = np.unique(columns[place], return_index=True)
            marks.append(
                Labels(np.full(len(rows), place), ranks[rows, place], tuple(map(shown.level, levels)))
            )
    titles = (*map(sample.title, names), sample.response.title)
    up = Axis("Percentile", range=(-0.02, 1.02), percent=True)
    panel = Panel(tuple(marks), Axis(categories=titles), up, realizations=Traced(sample.rows, places, ranks))
    caption = f"{sample.response.title} and its leading inputs in each realization"
    if len(drawn) < len(ranks):
        caption += f". Of {len(ranks):,} realizations, {len(drawn)} are drawn, evenly spaced by the response."
    return Figure(caption, (panel,), height=3.0, key=("parallel",))
