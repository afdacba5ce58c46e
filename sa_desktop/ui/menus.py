"""The menus and the toolbar, and which of their commands apply just now."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QWidget

from sa_desktop.report.writers.formats import FORMATS
from sa_desktop.ui import files, manual, theme
from sa_desktop.ui.about import about
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.files import ProjectFiles
from sa_desktop.ui.home import preferences
from sa_desktop.ui.outline import Place
from sa_desktop.ui.session import Session
from sa_desktop.ui.sidebar import Sidebar
from sa_desktop.ui.widgets import button, finish_typing, holding, literal, row, tooltip

EXPORTS = (
    *(
        (f"&{each.title.title() if ' ' in each.title else each.title}…", each.suffix, each.shortcut)
        for each in FORMATS
    ),
    ("All &Figures…", "", ""),
)


class Window(Protocol):
    """What the menus act on."""

    session: Session
    place: Place
    files: ProjectFiles
    commands: Commands
    sidebar: Sidebar

    def menuBar(self) -> QMenuBar: ...
    def close(self) -> bool: ...
    def export(self, suffix: str) -> None: ...
    def rename(self) -> None: ...
    def step(self, by: int) -> None: ...
    def switch_focus(self) -> None: ...
    def show_help(self) -> None: ...


class Menus(QObject):
    """`actions` are kept by their text, without mnemonic or dots."""

    def __init__(self, window: Window) -> None:
        assert isinstance(window, QWidget)
        super().__init__(window)
        self._parent: QWidget = window
        self._window: Window = window
        self._session = window.session
        self.actions: dict[str, QAction] = {}
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Analysis", self._analysis),
            ("&View", self._view),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))
        self.toolbar = self._toolbar()

    def refresh(self) -> None:
        session, place, actions = self._session, self._window.place, self.actions
        study, pending = session.study, session.pending
        results = any(run.result for run in study.runs)
        started = bool(study.datasets or study.analyses or study.reports)
        for name, steps in (("Undo", session.undos), ("Redo", session.redos)):
            text = f"{name} {steps[-1].text}" if steps else name
            actions[name].setText("&" + literal(text))
            actions[name].setToolTip(tooltip(text))
            actions[name].setEnabled(bool(steps))
        for names, enabled in (
            (("Save", "Save As", "Close Project"), started or session.modified or bool(session.path)),
            (("Rename", "Delete"), bool(place.name)),
            (("Duplicate",), bool(place.name) and not place.response),
            (("Add Analysis", "Add Report", "Next Page", "Previous Page"), started),
            (("Run", "Run All Again"), bool(study.jobs)),
            (("Cancel Run",), session.queue.busy),
            (tuple(_name(text) for text, _, _ in EXPORTS), results or session.queue.busy),
        ):
            for name in names:
                actions[name].setEnabled(enabled)
        self.run.setText(f"Run ({len(pending)})" if pending else "Run")
        self.run.setEnabled(bool(pending))
        self.run.setIcon(theme.icon("run", "white" if pending else ""))
        self.export.setEnabled(actions["PDF"].isEnabled())
        theme.styled(self.run, "primary" if pending else "")

    def _file(self, menu: QMenu) -> None:
        window, project, commands = self._window, self._window.files, self._window.commands
        self._add(menu, "&New Project", project.new, "Ctrl+N")
        self._add(menu, "&Open Project…", project.open, "Ctrl+O", "open")
        self._recent = menu.addMenu("Open &Recent")
        menu.aboutToShow.connect(self._list_recent)
        self._add(menu, "Open the E&xample", project.open_example)
        menu.addSeparator()
        self._add(menu, "&Import Data…", commands.import_files, "Ctrl+I", "import")
        self._exports = menu.addMenu(theme.icon("export"), "&Export Appendix")
        for text, suffix, keys in EXPORTS:
            self._add(self._exports, text, partial(window.export, suffix), keys)
        menu.addSeparator()
        self._add(menu, "&Save", project.save, "Ctrl+S", "save")
        self._add(menu, "Save &As…", project.save_as, "Ctrl+Shift+S")
        self._add(menu, "&Close Project", project.new, "Ctrl+W")
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        window, commands = self._window, self._window.commands
        self._add(menu, "&Undo", self._session.undo, "Ctrl+Z", "undo")
        self._add(menu, "&Redo", self._session.redo, "Ctrl+Y; Ctrl+Shift+Z", "redo")
        menu.addSeparator()
        self._add(menu, "&Paste a Table…", commands.import_pasted, "Ctrl+V")
        menu.addSeparator()
        on_sidebar = [
            self._add(menu, "Re&name", window.rename, "F2"),
            self._add(menu, "D&uplicate", lambda: commands.duplicate(window.place), "Ctrl+D", "copy"),
            self._add(menu, "&Delete", lambda: commands.delete(window.place), "Del", "delete"),
        ]
        for action in on_sidebar:  # so that Del in a table deletes no data set
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            window.sidebar.addAction(action)

    def _analysis(self, menu: QMenu) -> None:
        commands = self._window.commands
        self._add(menu, "&Run", self._session.run, "F5", "run")
        self._add(menu, "Run All A&gain", lambda: self._session.run(self._session.study.all_jobs), "Ctrl+F5")
        self._add(menu, "&Cancel Run", self._session.cancel, "Shift+F5")
        menu.addSeparator()
        self._add(menu, "Add &Analysis…", commands.add_analysis, "Ctrl+Shift+A", "analysis")
        self._add(menu, "Add Re&port", commands.add_report, icon="report")
        menu.addSeparator()
        self._add(menu, "Plan &Simulator Runs…", commands.plan, icon="plan")

    def _view(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Next Page", partial(window.step, 1), "Ctrl+PgDown")
        self._add(menu, "&Previous Page", partial(window.step, -1), "Ctrl+PgUp")
        self._add(menu, "Switch Between &Sidebar and Page", window.switch_focus, "F6")
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for text, choice in (("As the &System", ""), ("&Light", "Light"), ("&Dark", "Dark")):
            action = group.addAction(self._add(themes, text, partial(_choose_theme, choice)))
            action.setCheckable(True)
            action.setChecked(preferences().value("theme", "") == choice)

    def _help(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Help on This Page", window.show_help, "F1", "help")
        self._add(menu, "&Tutorial", lambda: manual.show(self._parent, "tutorial.md"))
        self._add(menu, "&Manual", lambda: manual.show(self._parent))
        self._add(menu, "&Keyboard Shortcuts", lambda: manual.show(self._parent, "window.md#keyboard"))
        menu.addSeparator()
        self._add(menu, "&Verify This Installation…", window.commands.verify, icon="check")
        self._add(menu, "&About SA Desktop", lambda: about(self._parent))

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Toolbar", movable=False, iconSize=QSize(18, 18))
        bar.setObjectName("toolbar")
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.toggleViewAction().setVisible(False)
        for name, text in (
            ("Import Data", "Import data"),
            ("Add Analysis", "Add analysis"),
            ("Save", "Save"),
        ):
            self.actions[name].setIconText(text)
            bar.addAction(self.actions[name])
        bar.addSeparator()
        for name in ("Undo", "Redo"):
            self.actions[name].setIconText(name)
            bar.addAction(self.actions[name])
        self.run = button("Run", self.actions["Run"].trigger, icon="run")
        self.run.setToolTip("Run whatever is new or out of date (F5)")
        self.export = button("Export appendix  ", lambda: None, icon="export")
        self.export.setMenu(self._exports)
        buttons = holding(row(None, self.run, self.export))
        buttons.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        bar.addWidget(buttons)
        return bar

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], keys: str = "", icon: str = ""
    ) -> QAction:
        def triggered() -> None:
            finish_typing()
            act()

        action = self.actions[_name(text)] = menu.addAction(text)
        action.triggered.connect(triggered)
        if keys:
            action.setShortcuts(QKeySequence.listFromString(keys))
            action.setToolTip(f"{_name(text)} ({keys})")
        if icon:
            action.setIcon(theme.icon(icon))
        return action

    def _list_recent(self) -> None:
        self._recent.clear()
        for number, path in enumerate(files.recent(), 1):
            action = self._recent.addAction(f"&{number}  {literal(str(path))}")
            action.triggered.connect(lambda _=False, path=path: self._window.files.open(path))
        self._recent.setEnabled(not self._recent.isEmpty())


def _name(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def _choose_theme(choice: str) -> None:
    preferences().setValue("theme", choice)
    theme.follow()
