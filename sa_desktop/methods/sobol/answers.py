"""Known answers of Sobol' indices."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.cases import SALIB_PROBLEM, Drawn
from sa_desktop.answers.trials import (
    EXACT,
    NORMAL_95,
    SMALL,
    Answer,
    Trial,
    margins,
    statistics,
)
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import Sobol

BLOCKS = 4096


def known_answers() -> Iterator[Trial]:
    from SALib.sample import sobol

    yield Trial(
        cases.ISHIGAMI, Sobol(2 * BLOCKS, pairs=True), lambda result: _indices(result, cases.ISHIGAMI)
    )
    yield Trial(cases.NORMAL, Sobol(BLOCKS, pairs=True), _intervals)
    yield Trial(cases.HILL, SMALL, _on_emulator)
    yield Trial(
        cases.ISHIGAMI, Drawn("SALib's design", lambda: sobol.sample(SALIB_PROBLEM, 256, seed=1)), _as_salib
    )


def _indices(result: Result, case: cases.Case) -> Iterator[Answer]:
    pairs = list(combinations(range(len(case.inputs)), 2))
    yield from statistics(result, 0.01, **case.indices)
    found = _in_order(result, result.findings.detail.particulars.indices)
    yield Answer("Pair indices", [found[pair] for pair in pairs], [case.terms[pair] for pair in pairs], 0.01)


def _intervals(result: Result) -> Iterator[Answer]:
    """The estimators' variances for a sum of normal inputs follow from Isserlis's theorem."""
    shares = cases.SHARES
    yield from statistics(result, 0, significant=shares > 0)
    yield from margins(result, "first", np.sqrt(2 * shares / BLOCKS), 0.05)
    yield from margins(result, "total", np.sqrt((3 * shares**2 - 2 * shares**3) / BLOCKS), 0.05)
    found, upper = _in_order(result, result.findings.detail.particulars.margins), np.triu_indices(3, 1)
    errors = 2 * np.sqrt(np.outer(shares, shares) / BLOCKS)
    yield Answer("Intervals of the pair indices", found[upper], NORMAL_95 * errors[upper], 0.05, "relative")


def _on_emulator(result: Result) -> Iterator[Answer]:
    yield from known.fit(result, 0.02)
    yield from _indices(result, cases.HILL)


def _as_salib(result: Result) -> Iterator[Answer]:
    from SALib.analyze import sobol

    theirs, upper = sobol.analyze(SALIB_PROBLEM, result.sample.y, num_resamples=2), np.triu_indices(3, 1)
    yield from statistics(result, EXACT, first=theirs["S1"], total=theirs["ST"])
    yield Answer(
        "Classic pair indices", result.findings.detail.particulars.classic[upper], theirs["S2"][upper], EXACT
    )


def _in_order(result: Result, pairs: Floats) -> Floats:
    places = [result.findings.detail.particulars.names.index(name) for name in result.sample.names]
    return pairs[np.ix_(places, places)]
