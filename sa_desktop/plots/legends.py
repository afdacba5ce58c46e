"""The key to named marks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Area, Bars, Figure, Line, Panel, Points, Stripe
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.marks import repeats_colour

Named = Line | Area | Points | Bars | Stripe
SWATCH, GAP, ROW = 2.0, 1.3, 1.5  # ems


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
    if figure.columns == 1 and sum(bool(named_marks([panel])) for panel in panels) == 1:
        return False  # it belongs under its own panel
    marks = named_marks(panels)
    looks = {
        (type(mark), mark.colour, getattr(mark, "dashed", 0), getattr(mark, "opacity", 1)) for mark in marks
    }
    return len(marks) == len(looks) == len({mark.name for mark in marks})


class Legend:
    """Entries flow in centred rows."""

    def __init__(self, marks: Sequence[Named], face: Face, width: float) -> None:
        self.rows: list[list[tuple[Named, str, float]]] = []
        used = np.inf
        for mark in marks:
            text = "".join(face.wrap(mark.name, width - (SWATCH + GAP) * face.size))
            room = face.width(text) + (SWATCH + GAP) * face.size
            if used + room > width:
                self.rows.append([])
                used = 0
            self.rows[-1].append((mark, text, room))
            used += room
        self.height = len(self.rows) * ROW * face.size

    def draw(self, canvas: Canvas, centre: float, top: float) -> None:
        em = canvas.em
        for index, row in enumerate(self.rows):
            x, y = centre - (sum(room for *_, room in row) - GAP * em) / 2, top + (index + 0.5) * ROW * em
            for mark, text, room in row:
                _swatch(
                    canvas, mark, QRectF(round(x), round(y - 0.45 * em), round(1.6 * em), round(0.9 * em))
                )
                canvas.text([text], x + SWATCH * em, y, (0, 0.5))
                x += room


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
