"""Known answers for the statistics of a response, read from the table that prints them."""

from collections.abc import Iterator

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.trials import EXACT, LARGE, NORMAL_95, Answer, Trial
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import LatinHypercube
from sa_desktop.views.responses import statistics_table

PERCENTILES = np.array([5, 50, 95, 99])
ANY_METHOD = "regression"  # the statistics depend on the sample alone


def known_answers() -> Iterator[Trial]:
    yield Trial(cases.NORMAL, cases.RANDOM, _normal, method=ANY_METHOD)
    yield Trial(cases.WEIGHTED, LatinHypercube(20_000), _weighted, method=ANY_METHOD)
    yield Trial(cases.ZEROS, LARGE, _of_the_sample, method=ANY_METHOD)


def _of_the_sample(result: Result) -> Iterator[Answer]:
    found, y = _printed(result), result.sample.raw
    yield Answer("Mean", found["Mean"], y.mean(), EXACT)
    yield Answer("Standard deviation", found["Std. dev."], y.std(ddof=1), EXACT)
    yield Answer("Lowest and highest", [found["Lowest"], found["Highest"]], [y.min(), y.max()], 0)
    yield Answer(
        "Percentiles",
        [found[f"{p}th"] for p in PERCENTILES],
        np.percentile(y, PERCENTILES, method="hazen"),
        EXACT,
    )


def _normal(result: Result) -> Iterator[Answer]:
    yield from _of_the_sample(result)
    yield _interval(_printed(result), 1 / np.sqrt(result.rows_used))


def _weighted(result: Result) -> Iterator[Answer]:
    """Under the weights the response is standard normal. Tolerances are three standard errors."""
    from scipy.special import ndtri

    found, weights = _printed(result), result.sample.weights
    assert weights is not None
    error = np.linalg.norm(weights * result.sample.raw) / result.rows_used
    yield Answer("Mean and standard deviation", [found["Mean"], found["Std. dev."]], [0, 1], 0.02)
    yield Answer("Percentiles", [found[f"{p}th"] for p in PERCENTILES], ndtri(PERCENTILES / 100), 0.07)
    yield _interval(found, float(error))


def _interval(found: dict[str, float], error: float) -> Answer:
    reach = [found["Mean"] - found["Mean low"], found["Mean high"] - found["Mean"]]
    return Answer("Interval on the mean", reach, NORMAL_95 * error, 0.1, "relative")


def _printed(result: Result) -> dict[str, float]:
    table = statistics_table(result.sample)
    return dict(zip((field.heading for field in table.fields), np.array(table.rows[0], float), strict=True))
