"""Elementary effects: Morris (1991)."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.estimators import elementary
from sa_desktop.estimators.chosen import survey
from sa_desktop.estimators.settings import Surveyed
from sa_desktop.methods.contract import Method
from sa_desktop.views import morris as view


@dataclass(frozen=True)
class Settings(Surveyed):
    paths: int = setting(400, "Paths", "On the emulator: the number of paths.", 4, 10_000)
    levels: Literal["4", "6", "8"] = setting(
        "4", "Levels", "On the emulator: the number of values that each input takes."
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(elementary.on_emulator, paths=settings.paths, levels=int(settings.levels))
    return survey(
        sample,
        ("morris",),
        elementary.on_design,
        on_emulator,
        elementary.KEYS,
        settings.source,
        seed,
        progress,
    )


METHOD = Method(
    "Morris screening",
    "Mean absolute effect against spread: which inputs matter, and which act simply.",
    Settings,
    run,
    view.sections,
    view.definition,
    (
        "Morris, M. D. (1991). Factorial sampling plans for preliminary computational experiments. "
        "Technometrics 33, 161–174.",
        "Campolongo, F., Cariboni, J. and Saltelli, A. (2007). An effective screening design for "
        "sensitivity analysis of large models. Environmental Modelling & Software 22, 1509–1518.",
    ),
    takes_weights=True,
)
