"""The one way from a sample, through any emulator, to a ranking and its explanation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import Array, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Ranking, with_idle
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.emulation import emulator_of
from sa_desktop.emulators.explanation import Curve, Explanation, Pair
from sa_desktop.emulators.fitting.cross_validation import Fit, Learner, cross_validated
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.curves import Curves
from sa_desktop.emulators.indices.entries import Entry, entries_of, in_use, marginal_of
from sa_desktop.emulators.indices.importance import chaos_terms
from sa_desktop.emulators.indices.intervals import STATISTICS, Indices, indices_of, noise_floor, shares_of
from sa_desktop.emulators.indices.members import member_shares
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.indices.stability import stability_of
from sa_desktop.emulators.notices import remarks

Statistic = Callable[[Fit, Sequence[Entry]], Floats]  # a method's own, for each entry in use

_WEAKEST_PAIR = 0.002
_MOST_PAIRS, _MOST_SURFACES = 30, 3


def explain(
    sample: Sample, learners: Sequence[Learner], seed: int, progress: Progress, **own: Statistic
) -> Findings:
    problem = Problem.of(sample, seed, progress.part(0, 0.04))
    entries = entries_of(problem)
    if progress.provisional:
        progress.provisional(_first_look(problem, entries, lambda: progress(0.05, "Taking a first look")))
    fit = cross_validated(problem, learners, progress.part(0.06, 0.75))
    floor = noise_floor(problem, fit.r2)
    explanation = Explanation(
        problem.restored(fit.predicted), fit.members, floor, emulator=emulator_of(fit, entries)
    )
    statistics: dict[str, Array] = dict.fromkeys((*STATISTICS, *own), np.zeros(0))
    shares: dict[str, Floats] = {
        entry.name: np.zeros((2, len(entry.inputs))) for entry in entries if entry.grouped
    }
    if used := in_use(problem, entries, fit.model):

        def tick() -> None:
            progress(0.78, "Working out the indices")

        marginals = [
            marginal_of(problem, entry.inputs, fit.model) for entry in progress.part(0.75, 0.78).each(used)
        ]
        indices = indices_of(fit, marginals, tick)
        floor = indices.floor
        statistics = indices.statistics | {key: statistic(fit, used) for key, statistic in own.items()}
        base = indices.base.first(128).z()
        shares |= {entry.name: member_shares(fit, entry, base, tick) for entry in used if entry.grouped}
        explanation = _detailed(
            replace(explanation, noise_floor=floor), fit, indices, used, progress.part(0.86, 1)
        )
    ranking = _ranking(entries, used, statistics, floor)
    groups = (entry for entry in entries if entry.grouped)
    members = {
        group.name: _members(sample, group, shares[group.name], ranking[group.name], floor)
        for group in groups
    }
    notices = remarks(fit, entries, ranking)
    return Findings(replace(ranking, members=members), fit.r2, "emulator", notices, explanation)


def _first_look(problem: Problem, entries: tuple[Entry, ...], tick: Callable[[], None]) -> Findings:
    model, r2 = problem.quick_fit(tick)
    statistics = dict.fromkeys(("si", "first", "total"), np.zeros(0))
    if used := in_use(problem, entries, model):
        marginals = [marginal_of(problem, entry.inputs, model) for entry in used]
        parts = decompose(model, Base.of(marginals, problem.z.shape[1], 256, problem.seed), tick)
        shares = shares_of(parts.total), parts.first / parts.variance, parts.total / parts.variance
        statistics = {key: max(r2, 0) * part.clip(0, 1) for key, part in zip(statistics, shares, strict=True)}
    return Findings(_ranking(entries, used, statistics, noise_floor(problem, r2)), r2, "emulator")


def _ranking(
    entries: Sequence[Entry], used: Sequence[Entry], statistics: Mapping[str, Array], floor: float
) -> Ranking:
    """Entries that the emulator does not use get zeros."""
    names = dict.fromkeys(entry.name for entry in (*used, *entries))
    values = with_idle(statistics, len(entries) - len(used))
    return Ranking.of(list(names), values | {"significant": values["si"] > floor}, "si")


def _members(sample: Sample, group: Entry, shares: Floats, whole: dict[str, float], floor: float) -> Ranking:
    first, effects = shares
    values = {
        "first": whole["first"] * first,
        "shapley": whole["shapley"] * effects,
        "significant": whole["si"] * effects > floor,
    }
    return Ranking.of([sample.names[j] for j in group.inputs], values, "shapley")


def _detailed(
    plain: Explanation, fit: Fit, indices: Indices, used: Sequence[Entry], progress: Progress
) -> Explanation:
    """Adds the curves, pairs, surfaces and stability of the entries above the noise floor."""
    si, names = indices.statistics["si"], [entry.name for entry in used]
    leading = np.argsort(-si, kind="stable")[: (si > plain.noise_floor).sum()].tolist()
    if not leading:
        return plain
    drawing = Curves(fit, indices, lambda: progress(0.1, "Drawing the curves"))
    curves: list[Curve] = []
    for e in leading:
        curves += drawing.of_members(used[e]) if len(used[e].inputs) > 1 else [drawing.of_entry(e)]
    weakest = max(plain.noise_floor, _WEAKEST_PAIR)
    pairs = [pair for pair in combinations(leading, 2) if indices.pairs[pair] > weakest]
    pairs = sorted(pairs, key=lambda pair: -indices.pairs[pair])[:_MOST_PAIRS]
    single = [e for e in leading if len(used[e].inputs) == 1]
    mapped = [pair for pair in pairs if set(pair) <= set(single)] or list(combinations(single[:2], 2))
    return replace(
        plain,
        curves=tuple(curves),
        terms=None if any(entry.dependent for entry in used) else chaos_terms(fit),
        pairs=tuple(Pair((names[a], names[b]), float(indices.pairs[a, b])) for a, b in pairs),
        surfaces=tuple(drawing.surface(*used[a].inputs, *used[b].inputs) for a, b in mapped[:_MOST_SURFACES]),
        stability=stability_of(fit, indices, names, leading, lambda: progress(0.3, "Checking stability")),
    )
