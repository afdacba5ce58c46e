"""Extended FAST: Saltelli, Tarantola and Chan (1999)."""

from dataclasses import dataclass
from functools import partial

from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.estimators.chosen_points import evaluate
from sa_desktop.estimators.settings import DesignSettings
from sa_desktop.methods.contract import Method
from sa_desktop.methods.fast import answers, estimator, views
from sa_desktop.views import as_json


@dataclass(frozen=True)
class Settings(DesignSettings):
    curves: int = setting(4, "Curves", "On the emulator: the search curves averaged for each input.", 1, 64)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(estimator.on_emulator, curves=settings.curves)
    return evaluate(
        sample, ("fast",), estimator.on_design, on_emulator, estimator.KEYS, settings.source, seed, progress
    )


METHOD = Method(
    title="FAST",
    summary="First-order and total indices from the spectrum along search curves.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Saltelli, A., Tarantola, S. and Chan, K. P.-S. (1999). A quantitative model-independent method "
        "for global sensitivity analysis of model output. Technometrics 41, 39–56.",
    ),
    takes_weights=True,
    traits=Traits(default_emulator=True),
    json=as_json.chosen_points,
    version=description.VERSION,
)
