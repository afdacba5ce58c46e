"""The default method's known answers, on every scale and with every kind of sample.

A Latin hypercube of 500 runs fixes the variance of a normal input to about 1%, so an index from a good fit is
within 0.005 of the truth, and closer with uniform inputs. More is allowed where the strata are lost,
as with weights and groups, and where the response has a kink or a jump.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers import emulated as known
from sa_desktop.answers.linear import Textbook
from sa_desktop.answers.trials import (
    EXACT,
    NORMAL_95,
    SMALL,
    Answer,
    Trial,
    expecting,
    statistics,
)
from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.results import Result
from sa_desktop.designs.plans import LatinHypercube

GOOD_FIT, UNIFORM_FIT = 0.005, 0.002
RUNS = LatinHypercube(1000)


def known_answers() -> Iterator[Trial]:
    yield known.general(UNIFORM_FIT)
    yield known.intervals()
    for case in (cases.HILL, cases.ISHIGAMI):
        yield Trial(case, SMALL, partial(known.indices, case=case, error=UNIFORM_FIT))
    yield Trial(cases.NOISY, RUNS, _noisy)
    yield Trial(cases.NESTED, RUNS, _nested)
    yield Trial(cases.WIDE, LatinHypercube(150), expecting(0, significant=np.pad(cases.SHARES, (0, 196)) > 0))
    yield Trial(cases.DECADES, SMALL, _of_normal_sum(lambda r: r, GOOD_FIT), scale="log")
    yield Trial(cases.DECADES, SMALL, _of_normal_sum(lambda r: np.arcsin(r / 2), 2 * GOOD_FIT), scale="rank")
    yield Trial(cases.DECADES, RUNS, _of_normal_sum(np.arcsin, 2 * GOOD_FIT), scale="exceedance")
    yield Trial(cases.ZEROS, SMALL, _of_normal_sum(_rectified, 2 * GOOD_FIT), scale="log", floor=1.0)
    yield Trial(cases.WEIGHTED, RUNS, _of_normal_sum(lambda r: r, 3 * GOOD_FIT))
    yield Trial(cases.GROUPED, SMALL, _grouped)
    yield Trial(cases.DEPENDENT, RUNS, _dependent)
    yield Trial(cases.HISTORY, SMALL, _against_time)


def _of_normal_sum(
    covariance: Callable[[Floats], Floats], tolerance: float
) -> Callable[[Result], Iterator[Answer]]:
    """For any function g of the normal sum.

    `covariance` is that of g(a) and g(b), up to a factor, for standard normal a and b with a correlation r.
    """
    whole = covariance(np.ones(1))
    first, total = covariance(cases.SHARES) / whole, 1 - covariance(np.minimum(1 - cases.SHARES, 1)) / whole
    return expecting(tolerance, si=total / total.sum(), first=first, total=total)


def _rectified(r: Floats) -> Floats:
    """That covariance for max(z, 0)."""
    return np.sqrt(1 - r**2) + r * (np.pi - np.arccos(r)) - 1


def _noisy(result: Result) -> Iterator[Answer]:
    """A squared correlation ρ² has a standard error of 2ρ(1 − ρ²)/√n, and one and a half are allowed.

    The noise floor is the share that the largest of four inert inputs takes once in fifty analyses, by a line
    and a parabola. An inert input's upper bounds are at least twice that, and under the weakest real share.
    """
    from scipy.stats import chi2

    rows, shares = result.rows_used, cases.SHARES / 2
    tolerance = 1.5 * 2 * np.sqrt(1 / 3) * (1 - 1 / 3) / np.sqrt(rows)  # at the worst ρ
    yield Answer("r2", result.r2 or 0, 0.5, tolerance)
    yield from statistics(result, tolerance, first=shares, total=shares)
    yield from statistics(result, 0, significant=shares > 0)
    floor, inert = 0.5 * chi2.isf(0.02 / 4, 2) / rows, result.ranking["x4"]
    yield Answer("Noise floor", result.findings.detail.noise_floor, floor, 0.1, "relative")
    yield Answer("First-order bound of an inert input", inert["first_high"], 2 * floor, 0.1, "relative")
    bounds = np.array([inert["si_high"], inert["total_high"]])
    yield Answer("Its other upper bounds", bounds, bounds.clip(2 * floor, shares[2]), 0.1, "relative")


def _nested(result: Result) -> Iterator[Answer]:
    """A fit that took the rows as independent would learn x5 from the values of x1 and x3.

    The margin of x1's share is at least that from its own sampled variance, which rests on the outer runs.
    """
    sample, x1 = result.sample, result.ranking["x1"]
    hidden = sample.y - sample.values("x1") - sample.values("x2")
    yield Answer("r2", result.r2 or 0, 1 - hidden.var() / sample.y.var(), 0.04)
    yield from statistics(result, 0, significant=[1, 1, 0, 0])
    yield Answer("Leads between two equal inputs", result.findings.detail.leads, 0, 0)
    margin = NORMAL_95 * (1 / 3) * (2 / 3) * np.sqrt(2 * cases.INNER_RUNS / result.rows_used)
    found = (x1["first_high"] - x1["first_low"]) / 2
    yield Answer("Margin of an outer input's index", found, margin, known.WIDTH, "shortfall")


def _grouped(result: Result) -> Iterator[Answer]:
    members = cases.SHARES[1:3]
    yield from _group(result, ("x2", "x3"), members.sum(), members, members, 5 * GOOD_FIT)


def _dependent(result: Result) -> Iterator[Answer]:
    """The pair has a variance of 2.05 in 3.05. Given x1 its mean is 1.4 x1, and given x2 it is 1.3 x2."""
    together, alone = 2.05 / 3.05, np.array([1.4, 1.3]) ** 2 / 3.05
    yield from _group(
        result, ("x1", "x2"), together, alone, (alone + together - alone[::-1]) / 2, 3 * GOOD_FIT
    )


def _group(
    result: Result, names: tuple[str, ...], share: float, first: Floats, shapley: Floats, tolerance: float
) -> Iterator[Answer]:
    ((title, members),) = result.ranking.members.items()
    yield Answer(
        "The group's indices",
        [result.ranking[title][key] for key in (*known.INDICES, "shapley")],
        share,
        tolerance,
    )
    yield Answer(
        "Its members' first-order indices", [members[name]["first"] for name in names], first, tolerance
    )
    yield Answer(
        "Its members' Shapley effects", [members[name]["shapley"] for name in names], shapley, tolerance
    )
    yield Answer("Its members ranked", [members[name]["significant"] for name in names], 1, 0)


def _against_time(result: Result) -> Iterator[Answer]:
    timeline, history = result.timeline, result.sample.history
    assert timeline is not None and history is not None
    places = [timeline.names.index(name) for name in ("x1", "x2")]
    shares = np.column_stack([np.cos(cases.TIMES), np.sin(cases.TIMES)]) ** 2
    samples = (replace(result.sample, response=Column("y", y)) for y in history.values.T)
    yield Answer("Times analyzed", timeline.times, cases.TIMES, 0)
    yield Answer("SI against time", timeline.values["si"][:, places], shares, GOOD_FIT)
    yield Answer("R² against time", timeline.r2, 1, GOOD_FIT)
    yield Answer(
        "PRCC against time",
        timeline.values["prcc"][:, places],
        [Textbook.of(each, True).partial[:2] for each in samples],
        EXACT,
    )
