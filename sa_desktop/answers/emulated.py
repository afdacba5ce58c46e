"""The known answers that the methods with an emulator share.

`error` is how far an emulator of that kind may be from an index, at 500 runs of a smooth function.
"""

from collections.abc import Callable, Iterator

import numpy as np

from sa_desktop.answers.cases import INTERACTION, NORMAL, RANDOM, RANDOM_RUNS, SHARES, Case
from sa_desktop.answers.trials import (
    EXACT,
    NORMAL_95,
    SMALL,
    Answer,
    Measure,
    Trial,
    column,
    margins,
    statistics,
)
from sa_desktop.core.arrays import Floats
from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Explanation

INDICES = ("si", "first", "total")
WIDTH = 0.15  # the relative error allowed in a standard error that is estimated from 1,000 runs
STRATA = 0.003  # how far a hypercube of 500 runs leaves an exact fit's indices and curves from the truth
# With an exact fit to a random sample, the only error is in the inputs' sampled means and variances.
# A sampled variance has a relative variance of 2/n, and the delta method gives that of each share.
ERRORS = SHARES * np.sqrt(2 / RANDOM_RUNS * ((1 - SHARES) ** 2 + SHARES @ SHARES - SHARES**2))


def general(error: float, more: Callable[[Result], Iterator[Answer]] = lambda result: iter(())) -> Trial:
    """Every kind of number that an emulator method gives, and `more` that are the method's own."""

    def answers(result: Result) -> Iterator[Answer]:
        yield from indices(result, INTERACTION, error)
        yield from _explanation(result, INTERACTION, error)
        yield from more(result)

    return Trial(INTERACTION, SMALL, answers)


def indices(result: Result, case: Case, error: float) -> Iterator[Answer]:
    yield from fit(result, error)
    yield from statistics(result, error, **case.indices, shapley=case.shapley)
    yield from statistics(result, 0, significant=case.indices["total"] > EXACT)
    truth = np.array([case.indices[key] for key in INDICES])
    low, high = (np.array([column(result, f"{key}_{end}") for key in INDICES]) for end in ("low", "high"))
    yield Answer("Intervals hold the truth", truth.clip(low, high), truth, error / 2)
    yield Answer("Ends of the intervals", [low, high], [truth, truth], STRATA + 2 * error)


def fit(result: Result, error: float) -> Iterator[Answer]:
    """Of a function without noise, for any method that runs on an emulator."""
    members = result.findings.detail.members
    yield Answer("r2", result.r2 or 0, 1, error)
    yield Answer("Best emulator's R²", max(member.r2 for member in members), 1, error)
    yield Answer("Sum of the emulators' weights", sum(member.weight for member in members), 1, 1e-6)
    yield Answer("Noise floor", result.findings.detail.noise_floor, 0, error / 2)


def intervals() -> Trial:
    """For an emulator that fits the normal sum exactly."""

    def answers(result: Result) -> Iterator[Answer]:
        yield from statistics(result, 1.5 * ERRORS.max(), **dict.fromkeys(INDICES, SHARES))
        for key in INDICES:
            yield from margins(result, key, ERRORS, WIDTH)
        yield from _bands(result, "relative")

    return Trial(NORMAL, RANDOM, answers)


def intervals_of_trees() -> Trial:
    """Trees fit the normal sum roughly, which adds a little to an index's error and much to a curve's.

    SI is R² times the share on which its interval is centred, so only that interval's width is known.
    """

    def answers(result: Result) -> Iterator[Answer]:
        for key in ("first", "total"):
            yield from margins(result, key, ERRORS, 2 * WIDTH)
        width = (column(result, "si_high") - column(result, "si_low"))[SHARES > 0]
        yield Answer(
            "Width of the interval on SI", width, 2 * NORMAL_95 * ERRORS[SHARES > 0], 2 * WIDTH, "relative"
        )
        yield from _bands(result, "shortfall")

    return Trial(NORMAL, RANDOM, answers)


def _bands(result: Result, measure: Measure) -> Iterator[Answer]:
    """A curve of the normal sum is shifted by the other inputs' sampled means."""
    curves = result.findings.detail.curves
    known = [NORMAL_95 * np.sqrt((1 - SHARES[_place(result, c.input)]) / RANDOM_RUNS) for c in curves]
    yield Answer("Curves' bands, below", [np.median(c.y - c.low) for c in curves], known, WIDTH, measure)
    yield Answer("Curves' bands, above", [np.median(c.high - c.y) for c in curves], known, WIDTH, measure)


def _explanation(result: Result, case: Case, error: float) -> Iterator[Answer]:
    detail: Explanation = result.findings.detail
    y, si = result.sample.y, case.indices["si"]
    yield Answer(
        "R² of the held-out predictions",
        1 - np.mean((y - detail.predicted) ** 2) / y.var(),
        result.r2 or 0,
        1e-4,
    )

    pairs = {tuple(sorted(_place(result, name) for name in pair.names)): pair.index for pair in detail.pairs}
    known = {held: share for held, share in case.terms.items() if len(held) == 2}
    yield Answer("Pair indices", [pairs.get(held, 0) for held in known], list(known.values()), error)

    def typical(found: Floats, held: dict[int, Floats]) -> float:
        """The root mean square error, in standard deviations of the response."""
        return float(np.sqrt(np.mean((found - case.mean(held)) ** 2)) / y.std())

    band = NORMAL_95 / np.sqrt(len(y))  # the most that the other inputs' sampled means add
    for title, part, tolerance in (
        ("Curves", "y", STRATA + error),
        ("Curves' bands, below", "low", band + STRATA + 2 * error),
        ("Curves' bands, above", "high", band + STRATA + 2 * error),
    ):
        errors = [typical(getattr(c, part), {_place(result, c.input): c.x}) for c in detail.curves]
        yield Answer(title, errors, 0, tolerance)
    errors = [
        typical(s.z, {_place(result, s.inputs[0]): s.x[None], _place(result, s.inputs[1]): s.y[:, None]})
        for s in detail.surfaces
    ]
    yield Answer("Surfaces", errors, 0, 4 * error)
    # Half of the fall of −3 x² lies above √½, and any range that holds half is at least that long.
    start, end = next(curve.strongest for curve in detail.curves if curve.input == "x2") or (0, 0)
    yield Answer("Strongest range", [start, end], [np.sqrt(0.5), 1], 0.03 + error)

    assert (
        detail.leads is not None
        and detail.stability is not None
        and detail.stability.by_replicate is not None
    )
    leading = si[[_place(result, name) for name in detail.stability.names]]
    yield Answer("Inputs that surely lead others", detail.leads, leading[:, None] > leading, 0)
    yield Answer("SI from half of the runs", detail.stability.by_size[-2], leading, STRATA + 2 * error)
    yield Answer("SI of each replicate", detail.stability.by_replicate, [leading] * 2, STRATA + 2 * error)


def _place(result: Result, name: str) -> int:
    return result.sample.names.index(name)
