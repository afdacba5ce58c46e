"""What a newcomer sees first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QWidget

from sa_desktop.ui import files, manual, theme
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.widgets import Line, button, column, holding, label, literal, row, scrolling, tooltip

WIDTH = 880
LISTED = 5  # recent projects


class WelcomePage(QWidget):
    def __init__(self, project: files.ProjectFiles, commands: Commands) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(theme.icon("app").pixmap(64, 64))
        name = column(
            None,
            label("SA Desktop", "hero"),
            label("Which inputs drive your results, over what range, and how far to trust that.", "muted"),
            None,
            spacing=2,
        )
        ways = row(
            _way(
                "import",
                "Start with your realizations",
                "Choose the export of GoldSim or another simulator, as Excel, CSV or text. "
                "You can also drop the file on this window, or paste a table.",
                ("Import data…", commands.import_files, "primary"),
            ),
            _way(
                "summary",
                "See a worked example",
                "Two cover designs for a made-up landfill, from their realizations to a finished appendix.",
                ("Open the example", project.open_example, ""),
            ),
            spacing=16,
        )
        more = column(
            label("More", "heading"),
            row(
                button(
                    "Read the tutorial", lambda: manual.show(self.window(), "tutorial.md"), "link", "help"
                ),
                None,
            ),
            row(button("Plan runs for your simulator…", commands.plan, "link", "plan"), None),
            row(button("Verify this installation…", commands.verify, "link", "check"), None),
            None,
            spacing=4,
        )
        below = row(holding(_projects(project)), holding(more), spacing=16 + 40, margins=(20, 0, 20, 0))
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        content = holding(column(row(logo, name, None, spacing=16), ways, below, spacing=28))
        content.setMaximumWidth(WIDTH)
        centred = row(None, content, None, margins=(24, 24, 24, 24))
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(holding(column(None, centred, None, 30)))))


def _way(icon: str, title: str, text: str, action: tuple[str, Callable[[], object], theme.Role]) -> QFrame:
    mark, words = label(), label(text, "muted", wrap=True)
    mark.setPixmap(theme.icon(icon).pixmap(22, 22))
    words.setAlignment(Qt.AlignmentFlag.AlignTop)
    parts = row(mark, label(title, "heading"), None), words, None, row(button(*action), None)
    way = holding(column(*parts, margins=(20, 18, 20, 20)), "card")
    way.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return way


def _projects(project: files.ProjectFiles) -> QLayout:
    lines = []
    for path in files.recent()[:LISTED]:
        link = button("", partial(project.open, path), "link", "report")
        link.setText(literal(link.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 220)))
        link.setToolTip(tooltip(str(path)))
        lines.append(row(link, Line(str(path.parent), "muted")))
        lines[-1].setStretch(1, 1)
    other = row(button("Open a project…", project.open, "link", "open"), None)
    return column(label("Your projects", "heading"), *lines, other, None, spacing=4)
