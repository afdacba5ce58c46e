"""The queue of jobs, which threads take to the workers."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from threadpoolctl import threadpool_limits

from sa_desktop.core.notices import Notice, Refusal, out_of_memory
from sa_desktop.core.progress import SILENT, Cancelled, Progress
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.versions import versions
from sa_desktop.core.workers import Workers
from sa_desktop.decisions import loops
from sa_desktop.decisions.remembered import answer_all, attempted
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.project.follow_ups import follow_up
from sa_desktop.project.study import Analysis, Job, Response, Run, Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.roles.results import refuse_results_as_drivers

log = logging.getLogger(__name__)

GUARDED = 10  # leading inputs that are checked for being results
FITTING = 0.85  # of a job's time; the rest goes to the answers


def run_job(study: Study, job: Job, progress: Progress = SILENT, workers: Workers | None = None) -> Run:
    """A job that fails gives a run with a problem. Without workers it runs in this thread."""
    dataset, run = study.dataset(job.dataset), Run(**job._asdict(), key="")
    base = study.dataset(job.base) if job.base else None
    work: Callable[..., Result] = partial(follow_up, job.aspect) if job.aspect else _analyze
    request = (
        dataset,
        study.response(job.dataset, job.response),
        study.analysis(job.analysis),
        study.scale(job),
        *([base] if job.aspect else []),
    )
    try:
        run = replace(run, key=study.key(job), build=versions())
        if workers is None:
            return replace(run, result=work(*request, progress))
        shared = [
            part
            for each in filter(None, (dataset, base))
            for part in (*each.columns, *(c.values for c in each.columns), *each.histories, each.ids)
        ]
        return replace(run, result=workers.run(work, *request, progress=progress, shared=shared))
    except Cancelled:
        raise
    except Refusal as refusal:
        problem = refusal.notice
    except MemoryError:
        problem = out_of_memory().notice
    except Exception as error:
        log.exception("%s failed", job)
        text = f"“{job.response}” could not be analyzed because of a fault in the program ({error})."
        problem = Notice("fault", text, "Try another method, and please report this.", "error")
    return replace(run, problem=problem)


def _analyze(
    dataset: Dataset, response: Response, analysis: Analysis, scale: ScaleChoice, progress: Progress
) -> Result:
    sample = replace(response.judging(dataset.sample(response.name)), aleatory=dataset.aleatory)

    def guarded(result: Result) -> Result:
        refuse_results_as_drivers(dataset, response.name, _drivers(result))
        return result

    if show := progress.provisional:
        progress = replace(progress, provisional=lambda early: show(guarded(early)))
    how = analysis.method, analysis.settings, scale, response.floor, analysis.seed
    result = guarded(analyze_sample(sample, *how, progress=progress.part(0, FITTING), side=response.side))
    with threadpool_limits(1):
        answer_all(result, response.cases, progress.part(FITTING, 1))
    if loops.is_nested(sample):
        means = attempted(lambda: _of_inner_means(sample, analysis.seed, progress.part(1, 1)))
        result = replace(result, outer=means if isinstance(means, Result) else None)
    return result


def _of_inner_means(sample: Sample, seed: int, progress: Progress) -> Result:
    """By the default method, since the outer realizations are few and may suit no other."""
    quiet = replace(progress, provisional=None)
    return analyze_sample(loops.inner_means(sample), scale="raw", seed=seed, progress=quiet)


def _drivers(result: Result) -> list[str]:
    """The inputs that are printed as significant, on either scale, with each group's members."""
    rankings = [each.ranking for each in (result, result.also) if each is not None]
    return [
        member
        for ranking in rankings
        for name in ranking.significant[:GUARDED]
        for member in (ranking.members[name].names[:GUARDED] if name in ranking.members else (name,))
    ]


@dataclass(frozen=True)
class Queue:
    """How the batch stands. `running` has each job's share done and its stage."""

    total: int = 0
    finished: int = 0
    running: tuple[tuple[Job, float, str], ...] = ()
    waiting: tuple[Job, ...] = ()
    seconds: float = 0.0

    @property
    def busy(self) -> bool:
        return bool(self.running or self.waiting)

    @property
    def done(self) -> float:
        return (self.finished + sum(done for _, done, _ in self.running)) / max(self.total, 1)

    @property
    def seconds_left(self) -> float | None:
        return self.seconds * (1 - self.done) / self.done if self.done > 0.02 and self.seconds > 1 else None


class Runner:
    """The callbacks come on the runner's threads, never after `cancel` has returned. Poll `queue`."""

    def __init__(
        self,
        workers: Workers | None,
        on_run: Callable[[Run], None],
        on_provisional: Callable[[Job, Result], None] | None = None,
    ) -> None:
        self._workers, self._on_run, self._on_provisional = workers, on_run, on_provisional
        self._lock = threading.Condition()
        self._waiting: dict[Job, Study] = {}
        self._running: dict[Job, _Ticket] = {}
        self._threads: list[threading.Thread] = []
        self._serving = self._finished = 0
        self._started = 0.0

    def submit(self, study: Study, jobs: Iterable[Job]) -> None:
        """A job that is already queued or running with other data or settings starts afresh."""
        with self._lock:
            if not (self._waiting or self._running):
                self._finished, self._started = 0, time.monotonic()
            for job in jobs:
                if job not in self._running or self._running[job].study.key(job) != study.key(job):
                    self._running.pop(job, None)
                    self._waiting[job] = study
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            for _ in range(
                min(len(self._waiting), (self._workers.size if self._workers else 1) - self._serving)
            ):
                self._serving += 1
                self._threads.append(threading.Thread(target=self._serve, name="runner", daemon=True))
                self._threads[-1].start()

    @property
    def queue(self) -> Queue:
        with self._lock:
            running = tuple((job, ticket.done, ticket.stage) for job, ticket in self._running.items())
            total = self._finished + len(running) + len(self._waiting)
            return Queue(
                total, self._finished, running, tuple(self._waiting), time.monotonic() - self._started
            )

    def cancel(self) -> None:
        with self._lock:
            self._waiting.clear()
            self._running.clear()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether all the threads have ended."""
        with self._lock:
            if not self._lock.wait_for(lambda: not self._serving, seconds):
                return False
        while self._threads:
            self._threads.pop().join()
        return True

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._serving -= 1
                    self._lock.notify_all()
                    return
                job = next(iter(self._waiting))
                ticket = self._running[job] = _Ticket(self._waiting.pop(job))
            try:
                self._run(job, ticket)
            except Cancelled:
                pass
            except Exception:  # in a callback: were this thread to end here, `wait` would never return
                log.exception("The end of %s could not be reported", job)
            finally:
                with self._lock:
                    if self._running.get(job) is ticket:
                        del self._running[job]

    def _run(self, job: Job, ticket: "_Ticket") -> None:
        def check() -> None:
            if self._running.get(job) is not ticket:
                raise Cancelled

        def report(done: float, stage: str) -> None:
            check()
            ticket.done, ticket.stage = done, stage or ticket.stage

        def provisional(result: Result) -> None:
            with self._lock:
                check()
                if self._on_provisional:
                    self._on_provisional(job, result)

        progress = Progress(report, provisional if self._on_provisional else None)
        run = run_job(ticket.study, job, progress, self._workers)
        with self._lock:
            check()
            del self._running[job]
            self._finished += 1
            self._on_run(run)


@dataclass
class _Ticket:
    study: Study
    done: float = 0.0
    stage: str = ""
