"""Measures of how the response's whole distribution changes over the slices of an input."""

from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Array, Floats, Ints
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.designs.layouts import TITLES, Blocks
from sa_desktop.designs.recognition import recognize
from sa_desktop.estimators.slicing import Classes, Permutations, TableStatistic, slices_of, table

VERSION = 2  # of the methods that use these tests
FEW_ROWS = 50  # under this, an input needs a large share of the variance to pass its floor
DRAWN = 6  # the leading inputs whose conditional distributions are kept


@record("conditionals")
class Conditionals:
    """The response's distribution over slices of one input: `shares[slice, k]` lie at or below `y[k]`."""

    input: str
    slices: tuple[str, ...]
    y: Floats
    shares: Floats
    overall: Floats


@record("distribution-fit")
class DistributionFit:
    slices: int
    permutations: int
    conditionals: tuple[Conditionals, ...]


@dataclass(frozen=True)
class Measured:
    """A statistic of each input, with its mean by chance and its noise floor."""

    value: Floats
    chance: Floats
    floor: Floats
    p: Floats
    detail: DistributionFit

    @property
    def tests(self) -> dict[str, Array]:
        return {"p": self.p, "significant": self.value > self.floor}


def slice_count(rows: int) -> int:
    return int(np.clip(round(0.7 * rows ** (1 / 3)), 2, 24))


def measure(
    sample: Sample,
    response: Classes,
    count: int,
    statistic: TableStatistic,
    level: float,
    seed: int,
    progress: Progress,
) -> Measured:
    permutations, rows, inputs = (
        Permutations(response.labels, statistic, sample, seed),
        [],
        len(sample.inputs),
    )
    for j, column in enumerate(progress.each(sample.inputs, "Slicing the inputs")):
        slices = slices_of(column, sample.rows, count)
        value = float(statistic(table(slices, response.labels)))
        chance = permutations.chance(j, slices, progress.part(j / inputs, (j + 1) / inputs))
        rows.append((value, chance.mean, chance.level(level / inputs), chance.p(value)))
    values, means, floors, p = np.array(rows).T
    return Measured(values, means, floors, p, DistributionFit(count, permutations.count, ()))


def independent(sample: Sample) -> tuple[Sample, Floats, tuple[Notice, ...]]:
    """The rows that a permutation test can use, which for a design are not all, and their responses."""
    design, text = recognize(sample), ""
    kept = np.arange(len(sample.rows))
    if (
        isinstance(design, Blocks)
        and len(ends := np.flatnonzero(np.isin(sample.rows, design.rows[:, [0, -1]]))) >= 10
    ):
        kept, text = (
            ends,
            "The realizations are a Sobol design, so only the first and last run of each block are used",
        )
    notices = [Notice("independent-rows", f"{text}: {len(kept):,} in all.")] if text else []
    if len(kept) < FEW_ROWS:
        text = (
            f"With only {len(kept)} realizations, too few for this method, even a strong input may not be "
            "ranked."
        )
        notices.append(Notice("few-runs", text, "More realizations would help.", "warning"))
    if design is not None and not isinstance(design, Blocks):
        text = f"The noise floor is too low, since the realizations are a {TITLES[design.kind]} design."
        notices.append(Notice("not-random", text, "Use the design's own method.", "warning"))
    return replace(sample, rows=sample.rows[kept]), sample.y[kept], tuple(notices)


def findings(
    sample: Sample, values: dict[str, Array], found: Measured, notices: tuple[Notice, ...]
) -> Findings:
    ranking = Ranking.of(sample.names, values, next(iter(values)))
    drawn = tuple(_conditionals(sample, name) for name in ranking.significant[:DRAWN])
    return Findings(ranking, None, "sample", notices, replace(found.detail, conditionals=drawn))


def _conditionals(sample: Sample, name: str) -> Conditionals:
    """In quarters of a number, or the commonest levels of a category, and in the response's own units."""
    column, x, y = sample.column(name), sample.values(name), sample.raw
    slices: Ints = slices_of(column, sample.rows, 4)
    grid = np.unique(np.quantile(y, np.linspace(0, 1, 121), method="inverted_cdf"))
    below = table(slices, np.searchsorted(grid, y)).cumsum(axis=1)
    shown = np.sort(np.argsort(-below[:, -1], kind="stable")[:6])

    def title(values: Floats) -> str:
        ends = dict.fromkeys(f"{float(f'{end:.3g}'):g}" for end in (values.min(), values.max()))
        return column.levels[int(values[0])] if column.levels else " to ".join(ends)

    titles = tuple(title(x[slices == k]) for k in shown)
    return Conditionals(name, titles, grid, (below / below[:, -1:])[shown], below.sum(axis=0) / len(y))
