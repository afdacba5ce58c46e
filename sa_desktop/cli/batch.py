"""Running a study's jobs from the command line."""

import argparse
import sys
from dataclasses import replace
from functools import reduce

import numpy as np

from sa_desktop.cli import outputs
from sa_desktop.core.files import stamp
from sa_desktop.core.notices import Refusal
from sa_desktop.core.results import Ranking
from sa_desktop.core.workers import Workers
from sa_desktop.project.reports import Report
from sa_desktop.project.runner import Runner, run_job
from sa_desktop.project.study import Job, Run, Study

_ROUNDING = 1e-6  # another processor or version rounds differently, far below any printed digit


def complete(
    study: Study, args: argparse.Namespace, report_name: str | None = None, keep: bool = False
) -> int:
    """Runs the jobs and writes the outputs. One job's failure stops nothing, unless all fail."""
    if not study.jobs:
        raise Refusal(
            "nothing-to-run", "There is no response to analyze.", "Give a column the role of response."
        )
    report = outputs.configured(_report(study, report_name), args)
    before = args.save and stamp(args.save)
    jobs = study.pending if keep else study.all_jobs
    with Workers() as pool:
        workers = pool if len(study.all_jobs) > 1 and pool.size > 1 else None
        runs = _run(study, jobs, workers)
        _say_if_reproduced(study, runs)
        stored = reduce(Study.with_run, runs, study)
        # An out-of-date result stays in the project when its rerun is interrupted, but is not reported.
        stale = set(stored.pending)
        current = tuple(run for run in stored.runs if run.job not in stale)
        study = reduce(Study.with_run, runs, replace(stored, runs=current))
        problems = [run for job in study.jobs if (run := study.run(job)) and run.problem]
        if len(problems) == len(study.jobs):
            raise Refusal("no-results", " ".join(_reasons(problems)[:3]))
        for reason in _reasons(problems):
            print(f"Not analyzed: {reason}", file=sys.stderr)
        interrupted = [run for run in runs if run.interrupted]
        for run in interrupted:
            if stored.result(run.job):
                kept = f"The stored result of “{run.response}” by “{run.analysis}” is kept."
                print(f"Not run again: {run.problem} {kept}", file=sys.stderr)
        saved = not args.save or outputs.save(stored, report, args.save, before)
        outputs.write(study, report, args, workers)
    return int(bool(interrupted) or not saved)


def _reasons(runs: list[Run]) -> list[str]:
    return list(dict.fromkeys(str(run.problem) for run in runs))


def _report(study: Study, name: str | None) -> Report:
    names = [report.name for report in study.reports]
    if name is None:
        return study.reports[0] if names else Report()
    if name not in names:
        raise Refusal(
            "unknown-report", f"The project has no report “{name}”.", f"It has: {', '.join(names)}."
        )
    return study.report(name)


def _run(study: Study, jobs: tuple[Job, ...], workers: Workers | None) -> list[Run]:
    runs: dict[Job, Run] = {}

    def finished(run: Run) -> None:
        runs[run.job] = run
        if run.result:
            title = run.job.title + f" in {run.dataset}" * (len(study.datasets) > 1 and not run.base)
            print(f"[{len(runs)}/{len(jobs)}] {title}: {run.analysis}", file=sys.stderr, flush=True)

    if workers is None:
        for job in jobs:
            finished(run_job(study, job))
    else:
        runner = Runner(workers, finished)
        runner.submit(study, jobs)
        try:
            while not runner.wait(0.2):  # an endless wait would not hear Ctrl+C on Windows
                pass
        finally:
            runner.cancel()
    return [runs[job] for job in jobs]


def _say_if_reproduced(stored: Study, runs: list[Run]) -> None:
    pairs = [
        (old.result.ranking, new.result.ranking if new.result else None)
        for new in runs
        if (old := stored.run(new.job)) and old.key == new.key and old.result
    ]
    if pairs:
        exact, close = (
            sum(_agree(old, new, tolerance) for old, new in pairs) for tolerance in (0, _ROUNDING)
        )
        others = f", and {close - exact} apart from rounding" if close > exact else ""
        print(f"Stored results reproduced exactly: {exact} of {len(pairs)}{others}.", file=sys.stderr)


def _agree(old: Ranking, new: Ranking | None, tolerance: float) -> bool:
    """To within a share of each statistic's largest value."""
    if new is None or old.names != new.names or not new.values.keys() <= old.values.keys():
        return False
    for key, values in new.values.items():
        reach = np.abs(values[np.isfinite(values)], dtype=float).max(initial=0)
        if not np.allclose(old.values[key], values, 0, tolerance * reach, equal_nan=True):
            return False
    return True
