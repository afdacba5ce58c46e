"""Whether the lines of a text file have as many cells as its header: if not, values would change columns."""

import numpy as np

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.layout.ids import looks_like_ids
from sa_desktop.tables.wording import counted


def aligned(layout: Layout, names: list[str], title: str) -> tuple[list[str], tuple[int, ...]]:
    """The names above their own columns, and the realizations whose lines are short of cells."""
    grid, rows, header = layout.grid, layout.rows, layout.header.names
    if grid.lengths is None or grid.transposed:
        return names, ()
    lengths = grid.lengths[rows]
    usual = int(np.bincount(lengths).argmax())
    listed = len(layout.header.listed_names)
    named = listed or max(
        (int(column) + 1 for column, name in zip(layout.columns, names, strict=True) if name), default=0
    )
    one_short = (
        header is not None and not listed and named == grid.lengths[header] == usual - 1 == layout.columns[-1]
    )
    if one_short and grid.kinds[rows, named].any() and looks_like_ids(layout, int(layout.columns[0])):
        names, named = ["", *names[:-1]], usual  # R writes no name above its row names
    width = listed or (usual if header is None else max(named, min(usual, grid.lengths[header])))
    wrong = grid.numeric(rows, slice(width, None)).any(axis=1)
    if not wrong.any() and np.mean(lengths >= named) < 0.1:
        wrong = lengths == usual
    if wrong.any():
        row = rows[np.argmax(wrong)]
        raise Refusal(
            "ragged",
            f"Line {row + 1:,} of {title} has {counted(grid.lengths[row], 'cell')}, "
            f"but the table has {counted(width, 'column')}.",
            "Check the separator and the decimal mark, and put cells that hold either in quotation marks.",
        )
    return names, tuple(np.flatnonzero((lengths < (named or usual)) & (lengths > 1)).tolist())
