"""The key to named marks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Area, Bars, Figure, Line, Panel, Points, Stripe
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.marks import repeats_colour

Named = Line | Area | Points | Bars | Stripe
SWATCH, GAP, ROW_GAP = 2.0, 1.3, 0.3  # ems


def named_marks(panels: Sequence[Panel]) -> list[Named]:
    """One mark for each name and colour."""
    marks = (mark for panel in panels for mark in panel.marks if isinstance(mark, Named) and mark.name)
    first: dict[tuple[str, object], Named] = {}
    for mark in marks:
        first.setdefault((mark.name, mark.colour), mark)
    return list(first.values())


def can_share(figure: Figure) -> bool:
    """Whether one legend serves all panels: no look has two meanings, and no name two colours."""
    panels = figure.panels
    if 1 in (figure.columns, len(panels)) and sum(bool(named_marks([panel])) for panel in panels) == 1:
        return False  # it belongs under its own panel
    marks = named_marks(panels)
    looks = {
        (type(mark), mark.colour, getattr(mark, "dashed", 0), getattr(mark, "opacity", 1)) for mark in marks
    }
    return len(marks) == len(looks) == len({mark.name for mark in marks})


class Legend:
    """Entries flow in centred rows."""

    def __init__(self, marks: Sequence[Named], face: Face, width: float) -> None:
        self.rows: list[list[tuple[Named, tuple[str, ...], float]]] = []
        used = np.inf
        for mark in marks:
            lines = face.wrap(mark.name, width - (SWATCH + GAP) * face.size, 3)
            room = face.width(*lines) + (SWATCH + GAP) * face.size
            if used + room > width:
                self.rows.append([])
                used = 0
            self.rows[-1].append((mark, lines, room))
            used += room
        self._heights = [
            max(len(lines) for _, lines, _ in row) * face.leading + ROW_GAP * face.size for row in self.rows
        ]
        self.height = sum(self._heights)

    def draw(self, canvas: Canvas, centre: float, top: float) -> None:
        """Entries that each fill a row line up on the left."""
        em = canvas.em
        widths = [sum(room for *_, room in row) - GAP * em for row in self.rows]
        if all(len(row) == 1 for row in self.rows):
            widths = [max(widths) for _ in widths]
        for row, width, height in zip(self.rows, widths, self._heights, strict=True):
            x, y = centre - width / 2, top + height / 2
            for mark, lines, room in row:
                _swatch(
                    canvas, mark, QRectF(round(x), round(y - 0.45 * em), round(1.6 * em), round(0.9 * em))
                )
                canvas.text(lines, x + SWATCH * em, y, (0, 0.5))
                x += room
            top += height


def _swatch(canvas: Canvas, mark: Named, box: QRectF) -> None:
    colour = canvas.theme.tint(mark.colour, getattr(mark, "opacity", 1.0))
    x, y = np.array([box.left(), box.right()]), np.full(2, box.center().y())
    if isinstance(mark, Line):
        width = min(mark.width, 3) * canvas.em / 12
        canvas.curve(x, y, colour, width, mark.dashed or repeats_colour(canvas, mark))
    elif isinstance(mark, Points):
        canvas.dots([(x.mean(keepdims=True), y[:1], 0.6 * canvas.em, colour)])
    else:
        canvas.box(box, colour)
