"""PAWN from a given sample: Pianosi and Wagener (2018)."""

from dataclasses import dataclass
from typing import Literal

from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.estimators.settings import Tested
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals as view


@dataclass(frozen=True)
class Settings(Tested):
    slices: int = setting(
        10, "Slices", "The parts into which each input is cut; fewer if the runs are few.", 2, 50
    )
    summary: Literal["median", "mean", "maximum"] = setting(
        "median", "Summary", "The maximum also finds an input that matters in one slice only."
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.estimators.conditional import pawn

    return pawn(sample, settings.slices, settings.summary, settings.level, seed, progress)


METHOD = Method(
    "PAWN",
    "How far each input shifts the response's cumulative distribution.",
    Settings,
    run,
    view.sections,
    view.pawn_definition,
    (
        "Pianosi, F. and Wagener, T. (2018). Distribution-based sensitivity analysis from a generic "
        "input-output sample. Environmental Modelling & Software 108, 197–207.",
    ),
)
