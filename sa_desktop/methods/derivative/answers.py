"""Known answers of the derivative measures."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.trials import (
    EXACT,
    SMALL,
    Answer,
    Trial,
    expecting,
    statistics,
)
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import Derivative

DGSM = (2 / np.sqrt(12), 1)  # of the quadratic


def known_answers() -> Iterator[Trial]:
    yield Trial(cases.QUADRATIC, Derivative(128), expecting(0.03, derivative=DGSM))
    yield Trial(
        cases.NORMAL, Derivative(16), expecting(EXACT, slope=cases.CORRELATIONS, significant=cases.SHARES > 0)
    )
    yield Trial(cases.QUADRATIC, SMALL, _on_emulator)


def _on_emulator(result: Result) -> Iterator[Answer]:
    yield from known.fit(result, 0.02)
    yield from statistics(result, 0.03, derivative=DGSM, local=np.array([2, -3]) / np.sqrt(12))
    yield from statistics(result, 0.05, slope=(2, -3))
