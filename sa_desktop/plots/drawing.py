"""The one renderer: a figure laid out at a width, for the screen or for paper."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Figure, Panel
from sa_desktop.blocks.geometry import grid
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.legends import Legend, can_share, named_marks
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.panels import PanelLayout
from sa_desktop.plots.theme import Theme

EMS_PER_INCH = 9.6
GUTTER, ROW_GAP = 1.4, 0.9  # ems


@dataclass(frozen=True)
class Placed:
    """A panel in its cell, lined up with its neighbours."""

    layout: PanelLayout
    cell: QRectF
    strip: float
    margin: float

    def draw(self, canvas: Canvas) -> Frame:
        return self.layout.draw(canvas, self.cell, self.strip, self.margin)

    def with_panel(self, panel: Panel) -> "Placed":
        """For the same panel with other axes. The margin only grows, so that a drag does not shake it."""
        old = self.layout
        layout = PanelLayout(panel, old.face, old.width, bool(old.legend.rows))
        margin = layout.measure_left(*sorted((old.y.start, old.y.end)))
        return replace(self, layout=layout, margin=max(self.margin, margin))


class Drawing:
    """The layout is quick and gives the `height`, which grows where names need it, up to `tallest`."""

    def __init__(self, figure: Figure, width: float, em: int, tallest: float, inches: float = 0.0) -> None:
        """`inches` takes the place of the figure's own height."""
        self.width, self.em = width, em
        face, shared = Face(em), can_share(figure)
        self._pitch = (width + GUTTER * em) / figure.columns
        self._rows = [
            [(column, PanelLayout(panel, face, self._span(panel.span), not shared)) for column, panel in row]
            for row in grid(figure)
        ]
        self._legend = Legend(named_marks(figure.panels) if shared else [], face, width)
        trims = [max(layout.trim for _, layout in row) for row in self._rows]
        needs = [max(layout.least_plot for _, layout in row) for row in self._rows]
        fixed = sum(trims) + ROW_GAP * em * (len(trims) - (not self._legend.rows)) + self._legend.height + 2
        even = ((inches or figure.height) * EMS_PER_INCH * em - fixed) / max(len(trims), 1)
        plots = [max(need, even) for need in needs]
        squeeze = min(1.0, max(tallest - fixed, 3 * em * len(plots)) / (sum(plots) or 1))
        self._heights = [trim + plot * squeeze for trim, plot in zip(trims, plots, strict=True)]
        self.height = max(round(fixed + sum(plots) * squeeze), em)

    def canvas(self, theme: Theme) -> Canvas:
        return Canvas(QRectF(0, 0, self.width, self.height), theme, self.em)

    def draw(self, canvas: Canvas) -> Iterator[Frame]:
        return (placed.draw(canvas) for placed in self.place(canvas))

    def place(self, canvas: Canvas) -> list[Placed]:
        """Draws only the shared legend, so that a window can draw each panel when it has time."""
        em, top = self.em, 0.0
        margins: dict[tuple[int, int, bool], float] = defaultdict(float)
        placed = []
        for row, height in zip(self._rows, self._heights, strict=True):
            strip = max(layout.strip for _, layout in row)
            foot = max(layout.bottom.height + layout.legend.height for _, layout in row)
            start = round(top + strip + max(layout.bottom.head for _, layout in row) + 0.8 * em)
            for column, layout in row:
                margin = layout.measure_left(start, max(round(top + height - foot), start + em))
                kind = column, layout.panel.span, bool(layout.panel.y.categories)
                margins[kind] = max(margins[kind], margin)
                cell = QRectF(round(column * self._pitch), round(top), int(layout.width), height)
                placed.append((layout, cell, strip, kind))
            top += height + ROW_GAP * em
        self._legend.draw(canvas, self.width / 2, top - 0.2 * em)
        return [Placed(layout, cell, strip, margins[kind]) for layout, cell, strip, kind in placed]

    def _span(self, columns: int) -> float:
        return min(columns * self._pitch - GUTTER * self.em, self.width)
