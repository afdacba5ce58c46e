"""Mutual information (Cover and Thomas, 2006), from a table of counts.

The plug-in estimate has its permutation mean subtracted. Binning loses information, so a significant input
is estimated again on finer tables (Grassberger, 2003) and from the correlation of normal scores.
"""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.conditional import distributions, null_distribution
from sa_desktop.answers.trials import (
    LARGE,
    Answer,
    Trial,
    column,
    expecting,
)
from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.core.arrays import Floats, percentile_ranks
from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.estimators.conditional import VERSION, findings, independent, measure, slice_count
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.settings import Tested
from sa_desktop.estimators.slicing import classes, slices_of, table
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals
from sa_desktop.views.display import Display

STATISTICS = {
    "mutual_information": Statistic(
        "Mutual information",
        "index",
        "What knowing the input tells about the response, in nats. Zero means independence.",
        like_variance=True,
    ),
    "information_correlation": Statistic(
        "As a correlation",
        "index",
        "The correlation that two normal variables with this mutual information would have.",
    ),
}


def run(sample: Sample, settings: Tested, seed: int, progress: Progress) -> Findings:
    """Found on a coarse table, and for the inputs that pass, on finer ones for as long as that adds to it."""
    sample, y, notices = independent(sample)
    count = slice_count(len(y))
    found = measure(
        sample, classes(y, count), count, _information, settings.level, seed, progress.part(0, 0.8)
    )
    value = np.maximum(found.value - found.chance, 0)
    finer = {
        count * times: classes(y, count * times).labels
        for times in (1, 2, 4, 8)
        if (count * times) ** 2 <= len(y)
    }
    outer = Sets.of(sample).outer
    for j in progress.part(0.8, 1).each(np.flatnonzero(found.tests["significant"]), "Refining"):
        value[j] = max(value[j], _steady_information(sample.inputs[j].values[sample.rows], y))
        for slices, labels in () if outer[j] else finer.items():  # the correction assumes independent rows
            counts = table(slices_of(sample.inputs[j], sample.rows, slices), labels)
            noise = 0.75 * slices / count * np.sqrt(counts.size) / len(y)
            if (refined := _corrected_information(counts)) > value[j] + noise:
                value[j] = refined
            elif slices > count:
                break
    values = {
        "mutual_information": value,
        "information_correlation": np.sqrt(-np.expm1(-2 * value)),
        "noise_floor": found.floor - found.chance,
    }
    return findings(sample, {**values, **found.tests}, found, notices)


def _information(counts: Floats) -> Floats:
    from scipy import special

    rows = counts.sum(axis=(-2, -1))
    both, slices, labels = (special.xlogy(c, c) for c in (counts, counts.sum(axis=-1), counts.sum(axis=-2)))
    return (both.sum(axis=(-2, -1)) - slices.sum(axis=-1) - labels.sum(axis=-1)) / rows + np.log(rows)


def _steady_information(x: Floats, y: Floats) -> float:
    """The information in the correlation of normal scores: a lower bound that slicing does not blur.

    It holds for continuous values only.
    """
    from scipy import special

    if min(len(np.unique(x)), len(np.unique(y))) < max(len(y) / 2, 101):
        return 0.0
    r = np.corrcoef(special.ndtri(percentile_ranks(x)), special.ndtri(percentile_ranks(y)))[0, 1]
    return float(-np.log(max(1 - r**2, len(y) ** -2.0)) / 2 - 0.5 / len(y))


def _corrected_information(counts: Floats) -> float:
    """With the entropy estimator of Grassberger (2003), which has little bias even in sparse tables."""

    from scipy import special

    def total(cells: Floats) -> float:
        n = cells[cells > 0]
        return float(
            n @ (special.digamma(n) + (-1) ** n * (special.digamma((n + 1) / 2) - special.digamma(n / 2)) / 2)
        )

    return (total(counts) - total(counts.sum(axis=0)) - total(counts.sum(axis=1))) / counts.sum() + np.log(
        counts.sum()
    )


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    return conditionals.sections(result, display, ("information_correlation",))


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Mutual information, in nats, is zero only where the response is independent of the input:"
        ),
        Equation(
            "I_i = sum_(a, b) p_(a b) ln (p_(a b)) / (p_a p_b)",
            "Ii = Σ p(a, b) ln[ p(a, b) / (p(a) p(b)) ]",
        ),
        Paragraph(
            "Here p is the share of the realizations in slice a of the input and class b of the response. "
            "The mean that chance gives is subtracted. Slicing loses some information, so a significant "
            "input is raised to the lower bound given by the correlation of normal scores, and to the "
            "value on a finer table, with Grassberger's correction, where that adds more than noise."
        ),
        *conditionals.floor_definition(result),
    )


def known_answers() -> Iterator[Trial]:
    known = {"mutual_information": -np.log(1 - cases.SHARES) / 2}
    yield Trial(
        cases.DECADES, LARGE, expecting(0.04, **known, information_correlation=abs(cases.CORRELATIONS))
    )
    yield Trial(cases.NORMAL, LARGE, distributions)
    yield Trial(cases.WIDE, LatinHypercube(1000), _by_chance)


def _by_chance(result: Result) -> Iterator[Answer]:
    """By chance, 2n times the information is χ² (the G test).

    The permutations fix its far tail to about 7%, and the floor is meant to err on the high side.
    """
    from scipy.stats import chi2

    freedom = (result.findings.detail.slices - 1) ** 2
    floor = (chi2.isf(0.05 / len(result.sample.inputs), freedom) - freedom) / (2 * result.rows_used)
    yield Answer("noise_floor", column(result, "noise_floor"), floor, 0.25, "relative")
    yield Answer("noise_floor", column(result, "noise_floor"), floor, 0.15, "shortfall")
    yield from null_distribution(result)


METHOD = Method(
    title="Mutual information",
    summary="Any kind of dependence of the response on each input, with a noise floor.",
    settings=Tested,
    run=run,
    sections=sections,
    known_answers=known_answers,
    definition=definition,
    references=(
        "Cover, T. M. and Thomas, J. A. (2006). Elements of Information Theory, 2nd edition. Wiley.",
        "Grassberger, P. (2003). Entropy estimates from insufficient samplings. arXiv:physics/0307138.",
    ),
    statistics=conditionals.STATISTICS | STATISTICS,
    traits=Traits(rank_based=True),
    version=VERSION,
)
