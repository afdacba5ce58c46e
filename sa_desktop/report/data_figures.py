"""The figures of the data page, as it shows them and as a report prints those that were added to it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Block
from sa_desktop.blocks.figures import Figure
from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.project.figures import DataFigure
from sa_desktop.project.study import Study
from sa_desktop.tables.dataset import Dataset, histories
from sa_desktop.views import data
from sa_desktop.views.histories import history_figure


def added_figures(study: Study, dataset: str) -> tuple[Figure, ...]:
    """One that has lost a column is left out, since its caption might speak of that column."""
    own = study.dataset(dataset)
    return tuple(
        block
        for each in study.data_figures
        if each.dataset == dataset and all(name in own.roles for name in each.names)
        for block in data_blocks(own, each, study.response(dataset, each.names[0]).limit)
        if isinstance(block, Figure)
    )


def data_blocks(
    dataset: Dataset, wanted: DataFigure, limit: float | None = None, progress: Progress = SILENT
) -> tuple[Block, ...]:
    """The figure, and any table that the data page has under it. `limit` is drawn on a history."""
    blocks: Sequence[Block] = ()
    if wanted.kind == "histograms":
        blocks = data.distributions(_true(dataset, wanted.names), *weighted_rows(dataset), wanted.log)
    elif wanted.kind == "scatter":
        vertical, *across = _true(dataset, wanted.names)
        blocks = (data.scatter_plots(vertical, across, dataset.rows, dataset.ids, wanted.log),)
    elif wanted.kind == "correlations":
        blocks = data.correlation_blocks(_true(dataset, wanted.names), dataset.rows, progress)
    elif history := dataset.history(wanted.names[0]):
        true, scenario = histories.cleaned(history, dataset.codes), dataset.name if dataset.assessment else ""
        scales = wanted.log, wanted.log_time
        blocks = (
            history_figure(true, *weighted_rows(dataset), *scales, progress, limit=limit, scenario=scenario),
        )
    return tuple(replace(b, key=wanted.key) if isinstance(b, Figure) else b for b in blocks)


def weighted_rows(dataset: Dataset) -> tuple[Ints, Floats | None]:
    """The realizations in use that have a positive weight, and their weights."""
    if (weight := dataset.weight) is None:
        return dataset.rows, None
    rows = dataset.usable(weight.name)
    rows = rows[weight.values[rows] > 0]
    return rows, weight.values[rows]


def _true(dataset: Dataset, names: Sequence[str]) -> list[Column]:
    """The columns with a gap for each failed run, and a history's peak called so."""
    columns = []
    for name in names:
        shown = dataset.column(name)
        if (failed := dataset.failed(name)).any():
            shown = replace(shown, values=np.where(failed, np.nan, shown.values))
        columns.append(replace(shown, label=f"Peak of {shown.title}") if dataset.history(name) else shown)
    return columns
