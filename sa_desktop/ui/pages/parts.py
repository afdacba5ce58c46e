"""What several pages share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtWidgets import QLayout, QWidget

from sa_desktop.project.study import Job
from sa_desktop.ui.widgets import PAGE_MARGINS, Line, Part, column, row


@dataclass
class Viewing:
    """How the user is looking at results, which carries over from one response to the next."""

    analysis: str = ""
    question: str = ""
    views: dict[str, str] = field(default_factory=dict)  # the one last chosen under each question
    panel: str = ""  # the side panel that is open
    input: str = ""
    realizations: bool = False
    run: str = ""  # the id of the realization last opened
    scenario: str = ""  # the one whose cards the summary shows
    case: str = ""  # the name of the what-if case last in view

    def job(self, jobs: Sequence[Job]) -> Job | None:
        """Of a response's jobs, the one to show."""
        return next((job for job in jobs if job.analysis == self.analysis), jobs[0] if jobs else None)


def heading(title: Line, facts: Line, beside: Sequence[QWidget], *below: Part) -> QLayout:
    """The top of a page."""
    first = row(title, *beside)
    first.setStretch(0, 1)
    return column(column(first, facts, spacing=2), *below, spacing=10, margins=(*PAGE_MARGINS[:3], 4))
