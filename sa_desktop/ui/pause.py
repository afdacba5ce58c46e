"""When typed text becomes an edit."""

from PySide6.QtCore import QElapsedTimer, QObject, QTimer

PAUSE = 400  # milliseconds from a keystroke to its edit
LONGEST = 2000  # milliseconds of typing without a pause, which a crash would lose


class TypingPause(QTimer):
    """Times out at a pause in the typing, and now and then if there is none."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=PAUSE)
        self._unkept = QElapsedTimer()

    def typed(self) -> None:
        if not self.isActive():
            self._unkept.start()
        if not self._unkept.hasExpired(LONGEST):
            self.start()
