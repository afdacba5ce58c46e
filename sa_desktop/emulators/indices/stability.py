"""The same analysis on part of the realizations, and on each replicate alone."""

from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.emulators.explanation import Stability
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.fitting.screening import Screen
from sa_desktop.emulators.indices.intervals import Indices, shares_of
from sa_desktop.emulators.indices.sobol import decompose
from sa_desktop.emulators.subsamples import LEADING, repeated

_JUDGING_ROWS = 4000


def stability_of(
    fit: Fit, indices: Indices, names: list[str], significant: list[int], tick: Callable[[], None]
) -> Stability:
    """Each part gets its own screening and fit of the blend's leading emulator, judged on the other rows."""
    problem, si = fit.problem, indices.statistics["si"]
    leading = significant[:LEADING]
    learner = fit.learners[int(np.argmax(fit.model.weights))]
    base = indices.base.first(512)

    def refitted(inside: Flags) -> Floats:
        model = learner(Screen(problem.training(np.flatnonzero(inside), tick)))
        others = np.flatnonzero(~inside)
        others = others[np.argsort(problem.point[others], kind="stable")[:_JUDGING_ROWS]]
        r2 = problem.r2(model.predict(problem.z[others]), others)
        return (max(r2, 0) * shares_of(decompose(model, base, tick).total))[leading]

    return repeated(problem.sample, problem.point, tuple(names[j] for j in leading), si[leading], refitted)
