"""The views that every emulator method shares."""

from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Section
from sa_desktop.blocks.figures import Figure, Rule
from sa_desktop.blocks.tables import Cell, Field, Format, Precise, Table, digits_between
from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Curve, Explanation
from sa_desktop.views.curves import UNRESOLVED, Curves, resolved, shape
from sa_desktop.views.display import USUAL, Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.inputs import Input
from sa_desktop.views.interactions import interactions
from sa_desktop.views.ranking import inputs_of, leaders
from sa_desktop.views.scatter import Cloud, scatter_figure
from sa_desktop.views.sentences import unranked_bound
from sa_desktop.views.sheet import sheets, titled
from sa_desktop.views.standard import ranking_section
from sa_desktop.views.wording import span, subject

UNPRINTED = ("first_low", "first_high", "total_low", "total_high")
COLUMNS = (
    "si",
    "si_low",
    "si_high",
    "relative_influence",
    "loss_of_fit",
    "first",
    "total",
    "shapley",
    *UNPRINTED,
)
MOST_MEMBERS = 6  # panels for one group


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    detail = result.findings.detail
    ranking = ranking_section(
        result, display, COLUMNS, UNPRINTED, _note(result, display), caption="Sensitivity indices"
    )
    if result.provisional or not isinstance(detail, Explanation):
        return (ranking,)
    ranges = _ranges(result, display)
    return (
        ranking,
        Section("Sheet", sheets(result, display), "sheet"),
        *([Section("Ranges", (ranges,), "ranges")] if ranges.rows else []),
        interactions(result, display),
        Section("Emulators", (_members(result, detail), *_terms(result, detail)), "diagnostics"),
    )


