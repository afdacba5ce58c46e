"""The tornado chart of a one-at-a-time analysis."""

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel, Rule
from sa_desktop.core.results import Result
from sa_desktop.methods.oat.estimator import Tornado
from sa_desktop.views.chosen_points import provenance, source_note
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import MOST_BARS, entry_title, ranking_bars, ranking_table
from sa_desktop.views.standard import response_label
from sa_desktop.views.wording import digits_for, number, subject


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    keys = ("swing", "input_at_low", "input_at_high", "change_at_low", "change_at_high")
    chart = _tornado(result, display) if result.ranking.significant else ranking_bars(result, display)
    table = ranking_table(result, display, keys, note=source_note(result))
    return (Section("Tornado", (Section("", (chart,), "details"), table), "ranking"),)


def definition(result: Result) -> tuple[Block, ...]:
    design, tail = result.findings.detail.design, float(result.settings["tail"])
    if design == "pairs":
        how = (
            "Each pair of runs differs in one input. The swing is the mean size of the change in the "
            "response, and the changes at low and high are from the middle of the pair."
        )
    else:
        how = (
            "From one base point, each input in turn is set to a low and a high value while the others are "
            "held. The swing is the range of the response over those runs and the base. The low and high "
            "of a category or a group are where the response is lowest and highest."
        )
    size = (
        "a low and a high for each input"
        if design
        else f"the medians as the base and the percentiles {tail:g} and {100 - tail:g} as low and high"
    )
    return (
        Paragraph(
            f"{how} The method does not detect interactions, so an input with no effect here may have one "
            "at other base points."
        ),
        provenance(result, size),
    )


def _tornado(result: Result, display: Display) -> Figure:
    tornado: Tornado = result.findings.detail.particulars
    names = result.ranking.significant[: min(display.table_rows, MOST_BARS)]
    paired = np.isnan(tornado.base)
    base, places = 0.0 if paired else tornado.base, np.arange(len(names), dtype=float)
    low, high = (result.ranking.values[f"change_at_{end}"][: len(names)] for end in ("low", "high"))
    same_side = low * high > 0  # the bars would hide each other, so each takes half the row
    bars = (
        Bars(
            places + same_side * (side - 0.5) * 0.44,
            base + change,
            "accent" if side else "contrast",
            "Input high" if side else "Input low",
            horizontal=True,
            base=base,
            width=np.where(same_side, 0.4, 0.7),
            texts=tuple(
                tornado.ends[name][side] if moved else "" for name, moved in zip(names, change, strict=True)
            ),
            inputs=names,
        )
        for side, change in enumerate((low, high))
    )
    across = Axis(f"Change in {response_label(result)}" if paired else response_label(result))
    titles = Axis(categories=tuple(entry_title(result, name) for name in names))
    digits = digits_for(result.sample.y)
    start = "" if paired else f", from a base of {number(base, digits=digits)}"
    return Figure(
        f"Tornado chart for {subject(result)}{start}. Each bar is labelled with the input's value.",
        (Panel((*bars, Rule(base, colour="ink")), across, titles),),
        height=1.3 + (0.36 if same_side.any() else 0.27) * len(names),
        key=("oat-tornado",),
    )
