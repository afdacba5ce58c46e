"""The realizations themselves, against an input and against the emulator."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.figures import Axis, Figure, Mark, Panel, Points, Rule
from sa_desktop.blocks.realizations import Scattered
from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.sample import Sample
from sa_desktop.views.density import Placement
from sa_desktop.views.inputs import Input

MOST_POINTS = 1000
EXTREMES = 20  # at each end, always drawn


class Cloud:
    """The realizations that are drawn: all of them, or an even share by rank with both extremes."""

    def __init__(self, sample: Sample) -> None:
        self.sample, raw = sample, sample.raw
        self.rows: Ints = np.arange(len(raw))
        if len(raw) > MOST_POINTS:
            evenly = np.linspace(0, len(raw) - 1, MOST_POINTS - 2 * EXTREMES).astype(int)
            self.rows = np.unique(np.argsort(raw)[np.r_[:EXTREMES, evenly, -EXTREMES:0]])
        self.place = Placement.of(raw)
        self._placed = self.place(raw)
        self._labels = tuple(f"Realization {sample.id(row)}" for row in self.rows.tolist())

    @property
    def remark(self) -> str:
        """For a caption."""
        drawn, used = len(self.rows), len(self.sample.rows)
        some = f" Of {used:,} realizations, {drawn:,} are drawn, including the extremes." * (drawn < used)
        return some + " The points do not show their weights." * (self.sample.weight is not None)

    @property
    def full_remark(self) -> str:
        """For the caption of `panel`s."""
        return self.remark + f" Points below the grey line are {self.place.pooled}." * bool(self.place.pooled)

    def points(self, x: Floats, y: Floats) -> Points:
        """`x` and `y` have a value for each realization in use."""
        size, opacity = (4.5, 0.6) if len(self.rows) < 300 else (3.0, 0.4)
        return Points(x[self.rows], y[self.rows], size=size, opacity=opacity, labels=self._labels)

    def against(self, name: str, y: Floats) -> Panel:
        """The points of a category are set a little apart."""
        shown = Input(self.sample, name)
        x = shown.values
        if shown.levels:
            x = x + np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
        return Panel(
            (self.points(x, y),), shown.axis, input=name, realizations=Scattered(self.sample.rows, x, y)
        )

    def panel(self, name: str) -> Panel:
        sample, place = self.sample, self.place
        panel = self.against(name, self._placed)
        marks: list[Mark] = [*panel.marks]
        lowest, highest = sample.raw.min(), sample.raw.max()
        reach = 0.3 * (highest - lowest)  # a limit further off would squash the points
        if sample.limit is not None and max(place.floor, lowest - reach) < sample.limit < highest + reach:
            marks.append(Rule(sample.limit, vertical=False, text="Limit"))
        if place.pooled:
            marks.append(Rule(float(np.sqrt(place.pool) * np.sqrt(place.floor)), False, colour="muted"))
        response = sample.response
        label = response.unit or (response.title if len(response.title) <= 20 else "Response")
        return replace(panel, marks=tuple(marks), y=Axis(label, log=place.log))


def scatter_figure(sample: Sample, names: Sequence[str]) -> Figure:
    cloud, columns = Cloud(sample), min(len(names), 3)
    against = sample.title(names[0]) if len(names) == 1 else "the leading inputs"
    caption = f"{sample.response.title} against {against}, as simulated"
    caption += f".{cloud.full_remark}" * bool(cloud.full_remark)
    rows = -(-len(names) // columns)
    return Figure(
        caption,
        tuple(map(cloud.panel, names)),
        columns,
        1.85 * rows if columns > 1 else 2.6,
        key=("scatter",),
    )
