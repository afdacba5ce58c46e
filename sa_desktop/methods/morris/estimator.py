"""Elementary effects: Morris (1991), with the mean absolute effect of Campolongo et al. (2007).

Steps are measured in grid levels, whatever the distribution. The interval on μ* is the normal one, not a
bootstrap. Paths on the emulator are random, and are not optimized for spread.
"""

from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import NORMAL_95, Array, Flags, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.designs.plans import TAIL
from sa_desktop.designs.points import morris_paths
from sa_desktop.estimators.chosen_points import DesignRun, Estimate, Runs, by_factor, stands_out

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

KEYS = ("mu_star", "mu", "sigma")


def on_design(runs: Runs) -> Estimate:
    steps = by_factor(runs.design)
    columns = [runs.sample.inputs[inputs[0]].values for inputs in runs.design.factors]
    ends = [x[np.array(rows)] for x, rows in zip(columns, steps, strict=True)]
    grids = [np.unique(values) for values in ends]
    levels = _levels(grids, [end - start for start, end in ends])
    jumps = np.diff([grid.searchsorted(values) for grid, values in zip(grids, ends, strict=True)], axis=1)[
        :, 0
    ]
    complete = np.array([len(grid) == levels for grid in grids])[:, None] & (jumps != 0)
    usual = np.median(np.abs(jumps[complete])) if complete.any() else levels / 2
    sizes = np.where(complete, jumps, np.where(jumps < 0, -usual, usual)) / (levels - 1)
    effects = np.array([runs.y[end] - runs.y[start] for start, end in steps]) / sizes
    values = _statistics(effects, np.array([runs.values(k) is not None for k in range(len(steps))]))
    margin = NORMAL_95 * _spread(np.abs(effects)) / np.sqrt(effects.shape[1])
    values["mu_star_low"], values["mu_star_high"] = (
        np.maximum(values["mu_star"] - margin, 0),
        values["mu_star"] + margin,
    )
    return Estimate(
        {**values, "significant": stands_out(values["mu_star"])}, DesignRun(effects.shape[1], levels)
    )


def on_emulator(model: "Surrogate", progress: Progress, paths: int, levels: int) -> Estimate:
    count = len(model.factors)
    u = np.clip(morris_paths(paths, count, levels, model.rng), TAIL, 1 - TAIL)
    rises = np.diff(model(u, progress).reshape(paths, -1))
    steps = np.diff(u.reshape(paths, -1, count), axis=1)
    effects = np.take_along_axis(rises, np.abs(steps).argmax(axis=1), 1) / steps.sum(axis=1)
    return Estimate(
        _statistics(effects.T, np.array([factor.ordered for factor in model.factors])),
        DesignRun(paths, levels),
    )


def _levels(grids: list[Floats], steps: list[Floats]) -> int:
    """The most values that an input takes. A few paths may miss some, which shows on evenly spaced grids."""
    seen = max(map(len, grids))
    if len(steps[0]) > 2 * seen:
        return seen

    def fits(levels: int, grid: Floats, sizes: Floats) -> bool:
        if not sizes.all() or np.ptp(sizes) > 0.01 * sizes[0]:
            return False
        places = (grid - grid[0]) / sizes[0] * levels / 2
        return bool(np.abs(places - places.round()).max() < 0.02 and places[-1] < levels - 0.5)

    candidates = range(seen, seen + 7, 2)
    votes = [np.mean([fits(k, g, abs(s)) for g, s in zip(grids, steps, strict=True)]) for k in candidates]
    return candidates[int(np.argmax(votes))] if max(votes) > 0.5 else seen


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
