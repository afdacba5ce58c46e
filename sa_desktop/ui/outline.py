"""The places that the window can show, as the sidebar lists them."""

from typing import Any, Literal, NamedTuple

from sa_desktop.project.study import Job, Study
from sa_desktop.ui.session import Session, State

Kind = Literal["welcome", "summary", "compare", "data", "response", "analysis", "report"]
MOST_PRESSING: tuple[State, ...] = ("running", "waiting", "failed", "out of date", "not run", "current")


class Place(NamedTuple):
    """A response is named by its data set's `name` and its own."""

    kind: Kind
    name: str = ""
    response: str = ""

    def item(self, study: Study) -> Any:
        """The data set, analysis or report here, if it is one of those."""
        match self.kind:
            case "data":
                return study.dataset(self.name)
            case "analysis":
                return study.analysis(self.name)
            case "report":
                return study.report(self.name)
        return None

    def exists(self, study: Study) -> bool:
        """For a response or an analysis, whose page hears of its going before the window does."""
        if self.kind == "analysis":
            return any(analysis.name == self.name for analysis in study.analyses)
        return any(data.name == self.name and self.response in data.responses for data in study.datasets)

    def jobs(self, study: Study) -> list[Job]:
        if self.kind == "analysis":
            return [job for job in study.jobs if job.analysis == self.name]
        return [job for job in study.jobs if (job.dataset, job.response) == (self.name, self.response)]


WELCOME, SUMMARY, REVISIONS = Place("welcome"), Place("summary"), Place("compare")


class Entry(NamedTuple):
    """A line of the sidebar. One without a place is a heading, which may offer to add one more of a kind."""

    text: str
    place: Place | None = None
    state: State | None = None
    adds: Kind | None = None


def entries(session: Session) -> list[Entry]:
    study = session.study
    several = len(study.datasets) > 1

    def entry(text: str, place: Place) -> Entry:
        return Entry(text, place, overall_state(session, place))

    lines = [Entry("Summary", SUMMARY), *[Entry("Model revisions", REVISIONS)] * several]
    lines.append(Entry("Data sets", adds="data"))
    lines += [Entry(dataset.name, Place("data", dataset.name)) for dataset in study.datasets]
    for dataset in study.datasets:
        if dataset.responses:
            lines.append(Entry(f"Responses of {dataset.name}" if several else "Responses"))
        lines += [
            entry(dataset.column(name).title, Place("response", dataset.name, name))
            for name in dataset.responses
        ]
    lines.append(Entry("Analyses", adds="analysis"))
    lines += [entry(analysis.name, Place("analysis", analysis.name)) for analysis in study.analyses]
    lines.append(Entry("Reports", adds="report"))
    return lines + [Entry(report.name, Place("report", report.name)) for report in study.reports]


def overall_state(session: Session, place: Place) -> State | None:
    states = {session.state(job) for job in place.jobs(session.study)}
    return next((state for state in MOST_PRESSING if state in states), None)


def response_title(study: Study, dataset: str, response: str) -> str:
    """With its data set, where there are several."""
    title = study.dataset(dataset).column(response).title
    return f"{title} ({dataset})" if len(study.datasets) > 1 else title
