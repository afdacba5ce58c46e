"""What inputs do only together: a table of pairs, their network, and two-input maps."""

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Labels, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Field, Table
from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Explanation, Pair, Surface
from sa_desktop.views.curves import Curves
from sa_desktop.views.display import Display
from sa_desktop.views.inputs import MOST_SETTINGS, Input
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import listed, percent, subject

VISIBLE = 0.005  # a pair with less of the variance is left out of the network and the printed table
MOST_LINKS, PRINTED_PAIRS = 10, 3


def interactions(result: Result, display: Display) -> Section:
    """Printed only where a pair reaches the threshold."""
    detail: Explanation = result.findings.detail
    pairs = [pair for pair in detail.pairs if pair.index >= VISIBLE]
    if not pairs:
        text = f"No interaction of two inputs was found with {percent(VISIBLE)} or more of the variance."
        return Section("Interactions", (Paragraph(text),), "diagnostics")
    maps = [_map(result, surface) for surface in detail.surfaces]
    blocks: tuple[Block, ...] = (
        Section("", (_network(result, pairs[:MOST_LINKS], display),), "network"),
        *maps[:1],
        Section("", tuple(maps[1:]), "network"),
        _table(result, detail.pairs, min(len(pairs), PRINTED_PAIRS), display),
    )
    return Section(
        "Interactions", blocks, "interactions" if pairs[0].index >= display.threshold else "network"
    )


def _table(result: Result, pairs: tuple[Pair, ...], printed: int, display: Display) -> Table:
    help = "The share of the variance due to the interaction of the two, beyond their first-order indices."
    return Table(
        f"Pair interactions for {subject(result)}",
        (Field("Input"), Field("With"), Field("Pair index", display.si_format, help)),
        tuple((*(entry_title(result, name) for name in pair.names), pair.index) for pair in pairs),
        printed=printed,
        key=("interactions-table",),
    )


def _network(result: Result, pairs: list[Pair], display: Display) -> Figure:
    """The inputs stand in a column and arcs join them, so that names of any length stay apart."""
    linked = {name for pair in pairs for name in pair.names}
    names = [name for name in result.ranking.names if name in linked]
    turn = np.linspace(0, np.pi, 41)
    marks: list[Mark] = []
    tips = []
    for pair in pairs:
        upper, lower = sorted(names.index(name) for name in pair.names)
        radius, strength = (lower - upper) / 2, pair.index / pairs[0].index
        x, y = radius * np.sin(turn), upper + radius * (1 - np.cos(turn))
        marks.append(Line(x, y, width=1 + 7 * strength, opacity=0.35 + 0.4 * strength, readable=False))
        tips.append((radius, upper + radius))
    si = np.array([result.ranking[name]["si"] for name in names])
    titles = tuple(entry_title(result, name) for name in names)
    size = 6 + 16 * np.sqrt(si / (si.max() or 1))
    marks.append(Points(0 * si, np.arange(len(si), dtype=float), "ink", size=size, opacity=1, labels=titles))
    across, down = np.array(tips).T
    marks.append(Labels(across, down, tuple(display.si(pair.index) for pair in pairs)))
    extent = (-0.06 * across.max(), 1.25 * across.max())
    return Figure(
        f"Network of interactions for {subject(result)}. A dot's size shows the input's SI, "
        "and an arc's width and number the pair's index.",
        (Panel(tuple(marks), Axis(range=extent, hidden=True), Axis(categories=titles)),),
        height=0.6 + 0.36 * len(names),
        key=("interactions-network",),
    )


def _map(result: Result, surface: Surface) -> Figure:
    """With a category on one side, a line for each of its levels reads better than shades."""
    sample, curves = result.sample, Curves(result)
    z, name = curves.own_units(surface.z), "Chance" if curves.probability else sample.response.unit
    log = bool(result.scale in ("log", "rank") and z.min() > 0 and z.max() > 10 * z.min())
    across, up = (Input(sample, each) for each in surface.inputs)
    both, key = listed([across.column.title, up.column.title]), ("pair", *sorted(surface.inputs))
    caption = f"Partial dependence of {subject(result)} on {both}."
    for number, x, category, levels, rows in (
        (across, surface.x, up, surface.y, z),
        (up, surface.y, across, surface.x, z.T),
    ):
        if not number.levels and 0 < len(category.levels) <= MOST_SETTINGS:
            lines = (Line(x, rows[j], j, category.level(level)) for j, level in enumerate(levels))
            height = Axis(name or curves.quantity.capitalize(), log, percent=curves.probability)
            caption += (
                f" Each line is the {curves.quantity} for one setting of “{category.column.title_with_unit}”."
            )
            return Figure(caption, (Panel(tuple(lines), number.axis, height),), height=2.0, key=key)
    if log:
        z, name = np.log10(z), f"log10 of {name or 'the response'}"
    cells = Heatmap(across.placed(surface.x), up.placed(surface.y), z, name)
    caption += f" The colour is the {curves.quantity}."
    return Figure(caption, (Panel((cells,), across.axis, up.axis),), height=2.0, key=key)
