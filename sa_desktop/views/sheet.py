"""Neptune's sheet: the response's density, a panel for each influential input, and the fit."""

from dataclasses import replace

import numpy as np

from sa_desktop.blocks.figures import Axis, Figure, Line, Mark, Panel, Points
from sa_desktop.blocks.realizations import Scattered
from sa_desktop.core.arrays import mean, quantiles
from sa_desktop.core.results import Result
from sa_desktop.views.curves import Curves
from sa_desktop.views.density import density_panel
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import inputs_of, leaders
from sa_desktop.views.scatter import Cloud
from sa_desktop.views.wording import digits_for, number, subject

MOST_PANELS = 10  # on one page
ROW_HEIGHT, PAGE_HEIGHT = 2.3, 6.9  # inches: a page also has room for a heading and a paragraph


def sheets(result: Result, display: Display) -> tuple[Figure, ...]:
    """One figure, or several where the panels would not fit on a page."""
    curves, cloud = Curves(result), Cloud(result.sample)
    inputs = [
        panel for name in leaders(result, display.threshold) for panel in entry_panels(curves, name, display)
    ]
    first = replace(_response_panel(result), span=1 + len(inputs) % 2)
    panels = [first, *inputs, fit_panel(curves, cloud)]
    pages = [panels[: MOST_PANELS + 1 - first.span]]
    pages += [panels[start : start + MOST_PANELS] for start in range(len(pages[0]), len(panels), MOST_PANELS)]
    caption = f"Sensitivity of {subject(result)}"
    key = f"{caption}."
    drawn = [curves.by_input[panel.input] for panel in inputs]
    key += curves.colours(drawn) or " The colours are the response's quartiles."
    key += curves.meaning(drawn) if drawn else ""
    return tuple(
        Figure(
            f"{caption}, sheet {index + 1} of {len(pages)}" if index else key + cloud.remark,
            tuple(page),
            2,
            min(PAGE_HEIGHT, ROW_HEIGHT * -(-sum(panel.span for panel in page) // 2)),
            key=("sheet", str(index + 1)),
        )
        for index, page in enumerate(pages)
    )


def entry_panels(curves: Curves, name: str, display: Display) -> list[Panel]:
    """A panel for an input, or one for each member of a group whose Shapley share reaches the threshold."""
    inputs = inputs_of(curves.result, name, display.threshold)
    return [
        titled(curves, each, curves.panel(curves.by_input[each]), display)
        for each in inputs
        if each in curves.by_input
    ]


def titled(curves: Curves, name: str, panel: Panel, display: Display) -> Panel:
    """Moves the input's name from the axis to the title strip, beside its SI."""
    ranking, column = curves.result.ranking, curves.sample.column(name)
    group = next((group for group, members in ranking.members.items() if name in members.names), None)
    subtitle = f"SI {display.si(ranking[group or name]['si'])}"
    if group:
        curve = curves.by_input[name]
        subtitle += (
            " for its group" + "; local effects" * curve.local + "; conditional mean" * curve.conditional
        )
    return replace(
        panel, title=column.title_with_unit, subtitle=subtitle, x=replace(panel.x, label=""), input=name
    )


def fit_panel(curves: Curves, cloud: Cloud) -> Panel:
    """Held-out predictions against the simulator, on the scale on which R² is taken."""
    result, sample = curves.result, curves.sample
    simulated, predicted = sample.y, result.findings.detail.predicted
    title, subtitle = "Held-out prediction", f"R² {result.r2:z.3f}, {sample.scale}"
    scattered = None
    if curves.probability:
        tenths = [rows for rows in np.array_split(np.argsort(predicted), 10) if len(rows)]
        weights = np.ones(len(simulated)) if sample.weights is None else sample.weights + 1e-300
        x, y = (np.array([mean(v[rows], weights[rows]) for rows in tenths]) for v in (simulated, predicted))
        points = Points(x, np.clip(y, 0, 1), size=7, opacity=0.9)
        axes = Axis("Share over the limit, by tenths", percent=True), Axis("Predicted", percent=True)
    elif result.scale == "rank":
        points, scattered = cloud.points(simulated, predicted), Scattered(sample.rows, simulated, predicted)
        axes = Axis("Simulated percentile", percent=True), Axis("Predicted", percent=True)
    else:
        log, unit = result.scale == "log", sample.response.unit
        x, y = (10**simulated, 10**predicted) if log else (simulated, predicted)
        points, scattered = cloud.points(x, y), Scattered(sample.rows, x, y)
        log = log and bool(np.ptp(simulated) > 1)
        axes = Axis(f"Simulated ({unit})" if unit else "Simulated", log), Axis("Predicted", log)
    ends = np.array([points.x.min(), points.x.max()])
    marks: tuple[Mark, ...] = (points, Line(ends, ends, "ink", width=1, dashed=True, readable=False))
    return Panel(marks, *axes, title, subtitle, realizations=scattered)


def _response_panel(result: Result) -> Panel:
    sample = result.sample
    values = (mean(sample.raw, sample.weights), *quantiles(sample.raw, (0.5, 0.95, 0.99), sample.weights))
    digits = digits_for(sample.raw)
    average, median, high, highest = (number(value, "", digits) for value in values)
    subtitle = f"R² {result.r2:z.3f}, mean {average}, 50th {median}, 95th {high}, 99th {highest}"
    panel = density_panel(sample, sample.response.title_with_unit, subtitle)
    return replace(panel, x=replace(panel.x, label=""))
