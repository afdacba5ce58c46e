"""Derivative measures: Sobol' and Kucherenko (2009)."""

from dataclasses import dataclass
from functools import partial

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.estimators import slopes
from sa_desktop.estimators.chosen import survey
from sa_desktop.estimators.settings import Surveyed
from sa_desktop.methods.contract import Method
from sa_desktop.views import derivative as view


@dataclass(frozen=True)
class Settings(Surveyed):
    bases: int = setting(512, "Base points", "On the emulator: where slopes are taken.", 16, 65_536)
    step: float = setting(
        0.1, "Step", "On the emulator: the step, as a share of each input's distribution.", 0.001, 0.5
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(slopes.on_emulator, bases=settings.bases, step=settings.step)
    return survey(
        sample,
        ("derivative", "pairs", "oat"),
        slopes.on_design,
        on_emulator,
        slopes.KEYS,
        settings.source,
        seed,
        progress,
    )


METHOD = Method(
    "Derivatives",
    "Mean and local slopes, scaled by each input's spread.",
    Settings,
    run,
    view.sections,
    view.definition,
    (
        "Sobol', I. M. and Kucherenko, S. (2009). Derivative based global sensitivity measures and their "
        "link with global sensitivity indices. Mathematics and Computers in Simulation 79, 3009–3017.",
    ),
    takes_weights=True,
)
