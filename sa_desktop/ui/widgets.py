"""Small parts that every page is built from. Text is shown as typed, but for `blocks.text`'s notation."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from sa_desktop.blocks.text import has_scripts, plain, spans
from sa_desktop.plots import scripts
from sa_desktop.ui import theme

Part = QWidget | QLayout | int | None  # a number is a gap of that size, and None takes up the slack
PAGE_MARGINS = (24, 18, 24, 16)


def label(text: str = "", role: theme.Role = "", wrap: bool = False) -> QLabel:
    made = _Label(wordWrap=wrap)
    made.setText(text)
    return theme.styled(made, role)


def button(text: str, on_click: Callable[[], object], role: theme.Role = "", icon: str = "") -> QPushButton:
    """`text` may mark a mnemonic with &, so pass a user's text through `literal`."""
    made = _Button(text, autoDefault=False)
    made.clicked.connect(lambda: on_click())
    if icon:
        made.setIcon(theme.icon(icon, "white" if role == "primary" else ""))
    return theme.styled(made, role)


def literal(text: str) -> str:
    """For a button, menu, tab or check box, where & would mark a mnemonic."""
    return plain(text).replace("&", "&&")


def tooltip(text: str) -> str:
    """For `setToolTip`, which reads markup. It also makes long text wrap."""
    return f"<p style='white-space: pre-wrap'>{markup(text)}</p>" if text else ""


def markup(text: str) -> str:
    """Qt's own subscripts are too small to read."""
    tags = {"": "{}", "sub": "<big><sub>{}</sub></big>", "super": "<sup>{}</sup>"}
    return "".join(tags[span.script].format(escape(span.text)) for span in spans(text))


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout, role: theme.Role = "") -> QFrame:
    frame = QFrame()
    frame.setLayout(layout)
    return theme.styled(frame, role)


def empty(layout: QLayout) -> None:
    """Of a layout that holds only widgets. One of them may be in the middle of a click."""
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def card(*parts: Part) -> QFrame:
    return holding(column(*parts, margins=(16, 14, 16, 14)), "card")


def labelled(name: str, choice: "Choice") -> QFrame:
    """A drop-down list as wide as its choices, within reason, after its name."""
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
    choice.setMinimumWidth(90)
    choice.setMaximumWidth(240)
    return holding(row(label(name, "muted"), choice, spacing=6))


def divider() -> QFrame:
    line = theme.styled(QFrame(), "divider")
    line.setFixedHeight(1)
    return line


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def cycle_on_ctrl_tab(bar: QTabBar, both: tuple[str, str] = ("Ctrl+Tab", "Ctrl+Shift+Tab")) -> None:
    """Or on `both` of these keys, for the next tab and the previous."""
    for keys, by in zip(both, (1, -1), strict=True):
        turn = partial(lambda by: bar.setCurrentIndex((bar.currentIndex() + by) % max(bar.count(), 1)), by)
        QShortcut(QKeySequence(keys), bar, turn)


def finish_typing() -> None:
    """Has the field in focus hand over its text, as a shortcut or a toolbar button would not."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit | QPlainTextEdit | QTextEdit):
        QApplication.sendEvent(field, QFocusEvent(QEvent.Type.FocusOut))
        QApplication.sendEvent(field, QFocusEvent(QEvent.Type.FocusIn))


class _Label(QLabel):
    def setText(self, text: str) -> None:
        rich = has_scripts(text)
        self.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
        super().setText(f"<span style='white-space: pre-wrap'>{markup(text)}</span>" if rich else text)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button in focus, in a page as in a dialog."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Line(QLabel):
    """One line of a user's text, shortened to fit, and whole in its tooltip."""

    def __init__(self, text: str = "", role: theme.Role = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme.styled(self, role)

    def paintEvent(self, event: QPaintEvent) -> None:
        name = self.property("role") == "title"  # whose end tells it from its like
        mode = Qt.TextElideMode.ElideMiddle if name else Qt.TextElideMode.ElideRight
        with QPainter(self) as painter:
            shown = scripts.write(painter, self.rect(), self.text(), self.alignment(), mode)
        self.setToolTip("" if shown == self.text() else tooltip(self.text()))


class Choice(QComboBox):
    """A drop-down list that scrolling past does not change."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, maxVisibleItems=24)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def add(self, text: str, data: object, help: str) -> None:
        self.addItem(text, data)
        self.setItemData(self.count() - 1, tooltip(help), Qt.ItemDataRole.ToolTipRole)

    def offer(self, texts: Sequence[str], current: str) -> None:
        """Leaves an open list alone while its choices stay the same."""
        if list(texts) != [self.itemText(index) for index in range(self.count())]:
            self.clear()
            self.addItems(texts)
        self.setCurrentText(current)

    def allow(self, data: object, allowed: bool) -> None:
        self.model().item(self.findData(data)).setEnabled(allowed)  # type: ignore[attr-defined]

    def choose(self, data: object) -> None:
        self.setCurrentIndex(self.findData(data))


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
