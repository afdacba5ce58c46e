"""Linear regression: Draper and Smith (1998)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sa_desktop.answers import cases, linear
from sa_desktop.answers.trials import (
    EXACT,
    LARGE,
    SMALL,
    Answer,
    Trial,
    expecting,
    statistics,
)
from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.estimators.regression import regress
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.methods.contract import Method
from sa_desktop.views import regression as view


def run(sample: Sample, settings: RegressionSettings, seed: int, progress: Progress) -> Findings:
    return regress(sample, False, settings, progress)


def known_answers() -> Iterator[Trial]:
    yield Trial(cases.NOISY, LatinHypercube(100), linear.everything)
    yield Trial(cases.NOISY, SMALL, expecting(0, significant=cases.SHARES > 0))
    yield Trial(cases.ZEROS, SMALL, linear.coefficients, scale="log", floor=1.0)
    yield Trial(
        replace(
            cases.WEIGHTED,
            title="Weighted cube",
            description="The cube of the weighted normal sum.",
            function=lambda *x: (cases.CORRELATIONS @ x) ** 3,
        ),
        SMALL,
        linear.coefficients,
    )
    yield Trial(cases.NORMAL, LARGE, expecting(0.04, src=cases.CORRELATIONS, pearson=cases.CORRELATIONS))
    yield Trial(cases.QUADRATIC, SMALL, expecting(EXACT, coefficient=(2, 0)), {"squares": True})
    yield Trial(cases.QUADRATIC, LARGE, expecting(0.02, src=np.array([2, -3]) / np.sqrt(12 * 17 / 15)))
    yield Trial(cases.REPEATED, LatinHypercube(100), _as_if_once)


def _as_if_once(result: Result) -> Iterator[Answer]:
    """Repeating every run adds no evidence."""
    once = linear.Textbook.of(replace(result.sample, rows=result.sample.rows[:100]), ranks=False)
    yield from statistics(result, EXACT, standard_error=once.errors[1:], p=once.p[1:])
    yield Answer("r2", result.r2 or 0, once.held_out_r2, EXACT)


METHOD = Method(
    title="Linear regression",
    summary="Coefficients, SRC and partial correlations, for responses that follow straight lines.",
    settings=RegressionSettings,
    run=run,
    sections=view.sections,
    known_answers=known_answers,
    definition=view.definition,
    references=(*view.REFERENCES, view.HOLM),
    takes_weights=True,
    statistics=view.STATISTICS,
    traits=Traits(linear=True),
    json=view.json,
)
