"""The places that the window can show, as the sidebar lists them."""

from collections import defaultdict
from typing import Any, Literal, NamedTuple

from sa_desktop.project.scenarios import family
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
    scenario: str = ""  # the data set, if the line is shown only while that scenario is in view
    scenarios: tuple[str, ...] = ()  # all those of its assessment


def entries(session: Session) -> list[Entry]:
    study = session.study
    several = len(study.datasets) > 1
    states: dict[Place, set[State]] = defaultdict(set)
    for job in study.jobs:
        for place in (
            Place("response", *job[:2]),
            Place("analysis", job.analysis),
            Place("data", job.dataset),
        ):
            states[place].add(session.state(job))

    def entry(text: str, place: Place) -> Entry:
        return Entry(text, place, next((state for state in MOST_PRESSING if state in states[place]), None))

    lines = [Entry("Summary", SUMMARY), *[Entry("Comparison", REVISIONS)] * several]
    lines.append(Entry("Data sets", adds="data"))
    lines += [
        (entry if each.scenario else Entry)(each.name, Place("data", each.name)) for each in study.datasets
    ]
    for dataset in (each for each in study.datasets if each.responses):
        own = [Entry(f"Responses of {dataset.name}" if several else "Responses")]
        own += [entry(dataset.column(n).title, Place("response", dataset.name, n)) for n in dataset.responses]
        if len(names := tuple(each.name for each in family(study, dataset) if each.responses)) > 1:
            own = [line._replace(scenario=dataset.name, scenarios=names) for line in own]
        lines += own
    lines.append(Entry("Analyses", adds="analysis"))
    lines += [entry(analysis.name, Place("analysis", analysis.name)) for analysis in study.analyses]
    lines.append(Entry("Reports", adds="report"))
    return lines + [Entry(report.name, Place("report", report.name)) for report in study.reports]


def response_title(study: Study, dataset: str, response: str) -> str:
    """With its data set, where there are several."""
    title = study.dataset(dataset).column(response).title
    return f"{title} ({dataset})" if len(study.datasets) > 1 else title
