"""Every response at a glance, and what to do next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QStackedWidget, QTabBar, QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.project.reports import Report
from sa_desktop.project.scenarios import family
from sa_desktop.project.study import Job
from sa_desktop.report.outline import summary
from sa_desktop.ui.blocks import BlocksView
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.cards import Cards
from sa_desktop.ui.pages.parts import Viewing, heading
from sa_desktop.ui.pages.verdicts import Verdicts
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import (
    Choice,
    Line,
    column,
    cycle_on_ctrl_tab,
    divider,
    holding,
    labelled,
    row,
    scrolling,
)
from sa_desktop.views.wording import counted

ALL = "All scenarios"
MOST_CARDS = 12  # with more, one scenario is shown at first


class SummaryPage(QWidget):
    def __init__(self, commands: Commands, viewing: Viewing) -> None:
        super().__init__()
        self._commands, self._session, self._viewing = commands, commands.session, viewing
        self._facts, self.banner, self.cards, self.words = (
            Line(role="muted"),
            Banner(),
            Cards(self._session),
            BlocksView(),
        )
        self.words.scope = ()
        self.analysis, self.verdicts = Choice(), Verdicts(self._session)
        first = column(self.verdicts, column(self.cards, margins=(18, 10, 6, 0)), spacing=0)
        first.setStretch(1, 1)
        self._page = scrolling(holding(first))
        self._page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._chooser = labelled("Analysis", self.analysis)
        self.scenario = Choice()
        self._scenario_chooser = labelled("Scenario", self.scenario)
        self._drawn: object = None
        self.tabs, self._views = QTabBar(expanding=False), QStackedWidget()
        for title, view in (
            ("Responses", self._page),
            ("Map and findings", self.words),
        ):
            self.tabs.addTab(title)
            self._views.addWidget(view)
        cycle_on_ctrl_tab(self.tabs)
        top = heading(
            Line("Summary", "title"), self._facts, [self._scenario_chooser, self._chooser], self.banner
        )
        self.setLayout(column(top, row(self.tabs, margins=(14, 0, 0, 0)), divider(), self._views, spacing=0))
        self.tabs.currentChanged.connect(self._refresh)
        self.analysis.activated.connect(self._choose_analysis)
        self.scenario.activated.connect(self._choose_scenario)
        self._writing = Task(self)
        self._writing.succeeded.connect(self.words.show_blocks)
        self.cards.currentRowChanged.connect(self._reveal_card)
        self.cards.chosen.connect(self._visit)
        self._session.changed.connect(self._refresh)
        self._session.moved.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._session.study
        names = [analysis.name for analysis in study.analyses]
        self.analysis.offer(names, self._viewing.analysis)
        self._chooser.setVisible(len(names) > 1)
        jobs = [job for job in study.jobs if job.analysis == self.analysis.currentText()]
        self._facts.setText(self._contents())
        self._advise()
        self.verdicts.show_jobs(jobs)
        self.cards.show_jobs(self._of_the_scenario(jobs))
        self._views.setCurrentIndex(self.tabs.currentIndex())
        if self._views.currentWidget() is self.words:
            self._show_words(jobs)

    def _of_the_scenario(self, jobs: list[Job]) -> list[Job]:
        """With all in view, a response's scenarios stand together. The verdicts are always those of all."""
        datasets = self._session.study.datasets
        if not any(each.scenario for each in datasets) or len(datasets) < 2:
            self._scenario_chooser.hide()
            return jobs
        names = [each.name for each in datasets]
        usual = ALL if len(jobs) <= MOST_CARDS else names[0]
        chosen = self._viewing.scenario if self._viewing.scenario in (ALL, *names) else usual
        self.scenario.offer([ALL, *names], chosen)
        self._scenario_chooser.setVisible(self.tabs.currentIndex() == 0)
        order = list(dict.fromkeys(job.response for job in jobs))
        return sorted(
            (job for job in jobs if chosen in (ALL, job.dataset)), key=lambda job: order.index(job.response)
        )

    def _reveal_card(self, line: int) -> None:
        """For the keyboard: under the pointer a card must stay where it is."""
        if line >= 0 and not QApplication.mouseButtons():
            box = self.cards.visualItemRect(self.cards.item(line))
            self._page.ensureVisible(0, self.cards.y() + box.center().y(), 0, box.height() // 2)

    def _choose_scenario(self) -> None:
        self._viewing.scenario = self.scenario.currentText()
        self._refresh()

    def _show_words(self, jobs: list[Job]) -> None:
        study, display = self._session.study, self._session.display
        if (
            basis := (
                study.datasets,
                study.responses,
                display,
                [(study.run(job), self._session.state(job)) for job in jobs],
            )
        ) != self._drawn:
            self._drawn = basis
            report = Report(
                analyses=(self.analysis.currentText(),), threshold=display.threshold, percent=display.percent
            )
            self._writing.start(lambda _: summary(study, report), prompt=True)

    def _contents(self) -> str:
        datasets = self._session.study.datasets
        responses = counted(sum(len(dataset.responses) for dataset in datasets), "response")
        if len(datasets) > 1 and len(family(self._session.study, datasets[0])) == len(datasets):
            names = {name for dataset in datasets for name in dataset.responses}
            return f"{len(datasets)} scenarios  ·  {counted(len(names), 'response')}"
        if len(datasets) != 1:
            return f"{counted(len(datasets), 'data set')}  ·  {responses}"
        (only,) = datasets
        facts = (
            only.name,
            counted(len(only.rows), "realization"),
            counted(len(only.inputs), "input"),
            responses,
        )
        return "  ·  ".join(facts)

    def _advise(self) -> None:
        session, study, commands = self._session, self._session.study, self._commands

        def advise(text: str, action: str, act: Callable[[], object]) -> None:
            self.banner.show_notice(Notice("next", text), action, act)

        failed = [job for job in study.jobs if session.state(job) == "failed"]
        if not study.datasets:
            advise("Start by importing your simulator's realizations.", "Import data…", commands.import_files)
        elif not any(dataset.responses for dataset in study.datasets):
            to_data = partial(commands.visit.emit, Place("data", study.datasets[0].name))
            advise("No column is a response yet. Say which results to analyze.", "Choose responses", to_data)
        elif not study.jobs:
            advise(
                "Add an analysis to find which inputs drive the responses.",
                "Add analysis…",
                commands.add_analysis,
            )
        elif status.show_jobs(self.banner, session, study.all_jobs):
            pass
        elif failed:
            text = f"{counted(len({job[:2] for job in failed}), 'response')} could not be analyzed."
            self.banner.show_notice(
                Notice("failed", text, level="warning"), "See why", partial(self._visit, failed[0])
            )
        else:
            text = "All results are up to date. Click a response to look closer or to give it a limit."
            advise(text, "Export PDF…", partial(commands.export, ".pdf"))

    def _choose_analysis(self) -> None:
        self._viewing.analysis = self.analysis.currentText()
        self._refresh()

    def _visit(self, job: Job) -> None:
        self._viewing.analysis = job.analysis
        self._commands.visit.emit(Place("response", job.dataset, job.response))
