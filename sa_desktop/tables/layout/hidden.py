"""Rows and columns that a workbook hides, by a filter or by hand."""

import numpy as np

from sa_desktop.core.notices import Notice
from sa_desktop.tables.layout.detection import Layout
from sa_desktop.tables.request import Question, Request
from sa_desktop.tables.wording import counted, listed, quoted

HIDDEN = "hidden"  # the reason for which such rows are left out


def hidden_rows(layout: Layout, request: Request) -> tuple[tuple[int, ...], list[Notice]]:
    """The realizations to leave out, and what to tell. Only the user knows why they are hidden."""
    grid = layout.grid
    hidden = np.flatnonzero(np.isin(layout.rows, grid.hidden_rows))
    if not len(hidden):
        return (), []
    lines = listed([grid.line(row) for row in layout.rows[hidden[:8]]], 8, len(hidden))
    count = counted(len(hidden), "hidden column" if grid.transposed else "hidden row")
    text = f"{request.title} has {count} in its table: {lines}."
    if request.hidden_rows == "auto":
        raise Question("hidden_rows", f"{text} Should they be used?", ("exclude", "include")).refusal()
    if request.hidden_rows == "include":
        return (), [Notice("hidden-rows", f"{text} They are used, as was chosen.")]
    return tuple(hidden.tolist()), [Notice("hidden-rows", f"{text} They are left out, as was chosen.")]


def hidden_columns(layout: Layout, names: list[str], title: str) -> list[Notice]:
    """They are read, since leaving out an input would change the result too."""
    hidden = set(layout.grid.hidden_columns)
    found = [name for column, name in zip(layout.columns.tolist(), names, strict=True) if column in hidden]
    text = f"Hidden in {title}, and read like the rest: {quoted(found)}."
    return [Notice("hidden-columns", text, "Ignore any that do not belong.", "warning")] if found else []
