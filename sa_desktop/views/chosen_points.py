"""What the methods of chosen points share: where the points were run, and variance indices."""

import numpy as np

from sa_desktop.blocks.document import Paragraph, Section
from sa_desktop.blocks.figures import Axis, Bars, Figure, Panel
from sa_desktop.core.results import Result
from sa_desktop.estimators.chosen_points import DesignRun
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import MOST_BARS, entry_title, ranking_bars, ranking_table
from sa_desktop.views.wording import listed, percent, subject

UNDIRECTED = "A category or a group has a size but no direction."


def provenance(result: Result, size: str, on_design: str = "") -> Paragraph:
    """`size` says how many points were used, and `on_design` which inputs a design's result ranks."""
    run: DesignRun = result.findings.detail
    if run.design:
        rule = on_design or "An input is ranked if its effect is at least a thousandth of the largest."
        return Paragraph(
            f"The realizations were verified to be such a design, with {size}, and the simulator's own "
            f"results were used. {rule}"
        )
    members = listed(
        [
            member.title.lower().replace("gaussian", "Gaussian").replace("mars", "MARS")
            for member in run.members
            if member.weight > 0
        ]
    )
    used = f"with {size}, " if run.size else ""
    return Paragraph(
        f"The method was run, {used}on an emulator of the realizations ({members or 'their mean'}), whose "
        f"held-out R² is {result.r2:z.3f}. Inputs follow their distributions in the sample, steps are taken "
        "between quantiles, and dependent inputs move together. An input is ranked if its share of the "
        f"variance is above the emulator's noise floor, here {percent(run.noise_floor)}."
    )


def source_note(result: Result) -> str:
    return "From the simulator's own runs." if result.findings.detail.design else "From the emulator."


def indices_section(result: Result, display: Display) -> Section:
    keys = ("total", "total_low", "total_high", "first", "first_low", "first_high", "si")
    note = source_note(result)
    if "first_low" in result.ranking.values:
        note += " Estimates are not clipped, so sampling error can take one below zero."
    chart = _bars(result, display) if result.ranking.significant else ranking_bars(result, display)
    return Section(
        "Ranking",
        (Section("", (chart,), "details"), ranking_table(result, display, keys, note=note)),
        "ranking",
    )


def scaling(result: Result) -> str:
    if result.findings.detail.design:
        return "SI is the total index over the sum of all totals."
    return "The emulator's indices are multiplied by its R², and SI is the total index scaled to sum to R²."


def _bars(result: Result, display: Display) -> Figure:
    values = result.ranking.values
    names = result.ranking.significant[: min(display.table_rows, MOST_BARS)]

    def bars(key: str, name: str, side: float) -> Bars:
        index, low, high = (
            values[k][: len(names)] if k in values else None for k in (key, f"{key}_low", f"{key}_high")
        )
        assert index is not None
        places, colour = np.arange(len(names)) + 0.2 * side, int(side > 0)
        return Bars(
            places, index, colour, name, horizontal=True, width=0.38, low=low, high=high, inputs=names
        )

    titles = Axis(categories=tuple(entry_title(result, name) for name in names))
    panel = Panel(
        (bars("total", "Total", -1), bars("first", "First-order", 1)), Axis("Share of the variance"), titles
    )
    whiskers = ", with 95% intervals" if "total_low" in values else ""
    return Figure(
        f"Total and first-order indices for {subject(result)}{whiskers}",
        (panel,),
        height=1.2 + 0.3 * len(names),
        key=("chosen-points-bars",),
    )
