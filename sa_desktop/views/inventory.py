"""A data set in full: a table of its inputs, and one of its realizations."""

import numpy as np

from sa_desktop.blocks.keys import of_dataset
from sa_desktop.blocks.listings import ColumnTable
from sa_desktop.blocks.tables import Cell, Field, Precise, Table
from sa_desktop.core.arrays import Floats, Ints, quantiles
from sa_desktop.core.columns import Column
from sa_desktop.tables.dataset import Dataset
from sa_desktop.views.inputs import MOST_SETTINGS
from sa_desktop.views.wording import counted, digits_for, percent

MOST_CELLS, MOST_COLUMNS = 2_000_000, 16_000  # with two columns or more, the rows fit on a worksheet too

_WORDS = ("Input", "Name in the data", "Unit", "Group", "Type", "Distribution", "Levels")
_LEVELS = _WORDS.index("Levels")
_PERCENTILES = {"Lowest": 0.0, "5th": 0.05, "50th": 0.5, "95th": 0.95, "Highest": 1.0}


def inputs_table(dataset: Dataset, rows: Ints, weights: Floats | None) -> Table:
    """Of these realizations. Paper leaves out the extremes, and a column that says nothing."""
    groups = {name: group for group, names in dataset.groups.items() for name in names}
    found, unmarked = [], "epistemic" * bool(dataset.aleatory)
    for column in map(dataset.column, dataset.inputs):
        kind = column.type or ("aleatory" if column.name in dataset.aleatory else unmarked)
        said = column.unit, column.group or groups.get(column.name), kind, column.distribution
        known = ~dataset.failed(column.name)[rows]
        sampled = _sampled(column, column.values[rows][known], None if weights is None else weights[known])
        found.append((column.title, column.name, *(words or None for words in said), *sampled))
    fields = (
        *(
            Field(word, printed=j not in (1, _LEVELS) and any(row[j] for row in found))
            for j, word in enumerate(_WORDS)
        ),
        *(Field(name, "number", "As sampled.", 0 < share < 1) for name, share in _PERCENTILES.items()),
    )
    used = counted(len(rows), "weighted " * (weights is not None) + "realization")
    note = f"The percentiles are those of the {used} in use."
    note += " An input with levels has none." * any(row[_LEVELS] for row in found)
    return Table(
        f"Inputs of {dataset.name}", fields, tuple(found), note, key=(of_dataset(dataset.name), "inputs")
    )


def levels_table(inputs: Table, dataset: str) -> list[Table]:
    """On paper, the levels would crowd the table of the inputs."""
    rows = tuple((row[0], row[_LEVELS]) for row in inputs.rows if row[_LEVELS])
    fields = Field("Input"), Field("Levels, with their shares of the realizations")
    return [
        Table(f"Levels of the inputs of {dataset}", fields, rows, key=(of_dataset(dataset), "levels"))
    ] * bool(rows)


def realizations_table(dataset: Dataset) -> ColumnTable:
    """Every realization, in use or not, with all but the ignored columns. A history is given by its peak."""
    caption, names = (
        f"Realizations of {dataset.name}",
        [n for n, r in dataset.roles.items() if r != "ignored"],
    )
    if (cells := dataset.row_count * len(names)) > MOST_CELLS or len(names) > MOST_COLUMNS:
        note = (
            f"They are not listed: {len(names):,} columns with {cells:,} values are over the limit of "
            f"{MOST_COLUMNS:,} columns or {MOST_CELLS:,} values. The project file holds them all."
        )
        return ColumnTable(caption, (), (), note)
    used = np.isin(np.arange(dataset.row_count), dataset.rows)
    fields = [Field("Realization"), Field("In use")]
    columns: list[Floats | tuple[str, ...]] = [
        tuple(map(dataset.id, range(dataset.row_count))),
        tuple(np.where(used, "yes", "no").tolist()),
    ]
    for name in names:
        column = dataset.column(name)
        values = np.where(dataset.failed(name), np.nan, column.values)
        heading = "Peak of " * bool(dataset.history(name)) + column.title_with_unit
        fields.append(Field(heading, "text" if column.levels else "number"))
        if titles := column.level_titles:
            columns.append(tuple(titles[int(v)] if v == v else "" for v in values.tolist()))
        else:
            columns.append(values)
    note = "A cell is empty where the value is missing or the run failed."
    return ColumnTable(caption, tuple(fields), (), note, columns=tuple(columns))


def _sampled(column: Column, values: Floats, weights: Floats | None) -> tuple[Cell, ...]:
    """The levels with their shares, or else the percentiles."""
    none = (None,) * len(_PERCENTILES)
    if not len(values):
        return None, *none
    settings, which = np.unique(values, return_inverse=True)
    if not (column.levels or len(settings) <= min(MOST_SETTINGS, len(values) / 2)):
        digits = digits_for(values)
        return None, *(Precise(v, digits) for v in quantiles(values, tuple(_PERCENTILES.values()), weights))
    if len(settings) > 2 * MOST_SETTINGS:
        return counted(len(settings), "level"), *none
    levels = (column.levels[int(value)] if column.levels else f"{value:z.10g}" for value in settings)
    sums = np.bincount(which, weights)
    shares = zip(map(column.level_title, levels), sums / sums.sum(), strict=True)
    return "; ".join(f"{level} ({percent(share)})" for level, share in shares), *none
