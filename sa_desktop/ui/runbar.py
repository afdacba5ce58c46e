"""The queue of jobs in the status bar: what is running, how long is left, and Cancel."""

from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import button, label, row, tooltip

LISTED = 12  # jobs in the tooltip


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 5:
        return "a few seconds left"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} seconds left"
    return f"about {round(seconds / 60)} minutes left"


class RunBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._total = session, 0
        self.text = label(role="muted")
        self._bar = QProgressBar(maximum=1000)
        self._bar.setAccessibleName("Progress of the run")
        self._bar.setFixedWidth(200)
        self.cancel = button("Cancel", session.cancel, "link")
        self.setLayout(row(None, self.text, self._bar, self.cancel, spacing=12, margins=(0, 0, 8, 0)))
        session.progressed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        queue = self._session.queue
        if self.isVisible() and not queue.busy:
            took = f"{queue.seconds:.0f} s" if queue.seconds >= 1 else "less than a second"
            stopped = f", with {queue.finished} of {self._total} done" * (queue.finished < self._total)
            self._session.said.emit(f"The run ended after {took}{stopped}.")
            QApplication.alert(self)
        self._total = queue.total
        self.setVisible(queue.busy)
        settled = queue.done > 0.15 or queue.seconds > 8  # earlier guesses are wild
        count = f"Analyzing: {queue.finished} of {queue.total} done"
        self.text.setText(
            ", ".join(filter(None, (count, time_left(queue.seconds_left if settled else None))))
        )
        self._bar.setValue(round(1000 * queue.done))
        lines = [f"{job.title}, {job.analysis}: {done:.0%}" for job, done, _ in queue.running]
        lines += [f"{job.title}, {job.analysis}: waiting" for job in queue.waiting[:LISTED]]
        self.setToolTip(tooltip("\n".join(lines[:LISTED])))
