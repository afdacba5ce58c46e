"""Telling and asking the user, in place or in a dialog. All text is shown as typed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMessageBox, QWidget

from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import Cancelled
from sa_desktop.ui import theme
from sa_desktop.ui.widgets import button, label, row

CANCEL = "Cancel"


def ask(
    parent: QWidget | None, text: str, more: str, *choices: str, icon: str = "help", details: str = ""
) -> str:
    """The choice that was clicked. Enter takes the first, and Escape the last."""
    box = QMessageBox(parent)
    box.setWindowTitle("SA Desktop")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(plain(f"{text}\n\n{more}".strip()))
    box.setDetailedText(details)
    box.setIconPixmap((theme.icon(icon) if icon == "app" else theme.sign(icon)).pixmap(32, 32))
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.ActionRole) for choice in choices]
    box.setDefaultButton(theme.styled(buttons[0], "primary"))
    box.setEscapeButton(buttons[-1])
    box.setContentsMargins(10, 10, 10, 4)
    if layout := box.layout():
        layout.setSpacing(14)
    box.exec()
    clicked = next(
        (c for c, b in zip(choices, buttons, strict=True) if b is box.clickedButton()), choices[-1]
    )
    box.deleteLater()
    return clicked


def tell(parent: QWidget | None, notice: Notice, *choices: str) -> str:
    """Shows a notice in a dialog. `choices` are the ways on, as for `ask`."""
    return ask(parent, notice.text, notice.remedy, *(choices or ("OK",)), icon=notice.level)


@contextmanager
def refusals(parent: QWidget | None) -> Iterator[None]:
    """Ends the block quietly when it is cancelled, and with a message when it is refused."""
    try:
        yield
    except Cancelled:
        pass
    except Refusal as refusal:
        tell(parent, refusal.notice)


class Banner(QFrame):
    """A notice in place, with a button for its remedy if there is one. Hidden while it has none."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.notice: Notice | None = None
        self._act: Callable[[], object] = lambda: None
        self._icon, self._text = label(), label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setMinimumWidth(1)  # a long name must not widen the window
        self.button = button("", self._clicked)
        layout = row(self._icon, self._text, self.button, spacing=10, margins=(12, 7, 8, 7))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._text.setMinimumHeight(self.button.sizeHint().height())  # the same with a button as without
        self.hide()

    def show_notice(
        self, notice: Notice | None, action: str = "", act: Callable[[], object] = lambda: None
    ) -> None:
        self.notice, self._act = notice, act
        if notice:
            theme.styled(self, "problem" if notice.level == "error" else notice.level)
            self._icon.setPixmap(theme.sign(notice.level).pixmap(18, 18))
            self._text.setText(str(notice))
            self.button.setText(action)
            self.button.setVisible(bool(action))
        self.setVisible(notice is not None)

    def _clicked(self) -> None:
        self._act()
