"""Scenarios, or revisions of a model, compared with a base."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from sa_desktop.blocks.document import Block
from sa_desktop.blocks.text import plain
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Result
from sa_desktop.project import assessment
from sa_desktop.project.study import Job, Study
from sa_desktop.report.scenarios import SideBySide, gathered
from sa_desktop.ui.blocks.computed import Computed
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.parts import heading
from sa_desktop.ui.session import Session
from sa_desktop.ui.widgets import Choice, Line, column, cycle_on_ctrl_tab, divider, labelled, row, tooltip

TABS = SIDE_BY_SIDE, DRIVERS, SHIFTS = "Side by side", "What drives the difference?", "Changes in SI"
UNMATCHED = Notice(
    "no-common-response",
    "No other data set shares an input and a response with this one.",
    "Import another scenario or revision of the same model, or choose another base.",
)
TWO_FLOORS = Notice("two-floors", "The log results can be compared once they have the same floor.")


class ScenariosPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawn: tuple[object, ...] = ()
        self._chosen: tuple[object, ...] = ()
        self._explained = ""  # the response whose difference the tick stands for
        self.response, self.base, self.other = Choice(), Choice(), Choice()
        self.explain = QCheckBox("Analyze the difference")
        self.explain.setToolTip(
            tooltip("Ranks the inputs on the difference and on the ratio of paired runs.")
        )
        self.banner, self.tabs, self.content = Banner(), QTabBar(expanding=False), Computed((24, 4, 24, 20))
        self.content.view.scope = ()
        self.tabs.setAccessibleName("Views")
        for title in TABS:
            self.tabs.addTab(title)
        cycle_on_ctrl_tab(self.tabs)
        self._other_field = labelled("Scenario", self.other)
        fields = labelled("Response", self.response), labelled("Base", self.base), self._other_field
        lead = Line("Each scenario or model revision against a base.", "muted")
        options = row(*fields, self.explain, None, spacing=16)
        top = heading(Line("Comparison", "title"), lead, (), options, self.banner)
        self.setLayout(column(top, row(self.tabs, margins=(14, 0, 0, 0)), divider(), self.content, spacing=0))
        self.base.activated.connect(self._choose_base)
        self.explain.clicked.connect(self._choose_to_explain)
        for signal in (self.response.activated, self.other.activated, self.tabs.currentChanged):
            signal.connect(self._refresh)
        session.changed.connect(self._refresh)
        session.moved.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study, tab = self._session.study, TABS[self.tabs.currentIndex()]
        if not study.datasets:
            return
        each = self._offer(study)
        self._other_field.setVisible(bool(each) and tab != SIDE_BY_SIDE)
        self.explain.setVisible(bool(each) and tab == DRIVERS)
        if each is None:
            self.banner.show_notice(UNMATCHED)
            self.content.show_blocks(())
            self._drawn = ()
            return
        other, display = self.other.currentText(), self._session.display
        own = [
            job for job in study.jobs if job.response == each.response and job.dataset in (each.base, other)
        ]
        jobs = own if tab == SHIFTS else each.jobs
        self._advise(jobs, floors=tab == SHIFTS)
        self._tick(study, each, other)
        chosen = each.base, each.response, other, tab
        basis = chosen, study.datasets, study.responses, display, [(study.run(j), study.key(j)) for j in jobs]

        def blocks(progress: Progress) -> Sequence[Block]:
            if tab == SIDE_BY_SIDE:
                return each.side_by_side(display)
            found = each.drivers(other, display) if tab == DRIVERS else each.shifts(other, display)
            return [b for b in found if not (isinstance(b, Notice) and b.code in ("not-run", "out-of-date"))]

        if basis != self._drawn:
            self.content.compute(blocks, afresh=chosen != self._chosen)
            if chosen != self._chosen:
                self.content.view.to_top()
            self._drawn, self._chosen = basis, chosen

    def _offer(self, study: Study) -> SideBySide | None:
        """Fills each list with what those before it allow. Totals come first."""
        names = [dataset.name for dataset in study.datasets]
        base = study.base or next((each.base for each in study.comparisons), names[0])
        self.base.offer(names, base)
        offered = gathered(study, (each for each in study.comparisons if each.base == base))
        offered.sort(key=lambda each: not assessment.is_total(study.dataset(base), each.response))
        self.response.offer([plain(each.title) for each in offered], self.response.currentText())
        chosen = offered[self.response.currentIndex()] if offered else None
        self.other.offer(chosen.others if chosen else (), self.other.currentText())
        return chosen

    def _advise(self, jobs: list[Job], floors: bool) -> None:
        if status.show_jobs(self.banner, self._session, jobs) or not floors:
            return
        levels = [
            level for job in jobs if (result := self._session.study.result(job)) for level in _floors(result)
        ]
        if len(set(levels)) > 1:
            share = partial(self._share_floor, jobs, min(filter(None, levels)))
            self.banner.show_notice(TWO_FLOORS, "Use the lower for both", share)

    def _tick(self, study: Study, each: SideBySide, other: str) -> None:
        both = study.dataset(each.base), study.dataset(other)
        self._explained = assessment.analyzed_as(*both, each.response)
        self.explain.setEnabled(bool(assessment.pairing_of(*both)))
        self.explain.setChecked(assessment.is_explained(*both, self._explained, study.explained))

    def _choose_base(self) -> None:
        self._session.edit(replace(self._session.study, base=self.base.currentText()), "change of base")

    def _choose_to_explain(self, wanted: bool) -> None:
        session, name = self._session, self._explained
        wishes = session.study.explained | {name: wanted}
        session.edit(replace(session.study, explained=wishes), "choice of differences to analyze")
        session.run(session.due(job for job in session.study.follow_ups if job.base and job.response == name))

    def _share_floor(self, jobs: list[Job], floor: float) -> None:
        study = self._session.study
        for job in jobs:
            study = study.with_response(replace(study.response(job.dataset, job.response), floor=floor))
        self._session.edit(study, "change of floor")
        self._session.run(jobs)


def _floors(result: Result) -> list[float]:
    return [each.sample.scale.level for each in (result, result.also) if each and each.scale == "log"]
