"""Known answers of Morris's method."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.cases import SALIB_PROBLEM, Drawn
from sa_desktop.answers.trials import (
    EXACT,
    SMALL,
    Answer,
    Trial,
    expecting,
    margins,
    statistics,
)
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import Morris

PATHS = 20
EFFECTS = {"mu": (2, -3), "mu_star": (2, 3)}  # of the quadratic, in which half of x2's are −2 and half −4


def known_answers() -> Iterator[Trial]:
    from SALib.sample import morris

    yield Trial(cases.QUADRATIC, Morris(PATHS), _on_design)
    yield Trial(cases.NORMAL, Morris(PATHS), expecting(0, significant=cases.SHARES > 0))
    yield Trial(cases.QUADRATIC, SMALL, _on_emulator)
    yield Trial(
        cases.ISHIGAMI,
        Drawn("SALib's design", lambda: morris.sample(SALIB_PROBLEM, PATHS, seed=1)),
        _as_salib,
    )


def _on_design(result: Result) -> Iterator[Answer]:
    sigma = np.array([0, np.sqrt(PATHS / (PATHS - 1))])
    yield from statistics(result, EXACT, **EFFECTS, sigma=sigma)
    yield from margins(result, "mu_star", sigma / np.sqrt(PATHS), 1e-3)


def _on_emulator(result: Result) -> Iterator[Answer]:
    yield from known.fit(result, 0.02)
    yield from statistics(result, 0.05, **EFFECTS, sigma=(0, 1))


def _as_salib(result: Result) -> Iterator[Answer]:
    from SALib.analyze import morris

    theirs = morris.analyze(SALIB_PROBLEM, result.sample.matrix(), result.sample.y)
    yield from statistics(result, EXACT, **{key: np.array(theirs[key]) for key in ("mu_star", "mu", "sigma")})
