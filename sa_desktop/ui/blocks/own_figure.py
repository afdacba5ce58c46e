"""A figure whose caption and axes the user can change, for the screen and for every report."""

from dataclasses import asdict, replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication

from sa_desktop.blocks.axes import panel_keys
from sa_desktop.blocks.figures import Figure
from sa_desktop.project.figures import FigureStyle
from sa_desktop.ui.blocks.figure import FigureView
from sa_desktop.ui.blocks.figure_dialog import FigureDialog
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import button, holding, label, row


class OwnFigureView(FigureView):
    """A zoom is the screen's alone until it is kept, so that looking closer never changes a report."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._original, self._style = figure, FigureStyle(figure.key)
        self._session: Session | None = None
        self._edit, self._state = button("Edit…", self._ask, "link"), label(wrap=True)
        self._edit.setToolTip("The caption, and the range and scale of each axis")
        self._tools.insertWidget(self._tools.count() - 2, self._edit)
        self._keep = button("Keep for the report", self._keep_zoom, "link")
        self._restore = button("Restore the original", lambda: self._store(FigureStyle(figure.key)), "link")
        line = row(self._state, self._keep, self._restore, spacing=2, margins=(10, 0, 2, 0))
        line.setStretch(0, 1)
        self._line = holding(line, "info")
        self.layout().addWidget(self._line)  # type: ignore[union-attr]
        self._later = QTimer(self, singleShot=True, interval=100)
        self._later.timeout.connect(self._describe)
        self.axes_changed.connect(self._describe)
        self._describe()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._session is None and self._link and (session := self._link.session):
            self._session = session
            session.changed.connect(self._follow)
            self._follow()
            self._describe()

    def _follow(self) -> None:
        assert self._session
        style = self._session.study.figure_style(self._style.key)
        if (style.caption, style.axes.choices) != (self._style.caption, self._style.axes.choices):
            self._style = style
            self.show_figure(style.applied(self._original))
            self._describe()

    def _describe(self) -> None:
        if self.plot.underMouse() and QApplication.mouseButtons():  # the page must not reflow under a drag
            self._later.start()
            return
        zoomed, panels = bool(self.plot.axes.choices), panel_keys(self._original)
        axes = any(choice.panel in panels for choice in self._style.axes.choices)
        kept = " and ".join(["caption"] * bool(self._style.caption) + ["axes"] * axes)
        self._state.setText(
            "This zoom or scale is on screen only."
            if zoomed
            else f"Your {kept} {'are' if axes else 'is'} kept, and used wherever this figure is printed."
        )
        self._edit.setVisible(self._session is not None)
        self._keep.setVisible(zoomed)
        self._restore.setVisible(not zoomed)
        self._line.setVisible(self._session is not None and (zoomed or bool(kept)))

    def _on_screen(self) -> FigureStyle:
        return replace(self._style, axes=self._style.axes.then(self.plot.axes))

    def _keep_zoom(self) -> None:
        self._store(self._on_screen())

    def _ask(self) -> None:
        """The dialog is the window's, since a new result may take this view away while it is open."""
        self.plot.finish()
        session, before = self._session, self._style
        dialog = FigureDialog(self._original, self._on_screen(), self.plot.frames, self.window())
        if dialog.exec() and session:
            _store(session, before, dialog.chosen)
        dialog.deleteLater()

    def _store(self, style: FigureStyle) -> None:
        assert self._session
        _store(self._session, self._style, style)


def _store(session: Session, old: FigureStyle, new: FigureStyle) -> None:
    if asdict(old) != asdict(new):
        session.edit(session.study.with_figure_style(new), "change to a figure")
