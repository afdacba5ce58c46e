"""Known answers of stepwise regression."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.linear import Textbook, keys
from sa_desktop.answers.trials import (
    EXACT,
    Answer,
    Trial,
    column,
    expecting,
    statistics,
)
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.methods.stepwise.estimator import StepwiseFit


def known_answers() -> Iterator[Trial]:
    sparse = np.pad(cases.CORRELATIONS, (0, 196))
    yield Trial(cases.WIDE, LatinHypercube(100), expecting(0, significant=sparse != 0))
    yield Trial(
        cases.WIDE, LatinHypercube(100), expecting(EXACT, step=[1, 2, 3, *[np.nan] * 197]), {"ranks": False}
    )
    for ranks in (True, False):
        yield Trial(cases.NOISY, LatinHypercube(1000), _steps, {"ranks": ranks})


def _steps(result: Result) -> Iterator[Answer]:
    """x1, x2 and x3 enter in turn, and x4 stays out."""
    fit: StepwiseFit = result.findings.detail
    ranks = bool(result.settings["ranks"])
    every = Textbook.of(result.sample, ranks)
    steps = [every.on(list(range(count))) for count in (1, 2, 3)]
    final, r2 = steps[-1], [step.r2 for step in steps]
    src = np.append(final.src, 0)
    known = dict(
        zip(
            keys(ranks),
            (src, src**2, np.append(final.partial, every.partial[-1]), every.correlations),
            strict=True,
        )
    )
    yield from statistics(result, EXACT, **known, cumulative_r2=[*r2, np.nan])
    yield Answer("p", column(result, "p"), [*final.p[1:], every.p[-1]], 1e-6, "relative")
    yield Answer(
        "Each step's R² and p", [fit.r2, fit.p], [r2, [step.p[-1] for step in steps]], 1e-6, "relative"
    )
    yield Answer("Levels to enter and leave", [fit.entry, fit.exit], [0.05 / 4, 0.1 / 4], EXACT)
    yield Answer("r2", result.r2 or 0, final.held_out_r2, 0.005)  # ten folds against leaving out one
    yield Answer(
        "R² of the held-out predictions",
        1 - np.mean((every.y - fit.predicted) ** 2) / every.y.var(),
        result.r2 or 0,
        EXACT,
    )
    assert fit.stability is not None and fit.stability.by_replicate is not None
    halves = [
        Textbook.of(replace(result.sample, rows=result.sample.rows[k::2]), ranks).on([0, 1, 2]).src ** 2
        for k in (0, 1)
    ]
    yield Answer("Index of each replicate", fit.stability.by_replicate, halves, 0.005)
    yield Answer("Index from half of the runs", fit.stability.by_size[-2], final.src**2, 0.07)
