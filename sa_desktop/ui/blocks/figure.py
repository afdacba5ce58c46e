"""A figure on screen with its caption, which can be explored, copied and saved."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QMenu, QWidget

from sa_desktop.blocks.axes import FigureAxes, adjustable, can_be_log
from sa_desktop.blocks.figures import Figure, Panel
from sa_desktop.blocks.text import plain
from sa_desktop.core.arrays import Ints
from sa_desktop.core.files import replacing
from sa_desktop.plots import paper
from sa_desktop.report.writers.numbering import file_name
from sa_desktop.ui import messages, places
from sa_desktop.ui.blocks.plot import Plot
from sa_desktop.ui.link import Link
from sa_desktop.ui.widgets import button, column, label, literal, row

NARROW = 560  # pixels: under this, the caption stands below the buttons
GESTURES = (
    "Zoom\tClick, or hold Ctrl, and turn the wheel",
    "Pan\tDrag",
    "Reset\tDouble-click",
)
SELECTING = "Select realizations\tShift and drag"
HINT = "Ctrl and the wheel zoom, a drag pans, and a double-click resets."
SELECTING_HINT = " Shift and a drag select realizations, and a click on one opens it."


class FigureView(QWidget):
    """The signals tell what the user did, and are not emitted by `show_axes` or `highlight`.

    In a window with a `Link`, it shares its selection with the other figures.
    """

    input_chosen = Signal(str)  # by a click on a bar or a panel
    axes_changed = Signal(FigureAxes)  # at every step of a zoom or a drag
    selected = Signal(object)  # rows of the data set; none when the selection is cleared

    def __init__(
        self, figure: Figure | None = None, parent: QWidget | None = None, fill: bool = False
    ) -> None:
        """With `fill` it takes the height that it is given, and otherwise the height that it needs."""
        super().__init__(parent)
        self.plot = Plot(fill)
        self._link: Link | None = None
        self.plot.input_chosen.connect(self.input_chosen)
        self.plot.axes_changed.connect(self._offer_reset)
        self.plot.axes_changed.connect(self.axes_changed)
        self.plot.selected.connect(self.selected)
        self.plot.customContextMenuRequested.connect(self._open_context_menu)
        self._caption = label(role="muted", wrap=True)
        self._caption.setMinimumWidth(1)
        self._reset = button("Reset", self.plot.reset, "link")
        self._axes = button("Axes", self._open_axes_menu, "link")
        self._axes.setToolTip("Zoom, pan, and linear or log scales")
        self._select = button("Select", self._toggle_selecting, "link")
        self._select.setCheckable(True)
        self._select.setToolTip(
            "Drag over realizations to light them up in every view. Shift and a drag do the same."
        )
        self._buttons = button("Copy", self.copy, "link"), button("Save…", self.save, "link")
        self._tools = row(None, self._reset, self._select, self._axes, *self._buttons, spacing=2)
        self._foot = row(self._caption, self._tools, spacing=2)
        self._foot.setStretch(0, 1)
        policy = self._reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # the caption must not reflow in the middle of a zoom
        self._reset.setSizePolicy(policy)
        self.setLayout(column(self.plot, self._foot, spacing=2))
        copy = QAction("Copy figure", self.plot, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self.copy)
        self.plot.addAction(copy)
        self.plot.addAction("Save figure as…", self.save)
        self.show_figure(figure)

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self._caption.setText(figure.caption if figure else "")
        for each in self._buttons:
            each.setEnabled(figure is not None)
        self.plot.setAccessibleName(self._caption.text())
        self.plot.show_figure(figure)
        panels = figure.panels if figure else ()
        explorable, selectable = any(map(_explorable, panels)), any(panel.realizations for panel in panels)
        self._axes.setVisible(explorable)
        self._select.setVisible(selectable)
        self.plot.setStatusTip(HINT * explorable + SELECTING_HINT * selectable)
        self._offer_reset()

    def show_axes(self, axes: FigureAxes) -> None:
        """Until the next `show_figure`."""
        self.plot.show_axes(axes)
        self._offer_reset()

    def highlight(self, rows: Ints | None) -> None:
        """Rows of the data set, in every panel that has realizations."""
        self.plot.highlight(rows)

    def copy(self) -> None:
        """As it would be printed, with the axes as they are on screen."""
        if figure := self.plot.shown:
            QApplication.clipboard().setImage(paper.picture(figure, 200))

    def save(self) -> None:
        if not (figure := self.plot.shown):
            return
        name = file_name(plain(figure.title)) or "Figure"
        if path := places.choose_target(self, "Save figure", f"{name}.png", "Picture (*.png);;PDF (*.pdf)"):
            with messages.refusals(self), replacing(path) as draft:
                draft.write_bytes(paper.pdf([figure]) if path.suffix.lower() == ".pdf" else paper.png(figure))

    def menu(self, only: int | None = None) -> QMenu:
        """The scales of one panel or of all, and how to explore."""
        menu, figure = QMenu(self), self.plot.shown
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        numbered = enumerate(figure.panels if figure else ())
        panels = {index: panel for index, panel in numbered if only in (None, index) and _explorable(panel)}
        for index, panel in panels.items():
            name = panel.title or (panel.x.label if figure and figure.columns > 1 else panel.y.label)
            own = menu.addMenu(literal(name or f"Panel {index + 1}")) if len(panels) > 1 else menu
            for vertical, axis, text in ((False, panel.x, "&horizontal"), (True, panel.y, "&vertical")):
                if adjustable(axis):
                    action = own.addAction(f"Log {text} axis")
                    action.setCheckable(True)
                    action.setChecked(axis.log)
                    action.setEnabled(can_be_log(panel, vertical))
                    action.toggled.connect(partial(self.plot.set_scale, index, vertical))
        if self.plot.axes.choices:
            menu.addAction("&Reset axes", partial(self.plot.reset, only))
        if self.plot.selection is not None:
            menu.addAction("&Clear selection", partial(self.plot.select, None))
        menu.addSeparator()
        selectable = any(panel.realizations for panel in panels.values())
        for gesture in (*GESTURES * bool(panels), *[SELECTING] * selectable):
            menu.addAction(gesture).setEnabled(False)
        return menu

    def showEvent(self, event: QShowEvent) -> None:
        if self._link is None and (link := Link.of(self)):
            self._link = link
            link.changed.connect(self._follow_link)
            self.plot.selected.connect(link.select)
            self.plot.run_chosen.connect(link.run_chosen)
        self._follow_link()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._foot.setDirection(ways.BottomToTop if self.width() < NARROW else ways.LeftToRight)

    def _follow_link(self) -> None:
        if self._link and self.isVisible():
            self.plot.opens_runs = self._link.dataset is not None
            self.highlight(self._link.rows)

    def _toggle_selecting(self) -> None:
        self.plot.selecting = self._select.isChecked()

    def _offer_reset(self) -> None:
        self._reset.setVisible(bool(self.plot.axes.choices))

    def _open_axes_menu(self) -> None:
        self.menu().popup(self._axes.mapToGlobal(self._axes.rect().bottomLeft()))

    def _open_context_menu(self, at: QPoint) -> None:
        menu = self.menu(self.plot.panel_at(QPointF(at)))
        menu.addSeparator()
        menu.addActions(self.plot.actions())
        menu.popup(self.plot.mapToGlobal(at))


def _explorable(panel: Panel) -> bool:
    return adjustable(panel.x) or adjustable(panel.y)
