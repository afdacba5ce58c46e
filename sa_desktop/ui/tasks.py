"""Work done off the GUI thread. Threads touch nothing of Qt's: a timer on the GUI thread looks in on them."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from sa_desktop.core.notices import Refusal, out_of_memory
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.ui.widgets import button, column, label, row

T = TypeVar("T")

POLL = 15  # milliseconds
GLANCE = 0.025  # seconds for which the GUI thread may wait
PATIENCE = 300  # milliseconds before a wait gets a dialog


class _Thread(threading.Thread):
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        super().__init__(name="task", daemon=True)
        self.work = work
        self.position = (0.0, "")
        self.cancelled = False
        self.value: Any = None
        self.error: Exception | None = None
        self.start()

    def run(self) -> None:
        try:
            self.value = self.work(Progress(self.report))
        except MemoryError:
            self.error = out_of_memory()
        except Exception as error:
            self.error = error
        finally:
            del self.work

    def report(self, done: float, stage: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.position = done, stage or self.position[1]

    def cancel(self) -> None:
        self.cancelled = True


class Task(QObject):
    """Runs one `work(progress)` at a time in the background. Deleting it, or its parent, cancels the work.

    The outcome of work that was cancelled or superseded never arrives.
    """

    progressed = Signal(float, str)
    succeeded = Signal(object)
    refused = Signal(object)  # the Notice

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        current: list[_Thread] = []
        self._current = current
        self._timer = QTimer(self, interval=POLL)
        self._timer.timeout.connect(self._look)
        self.destroyed.connect(lambda: current[0].cancel() if current else None)

    @property
    def busy(self) -> bool:
        return bool(self._current)

    def start(self, work: Callable[[Progress], Any], prompt: bool = False) -> None:
        """With `prompt`, the outcome of quick work arrives before this returns, so that nothing flickers."""
        self.cancel()
        self._current.append(thread := _Thread(work))
        self._timer.start()
        if prompt:
            thread.join(GLANCE)
            self._look()

    def cancel(self) -> None:
        self._timer.stop()
        if self._current:
            self._current.pop().cancel()

    def _look(self) -> None:
        (thread,) = self._current
        if thread.is_alive():
            self.progressed.emit(*thread.position)
            return
        self.cancel()
        if thread.error is None:
            self.succeeded.emit(thread.value)
        elif isinstance(thread.error, Refusal):
            self.refused.emit(thread.error.notice)
        elif not isinstance(thread.error, Cancelled):
            raise thread.error


def wait_for(
    parent: QWidget | None, title: str, work: Callable[[Progress], T], cancellable: bool = True
) -> T:
    """The value of `work(progress)`, with a progress dialog if it takes a while.

    Raises what the work raises, and `Cancelled` if the user cancels: call it inside `messages.refusals`.
    """
    thread = _Thread(work)
    thread.join(GLANCE)
    if thread.is_alive():
        dialog = WaitDialog(parent, title, thread, cancellable)
        dialog.wait()
        dialog.deleteLater()
    if thread.error:
        raise thread.error
    if thread.cancelled and cancellable:  # the work ended before it noticed, but what follows must not start
        raise Cancelled
    return thread.value


def finish() -> None:
    """Cancels all work, and returns when it has stopped and cleared up."""
    threads = [thread for thread in threading.enumerate() if isinstance(thread, _Thread)]
    for thread in threads:
        thread.cancel()
    for thread in threads:
        thread.join()


class WaitDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, thread: _Thread, cancellable: bool) -> None:
        super().__init__(parent)
        self._thread = thread
        self._loop = QEventLoop(self)
        self._stage, self._bar = label(role="muted"), QProgressBar(maximum=0)
        self._cancel = button("Cancel", self.reject)
        self._cancel.setEnabled(cancellable)
        heading = label(title, "heading", wrap=True)
        self.setLayout(column(heading, self._bar, row(self._stage, None, self._cancel), spacing=12))
        self.setContentsMargins(20, 18, 20, 16)
        self.setWindowTitle("SA Desktop")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setMinimumWidth(440)

    def wait(self) -> None:
        timer = QTimer(self, interval=POLL)
        timer.timeout.connect(self._look)
        timer.start()
        QTimer.singleShot(PATIENCE, self._loop, self._loop.quit)
        self._loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if self._thread.is_alive():
            self.exec()
        timer.stop()
        if self._thread.is_alive():  # the application is quitting
            self._thread.cancel()
            self._thread.join()

    def reject(self) -> None:
        """The dialog stays until the work has stopped, so that it leaves nothing behind."""
        if self._cancel.isEnabled():
            self._thread.cancel()
            self._cancel.setEnabled(False)

    def _look(self) -> None:
        done, stage = self._thread.position
        self._stage.setText("Cancelling…" if self._thread.cancelled else stage)
        if done:
            self._bar.setMaximum(1000)
            self._bar.setValue(round(1000 * done))
        if not self._thread.is_alive():
            self.accept() if self.isVisible() else self._loop.quit()
