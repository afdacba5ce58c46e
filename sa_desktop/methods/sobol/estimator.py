"""Sobol' indices from swapped samples: Saltelli et al. (2010), with Jansen's estimator of the total.

Intervals are by the delta method, not the bootstrap. A pair's index is a product of two differences, which
has less noise than the estimator of Saltelli (2002); that one is kept beside it.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sa_desktop.core.arrays import NORMAL_95, Array, Floats
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.estimators.chosen_points import (
    DesignRun,
    Estimate,
    Runs,
    entry_name,
    of_the_response,
    scaled_to_one,
    stands_out,
)

if TYPE_CHECKING:
    from sa_desktop.estimators.surrogate import Surrogate

KEYS = ("total", "first", "si")
MOST_PAIRED = 60  # the leading factors whose pairs are kept


@record("second-order-indices")
class SecondOrder:
    """Second-order indices, and their standard errors, of each two of `names`.

    `classic` is the noisier estimate of Saltelli (2002) that SALib prints, its first input down the rows.
    """

    names: tuple[str, ...]
    indices: Floats
    errors: Floats
    classic: Floats

    @property
    def margins(self) -> Floats:
        """Half the width of each 95% interval."""
        return NORMAL_95 * self.errors


def on_design(runs: Runs) -> Estimate:
    design = runs.design
    names = [entry_name(runs.sample, inputs, {}) for inputs in design.factors]
    values, pairs = _indices(runs.y[design.rows], names)
    values |= {"si": scaled_to_one(values["total"]), "significant": stands_out(np.sqrt(values["total"]))}
    return Estimate(values, DesignRun(len(design.rows), particulars=pairs))


def on_emulator(model: "Surrogate", progress: Progress, blocks: int, pairs: bool) -> Estimate:
    a, b = model.points(blocks)
    parts = [model(a, progress.part(0, 0)), model.swapped(a, b, progress.part(0, 0.5 if pairs else 1))]
    if pairs:
        parts.append(model.swapped(b, a, progress.part(0.5, 1)))
    names = [entry_name(model.sample, factor.inputs, model.groups) for factor in model.factors]
    values, found = _indices(np.column_stack([*parts, model(b, progress.part(1, 1))]), names)
    if found:
        found = replace(found, indices=model.explained * found.indices, errors=model.explained * found.errors)
    return Estimate(
        of_the_response(values["first"], values["total"], model.explained),
        DesignRun(blocks, particulars=found),
    )


def _indices(y: Floats, names: list[str]) -> tuple[dict[str, Array], SecondOrder | None]:
    """`y` has a row for each block. Intervals are by the delta method, with blocks as independent."""
    count, blocks = len(names), len(y)
    y = (y - y.mean()) / (np.ptp(y) or 1)
    a, b, a_with, b_with = y[:, :1], y[:, -1:], y[:, 1 : count + 1], y[:, count + 1 : -1]
    squares = ((y[:, [0, -1]] - y[:, [0, -1]].mean()) ** 2).mean(axis=1, keepdims=True)
    variance = squares.mean() or y.var() or 1

    def share(parts: Floats) -> tuple[Floats, Floats]:
        index = parts.mean(axis=0) / variance
        return index, (parts - index * squares).std(axis=0, ddof=1) / variance / np.sqrt(blocks)

    values: dict[str, Array] = {}
    for key, parts in (("total", (a_with - a) ** 2 / 2), ("first", b * (a_with - a))):
        index, error = share(parts)
        values |= {
            key: index,
            f"{key}_low": index - NORMAL_95 * error,
            f"{key}_high": index + NORMAL_95 * error,
        }
    if not b_with.size or count < 2:
        return values, None
    leading = np.sort(np.argsort(-values["total"], kind="stable")[:MOST_PAIRED])
    from_a, from_b = b_with[:, leading], a_with[:, leading]
    both = [share((from_a[:, [j]] - b) * (from_b - a)) for j in range(len(leading))]
    indices, errors = ((part + part.T) / 2 for part in np.swapaxes(both, 0, 1))
    first = values["first"][leading]
    classic = (from_a.T @ from_b / blocks - np.mean(a * b)) / variance - first - first[:, None]
    return values, SecondOrder(tuple(names[j] for j in leading), indices, errors, classic)
