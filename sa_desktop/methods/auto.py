"""The default: several kinds of emulator, blended by their held-out error."""

from dataclasses import dataclass

from sa_desktop.blocks.document import Block, Equation, Paragraph
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.emulators import description
from sa_desktop.methods.contract import Method
from sa_desktop.views import definitions, emulated


@dataclass(frozen=True)
class Settings:
    """Everything is chosen on held-out realizations."""


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners

    return findings.explain(sample, learners.BLEND, seed, progress)


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Six kinds of emulator are tried: a sparse polynomial chaos expansion, regression splines "
            "(MARS), a product of one-input curves, a Gaussian process, a small neural network and boosted "
            "trees. The network's errors are searched for weak inputs that the screening missed. An "
            "emulator that falls far behind is left after an early fold, and its R² is for the folds that "
            "it ran. The others are blended with the weights w, none negative and summing to one, that give "
            "the least held-out error. The process and the network fit a long-tailed response through "
            "asinh, and an exceedance through the response beneath it, and are transformed back.",
            "Emulator.",
        ),
        Equation("f(x) = sum_m w_m f_m (x)", "f(x) = Σₘ wₘ fₘ(x)"),
        *definitions.indices(result),
        *description.procedure(),
    )


METHOD = Method(
    title="Automatic (blended emulators)",
    summary="The most accurate choice: tries six kinds of emulator and blends those that predict best.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    definition=definition,
    references=(
        description.STACKING,
        description.SPARSE_CHAOS,
        description.MARS,
        description.PROCESSES,
        description.BOOSTING,
        *description.COMMON,
    ),
    takes_weights=True,
)
