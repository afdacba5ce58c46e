"""Stepwise regression, as in the WIPP performance assessments: Helton et al. (2006)."""

from dataclasses import dataclass

from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.methods.contract import Method
from sa_desktop.methods.stepwise import answers, estimator, views
from sa_desktop.views import regression

STATISTICS = {
    "step": Statistic(
        "Step", "count", "The step at which the input entered the model.", zero_if_unused=False
    ),
    "cumulative_r2": Statistic(
        "Cumulative R²", "index", "The R² of the fitted realizations after this step.", zero_if_unused=False
    ),
}


@dataclass(frozen=True)
class Settings:
    ranks: bool = setting(True, "Use ranks", "Ranks follow any steady rise or fall, and resist outliers.")
    entry: float = setting(0.05, "Level to enter", "An input enters if its p value is under this.", 1e-6, 0.5)
    exit: float = setting(
        0.1, "Level to leave", "An input leaves if its p value rises above this.", 1e-6, 0.5
    )
    allow_for_inputs: bool = setting(
        True,
        "Allow for the number of inputs",
        "Divides both levels by that number, which limits false entries.",
    )
    most_inputs: int = setting(60, "Most inputs", "The selection stops when it has this many.", 1, 500)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    if settings.exit < settings.entry:
        raise Refusal(
            "bad-setting",
            f"With a level of {settings.entry:g} to enter and {settings.exit:g} to leave, an input could "
            "enter and leave for ever.",
            "Make the level to leave at least as high as the level to enter.",
        )
    tests = len(sample.inputs) if settings.allow_for_inputs else 1
    return estimator.stepwise(
        sample,
        settings.ranks,
        settings.entry / tests,
        settings.exit / tests,
        settings.most_inputs,
        seed,
        progress,
    )


METHOD = Method(
    title="Stepwise regression",
    summary="The step, SRRC and cumulative R² table; works with more inputs than realizations.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=regression.REFERENCES,
    statistics=regression.STATISTICS | STATISTICS,
    traits=Traits(linear=True),
    json=views.json,
)
