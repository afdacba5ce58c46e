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
from sa_desktop.emulators.indices.entries import Entry, entries_of, in_use
from sa_desktop.emulators.indices.importance import chaos_terms
from sa_desktop.emulators.indices.intervals import (
    STATISTICS,
    Indices,
    Integrals,
    indices_of,
    shares_of,
    upper_bounds,
)
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.members import member_shares
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.indices.stability import of_leading, stability_of
from sa_desktop.emulators.indices.unexplained import Unexplained, noise_floors, quick_noise_floor
from sa_desktop.emulators.notices import notices_of

Statistic = Callable[[Fit, Sequence[Entry]], Floats]  # a method's own, for each entry in use

_WEAKEST_PAIR = 0.002  # prints as 0.2%
_MOST_PAIRS, _MOST_SURFACES = 30, 3
_QUICK_POINTS, _GROUP_POINTS = 256, 64


def explain(
    sample: Sample, learners: Sequence[Learner], seed: int, progress: Progress, **own: Statistic
) -> Findings:
    def tick() -> None:
        progress(0.75, "Working out the indices")

    problem = Problem.of(sample, seed, progress.part(0, 0.04))
    if progress.provisional:
        progress.provisional(_first_look(problem, lambda: progress(0.05, "Taking a first look")))
    fit = cross_validated(problem, learners, progress.part(0.06, 0.75))
    entries = entries_of(problem, fit.model, tick)
    statistics: dict[str, Array] = dict.fromkeys((*STATISTICS, *own), np.zeros(0))
    statistics["significant"] = np.zeros(0, bool)
    shares: dict[str, Floats] = {
        entry.name: np.zeros((2, len(entry.inputs))) for entry in entries if entry.grouped
    }
    explanation = Explanation(
        problem.restored(fit.predicted), fit.members, 0.0, emulator=emulator_of(fit, entries)
    )
    if used := in_use(problem, entries, fit.model):
        integrals = Integrals.of(fit, [marginal_of(problem, entry.inputs, fit.model) for entry in used], tick)
        stability, subsample = None, None
        if fit.learners:
            names = tuple(entry.name for entry in used)
            stability, subsample = stability_of(
                fit, integrals, names, lambda: progress(0.85, "Checking stability")
            )
        left = Unexplained.of(fit, subsample)
        indices = indices_of(fit, integrals, left, tick)
        statistics = indices.statistics | {key: statistic(fit, used) for key, statistic in own.items()}
        base = integrals.base.first(_GROUP_POINTS).z()
        shares |= {entry.name: member_shares(fit, entry, base, tick) for entry in used if entry.grouped}
        curves = Curves(fit, integrals, left, lambda: progress(0.95, "Drawing the curves"))
        explanation = _detailed(replace(explanation, stability=stability), curves, indices, used)
        summed = indices.summed_totals
    else:
        left, summed = Unexplained.of(fit, None), 1.0
    floor = float(noise_floors(left.chance).min())
    ordered = list(dict.fromkeys((*used, *entries)))
    ranking = _ranking(ordered, statistics, upper_bounds(left, [entry.inputs for entry in ordered], summed))
    groups = (entry for entry in entries if entry.grouped)
    members = {
        group.name: _members(sample, group, shares[group.name], ranking[group.name], floor)
        for group in groups
    }
    notices = notices_of(fit, entries, ranking, left)
    return Findings(
        replace(ranking, members=members),
        fit.r2,
        "emulator",
        notices,
        replace(explanation, noise_floor=floor),
    )


def _first_look(problem: Problem, tick: Callable[[], None]) -> Findings:
    model, r2 = problem.quick_fit(tick)
    entries = entries_of(problem, model, tick)
    statistics: dict[str, Array] = dict.fromkeys(("si", "first", "total"), np.zeros(0))
    if used := in_use(problem, entries, model):
        marginals = [marginal_of(problem, entry.inputs, model) for entry in used]
        parts = decompose(model, Base.of(marginals, problem.z.shape[1], _QUICK_POINTS, problem.seed), tick)
        shares = shares_of(parts.total), parts.first / parts.variance, parts.total / parts.variance
        statistics = {key: max(r2, 0) * part.clip(0, 1) for key, part in zip(statistics, shares, strict=True)}
    statistics["significant"] = statistics["si"] > quick_noise_floor(problem, r2)
    return Findings(_ranking(list(dict.fromkeys((*used, *entries))), statistics, {}), r2, "emulator")


def _ranking(
    entries: Sequence[Entry], statistics: Mapping[str, Array], bounds: Mapping[str, Floats]
) -> Ranking:
    """The last entries are those that the emulator does not use: they get zeros, under their upper bounds."""
    values = with_idle(statistics, len(entries) - len(statistics["si"]))
    for key, bound in bounds.items():
        values[key] = np.maximum(values[key], bound * (1 if key != "first_high" else ~values["significant"]))
    if bounds:  # a total index is at least the first-order one
        values["total_low"] = np.maximum(values["total_low"], values["first_low"])
        values["total_high"] = np.maximum(values["total_high"], values["first_high"])
    return Ranking.of([entry.name for entry in entries], values, "si")


def _members(sample: Sample, group: Entry, shares: Floats, whole: dict[str, float], floor: float) -> Ranking:
    first, effects = shares
    values = {
        "first": whole["first"] * first,
        "shapley": whole["shapley"] * effects,
        "significant": (whole["si"] * effects > floor) & whole["significant"],
    }
    return Ranking.of([sample.names[j] for j in group.inputs], values, "shapley")


def _detailed(plain: Explanation, drawing: Curves, indices: Indices, used: Sequence[Entry]) -> Explanation:
    """Adds the curves, pairs and surfaces of the significant entries, and keeps their stability."""
    si, names = indices.statistics["si"], [entry.name for entry in used]
    leading = [e for e in np.argsort(-si, kind="stable").tolist() if indices.statistics["significant"][e]]
    if not leading:
        return replace(plain, stability=None)
    curves: list[Curve] = []
    for e in leading:
        curves += drawing.of_members(used[e]) if len(used[e].inputs) > 1 else [drawing.of_entry(e)]
    weakest = np.maximum(np.maximum.outer(indices.floors, indices.floors), _WEAKEST_PAIR)
    pairs = [pair for pair in combinations(leading, 2) if indices.pairs[pair] > weakest[pair]]
    pairs = sorted(pairs, key=lambda pair: -indices.pairs[pair])[:_MOST_PAIRS]
    single = [e for e in leading if len(used[e].inputs) == 1]
    mapped = [pair for pair in pairs if set(pair) <= set(single)] or list(combinations(single[:2], 2))
    return replace(
        plain,
        curves=tuple(curves),
        terms=None if any(entry.dependent for entry in used) else chaos_terms(drawing.fit),
        pairs=tuple(Pair((names[a], names[b]), float(indices.pairs[a, b])) for a, b in pairs),
        surfaces=tuple(drawing.surface(*used[a].inputs, *used[b].inputs) for a, b in mapped[:_MOST_SURFACES]),
        stability=plain.stability and of_leading(plain.stability, si, leading),
        leads=indices.leads[np.ix_(leading, leading)],
    )
