"""Model revisions: one response in an earlier and a later data set."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.project.study import Job, Study
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.parts import heading
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, Line, column, divider, labelled, row
from sa_desktop.views import revisions

UNMATCHED = Notice(
    "no-common-response",
    "These data sets have no response of the same name that one analysis covers.",
    "Choose two exports of the same model, or tick the response on an analysis's page.",
)
TWO_FLOORS = Notice("two-floors", "The log results can be compared once they have the same floor.")


class RevisionsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawn: object = None
        self.earlier, self.later, self.response, self.analysis = choices = [Choice() for _ in range(4)]
        self.banner, self.view = Banner(), BlocksView()
        names = ("Earlier", "Later", "Response", "Analysis")
        options = row(*map(labelled, names, choices), None, spacing=16)
        lead = Line("Which inputs rose or fell beyond their intervals from one data set to another.", "muted")
        top = heading(Line("Model revisions", "title"), lead, (), options, self.banner, 6)
        self.setLayout(column(top, divider(), self.view, spacing=0))
        for choice in choices:
            choice.activated.connect(self._refresh)
        session.changed.connect(self._refresh)
        session.moved.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session, study = self._session, self._session.study
        if len(study.datasets) < 2:
            return
        jobs = self._offer(study)
        runs = [study.run(job) for job in jobs]
        if not status.show_jobs(self.banner, session, jobs):
            floors = [floor for run in runs if run and run.result for floor in _floors(run.result)]
            if len(set(floors)) > 1:
                share = partial(self._share_floor, jobs, min(filter(None, floors)))
                self.banner.show_notice(TWO_FLOORS, "Use the lower for both", share)
            else:
                problems = (run.problem for run in runs if run and run.problem)
                self.banner.show_notice(next(problems, None) if jobs else UNMATCHED)
        if (study.datasets, runs) != self._drawn:
            self._drawn = study.datasets, runs
            old, new = [study.result(job) for job in jobs] or (None, None)
            names = self.earlier.currentText(), self.later.currentText()
            self.view.show_blocks(revisions.blocks(old, new, session.display, names) if old and new else ())

    def _offer(self, study: Study) -> list[Job]:
        """Fills each list with what those before it allow, and gives the earlier and the later job."""
        datasets, known = [dataset.name for dataset in study.datasets], set(study.jobs)
        self.earlier.offer(datasets, self.earlier.currentText() or datasets[-2])
        datasets.remove(earlier := self.earlier.currentText())
        self.later.offer(datasets, self.later.currentText() or datasets[-1])
        later = self.later.currentText()
        common = [j for j in study.jobs if j.dataset == later and j._replace(dataset=earlier) in known]
        responses = list(dict.fromkeys(job.response for job in common))
        titles = [study.dataset(later).column(name).title for name in responses]
        self.response.offer(titles, self.response.currentText())
        common = [job for job in common if job.response == responses[self.response.currentIndex()]]
        self.analysis.offer([job.analysis for job in common], self.analysis.currentText())
        chosen = common[self.analysis.currentIndex()] if common else None
        return [chosen._replace(dataset=earlier), chosen] if chosen else []

    def _share_floor(self, jobs: list[Job], floor: float) -> None:
        study = self._session.study
        for job in jobs:
            study = study.with_response(replace(study.response(job.dataset, job.response), floor=floor))
        self._session.edit(study, "change of floor")
        self._session.run(jobs)


def _floors(result: Result) -> list[float]:
    return [each.sample.scale.level for each in (result, result.also) if each and each.scale == "log"]
