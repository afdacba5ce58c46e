"""Results as independent evidence on one response, and why two of them may differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import percentile_ranks, tail_share
from sa_desktop.core.catalogue import STATISTICS, TRAITS, Traits
from sa_desktop.core.results import POOR_FIT, Result


@dataclass(frozen=True)
class Evidence:
    """Analyses that are not independent of each other. The first stands for them all."""

    names: tuple[str, ...]
    result: Result

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def traits(self) -> Traits:
        return TRAITS[self.result.method]

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each ranked input's rough share of all the influence found. A member has its group's."""
        ranking = self.result.ranking
        unbiased = self.traits.effect_sizes
        sizes = unbiased(ranking.values) if unbiased else np.abs(ranking.values[ranking.by].astype(float))
        sizes = sizes[: len(ranking.significant)]
        sizes = (sizes / (sizes.max(initial=0) or 1)) ** (1 if STATISTICS[ranking.by].like_variance else 2)
        return {
            name: float(sizes[rank - 1] / (sizes.sum() or 1)) for name, rank in ranks(self.result).items()
        }

    @property
    def on_ranks(self) -> bool:
        result = self.result
        return result.ranking.by == "srrc" or self.traits.rank_based or result.scale == "rank"


def ranks(result: Result) -> dict[str, int]:
    """The rank of each significant input. A member has its group's."""
    ranking = result.ranking
    return {
        name: rank
        for rank, entry in enumerate(ranking.significant, 1)
        for name in (ranking.members[entry].names if entry in ranking.members else (entry,))
    }


def on_default_emulator(result: Result) -> bool:
    return result.findings.source == "emulator" and TRAITS[result.method].default_emulator


def independent(results: dict[str, Result]) -> list[Evidence]:
    shared: dict[object, list[str]] = {}
    for name, result in results.items():
        emulated = on_default_emulator(result)
        shared.setdefault(
            (emulated or (result.method, result.ranking.by), str(result.sample.scale)), []
        ).append(name)
    ordered = (sorted(names, key=lambda name: _precedence(results[name])) for names in shared.values())
    return [Evidence(tuple(names), results[names[0]]) for names in ordered]


def reason(name: str, high: Evidence, low: Evidence, everyone: list[Evidence]) -> str:
    """The likely reason why one method finds an input influential and another does not."""
    sample = low.result.sample
    if str(sample.scale) != str(high.result.sample.scale):
        return "the analyses are on different scales"
    if partner := _partner(name, low.result):
        return (
            f"dependence: it is correlated with {partner}, and the methods divide a joint effect differently"
        )
    if low.traits.local:
        return (
            "interactions: a one-at-a-time design varies it only with the other inputs at their base values"
        )
    alone, steady = _explained(name, low.result)
    if low.traits.linear and alone > 0.02 and steady < alone / 3:
        return "its effect is not monotonic, and a regression detects only a steady rise or fall"
    entries = (each.result.ranking[name] for each in everyone if name in each.result.ranking.names)
    indices = next((entry for entry in entries if {"first", "total"} <= entry.keys()), None)
    hidden = indices["first"] < indices["total"] / 3 if indices else alone < 0.02
    if hidden and low.traits.linear and not _skewed(low.result):
        return "interactions: it acts mainly together with other inputs, which a linear model does not detect"
    if _skewed(low.result) and high.on_ranks != low.on_ranks:
        if high.on_ranks:
            return "it affects the typical realizations, while the variance lies in a few extreme ones"
        return (
            "it acts on a few extreme realizations, which dominate the variance but have little weight in "
            "ranks"
        )
    for each in (low, high):
        if each.result.r2 is not None and each.result.r2 < POOR_FIT:
            return f"the fit of {each.name} is poor (R² {each.result.r2:z.2f})"
    if hidden:
        return "interactions: it acts mainly together with other inputs, which the methods weigh differently"
    return "they measure different things: spread, slope or the shape of the distribution"


def _precedence(result: Result) -> tuple[bool, ...]:
    """Of the results from one emulator, shares of the variance say most, and local measures least."""
    by = result.ranking.by
    return by != "si", not STATISTICS[by].like_variance, TRAITS[result.method].local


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
