"""Sparse polynomial chaos expansion (Blatman and Sudret, 2010).

Terms are chosen by greedy forward selection (orthogonal least squares), and the expansion is truncated
where its leave-one-out error is least. The polynomials are orthonormal on the sampled values.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.trials import (
    SMALL,
    Answer,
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
    terms: int = setting(250, "Most terms", "The search stops sooner if no term improves the fit.", 2, 1000)
    degree: int = setting(14, "Highest degree", "Of the polynomial in any one input.", 1, 14)
    order: int = setting(5, "Most inputs in a term", "1 allows no interactions, 2 allows pairs.", 1, 8)


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    from sa_desktop.emulators import findings
    from sa_desktop.emulators.fitting import learners

    return findings.explain(sample, [learners.expansion(**asdict(settings))], seed, progress)


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "The emulator is a sum of products of polynomials ψ, each orthonormal on its own input's "
            "sampled values (or their logarithms, for a skewed input). These are Legendre polynomials for a "
            "uniform input and Hermite polynomials for a normal one. The square of a coefficient c is then "
            "its term's variance. Terms are added greedily, and the sum is cut where its leave-one-out "
            "error is least.",
            "Emulator.",
        ),
        Equation("f(x) = sum_alpha c_alpha product_i psi_(alpha_i) (x_i)", "f(x) = Σ c Πᵢ ψ(xᵢ)"),
        *definitions.indices(result),
        *description.procedure(),
    )


def known_answers() -> Iterator[Trial]:
    yield known.general(0.002, _terms)
    yield known.intervals()
    yield Trial(cases.QUADRATIC, SMALL, expecting(0.001, **cases.QUADRATIC.indices))
    yield Trial(cases.HILL, SMALL, expecting(0.006, **cases.HILL.indices))


def _terms(result: Result) -> Iterator[Answer]:
    terms, found = result.findings.detail.terms, dict.fromkeys(cases.INTERACTION.terms, 0.0)
    for inputs, degrees, share in zip(terms.inputs, terms.degrees, terms.shares, strict=True):
        found[tuple(sorted(inputs[degrees > 0]))] += share
    yield Answer("Variance by term", list(found.values()), list(cases.INTERACTION.terms.values()), 0.001)


METHOD = Method(
    title="Polynomial chaos (PCE)",
    summary="A sparse sum of orthonormal polynomials: fast, and accurate for smooth responses.",
    settings=Settings,
    run=run,
    sections=emulated.sections,
    known_answers=known_answers,
    definition=definition,
    references=(description.SPARSE_CHAOS, *description.COMMON),
    takes_weights=True,
    json=as_json.emulated,
    version=description.VERSION,
)
