"""Elementary effects: Morris (1991), with the mean absolute effect of Campolongo et al. (2007)."""

from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import Array, Flags, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.designs.plans import TAIL
from sa_desktop.designs.points import morris_paths
from sa_desktop.estimators.chosen import Estimate, Runs, by_factor, stands_out
from sa_desktop.estimators.details import Survey

if TYPE_CHECKING:
    from sa_desktop.estimators.standin import StandIn

KEYS = ("mu_star", "mu", "sigma")


def on_design(runs: Runs) -> Estimate:
    steps = by_factor(runs.design)
    columns = [runs.sample.inputs[inputs[0]].values for inputs in runs.design.factors]
    grids = [np.unique(x[np.isfinite(x)]) for x in columns]
    lattices = [
        _lattice(grid, x[end] - x[start]) for grid, x, (start, end) in zip(grids, columns, steps, strict=True)
    ]
    levels = max(*map(len, grids), int(np.median(lattices) // 2 * 2))
    jumps = np.array(
        [
            np.searchsorted(grid, x[end]) - np.searchsorted(grid, x[start])
            for grid, x, (start, end) in zip(grids, columns, steps, strict=True)
        ]
    )
    complete = np.array([len(grid) == levels for grid in grids])[:, None] & (jumps != 0)
    usual = np.median(np.abs(jumps[complete])) if complete.any() else levels / 2
    sizes = np.where(complete, jumps, np.where(jumps < 0, -usual, usual)) / (levels - 1)
    effects = np.array([runs.y[end] - runs.y[start] for start, end in steps]) / sizes
    values = _statistics(effects, np.array([runs.values(k) is not None for k in range(len(steps))]))
    margin = 1.96 * _spread(np.abs(effects)) / np.sqrt(effects.shape[1])
    values["mu_star_low"], values["mu_star_high"] = (
        np.maximum(values["mu_star"] - margin, 0),
        values["mu_star"] + margin,
    )
    return Estimate(
        {**values, "significant": stands_out(values["mu_star"])}, Survey(effects.shape[1], levels)
    )


def on_emulator(model: "StandIn", progress: Progress, paths: int, levels: int) -> Estimate:
    count = len(model.factors)
    u = np.clip(morris_paths(paths, count, levels, model.rng), TAIL, 1 - TAIL)
    rises = np.diff(model(u, progress).reshape(paths, -1))
    steps = np.diff(u.reshape(paths, -1, count), axis=1)
    effects = np.take_along_axis(rises, np.abs(steps).argmax(axis=1), 1) / steps.sum(axis=1)
    return Estimate(
        _statistics(effects.T, np.array([factor.ordered for factor in model.factors])), Survey(paths, levels)
    )


def _lattice(grid: Floats, steps: Floats) -> int:
    """The levels of an even grid, which a few paths need not all visit, from its step; 0 for an uneven one."""
    gap = np.diff(grid).min(initial=np.inf)
    places, jumps = (grid - grid[0]) / gap, np.abs(steps) / gap
    even = np.abs(places - places.round()).max() < 0.02 and np.ptp(jumps) < 0.02 and jumps[0] < 50
    return 2 * round(jumps[0]) if even else 0


def _statistics(effects: Floats, directed: Flags) -> dict[str, Array]:
    """Effects are factors by paths. A group or a category has no direction, and so only a size."""
    return {
        "mu_star": np.abs(effects).mean(axis=1),
        "mu": np.where(directed, effects.mean(axis=1), np.nan),
        "sigma": np.where(directed, _spread(effects), np.nan),
    }


def _spread(effects: Floats) -> Floats:
    unit = np.abs(effects).max() or 1
    return unit * (effects / unit).std(axis=1, ddof=1)
