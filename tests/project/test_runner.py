import threading

import numpy as np

from sa_desktop.core.workers import Workers
from sa_desktop.project import runner
from sa_desktop.project.runner import Runner
from tests.project.studies import completed, small_study


def test_workers_give_the_same_numbers_and_one_failure_stops_nothing():
    study, runs = small_study(method="auto"), {}
    with Workers(2) as workers:
        queue = Runner(workers, lambda run: runs.update({run.response: run}))
        queue.submit(study, study.jobs)
        assert queue.wait(120)
    assert "flat" in runs["flat"].problem.text
    here = completed(study).result(study.jobs[0])
    for key, values in here.ranking.values.items():
        assert np.array_equal(runs["y"].result.ranking.values[key], values, equal_nan=True)
    assert runs["y"].result.sample.column("a").values is study.datasets[0].column("a").values
    assert (queue.queue.finished, queue.queue.busy) == (3, False)


def test_nothing_arrives_after_a_cancel(monkeypatch):
    started, go_on, runs = threading.Event(), threading.Event(), []
    monkeypatch.setattr(runner, "analyze_sample", lambda *args, **named: (started.set(), go_on.wait()))
    study, queue = small_study(), Runner(None, runs.append)
    queue.submit(study, study.jobs)
    assert started.wait(60) and queue.queue.busy
    queue.cancel()
    go_on.set()
    assert queue.wait(60) and runs == []


def test_a_fault_in_a_method_becomes_a_problem_of_that_job(monkeypatch):
    monkeypatch.setattr(runner, "analyze_sample", lambda *args, **named: 1 / 0)
    study = completed(small_study())
    assert study.run(study.jobs[0]).problem.code == "fault"


def test_a_fault_in_the_callback_does_not_leave_the_queue_hanging():
    study, queue = small_study(), Runner(None, lambda run: 1 / 0)
    queue.submit(study, study.jobs)
    assert queue.wait(60) and queue.queue.finished == 3
