"""Through which barrier? A result explained by intermediate ones, in place of the inputs behind them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats, percentile_ranks
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.regrouping import with_inputs
from sa_desktop.decisions.statistics import Runs
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS, varies
from sa_desktop.tables.wording import counted, quoted

LEVEL = 0.01  # the chance that any unrelated input is taken to be behind an intermediate result
OWN_ROUTE = 0.01  # the share of the variance of the ranks that an input must add, to stay beside them


def through(sample: Sample, intermediates: Sequence[Column]) -> Sample:
    """The sample with the intermediate results among its inputs.

    An input and a result that it decides tell the same thing, and a ranking could not part them. So the
    inputs behind the intermediate results go, but for those that tell more about the response than they do.
    """
    known = np.logical_and.reduce([np.isfinite(column.values[sample.rows]) for column in intermediates])
    rows = sample.rows[known]
    middle = [column for column in intermediates if varies(column, rows)]
    if len(rows) < FEWEST_ROWS or not middle or not varies(sample.response, rows):
        text = f"No intermediate result varies in the runs of “{sample.response.title}”."
        raise Refusal("no-intermediates", text, "Mark another result as intermediate.")
    used = replace(sample, rows=rows, inputs=tuple(c for c in sample.inputs if varies(c, rows)))
    gone = _replaced(used, middle)
    text = (
        f"This analysis has intermediate results among its explanations: {quoted(c.title for c in middle)}."
    )
    if gone:
        text += f" They take the place of the inputs behind them: {quoted(map(used.title, gone), 8)}."
    if lost := len(sample.rows) - len(rows):
        text += f" It leaves out {counted(lost, 'realization')} without them."
    inputs = (*(column for column in used.inputs if column.name not in gone), *middle)
    return replace(with_inputs(used, inputs), history=None, notices=(Notice("intermediates", text),))


def _replaced(sample: Sample, middle: Sequence[Column]) -> list[str]:
    """By additive regressions on ranks, with forward selection."""
    from scipy.special import chdtrc

    runs = Runs.of(sample)
    root = np.sqrt(runs.weights)[:, None]

    def terms(column: Column, degree: int = 3) -> Floats:
        values = column.values[sample.rows]
        if column.levels:
            return _spanning(root * (values[:, None] == np.unique(values)), _spanning(root))
        ranks = 2 * percentile_ranks(values, runs.weights) - 1
        return _spanning(root * np.polynomial.legendre.legvander(ranks, degree), _spanning(root))

    def explained(basis: Floats, target: Floats) -> float:
        return float(((basis.T @ target) ** 2).sum())

    targets, behind = [terms(column, 1) for column in middle], {}
    for column in sample.inputs:
        basis = terms(column)
        p = min(chdtrc(basis.shape[1], runs.size * explained(basis, target)) for target in targets)
        if p < LEVEL / len(sample.inputs) / len(targets):
            behind[column.name] = basis
    response, fitted = terms(sample.response, 1), _spanning(np.hstack([terms(c, 5) for c in middle]))
    while behind:
        added = {name: _spanning(basis, fitted) for name, basis in behind.items()}
        gains = {name: explained(basis, response) for name, basis in added.items()}
        best = max(gains, key=gains.__getitem__)
        chance = chdtrc(
            added[best].shape[1], runs.size * gains[best] / max(1 - explained(fitted, response), 1e-9)
        )
        if gains[best] < OWN_ROUTE or not chance < LEVEL / len(behind):
            break
        fitted = np.hstack([fitted, added[best]])
        del behind[best]
    return list(behind)


def _spanning(columns: Floats, beyond: Floats | None = None) -> Floats:
    """An orthonormal basis of what the columns add to the orthonormal ones in `beyond`."""
    added = columns if beyond is None else columns - beyond @ (beyond.T @ columns)
    basis, sizes, _ = np.linalg.svd(added, full_matrices=False)
    return basis[:, sizes > 1e-8 * np.linalg.norm(columns)]
