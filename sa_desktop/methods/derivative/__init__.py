"""Derivative measures: Sobol' and Kucherenko (2009)."""

from dataclasses import dataclass
from functools import partial

from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.estimators.chosen_points import evaluate
from sa_desktop.estimators.settings import DesignSettings
from sa_desktop.methods.contract import Method
from sa_desktop.methods.derivative import answers, estimator, views
from sa_desktop.views import as_json

STATISTICS = {
    "derivative": Statistic(
        "Derivative measure",
        "number",
        "The root mean square slope times the input's standard deviation, in the response's units.",
    ),
    "local": Statistic(
        "Local measure",
        "number",
        "The slope at the base point times the input's standard deviation, in the response's units.",
    ),
    "slope": Statistic(
        "Local slope", "number", "The change in the response for one unit of the input, at the base point."
    ),
}


@dataclass(frozen=True)
class Settings(DesignSettings):
    bases: int = setting(512, "Base points", "On the emulator: where slopes are taken.", 16, 65_536)
    step: float = setting(
        0.1, "Step", "On the emulator: the step, as a share of each input's distribution.", 0.001, 0.5
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(estimator.on_emulator, bases=settings.bases, step=settings.step)
    return evaluate(
        sample,
        ("derivative", "pairs", "oat"),
        estimator.on_design,
        on_emulator,
        estimator.KEYS,
        settings.source,
        seed,
        progress,
    )


METHOD = Method(
    title="Derivatives",
    summary="Mean and local slopes, scaled by each input's spread.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Sobol', I. M. and Kucherenko, S. (2009). Derivative based global sensitivity measures and their "
        "link with global sensitivity indices. Mathematics and Computers in Simulation 79, 3009–3017.",
    ),
    takes_weights=True,
    statistics=STATISTICS,
    traits=Traits(default_emulator=True),
    json=as_json.chosen_points,
    version=description.VERSION,
)
