"""The one way from a sample, through any emulator, to a ranking and its explanation."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from sa_desktop.core.arrays import Array, Floats, Ints
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.curves import Curves
from sa_desktop.emulators.entries import Entry, entries_of, in_use, marginal_of
from sa_desktop.emulators.expansion import Search
from sa_desktop.emulators.explanation import Curve, Explanation, Pair, Surface
from sa_desktop.emulators.indices import Indices, indices_of, noise_floor, shares_of
from sa_desktop.emulators.integration import Base, decompose
from sa_desktop.emulators.members import member_shares
from sa_desktop.emulators.problem import Problem
from sa_desktop.emulators.remarks import remarks
from sa_desktop.emulators.stability import stability_of
from sa_desktop.emulators.trees import Trees
from sa_desktop.emulators.validation import Fit, Learner, cross_validated

STATISTICS = (
    *(f"{index}{end}" for index in ("si", "first", "total") for end in ("", "_low", "_high")),
    "shapley",
)
_WEAKEST_PAIR = 0.002
_MOST_PAIRS, _MOST_SURFACES = 30, 3


def explain(
    sample: Sample, learners: Sequence[Learner], seed: int, progress: Progress, influence: bool = False
) -> Findings:
    """With `influence`, the one learner is of trees, and their relative influence is reported too."""
    problem = Problem.of(sample, seed, progress.part(0, 0.04))
    entries = entries_of(problem)
    if progress.provisional:
        progress.provisional(_first_look(problem, entries, lambda: progress(0.04, "Taking a first look")))
    fit = cross_validated(problem, learners, progress.part(0.06, 0.75))
    floor = noise_floor(problem, fit.r2)
    used = in_use(problem, entries, fit.model)
    statistics: dict[str, Array] = {key: np.zeros(0) for key in STATISTICS}
    details: dict = {}
    members: dict[str, Ranking] = {}
    if used:

        def tick(done: float, stage: str) -> Callable[[], None]:
            return lambda: progress(done, stage)

        marginals = [
            marginal_of(problem, entry.inputs, fit.model) for entry in progress.part(0.75, 0.76).each(used)
        ]
        indices = indices_of(fit, marginals, tick(0.76, "Working out the indices"))
        statistics = dict(indices.statistics)
        leading = np.argsort(-statistics["si"], kind="stable")[: (statistics["si"] > floor).sum()]
        base = indices.base.first(128).z()
        for e, entry in enumerate(used):
            if entry.grouped:
                shares = member_shares(fit, entry, base, tick(0.86, "Working out the groups"))
                members[entry.name] = _members(problem, entry, shares, statistics, e, floor)
        curves, pairs = Curves(fit, indices), _pairs(indices, leading, floor)
        names = [entry.name for entry in used]
        details = {
            "curves": _curves(curves, used, leading, progress.part(0.87, 0.9)),
            "pairs": tuple(Pair((names[a], names[b]), float(indices.pairs[a, b])) for a, b in pairs),
            "surfaces": _surfaces(curves, used, leading, pairs),
        }
        if len(leading):
            details["stability"] = stability_of(fit, indices, names, leading, tick(0.9, "Checking stability"))
    if influence:
        statistics["relative_influence"] = _relative_influence(fit, used)
    for entry in entries:
        if entry.grouped and entry not in used:
            nothing = np.zeros((2, len(entry.inputs)))
            members[entry.name] = _members(problem, entry, (nothing[0], nothing[1]), statistics, None, floor)
    ranking = _ranking(entries, used, statistics, floor, members)
    notices: tuple[Notice, ...] = remarks(fit, entries, ranking)
    explanation = Explanation(problem.restored(fit.predicted), fit.members, floor, **details)
    return Findings(ranking, fit.r2, "emulator", notices, explanation)


def _first_look(problem: Problem, entries: tuple[Entry, ...], tick: Callable[[], None]) -> Findings:
    """A small expansion on part of the rows, judged on some others."""
    held = (problem.folds == 0) & (problem.point < 5000)
    training = problem.training(np.flatnonzero(~held), tick).first(2000)
    model = Search(training, training.y, terms=80).run(patience=2)
    r2 = problem.r2(model.predict(problem.z[held]), np.flatnonzero(held))
    used = in_use(problem, entries, model)
    statistics = {key: np.zeros(0) for key in ("si", "first", "total")}
    if used:
        marginals = [marginal_of(problem, entry.inputs, model) for entry in used]
        parts = decompose(model, Base.of(marginals, problem.z.shape[1], 512, problem.seed), tick)
        shares = shares_of(parts.total), parts.first / parts.variance, parts.total / parts.variance
        statistics = {
            key: max(r2, 0) * share.clip(0, 1) for key, share in zip(statistics, shares, strict=True)
        }
    return Findings(_ranking(entries, used, statistics, noise_floor(problem, r2), {}), r2, "emulator")


def _ranking(
    entries: Sequence[Entry],
    used: Sequence[Entry],
    statistics: dict[str, Array],
    floor: float,
    members: dict[str, Ranking],
) -> Ranking:
    """Entries that the emulator does not use get zeros."""
    ordered = [*used, *(entry for entry in entries if entry not in used)]
    values = {key: np.pad(column, (0, len(entries) - len(used))) for key, column in statistics.items()}
    values["significant"] = values["si"] > floor
    return Ranking.of([entry.name for entry in ordered], values, "si", members)


def _members(
    problem: Problem,
    entry: Entry,
    shares: tuple[Floats, Floats],
    statistics: dict[str, Array],
    position: int | None,
    floor: float,
) -> Ranking:
    own = {key: 0.0 if position is None else statistics[key][position] for key in ("si", "first", "shapley")}
    first, effects = shares
    values = {"first": own["first"] * first, "shapley": own["shapley"] * effects}
    values["significant"] = own["si"] * effects > floor
    return Ranking.of([problem.sample.names[j] for j in entry.inputs], values, "shapley")


def _pairs(indices: Indices, leading: Ints, floor: float) -> list[tuple[int, int]]:
    found = [
        pair for pair in combinations(leading.tolist(), 2) if indices.pairs[pair] > max(floor, _WEAKEST_PAIR)
    ]
    return sorted(found, key=lambda pair: -indices.pairs[pair])[:_MOST_PAIRS]


def _curves(curves: Curves, used: Sequence[Entry], leading: Ints, progress: Progress) -> tuple[Curve, ...]:
    found: list[Curve] = []
    for e in progress.each(leading, "Drawing the curves"):
        found += curves.of_members(used[e]) if len(used[e].inputs) > 1 else [curves.of_entry(e)]
    return tuple(found)


def _surfaces(
    curves: Curves, used: Sequence[Entry], leading: Ints, pairs: list[tuple[int, int]]
) -> tuple[Surface, ...]:
    """For the strongest pairs of single inputs, or else for the two that lead."""
    single = [e for e in leading.tolist() if len(used[e].inputs) == 1]
    chosen = [pair for pair in pairs if set(pair) <= set(single)] or list(combinations(single[:2], 2))
    return tuple(curves.surface(used[a].inputs[0], used[b].inputs[0]) for a, b in chosen[:_MOST_SURFACES])


def _relative_influence(fit: Fit, used: Sequence[Entry]) -> Floats:
    (trees,) = fit.model.models
    if not isinstance(trees, Trees):
        return np.zeros(len(used))
    return shares_of(
        np.array([trees.gains[fit.problem.space.coordinates(entry.inputs)].sum() for entry in used])
    )
