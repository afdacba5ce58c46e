"""Loading the methods and the pages once the window is up, without holding it up."""

import gc
import threading
from collections import deque
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from sa_desktop.core.workers import Workers
from sa_desktop.methods import registry

IN_WORKERS = ("sa_desktop.methods.analysis", "sa_desktop.tables.loading", "sa_desktop.emulators.emulation")
IN_BACKGROUND = ("sa_desktop.report.outline", "sa_desktop.tables.loading", "sa_desktop.tables.checks")
# PySide makes its types when they are first named, and crashes if two threads do. So these load on the
# GUI thread, one in each turn of the event loop.
PAGES = ("blocks", "pages.summary", "pages.response", "pages.analysis", "data", "wizard", "report")

_thread = threading.Thread(target=lambda: _load_methods(), name="preload", daemon=True)
_pages: deque[str] = deque()


def start(workers: Workers, parent: QObject) -> None:
    workers.warm(*IN_WORKERS)
    _thread.start()
    _pages.extend(PAGES)
    timer = QTimer(parent, interval=20)
    timer.timeout.connect(lambda: _load_page() if _pages else timer.stop())
    timer.start()


def busy() -> bool:
    return bool(_pages)


def wait() -> None:
    """Call it before importing a page or a method: two threads could each see a module half loaded."""
    if _thread.is_alive():
        _thread.join()


def _load_methods() -> None:
    for module in IN_BACKGROUND:
        import_module(module)
    for name in registry.NAMES:
        registry.method(name)


def _load_page() -> None:
    if not _thread.is_alive():
        import_module(f"sa_desktop.ui.{_pages.popleft()}")
        if not _pages:
            gc.freeze()  # which keeps the libraries' objects out of every later collection
