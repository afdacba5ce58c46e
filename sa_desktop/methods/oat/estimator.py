"""One at a time (OAT): the swing of the response as each input goes from low to high (Eschenbach, 1992).

The swing is the range over all the runs of an input and the base, so a turning point counts too.
"""

from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.estimators.chosen_points import DesignRun, Estimate, Runs, by_factor, entry_name, stands_out

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

KEYS = ("swing", "change_at_low", "change_at_high", "input_at_low", "input_at_high")
Row = tuple[tuple[float, ...], tuple[str, str]]


@record("tornado")
class Tornado:
    """The response at the base point (NaN for pairs), and what each entry's low and high are called."""

    base: float
    ends: dict[str, tuple[str, str]]


def on_design(runs: Runs) -> Estimate:
    design, y, rows = runs.design, runs.y, []
    for column, (start, end) in zip(runs.sample.inputs, by_factor(design), strict=True):
        x = column.values
        if not len(start):
            rows.append(((np.nan,) * len(KEYS), ("", "")))
        elif design.kind == "oat":
            tried = np.r_[start[0], end]
            rows.append(_swing(column, x[tried], y[tried] - y[start[0]]))
        else:
            rows.append(_paired(column, x[start], x[end], y[end] - y[start]))
    base = y[design.start[0]] if design.kind == "oat" else np.nan
    estimate = _estimate(runs.sample.names, rows, base)
    return Estimate({**estimate.values, "significant": stands_out(estimate.values["swing"])}, estimate.detail)


def on_emulator(model: "Surrogate", progress: Progress, tail: float) -> Estimate:
    """From the medians. A discrete input or a category tries all its values."""
    sample, centre, rows = model.sample, np.full(len(model.factors), 0.5), []
    base = model(centre[None], progress.part(0, 0))[0]
    for k, factor in enumerate(progress.each(model.factors)):
        few = len(factor.inputs) == 1 and not factor.continuous
        tried = np.cumsum(factor.mass) - factor.mass / 2 if few else np.array([tail, 0.5, 1 - tail])
        changes = model(np.where(np.arange(len(centre)) == k, tried[:, None], centre), Progress()) - base
        column = sample.inputs[factor.inputs[0]] if len(factor.inputs) == 1 else None
        rows.append(_swing(column, factor.at(tried)[:, 0], changes))
    return _estimate(tuple(entry_name(sample, f.inputs, model.groups) for f in model.factors), rows, base)


def _swing(column: Column | None, x: Floats, changes: Floats) -> Row:
    """The low and high of a category or a group are where the response is lowest and highest."""
    ordered = column is not None and not column.levels
    ends = np.argsort(x if ordered else changes, kind="stable")[[0, -1]]
    low, high = (_text(column, value) for value in x[ends])
    return (float(np.ptp(changes)), *changes[ends], *(x[ends] if ordered else (np.nan, np.nan))), (low, high)


def _paired(column: Column, start: Floats, end: Floats, rises: Floats) -> Row:
    """Without a base point, the changes are from the middle of each pair."""
    rise, swing = np.mean(rises * np.sign(end - start)), np.abs(rises).mean()
    if column.levels:
        return (swing, -swing / 2, swing / 2, np.nan, np.nan), ("", "")
    low, high = np.minimum(start, end).mean(), np.maximum(start, end).mean()
    return (swing, -rise / 2, rise / 2, low, high), (_text(column, low), _text(column, high))


def _text(column: Column | None, value: float) -> str:
    return "" if column is None else column.levels[int(value)] if column.levels else f"{value:.4g}"


def _estimate(names: tuple[str, ...], rows: list[Row], base: float) -> Estimate:
    numbers, ends = zip(*rows, strict=True)
    tornado = Tornado(float(base), dict(zip(names, ends, strict=True)))
    return Estimate(dict(zip(KEYS, np.array(numbers).T, strict=True)), DesignRun(1, particulars=tornado))
