"""All the responses at a glance: a map of what drives each, and a few sentences on it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Panel
from sa_desktop.core.results import Result
from sa_desktop.views.display import Display
from sa_desktop.views.glossary import statistic
from sa_desktop.views.ranking import entry_title, leaders, ranking_bars, unexplained
from sa_desktop.views.sentences import brief, overview

MOST_COLUMNS, MOST_ROWS = 10, 28
MOST_WITHOUT_SI = 5  # inputs for each response, where the threshold cannot choose them
UNEXPLAINED = "Unexplained"


def summary_blocks(results: Mapping[str, Result], display: Display) -> tuple[Block, ...]:
    """For results by the titles of their responses."""
    findings: list[Block] = []
    for title, result in results.items():
        findings += [Paragraph(brief(result, display), f"{title}."), *overview(result, display)]
    if len(results) == 1:  # a map of one column is better drawn as bars
        (result,) = results.values()
        bars = ranking_bars(result, replace(display, table_rows=min(display.table_rows, MOST_COLUMNS)))
        return (*[bars] * bool(result.ranking.significant), *findings)
    return (*_maps(results, display), *findings)


def _maps(results: Mapping[str, Result], display: Display) -> list[Figure]:
    """Inputs by responses. Each headline statistic has its own map, and many responses are split evenly."""
    figures = []
    for by in dict.fromkeys(result.ranking.by for result in results.values()):
        titles = [title for title, result in results.items() if result.ranking.by == by]
        for part in np.array_split(np.arange(len(titles)), -(-len(titles) // MOST_COLUMNS)):
            some = {titles[j]: results[titles[j]] for j in part}
            if any(result.ranking.significant for result in some.values()):
                figures.append(_map(some, by, display, continued=part[0] > 0))
    return figures


def _map(results: Mapping[str, Result], by: str, display: Display, continued: bool) -> Figure:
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
    texts = tuple(tuple(map(_cell, row)) for row in grid)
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
        f"{field.heading} of the leading inputs for each response ({scale}){', continued' * int(continued)}. "
        "A cell is empty where the influence is not distinguishable from zero."
        + " The value for a category has no direction."
        * (signed and any(_has_category(r) for r in results.values())),
        (panel,),
        height=min(8, 1.4 + 0.23 * len(labels)),
    )


def _has_category(result: Result) -> bool:
    return any(
        len(column.levels) > 2 and column.name in result.ranking.significant
        for column in result.sample.inputs
    )


def _cell(value: float) -> str:
    return "" if np.isnan(value) else "<0.01" if 0 < value < 0.005 else f"{value:z.2f}"
