"""The moment-independent measure of Borgonovo (2007), from a given sample (Plischke et al., 2013).

Unlike Plischke et al., densities are smoothed along the ranks of the response, ties are point masses, and
the bias is found by permutation, not by the bootstrap.
"""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.conditional import GRID, INERT, conditional_cdf, distributions, null_distribution
from sa_desktop.answers.trials import (
    LARGE,
    Answer,
    Trial,
    column,
    expecting,
)
from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.core.arrays import Floats
from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.estimators.conditional import VERSION, findings, independent, measure, slice_count
from sa_desktop.estimators.settings import Tested
from sa_desktop.estimators.slicing import Classes, Permutations, TableStatistic, classes, slices_of, table
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals
from sa_desktop.views.display import Display

STATISTICS = {
    "delta": Statistic(
        "Delta",
        "index",
        "How far the response's density shifts, on average, when the input is known: from 0 to 1.",
    ),
    "uncorrected": Statistic(
        "Uncorrected", "index", "The estimate before the part that chance alone gives is taken out."
    ),
}


def run(sample: Sample, settings: Tested, seed: int, progress: Progress) -> Findings:
    """Tested on a smooth, coarse table. Strong inputs are measured again on sharper ones."""
    sample, y, notices = independent(sample)
    count, response = slice_count(len(y)), classes(y, 96)
    width = 0.35 * (len(y) / count) ** -0.2
    found = measure(
        sample, response, count, _shift(response, width), settings.level, seed, progress.part(0, 0.5)
    )
    significant = found.tests["significant"]
    value = np.where(significant, _above(found.value, found.chance), 0)
    for k, (slices, narrowing) in enumerate(((count, 2), (2 * count, 4), (4 * count, 8))):
        statistic, part = _shift(response, width / narrowing), progress.part(0.5 + k / 6, 0.5 + (k + 1) / 6)
        permutations = Permutations(response.labels, statistic, sample, seed, 100)
        for j in part.each(np.flatnonzero(significant).tolist(), "Refining"):
            parts = slices_of(sample.inputs[j], sample.rows, slices)
            sharper, chance = (
                statistic(table(parts, response.labels)),
                permutations.chance(j, parts, part.part(0, 0)),
            )
            if sharper > 1.5 * chance.mean:
                value[j] = max(value[j], _above(sharper, chance.mean))
    values = {"delta": value, "noise_floor": _above(found.floor, found.chance), "uncorrected": found.value}
    return findings(sample, {**values, **found.tests}, found, notices)


def _shift(response: Classes, width: float) -> TableStatistic:
    """Half the mean area between densities, smoothed along the response's ranks. Atoms stay as they are."""
    share = response.sizes / len(response.labels)
    atom = response.atom & (share >= 0.03)
    smooth = np.where(atom, 0, share)
    place, end = np.cumsum(smooth) - smooth / 2, smooth.sum()
    width *= end**0.8 or 1
    mirrored = sum(
        np.exp(-(((place[:, None] - image) / width) ** 2) / 2) for image in (place, -place, 2 * end - place)
    )
    kernel = np.where(atom[:, None], np.eye(len(share)), mirrored * smooth)
    kernel /= kernel.sum(axis=1, keepdims=True)

    def statistic(counts: Floats) -> Floats:
        excess = counts - counts.sum(axis=-1, keepdims=True) * share
        return np.abs(excess.reshape(-1, len(share)) @ kernel).reshape(counts.shape).sum(axis=(-2, -1)) / (
            2 * len(response.labels)
        )

    return statistic


def _above(value: Floats | float, chance: Floats | float) -> Floats:
    """Noise adds to an absolute difference nearly in quadrature."""
    return np.sqrt(np.maximum(np.square(value) - np.square(chance), 0))


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    return conditionals.sections(result, display, ("uncorrected",), ("uncorrected",))


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Delta is half the mean area between the response's density f and its density given the input:"
        ),
        Equation(
            "delta_i = 1/2 E[integral abs(f(y) - f(y | x_i)) dif y]",
            "δi = ½ E[ ∫ |f(y) − f(y | xi)| dy ]",
        ),
        Paragraph(
            "It does not depend on the response's scale, so densities are smoothed along the response's "
            "ranks. A value that many realizations share, such as zero, is kept as a point mass. The part "
            "that chance gives is subtracted in quadrature, strong inputs are measured again with less "
            "smoothing, and an estimate under the noise floor is reported as zero."
        ),
        *conditionals.floor_definition(result),
    )


def known_answers() -> Iterator[Trial]:
    from scipy.special import ndtr

    known = [
        np.abs(np.diff(conditional_cdf(r) - ndtr(GRID))).sum(axis=1).mean() / 2 for r in cases.CORRELATIONS
    ]
    yield Trial(cases.DECADES, LARGE, expecting(0.03, delta=known))
    yield Trial(cases.DECADES, LARGE, expecting(0.07, uncorrected=known))  # smoothing lowers it, noise adds
    yield Trial(cases.NORMAL, LARGE, distributions)
    yield Trial(cases.WIDE, LatinHypercube(1000), _by_chance)


def _by_chance(result: Result) -> Iterator[Answer]:
    """The inert inputs show what chance gives, which is close to log-normal."""
    from scipy.stats import norm

    inert = np.log(column(result, "uncorrected")[INERT])
    highest = np.exp(norm.isf(0.05 / len(result.sample.inputs), inert.mean(), inert.std()))
    floor = np.sqrt(highest**2 - np.exp(inert).mean() ** 2)
    yield Answer("noise_floor", column(result, "noise_floor"), floor, 0.2, "relative")
    yield from null_distribution(result)


METHOD = Method(
    title="Delta",
    summary="How far each input shifts the response's whole density, whatever its scale.",
    settings=Tested,
    run=run,
    sections=sections,
    known_answers=known_answers,
    definition=definition,
    references=(
        "Borgonovo, E. (2007). A new uncertainty importance measure. Reliability Engineering & System "
        "Safety 92, 771–784.",
        "Plischke, E., Borgonovo, E. and Smith, C. L. (2013). Global sensitivity measures from given data. "
        "European Journal of Operational Research 226, 536–550.",
    ),
    statistics=conditionals.STATISTICS | STATISTICS,
    traits=Traits(rank_based=True),
    version=VERSION,
)
