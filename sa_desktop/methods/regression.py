"""Linear regression: Draper and Smith (1998)."""

from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.regression import regress
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.methods.contract import Method
from sa_desktop.views import regression as view


def run(sample: Sample, settings: RegressionSettings, seed: int, progress: Progress) -> Findings:
    return regress(sample, False, settings, progress)


METHOD = Method(
    title="Linear regression",
    summary="Coefficients, SRC and partial correlations, for responses that follow straight lines.",
    settings=RegressionSettings,
    run=run,
    sections=view.sections,
    definition=view.definition,
    references=(*view.REFERENCES, view.HOLM),
    takes_weights=True,
    statistics=view.STATISTICS,
    traits=Traits(linear=True),
    json=view.json,
)
