"""How long a figure takes to answer a turn of the wheel and a selection, until it is painted.

    python -m tests.benchmarks.exploring

The target is 50 ms at 100,000 realizations. Times are the GUI thread's CPU time, median and worst of 15.
The peer is pyqtgraph's own scatter plot of the same realizations, zoomed and painted.
"""

import os
import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from sa_desktop.core.columns import History
from sa_desktop.ui import theme
from sa_desktop.ui.blocks import FigureView
from sa_desktop.views.data import distributions, scatter_plots
from sa_desktop.views.display import Display
from sa_desktop.views.histories import history_figure
from sa_desktop.views.parallel import parallel_figure
from sa_desktop.views.scatter import scatter_figure
from sa_desktop.views.selection import sets_apart
from sa_desktop.views.sheet import sheets
from tests.made_up import GRID, curve, result_with
from tests.samples import sample_of
from tests.ui.test_exploring import CTRL, wheel

SIZES, TARGET, REPEATS = (150, 100_000), 50, 15


def timed(action, repeats=REPEATS):
    times = []
    for turn in range(repeats):
        start = time.thread_time()
        action(turn)
        QApplication.processEvents()
        times.append(1000 * (time.thread_time() - start))
    return np.median(times), max(times)


def figures(sample):
    names, rows, times = sample.names[:6], sample.rows, np.linspace(1, 10, 100)
    curves = tuple(curve(name, 1 + 5 * GRID) for name in names)
    peaks = 2 + 6 * sample.values("x2")
    history = History("h", times, sample.raw[:, None] * np.exp(-((times - peaks[:, None]) ** 2)))
    columns = [sample.column(name) for name in names]
    return {
        "scatter": scatter_plots(sample.response, columns[:1], rows),
        "6 scatters": scatter_plots(sample.response, columns, rows),
        "leading inputs": scatter_figure(sample, names[:3]),
        "histogram": distributions([sample.response], rows)[0],
        "history": history_figure(history, rows),
        "parallel": parallel_figure(sample, names),
        "sheet": sheets(result_with(dict.fromkeys(names, 0.15), sample, curves=curves), Display())[0],
    }


def explore(figure):
    view = FigureView(figure)
    view.resize(1100, 600)
    view.show()
    QApplication.processEvents()
    view.plot.finish()
    QApplication.processEvents()
    frame = view.plot.frames[-1]
    centre, realizations = frame.area.center().toPoint(), frame.panel.realizations
    zoom = timed(lambda turn: wheel(view, centre, CTRL, (-1) ** turn))
    view.plot.reset()
    whole = frame.x.range, frame.y.range
    select = timed(lambda _: view.plot.select(realizations.rows[realizations.within(*whole)]))
    both = timed(lambda turn: wheel(view, centre, CTRL, (-1) ** turn))
    view.close()
    return zoom, select, both


def peer(sample):
    plot = pg.PlotWidget()
    plot.addItem(pg.ScatterPlotItem(sample.values("x1"), sample.raw, size=4, pen=None))
    plot.resize(1100, 400)
    plot.show()
    QApplication.processEvents()
    took = timed(lambda _: (plot.getViewBox().scaleBy((0.95, 0.95)), plot.viewport().repaint()), 3)[0]
    plot.close()
    return took


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    theme.apply(application := QApplication([]), dark=False)
    for size in SIZES:
        x = np.random.default_rng(0).random((size, 100))
        sample = sample_of(x, np.exp(3 * x[:, 0] + 2 * x[:, 1] * x[:, 2]))
        usual = peer(sample)
        print(f"{size:,} realizations; the peer zooms in {usual:.0f} ms")
        print(f"{'ms':16}{'zoom':>12}{'select all':>12}{'then zoom':>12}{'peer/zoom':>12}")
        for name, figure in figures(sample).items():
            times = explore(figure)
            cells = "".join(f"{f'{median:.0f} ({worst:.0f})':>12}" for median, worst in times)
            missed = "  MISSED" * bool(max(median for median, _ in times) > TARGET)
            print(f"{name:16}{cells}{usual / times[0][0]:12.1f}{missed}")
        high = sample.rows[sample.raw > np.quantile(sample.raw, 0.9)]
        print(f"sentence, 100 inputs: {timed(lambda _, s=sample, r=high: sets_apart(s, r), 3)[0]:.0f} ms\n")
    application.quit()


if __name__ == "__main__":
    main()
