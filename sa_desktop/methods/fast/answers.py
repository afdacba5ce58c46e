"""Known answers of FAST."""

import warnings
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
    statistics,
)
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import Fast


def known_answers() -> Iterator[Trial]:
    from SALib.sample import fast_sampler

    yield Trial(cases.ISHIGAMI, Fast(2049), expecting(0.015, **cases.ISHIGAMI.indices))
    yield Trial(cases.INTERACTION, Fast(2049), _on_design)
    yield Trial(cases.HILL, SMALL, _on_emulator)
    yield Trial(
        cases.ISHIGAMI,
        Drawn("SALib's design", lambda: fast_sampler.sample(SALIB_PROBLEM, 257, seed=1)),
        _as_salib,
    )


def _on_design(result: Result) -> Iterator[Answer]:
    """x1's curve is a triangular wave, which has 96/π⁴ of its variance at the fundamental frequency."""
    spectra, indices = result.findings.detail.particulars, cases.INTERACTION.indices
    yield from statistics(result, 0.01, **indices, significant=indices["total"] > EXACT)
    peak = spectra.shares[spectra.names.index("x1"), spectra.frequency - 1]
    yield Answer("Peak of the spectrum", peak, 96 / np.pi**4 * indices["first"][0], 0.01)


def _on_emulator(result: Result) -> Iterator[Answer]:
    yield from known.fit(result, 0.02)
    yield from statistics(result, 0.015, **cases.HILL.indices)


def _as_salib(result: Result) -> Iterator[Answer]:
    from SALib.analyze import fast

    with warnings.catch_warnings(action="ignore"):  # about its confidence intervals, which are not used
        theirs = fast.analyze(SALIB_PROBLEM, result.sample.y, num_resamples=2)
    yield from statistics(result, EXACT, first=theirs["S1"], total=theirs["ST"])
