"""Linear regression: Draper and Smith (1998)."""

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.settings import RegressionSettings
from sa_desktop.methods.contract import Method
from sa_desktop.views import regression as view


def run(sample: Sample, settings: RegressionSettings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.estimators.regression import regress

    return regress(sample, False, settings, progress)


METHOD = Method(
    "Linear regression",
    "Coefficients, SRC and partial correlations, for responses that follow straight lines.",
    RegressionSettings,
    run,
    view.sections,
    view.definition,
    (*view.REFERENCES, view.HOLM),
    takes_weights=True,
)
