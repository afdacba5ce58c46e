"""Elementary effects: Morris (1991)."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.estimators.chosen_points import evaluate
from sa_desktop.estimators.settings import DesignSettings
from sa_desktop.methods.contract import Method
from sa_desktop.methods.morris import answers, estimator, views
from sa_desktop.views import as_json

STATISTICS = {
    "mu_star": Statistic(
        "μ*",
        "number",
        "The mean absolute elementary effect: the input's overall influence, in the response's units.",
    ),
    "mu": Statistic(
        "μ",
        "number",
        "The mean elementary effect. Its sign is the direction; effects of opposite signs cancel.",
    ),
    "sigma": Statistic(
        "σ",
        "number",
        "The spread of the elementary effects: large where the effect is curved or depends on other inputs.",
    ),
}


@dataclass(frozen=True)
class Settings(DesignSettings):
    paths: int = setting(400, "Paths", "On the emulator: the number of paths.", 4, 10_000)
    levels: Literal["4", "6", "8"] = setting(
        "4", "Levels", "On the emulator: the number of values that each input takes."
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(estimator.on_emulator, paths=settings.paths, levels=int(settings.levels))
    return evaluate(
        sample,
        ("morris",),
        estimator.on_design,
        on_emulator,
        estimator.KEYS,
        settings.source,
        seed,
        progress,
    )


METHOD = Method(
    title="Morris screening",
    summary="Mean absolute effect against spread: which inputs matter, and which act linearly.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Morris, M. D. (1991). Factorial sampling plans for preliminary computational experiments. "
        "Technometrics 33, 161–174.",
        "Campolongo, F., Cariboni, J. and Saltelli, A. (2007). An effective screening design for "
        "sensitivity analysis of large models. Environmental Modelling & Software 22, 1509–1518.",
    ),
    takes_weights=True,
    statistics=STATISTICS,
    traits=Traits(default_emulator=True),
    json=as_json.chosen_points,
    version=description.VERSION,
)
