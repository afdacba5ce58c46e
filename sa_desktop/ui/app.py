"""Starting and ending the application."""

import gc
import signal
import sys
from pathlib import Path

import pyqtgraph  # noqa: F401 - too slow for one turn of the event loop, and unsafe on another thread
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from sa_desktop.ui import faults, preload, tasks, theme
from sa_desktop.ui.session import Session
from sa_desktop.ui.window import MainWindow


def launch(file: Path | None = None, example: bool = False) -> int:
    app = QApplication(sys.argv[:1])
    window = start(app)
    QTimer.singleShot(0, window, lambda: window.begin(file, example))
    status = app.exec()
    finish(window)
    return status


def start(app: QApplication) -> MainWindow:
    """Shows the window, and only then loads what the pages and the runs will need."""
    app.setApplicationName("SA Desktop")
    app.setWindowIcon(theme.icon("app"))
    theme.follow()
    app.styleHints().colorSchemeChanged.connect(theme.follow)
    faults.install()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(0.0005)  # each call from Qt into Python waits this long for a busy thread
    gc.disable()  # left to itself, the collector could finalize one of Qt's objects on another thread
    collector = QTimer(app)
    collector.timeout.connect(_collect_garbage)
    collector.start(500)
    window = MainWindow(Session())
    window.show()
    app.processEvents()
    preload.start(window.session.workers, window)
    return window


def finish(window: MainWindow) -> None:
    """Cancels, joins, and disposes of the views, in that order."""
    window.session.close()
    tasks.finish()
    window.files.close()
    preload.wait()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _collect_garbage() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0] and not preload.busy():
        gc.collect(2 if counts[2] > thresholds[2] else 1)
