"""Pictures of imported columns, before any analysis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Axis, Figure, Heatmap, Panel
from sa_desktop.blocks.tables import Field, Precise, Table
from sa_desktop.core.arrays import Flags, Floats, Ints, mean, percentile_ranks, quantiles, variance
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.tables.dataset import Dataset
from sa_desktop.views.drawing import MOST_POINTS, histogram, scatter
from sa_desktop.views.wording import counted, digits_for, listed, span

MOST_MAPPED = 20  # columns whose names can still be read on the map
MOST_PAIRS = 200
STRIP = 500  # columns correlated with all others at a time, which bounds the memory


def overview(dataset: Dataset) -> str:
    """The data set's size, in one line."""
    rows = counted(dataset.row_count, "realization")
    parts = [
        rows if len(dataset.rows) == dataset.row_count else f"{len(dataset.rows):,} of {rows}",
        counted(len(dataset.inputs), "input"),
        counted(len(dataset.responses), "response"),
    ]
    if ignored := dataset.named("ignored"):
        parts.append(f"{counted(len(ignored), 'column')} ignored")
    return "  ·  ".join(parts)


def extent(column: Column, rows: Ints) -> str:
    """A few words on the values in these rows."""
    if column.levels:
        return listed(column.level_titles, 5)
    if not len(rows):
        return "none"
    low, high = column.values[rows].min(), column.values[rows].max()
    return span(low, high) if low < high else f"always {low:.6g}"


def distributions(
    columns: Sequence[Column], rows: Ints, weights: Floats | None = None, log: bool | None = None
) -> tuple[Block, ...]:
    """A histogram and the statistics of each column. `weights` go with `rows`."""
    panels = tuple(histogram(column, column.values[rows], weights, log, rows) for column in columns)
    if len(panels) > 1:
        panels = tuple(replace(panel, y=replace(panel.y, label="")) for panel in panels)
    fields = (
        Field("Column"),
        Field("Values", "count"),
        *(
            Field(name, "number")
            for name in ("Mean", "Std. dev.", "Lowest", "5%", "Median", "95%", "Highest")
        ),
    )
    lines = tuple(_statistics(column, column.values[rows], weights) for column in columns)
    note = "" if weights is None else "Realizations count by their weights."
    return _grid("Distribution of the values", panels), Table(
        "Statistics", fields, lines, note, key=("data-distributions-table",)
    )


def scatter_plots(
    up: Column, across: Sequence[Column], rows: Ints, ids: Sequence[str] = (), log: bool | None = None
) -> Figure:
    """One column against each of the others."""
    most = 3 * MOST_POINTS // max(len(across), 3)
    panels = tuple(scatter(column, up, rows, ids, (log, log), most) for column in across)
    return _grid(f"{up.title} in each realization", panels)


def correlation_blocks(
    columns: Sequence[Column], rows: Ints, progress: Progress = SILENT
) -> tuple[Block, ...]:
    """A map of rank correlations and the strongest pairs. Of many columns, it maps those in such pairs."""
    ordered = [column for column in columns if len(column.levels) <= 2]
    ranks = np.empty((len(ordered), len(rows)), np.float32)
    for index, column in enumerate(progress.part(0, 0.7).each(ordered, "Ranking the values")):
        ranks[index] = _centred_ranks(column.values[rows])
    varies = np.flatnonzero((np.abs(ranks) > 0).any(axis=1))
    ordered, ranks = [ordered[index] for index in varies], ranks[varies]
    if len(ordered) < 2:
        return (Paragraph("A correlation needs two columns of numbers that vary."),)

    pairs = _strongest_pairs(ranks, progress.part(0.7, 1))
    caption, mapped = "Rank correlation", list(range(len(ordered)))
    if len(ordered) > MOST_MAPPED:
        mapped = sorted(list(dict.fromkeys(index for *pair, _ in pairs for index in pair))[:MOST_MAPPED])
        caption += f" of the {len(mapped)} most strongly correlated of {len(ordered):,} columns"
    table = Table(
        "The strongest pairs",
        (Field("Column"), Field("With"), Field("Rank correlation", "index", "Spearman's, from −1 to 1.")),
        tuple((ordered[first].title, ordered[second].title, value) for first, second, value in pairs),
        "Each pair uses the realizations in which both have a value, unweighted. "
        "Constants, and categories with more than two levels, are not shown.",
        printed=15,
        key=("data-correlation-table",),
    )
    names = tuple(ordered[index].title for index in mapped)
    return _map(caption, names, _correlations(ranks[mapped], ranks[mapped])), table


