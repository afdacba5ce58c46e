"""Small parts that every page is built from. All text is shown as typed, never read as markup."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from sa_desktop.ui import theme

Part = QWidget | QLayout | int | None  # a number is a gap of that size, and None takes up the slack
PAGE_MARGINS = (24, 18, 24, 16)


def label(text: str = "", role: theme.Role = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return theme.styled(made, role)


def button(text: str, on_click: Callable[[], object], role: theme.Role = "", icon: str = "") -> QPushButton:
    """`text` may mark a mnemonic with &, so pass a user's text through `literal`."""
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: on_click())
    if icon:
        made.setIcon(theme.icon(icon, "white" if role == "primary" else ""))
    return theme.styled(made, role)


def literal(text: str) -> str:
    """For a button, menu, tab or check box, where & would mark a mnemonic."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """For `setToolTip`, which reads markup. It also makes long text wrap."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout, role: theme.Role = "") -> QFrame:
    frame = QFrame()
    frame.setLayout(layout)
    return theme.styled(frame, role)


def card(*parts: Part) -> QFrame:
    return holding(column(*parts, margins=(16, 14, 16, 14)), "card")


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Choice(QComboBox):
    """A drop-down list that scrolling past does not change."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, focusPolicy=Qt.FocusPolicy.StrongFocus, maxVisibleItems=24)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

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
