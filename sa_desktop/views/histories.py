"""Every realization of a time history, with its quantile bands."""

import numpy as np

from sa_desktop.blocks.figures import Area, Axis, Figure, Heatmap, Line, Mark, Panel, Rule
from sa_desktop.blocks.realizations import Traced
from sa_desktop.core.arrays import Floats, Ints, mean, quantiles
from sa_desktop.core.columns import History
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.views.drawing import wants_log
from sa_desktop.views.wording import number

MOST_SEGMENTS = 18_000  # more would be slow to draw and a solid blot: they are shaded by their number
GRID = (160, 320)  # cells of that shading, up and across
DECADES, MOST_DECADES = 3, 10  # on a log axis: below the peak of a typical curve, and below the highest value
SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)


def history_figure(
    history: History,
    rows: Ints,
    weights: Floats | None = None,
    log: bool | None = None,
    log_time: bool = False,
    progress: Progress = SILENT,
    each: bool = True,
    limit: float | None = None,
    scenario: str = "",
) -> Figure:
    """These realizations, with the mean, the median and two bands. `weights` go with `rows`.

    Without `each`, the realizations themselves are not drawn.
    """
    steps = history.times > 0 if log_time else slice(None)
    times, values = history.times[steps], history.values[rows][:, steps]
    values = np.where(np.isfinite(values), values, np.nan)
    if log is None:
        log = wants_log(values[:: max(1, len(values) // 500)].ravel())
    highest = float(np.nanmax(values, initial=0))
    log = log and highest > 0
    summary = bands(values, weights, progress.part(0, 0.5))
    typical = np.nanmax(summary[2], initial=0) or np.nanmax(summary[-1], initial=0)
    floor = lowest_shown(values, float(typical), limit) if log else -np.inf
    low, lower, median, upper, high, average = np.where(summary >= floor, summary, np.nan)
    marks: tuple[Mark, ...]
    if not each or values.size <= MOST_SEGMENTS or len(times) < 2 or not np.isfinite(values).any():
        filled = np.maximum(summary, floor)
        marks = (
            *([_curves(times, np.where(values >= floor, values, np.nan))] if each else []),
            Area(times, filled[0], filled[4], name="5% to 95%", opacity=0.15),
            Area(times, filled[1], filled[3], name="25% to 75%", opacity=0.3),
            Line(times, median, name="Median"),
        )
    else:
        marks = (
            _shading(times, values, floor, log_time, progress.part(0.5, 1)),
            Line(times, high, "ink", "5% and 95%", width=1, dashed=True),
            Line(times, low, "ink", width=1, dashed=True),
            Line(times, upper, "ink", "25% and 75%", width=1),
            Line(times, lower, "ink", width=1),
            Line(times, median, "ink", "Median"),
        )
    title = history.label or history.name
    panel = Panel(
        (*marks, Line(times, average, "contrast", "Mean"), *limit_rules(limit)),
        time_axis(history, log_time),
        Axis(f"{title} ({history.unit})" if history.unit else title, log=log),
        subtitle=f"Values under {floor:.3g} are off the log axis" if (values < floor).any() else "",
        realizations=Traced(rows, times, values) if each and len(times) else None,
    )
    caption = f"{title} over time in {len(rows):,} realizations" + f" of {scenario}" * bool(scenario)
    return Figure(caption, (panel,), height=3.4, key=("history", *["each"] * each))


def lowest_shown(values: Floats, peak: float, limit: float | None, decades: int = DECADES) -> float:
    """Where a log axis starts: some whole decades under a typical curve's `peak`, or under a lower limit."""
    positive = values[values > 0]
    limit = limit if limit and limit > 0 else np.inf
    mark = min(max(peak, float(positive.max()) / 10 ** (MOST_DECADES - decades)), limit)
    return float(max(10 ** (np.floor(np.log10(mark)) - decades), min(positive.min(), limit / 2)))


def time_axis(history: History, log: bool = False) -> Axis:
    return Axis(f"Time ({history.time_unit})" if history.time_unit else "Time", log=log)


def limit_rules(limit: float | None) -> list[Rule]:
    return [] if limit is None else [Rule(limit, False, f"Limit {number(limit, digits=6)}")]


def bands(values: Floats, weights: Floats | None = None, progress: Progress = SILENT) -> Floats:
    """At each time, the quantiles at SHARES and then the mean, of the realizations that have a value."""
    summary = np.full((len(SHARES) + 1, values.shape[1]), np.nan)
    for step in progress.each(range(values.shape[1]), "Finding the quantiles"):
        if (known := np.isfinite(values[:, step])).any():
            now, mass = np.asarray(values[known, step]), None if weights is None else weights[known]
            summary[:, step] = (
                *quantiles(np.sort(now) if mass is None else now, SHARES, mass),
                mean(now, mass),
            )
    return summary


def _curves(times: Floats, values: Floats) -> Line:
    """One line, broken between realizations, draws far faster than a line for each."""
    broken = np.column_stack([values, np.full(len(values), np.nan)])
    across = np.tile(np.append(times, np.nan), len(values))
    opacity = float(np.clip(4 / np.sqrt(max(len(values), 1)), 0.12, 0.6))
    return Line(across, broken.ravel(), "muted", "Realizations", width=1, opacity=opacity, readable=False)


def _shading(times: Floats, values: Floats, floor: float, log_time: bool, progress: Progress) -> Heatmap:
    """How many realizations pass through each cell of a grid. A peak between two edges is not lost."""
    cells, strips = GRID
    log = floor > 0
    across = np.log10(times) if log_time else times
    up = np.ascontiguousarray(np.log10(np.maximum(values.T, floor / 10)) if log else values.T)
    bottom = np.log10(floor) if log else np.nanmin(up)
    height = (np.nanmax(up) - bottom) or 1.0
    up = ((up - bottom) / height * (cells - 1) + 0.5).astype(np.float32)
    edges = np.linspace(across[0], across[-1], strips + 1)
    places = np.interp(edges, across, np.arange(len(across)))

    def at(place: float) -> Floats:
        step = min(int(place), len(up) - 2)
        return up[step] + float(place - step) * (up[step + 1] - up[step])

    counts = np.zeros((cells, strips))
    for strip in progress.each(range(strips), "Tracing the realizations"):
        start, end = places[strip : strip + 2]
        passed = np.vstack([at(start), up[int(start) + 1 : int(end) + 1], at(end)])
        least, greatest = np.fmin.reduce(passed), np.fmax.reduce(passed)
        seen = greatest >= 0
        enters = np.bincount(least[seen].clip(0).astype(int), minlength=cells + 1)
        leaves = np.bincount(greatest[seen].astype(int) + 1, minlength=cells + 1)
        counts[:, strip] = np.cumsum(enters - leaves)[:cells]
    x, y = (edges[:-1] + edges[1:]) / 2, np.linspace(bottom, bottom + height, cells)
    shade = np.log10(counts, out=np.full(GRID, np.nan), where=counts > 0)
    top = max(float(np.nanmax(shade)), 1.0)
    return Heatmap(
        10**x if log_time else x,
        10**y if log else y,
        shade,
        "Realizations (log₁₀)",
        range=(-0.2 * top, 1.8 * top),
    )
