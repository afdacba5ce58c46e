"""All the responses at a glance: a map of what drives each, and a few sentences on it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Bullets, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Panel
from sa_desktop.blocks.tables import Cell, Field, Table, formatted
from sa_desktop.core.results import Result
from sa_desktop.views.compliance import verdict_sentence
from sa_desktop.views.display import Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title, leaders, ranking_bars, unexplained
from sa_desktop.views.sentences import MOST_NAMED, brief, overview

MOST_COLUMNS, MOST_ROWS = 10, 28
MOST_WITHOUT_SI = 5  # inputs for each response, where the threshold cannot choose them
UNEXPLAINED = "Unexplained"


def finding_blocks(title: str, result: Result, display: Display, advice: str = "") -> tuple[Block, ...]:
    """The verdict, the drivers and what to measure, each qualified where it must be."""
    verdict = [verdict_sentence(result)] if result.sample.limit is not None else []
    first, *rest = filter(None, (*verdict, brief(result, display), advice))
    return (Paragraph(first, f"{title}."), *([Bullets(tuple(rest))] if rest else []))


def summary_blocks(results: Mapping[str, Result], display: Display) -> tuple[Block, ...]:
    """What follows the findings, for results by the titles of their responses."""
    details: list[Block] = []
    for title, result in results.items():
        if bullets := overview(result, display):
            details += [Paragraph("", f"More on {title}."), *bullets]
    if len(results) == 1:  # a map of one column is better drawn as bars
        (result,) = results.values()
        bars = ranking_bars(result, replace(display, table_rows=min(display.table_rows, MOST_COLUMNS)))
        return (*[bars] * bool(result.ranking.significant), *details)
    return (*_maps(results, display), *details)


def leaders_table(results: Mapping[str, Result], display: Display) -> Table:
    """A row for each response, with its first three inputs."""

    def row(title: str, result: Result) -> tuple[Cell, ...]:
        ranking, field = result.ranking, display.statistic(result.ranking.by)
        values = {
            name: formatted(ranking[name][ranking.by], field.format)
            for name in ranking.significant[:MOST_NAMED]
        }
        items = [f"{entry_title(result, name)} ({field.heading} {value})" for name, value in values.items()]
        return title, result.scale, result.r2, "; ".join(items) or "None is distinguishable from zero"

    return Table(
        "Leading inputs of the contributors and intermediate results",
        (Field("Response"), Field("Scale"), replace(statistic("r2"), heading="R²"), Field("Leading inputs")),
        tuple(row(*each) for each in results.items()),
        "Inputs with similar indices may be in either order. The workbook has each whole ranking.",
        key=("leaders",),
    )


def _maps(results: Mapping[str, Result], display: Display) -> list[Figure]:
    """Inputs by responses. Each headline statistic has its own map, and many responses are split evenly."""
    figures = []
    for by in dict.fromkeys(result.ranking.by for result in results.values()):
        titles = [title for title, result in results.items() if result.ranking.by == by]
        parts = np.array_split(np.arange(len(titles)), -(-len(titles) // MOST_COLUMNS))
        for place, part in enumerate(parts, 1):
            some = {titles[j]: results[titles[j]] for j in part}
            if any(result.ranking.significant for result in some.values()):
                figures.append(_map(some, by, display, f", part {place} of {len(parts)}" * (len(parts) > 1)))
    return figures


def _map(results: Mapping[str, Result], by: str, display: Display, part: str) -> Figure:
    field = statistic(by)
    comparable = field.format == "index"  # others are in each response's own units
    columns, titles = [], {}
    best: dict[str, tuple[int, float]] = {}  # the highest place that each input takes, and its value there
    for result in results.values():
        ranking = result.ranking
        values = ranking.values[by][: len(ranking.significant)]
        values = values if comparable else values / np.abs(values).max(initial=0)
        columns.append(dict(zip(ranking.significant, values.tolist(), strict=True)))
        names = leaders(result, display.threshold)[: None if by == "si" else MOST_WITHOUT_SI]
        for place, name in enumerate(names or ranking.significant[:1]):
            best[name] = min(best.get(name, (place, 0.0)), (place, -abs(columns[-1][name])))
            titles[name] = entry_title(result, name)
    kept = set(sorted(best, key=best.__getitem__)[:MOST_ROWS])
    grid = np.array([[column.get(name, np.nan) for column in columns] for name in titles if name in kept])
    labels = [title for name, title in titles.items() if name in kept]
    if by == "si":
        grid = np.vstack([grid, np.array([unexplained(result) for result in results.values()], float)])
        labels.append(UNEXPLAINED)
    signed, top = bool(np.nanmin(grid) < 0), float(np.nanmax(np.abs(grid)))
    name = field.heading + ", relative to the largest" * (not comparable)
    hundred = 100 if display.statistic(by).format == "percent" else 1
    grid, top, name = hundred * grid, hundred * top, name + " (%)" * (hundred > 1)
    texts = tuple(tuple(map(_percent if hundred > 1 else _cell, row)) for row in grid)
    across, down = (np.arange(size, dtype=float) for size in grid.shape[::-1])
    scales = {result.scale for result in results.values()}
    headings = tuple(title + f" ({r.scale})" * (len(scales) > 1) for title, r in results.items())
    scale = f"{scales.pop()} scale" if len(scales) == 1 else "scale in parentheses"
    panel = Panel(
        (Heatmap(across, down, grid, name, signed, (-top * signed, top), texts),),
        Axis(categories=headings),
        Axis(categories=tuple(labels)),
    )
    return Figure(
        f"{field.heading} of the leading inputs for each response ({scale}){part}. "
        "A cell is empty where the influence is not distinguishable from zero."
        + " The value for a category has no direction."
        * (signed and any(_has_category(r) for r in results.values())),
        (panel,),
        height=min(8, 1.4 + 0.19 * len(labels)),
        key=("summary-map", by, *[part] * bool(part)),
    )


def _has_category(result: Result) -> bool:
    return any(
        len(column.levels) > 2 and column.name in result.ranking.significant
        for column in result.sample.inputs
    )


def _percent(value: float) -> str:
    return "" if np.isnan(value) else "<1%" if 0 < value < 0.5 else f"{value:z.0f}%"


def _cell(value: float) -> str:
    return "" if np.isnan(value) else "<0.01" if 0 < value < 0.005 else f"{value:z.2f}"
