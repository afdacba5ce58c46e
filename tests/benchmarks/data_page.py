"""How long the wizard and the data page hold the GUI thread, on large tables.

    python -m tests.benchmarks.data_page

"Held" is the GUI thread's longest turn; "ready" is the wait until the step is drawn.
The peer is pandas reading the same file.
"""

import gc
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from sa_desktop.core.columns import History
from sa_desktop.project.study import Analysis, Study
from sa_desktop.ui import tasks, theme
from sa_desktop.ui.data import DataPage
from sa_desktop.ui.session import Session, hashed
from sa_desktop.ui.wizard import ImportWizard
from tests.ui.data_helpers import click, click_cell

SIZES = ((10_000, 1_000), (1_000, 5_000), (100_000, 50))


def clocks():
    return time.perf_counter(), time.thread_time()


def timed(name, action, peer):
    turns = [clocks()]
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: turns.append(clocks()))
    timer.start()
    made, quiet = action(), 0
    while quiet < 5:
        QApplication.processEvents()
        time.sleep(0.002)
        running = (
            task.busy for top in QApplication.topLevelWidgets() for task in top.findChildren(tasks.Task)
        )
        quiet = 0 if any(running) else quiet + 1
    ready = turns[-1][0] - turns[0][0]
    held, busy = 1000 * np.diff(turns, axis=0).max(axis=0)
    print(
        f"  {name:22} held {held:4.0f} ms ({busy:3.0f} CPU), ready {ready:5.2f} s = {ready / peer:.2f} x peer"
    )
    return made


def showing(widget):
    widget.resize(1080, 620)
    widget.show()
    return widget


def during_checks(page):
    page.draft.become(replace(page.draft.dataset))
    QTimer.singleShot(200, lambda: page.tabs.setCurrentIndex(1))


def measure(session, path, rows, inputs):
    random = np.random.default_rng(0)
    table = pd.DataFrame(x := random.random((rows, inputs)), columns=[f"Kd[{j}]" for j in range(inputs)])
    table["Dose"] = np.exp(5 * x[:, 0] + 3 * x[:, 1])
    np.savetxt(path, table, "%.5g", ",", header=",".join(table), comments="")
    start = time.perf_counter()
    pd.read_csv(path)
    peer = time.perf_counter() - start
    print(f"{rows:,} x {inputs:,}: pandas reads it in {peer:.2f} s")

    wizard = timed("Preview", lambda: showing(ImportWizard(session, [path])), peer)
    timed("Load", lambda: click(wizard, "Next"), peer)
    timed("One role", lambda: click_cell(wizard.roles, "Kd[3]", "Ignored"), peer)
    timed("Search", lambda: wizard.roles.search.setText("kd"), peer)
    timed("All roles", lambda: click(wizard, "Input"), peer)
    timed("Summary", lambda: click(wizard, "Next"), peer)
    timed("Import", lambda: click(wizard, "Import"), peer)

    times = np.linspace(0, 10, 5_000_000 // rows)
    flux = History("Flux", times, np.exp(5 * x[:, :1] - (times - 10 * x[:, 1:2]) ** 2))
    dataset = replace(wizard.dataset, histories=(flux,), roles=wizard.dataset.roles | {"Flux": "response"})
    session.open(hashed(Study((dataset,), (Analysis("Default"),))))
    page = timed("Page", lambda: showing(DataPage(session, dataset.name)), peer)
    timed("During checks", lambda: during_checks(page), peer)
    for place in (*range(2, page.tabs.count()), 1):
        timed(page.tabs.tabText(place), lambda place=place: page.tabs.setCurrentIndex(place), peer)
    timed("One role", lambda: click_cell(page.panes["Columns"], "Kd[3]", "Ignored"), peer)
    for title, pane in page.panes.items():
        if view := getattr(pane, "table", None) or (hasattr(pane, "picker") and pane.picker.list):
            page.tabs.setCurrentWidget(pane.parentWidget())
            timed(f"All in {title}", view.selectAll, peer)
    page.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()
    theme.apply(QApplication([]))
    session = Session()
    session.workers.warm("sa_desktop.tables.loading", "pandas")
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            measure(session, Path(folder, "wide.csv"), *size)
    session.close()


if __name__ == "__main__":
    main()
