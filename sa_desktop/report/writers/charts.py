"""A panel as a native Excel chart of cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from sa_desktop.blocks.figures import Axis, Panel
from sa_desktop.report.writers.markup import SCHEMAS, escaped

COLOURS = ("1A56B0", "E08A1E", "009E73", "CC79A7", "56B4E9", "B5430F", "6A4C9C", "8C8C2A")
MOST_SERIES = 255


@dataclass(frozen=True)
class Series:
    """`x` and `y` refer to cells. `look` is "line", "edge" (of a band), "points" or "bars"."""

    name: str
    look: str
    x: str
    y: str
    colour: int


def chart(panel: Panel, series: Sequence[Series], horizontal: bool, side_by_side: bool) -> str:
    """A bar chart if the series are of bars, and otherwise a scatter chart."""
    drawn = "".join(_series(each, n) for n, each in enumerate(series[:MOST_SERIES]))
    ids = _set(axId=1) + _set(axId=2)
    if series[0].look == "bars":
        style = _set(barDir="bar" if horizontal else "col", grouping="clustered", varyColors=0)
        plot = (
            f"<barChart>{style}{drawn}{_set(gapWidth=40, overlap=0 if side_by_side else 100)}{ids}</barChart>"
        )
        if horizontal:
            axes = _category_axis(panel.y, "l", "maxMin") + _value_axis(panel.x, 2, "b", "max", "between")
        else:
            axes = _category_axis(panel.x, "b", "minMax") + _value_axis(panel.y, 2, "l", "min", "between")
    else:
        plot = f"<scatterChart>{_set(scatterStyle='lineMarker', varyColors=0)}{drawn}{ids}</scatterChart>"
        axes = _value_axis(panel.x, 1, "b") + _value_axis(panel.y, 2, "l")
    named = len({each.name for each in series if each.look != "edge"}) > 1
    legend = f"<legend>{_set(legendPos='b', overlay=0)}</legend>" if named else ""
    title = _title(panel.title, 1100) + _set(autoTitleDeleted=int(not panel.title))
    return (
        f'<chartSpace xmlns="{SCHEMAS}/drawingml/2006/chart" xmlns:a="{SCHEMAS}/drawingml/2006/main">'
        f"{_set(roundedCorners=0)}<chart>{title}<plotArea>{plot}{axes}</plotArea>{legend}"
        f"{_set(plotVisOnly=1, dispBlanksAs='gap')}</chart><spPr>{_fill('FFFFFF')}</spPr></chartSpace>"
    )


def _set(**values: object) -> str:
    """An element for each value, in order."""
    return "".join(f'<{name} val="{value}"/>' for name, value in values.items())


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _title(text: str, size: int) -> str:
    run = f'<a:p><a:r><a:rPr sz="{size}" b="{int(size > 1000)}"/><a:t>{escaped(text)}</a:t></a:r></a:p>'
    return f"<title><tx><rich><a:bodyPr/>{run}</rich></tx>{_set(overlay=0)}</title>" if text else ""


def _series(series: Series, n: int) -> str:
    fill = _fill(COLOURS[series.colour % len(COLOURS)])
    start = f"<ser>{_set(idx=n, order=n)}<tx><v>{escaped(series.name)}</v></tx>"
    x, y = f"<f>{series.x}</f>", f"<numRef><f>{series.y}</f></numRef>"
    if series.look == "bars":
        look = f"<spPr>{fill}</spPr>{_set(invertIfNegative=0)}"
        return f"{start}{look}<cat><strRef>{x}</strRef></cat><val>{y}</val></ser>"
    line = {
        "line": f'<a:ln w="22000">{fill}</a:ln>',
        "edge": f'<a:ln w="6000">{fill}<a:prstDash val="dash"/></a:ln>',
        "points": "<a:ln><a:noFill/></a:ln>",
    }[series.look]
    dots = _set(symbol="circle", size=3) + f"<spPr>{fill}{line}</spPr>"
    marker = dots if series.look == "points" else _set(symbol="none")
    look = f"<spPr>{fill}{line}</spPr><marker>{marker}</marker>"
    return f"{start}{look}<xVal><numRef>{x}</numRef></xVal><yVal>{y}</yVal>{_set(smooth=0)}</ser>"


def _category_axis(axis: Axis, side: str, orientation: str) -> str:
    return (
        f"<catAx>{_set(axId=1)}<scaling>{_set(orientation=orientation)}</scaling>{_set(delete=0, axPos=side)}"
        + _title(axis.label, 900)
        + _set(majorTickMark="none", minorTickMark="none", tickLblPos="low", crossAx=2, crosses="autoZero")
        + "</catAx>"
    )


def _value_axis(axis: Axis, id: int, side: str, crosses: str = "min", between: str = "midCat") -> str:
    scaling = (_set(logBase=10) if axis.log else "") + _set(orientation="minMax")
    return (
        f"<valAx>{_set(axId=id)}<scaling>{scaling}</scaling>{_set(delete=int(axis.hidden), axPos=side)}"
        f"<majorGridlines><spPr><a:ln>{_fill('E6E9EE')}</a:ln></spPr></majorGridlines>"
        + _title(axis.label, 900)
        + f'<numFmt formatCode="{"0.0%" if axis.percent else "General"}" sourceLinked="0"/>'
        + _set(majorTickMark="out", minorTickMark="none", tickLblPos="nextTo")
        + _set(crossAx=3 - id, crosses=crosses, crossBetween=between)
        + "</valAx>"
    )
