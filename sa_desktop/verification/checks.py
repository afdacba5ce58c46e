"""What is checked, against what, and how closely."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtr, ndtri

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column
from sa_desktop.core.progress import SILENT, Cancelled, Progress
from sa_desktop.core.results import Result
from sa_desktop.core.settings import Value
from sa_desktop.designs.plans import (
    Derivative,
    Fast,
    LatinHypercube,
    Morris,
    OneAtATime,
    Plan,
    Sobol,
    make,
)
from sa_desktop.verification import published
from sa_desktop.verification.cases import (
    CORRELATIONS,
    G_DERIVATIVES,
    G_SHARES,
    HILL,
    ISHIGAMI,
    NORMAL,
    QUADRATIC,
    WIDE,
    Case,
    G,
)
from sa_desktop.views.glossary import statistic

Numbers = Floats | Sequence[float]


@dataclass(frozen=True)
class Check:
    """`error` is the largest difference of `found` from `expected`, unless the quantity says otherwise."""

    method: str
    case: str
    runs: str
    quantity: str
    expected: tuple[float, ...]
    found: tuple[float, ...]
    error: float
    tolerance: float
    inputs: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return bool(self.error <= self.tolerance)


@dataclass(frozen=True)
class Outcome:
    """`recomputed` has each column of the published table that could be found, with its number of runs."""

    checks: list[Check] = field(default_factory=list)
    recomputed: dict[str, tuple[Floats, int]] = field(default_factory=dict)
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


@dataclass(frozen=True)
class Trial:
    """One run of a method. `answers` gives, by statistic, its value for every input and the tolerance."""

    method: str
    case: Case
    plan: Plan
    answers: Mapping[str, tuple[Numbers, float]]
    settings: Mapping[str, Value] = field(default_factory=dict)
    column: published.Published | None = None


def run_checks(progress: Progress) -> Outcome:
    start, trials, outcome = time.monotonic(), list(_trials()), Outcome()
    with _noting_faults(outcome, "Libraries", "Sobol' points"):
        outcome.checks.append(_sobol_points())
    for k, trial in enumerate(trials):
        part = progress.part(k / len(trials), (k + 1) / len(trials))
        with _noting_faults(outcome, trial.method, trial.case.title):
            outcome.checks.extend(_checks(trial, outcome, part))
    with _noting_faults(outcome, "Libraries", "SALib"):
        outcome.checks.extend(_agreements())
    return replace(outcome, seconds=time.monotonic() - start)


@contextmanager
def _noting_faults(outcome: Outcome, method: str, case: str) -> Iterator[None]:
    """A broken installation should give a report of what fails, not end the verification."""
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:
        outcome.checks.append(Check(method, case, "", f"Did not run: {error!r}", (), (), np.nan, 0))


def _trials() -> Iterator[Trial]:
    def indices(case: Case, tolerance: float) -> dict[str, tuple[Numbers, float]]:
        return {key: (values, tolerance) for key, values in case.indices.items()}

    few, many, exact = LatinHypercube(500), LatinHypercube(5000), 1e-9
    yield Trial("auto", HILL, few, indices(HILL, 0.02))
    yield Trial("auto", ISHIGAMI, few, indices(ISHIGAMI, 0.02))
    yield Trial("gbm", QUADRATIC, few, indices(QUADRATIC, 0.03))
    yield Trial("forest", QUADRATIC, few, indices(QUADRATIC, 0.05))
    yield Trial("mars", HILL, few, indices(HILL, 0.03))
    yield Trial("pce", QUADRATIC, few, indices(QUADRATIC, 0.005))
    yield Trial("pce", HILL, few, indices(HILL, 0.02))

    spread = np.sqrt(17 / 15)  # of the quadratic
    yield Trial("regression", QUADRATIC, many, {"src": (np.array([2, -3]) / np.sqrt(12) / spread, 0.02)})
    yield Trial("regression", QUADRATIC, few, {"coefficient": ((2, 0), exact)}, {"squares": True})
    yield Trial(
        "regression", NORMAL, many, {"coefficient": (CORRELATIONS, exact), "pearson": (CORRELATIONS, 0.04)}
    )
    spearman = 6 / np.pi * np.arcsin(CORRELATIONS / 2)
    yield Trial("rank-regression", NORMAL, many, {"srrc": (spearman, 0.03), "spearman": (spearman, 0.04)})
    sparse, short = np.pad(CORRELATIONS, (0, 196)), LatinHypercube(100)
    yield Trial("stepwise", WIDE, short, {"significant": (sparse != 0, 0), "srrc": (sparse, 0.12)})
    yield Trial("lasso", WIDE, short, {"significant": (sparse != 0, 0), "coefficient": (sparse, 0.03)})

    yield Trial(
        "mutual-information", NORMAL, many, {"mutual_information": (-np.log(1 - CORRELATIONS**2) / 2, 0.04)}
    )
    deltas, gaps = zip(*map(_normal_shifts, CORRELATIONS), strict=True)
    yield Trial("delta", NORMAL, many, {"delta": (deltas, 0.03)})
    yield Trial("pawn", NORMAL, many, {"pawn": (gaps, 0.05)})

    slopes = {"derivative": ((2 / np.sqrt(12), 1), 0.03)}
    yield Trial("derivative", QUADRATIC, Derivative(128), slopes)
    yield Trial("derivative", QUADRATIC, few, {**slopes, "slope": ((2, -3), 0.05)})
    yield Trial(
        "oat",
        QUADRATIC,
        OneAtATime(),
        {"swing": ((1.8, 2.7), exact), "change_at_high": ((0.9, -1.9575), exact)},
    )
    yield Trial("oat", QUADRATIC, few, {"swing": ((1.8, 2.7), 0.03)})
    effects = {"mu": (2, -3), "mu_star": (2, 3), "sigma": (0, np.sqrt(20 / 19))}
    yield Trial("morris", QUADRATIC, Morris(20), {key: (values, exact) for key, values in effects.items()})
    yield Trial("morris", QUADRATIC, few, {"mu": ((2, -3), 0.05)})
    yield Trial("fast", ISHIGAMI, Fast(2049), indices(ISHIGAMI, 0.04))
    yield Trial("fast", HILL, few, indices(HILL, 0.03))
    yield Trial("sobol", ISHIGAMI, Sobol(8192, pairs=True), indices(ISHIGAMI, 0.02))
    yield Trial("sobol", HILL, few, indices(HILL, 0.02))

    for column in published.COLUMNS:
        answers: dict[str, tuple[Numbers, float]] = {}
        if column.method == "derivative":
            answers = {"derivative": (G_DERIVATIVES, 0.06)}
        elif not column.scaled:
            answers = {column.key: (np.zeros(8), 0.005)}
        yield Trial(column.method, G, column.plan, answers, column=column)


def _checks(trial: Trial, outcome: Outcome, progress: Progress) -> Iterator[Check]:
    case, column = trial.case, trial.column
    result = case.run(
        trial.method,
        make(trial.plan, case.inputs),
        trial.settings,
        Progress(lambda done, _: progress(done, f"Checking {trial.method}")),
    )

    def check(quantity: str, expected: Numbers, found: Floats, error: float, tolerance: float) -> Check:
        values, names = (
            (tuple(map(float, each)) for each in (expected, found)),
            tuple(d.name for d in case.inputs),
        )
        return Check(
            trial.method,
            case.title,
            _runs(trial, result),
            quantity,
            next(values),
            next(values),
            error,
            tolerance,
            names,
        )

    for key, (expected, tolerance) in trial.answers.items():
        found = case.of(result, key)
        yield check(statistic(key).heading, expected, found, float(np.abs(found - expected).max()), tolerance)
    if column:
        found = case.of(result, column.key)
        found /= found.sum() if column.scaled else 1
        outcome.recomputed[column.heading] = found, result.rows_used
        if not trial.answers:
            errors = published.summed_error(found), published.summed_error(column.values)
            yield check("Summed error, under the published", G_SHARES, found, *errors)


def _agreements() -> Iterator[Check]:
    from sa_desktop.verification.salib import salib_answers

    names = tuple(each.name for each in ISHIGAMI.inputs)
    for method, x, key, theirs in salib_answers():
        ours = ISHIGAMI.of(ISHIGAMI.run(method, tuple(map(Column, names, x.T)), {}, SILENT), key)
        runs, quantity = f"{len(x):,} (SALib's design)", f"{statistic(key).heading}, against SALib"
        values = tuple(theirs.tolist()), tuple(ours.tolist())
        yield Check(method, ISHIGAMI.title, runs, quantity, *values, np.abs(ours - theirs).max(), 1e-8, names)


def _runs(trial: Trial, result: Result) -> str:
    """The kind of sample, as the method itself took it."""
    kind = trial.plan.title if result.findings.source == "design" else "sample"
    return f"{result.rows_used:,} ({kind})"


def _sobol_points() -> Check:
    """The sequence's first points, and the balance of a late dimension, which needs scipy's data file."""
    from scipy.stats import qmc

    points = qmc.Sobol(1000, scramble=False).random(8)
    expected = (
        np.array([0, 4, 6, 2, 3, 7, 5, 1, 0, 4, 2, 6, 3, 7, 1, 5, 0, 4, 2, 6, 5, 1, 7, 3, *range(8)]) / 8
    )
    found = np.r_[points[:, :3].T.ravel(), np.sort(points[:, -1])]
    error = float(np.abs(found - expected).max())
    return Check("Libraries", "Sobol' points", "8", "Coordinates", tuple(expected), tuple(found), error, 0)


def _normal_shifts(correlation: float) -> tuple[float, float]:
    """Delta, and PAWN's median over ten slices, for a bivariate normal distribution."""
    x, y = ndtri((np.arange(500) + 0.5) / 500)[:, None], np.linspace(-6, 6, 601)
    excess = ndtr((y - correlation * x) / np.sqrt(1 - correlation**2)) - ndtr(y)
    gaps = np.abs(excess.reshape(10, 50, -1).mean(axis=1)).max(axis=1)
    return float(np.abs(np.diff(excess)).sum(axis=1).mean() / 2), float(np.median(gaps))
