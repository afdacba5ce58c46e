"""Regression on ranks: Iman and Conover (1979)."""

from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.regression import regress
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.methods.contract import Method
from sa_desktop.views import regression as view


def run(sample: Sample, settings: RegressionSettings, seed: int, progress: Progress) -> Findings:
    return regress(sample, True, settings, progress)


METHOD = Method(
    title="Rank regression",
    summary="SRRC and PRCC, for responses that rise or fall steadily with each input.",
    settings=RegressionSettings,
    run=run,
    sections=view.sections,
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
