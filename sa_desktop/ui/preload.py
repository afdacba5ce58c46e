"""Loading the pages and the methods in the background, once the window is up."""

import gc
import threading
from importlib import import_module

from sa_desktop.core.workers import Workers
from sa_desktop.methods import registry

IN_WINDOW = (
    "sa_desktop.ui.wizard",
    "sa_desktop.ui.pages.summary",
    "sa_desktop.ui.pages.response",
    "sa_desktop.ui.pages.analysis",
    "sa_desktop.ui.pages.revisions",
    "sa_desktop.ui.data",
    "sa_desktop.ui.report",
)
IN_WORKERS = ("sa_desktop.methods.analysis", "sa_desktop.tables.loading", "sa_desktop.emulators.fitting")

_thread = threading.Thread(target=lambda: _load(), name="preload", daemon=True)


def start(workers: Workers) -> None:
    workers.warm(*IN_WORKERS)
    _thread.start()


def busy() -> bool:
    return _thread.is_alive()


def wait() -> None:
    """Call it before importing any of these modules: two threads could each see one half loaded."""
    if busy():
        _thread.join()


def _load() -> None:
    for module in IN_WINDOW:
        import_module(module)
    for name in registry.NAMES:
        registry.method(name)
    gc.freeze()  # which keeps the libraries' objects out of every later collection
