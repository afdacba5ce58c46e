"""The conditional distributions that the measures of the whole distribution compare."""

from collections.abc import Sequence

from sa_desktop.blocks.document import Block, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Line, Panel
from sa_desktop.core.catalogue import Statistic
from sa_desktop.core.results import Result
from sa_desktop.estimators.conditional import Conditionals, DistributionFit
from sa_desktop.views.definitions import dependent_rows
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import axis_of
from sa_desktop.views.standard import ranking_section

DRAWN = 4


STATISTICS = {
    "noise_floor": Statistic(
        "Noise floor",
        "index",
        "The value that an input without influence stays under, allowing for the number of inputs.",
    ),
}


def sections(
    result: Result, display: Display, beside: Sequence[str] = (), unprinted: Sequence[str] = ()
) -> tuple[Section, ...]:
    """`beside` are the method's other statistics."""
    fit: DistributionFit = result.findings.detail
    ranking = ranking_section(result, display, (result.ranking.by, *beside, "noise_floor", "p"), unprinted)
    if not (panels := tuple(_panel(result, each) for each in fit.conditionals[:DRAWN])):
        return (ranking,)
    figure = Figure(
        f"The distribution of {result.sample.response.title} within slices of each leading input. "
        "The dashed line is that of all realizations.",
        panels,
        columns=min(len(panels), 2),
        height=0.3 + 2.9 * ((len(panels) + 1) // 2),
        key=("conditionals",),
    )
    return ranking, Section("Distributions", (figure,), "details")


def floor_definition(result: Result) -> tuple[Block, ...]:
    fit: DistributionFit = result.findings.detail
    text = (
        f"Each input is cut into about {fit.slices} slices with equally many realizations. Equal values "
        "stay together, and each level of a category is a slice. The noise floor comes from a gamma "
        f"distribution fitted to {fit.permutations:,} random permutations of the response, or from the "
        "permutations themselves where that is higher. It is set so that the chance of ranking any input "
        f"without influence is {result.settings['level']:g}. Each input is tested alone, so one that only "
        "depends on an influential input is ranked too."
    )
    return Paragraph(text), *dependent_rows(result, "the response is permuted as whole sets.")


def _panel(result: Result, found: Conditionals) -> Panel:
    axis = axis_of(result.sample.response, result.sample.raw)
    shown = found.y > 0 if axis.log else slice(None)
    lines = (
        Line(found.y[shown], shares[shown], k, title, width=1.6)
        for k, (title, shares) in enumerate(zip(found.slices, found.shares, strict=True))
    )
    overall = Line(found.y[shown], found.overall[shown], "ink", width=1, dashed=True)
    up = Axis("Share at or below", percent=True, range=(0, 1.02))
    return Panel((*lines, overall), axis, up, result.sample.column(found.input).title_with_unit)
