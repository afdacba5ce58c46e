"""What the main area shows for each place in the sidebar. A page is imported when first shown."""

from PySide6.QtWidgets import QWidget

from sa_desktop.ui import preload
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.outline import Kind, Place
from sa_desktop.ui.pages.parts import Viewing

HELP: dict[Kind, str] = {
    "welcome": "tutorial.md",
    "summary": "window.md#the-summary",
    "compare": "window.md#model-revisions",
    "data": "data.md",
    "response": "window.md#a-response",
    "analysis": "methods.md",
    "report": "exports.md#the-report-builder",
}


def page(place: Place, commands: Commands, viewing: Viewing) -> QWidget:
    preload.wait()
    from sa_desktop.ui import data, report
    from sa_desktop.ui.pages import analysis, response, revisions, summary

    match place.kind:
        case "data":
            return data.DataPage(commands.session, place.name)
        case "response":
            return response.ResponsePage(commands, place, viewing)
        case "analysis":
            return analysis.AnalysisPage(commands, place, viewing)
        case "report":
            return report.ReportPage(commands.session, place.name)
        case "compare":
            return revisions.RevisionsPage(commands.session)
    return summary.SummaryPage(commands, viewing)
