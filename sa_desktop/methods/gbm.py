"""Gradient-boosted trees (Friedman, 2001)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.trials import (
    SMALL,
    Trial,
    expecting,
)
from sa_desktop.blocks.document import Block, Equation, Paragraph
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.methods.contract import Method
from sa_desktop.views import as_json, definitions, emulated

MEDIAN = Notice(
    "median-fit",
    "Absolute loss fits the median of the response, so the indices and curves describe the median, not the "
    "mean.",
)


@dataclass(frozen=True)
class Settings:
    loss: Literal["squared", "absolute"] = setting(
        "squared",
        "Loss",
        "Squared error fits the mean. Absolute error fits the median, and resists outliers.",
    )
    trees: int = setting(600, "Most trees", "The number used is chosen on held-out realizations.", 10, 10_000)
    depth: int = setting(4, "Tree depth", "The most inputs that can interact in one tree.", 1, 8)
    rate: float = setting(
        0.07, "Learning rate", "The share of each tree that is kept. Smaller needs more trees.", 0.001, 1
    )
    leaf: int = setting(5, "Smallest leaf", "The fewest realizations at the end of a branch.", 1, 1000)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners
    from sa_desktop.emulators.indices import importance

    absolute = settings.loss == "absolute"
    learner = learners.boosting(settings.trees, settings.depth, settings.rate, settings.leaf, absolute)
    found = findings.explain(
        sample, [learner], seed, progress, relative_influence=importance.relative_influence
    )
    return replace(found, notices=(MEDIAN, *found.notices)) if absolute else found


def definition(result: Result) -> tuple[Block, ...]:
    left = "the sign of the errors" if result.settings["loss"] == "absolute" else "the errors"
    return (
        Paragraph(
            f"The emulator is a sum of small regression trees. Each tree h is fitted to {left} left by those "
            "before it, on a random half of the realizations, and is added after shrinking by the learning "
            f"rate ν. Trees are added until the {result.settings['loss']} error on held-out realizations "
            "stops falling.",
            "Emulator.",
        ),
        Equation("f(x) = f_0 + nu sum_(m=1)^M h_m (x)", "f(x) = f₀ + ν Σₘ hₘ(x)"),
        *definitions.indices(result),
        *description.procedure(),
    )


def known_answers() -> Iterator[Trial]:
    yield known.general(0.035)
    yield known.intervals_of_trees()
    yield Trial(cases.QUADRATIC, SMALL, lambda result: known.indices(result, cases.QUADRATIC, 0.01))
    shares = cases.QUADRATIC.indices["si"]  # with no interaction, gains are shares of the variance
    yield Trial(cases.QUADRATIC, SMALL, expecting(0.02, relative_influence=shares))


METHOD = Method(
    title="Boosted trees (GBM)",
    summary="The method that reviewers know from Neptune's reports: many small trees, fitted in sequence.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    known_answers=known_answers,
    definition=definition,
    references=(description.BOOSTING, description.NEPTUNE, *description.COMMON),
    takes_weights=True,
    json=as_json.emulated,
    version=description.VERSION,
)
