"""Random forest (Breiman, 2001)."""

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
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.emulators import description
from sa_desktop.methods.contract import Method
from sa_desktop.views import as_json, definitions, emulated


@dataclass(frozen=True)
class Settings:
    trees: int = setting(80, "Trees", "More trees give smoother curves, and take longer.", 10, 2000)
    leaf: int = setting(2, "Smallest leaf", "The fewest realizations at the end of a branch.", 1, 1000)
    share: float = setting(
        0.6,
        "Share of inputs tried",
        "The share of the screened inputs that each split chooses from.",
        0.05,
        1,
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners
    from sa_desktop.emulators.indices import importance

    return findings.explain(
        sample,
        [learners.forest(**asdict(settings))],
        seed,
        progress,
        relative_influence=importance.relative_influence,
    )


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "The emulator is the average of B deep regression trees. Each tree h is grown on realizations "
            "drawn with replacement, and each of its splits is the best among a random share of the inputs. "
            "Averaging flattens weak effects, so a forest tends to overstate the leading inputs.",
            "Emulator.",
        ),
        Equation("f(x) = 1/B sum_(b=1)^B h_b (x)", "f(x) = (1/B) Σ h(x)"),
        *definitions.indices(result),
        *description.procedure(),
    )


def known_answers() -> Iterator[Trial]:
    yield known.general(0.12)  # averaging flattens the interaction
    yield known.intervals_of_trees()
    yield Trial(cases.QUADRATIC, SMALL, lambda result: known.indices(result, cases.QUADRATIC, 0.025))
    shares = cases.QUADRATIC.indices["si"]  # with no interaction, gains are shares of the variance
    yield Trial(cases.QUADRATIC, SMALL, expecting(0.03, relative_influence=shares))


METHOD = Method(
    title="Random forest",
    summary="The average of many deep trees: a robust cross-check for responses with jumps.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    known_answers=known_answers,
    definition=definition,
    references=("Breiman, L. (2001). Random forests. Machine Learning 45, 5–32.", *description.COMMON),
    takes_weights=True,
    json=as_json.emulated,
    version=description.VERSION,
)
