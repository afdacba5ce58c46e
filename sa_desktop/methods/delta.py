"""The moment-independent measure of Borgonovo (2007)."""

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.estimators.settings import Tested
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals as view


def run(sample: Sample, settings: Tested, seed: int, progress: Progress) -> Findings:
    from sa_desktop.estimators.conditional import delta

    return delta(sample, settings.level, seed, progress)


METHOD = Method(
    "Delta",
    "How far each input shifts the response's whole density, whatever its scale.",
    Tested,
    run,
    view.sections,
    view.delta_definition,
    (
        "Borgonovo, E. (2007). A new uncertainty importance measure. Reliability Engineering & System "
        "Safety 92, 771–784.",
        "Plischke, E., Borgonovo, E. and Smith, C. L. (2013). Global sensitivity measures from given data. "
        "European Journal of Operational Research 226, 536–550.",
    ),
)
