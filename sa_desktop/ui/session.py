"""The open project: its study, its history of edits, and its running jobs."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from sa_desktop.core.files import Stamp
from sa_desktop.core.results import Result
from sa_desktop.core.workers import Workers
from sa_desktop.project.runner import Queue, Runner
from sa_desktop.project.study import Job, Run, Status, Study
from sa_desktop.views.display import Display

State = Status | Literal["waiting", "running"]

UNDO_DEPTH = 100
CORRECTION = 3  # characters that may be deleted in the course of typing
POLL = 50  # milliseconds between looks at the runner


class Step(NamedTuple):
    """The study on the other side of an edit."""

    study: Study
    text: str


class Session(QObject):
    """Pages read `study`, change it through `edit`, and redraw on `changed`."""

    changed = Signal()  # an edit, an undo, a result or another project
    moved = Signal()  # a job has been queued, started or dropped, or has a provisional result
    progressed = Signal()  # often, during a run
    replaced = Signal()  # another project; `changed` follows
    said = Signal(str)  # a line for the status bar

    def __init__(self, workers: Workers | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workers = workers or Workers()
        self.study = self.saved = Study()
        self.path: Path | None = None
        self.stamp: Stamp | None = None  # of the file at `path`, as this work last read or wrote it
        self.is_example = False
        self.interrupted: dict[Job, Run] = {}  # reruns that failed, and left the earlier result in place
        self.queue = Queue()
        self._queued: dict[Job, State] = {}
        self.undos: deque[Step] = deque(maxlen=UNDO_DEPTH)
        self.redos: deque[Step] = deque()
        self._keys: dict[Job, str] = {}
        self._provisional: dict[Job, Result] = {}
        self._arrived: deque[Run] = deque()
        early = self._early = deque[tuple[Job, Result]]()
        self._runner = Runner(self.workers, self._arrived.append, lambda *found: early.append(found))
        self._timer = QTimer(self, interval=POLL)
        self._timer.timeout.connect(self._collect)

    @property
    def modified(self) -> bool:
        """Whether closing would lose work. The example, as it came, is no loss."""
        return self.study is not self.saved and not (self.is_example and not self.undos)

    @property
    def pending(self) -> tuple[Job, ...]:
        return self.due(self.study.all_jobs)

    @property
    def display(self) -> Display:
        """The screen shows as much of a result as the first report prints."""
        return self.study.reports[0].display if self.study.reports else Display()

    def state(self, job: Job) -> State:
        if queued := self._queued.get(job):
            return queued
        if (run := self.study.run(job)) is None:
            return "not run"
        return "out of date" if run.key != self._keys.get(job) else "current" if run.result else "failed"

    def due(self, jobs: Iterable[Job]) -> tuple[Job, ...]:
        """Those of the jobs that running would bring up to date, and that are not on their way."""
        return tuple(job for job in jobs if self.state(job) in ("not run", "out of date"))

    def provisional(self, job: Job) -> Result | None:
        """The first ranking of a job that is still running."""
        return self._provisional.get(job)

    def open(self, study: Study, path: Path | None = None, saved: bool = True, example: bool = False) -> None:
        """Starts afresh with another study."""
        self.cancel()
        self.interrupted.clear()
        self.undos.clear()
        self.redos.clear()
        self.study, self.path, self._keys = study, path, _keys(study)
        self.saved, self.is_example = study if saved else Study(), example
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, study: Study, path: Path) -> None:
        self.saved, self.path, self.is_example = study, path, False
        self.changed.emit()

    def edit(self, study: Study, text: str, merge: bool = False) -> None:
        """`text` follows "Undo" in the menu. With `merge`, a run of edits with that text is undone as one."""
        if study is self.study:
            return
        before = self.study
        keys = _keys(study)
        if not (merge and self.undos and not self.redos and self.undos[-1].text == text):
            self.undos.append(Step(before, text))
        self.redos.clear()
        self._become(study, keys)

    def undo(self) -> None:
        self._step(self.undos, self.redos)

    def redo(self) -> None:
        self._step(self.redos, self.undos)

    def run(self, jobs: Iterable[Job] | None = None) -> None:
        """Queues these jobs, or all that are pending."""
        self._runner.submit(self.study, self.pending if jobs is None else jobs)
        self._timer.start()
        self._collect()

    def cancel(self) -> None:
        """Stops the run. What has finished is kept."""
        self._runner.cancel()
        self._collect()

    def close(self) -> None:
        """Ends the threads and the processes."""
        self._timer.stop()
        self._runner.cancel()
        self.workers.close()
        self._runner.wait()

    def _step(self, source: deque[Step], target: deque[Step]) -> None:
        if source:
            study, text = source.pop()
            target.append(Step(self.study, text))
            self._become(study, _keys(study))

    def _become(self, study: Study, keys: dict[Job, str]) -> None:
        """Moves to another study, taking along the results and the queued jobs that apply to it."""
        queued = self._queued
        old_keys, self._keys = self._keys, keys
        self.study = _with_runs(study, keys, self.study.runs)
        if stale := [job for job in queued if old_keys.get(job) != keys.get(job)]:
            if any(job not in keys for job in stale):
                self._runner.cancel()
            for job in stale:
                self._provisional.pop(job, None)
            wanted = {old_keys.get(job) for job in queued}
            self._runner.submit(self.study, [job for job in keys if job in queued or keys[job] in wanted])
            self._read_queue()
        self.changed.emit()

    def _read_queue(self) -> None:
        self.queue = self._runner.queue
        queued: dict[Job, State] = {job: "running" for job, _, _ in self.queue.running}
        self._queued = queued | dict.fromkeys(self.queue.waiting, "waiting")

    def _collect(self) -> None:
        was = self._queued, self._provisional.copy()
        self._read_queue()  # first, so that a job which has left it is among the arrivals
        while self._early:
            job, result = self._early.popleft()
            self._provisional[job] = result
        self._provisional = {job: early for job, early in self._provisional.items() if job in self._queued}
        if not self.queue.busy:
            self._timer.stop()
        before = self.study
        while self._arrived:
            run = self._arrived.popleft()
            self.interrupted.pop(run.job, None)
            if run.interrupted and (earlier := self.study.run(run.job)) and earlier.result:
                self.interrupted[run.job] = run
                self.said.emit(f"“{run.response}” was not run again. {run.problem}")
            if run.key == self._keys.get(run.job):
                self.study = self.study.with_run(run)
            self.study = _with_runs(self.study, self._keys, [run])
        if self.study is not before:
            self.changed.emit()
        elif (self._queued, self._provisional) != was:
            self.moved.emit()
        self.progressed.emit()


def typed_on(old: str, new: str) -> bool:
    """Whether an edit continues the typing, and may merge with it. One that removes text is undone alone."""
    changes = (n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    start = next(changes, min(len(old), len(new)))
    return new[start:].endswith(old[start + CORRECTION :])


def hashed(study: Study) -> Study:
    """The study with its data hashed. That is slow for a large one, so call it off the GUI thread."""
    _keys(study)
    return study


def _keys(study: Study) -> dict[Job, str]:
    return {job: study.key(job) for job in study.all_jobs}


def _with_runs(study: Study, keys: dict[Job, str], runs: Iterable[Run]) -> Study:
    """Gives each job that lacks a current run any of these with its key, whatever it was called then."""
    by_key = {run.key: run for run in runs}
    for job, key in keys.items():
        had = study.run(job)
        if key in by_key and (had is None or had.key != key):
            study = study.with_run(replace(by_key[key], **job._asdict()))
    return study
