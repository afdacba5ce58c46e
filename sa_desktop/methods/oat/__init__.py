"""One at a time, as a tornado chart: Eschenbach (1992)."""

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
from sa_desktop.methods.oat import answers, estimator, views
from sa_desktop.views import as_json

STATISTICS = {
    "swing": Statistic(
        "Swing", "number", "The range that the response covers as this input alone goes from low to high."
    ),
    "input_at_low": Statistic("Low value", "number", "The input's low value.", zero_if_unused=False),
    "input_at_high": Statistic("High value", "number", "The input's high value.", zero_if_unused=False),
    "change_at_low": Statistic(
        "Change at low",
        "number",
        "The response at the input's low value, less the response at the base point.",
    ),
    "change_at_high": Statistic(
        "Change at high",
        "number",
        "The response at the input's high value, less the response at the base point.",
    ),
}


@dataclass(frozen=True)
class Settings(DesignSettings):
    tail: float = setting(
        5.0, "Low percentile", "On the emulator: each input's low; its high is as far from the top.", 0.1, 49
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(estimator.on_emulator, tail=settings.tail / 100)
    return evaluate(
        sample,
        ("oat", "pairs"),
        estimator.on_design,
        on_emulator,
        estimator.KEYS,
        settings.source,
        seed,
        progress,
    )


METHOD = Method(
    title="One at a time",
    summary="A tornado chart of each input's low and high, from one base point.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Eschenbach, T. G. (1992). Spiderplots versus tornado diagrams for sensitivity analysis. "
        "Interfaces 22(6), 40–46.",
    ),
    takes_weights=True,
    statistics=STATISTICS,
    traits=Traits(default_emulator=True, local=True),
    json=as_json.chosen_points,
    version=description.VERSION,
)
