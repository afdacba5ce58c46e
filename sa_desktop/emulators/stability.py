"""The same analysis on part of the realizations, and on each replicate alone."""

from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.emulators.explanation import Stability
from sa_desktop.emulators.indices import Indices, shares_of
from sa_desktop.emulators.integration import decompose
from sa_desktop.emulators.screening import Screen
from sa_desktop.emulators.validation import Fit

_FEWEST_ROWS = 20
_MOST_REPLICATES = 30
_LEADING = 10
_JUDGING_ROWS = 4000


def stability_of(
    fit: Fit, indices: Indices, names: list[str], significant: list[int], tick: Callable[[], None]
) -> Stability:
    """Each part gets its own screening and fit of the blend's leading emulator, judged on the other rows."""
    problem, si = fit.problem, indices.statistics["si"]
    leading = significant[:_LEADING]
    learner = fit.learners[int(np.argmax(fit.model.weights))]
    base = indices.base.first(512)

    def refitted(inside: Flags) -> Floats:
        model = learner(Screen(problem.training(np.flatnonzero(inside), tick)))
        others = np.flatnonzero(~inside)
        others = others[np.argsort(problem.point[others], kind="stable")[:_JUDGING_ROWS]]
        r2 = problem.r2(model.predict(problem.z[others]), others)
        return (max(r2, 0) * shares_of(decompose(model, base, tick).total))[leading]

    parts = [problem.point < size for k in (8, 4, 2) if (size := problem.points // k) >= _FEWEST_ROWS]
    sizes = np.array([*(part.sum() for part in parts), len(problem.y)])
    by_size = np.array([*map(refitted, parts), si[leading]])
    replicates = {}
    if (column := problem.sample.replicate) is not None:
        codes = column.values[problem.sample.rows]
        found = {level: codes == code for code, level in enumerate(column.levels)}
        enough = [level for level, rows in found.items() if _FEWEST_ROWS <= rows.sum() < len(codes)]
        if len(enough) > 1:
            replicates = {level: refitted(found[level]) for level in enough[:_MOST_REPLICATES]}
    by_replicate = np.array(list(replicates.values())) if replicates else None
    return Stability(tuple(names[j] for j in leading), sizes, by_size, tuple(replicates), by_replicate)
