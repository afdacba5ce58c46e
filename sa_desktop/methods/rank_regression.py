"""Regression on ranks: Iman and Conover (1979)."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases, linear
from sa_desktop.answers.trials import (
    LARGE,
    SMALL,
    Trial,
    expecting,
)
from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.estimators.regression import regress
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.methods.contract import Method
from sa_desktop.views import regression as view


def run(sample: Sample, settings: RegressionSettings, seed: int, progress: Progress) -> Findings:
    return regress(sample, True, settings, progress)


def known_answers() -> Iterator[Trial]:
    spearman = 6 / np.pi * np.arcsin(cases.CORRELATIONS / 2)
    yield Trial(cases.NOISY, LatinHypercube(100), linear.everything)
    yield Trial(cases.NOISY, SMALL, expecting(0, significant=cases.SHARES > 0))
    yield Trial(cases.ZEROS, SMALL, linear.coefficients)
    yield Trial(cases.DECADES, LARGE, expecting(0.03, srrc=spearman, spearman=spearman))


METHOD = Method(
    title="Rank regression",
    summary="SRRC and PRCC, for responses that rise or fall steadily with each input.",
    settings=RegressionSettings,
    run=run,
    sections=view.sections,
    known_answers=known_answers,
    definition=view.definition,
    references=(
        *view.REFERENCES,
        view.HOLM,
        "Iman, R. L. and Conover, W. J. (1979). The use of the rank transform in regression. "
        "Technometrics 21, 499–509.",
    ),
    takes_weights=True,
    statistics=view.STATISTICS,
    traits=Traits(linear=True),
    json=view.json,
)
