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


def chart(panel: Panel, series: Sequence[Series], horizontal: bool) -> str:
    """A bar chart if every series is of bars, and otherwise a scatter chart."""
    bars = all(each.look == "bars" for each in series)
    drawn = "".join(_series(each, n, bars) for n, each in enumerate(series[:MOST_SERIES]))
    ids = '<axId val="1"/><axId val="2"/>'
    if bars:
        style = f'<barDir val="{"bar" if horizontal else "col"}"/><grouping val="clustered"/><varyColors val="0"/>'
        plot = f'<barChart>{style}{drawn}<gapWidth val="40"/>{ids}</barChart>'
        across, along = (panel.y, panel.x) if horizontal else (panel.x, panel.y)
        axes = _axis("catAx", across, 1, "l" if horizontal else "b", backwards=horizontal)
        axes += _axis(
            "valAx", along, 2, "b" if horizontal else "l", "max" if horizontal else "min", "between"
        )
    else:
        plot = (
            f'<scatterChart><scatterStyle val="lineMarker"/><varyColors val="0"/>{drawn}{ids}</scatterChart>'
        )
        axes = _axis("valAx", panel.x, 1, "b") + _axis("valAx", panel.y, 2, "l")
    named = sum(each.look != "edge" for each in series) > 1
    legend = '<legend><legendPos val="b"/><overlay val="0"/></legend>' if named else ""
    return (
        f'<chartSpace xmlns="{SCHEMAS}/drawingml/2006/chart" xmlns:a="{SCHEMAS}/drawingml/2006/main">'
        f'<roundedCorners val="0"/><chart>{_title(panel.title, 1100)}<autoTitleDeleted val="{int(not panel.title)}"/>'
        f'<plotArea>{plot}{axes}</plotArea>{legend}<plotVisOnly val="1"/><dispBlanksAs val="gap"/></chart>'
        f"<spPr>{_fill('FFFFFF')}</spPr></chartSpace>"
    )


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _title(text: str, size: int) -> str:
    run = f'<a:p><a:r><a:rPr sz="{size}" b="{int(size > 1000)}"/><a:t>{escaped(text)}</a:t></a:r></a:p>'
    return f'<title><tx><rich><a:bodyPr/>{run}</rich></tx><overlay val="0"/></title>' if text else ""


def _series(series: Series, n: int, bars: bool) -> str:
    fill = _fill(COLOURS[series.colour % len(COLOURS)])
    start = f'<ser><idx val="{n}"/><order val="{n}"/><tx><v>{escaped(series.name)}</v></tx>'
    x, y = f"<f>{series.x}</f>", f"<numRef><f>{series.y}</f></numRef>"
    if bars:
        return f'{start}<spPr>{fill}</spPr><invertIfNegative val="0"/><cat><strRef>{x}</strRef></cat><val>{y}</val></ser>'
    if series.look in ("line", "edge"):
        line = (
            f'<a:ln w="22000">{fill}</a:ln>'
            if series.look == "line"
            else f'<a:ln w="6000">{fill}<a:prstDash val="dash"/></a:ln>'
        )
        marker = '<symbol val="none"/>'
    else:
        line = "<a:ln><a:noFill/></a:ln>"
        marker = f'<symbol val="circle"/><size val="3"/><spPr>{fill}{line}</spPr>'
    look = f"<spPr>{fill}{line}</spPr><marker>{marker}</marker>"
    return f'{start}{look}<xVal><numRef>{x}</numRef></xVal><yVal>{y}</yVal><smooth val="0"/></ser>'


def _axis(
    tag: str,
    axis: Axis,
    id: int,
    side: str,
    crosses: str = "min",
    between: str = "midCat",
    backwards: bool = False,
) -> str:
    values = tag == "valAx"
    log = '<logBase val="10"/>' if axis.log and values else ""
    grid = f"<majorGridlines><spPr><a:ln>{_fill('E6E9EE')}</a:ln></spPr></majorGridlines>" if values else ""
    crossing = crosses if values else "autoZero"
    return (
        f'<{tag}><axId val="{id}"/><scaling>{log}<orientation val="{"maxMin" if backwards else "minMax"}"/></scaling>'
        f'<delete val="{int(axis.hidden)}"/><axPos val="{side}"/>{grid}{_title(axis.label, 900)}'
        f'<numFmt formatCode="{"0.0%" if axis.percent else "General"}" sourceLinked="0"/><majorTickMark val="out"/>'
        f'<minorTickMark val="none"/><tickLblPos val="{"nextTo" if values else "low"}"/><crossAx val="{3 - id}"/><crosses val="{crossing}"/>'
        + (f'<crossBetween val="{between}"/>' if values else "")
        + f"</{tag}>"
    )
