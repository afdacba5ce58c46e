"""Mutual information: Cover and Thomas (2006)."""

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.settings import Tested
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals as view


def run(sample: Sample, settings: Tested, seed: int, progress: Progress) -> Findings:
    from sa_desktop.estimators.conditional import mutual_information

    return mutual_information(sample, settings.level, seed, progress)


METHOD = Method(
    "Mutual information",
    "Any kind of dependence of the response on each input, with a noise floor.",
    Tested,
    run,
    view.sections,
    view.information_definition,
    (
        "Cover, T. M. and Thomas, J. A. (2006). Elements of Information Theory, 2nd edition. Wiley.",
        "Grassberger, P. (2003). Entropy estimates from insufficient samplings. arXiv:physics/0307138.",
    ),
)
