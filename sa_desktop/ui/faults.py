"""The one hook that every unexpected error reaches: it is logged, and shown with its details."""

import faulthandler
import logging
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from sa_desktop.core import __version__
from sa_desktop.core.notices import Refusal, out_of_memory
from sa_desktop.core.progress import Cancelled
from sa_desktop.ui import messages
from sa_desktop.ui.home import home

log = logging.getLogger("sa_desktop")
_reported: set[str] = set()


def log_file() -> Path:
    return home() / "sa-desktop.log"


def install() -> None:
    sys.excepthook = hook
    threading.excepthook = lambda fault: log.error("In a thread", exc_info=fault.exc_value)
    with suppress(OSError):  # a home that cannot be written costs only the log
        home().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter(f"%(asctime)s {__version__} %(levelname)s %(message)s"))
        logging.getLogger().addHandler(handler)
        logging.captureWarnings(True)
        faulthandler.enable(open(home() / "crashes.log", "a"))  # noqa: SIM115 - open until the end


def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The dialog waits for the event loop, as the error may have come in the middle of painting."""
    if isinstance(error, Cancelled):
        return
    if isinstance(error, Refusal | MemoryError):
        notice = (error if isinstance(error, Refusal) else out_of_memory()).notice
        QTimer.singleShot(0, lambda: messages.tell(QApplication.activeWindow(), notice))
        return
    details = "".join(traceback.format_exception(kind, error, trace))
    if details not in _reported:  # a fault that recurs with each repaint is shown once
        _reported.add(details)
        log.error("Unexpected error\n%s", details)
        QTimer.singleShot(0, lambda: _show(details))


def _show(details: str) -> None:
    messages.ask(
        QApplication.activeWindow(),
        "SA Desktop encountered an unexpected error. Your project is still open, and you can save it.",
        f"When you report this, please include the log file, {log_file()}",
        "OK",
        icon="error",
        details=details,
    )
    _reported.discard(details)
