"""The default: several kinds of emulator, stacked by their held-out error (Breiman, 1996)."""

from dataclasses import dataclass

from sa_desktop.blocks.document import Block
from sa_desktop.core.catalogue import Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.emulators import description
from sa_desktop.methods.auto import answers
from sa_desktop.methods.contract import Method
from sa_desktop.views import as_json, definitions, emulated


@dataclass(frozen=True)
class Settings:
    """Everything is chosen on held-out realizations."""


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners

    return findings.explain(sample, learners.BLEND, seed, progress)


def definition(result: Result) -> tuple[Block, ...]:
    return (
        *description.blend(),
        *definitions.indices(result),
        *description.procedure(),
    )


METHOD = Method(
    title="Automatic (blended emulators)",
    summary="The most accurate choice: tries several kinds of emulator and blends those that predict best.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    known_answers=answers.known_answers,
    definition=definition,
    references=description.BLEND_REFERENCES,
    takes_weights=True,
    traits=Traits(default_emulator=True),
    json=as_json.emulated,
    version=description.VERSION,
)
