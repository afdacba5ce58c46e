"""Extended FAST: Saltelli, Tarantola and Chan (1999)."""

from dataclasses import dataclass
from functools import partial

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.estimators import fourier
from sa_desktop.estimators.chosen import survey
from sa_desktop.estimators.settings import Surveyed
from sa_desktop.methods.contract import Method
from sa_desktop.views import fast as view


@dataclass(frozen=True)
class Settings(Surveyed):
    curves: int = setting(4, "Curves", "On the emulator: the search curves averaged for each input.", 1, 64)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(fourier.on_emulator, curves=settings.curves)
    return survey(
        sample, ("fast",), fourier.on_design, on_emulator, fourier.KEYS, settings.source, seed, progress
    )


METHOD = Method(
    "FAST",
    "First-order and total indices from the spectrum along search curves.",
    Settings,
    run,
    view.sections,
    view.definition,
    (
        "Saltelli, A., Tarantola, S. and Chan, K. P.-S. (1999). A quantitative model-independent method "
        "for global sensitivity analysis of model output. Technometrics 41, 39–56.",
    ),
    takes_weights=True,
)
