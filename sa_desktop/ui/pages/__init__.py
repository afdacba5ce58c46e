"""What the main area shows for each place in the sidebar. A page is imported when first shown."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from sa_desktop.ui import preload
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.outline import Kind, Place

HELP: dict[Kind, str] = {
    "welcome": "tutorial.md",
    "summary": "window.md#the-summary",
    "compare": "window.md#model-revisions",
    "data": "data.md",
    "response": "window.md#a-response",
    "analysis": "methods.md",
    "report": "appendix.md",
}


@dataclass
class Viewing:
    """How the user is looking at results, which carries over from one response to the next."""

    analysis: str = ""
    tab: str = ""
    panel: str = ""  # the side panel that is open
    input: str = ""
    realizations: bool = False


def page(place: Place, commands: Commands, viewing: Viewing) -> QWidget:
    preload.wait()
    from sa_desktop.ui.data import DataPage
    from sa_desktop.ui.pages.analysis import AnalysisPage
    from sa_desktop.ui.pages.response import ResponsePage
    from sa_desktop.ui.pages.revisions import RevisionsPage
    from sa_desktop.ui.pages.summary import SummaryPage
    from sa_desktop.ui.report import ReportPage

    match place.kind:
        case "data":
            return DataPage(commands.session, place.name)
        case "response":
            return ResponsePage(commands, place, viewing)
        case "analysis":
            return AnalysisPage(commands, place, viewing)
        case "report":
            return ReportPage(commands.session, place.name)
        case "compare":
            return RevisionsPage(commands.session)
    return SummaryPage(commands, viewing)
