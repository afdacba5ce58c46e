"""Known answers of the one-at-a-time method."""

from collections.abc import Iterator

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
from sa_desktop.designs.plans import OneAtATime

KNOWN = {  # of the quadratic, from the medians to the 5th and 95th percentiles
    "swing": (1.8, 2.7),
    "change_at_low": (-0.9, 0.7425),
    "change_at_high": (0.9, -1.9575),
    "input_at_low": (0.05, 0.05),
    "input_at_high": (0.95, 0.95),
}


def known_answers() -> Iterator[Trial]:
    yield Trial(cases.QUADRATIC, OneAtATime(), lambda result: _tornado(result, EXACT))
    yield Trial(cases.NORMAL, OneAtATime(), expecting(0, significant=cases.SHARES > 0))
    yield Trial(cases.QUADRATIC, SMALL, _on_emulator)


def _tornado(result: Result, tolerance: float) -> Iterator[Answer]:
    yield from statistics(result, tolerance, **KNOWN)
    yield Answer("Base value", result.findings.detail.particulars.base, 0.25, tolerance)


def _on_emulator(result: Result) -> Iterator[Answer]:
    yield from known.fit(result, 0.02)
    yield from _tornado(result, 0.02)
