"""The known answers that the measures of the whole distribution share."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers.cases import CORRELATIONS
from sa_desktop.answers.trials import Answer, column, statistics
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result

GRID = np.linspace(-6, 6, 601)
INERT = slice(3, None)  # the inputs of the wide case that have no effect


def conditional_cdf(correlation: float, y: Floats = GRID, points: int = 500) -> Floats:
    """Of one of two standard normal variables, at evenly spaced quantiles of the other: a row for each."""
    from scipy.special import ndtr, ndtri

    x = ndtri((np.arange(points) + 0.5) / points)[:, None]
    return ndtr((y - correlation * x) / np.sqrt(1 - correlation**2))


def distributions(result: Result) -> Iterator[Answer]:
    """For the normal sum. The tolerance is Kolmogorov's distance that a quarter passes once in 10,000."""
    drawn = result.findings.detail.conditionals[0]
    quarters = conditional_cdf(CORRELATIONS[0], drawn.y).reshape(4, -1, len(drawn.y)).mean(axis=1)
    known = np.vstack([quarters, quarters.mean(axis=0)])
    yield Answer(
        "Conditional distributions",
        np.vstack([drawn.shares, drawn.overall]),
        known,
        2.2 / np.sqrt(result.rows_used / 4),
    )
    yield from statistics(result, 0, significant=CORRELATIONS != 0)


def null_distribution(result: Result) -> Iterator[Answer]:
    """For the wide case, in which the p values of the inert inputs must be uniform."""
    p = column(result, "p")
    inert = np.sort(p[INERT])
    yield Answer(
        "p of the inert inputs, from uniform", inert, (np.arange(len(inert)) + 0.5) / len(inert), 0.12
    )
    yield Answer("p of the leading input", p[0], 0, 1e-10)
    yield Answer("Inert inputs ranked", column(result, "significant")[INERT].sum(), 0, 0)
