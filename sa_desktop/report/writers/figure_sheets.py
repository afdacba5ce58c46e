"""A figure's data on a sheet: for each panel a chart, above the columns that it is drawn from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sa_desktop.blocks.figures import Area, Axis, Bars, Figure, Heatmap, Labels, Line, Panel, Points
from sa_desktop.blocks.tables import Cell
from sa_desktop.report.writers.charts import Series, chart
from sa_desktop.report.writers.xlsx import Sheet, quoted, span

TOP = 2  # rows above the charts
CHART_ROWS, CHART_COLUMNS = 18, 5
COLUMN_WIDTH, NAME_WIDTH = 15, 34


def fill(sheet: Sheet, figure: Figure) -> None:
    charted = [panel for panel in figure.panels if not any(isinstance(m, Heatmap) for m in panel.marks)]
    rows = max((max(CHART_ROWS, min(len(panel.y.categories), 60) + 6) for panel in charted), default=-1)
    for panel in figure.panels:
        _PanelColumns(sheet, panel, TOP + rows + 1).write()


class _PanelColumns:
    def __init__(self, sheet: Sheet, panel: Panel, top: int) -> None:
        self.sheet, self.panel, self.top = sheet, panel, top
        self.left = len(sheet.widths)
        self.series: list[Series] = []

    def write(self) -> None:
        sheet, panel = self.sheet, self.panel
        for mark in panel.marks:
            match mark:
                case Heatmap():
                    self._heatmap(mark)
                case Line() if mark.readable:
                    self._curve(mark, "line")
                case Points():
                    if mark.labels:
                        self._column("Point", mark.labels)
                    self._curve(mark, "points")
                case Labels():
                    self._column("Label", mark.texts)
                    self._column(panel.x.label or "x", _cells(mark.x, panel.x))
                    self._column(panel.y.label or "y", _cells(mark.y, panel.y))
                case Bars():
                    self._bars(mark)
                case Area() if mark.name:
                    self._band(mark, self._column(panel.x.label or "x", _cells(mark.x, panel.x)), mark.name)
        if len(sheet.widths) == self.left:
            return
        sheet.put(
            self.top, self.left, " · ".join(filter(None, (panel.title, panel.subtitle))) or "Data", "caption"
        )
        if self.series and self.top > TOP and not (panel.x.hidden and panel.y.hidden):
            sheet.widths += [COLUMN_WIDTH] * (self.left + CHART_COLUMNS - len(sheet.widths))
            bars = [each for each in self.series if each.look == "bars"]
            horizontal = any(isinstance(mark, Bars) and mark.horizontal for mark in panel.marks)
            corners = TOP, self.left, self.top - 1, self.left + CHART_COLUMNS
            sheet.charts.append((corners, chart(panel, bars or self.series, horizontal)))
        sheet.widths.append(3)

    def _column(self, heading: Cell, cells: Sequence[Cell]) -> str:
        """Adds a column, and gives the reference to its values."""
        sheet, column, first = self.sheet, len(self.sheet.widths), self.top + 2
        named = bool(cells) and isinstance(cells[0], str)
        longest = max(len(str(cell)) for cell in cells) if named else 0
        sheet.widths.append(min(max(COLUMN_WIDTH, longest + 2), 2.5 * NAME_WIDTH))
        sheet.put(self.top + 1, column, heading, "heading" if named else "heading right")
        for row, cell in enumerate(cells, first):
            sheet.put(row, column, cell)
        return f"{quoted(sheet.name)}!{span(first, column, first + max(len(cells), 1) - 1, column, '$')}"

    def _add(self, name: str, look: str, x: str, y: str) -> None:
        earlier = sum(each.look != "edge" for each in self.series)
        self.series.append(Series(name, look, x, y, max(earlier - (look == "edge"), 0)))

    def _curve(self, mark: Line | Points, look: str) -> None:
        panel = self.panel
        x = self._column(panel.x.label or panel.title or "x", _cells(mark.x, panel.x))
        name = mark.name or panel.y.label or "y"
        self._add(name, look, x, self._column(name, _cells(mark.y, panel.y)))
        for band in panel.marks:
            around = (
                isinstance(band, Area) and not band.name and band.colour == mark.colour and look == "line"
            )
            if around and isinstance(band, Area) and np.array_equal(band.x, mark.x):
                self._band(band, x, name)

    def _band(self, band: Area, x: str, name: str) -> None:
        for side, values in (("low", band.low), ("high", band.high)):
            self._add(
                f"{name}, {side}", "edge", x, self._column(f"{name}, {side}", _cells(values, self.panel.y))
            )

    def _bars(self, bars: Bars) -> None:
        across, along = (self.panel.y, self.panel.x) if bars.horizontal else (self.panel.x, self.panel.y)
        name = bars.name or along.label or "Value"
        x = self._column(across.label or self.panel.title or "Name", _cells(bars.positions, across))
        self._add(name, "bars", x, self._column(name, _cells(bars.values, along)))
        for side, values in (("low", bars.low), ("high", bars.high)):
            if values is not None:
                self._column(f"{name}, {side}", _cells(values, along))

    def _heatmap(self, heatmap: Heatmap) -> None:
        x, y = self.panel.x, self.panel.y
        axes = " by ".join(filter(None, (y.label, x.label)))
        self._column(": ".join(filter(None, (heatmap.name, axes))), _cells(heatmap.y, y))
        left, first = len(self.sheet.widths), self.top + 2
        for heading, values in zip(_cells(heatmap.x, x), np.transpose(heatmap.values), strict=True):
            self._column(heading, _cells(values, Axis()))
        if np.size(heatmap.values):
            cells = span(first, left, first + len(heatmap.y) - 1, len(self.sheet.widths) - 1)
            self.sheet.shaded.append((cells, heatmap.diverging))


def _cells(values: ArrayLike, axis: Axis) -> list[Cell]:
    numbers = np.asarray(values, float)
    if not axis.categories:
        return numbers.tolist()
    places = np.clip(np.nan_to_num(numbers).round(), 0, len(axis.categories) - 1)
    return [axis.categories[int(place)] for place in places]
