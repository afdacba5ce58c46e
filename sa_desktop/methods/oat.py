"""One at a time, as a tornado chart: Eschenbach (1992)."""

from dataclasses import dataclass
from functools import partial

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.estimators import swings
from sa_desktop.estimators.chosen import survey
from sa_desktop.estimators.settings import Surveyed
from sa_desktop.methods.contract import Method
from sa_desktop.views import tornado as view


@dataclass(frozen=True)
class Settings(Surveyed):
    tail: float = setting(
        5.0, "Low percentile", "On the emulator: each input's low; its high is as far from the top.", 0.1, 49
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(swings.on_emulator, tail=settings.tail / 100)
    return survey(
        sample, ("oat", "pairs"), swings.on_design, on_emulator, swings.KEYS, settings.source, seed, progress
    )


METHOD = Method(
    "One at a time",
    "A tornado chart of each input's low and high, from one base point.",
    Settings,
    run,
    view.sections,
    view.definition,
    (
        "Eschenbach, T. G. (1992). Spiderplots versus tornado diagrams for sensitivity analysis. "
        "Interfaces 22(6), 40–46.",
    ),
    takes_weights=True,
)
