"""Results as independent voices on one response, and why two of them may differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import percentile_ranks, tail_share
from sa_desktop.core.results import POOR_FIT, Result

ON_DEFAULT_EMULATOR = ("auto", "sobol", "fast", "derivative", "morris", "oat")  # the most telling first
LINEAR = ("regression", "rank-regression", "stepwise", "lasso")
WHOLE_DISTRIBUTION = ("mutual-information", "delta", "pawn")
LIKE_VARIANCE = ("si", "total", "mutual_information")  # other headlines are like standard deviations


@dataclass(frozen=True)
class Voice:
    """Analyses that share their evidence. The first speaks for them all."""

    names: tuple[str, ...]
    result: Result

    @property
    def name(self) -> str:
        return self.names[0]

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each ranked input's rough share of all the influence found. A member has its group's."""
        ranking = self.result.ranking
        sizes = np.abs(ranking.values[ranking.by][: len(ranking.significant)].astype(float))
        if ranking.by == "pawn":
            chance = 0.5 * ranking.values["noise_floor"]
            sizes = (ranking.values["pawn_mean"] - chance)[: len(sizes)].clip(0)
        sizes = (sizes / (sizes.max(initial=0) or 1)) ** (1 if ranking.by in LIKE_VARIANCE else 2)
        return {
            name: float(sizes[rank - 1] / (sizes.sum() or 1)) for name, rank in ranks(self.result).items()
        }

    @property
    def on_ranks(self) -> bool:
        result = self.result
        return result.ranking.by == "srrc" or result.method in WHOLE_DISTRIBUTION or result.scale == "rank"


def ranks(result: Result) -> dict[str, int]:
    """The rank of each significant input. A member has its group's."""
    ranking = result.ranking
    return {
        name: rank
        for rank, entry in enumerate(ranking.significant, 1)
        for name in (ranking.members[entry].names if entry in ranking.members else (entry,))
    }


def voices(results: dict[str, Result]) -> list[Voice]:
    shared: dict[object, list[str]] = {}
    for name, result in results.items():
        emulated = result.findings.source == "emulator" and result.method in ON_DEFAULT_EMULATOR
        shared.setdefault(
            (emulated or (result.method, result.ranking.by), str(result.sample.scale)), []
        ).append(name)
    place = {method: position for position, method in enumerate(ON_DEFAULT_EMULATOR)}
    ordered = (sorted(names, key=lambda n: place.get(results[n].method, 0)) for names in shared.values())
    return [Voice(tuple(names), results[names[0]]) for names in ordered]


def reason(name: str, high: Voice, low: Voice, everyone: list[Voice]) -> str:
    """The likely reason why one voice makes much of an input and another little."""
    sample = low.result.sample
    if str(sample.scale) != str(high.result.sample.scale):
        return "they are on different scales, which ask different questions"
    if partner := _partner(name, low.result):
        return f"dependence: it moves with {partner}, and methods share out a joint effect differently"
    if low.result.method == "oat":
        return "interactions: a one-at-a-time design sees it only with the other inputs at their base values"
    alone, steady = _explained(name, low.result)
    if low.result.method in LINEAR and alone > 0.02 and steady < alone / 3:
        return "its effect is not monotonic, and a regression sees only a steady rise or fall"
    entries = (voice.result.ranking[name] for voice in everyone if name in voice.result.ranking.names)
    indices = next((entry for entry in entries if {"first", "total"} <= entry.keys()), None)
    hidden = indices["first"] < indices["total"] / 3 if indices else alone < 0.02
    if hidden and low.result.method in LINEAR and not _skewed(low.result):
        return "interactions: it acts mainly together with other inputs, which a linear model does not see"
    if _skewed(low.result) and high.on_ranks != low.on_ranks:
        if high.on_ranks:
            return "it moves the typical realizations, while the variance lies in a few extreme ones"
        return "it acts on a few extreme realizations, which carry the variance but count little in ranks"
    for voice in (low, high):
        if voice.result.r2 is not None and voice.result.r2 < POOR_FIT:
            return f"the fit of {voice.name} is poor (R² {voice.result.r2:z.2f})"
    if hidden:
        return "interactions: it acts mainly together with other inputs, which the methods weigh differently"
    return "they measure different things: spread, slope or the shape of the distribution"


def _skewed(result: Result) -> bool:
    y = result.sample.y
    return tail_share(np.abs(y - np.median(y)), result.sample.weights) > 0.25


def _partner(name: str, result: Result) -> str:
    """The title of the input that this one depends on most, if it does so strongly."""
    sample = result.sample
    rows = sample.rows[:500]
    x = np.array([column.values[rows] for column in sample.inputs]).argsort(axis=1).argsort(axis=1)
    own = percentile_ranks(sample.column(name).values[rows]) - 0.5
    links = np.abs(x @ own) / (np.linalg.norm(own) * np.sqrt(len(rows) ** 3 / 12) or 1)
    links[sample.names.index(name)] = 0
    return sample.inputs[links.argmax()].title if links.max() > max(0.4, 4.5 / np.sqrt(len(rows))) else ""


def _explained(name: str, result: Result) -> tuple[float, float]:
    """The shares of the variance of the ranks in the input's mean effect, and in its steady trend."""
    x, y = percentile_ranks(result.sample.values(name)), percentile_ranks(result.sample.y) - 0.5
    slices = np.unique((x * 8).astype(int), return_inverse=True)[1]
    between = (np.bincount(slices, y) ** 2 / np.bincount(slices)).sum() / (y @ y)
    return float(between - slices.max() / len(y)), float(np.corrcoef(x, y)[0, 1] ** 2)
