"""What several pages share."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QLayout, QWidget

from sa_desktop.ui.widgets import PAGE_MARGINS, Line, Part, column, row


@dataclass
class Viewing:
    """How the user is looking at results, which carries over from one response to the next."""

    analysis: str = ""
    tab: str = ""
    panel: str = ""  # the side panel that is open
    input: str = ""
    realizations: bool = False


def heading(title: Line, facts: Line, beside: Sequence[QWidget], *below: Part) -> QLayout:
    """The top of a page."""
    first = row(column(title, facts, spacing=2), *beside)
    first.setStretch(0, 1)
    return column(first, *below, spacing=10, margins=(*PAGE_MARGINS[:3], 4))
