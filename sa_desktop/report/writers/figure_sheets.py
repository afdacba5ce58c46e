"""A figure's data on a sheet: for each panel a chart, above the columns that it is drawn from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sa_desktop.blocks.figures import Area, Axis, Bars, Figure, Heatmap, Labels, Line, Mark, Panel, Points
from sa_desktop.blocks.tables import Cell
from sa_desktop.report.writers.charts import Range, Series, chart
from sa_desktop.report.writers.xlsx import Sheet, quoted, span
from sa_desktop.report.writers.xlsx_styles import style_of

CHART_ROWS, CHART_COLUMNS = 18, 4
COLUMN_WIDTH = 22


def fill(sheet: Sheet, figure: Figure, top: int) -> int:
    """From row `top` down. Gives the first row under it."""
    charted = [panel for panel in figure.panels if _charted(panel)]
    rows = max((max(CHART_ROWS, min(len(panel.y.categories), 60) + 6) for panel in charted), default=-1)
    left = 0
    for panel in figure.panels:
        (columns := _PanelColumns(sheet, panel, top, top + rows + 1, left)).write()
        left = columns.right
    return max(sheet.cells, default=top) + 1


def _charted(panel: Panel) -> bool:
    """Excel has no chart for a map, and only one value of a series can stand over a named category."""
    kinds = {type(mark) for mark in panel.marks}
    single = Bars in kinds or any(_estimates(mark, panel) for mark in panel.marks)
    return Heatmap not in kinds and (single or not (panel.x.categories or panel.y.categories))


def _estimates(mark: Mark, panel: Panel) -> bool:
    """Whether it is a point with its interval for each category."""
    return isinstance(mark, Points) and mark.low is not None and bool(panel.x.categories)


class _PanelColumns:
    def __init__(self, sheet: Sheet, panel: Panel, chart_top: int, top: int, left: int) -> None:
        self.sheet, self.panel, self.chart_top, self.top = sheet, panel, chart_top, top
        self.left = self.right = left  # `right` is the first free column
        self.series: list[Series] = []
        self.names: Range | None = None
        self.side_by_side = False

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
                    self._curve(mark, "markers" if _estimates(mark, panel) else "points")
                case Labels():
                    self._column("Label", mark.texts)
                    self._column(panel.x.label or "x", _cells(mark.x, panel.x))
                    self._column(panel.y.label or "y", _cells(mark.y, panel.y))
                case Bars():
                    self._bars(mark)
                case Area() if (
                    mark.name and not panel.y.hidden and not any(_surrounds(mark, m) for m in panel.marks)
                ):
                    self._band(mark, self._column(panel.x.label or "x", _cells(mark.x, panel.x)), mark.name)
        if self.right == self.left:
            return
        sheet.put(
            self.top, self.left, " · ".join(filter(None, (panel.title, panel.subtitle))) or "Data", "caption"
        )
        if self.series and _charted(panel):
            self.right = max(self.right, self.left + CHART_COLUMNS)
            named = [each for each in self.series if each.look in ("bars", "markers")]
            horizontal = any(isinstance(mark, Bars) and mark.horizontal for mark in panel.marks)
            corners = self.chart_top, self.left, self.top - 1, self.left + CHART_COLUMNS
            sheet.charts.append((corners, chart(panel, named or self.series, horizontal, self.side_by_side)))
        self.right += 1
        sheet.widths += [COLUMN_WIDTH] * (self.right - len(sheet.widths))

    def _column(self, heading: Cell, cells: Sequence[Cell], rounded: bool = False) -> Range:
        """Adds a column, and gives the range of its values. Numbers that name bars are shown `rounded`."""
        sheet, column, first = self.sheet, self.right, self.top + 2
        named = bool(cells) and isinstance(cells[0], str)
        self.right += 1
        sheet.widths += [COLUMN_WIDTH] * (self.right - len(sheet.widths))
        sheet.put(self.top + 1, column, heading, "heading" if named else "heading right")
        for row, cell in enumerate(cells, first):
            style = "text" if named else style_of(cell, "number") if rounded else "plain"
            sheet.put(row, column, cell, style)  # a styled number takes twice as long
        for row in range(self.top + 1, first + len(cells) * named):
            sheet.fit_cell(row, column)
        place = span(first, column, first + max(len(cells), 1) - 1, column, "$")
        return Range(f"{quoted(sheet.name)}!{place}", cells)

    def _add(self, name: str, look: str, x: Range, y: Range) -> None:
        earlier = sum(each.look != "edge" for each in self.series)
        self.series.append(Series(name, look, x, y, max(earlier - (look == "edge"), 0)))

    def _curve(self, mark: Line | Points, look: str) -> None:
        panel = self.panel
        x = self._column(panel.x.label or panel.title or "x", _cells(mark.x, panel.x))
        name = mark.name or panel.y.label or "y"
        self._add(name, look, x, self._column(name, _cells(mark.y, panel.y)))
        if isinstance(mark, Points) and mark.low is not None and mark.high is not None:
            self._column(f"{name}, low", _cells(mark.low, panel.y))
            self._column(f"{name}, high", _cells(mark.high, panel.y))
        for band in panel.marks:
            if isinstance(band, Area) and _surrounds(band, mark):
                self._band(band, x, name)

    def _band(self, band: Area, x: Range, name: str) -> None:
        for side, values in (("low", band.low), ("high", band.high)):
            self._add(
                f"{name}, {side}", "edge", x, self._column(f"{name}, {side}", _cells(values, self.panel.y))
            )

    def _bars(self, bars: Bars) -> None:
        """Over categories, every series has a row for each of them, and they share one column of names."""
        across, along = (self.panel.y, self.panel.x) if bars.horizontal else (self.panel.x, self.panel.y)
        name, heading = bars.name or along.label or "Value", across.label or self.panel.title or "Name"
        rows = np.arange(len(bars.positions))
        if across.categories:
            rows = np.clip(np.round(bars.positions).astype(int), 0, len(across.categories) - 1)
            self.names = self.names or self._column(heading, across.categories)
        x = self.names or self._column(heading, _cells(bars.positions, across), rounded=True)

        def column(heading: str, values: ArrayLike) -> Range:
            spread = np.full(len(across.categories) or len(rows), np.nan)
            spread[rows] = values
            return self._column(heading, spread.tolist())

        self._add(name, "bars", x, column(name, bars.values))
        self.side_by_side |= not np.array_equal(bars.positions, rows) and bool(across.categories)
        start = bars.base if np.ndim(bars.base) else None
        for side, values in (("from", start), ("low", bars.low), ("high", bars.high)):
            if values is not None:
                column(f"{name}, {side}", values)

    def _heatmap(self, heatmap: Heatmap) -> None:
        x, y = self.panel.x, self.panel.y
        axes = " by ".join(filter(None, (y.label, x.label)))
        self._column(": ".join(filter(None, (heatmap.name, axes))), _cells(heatmap.y, y))
        left, first = self.right, self.top + 2
        for heading, values in zip(_cells(heatmap.x, x), np.transpose(heatmap.values), strict=True):
            self._column(heading, _cells(values, Axis()))
        if np.size(heatmap.values):
            cells = span(first, left, first + len(heatmap.y) - 1, self.right - 1)
            self.sheet.shaded.append((cells, heatmap.diverging))


def _surrounds(band: Area, mark: Mark) -> bool:
    line = mark if isinstance(mark, Line) and mark.readable else None
    return line is not None and band.colour == line.colour and np.array_equal(band.x, line.x)


def _cells(values: ArrayLike, axis: Axis) -> list[Cell]:
    numbers = np.asarray(values, float)
    if not axis.categories:
        return numbers.tolist()
    places = np.clip(np.nan_to_num(numbers).round(), 0, len(axis.categories) - 1)
    return [axis.categories[int(place)] for place in places]
