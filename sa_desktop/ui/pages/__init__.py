"""What the main area shows for each place in the sidebar. A page is imported when first shown."""

import numpy as np
from PySide6.QtWidgets import QWidget

from sa_desktop.project.study import Study
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import preload
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.outline import Kind, Place
from sa_desktop.ui.pages.parts import Viewing

HELP: dict[Kind, str] = {
    "welcome": "tutorial.md",
    "summary": "window.md#the-summary",
    "compare": "assessments.md#comparing-scenarios",
    "data": "data.md",
    "response": "window.md#a-response",
    "analysis": "methods.md",
    "report": "exports.md#the-report-builder",
}


def linked(place: Place, study: Study, viewing: Viewing) -> Dataset | None:
    """The data set whose realizations a page shows. A result may be older than they are."""
    if place.kind not in ("data", "response"):
        return None
    dataset = study.dataset(place.name)
    if (job := viewing.job(place.jobs(study))) and (run := study.run(job)) and run.result:
        then, now = run.result.sample, dataset.column(place.response)
        same = np.array_equal(then.response.values, now.values, equal_nan=True)
        return dataset if same and then.ids == dataset.ids else None
    return dataset


def page(place: Place, commands: Commands, viewing: Viewing) -> QWidget:
    preload.wait()
    from sa_desktop.ui import data, report
    from sa_desktop.ui.pages import analysis, response, scenarios, summary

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
            return scenarios.ScenariosPage(commands.session)
    return summary.SummaryPage(commands, viewing)
