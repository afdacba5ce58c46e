"""How quickly the window appears, switches, keeps up during a run and cancels, and whether it leaks.

python -m tests.benchmarks.window [start] [views] [answers] [selecting] [cycles] [--size ROWS INPUTS]

Each time is given by the clock and as processor time of the GUI thread, which a busy machine leaves alone.
"""

import argparse
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

from sa_desktop.core.columns import Column
from sa_desktop.project import storage
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Response, Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import app, preload
from sa_desktop.ui.blocks.plot import Plot
from sa_desktop.ui.outline import Place
from sa_desktop.ui.session import hashed
from sa_desktop.ui.tasks import Task
from tests.ui.driving import LEFT, ask, finish_run, move, settle, small_study, spin, until

TABBED = (Place("summary"), Place("data", "Site"))
REPORT = "import os, time; print(time.time(), time.thread_time(), flush=True); os._exit(0)"
BARE = """
from PySide6.QtWidgets import QApplication
import pyqtgraph
application = QApplication([])
window = pyqtgraph.PlotWidget()
window.show()
application.processEvents()
"""
OURS = """
import sa_desktop.cli
from sa_desktop.ui import app, preload
preload.start = lambda *_: None
window = app.start(app.QApplication([]))
"""


class Clock:
    def __init__(self):
        self.last = time.perf_counter(), time.thread_time()

    def lap(self):
        before, self.last = self.last, (time.perf_counter(), time.thread_time())
        return self.last[0] - before[0], self.last[1] - before[1]


def report(what, laps, more=""):
    wall, processor = np.max(laps, axis=0) * 1000
    print(f"{what:46}{wall:7.0f} ms by the clock{processor:7.0f} ms of processor{more}", flush=True)


def start():
    def once(script):
        begun = time.time()
        shown, processor = subprocess.check_output([sys.executable, "-c", script + REPORT]).split()
        return float(shown) - begun, float(processor)

    bare, ours = np.median([(once(BARE), once(OURS)) for _ in range(5)], axis=0)
    report("A bare PySide6 and pyqtgraph window", [bare])
    report("SA Desktop's window", [ours])
    print("Ratio: {:.2f} by the clock, {:.2f} of processor".format(*ours / bare))


def stalls(during):
    """The gaps between turns of the event loop."""
    laps, clock, timer = [], Clock(), QTimer(interval=2)
    timer.timeout.connect(lambda: laps.append(clock.lap()))
    timer.start()
    during()
    timer.stop()
    return [*laps, clock.lap()]


def study_of(rows, inputs, responses=4):
    x = np.random.default_rng(0).random((inputs, rows))
    y = [np.exp(2 * x[k] + x[k + 1] * x[k + 2]) + np.sin(5 * x[k + 3]) for k in range(responses)]
    columns = [Column(f"Input {j}", values) for j, values in enumerate(x)]
    columns += [Column(f"Dose {k}", values) for k, values in enumerate(y)]
    roles = {column.name: "input" if j < inputs else "response" for j, column in enumerate(columns)}
    return Study((Dataset("Site", tuple(columns), roles),), (Analysis("Default analysis"),), (Report(),))


def switch(window, what, act):
    """Reports the time to the first paint, then that of all threads until all in sight is drawn."""
    clock, begun = Clock(), time.process_time()
    act()
    QApplication.processEvents()
    first = clock.lap()
    settle(window)
    complete = np.array([first[0] + clock.lap()[0], time.process_time() - begun])
    report(what, [first], "; complete in {:4.0f} and {:4.0f}".format(*1000 * complete))


def views(window, rows, inputs):
    session, second = window.session, Place("response", "Site", "Dose 1")
    session.open(hashed(study_of(rows, inputs)))
    window.visit(second)
    settle(window)
    run = stalls(lambda: (session.run(), until(lambda: not session.queue.busy, 3600), spin(0.5)))
    report("Longest stall in a run", run)
    for place in filter(None, window.sidebar.places):
        switch(window, f"To {place.kind} {place.response}", partial(window.visit, place))
        for bar in window.page.findChildren(QTabBar) if place in TABBED else ():
            for index in filter(bar.isTabVisible, (*range(1, bar.count()), 0)):
                switch(window, f"    tab {bar.tabText(index)}", partial(bar.setCurrentIndex, index))
    window.visit(second)
    settle(window)
    switch(window, "Choosing an input", partial(window.page.choose_input, "Input 2"))
    session.run(session.study.jobs)
    spin(0.3)
    clock = Clock()
    session.cancel()
    until(lambda: not any(thread.name == "runner" for thread in threading.enumerate()))
    report("Cancel, until the workers have stopped", [clock.lap()])


