"""Derivative-based global sensitivity measures (DGSM): Sobol' and Kucherenko (2009).

The headline is the square root of their ν times the input's standard deviation, so it has the response's
units. It is not their Poincaré bound on the total index. Derivatives are finite differences.
"""

from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.estimators.chosen_points import DesignRun, Estimate, Runs, by_factor, stands_out

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

KEYS = ("derivative", "local", "slope")


def on_design(runs: Runs) -> Estimate:
    design, y, rows = runs.design, runs.y, []
    bases = np.unique(design.start)
    for k, (start, end) in enumerate(by_factor(design)):
        x = runs.values(k)
        if not len(start):
            rows.append((np.nan,) * 3)
        elif x is None:
            rows.append(_unordered(y[end] - y[start]))
        elif design.kind == "oat":
            ends = np.r_[bases, end][np.argsort(x[np.r_[bases, end]])[[0, -1]]]
            rows.append(_measures(np.diff(y[ends]), np.diff(x[ends]), np.ptp(x[ends]) / np.sqrt(12)))
        else:
            spread = _root_mean_square(x[bases] - x[bases].mean()) * np.sqrt(len(bases) / (len(bases) - 1))
            rows.append(_measures(y[end] - y[start], x[end] - x[start], spread))
    values = dict(zip(KEYS, np.array(rows).T, strict=True))
    text = (
        "The design has one base point, so the measure is local. Each input is taken to be uniform between "
        "its low and high values."
    )
    notices = (Notice("local-only", text, level="warning"),) if design.kind == "oat" else ()
    return Estimate(
        {**values, "significant": stands_out(values["derivative"])}, DesignRun(len(bases)), notices
    )


def on_emulator(model: "Surrogate", progress: Progress, bases: int, step: float) -> Estimate:
    """The first base point is at the medians. Where there is no slope, a factor is drawn afresh."""
    base, fresh = model.points(bases)
    base[0], fresh[0] = 0.5, 1.0
    smooth = np.array([factor.continuous for factor in model.factors])
    below = np.where(smooth, np.maximum(base - step / 2, 0), base)
    above = np.where(smooth, np.minimum(base + step / 2, 1), fresh)
    rises = model.swapped(base, above, progress.part(0, 0.5)) - model.swapped(
        base, below, progress.part(0.5, 1)
    )
    rows = [
        _measures(rise, (factor.at(high) - factor.at(low))[:, 0], factor.spread)
        if factor.ordered
        else _unordered(rise)
        for factor, rise, low, high in zip(model.factors, rises.T, below.T, above.T, strict=True)
    ]
    return Estimate(dict(zip(KEYS, np.array(rows).T, strict=True)), DesignRun(bases))


def _measures(rises: Floats, steps: Floats, spread: float) -> tuple[float, float, float]:
    """The local values are those of the first step."""
    if not (moved := steps != 0).any():
        return (np.nan,) * 3
    slopes = rises[moved] / steps[moved]
    local = slopes[0] if moved[0] else np.nan
    return _root_mean_square(slopes) * spread, local * spread, local


def _unordered(rises: Floats) -> tuple[float, float, float]:
    """From the changes between two draws. For a straight line this equals the derivative measure."""
    return _root_mean_square(rises) / np.sqrt(2), np.nan, np.nan


def _root_mean_square(values: Floats) -> float:
    unit = np.abs(values).max() or 1
    return float(unit * np.sqrt(np.mean((values / unit) ** 2)))
