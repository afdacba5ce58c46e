import multiprocessing
import os
import time

import numpy as np
import pytest

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.workers import Workers


def doubled(values, progress):
    if progress.provisional:
        progress.provisional("soon")
    return values, 2 * values


def misbehave(how, progress):
    match how:
        case "refuse":
            raise Refusal("test", "No.", "Try again.")
        case "memory":
            raise MemoryError
        case "die":
            os._exit(9)
        case "hang":
            progress(0.5, "Hanging")
            time.sleep(600)
    raise KeyError(how)


@pytest.fixture
def workers():
    before = set(multiprocessing.active_children())
    with Workers(2) as pool:
        yield pool
    assert set(multiprocessing.active_children()) <= before


def test_shared_arrays_come_back_as_themselves(workers):
    values, early = np.arange(100_000.0), []
    same, twice = workers.run(doubled, values, progress=Progress(provisional=early.append), shared=[values])
    assert same is values and np.array_equal(twice, 2 * values) and early == ["soon"]


def test_map_keeps_the_order(workers):
    assert workers.map(doubled, range(5)) == [(n, 2 * n) for n in range(5)]


def test_each_failure_is_named_and_the_workers_go_on(workers):
    for how, message in {
        "refuse": "No. Try",
        "memory": "out of memory",
        "die": "ended by the system",
    }.items():
        with pytest.raises(Refusal, match=message):
            workers.run(misbehave, how)
    with pytest.raises(RuntimeError, match="KeyError"):
        workers.map(misbehave, ["fault", "hang"])
    assert workers.run(doubled, 1) == (1, 2)


def test_cancel_ends_a_call_that_never_reports_again(workers):
    def report(done, stage):
        if stage == "Hanging":
            raise Cancelled

    with pytest.raises(Cancelled):
        workers.run(misbehave, "hang", progress=Progress(report))