def whole(window, act):
    """By the clock and on all threads, until the outcome is drawn."""
    begun = time.perf_counter(), time.process_time()
    act()
    settle(window)
    return time.perf_counter() - begun[0], time.process_time() - begun[1]


def report_median(what, laps):
    report(
        what, [np.median(laps, axis=0)], "; at worst {:4.0f} and {:4.0f}".format(*1000 * np.max(laps, axis=0))
    )


def answers(window, rows, inputs):
    """The longest stall in opening each view after a change of limit, then drags and explanations."""
    session = window.session
    session.open(hashed(study_of(rows, inputs, 1)))
    session.run()
    finish_run(window, 3600)
    session.edit(session.study.with_response(Response("Site", "Dose 0", 6.0)), "limit")
    report(
        "Opening the response",
        stalls(lambda: (window.visit(Place("response", "Site", "Dose 0")), drawn(window))),
    )
    page = window.page
    for question in page.tabs.questions:
        for view in question.views:
            laps = stalls(lambda keys=(question.key, view.key): (page.tabs.open(*keys), drawn(window)))
            report(f"    {question.title} {view.title}", laps)
    ask(page, "what-if", "try")
    handles = page.what_if.handles
    QTest.mousePress(handles, LEFT, pos=(start := handles.places()["high"]).toPoint())
    steps = [partial(move, handles, start - QPointF(8 * step, 0)) for step in range(1, 21)]
    report_median("A step of a what-if drag", [whole(window, step) for step in steps])
    report("Its end", [whole(window, partial(QTest.mouseRelease, handles, LEFT))])
    ask(page, "runs", "extremes")
    report_median(
        "Opening a realization", [whole(window, partial(window.open_run, row)) for row in range(15)]
    )


def drawn(window):
    """As `settle`, but leaving each figure to be drawn in turns of the event loop, as it is in use."""
    for _ in range(2):
        until(lambda: not any(task.busy for task in window.findChildren(Task)))
        spin(0.3)


def selecting(window, rows=100_000):
    """From the end of a drag until every figure in sight shows the selection."""
    window.session.open(hashed(study_of(rows, 20, 1)))
    window.visit(Place("data", "Site"))
    tabs, random = window.page.tabs, np.random.default_rng(0)
    for title in ("Scatter plots", "Histograms"):
        tabs.setCurrentIndex([tabs.tabText(n) for n in range(tabs.count())].index(title))
        drawn(window)
        plot, laps = tabs.currentWidget().findChild(Plot), []
        for share in np.linspace(0.05, 0.95, 15):
            chosen, clock = np.flatnonzero(random.random(rows) < share), Clock()
            plot.select(chosen)
            QApplication.processEvents()
            laps.append(clock.lap())
            drawn(window)
        report_median(f"Selecting in {title.lower()}", laps)


def census():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    memory = Path("/proc/self/statm")
    pages = int(memory.read_text().split()[1]) if memory.exists() else 0
    return pages * 4096 / 1e6, len(gc.get_objects()), threading.active_count(), len(QApplication.allWidgets())


def cycles(window, folder, count=50):
    storage.save(small_study(), path := folder / "cycle.saproj")
    counts = []
    for _ in range(count):
        window.session.open(Study())
        window.files.open(path)
        window.session.run()
        finish_run(window)
        for place in filter(None, window.sidebar.places):
            window.visit(place)
            spin(0.01)
        window.session.open(Study())
        spin(0.05)
        counts.append(census())
    for name, values in zip(
        ("MB", "Python objects", "Threads", "Widgets"), zip(*counts, strict=True), strict=True
    ):
        early, late = statistics.median(values[5:10]), statistics.median(values[-5:])
        print(f"{name:16}{early:10,.0f} after 10 cycles{late:10,.0f} after {count}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "views", "answers", "selecting", "cycles"])
    parser.add_argument("--size", nargs=2, type=int, default=(1000, 200))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["SA_DESKTOP_HOME"] = folder
        if "start" in args.parts:
            start()
        window = app.start(QApplication([]))
        sys.excepthook = sys.__excepthook__
        report("Longest stall while the libraries load", stalls(lambda: until(lambda: not preload.busy())))
        if "views" in args.parts:
            views(window, *args.size)
        if "answers" in args.parts:
            answers(window, *args.size)
        if "selecting" in args.parts:
            selecting(window)
        if "cycles" in args.parts:
            cycles(window, Path(folder))
        app.finish(window)


if __name__ == "__main__":
    main()
