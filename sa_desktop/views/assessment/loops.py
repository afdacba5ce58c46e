"""A nested sample: epistemic against aleatory uncertainty."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.arrays import quantiles
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import loops
from sa_desktop.decisions.statistics import Runs
from sa_desktop.views.assessment.overlays import response_axis
from sa_desktop.views.assessment.phrases import cells, estimate_fields, portion
from sa_desktop.views.display import Display
from sa_desktop.views.histories import limit_rules
from sa_desktop.views.limits import CHANCE
from sa_desktop.views.ranking import ranking_table
from sa_desktop.views.sentences import brief
from sa_desktop.views.wording import number, percent

LEVELS, MOST_CURVES = 120, 100
NOTED_NOISE = 0.05


def loop_blocks(result: Result, display: Display) -> Iterator[Block]:
    """Nothing, unless the sample is nested."""
    sample = result.sample
    if not loops.is_nested(sample):
        return
    split = loops.split(sample)
    text = (
        f"The runs form {split.outer:,} outer realizations, with {number(split.inner)} inner runs each"
        f"{' on average' * bool(np.ptp(np.bincount(sample.cluster)))}. Of the variance in the response's own "
        f"units, {portion(split.epistemic)} is epistemic: it lies between the outer realizations. "
        f"The other {percent(split.aleatory.value)} is aleatory, and no knowledge of the outer inputs "
        "removes it."
    )
    yield Paragraph(text, "Epistemic and aleatory.")
    fields = Field("Uncertainty"), *estimate_fields("Share", "percent", "Of the variance.")
    rows = (
        ("Epistemic (outer loop)", *cells(split.epistemic)),
        ("Aleatory (inner loop)", *cells(split.aleatory)),
    )
    note = "Low and high bound the 95% confidence intervals."
    yield Table(
        f"Split of the variance of {sample.response.title}", fields, rows, note, key=("loops-loop-table",)
    )
    yield family_figure(sample)
    if outer := result.outer:
        label = f"the inner mean of {sample.response.title}"
        outer = replace(
            outer, sample=replace(outer.sample, response=replace(outer.sample.response, label=label))
        )
        text = brief(outer, display)
        if split.noise >= NOTED_NOISE:
            text += f" About {percent(split.noise)} of its variance is noise from the few inner runs."
        yield Paragraph(text, "The mean over the inner loop.")
        yield ranking_table(
            outer,
            display,
            ("si", "si_low", "si_high", "first", "total"),
            caption="Ranking of the outer inputs",
        )


def family_figure(sample: Sample) -> Figure:
    across, lower = response_axis(sample, sample.raw), sample.side == "lower"
    start, end = across.range or (sample.raw.min(), sample.raw.max())
    levels = (np.geomspace if across.log else np.linspace)(start, end, LEVELS)
    family = loops.exceedance_family(sample, levels, lower)
    mass = np.bincount(sample.cluster, Runs.of(sample).weights).astype(float)
    low, median, high = np.array([quantiles(chances, (0.05, 0.5, 0.95), mass) for chances in family.T]).T
    drawn = family[np.unique(np.linspace(0, len(family) - 1, MOST_CURVES).astype(int))]
    broken = np.column_stack([drawn, np.full(len(drawn), np.nan)]).ravel()
    marks: list[Mark] = [
        Line(
            np.tile(np.append(levels, np.nan), len(drawn)),
            broken,
            "muted",
            "Outer realizations",
            1,
            False,
            0.3,
            False,
        ),
        Line(levels, high, "ink", "5% and 95%", width=1.2, dashed=True),
        Line(levels, low, "ink", width=1.2, dashed=True),
        Line(levels, median, "ink", "Median"),
        Line(levels, mass @ family / mass.sum(), "contrast", "Mean"),
        *(replace(rule, vertical=True) for rule in limit_rules(sample.limit)),
    ]
    caption = f"Exceedance curves of {sample.response.title}, one for each outer realization."
    caption += " Each curve is aleatory uncertainty, and their spread is epistemic."
    caption += f" Of the {len(family):,} curves, {len(drawn)} are drawn." * (len(drawn) < len(family))
    up = Axis(CHANCE[sample.side], percent=True)
    return Figure(caption, (Panel(tuple(marks), across, up),), height=3.0, key=("loops-family",))
