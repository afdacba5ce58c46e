"""A panel's plotting area with its two rulers."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from sa_desktop.blocks.figures import Bars, Heatmap, Panel
from sa_desktop.blocks.geometry import bar_sides, cell_edges
from sa_desktop.core.arrays import Floats
from sa_desktop.plots.rulers import Ruler


@dataclass(frozen=True)
class Frame:
    panel: Panel
    cell: QRectF  # with the title and the axes
    area: QRectF
    x: Ruler
    y: Ruler

    def rulers(self, bars: Bars) -> tuple[Ruler, Ruler]:
        """The ruler of the bars' positions, and that of their values."""
        return (self.y, self.x) if bars.horizontal else (self.x, self.y)

    def bar_boxes(self, bars: Bars, thickest: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Both sides of each bar, its base and its end, in pixels."""
        across, along = self.rulers(bars)
        one, other = (across(side, pinned=True) for side in bar_sides(bars))
        if across.axis.categories:  # a few bars should not swell to fill the panel
            middle = across(np.round(bars.positions))
            shrink = min(1.0, thickest * len(across.axis.categories) / across.length)
            one, other = middle + (one - middle) * shrink, middle + (other - middle) * shrink
        base = along(np.broadcast_to(bars.base, one.shape), pinned=True)
        return one, other, base, along(bars.values, pinned=True)

    def cells(self, heatmap: Heatmap) -> tuple[Floats, Floats]:
        """The borders of the columns and of the rows, in pixels."""

        def edges(ruler: Ruler, centres: Floats) -> Floats:
            if ruler.axis.categories:
                return ruler(cell_edges(np.asarray(centres, float)))
            return (
                cell_edges(ruler(centres, pinned=True))
                if len(centres) > 1
                else np.array([ruler.start, ruler.end])
            )

        return edges(self.x, heatmap.x), edges(self.y, heatmap.y)
