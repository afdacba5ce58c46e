"""The same analysis on part of the realizations, and on each replicate alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Floats
from sa_desktop.emulators.explanation import Stability
from sa_desktop.emulators.fitting.cross_validation import Fit
from sa_desktop.emulators.indices.intervals import Integrals, shares_of
from sa_desktop.emulators.indices.sobol import decompose
from sa_desktop.emulators.indices.unexplained import Subsample
from sa_desktop.emulators.subsamples import LEADING, repeated

_JUDGING_ROWS = 4000
_POINTS = 128
_TELLING_SHARE = 0.25  # of the rows: few enough for a fit that is still learning to do clearly worse


def stability_of(
    fit: Fit, integrals: Integrals, names: tuple[str, ...], tick: Callable[[], None]
) -> tuple[Stability, Subsample | None]:
    """Each part gets its own screening and fit of the blend's leading emulator, judged on the other rows.

    Also gives the part that shows best whether the fit is still learning.
    """
    problem, base = fit.problem, integrals.tilted.first(_POINTS)
    learner, parts = fit.learners[int(np.argmax(fit.model.weights))], []

    def refitted(inside: Flags) -> Floats:
        model = learner(problem.screen(np.flatnonzero(inside), tick, quick=True))
        others = np.flatnonzero(~inside)
        others = others[np.argsort(problem.point[others], kind="stable")[:_JUDGING_ROWS]]
        parts.append(
            Subsample(float(inside.mean()), others, problem.r2(model.predict(problem.z[others]), others))
        )
        return max(parts[-1].r2, 0) * shares_of(decompose(model, base, tick).total)

    stability = repeated(problem.sample, problem.cluster, names, np.zeros(len(names)), refitted)
    by_size = parts[: len(stability.sizes) - 1]
    return stability, min(by_size, key=lambda part: abs(part.share - _TELLING_SHARE), default=None)


def of_leading(stability: Stability, si: Floats, significant: list[int]) -> Stability:
    """For the leading entries alone, ending in their SI from all the rows."""
    leading = significant[:LEADING]
    return replace(
        stability,
        names=tuple(stability.names[e] for e in leading),
        by_size=np.vstack([stability.by_size[:-1], si])[:, leading],
        by_replicate=None if stability.by_replicate is None else stability.by_replicate[:, leading],
    )
