"""Measures of how the response's whole distribution changes over the slices of an input."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from sa_desktop.core.arrays import Array, Floats, Ints, percentile_ranks
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.designs.layouts import TITLES, Blocks
from sa_desktop.designs.recognition import recognize
from sa_desktop.estimators.details import Conditionals, DistributionFit
from sa_desktop.estimators.repeats import points
from sa_desktop.estimators.slicing import Classes, Permutations, Statistic, classes, slices_of, table

DRAWN = 6  # the leading inputs whose conditional distributions are kept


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


def mutual_information(sample: Sample, level: float, seed: int, progress: Progress) -> Findings:
    """Found on a coarse table, and for the inputs that pass, on finer ones for as long as that adds to it."""
    sample, y, notices = _independent(sample)
    count = _slice_count(len(y))
    found = _measure(sample, classes(y, count), count, _information, level, seed, progress.part(0, 0.8))
    value = np.maximum(found.value - found.chance, 0)
    finer = {
        count * times: classes(y, count * times).labels
        for times in (1, 2, 4, 8)
        if (count * times) ** 2 <= len(y)
    }
    for j in progress.part(0.8, 1).each(np.flatnonzero(found.tests["significant"]), "Refining"):
        value[j] = max(value[j], _steady_information(sample.inputs[j].values[sample.rows], y))
        for slices, labels in finer.items():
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
    return _findings(sample, {**values, **found.tests}, found, notices)


def delta(sample: Sample, level: float, seed: int, progress: Progress) -> Findings:
    """Tested on a smooth, coarse table. Strong inputs are measured again on sharper ones."""
    sample, y, notices = _independent(sample)
    count, response = _slice_count(len(y)), classes(y, 96)
    width = 0.35 * (len(y) / count) ** -0.2
    found = _measure(sample, response, count, _shift(response, width), level, seed, progress.part(0, 0.5))
    significant = found.tests["significant"]
    value = np.where(significant, _above(found.value, found.chance), 0)
    for k, (slices, narrowing) in enumerate(((count, 2), (2 * count, 4), (4 * count, 8))):
        statistic, part = _shift(response, width / narrowing), progress.part(0.5 + k / 6, 0.5 + (k + 1) / 6)
        permutations = Permutations(response.labels, statistic, seed, 100)
        for j in part.each(np.flatnonzero(significant), "Refining"):
            parts = slices_of(sample.inputs[j], sample.rows, slices)
            sharper, chance = (
                statistic(table(parts, response.labels)),
                permutations.chance(parts, part.part(0, 0)),
            )
            if sharper > 1.5 * chance.mean:
                value[j] = max(value[j], _above(sharper, chance.mean))
    values = {"delta": value, "noise_floor": _above(found.floor, found.chance), "uncorrected": found.value}
    return _findings(sample, {**values, **found.tests}, found, notices)


def pawn(sample: Sample, slices: int, summary: str, level: float, seed: int, progress: Progress) -> Findings:
    """The gaps are exact; their noise floor is found on 200 classes of the response."""
    sample, y, notices = _independent(sample)
    count = int(np.clip(len(y) // 10, 2, slices))
    summaries: dict[str, Callable[..., Floats]] = {"median": np.median, "mean": np.mean, "maximum": np.max}
    found = _measure(
        sample,
        classes(y, 200),
        count,
        lambda counts: summaries[summary](_gaps(counts), axis=-1),
        level,
        seed,
        progress.part(0, 0.6),
    )
    fine = classes(y, 5000).labels
    gaps = [
        _gaps(table(slices_of(column, sample.rows, count), fine))
        for column in progress.part(0.6, 1).each(sample.inputs)
    ]
    values = {f"pawn_{name}": np.array([of(each) for each in gaps]) for name, of in summaries.items()}
    values = {"pawn": values[f"pawn_{summary}"], "noise_floor": found.floor, **values, **found.tests}
    return _findings(sample, values, found, notices)


def _slice_count(rows: int) -> int:
    return int(np.clip(round(0.7 * rows ** (1 / 3)), 2, 24))


def _measure(
    sample: Sample,
    response: Classes,
    count: int,
    statistic: Statistic,
    level: float,
    seed: int,
    progress: Progress,
) -> Measured:
    permutations, rows, inputs = Permutations(response.labels, statistic, seed), [], len(sample.inputs)
    for j, column in enumerate(progress.each(sample.inputs, "Slicing the inputs")):
        slices = slices_of(column, sample.rows, count)
        value = float(statistic(table(slices, response.labels)))
        chance = permutations.chance(slices, progress.part(j / inputs, (j + 1) / inputs))
        rows.append((value, chance.mean, chance.level(level / inputs), chance.p(value)))
    values, means, floors, p = np.array(rows).T
    return Measured(values, means, floors, p, DistributionFit(count, permutations.count, ()))


def _information(counts: Floats) -> Floats:
    rows = counts.sum(axis=(-2, -1))
    both, slices, labels = (special.xlogy(c, c) for c in (counts, counts.sum(axis=-1), counts.sum(axis=-2)))
    return (both.sum(axis=(-2, -1)) - slices.sum(axis=-1) - labels.sum(axis=-1)) / rows + np.log(rows)


def _steady_information(x: Floats, y: Floats) -> float:
    """The information in the correlation of normal scores: a lower bound that slicing does not blur.

    It holds for continuous values only.
    """
    if min(len(np.unique(x)), len(np.unique(y))) < max(len(y) / 2, 101):
        return 0.0
    r = np.corrcoef(special.ndtri(percentile_ranks(x)), special.ndtri(percentile_ranks(y)))[0, 1]
    return float(-np.log(max(1 - r**2, len(y) ** -2.0)) / 2 - 0.5 / len(y))


def _corrected_information(counts: Floats) -> float:
    """With the entropy estimator of Grassberger (2003), which has little bias even in sparse tables."""

    def total(cells: Floats) -> float:
        n = cells[cells > 0]
        return float(
            n @ (special.digamma(n) + (-1) ** n * (special.digamma((n + 1) / 2) - special.digamma(n / 2)) / 2)
        )

    return (total(counts) - total(counts.sum(axis=0)) - total(counts.sum(axis=1))) / counts.sum() + np.log(
        counts.sum()
    )


def _shift(response: Classes, width: float) -> Statistic:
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


def _gaps(counts: Floats) -> Floats:
    """The Kolmogorov–Smirnov distance of each slice from the whole."""
    below = counts.cumsum(axis=-1)
    whole = below.sum(axis=-2, keepdims=True)
    return np.abs(below / below[..., -1:] - whole / whole[..., -1:]).max(axis=-1)


def _independent(sample: Sample) -> tuple[Sample, Floats, tuple[Notice, ...]]:
    """The rows that are separate evidence, which a permutation test needs, and their responses."""
    design, text = recognize(sample), ""
    kept = np.sort(np.unique(points(sample), return_index=True)[1])
    if (
        isinstance(design, Blocks)
        and len(ends := np.flatnonzero(np.isin(sample.rows, design.rows[:, [0, -1]]))) >= 10
    ):
        kept, text = (
            ends,
            "The realizations are a Sobol design, so only the first and last run of each block are used",
        )
    elif len(kept) < len(sample.rows):
        text = "Some realizations repeat the inputs of others, so only the first of each is used"
    notices = [Notice("independent-rows", f"{text}: {len(kept):,} in all.")] if text else []
    if design is not None and not isinstance(design, Blocks):
        text = f"The noise floor is too low, since the realizations are a {TITLES[design.kind]} design."
        notices.append(Notice("not-random", text, "Use the design's own method.", "warning"))
    return replace(sample, rows=sample.rows[kept]), sample.y[kept], tuple(notices)


def _findings(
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
