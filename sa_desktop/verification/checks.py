"""Runs every trial, and compares each result with its known answers."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sa_desktop.answers.trials import Answer, Trial
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.results import Result
from sa_desktop.methods import registry
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.verification import assessments, decisions, published, response

# Answers that belong to no method, by their heading in the report. Each trial names the method to run.
OTHER_ANSWERS: dict[str, Callable[[], Iterable[Trial]]] = {
    "Response": response.known_answers,
    "Decisions": decisions.known_answers,
    "Assessments": assessments.known_answers,
}
LIBRARIES = "Libraries"


@dataclass(frozen=True)
class Check:
    """`subject` is a method's name, or a heading of other answers."""

    subject: str
    answer: Answer
    trial: Trial | None = None
    result: Result | None = field(default=None, repr=False)

    @property
    def passed(self) -> bool:
        return bool(self.answer.error <= self.answer.tolerance)


@dataclass(frozen=True)
class Outcome:
    checks: list[Check]
    seconds: float

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def run_checks(progress: Progress) -> Outcome:
    start, checks = time.monotonic(), list[Check]()
    subjects = [*registry.NAMES, *OTHER_ANSWERS]
    results: dict[object, Result] = {}  # trials of the same analysis share it

    def of_trial(subject: str, trial: Trial, part: Progress) -> Iterator[Check]:
        key = trial.method, trial.case, trial.plan, trial.scale, trial.floor, *trial.settings.items()
        if key not in results:
            named = Progress(lambda done, _: part(done, f"Checking {subject}"))
            sample = trial.case.sample(trial.plan)
            results[key] = analyze_sample(
                sample, trial.method, trial.settings, trial.scale, trial.floor, progress=named
            )
        yield from (Check(subject, answer, trial, results[key]) for answer in trial.answers(results[key]))

    def of_subject(subject: str, part: Progress) -> Iterator[Check]:
        trials = trials_of(subject)
        for k, trial in enumerate(trials):
            yield from _noting_faults(
                of_trial(subject, trial, part.part(k / len(trials), (k + 1) / len(trials))), subject, trial
            )

    for k, subject in enumerate(subjects):
        checks += _noting_faults(
            of_subject(subject, progress.part(k / len(subjects), (k + 1) / len(subjects))), subject
        )
    checks += _noting_faults(_sobol_points(), LIBRARIES)
    return Outcome(checks, time.monotonic() - start)


def trials_of(subject: str) -> list[Trial]:
    if subject in OTHER_ANSWERS:
        return list(OTHER_ANSWERS[subject]())
    own = [replace(trial, method=subject) for trial in registry.method(subject).known_answers()]
    return own + [column.trial for column in published.COLUMNS if column.method == subject]


def _noting_faults(checks: Iterator[Check], subject: str, trial: Trial | None = None) -> Iterator[Check]:
    """A broken installation should give a report of what fails, not end the verification."""
    try:
        yield from checks
    except Cancelled:
        raise
    except Exception as error:
        yield Check(subject, Answer(f"Did not run: {error!r}", np.nan, 0, 0), trial)


def _sobol_points() -> Iterator[Check]:
    """The sequence's first points, and the balance of a late dimension, which needs scipy's data file."""
    from scipy.stats import qmc

    points = qmc.Sobol(1000, scramble=False).random(8)
    known = np.array([0, 4, 6, 2, 3, 7, 5, 1, 0, 4, 2, 6, 3, 7, 1, 5, 0, 4, 2, 6, 5, 1, 7, 3, *range(8)]) / 8
    yield Check(
        LIBRARIES, Answer("Sobol' points", np.r_[points[:, :3].T.ravel(), np.sort(points[:, -1])], known, 0)
    )
