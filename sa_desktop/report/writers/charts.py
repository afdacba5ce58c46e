"""A panel as a native Excel chart of cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import (
    AxDataSource,
    NumData,
    NumDataSource,
    NumFmt,
    NumRef,
    StrData,
    StrRef,
    StrVal,
)
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series as CategorySeries
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, RegularTextRun
from openpyxl.xml.functions import SubElement

from sa_desktop.blocks.figures import Axis, Panel
from sa_desktop.blocks.tables import Cell
from sa_desktop.blocks.text import plain
from sa_desktop.report.writers.numbering import printable

COLOURS = ("1A56B0", "E08A1E", "009E73", "CC79A7", "56B4E9", "B5430F", "6A4C9C", "8C8C2A")
MOST_SERIES = 255


@dataclass(frozen=True)
class Range:
    """A chart keeps a copy of the `values`, which previews and Protected View draw."""

    reference: str
    values: Sequence[Cell]


@dataclass(frozen=True)
class Series:
    """`look` is "line", "edge" (of a band), "points", or over named categories "bars" or "markers"."""

    name: str
    look: str
    x: Range
    y: Range
    colour: int


def chart(panel: Panel, series: Sequence[Series], horizontal: bool, side_by_side: bool) -> Any:
    """The look of the first series decides the kind of chart."""
    if series[0].look == "bars":
        made = BarChart(barDir="bar" if horizontal else "col", gapWidth=40, overlap=100 * (not side_by_side))
        if horizontal:
            _category_axis(made.x_axis, panel.y, "l", "maxMin")
            _value_axis(made.y_axis, panel.x, "b", "max", "between")
        else:
            _category_axis(made.x_axis, panel.x, "b", "minMax")
            _value_axis(made.y_axis, panel.y, "l", "min", "between")
        if made.y_axis.scaling.min is None and not made.y_axis.scaling.logBase and _positive(series):
            made.y_axis.scaling.min = 0  # Excel would cut the bars' feet off
    elif series[0].look == "markers":
        made = LineChart()
        _category_axis(made.x_axis, panel.x, "b", "minMax")
        _value_axis(made.y_axis, panel.y, "l", "min", "between")
    else:
        made = ScatterChart(scatterStyle="lineMarker")
        _value_axis(made.x_axis, panel.x, "b")
        _value_axis(made.y_axis, panel.y, "l")
    made.series = [_series(each, n) for n, each in enumerate(series[:MOST_SERIES])]
    made.title = _title(panel.title, 1100)
    made.varyColors = made.roundedCorners = False
    made.graphical_properties = GraphicalProperties(solidFill="FFFFFF")
    if len({each.name for each in series if each.look != "edge"}) > 1:
        made.legend.position, made.legend.overlay = "b", False
    else:
        made.legend = None
    return made


def _positive(series: Sequence[Series]) -> bool:
    return not any(isinstance(value, float) and value < 0 for each in series for value in each.y.values)


def _title(text: str, size: int) -> Title | None:
    run = RegularTextRun(CharacterProperties(sz=size, b=size > 1000), printable(plain(text)))
    return Title(Text(rich=RichText(p=[Paragraph(r=[run])])), overlay=False) if text else None


class _Cache(NumData):
    """openpyxl's own makes an object of each point, which is several times slower."""

    __elements__, __nested__ = NumData.__elements__, NumData.__nested__

    def __init__(self, values: Sequence[Cell]) -> None:
        super().__init__("General", len(values))
        self.values = values

    def to_tree(self, *args: Any, **kwargs: Any) -> Any:
        tree = super().to_tree(*args, **kwargs)
        for index, value in enumerate(self.values):
            if isinstance(value, int | float) and math.isfinite(value):
                SubElement(SubElement(tree, "pt", idx=str(index)), "v").text = f"{value:.16g}"
        return tree


def _numbers(cells: Range) -> NumRef:
    return NumRef(cells.reference, _Cache(cells.values))


def _names(cells: Range) -> StrRef:
    texts = (
        f"{value:.4g}" if isinstance(value, float) else printable(plain(str(value))) for value in cells.values
    )
    points = [StrVal(index, text) for index, text in enumerate(texts)]
    return StrRef(cells.reference, StrData(len(points), points))


def _series(series: Series, n: int) -> CategorySeries:
    colour = COLOURS[series.colour % len(COLOURS)]
    shared = {"idx": n, "order": n, "tx": SeriesLabel(v=printable(plain(series.name)))}
    values = NumDataSource(_numbers(series.y))
    if series.look == "bars":
        look, names = GraphicalProperties(solidFill=colour), AxDataSource(strRef=_names(series.x))
        return CategorySeries(**shared, spPr=look, invertIfNegative=False, cat=names, val=values)
    if series.look in ("points", "markers"):
        line = LineProperties(noFill=True)
    elif series.look == "edge":
        line = LineProperties(w=6000, solidFill=colour, prstDash="dash")
    else:
        line = LineProperties(w=22000, solidFill=colour)
    look = GraphicalProperties(solidFill=colour, ln=line)
    if series.look == "markers":
        names = AxDataSource(strRef=_names(series.x))
        return CategorySeries(**shared, spPr=look, marker=Marker("circle", 7, look), cat=names, val=values)
    marker = Marker("circle", 3, look) if series.look == "points" else Marker("none")
    x = AxDataSource(_numbers(series.x))
    return XYSeries(**shared, spPr=look, marker=marker, xVal=x, yVal=values, smooth=False)


def _category_axis(made: Any, axis: Axis, side: str, orientation: str) -> None:
    made.title, made.axPos, made.delete = _title(axis.label, 900), side, False
    made.scaling.orientation, made.tickLblPos, made.crosses = orientation, "low", "autoZero"


def _value_axis(made: Any, axis: Axis, side: str, crosses: str = "min", between: str = "midCat") -> None:
    made.title, made.axPos, made.delete = _title(axis.label, 900), side, axis.hidden
    made.scaling.orientation, made.scaling.logBase = "minMax", 10 if axis.log else None
    if axis.range and not (axis.log and min(axis.range) <= 0):
        made.scaling.min, made.scaling.max = sorted(map(float, axis.range))
    made.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill="E6E9EE")))
    made.numFmt = NumFmt("0.0%" if axis.percent else "General")
    made.majorTickMark, made.tickLblPos, made.crosses, made.crossBetween = "out", "nextTo", crosses, between
