"""First-order, total and pair indices from a design or from the emulator."""

from itertools import combinations
from typing import Any

import numpy as np

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Panel
from sa_desktop.blocks.tables import Cell, Field, Table
from sa_desktop.core.results import Result
from sa_desktop.methods.sobol.estimator import SecondOrder
from sa_desktop.views import as_json
from sa_desktop.views.chosen_points import indices_section, provenance, scaling
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import entry_title
from sa_desktop.views.wording import counted, subject

MAPPED = 8
WEAKEST_PAIR = 0.002


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    pairs = result.findings.detail.particulars
    if len(result.ranking.significant) < 2:
        return (indices_section(result, display),)
    if pairs is None:
        text = "Pair indices were not found: they need a plan, or a setting, with pair interactions."
        return indices_section(result, display), Section("Pairs", (Paragraph(text),), "diagnostics")
    both = (Section("", (_map(result, pairs),), "bars"), _pairs(result, pairs, display))
    return indices_section(result, display), Section("Pairs", both, "details")


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Each block has two independent points A and B, and for each input the point Aᵢ, which is A with "
            "that input taken from B. With f centred, V its variance, and means taken over the blocks:"
        ),
        Equation(
            'S_i = ("mean"[f(B) (f(A_i) - f(A))]) / V, quad T_i = ("mean"[(f(A) - f(A_i))^2]) / (2 V)',
            "Si = mean[f(B) (f(Ai) − f(A))] / V,   Ti = mean[(f(A) − f(Ai))²] / 2V",
        ),
        Paragraph(
            "S is the first-order index and T the total. With Bᵢ likewise, the index of a pair is the mean "
            "of (f(Bᵢ) − f(B)) (f(Aⱼ) − f(A)) over V: the share of the variance that the two explain only "
            f"together. {scaling(result)}"
        ),
        provenance(
            result,
            counted(result.findings.detail.size, "block"),
            "An input is ranked if its total is at least a millionth of the largest. Intervals treat the "
            "blocks as independent, so they are conservative.",
        ),
    )


def json(result: Result) -> dict[str, Any]:
    found: SecondOrder | None = result.findings.detail.particulars
    if found is None:
        return as_json.chosen_points(result)
    pairs = [
        {"names": (first, second), "index": found.indices[i, j], "classic": found.classic[i, j]}
        for (i, first), (j, second) in combinations(enumerate(found.names), 2)
    ]
    return as_json.chosen_points(result) | {"pairs": pairs}


def _places(result: Result, pairs: SecondOrder) -> list[int]:
    return [pairs.names.index(name) for name in result.ranking.significant if name in pairs.names]


def _map(result: Result, pairs: SecondOrder) -> Figure:
    places = _places(result, pairs)[:MAPPED]
    titles = tuple(entry_title(result, pairs.names[k]) for k in places)
    cells = np.where(np.tri(len(places), k=-1, dtype=bool), pairs.indices[np.ix_(places, places)], np.nan)[
        1:, :-1
    ]
    texts = tuple(tuple("" if np.isnan(cell) else f"{cell:z.3f}" for cell in row) for row in cells)
    axis = np.arange(len(cells), dtype=float)
    mark = Heatmap(
        axis, axis, cells, "Pair index", range=(0, max(float(np.nanmax(cells)), 0.05)), texts=texts
    )
    panel = Panel((mark,), Axis(categories=titles[:-1]), Axis(categories=titles[1:]))
    return Figure(
        f"Pair indices of the leading inputs for {subject(result)}",
        (panel,),
        height=1.6 + 0.35 * len(cells),
        key=("sobol-map",),
    )


def _pairs(result: Result, pairs: SecondOrder, display: Display) -> Table:
    places, design = _places(result, pairs), bool(result.findings.detail.design)
    rows: list[tuple[Cell, ...]] = []
    for a, b in sorted(combinations(places, 2), key=lambda pair: -pairs.indices[pair]):
        index, margin = float(pairs.indices[a, b]), float(pairs.margins[a, b])
        title = " × ".join(entry_title(result, pairs.names[k]) for k in (a, b))
        more = (index - margin, index + margin, float(pairs.classic[min(a, b), max(a, b)]))
        rows.append((title, index, *more * design, index > max(margin, WEAKEST_PAIR)))
    rows.sort(key=lambda row: not row[-1])
    ends = [Field(f"Index {end}", "index", "An end of the 95% interval.") for end in ("low", "high")]
    classic = Field(
        "Classic estimate", "index", "Saltelli's noisier estimate of 2002, as SALib prints it.", False
    )
    clear = sum(bool(row[-1]) for row in rows)
    return Table(
        f"Pair interactions for {subject(result)}",
        (
            Field("Pair"),
            Field("Index", "index", "The share of the variance that the two explain only together."),
            *[*ends, classic] * design,
            Field(
                "Clear of zero",
                "text",
                "Whether the index exceeds its sampling error, and is large enough to print.",
                printed=False,
            ),
        ),
        tuple(rows),
        "" if clear else f"No pair's index exceeds both its sampling error and {WEAKEST_PAIR}.",
        min(clear, display.table_rows),
        key=("sobol-pairs-table",),
    )
