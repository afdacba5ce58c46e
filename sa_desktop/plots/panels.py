"""One panel: its title strip, its axes and its marks."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sa_desktop.blocks.figures import Bars, Heatmap, Panel, Stripe
from sa_desktop.blocks.geometry import bar_tips
from sa_desktop.plots.axes import NAME_SHARE, BottomAxis, LeftAxis
from sa_desktop.plots.canvas import Canvas
from sa_desktop.plots.frame import Frame
from sa_desktop.plots.heatmaps import colour_bar_width, draw_colour_bar
from sa_desktop.plots.legends import Legend, named_marks
from sa_desktop.plots.lettering import Face
from sa_desktop.plots.marks import draw_marks
from sa_desktop.plots.rulers import Ruler, ruler

LEAST_PLOT = 6.0  # ems of height


class PanelLayout:
    """Measured first, so that panels in a row or a column can line up, and then drawn."""

    def __init__(self, panel: Panel, face: Face, width: float, own_legend: bool) -> None:
        em = face.size
        self.panel, self.face, self.width = panel, face, width
        self.title = Face(em, bold=True).wrap(panel.title, width - em, 3)
        self.subtitle = face.wrap(panel.subtitle, width - em, 3)
        lines = len(self.title) + len(self.subtitle)
        self.strip = lines * face.leading + 0.6 * em if lines else 0.0
        self.legend = Legend(named_marks([panel]) if own_legend else [], face, width)
        self.heatmap = next((mark for mark in panel.marks if isinstance(mark, Heatmap)), None)
        self.longest = face.width(*panel.y.categories[:200])
        margin = min(self.longest, NAME_SHARE * width) + em if panel.y.categories else 5 * em
        length = max(width - margin - (7 if self.heatmap else 1) * em, 4 * em)
        tiled = bool(self.heatmap and panel.x.categories and panel.y.categories)
        # A list of bars is read from the top, and its foot may be out of sight.
        listed = bool(panel.y.categories) and any(isinstance(mark, Bars) for mark in panel.marks)
        self.bottom = BottomAxis(panel.x, face, length, above=tiled or listed)

    @property
    def trim(self) -> float:
        """The height of all but the plotting area."""
        return self.strip + self.face.size + self.bottom.head + self.bottom.height + self.legend.height

    @property
    def least_plot(self) -> float:
        """The height of a plotting area in which every row's name can be read."""
        lines = min(3, np.ceil(1.15 * self.longest / (NAME_SHARE * self.width)))
        rows = 0 if self.panel.y.hidden else len(self.panel.y.categories)
        return max(LEAST_PLOT * self.face.size, rows * (lines * self.face.leading + 0.25 * self.face.size))

    def measure_left(self, top: float, bottom: float) -> float:
        """Fixes the plotting area's top and bottom, and gives the margin that it needs on the left."""
        ends = (top, bottom) if self.panel.y.categories else (bottom, top)
        self.y = self._with_room(ruler(self.panel, vertical=True).between(*ends), horizontal=False)
        self.left = LeftAxis(self.y, self.face, self.width)
        return max(self.left.width, self.bottom.overhang, 0.5 * self.face.size)

    def draw(self, canvas: Canvas, cell: QRectF, strip: float, margin: float) -> Frame:
        em, panel = canvas.em, self.panel
        if self.strip:
            canvas.box(
                QRectF(cell.left(), cell.top(), cell.width(), round(strip)), canvas.theme.colour("strip")
            )
            x, y = cell.left() + em / 2, cell.top() + 0.3 * em
            canvas.text(self.title, x, y, (0, 0), face=canvas.bold)
            canvas.text(self.subtitle, x, y + len(self.title) * self.face.leading, (0, 0))
        spare = colour_bar_width(canvas, self.heatmap) if self.heatmap else 0.6 * em
        left = round(cell.left() + margin)
        right = max(round(cell.right() - spare), left + em)
        top, bottom = sorted((self.y.start, self.y.end))
        area = QRectF(QPointF(left, top), QPointF(right, bottom))
        across = self._with_room(ruler(panel, vertical=False).between(left, right), horizontal=True)
        frame = Frame(panel, cell, area, across, self.y)
        gridded = not any(isinstance(mark, Stripe | Heatmap) for mark in panel.marks)
        self.left.draw(canvas, frame.y, area, gridded)
        self.bottom.draw(canvas, frame.x, area, gridded, cell.right())
        draw_marks(canvas, frame)
        if self.heatmap:
            draw_colour_bar(canvas, area, self.heatmap)
        self.legend.draw(canvas, cell.center().x(), cell.bottom() - self.legend.height)
        return frame

    def _with_room(self, along: Ruler, horizontal: bool) -> Ruler:
        """Leaves room for the text past the ends of bars, unless the range is given."""
        if along.axis.range:
            return along
        for bars in self.panel.marks:
            if isinstance(bars, Bars) and bars.texts and bars.horizontal == horizontal:
                tips, signs = bar_tips(bars)
                sizes = [self.face.width(text) if horizontal else self.face.size for text in bars.texts]
                room = np.resize(sizes, len(tips)) + 0.6 * self.face.size
                along = along.with_room(tips[signs > 0], room[signs > 0], upward=True)
                along = along.with_room(tips[signs < 0], room[signs < 0], upward=False)
        return along
