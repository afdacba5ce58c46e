"""Every test of the window runs themed, in a home of its own, and must leave no widget or thread behind."""

import gc
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from sa_desktop.core.workers import Workers
from sa_desktop.ui import tasks, theme
from sa_desktop.ui.session import Session


@pytest.fixture(autouse=True)
def tidy(qapp, tmp_path_factory, monkeypatch):
    """Give each top-level widget to `qtbot.addWidget`, or it counts as leaked."""
    monkeypatch.setenv("SA_DESKTOP_HOME", str(tmp_path_factory.mktemp("home")))
    if not qapp.styleSheet():
        theme.apply(qapp, dark=False)
    threads, windows = set(threading.enumerate()), _windows()
    gc.disable()  # as in the application: the collector must not finalize Qt's objects on another thread
    yield
    tasks.finish()
    for _ in range(2):
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    gc.freeze()  # so that the next test's collections look only at its own objects
    gc.enable()
    assert _windows() <= windows, "leaked widgets"
    assert set(threading.enumerate()) <= threads, "leaked threads"


def _windows():
    return {repr(w) for w in QApplication.topLevelWidgets() if not isinstance(w, QMenu) and not w.parent()}


class _KeptWorkers(Workers):
    def close(self):
        """Outlives each test's session, so that its process starts only once."""


@pytest.fixture(scope="session")
def workers():
    kept = _KeptWorkers(1)
    yield kept
    Workers.close(kept)


@pytest.fixture
def session(tidy, workers):
    """Empty: call `session.open(study)`."""
    session = Session(workers)
    yield session
    session.close()
    session.deleteLater()


class User:
    """Answers dialogs. Append paths to `files` and button texts to `answers`; `told` has each message."""

    def __init__(self):
        self.files, self.answers, self.told = [], [], []

    def message(self, box):
        self.told.append(box.text())
        buttons = {button.text().replace("&", ""): button for button in box.buttons()}
        (buttons[self.answers.pop(0)] if self.answers and len(buttons) > 1 else box.escapeButton()).click()

    def file(self, *_):
        return (str(self.files.pop(0)) if self.files else ""), ""

    def several(self, *_):
        chosen = self.files.pop(0) if self.files else []
        return [str(path) for path in ([chosen] if isinstance(chosen, str | Path) else chosen)], ""


@pytest.fixture(autouse=True)
def user(monkeypatch):
    """A dialog that has no answer waiting is cancelled."""
    user = User()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: user.message(box))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.file)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", user.file)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", user.several)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: user.file()[0])
    return user


@pytest.fixture
def window(session):
    from sa_desktop.ui.window import MainWindow

    window = MainWindow(session)
    window.resize(1366, 700)
    window.show()
    window.activateWindow()
    QApplication.processEvents()
    yield window
    window.files.close()
    window.deleteLater()
