"""Sobol' indices from swapped samples: Saltelli et al. (2010)."""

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
from sa_desktop.methods.sobol import answers, estimator, views


@dataclass(frozen=True)
class Settings(DesignSettings):
    blocks: int = setting(
        4096, "Blocks", "On the emulator: the number of blocks. A power of two is best.", 64, 65_536
    )
    pairs: bool = setting(True, "Pair interactions", "On the emulator: also finds the index of each pair.")


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    on_emulator = partial(estimator.on_emulator, blocks=settings.blocks, pairs=settings.pairs)
    return evaluate(
        sample, ("sobol",), estimator.on_design, on_emulator, estimator.KEYS, settings.source, seed, progress
    )


METHOD = Method(
    title="Sobol indices",
    summary="First-order, total and pair indices, by swapping inputs between two samples.",
    settings=Settings,
    run=run,
    sections=views.sections,
    known_answers=answers.known_answers,
    definition=views.definition,
    references=(
        "Saltelli, A. (2002). Making best use of model evaluations to compute sensitivity indices. "
        "Computer Physics Communications 145, 280–297.",
        "Saltelli, A., Annoni, P., Azzini, I., Campolongo, F., Ratto, M. and Tarantola, S. (2010). "
        "Variance based sensitivity analysis of model output. Design and estimator for the total sensitivity "
        "index. Computer Physics Communications 181, 259–270.",
    ),
    takes_weights=True,
    traits=Traits(default_emulator=True),
    json=views.json,
    version=description.VERSION,
)
