"""A copy of unsaved work, kept up to date in the background, and found again after a crash."""

import json
import logging
import shutil
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from sa_desktop.core.files import Stamp
from sa_desktop.project import storage
from sa_desktop.project.study import Study
from sa_desktop.ui.home import home
from sa_desktop.ui.session import Session

log = logging.getLogger(__name__)

DELAY = 5000  # milliseconds from a change to its copy


def lock(path: Path) -> QLockFile | None:
    """None while a running program holds it. Where no lock can be made at all, work goes on without."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    held = QLockFile(str(path))
    held.setStaleLockTime(0)
    return held if held.tryLock(0) or held.error() != QLockFile.LockError.LockFailedError else None


class Copy:
    """A folder with a study and the path that it came from, locked by the window that it belongs to."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / f"unsaved{storage.SUFFIX}"
        self.lock = lock(folder.with_suffix(".lock"))

    @classmethod
    def abandoned(cls) -> list["Copy"]:
        """Those of windows that did not close, latest first."""
        folders = {path.with_suffix("") for path in (home() / "unsaved").glob("*")}
        found = [copy for copy in map(cls, folders) if copy.lock]
        for empty in [copy for copy in found if not copy.file.exists()]:
            empty.clear()
            empty.release()
        return sorted((copy for copy in found if copy.lock), key=lambda copy: copy.time, reverse=True)

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    @property
    def origin(self) -> Path | None:
        with suppress(OSError, ValueError):
            if name := (self.folder / "origin.txt").read_text("utf-8"):
                return Path(name)
        return None

    @property
    def stamp(self) -> Stamp | None:
        """Of the version of the origin that the work was based on."""
        with suppress(OSError, ValueError, TypeError):
            written, size = json.loads((self.folder / "stamp.json").read_bytes())
            return written, size
        return None

    def write(self, study: Study, origin: Path | None, stamp: Stamp | None) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "origin.txt").write_text(str(origin or ""), "utf-8", "replace")
        storage.save(study, self.file)
        (self.folder / "stamp.json").write_text(json.dumps(stamp))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def release(self) -> None:
        if self.lock:
            self.lock.unlock()
            self.lock = None


class Autosave(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._copy = Copy(home() / "unsaved" / uuid.uuid4().hex)
        self._writer = ThreadPoolExecutor(1, "autosave")  # one, so writes and removals keep their order
        self._writing: Future[None] | None = None
        self._due = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.write)
        session.changed.connect(self._changed)
        session.replaced.connect(self._clear)

    def write(self) -> None:
        """Starts a copy if one is due, and comes back later to repeat it if it failed."""
        if self._writing and self._writing.done():
            if error := self._writing.exception():
                self._session.said.emit("No recovery copy could be kept. Save your project to be safe.")
                log.warning("Autosave failed", exc_info=error)
                self._due = self._session.modified
            self._writing = None
        if self._due and not self._writing:
            self._due = False
            session = self._session
            self._writing = self._writer.submit(self._copy.write, session.study, session.path, session.stamp)
        if self._writing:
            self._timer.start()

    def adopt(self, copy: Copy) -> None:
        """Carries on in a recovered copy, so that a second crash loses nothing either."""
        self._copy.release()
        self._copy = copy

    def close(self) -> None:
        """The copy stays if its work was neither saved nor given up, as when the system shuts down."""
        self._timer.stop()
        self._writer.shutdown()
        self._copy.release()

    def _changed(self) -> None:
        if not self._session.modified:
            self._clear()
            return
        self._due = True
        if not self._timer.isActive():
            self._timer.start()

    def _clear(self) -> None:
        self._due = False
        self._writer.submit(self._copy.clear)
