"""PAWN from a given sample: Pianosi and Wagener (2018).

Slices hold equally many realizations, not equal ranges. A permutation test replaces the dummy parameter.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.conditional import GRID, conditional_cdf, distributions, null_distribution
from sa_desktop.answers.trials import (
    LARGE,
    Answer,
    Trial,
    column,
    expecting,
)
from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.core.arrays import Array, Floats
from sa_desktop.core.catalogue import Statistic, Traits
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.settings import setting
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.estimators.conditional import VERSION, findings, independent, measure
from sa_desktop.estimators.settings import Tested
from sa_desktop.estimators.slicing import classes, slices_of, table
from sa_desktop.methods.contract import Method
from sa_desktop.views import conditionals
from sa_desktop.views.display import Display

SUMMARIES: dict[str, Callable[..., Floats]] = {"median": np.median, "mean": np.mean, "maximum": np.max}


STATISTICS = {
    "pawn": Statistic(
        "PAWN",
        "index",
        "The gap between the response's cumulative distribution in a slice of the input and overall, "
        "summarized over the slices.",
    ),
    "pawn_median": Statistic(
        "Median gap", "index", "The median over the slices of the Kolmogorov–Smirnov distance."
    ),
    "pawn_mean": Statistic(
        "Mean gap", "index", "The mean over the slices of the Kolmogorov–Smirnov distance."
    ),
    "pawn_maximum": Statistic(
        "Largest gap", "index", "The largest Kolmogorov–Smirnov distance of any slice."
    ),
}


@dataclass(frozen=True)
class Settings(Tested):
    slices: int = setting(
        10, "Slices", "The parts into which each input is cut; fewer if the runs are few.", 2, 50
    )
    summary: Literal["median", "mean", "maximum"] = setting(
        "median", "Summary", "The maximum also finds an input that matters in one slice only."
    )


def run(sample: Sample, settings: Settings, seed: int, progress: Progress) -> Findings:
    """The gaps are exact; their noise floor is found on 200 classes of the response."""
    sample, y, notices = independent(sample)
    count = int(np.clip(len(y) // 10, 2, settings.slices))
    found = measure(
        sample,
        classes(y, 200),
        count,
        lambda counts: SUMMARIES[settings.summary](_gaps(counts), axis=-1),
        settings.level,
        seed,
        progress.part(0, 0.6),
    )
    fine = classes(y, 5000).labels
    gaps = [
        _gaps(table(slices_of(column, sample.rows, count), fine))
        for column in progress.part(0.6, 1).each(sample.inputs)
    ]
    values = {f"pawn_{name}": np.array([of(each) for each in gaps]) for name, of in SUMMARIES.items()}
    values = {"pawn": values[f"pawn_{settings.summary}"], "noise_floor": found.floor, **values, **found.tests}
    return findings(sample, values, found, notices)


def _gaps(counts: Floats) -> Floats:
    """The Kolmogorov–Smirnov distance of each slice from the whole."""
    below = counts.cumsum(axis=-1)
    whole = below.sum(axis=-2, keepdims=True)
    return np.abs(below / below[..., -1:] - whole / whole[..., -1:]).max(axis=-1)


def _above_chance(values: Mapping[str, Array]) -> Floats:
    """An input with no effect has a mean gap of about half its noise floor."""
    return (values["pawn_mean"] - 0.5 * values["noise_floor"]).clip(0)


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    return conditionals.sections(
        result, display, [f"pawn_{name}" for name in SUMMARIES if name != result.settings["summary"]]
    )


def definition(result: Result) -> tuple[Block, ...]:
    summary = result.settings["summary"]
    return (
        Paragraph(
            f"PAWN is the {summary}, over the slices of an input, of the largest gap between the response's "
            "cumulative distribution F and that within the slice:"
        ),
        Equation(
            f'"PAWN"_i = op("{summary}", limits: #true)_k max_y abs(F(y) - F(y | x_i in "slice" k))',
            f"PAWNi = {summary} over k of max |F(y) − F(y | xi in slice k)|",
        ),
        Paragraph("Chance alone gives a gap above zero, so compare each value with its noise floor."),
        *conditionals.floor_definition(result),
    )


def known_answers() -> Iterator[Trial]:
    from scipy.special import ndtr

    slices = np.array(
        [conditional_cdf(r).reshape(10, -1, len(GRID)).mean(axis=1) for r in cases.CORRELATIONS]
    )
    gaps = np.abs(slices - ndtr(GRID)).max(axis=2)
    known = {f"pawn_{name}": summary(gaps, axis=1) for name, summary in SUMMARIES.items()}
    # Chance adds a gap of about 0.87/√m to a slice of m runs, and up to twice that to the largest of ten.
    yield Trial(cases.DECADES, LatinHypercube(20_000), expecting(0.035, pawn=known["pawn_median"], **known))
    yield Trial(cases.NORMAL, LARGE, distributions)
    # With a round number of runs the gaps take few values, and tied p values are not uniform.
    yield Trial(cases.WIDE, LatinHypercube(1997), _by_chance, {"summary": "maximum"})


def _by_chance(result: Result) -> Iterator[Answer]:
    """By chance, the gap of each of ten slices has Kolmogorov's distribution."""
    from scipy.stats import kstwobign

    floor = kstwobign.isf(0.05 / len(result.sample.inputs) / 10) * np.sqrt(0.9 / (result.rows_used / 10))
    yield Answer("noise_floor", column(result, "noise_floor"), floor, 0.1, "relative")
    yield from null_distribution(result)


METHOD = Method(
    title="PAWN",
    summary="How far each input shifts the response's cumulative distribution.",
    settings=Settings,
    run=run,
    sections=sections,
    known_answers=known_answers,
    definition=definition,
    references=(
        "Pianosi, F. and Wagener, T. (2018). Distribution-based sensitivity analysis from a generic "
        "input-output sample. Environmental Modelling & Software 108, 197–207.",
    ),
    statistics=conditionals.STATISTICS | STATISTICS,
    traits=Traits(rank_based=True, effect_sizes=_above_chance),
    version=VERSION,
)
