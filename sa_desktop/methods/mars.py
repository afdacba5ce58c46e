"""Multivariate adaptive regression splines (Friedman, 1991)."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.trials import (
    SMALL,
    Trial,
    expecting,
)
from sa_desktop.blocks.document import Block, Equation, Paragraph
from sa_desktop.core.catalogue import Statistic
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.methods.contract import Method
from sa_desktop.views import as_json, definitions, emulated

STATISTICS = {
    "loss_of_fit": Statistic(
        "Loss of fit",
        "index",
        "The fall in R² when all the input's terms are taken out of the MARS emulator.",
    ),
}


@dataclass(frozen=True)
class Settings:
    terms: int = setting(120, "Most terms", "The search stops sooner if no term improves the fit.", 3, 500)
    order: int = setting(4, "Most inputs in a term", "1 allows no interactions, 2 allows pairs.", 1, 6)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners
    from sa_desktop.emulators.indices import importance

    return findings.explain(
        sample, [learners.hinges(**asdict(settings))], seed, progress, loss_of_fit=importance.loss_of_fit
    )


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "The emulator is a sum of products of lines, hinges and steps. A hinge is zero on one side of "
            "its knot t and straight on the other, so it follows a threshold or a cap exactly. Terms are "
            "added greedily and pruned, and the knots are then moved to fit. An input's loss of fit is the "
            "fall in R² when all its terms are removed and the others are fitted again.",
            "Emulator.",
        ),
        Equation(
            "f(x) = sum_m c_m product_i max(0, plus.minus (x_i - t_(m i)))",
            "f(x) = Σₘ cₘ Πᵢ max(0, ±(xᵢ − tₘᵢ))",
        ),
        *definitions.indices(result),
        *description.procedure(),
    )


def known_answers() -> Iterator[Trial]:
    yield known.general(0.002, expecting(0.04, loss_of_fit=cases.INTERACTION.indices["total"]))
    yield known.intervals()
    yield Trial(cases.HILL, SMALL, expecting(0.01, **cases.HILL.indices))


METHOD = Method(
    title="Regression splines (MARS)",
    summary="Straight pieces joined at knots: good at thresholds, caps and kinks.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    known_answers=known_answers,
    definition=definition,
    references=(description.MARS, description.NEPTUNE, *description.COMMON),
    takes_weights=True,
    statistics=STATISTICS,
    json=as_json.emulated,
    version=description.VERSION,
)
