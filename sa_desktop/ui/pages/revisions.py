"""Model revisions: one response in an earlier and a later data set."""

from PySide6.QtWidgets import QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.project.study import Job
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.pages import heading, status
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, Line, column, divider, labelled, row
from sa_desktop.views import revisions

UNMATCHED = Notice(
    "no-common-response",
    "These data sets have no response of the same name that one analysis covers.",
    "Choose two exports of the same model, or tick the response on an analysis's page.",
)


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
        datasets = [dataset.name for dataset in study.datasets]
        if len(datasets) < 2:
            return
        self.earlier.offer(datasets, self.earlier.currentText() or datasets[-2])
        earlier = self.earlier.currentText()
        self.later.offer(
            [name for name in datasets if name != earlier], self.later.currentText() or datasets[-1]
        )
        later, known = self.later.currentText(), set(study.jobs)
        common = [
            job for job in study.jobs if job.dataset == later and job._replace(dataset=earlier) in known
        ]
        responses = list(dict.fromkeys(job.response for job in common))
        titles = [study.dataset(later).column(name).title for name in responses]
        self.response.offer(titles, self.response.currentText())
        response = responses[self.response.currentIndex()] if responses else ""
        self.analysis.offer(
            [job.analysis for job in common if job.response == response], self.analysis.currentText()
        )
        jobs = (
            [Job(name, response, self.analysis.currentText()) for name in (earlier, later)] if common else []
        )
        if not status.show_jobs(self.banner, session, jobs):
            problems = (run.problem for job in jobs if (run := study.run(job)) and run.problem)
            self.banner.show_notice(next(problems, None) if jobs else UNMATCHED)
        if (basis := (study.datasets, [study.run(job) for job in jobs])) != self._drawn:
            self._drawn = basis
            old, new = [study.result(job) for job in jobs] or (None, None)
            self.view.show_blocks(
                revisions.blocks(old, new, session.display, (earlier, later)) if old and new else ()
            )