def _grid(caption: str, panels: tuple[Panel, ...]) -> Figure:
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 4 else 3
    lines = -(-len(panels) // columns)
    return Figure(caption, panels, columns, height=2.8 if lines == 1 else 1.7 * lines, key=("data-grid",))


def _statistics(column: Column, values: Floats, weights: Floats | None) -> tuple[str | float | None, ...]:
    known = np.isfinite(values)
    values, weights = values[known], None if weights is None else weights[known]
    if column.levels or not len(values):
        return column.title, len(values), *[None] * 7
    digits = digits_for(values)
    spread = (values.min(), *quantiles(values, (0.05, 0.5, 0.95), weights), values.max())
    return (
        column.title_with_unit,
        len(values),
        Precise(mean(values, weights), digits),
        variance(values, weights) ** 0.5,
        *(Precise(value, digits) for value in spread),
    )


def _centred_ranks(values: Floats) -> Floats:
    ranks, known = np.full(len(values), np.nan), np.isfinite(values)
    if known.any():
        ranks[known] = percentile_ranks(values[known]) - 0.5
    return ranks


def _correlations(some: Floats, others: Floats) -> Floats:
    """Pearson's, of each line of `some` with each of `others`, over the places where both are known."""
    known: tuple[Flags, Flags] = np.isfinite(some), np.isfinite(others)
    if known[0].all() and known[1].all():
        return some @ others.T / np.outer(np.linalg.norm(some, axis=1), np.linalg.norm(others, axis=1))
    a, b = np.nan_to_num(some), np.nan_to_num(others)
    in_a, in_b = (flags.astype(np.float32) for flags in known)
    count, sum_a, sum_b = in_a @ in_b.T, a @ in_b.T, in_a @ b.T
    spread = (count * (a**2 @ in_b.T) - sum_a**2) * (count * (in_a @ (b**2).T) - sum_b**2)
    with np.errstate(all="ignore"):
        return np.where((count > 2) & (spread > 0), (count * (a @ b.T) - sum_a * sum_b) / spread**0.5, np.nan)


def _strongest_pairs(ranks: Floats, progress: Progress) -> list[tuple[int, int, float]]:
    pairs = []
    for start in progress.each(range(0, len(ranks), STRIP), "Correlating"):
        strip = _correlations(ranks[start : start + STRIP], ranks[start:]).clip(-1, 1)
        lines, places = np.nonzero(np.triu(np.isfinite(strip), 1))
        strength = np.abs(strip[lines, places])
        for best in (
            np.argpartition(-strength, min(MOST_PAIRS, len(strength)) - 1)[:MOST_PAIRS] if len(lines) else ()
        ):
            line, place = int(lines[best]), int(places[best])
            pairs.append((start + line, start + place, float(strip[line, place])))
    return sorted(pairs, key=lambda pair: (-abs(pair[2]), pair))[:MOST_PAIRS]


def _map(caption: str, names: tuple[str, ...], values: Floats) -> Figure:
    values = values.astype(float).clip(-1, 1)
    np.fill_diagonal(values, np.nan)
    places = np.arange(len(names), dtype=float)
    texts = tuple(tuple("" if np.isnan(value) else f"{value:z.2f}" for value in line) for line in values)
    cells = Heatmap(
        places, places, values, "Rank correlation", True, (-1, 1), texts if len(names) <= 12 else ()
    )
    numbers = tuple(str(place + 1) for place in range(len(names)))
    numbered = tuple(f"{name} · {number}" for name, number in zip(names, numbers, strict=True))
    panel = Panel((cells,), Axis(categories=numbers), Axis(categories=numbered))
    return Figure(
        caption, (panel,), height=float(np.clip(0.6 + 0.14 * len(names), 2.6, 3.4)), key=("data-map",)
    )
