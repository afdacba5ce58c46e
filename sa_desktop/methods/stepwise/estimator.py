"""Stepwise regression as in Helton et al. (2006).

In place of their PRESS, the whole selection is repeated in every fold of a held-out R².
"""

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import Findings, Ranking
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.explanation import Stability
from sa_desktop.emulators.subsamples import LEADING, repeated
from sa_desktop.estimators.dependent_rows import Sets
from sa_desktop.estimators.regression import correlations, poor_fit
from sa_desktop.estimators.selection import Rules, Selection
from sa_desktop.estimators.terms import Terms, linear_terms, ranked, standardized


@record("stepwise-fit")
class StepwiseFit:
    """For each step: the input, +1 if it entered and -1 if it left, its p value, and R² afterwards."""

    inputs: tuple[str, ...]
    moves: Ints
    p: Floats
    r2: Floats
    entry: float
    exit: float
    predicted: Floats  # held out
    stability: Stability | None  # of the squared coefficients, if any input entered


def stepwise(
    sample: Sample, ranks: bool, entry: float, exit: float, most: int, seed: int, progress: Progress
) -> Findings:
    progress(0, "Choosing inputs")
    terms, sets = linear_terms(sample, ranks), Sets.of(sample)
    y, centre, spread = standardized(ranked(sample.y) if ranks else sample.y)
    rules = Rules(entry, exit, most)
    model = Selection(terms, y, sets).search(rules, progress=progress.part(0, 0.1))
    predicted = _held_out(terms, y, rules, sets, seed, progress.part(0.1, 1))
    r2 = float(1 - np.sum((y - predicted) ** 2))

    inputs, steps = len(sample.inputs), model.steps
    effects, step, cumulative = terms.effects(model.beta), np.full(inputs, np.nan), np.full(inputs, np.nan)
    for number, move in enumerate(steps, 1):
        step[move.input], cumulative[move.input] = (number, move.r2) if move.entered else (np.nan, np.nan)
    src, ssrc, pcc, plain = (
        ("srrc", "ssrrc", "prcc", "spearman") if ranks else ("src", "ssrc", "pcc", "pearson")
    )
    values = {
        src: effects,
        ssrc: effects**2,
        "step": step,
        "cumulative_r2": cumulative,
        pcc: model.partial,
        plain: correlations(terms, y),
        "p": model.p_values(),
        "significant": np.isfinite(step),
    }
    leading = np.argsort(-(effects**2), kind="stable")[: min(len(model.chosen), LEADING)]

    def refitted(rows: Flags) -> Floats:
        progress(1, "Repeating on part of the realizations")
        kept, _ = terms.within(rows)
        return (
            kept.effects(Selection(kept, standardized(y[rows])[0], sets.within(rows)).search(rules).beta)[
                leading
            ]
            ** 2
        )

    names, whole = tuple(sample.names[j] for j in leading), effects[leading] ** 2
    detail = StepwiseFit(
        tuple(sample.names[move.input] for move in steps),
        np.array([1 if move.entered else -1 for move in steps], int),
        np.array([move.p for move in steps]),
        np.array([move.r2 for move in steps]),
        entry,
        exit,
        centre + spread * np.sqrt(len(y)) * predicted,
        repeated(sample, sets.shuffled(seed), names, whole, refitted) if names else None,
    )
    notices = poor_fit(r2, ranks)
    if len(model.chosen) == most < inputs:
        text = f"The selection stopped at its limit of {most} inputs, and more might have entered."
        notices += (Notice("step-limit", text, "Raise “Most inputs” in the settings."),)
    return Findings(Ranking.of(sample.names, values, src), r2, "sample", notices, detail)


def _held_out(terms: Terms, y: Floats, rules: Rules, sets: Sets, seed: int, progress: Progress) -> Floats:
    predicted, fold = np.empty(len(y)), sets.folds(seed)
    for k in progress.each(range(fold.max() + 1), "Checking on held-out realizations"):
        kept, others = terms.within(fold != k)
        target, centre, spread = standardized(y[fold != k])
        beta = Selection(kept, target, sets.within(fold != k)).search(rules).beta
        predicted[fold == k] = centre + spread * np.sqrt(len(target)) * (others @ beta)
    return predicted
