"""A scrolling page of blocks."""

from collections import deque
from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QWidget

from sa_desktop.blocks.document import Block, Bullets, Equation, Facts, Paragraph, Section, within
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import Key
from sa_desktop.blocks.tables import Table
from sa_desktop.core.notices import Notice
from sa_desktop.ui import theme
from sa_desktop.ui.blocks.figure import FigureView
from sa_desktop.ui.blocks.own_figure import OwnFigureView
from sa_desktop.ui.blocks.table import TableView
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.widgets import column, holding, label, markup, row

BATCH = 12  # blocks made in one turn of the event loop
WIDEST = 1180


class BlocksView(QScrollArea):
    """The first blocks appear at once and the rest follow. A figure is drawn when it comes into sight."""

    input_chosen = Signal(str)

    def __init__(
        self, parent: QWidget | None = None, margins: tuple[int, int, int, int] = (24, 14, 24, 20)
    ) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.blocks: tuple[Block, ...] = ()
        self.scope: Key | None = None  # how its figures' keys begin; None where they cannot be edited
        self._margins = margins
        self._waiting: deque[Block] = deque()
        self._position = 0
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._add_batch)
        self.verticalScrollBar().rangeChanged.connect(self._restore_position)
        self.verticalScrollBar().actionTriggered.connect(self._forget_position)
        self.show_blocks(())

    def show_blocks(self, blocks: Iterable[Block]) -> None:
        """Keeps the scroll position."""
        self.blocks = tuple(blocks)
        position = self.verticalScrollBar().value()
        self._waiting = deque(_flattened(within(self.blocks, *self.scope or ())))
        self._column = column(spacing=12, margins=self._margins)
        content = holding(self._column)
        content.setMaximumWidth(WIDEST)
        self._column.addStretch(1)
        self._add_batch()
        if old := self.takeWidget():
            old.hide()
            old.deleteLater()  # one of its figures may be in the middle of a click
        self.setWidget(content)
        self._position = position
        self._restore_position()

    def to_top(self) -> None:
        self._forget_position()
        self.verticalScrollBar().setValue(0)

    def _add_batch(self) -> None:
        for _ in range(min(BATCH, len(self._waiting))):
            block = self._waiting.popleft()
            if isinstance(block, Figure) and block.key and self.scope is not None:
                widget: QWidget = OwnFigureView(block)
            else:
                widget = widget_for(block)
            if isinstance(widget, FigureView | TableView):
                widget.input_chosen.connect(self.input_chosen)
            self._column.insertWidget(self._column.count() - 1, widget)
        self._timer.start() if self._waiting else self._timer.stop()

    def _restore_position(self) -> None:
        if self._position:
            self.verticalScrollBar().setValue(self._position)
            if self.verticalScrollBar().value() == self._position:
                self._forget_position()

    def _forget_position(self) -> None:
        self._position = 0


def _flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """A section that remains stands for its heading."""
    for block in blocks:
        if not isinstance(block, Section) or block.title:
            yield block
        if isinstance(block, Section):
            yield from _flattened(block.blocks)


def widget_for(block: Block) -> QWidget:
    match block:
        case Section():
            heading = _text(block.title, "heading")
            heading.setContentsMargins(0, 8, 0, 0)
            return heading
        case Paragraph(text, ""):
            return _text(text)
        case Paragraph(text, lead):
            paragraph = _text("")
            paragraph.setTextFormat(Qt.TextFormat.RichText)
            QLabel.setText(
                paragraph, f"<p style='white-space: pre-wrap'><b>{markup(lead)}</b> {markup(text)}</p>"
            )
            return paragraph
        case Bullets(items):
            return _pairs([("•", item) for item in items], gap=8)
        case Facts(pairs):
            return _pairs(pairs, gap=20)
        case Equation():
            equation = _text(block.plain)
            equation.setAlignment(Qt.AlignmentFlag.AlignCenter)
            equation.setMargin(8)
            return holding(row(equation), "card")
        case Notice():
            holder = holding(row(banner := Banner()))
            banner.show_notice(block)
            return holder
        case Table():
            return TableView(block)
        case Figure():
            return FigureView(block)
    raise TypeError(f"Only a document has {type(block).__name__}")


def _text(text: str, role: theme.Role = "") -> QLabel:
    made = label(text, role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setMinimumWidth(1)  # a long name must not widen the page
    return made


def _pairs(pairs: Iterable[tuple[str, str]], gap: int) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(gap)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for index, (name, value) in enumerate(pairs):
        grid.addWidget(label(name, "muted", wrap=len(name) > 40), index, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(_text(value), index, 1)
    return holding(grid)