def input_figure(
    result: Result, name: str, realizations: bool = False, display: Display = USUAL
) -> Figure | None:
    """The curve of an input, or those of a group's members. Without a curve, the realizations alone."""
    sample, curves = result.sample, Curves(result)
    known = set(sample.names)
    names = [each for each in inputs_of(result, name) if each in known][:MOST_MEMBERS]
    chosen = [curves.by_input[each] for each in names if each in curves.by_input]
    if not chosen:
        return scatter_figure(sample, names) if names else None
    cloud = Cloud(sample) if realizations else None
    panels = []
    for curve in chosen:
        panel = curves.panel_with_realizations(curve, cloud) if cloud else curves.panel(curve)
        ends = curves.strongest(curve) or ()
        marks = (*panel.marks, *(Rule(end, colour="accent") for end in ends))
        panels.append(titled(curves, curve.input, replace(panel, marks=marks), display))
    caption = f"Effect on {subject(result)}."
    caption += curves.meaning(chosen) + ("" if cloud else curves.colours(chosen))
    if any(map(curves.strongest, chosen)):
        caption += " The influence is strongest between the vertical lines."
    if cloud:
        caption += cloud.remark if curves.probability else cloud.full_remark
    columns = min(len(panels), 2)
    return Figure(caption, tuple(panels), columns, 2.8 * -(-len(panels) // columns), key=("effect", name))


def _note(result: Result, display: Display) -> str:
    detail = result.findings.detail
    if result.provisional or not isinstance(detail, Explanation):
        return ""
    note = "Low and high bound the 95% interval. " if result.ranking.significant else ""
    note += f"The noise floor is an SI of {display.rough_si(detail.noise_floor)}."
    if bound := unranked_bound(result):
        note += f" The highest upper bound of an unranked input is {display.rough_si(bound)}."
    if result.ranking.significant:
        alone = result.ranking.values["first"].sum()
        note += f" The first-order indices sum to {alone:{'.0%' if display.percent else '.2f'}}"
        note += "; the rest of R² is due to interactions." if (result.r2 or 0) - alone >= 0.01 else "."
    if len(detail.members) > 1:
        each = "; ".join(f"{m.title} {f'{m.r2:.3f}' if m.r2 >= 0 else 'under 0'}" for m in detail.members)
        note += f" Held-out R² of each emulator: {each}."
    return note


def _ranges(result: Result, display: Display) -> Table:
    curves, ranking = Curves(result), result.ranking
    printed = {
        name
        for entry in leaders(result, display.threshold)
        for name in inputs_of(result, entry, display.threshold)
    }
    found = [
        (curves.by_input[name], ranking.members.get(entry, ranking)[name]["first"])
        for entry in ranking.significant
        for name in inputs_of(result, entry)
        if name in curves.by_input
    ]
    found.sort(key=lambda item: item[0].input not in printed)
    height: Format = "percent" if curves.probability else "number"
    unit = "" if curves.probability else result.sample.response.unit
    rows = tuple((*_range_cells(curves, curve), first) for curve, first in found)
    return Table(
        f"Ranges of influence for {subject(result)}",
        (
            Field("Input"),
            Field("The response", help="How the response moves as the input increases."),
            Field("Lowest", height, f"The lowest {curves.quantity} along the input's curve."),
            Field("Highest", height, f"The highest {curves.quantity} along the input's curve."),
            *(
                Field(f"{end}, {side}", height, "An end of the 95% interval at that point.", printed=False)
                for end in ("Lowest", "Highest")
                for side in ("low", "high")
            ),
            Field("Strongest over", help="The range of the input over which its influence is strongest."),
            Field("Variance removed", "percent", statistic("first").help),
        ),
        rows,
        f"Lowest and highest refer to the {curves.quantity}{f', in {unit}' * bool(unit)}. "
        + "Where the 95% interval reaches the end of the simulated range, its other end is given as a bound. "
        * any(isinstance(cell, str) for row in rows for cell in row[2:4])
        + f"The variance removed is the expected reduction, on the {result.scale} scale, if the input were "
        "known exactly.",
        printed=sum(curve.input in printed for curve, _ in found) or 1,
        inputs=tuple(curve.input for curve, _ in found),
        key=("emulated-ranges-table",),
    )


def _range_cells(curves: Curves, curve: Curve) -> tuple[Cell, ...]:
    shown, points = Input(curves.sample, curve.input), [int(np.argmin(curve.y)), int(np.argmax(curve.y))]
    where = None
    if curves.averages_out(curve):
        course = "changes only through interactions"
    elif not resolved(curve):
        course = UNRESOLVED
    elif shown.levels:
        rivals = [j for j in np.argsort(-curve.y) if curve.high[j] >= curve.low[points[1]]]
        levels = " or ".join(shown.phrase(curve.x[j]) for j in rivals)
        course = f"is highest {'when' if shown.switch else 'for'} {levels}"
    else:
        strongest = curves.strongest(curve)
        course, where = shape(curve), span(*strongest, shown.column.unit) if strongest else "the whole range"
    heights = [curves.height(curve, point) for point in points]
    digits = digits_between(*(height.value for height in heights))
    ends = [
        text if height.bound else Precise(height.value, digits)
        for height, text in zip(heights, curves.readings(*heights, unit=False), strict=True)
    ]
    bands = curves.own_units(np.column_stack([curve.low, curve.high])[points].ravel())
    return shown.column.title, course, *ends, *(Precise(value, digits) for value in bands), where


def _members(result: Result, detail: Explanation) -> Table:
    rows: list[tuple[Cell, ...]] = [(m.title, m.r2, m.weight, m.size or None) for m in detail.members]
    if len(rows) > 1:
        rows.append(("Blend", result.r2, None, None))
    weight = Field("Weight", "index", "The emulator's weight in the blend that gives the indices.")
    fields = (Field("Emulator"), statistic("r2"), weight, Field("Size"))
    return Table(
        f"Emulators fitted to {subject(result)}", fields, tuple(rows), key=("emulated-members-table",)
    )


def _terms(result: Result, detail: Explanation) -> list[Table]:
    if (terms := detail.terms) is None:
        return []
    titles = [column.title for column in result.sample.inputs]
    rows = tuple(
        (
            " × ".join(titles[j] for j in inputs[degrees > 0]),
            " × ".join(map(str, degrees[degrees > 0])),
            share,
        )
        for inputs, degrees, share in zip(terms.inputs, terms.degrees, terms.shares.tolist(), strict=True)
    )
    fields = (Field("Inputs"), Field("Degrees"), Field("Share of the variance", "index"))
    return [
        Table(
            f"Variance by term for {subject(result)}", fields, rows, printed=10, key=("emulated-terms-table",)
        )
    ]
