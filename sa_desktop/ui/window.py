"""The main window: the sidebar, the page in view, and the bars around them."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from sa_desktop.project import storage
from sa_desktop.ui import manual, pages
from sa_desktop.ui.clipboard import local_files
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.files import ProjectFiles
from sa_desktop.ui.home import preferences
from sa_desktop.ui.link import Link
from sa_desktop.ui.menus import Menus
from sa_desktop.ui.outline import SUMMARY, WELCOME, Place, entries
from sa_desktop.ui.pages.parts import Viewing
from sa_desktop.ui.pages.welcome import WelcomePage
from sa_desktop.ui.runbar import RunBar
from sa_desktop.ui.selection_bar import SelectionBar
from sa_desktop.ui.session import Session
from sa_desktop.ui.sidebar import Sidebar
from sa_desktop.ui.widgets import column, finish_typing, holding

SIDEBAR_WIDTH = 240
MESSAGE_TIME = 10_000  # milliseconds


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session, self.place = session, WELCOME
        self.files, self.commands = ProjectFiles(session, self), Commands(session, self)
        self.sidebar, self.runbar, self.page = Sidebar(), RunBar(session), QWidget()
        self._viewing = Viewing()
        self.link = Link(self, session)
        self.selection = SelectionBar(self.link, self.commands)
        self._main = column(self.page, self.selection, spacing=0)
        self._main.setStretch(0, 1)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(self.sidebar)
        self._splitter.addWidget(holding(self._main))
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([SIDEBAR_WIDTH, 1])
        self.setCentralWidget(self._splitter)
        self.menus = Menus(self)
        self.addToolBar(self.menus.toolbar)
        self.statusBar().addPermanentWidget(self.runbar)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(self.runbar.sizeHint().height() + 5)
        self._restore_geometry()

        session.replaced.connect(self._start_over)
        session.changed.connect(self._refresh)
        session.moved.connect(self._refresh)
        session.said.connect(self._say)
        self.commands.visit.connect(self.visit)
        self.link.run_chosen.connect(self.open_run)
        self.sidebar.chosen.connect(self.visit)
        self.sidebar.adding.connect(self.commands.add)
        self.sidebar.renamed.connect(self._renamed)
        self._start_over()

    def begin(self, file: Path | None, example: bool) -> None:
        """What the command line asked for, unless work is recovered in its stead."""
        if self.files.recover():
            return
        if file:
            self.open_paths([file])
        elif example:
            self.files.open_example()

    def open_paths(self, paths: list[Path]) -> None:
        """A project opens, and tables start the wizard."""
        if projects := [path for path in paths if path.suffix.lower() == storage.SUFFIX]:
            self.files.open(projects[0])
        else:
            self.commands.import_files(paths)

    def visit(self, place: Place) -> None:
        if place != self.place:
            finish_typing()
            self._show(place)

    def open_run(self, row: int) -> None:
        """Beside the response in view, or else beside the data set's response that was last in view."""
        if (dataset := self.link.dataset) and dataset.responses:
            last = self.selection.response
            self.visit(
                Place("response", dataset.name, last if last in dataset.responses else dataset.responses[0])
            )
            self.page.open_run(row)  # type: ignore[attr-defined]

    def step(self, by: int) -> None:
        places = [place for place in self.sidebar.places if place]
        self.visit(places[(places.index(self.place) + by) % len(places)])

    def switch_focus(self) -> None:
        if not self.sidebar.hasFocus():
            self.sidebar.setFocus(Qt.FocusReason.TabFocusReason)
            return
        self.focusNextChild()
        while self.menus.toolbar.isAncestorOf(self.focusWidget()):
            self.focusNextChild()

    def rename(self) -> None:
        self.sidebar.edit(self.sidebar.currentIndex())

    def export(self, suffix: str) -> None:
        self.commands.export(suffix, self.place)

    def show_help(self) -> None:
        manual.show(self, pages.HELP[self.place.kind])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.new():
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("sidebar", self._splitter.saveState())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = local_files(event.mimeData())
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))  # or the file manager waits for our dialog

    def _restore_geometry(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1440, round(0.95 * room.width())), min(900, round(0.92 * room.height())))
        if geometry := preferences().value("geometry"):
            self.restoreGeometry(geometry)
            self._splitter.restoreState(preferences().value("sidebar"))
        elif room.width() < 1440:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _start_over(self) -> None:
        self._viewing = Viewing()
        self.link.forget()
        self.statusBar().clearMessage()
        self._show(self._front_page())
        if self.place != WELCOME:
            self.sidebar.setFocus()

    def _front_page(self) -> Place:
        study = self.session.study
        return SUMMARY if study.datasets or study.analyses or study.reports else WELCOME

    def _refresh(self) -> None:
        before = self.sidebar.places
        self.sidebar.show_entries(entries(self.session))
        now, front = self.sidebar.places, self._front_page()
        if WELCOME in (self.place, front):
            place = front
        elif self.place in now:
            place = self.place
        else:  # renamed if another of its kind has taken its line, and otherwise gone
            heir = now[before.index(self.place)] if len(now) == len(before) else None
            place = heir if heir and heir.kind == self.place.kind else front
        self._show(place) if place != self.place else self._dress()

    def _show(self, place: Place) -> None:
        old = self.page
        if place == WELCOME:
            self.page = WelcomePage(self.files, self.commands)
        else:
            self.page = pages.page(place, self.commands, self._viewing)
        self.place = place
        self.sidebar.show_entries(entries(self.session))
        self._dress()
        if old.isAncestorOf(self.focusWidget()):
            self.sidebar.setFocus()
        self._main.replaceWidget(old, self.page)
        old.hide()
        self.page.show()
        old.deleteLater()

    def _dress(self) -> None:
        """Brings everything around the page into line with it."""
        self.selection.response = self.place.response or self.selection.response
        self.link.follow(pages.linked(self.place, self.session.study, self._viewing))
        self.sidebar.select(self.place)
        self.sidebar.setVisible(self.place != WELCOME)
        self.menus.toolbar.setVisible(self.place != WELCOME or bool(self.session.undos or self.session.redos))
        self.menus.refresh()
        empty = self.place == WELCOME and not self.session.path
        self.setWindowTitle("SA Desktop[*]" if empty else f"{self.files.name}[*] – SA Desktop")
        self.setWindowModified(self.session.modified)

    def _renamed(self, place: Place, name: str) -> None:
        QTimer.singleShot(0, self, lambda: self.commands.rename(place, name))  # once the editor has closed

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(text, MESSAGE_TIME)
