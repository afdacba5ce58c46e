"""Opening, saving and closing projects, without losing work."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject
from PySide6.QtWidgets import QWidget

from sa_desktop.core.files import stamp
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.project import storage
from sa_desktop.project.study import Study
from sa_desktop.ui import messages, places, preload, tasks
from sa_desktop.ui.autosave import Autosave, Copy, lock
from sa_desktop.ui.home import home, preferences
from sa_desktop.ui.messages import CANCEL
from sa_desktop.ui.session import Session, hashed
from sa_desktop.ui.widgets import finish_typing

KINDS = f"SA Desktop projects (*{storage.SUFFIX})"
MOST_RECENT = 8
SAVE_AS = "Save As…"


def recent() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).splitlines()]


def set_recent(paths: list[Path]) -> None:
    preferences().setValue("recent", "\n".join(map(str, list(dict.fromkeys(paths))[:MOST_RECENT])))


class ProjectFiles(QObject):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._lock: QLockFile | None = None
        self.autosave = Autosave(session, self)

    @property
    def name(self) -> str:
        session = self._session
        if session.path:
            return session.path.stem
        return "Example" if session.is_example else next((d.name for d in session.study.datasets), "Untitled")

    def new(self) -> bool:
        """Whether the project was closed."""
        if leave := self._may_leave():
            self._show(Study())
        return leave

    def open_example(self) -> None:
        def build() -> Study:
            from sa_desktop.project.example import example_study

            return example_study()

        with messages.refusals(self._window):
            if self._may_leave():
                self._show(self._read("Preparing the example", build), example=True)
                self._session.run()

    def open(self, path: Path | None = None) -> None:
        if not (path := path or places.choose_file(self._window, "Open a Project", KINDS)):
            return
        path = Path(os.path.abspath(path))
        if not os.path.exists(path):
            gone = Notice(
                "moved", f"{path} is no longer there.", "It may have been moved or renamed.", "error"
            )
            set_recent([each for each in recent() if each != path])
            if messages.tell(self._window, gone, "Look for It…", CANCEL) != CANCEL:
                self.open()
            return
        if not self._may_leave():
            return
        with messages.refusals(self._window):
            read = stamp(path)
            study = self._read(f"Opening {path.name}", lambda: storage.load(path))
            if not (held := self._claim(path)):
                text = f"{path.name} is already open in another window."
                more = "You can work on a copy of it as last saved, and save that under another name."
                if messages.ask(self._window, text, more, "Open a Copy", CANCEL) == CANCEL:
                    return
            set_recent([path, *recent()])
            self._show(study, path if held else None, held)
            self._session.stamp = read

    def save(self) -> bool:
        if not (path := self._session.path):
            return self.save_as()
        if stamp(path) not in (self._session.stamp, None):
            text = f"{path.name} has been saved by someone else, or from another window, since you opened it."
            more = "Saving over it would lose those changes."
            choice = messages.ask(self._window, text, more, SAVE_AS, "Save Over It", CANCEL, icon="warning")
            if choice != "Save Over It":
                return choice == SAVE_AS and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        path = places.choose_target(self._window, "Save the Project", self.name + storage.SUFFIX, KINDS)
        return path is not None and self._write(path)

    def recover(self) -> bool:
        """Offers the work that a crash left unsaved. Whether any was taken up."""
        taken = False
        for copy in Copy.abandoned():
            if not taken and self._offer(copy):
                taken = True
            else:
                copy.release()
        return taken

    def close(self) -> None:
        self.autosave.close()
        self._hold(None)

    def _offer(self, copy: Copy) -> bool:
        origin = copy.origin
        choice = messages.ask(
            self._window,
            "SA Desktop did not close properly, but your unsaved work was kept.",
            f"{origin.name if origin else 'An untitled project'}, as it was on {copy.time:%d %B at %H:%M}.",
            *("Recover", "Discard", "Decide Later"),
        )
        if choice == "Discard":
            copy.clear()
        if choice == "Recover":
            with messages.refusals(self._window):
                study = self._read("Recovering your work", lambda: storage.load(copy.file))
                held = self._claim(origin) if origin else None
                self._show(study, origin if held else None, held, saved=False)
                self._session.stamp = copy.stamp
                self.autosave.adopt(copy)
                return True
        return False

    def _may_leave(self) -> bool:
        finish_typing()
        session = self._session
        gone = session.path is not None and stamp(session.path) is None
        if not (session.modified or gone or (session.queue.busy and not session.is_example)):
            return True
        causes = "The run in progress will be stopped. " * session.queue.busy
        causes += f"{session.path} is no longer there. " * gone
        choice = messages.ask(
            self._window,
            f"Do you want to save “{self.name}”?",
            f"{causes}Your changes and new results will be lost if you do not save them.",
            *("Save", "Don't Save", CANCEL),
        )
        return self.save() if choice == "Save" else choice != CANCEL

    def _read(self, title: str, read: Callable[[], Study]) -> Study:
        def work(progress: Progress) -> Study:
            preload.wait()
            study = hashed(read())
            progress(1)
            return study

        return tasks.wait_for(self._window, title, work)

    def _write(self, path: Path) -> bool:
        study = self._session.study
        try:
            if not (held := self._claim(path)):
                remedy = "Close it there and try again, or choose another name."
                raise Refusal("open-twice", f"{path.name} is open in another window.", remedy)
            tasks.wait_for(
                self._window, f"Saving {path.name}", lambda _: storage.save(study, path), cancellable=False
            )
        except Refusal as refusal:
            held = None  # or it would keep us from trying again
            choice = messages.tell(self._window, refusal.notice, "Try Again", SAVE_AS, CANCEL)
            if choice != "Try Again":
                return choice == SAVE_AS and self.save_as()
            return self.save() if path == self._session.path else self._write(path)
        self._hold(held)
        self._session.stamp = stamp(path)
        set_recent([path, *recent()])
        self._session.mark_saved(study, path)
        self._session.said.emit(f"Saved to {path}")
        return True

    def _show(
        self, study: Study, path: Path | None = None, held: QLockFile | None = None, **how: bool
    ) -> None:
        self._hold(held)
        self._session.open(study, path, **how)

    def _claim(self, path: Path) -> QLockFile | None:
        """The lock that keeps this user's other windows off the project. Dropping it releases it."""
        digest = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
        place = home() / "open" / f"{digest[:32]}.lock"
        return self._lock if self._lock and Path(self._lock.fileName()) == place else lock(place)

    def _hold(self, held: QLockFile | None) -> None:
        if self._lock and self._lock is not held:
            self._lock.unlock()
        self._lock = held
