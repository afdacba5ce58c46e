"""One response: a tab for each question, with an input's curve, a realization or the commentary beside."""

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sa_desktop.blocks.keys import Key
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.decisions.remembered import named
from sa_desktop.project.study import Job
from sa_desktop.ui import theme
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.limits import Limits, Scaling
from sa_desktop.ui.pages.panels import CommentaryPanel, InputPanel
from sa_desktop.ui.pages.parts import Viewing, heading
from sa_desktop.ui.pages.questions import EDITOR, Answered, answered
from sa_desktop.ui.pages.run import RunPanel
from sa_desktop.ui.pages.tabs import QuestionTabs
from sa_desktop.ui.pages.what_if import WhatIfEditor
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import Choice, Line, button, column, labelled
from sa_desktop.views.wording import counted

UNANALYZED = Notice("no-analysis", "No analysis includes this response.")
PANELS = {
    "input": ("&Input curve", "curve", "How the response moves with one input"),
    "run": ("Reali&zation", "search", "Why one realization came out as it did"),
    "commentary": ("&Commentary", "comment", "Your words, for the appendix"),
}


class ResponsePage(QWidget):
    def __init__(self, commands: Commands, place: Place, viewing: Viewing) -> None:
        super().__init__()
        self._commands, self._session, self._place, self._viewing = commands, commands.session, place, viewing
        self._basis: tuple[object, ...] = ()  # what the result in view comes from
        self._drawn: tuple[object, ...] = ()  # and what else its views do
        self._result: Result | None = None
        self._composing, self._more_runs = Task(self), 0
        self._title, self._facts = Line(role="title"), Line(role="muted")
        self.toggles = {panel: self._toggle(panel, *looks) for panel, looks in PANELS.items()}
        self.analysis, self.banner = Choice(), Banner()
        self._chooser = labelled("Analysis", self.analysis)
        self.limits, self.scaling = Limits(self._session, place), Scaling(self._session, place)
        self.what_if = WhatIfEditor(self._session, place, viewing)
        self.input, self.run = InputPanel(self._session, viewing), RunPanel(viewing)
        self.commentary, self._panels = CommentaryPanel(self._session, place), QStackedWidget()
        for panel in (self.input, self.run, self.commentary):
            self._panels.addWidget(panel)
        self._panels.setMinimumWidth(280)
        self.planners = {key: button("", self._plan, "link", "plan") for key in ("comply", "trust")}
        tools = {"comply": (self.limits, self.planners["comply"]), "trust": (None, self.planners["trust"])}
        self.tabs = QuestionTabs(viewing, self._panels, self.scaling, tools, {EDITOR.key: self.what_if})
        top = heading(self._title, self._facts, [self._chooser, *self.toggles.values()], self.banner)
        self.setLayout(column(top, self.tabs, spacing=0))
        self.analysis.activated.connect(self._choose_analysis)
        self.tabs.content.view.input_chosen.connect(self.choose_input)
        self._session.changed.connect(self._refresh)
        self._session.moved.connect(self._refresh)
        self._composing.succeeded.connect(self._show_answers)
        self._panels.hide()

    def showEvent(self, event: QShowEvent) -> None:
        """Filled only now: whatever a page holds is styled afresh when the page joins the window."""
        if not self._drawn:
            self._refresh()
            self._open(self._viewing.panel)

    def choose_input(self, name: str) -> None:
        self._open("input", name)

    def open_run(self, row: int) -> None:
        """By its row in the data set."""
        self._open("run", self._session.study.dataset(self._place.name).id(row))

    def _toggle(self, panel: str, text: str, icon: str, tip: str) -> QPushButton:
        toggle = button(text, lambda: self._toggled(panel), icon=icon)
        toggle.setCheckable(True)
        toggle.setToolTip(tip)
        return toggle

    def _toggled(self, panel: str) -> None:
        self._open("" if self._viewing.panel == panel else panel)
        if self._viewing.panel == "commentary":
            self.commentary.setFocus()
        elif self._viewing.panel == "run":
            self.run.setFocus()
            self.run.id.selectAll()

    def _open(self, panel: str, name: str = "") -> None:
        self._viewing.panel = panel
        for index, (each, toggle) in enumerate(self.toggles.items()):
            toggle.setChecked(each == panel)
            if each == panel:
                self._panels.setCurrentIndex(index)
        self._panels.setVisible(bool(panel))
        self._fill_panel(name)

    def _fill_panel(self, name: str = "") -> None:
        if self._viewing.panel == "input":
            self.input.show_input(self._result, name)
        elif self._viewing.panel == "run":
            self.run.content.view.scope = self._scope
            self.run.show_run(self._result, name)

    @property
    def _scope(self) -> Key:
        study, place = self._session.study, self._place
        job = self._viewing.job(place.jobs(study))
        return study.scope(place.name, place.response, job.analysis if job else "")

    def _plan(self) -> None:
        self._commands.plan(self._session.study.dataset(self._place.name), self._more_runs)

    def _choose_analysis(self) -> None:
        self._viewing.analysis = self.analysis.currentText()
        self._session.moved.emit()  # the window too must know which result is in view

    def _refresh(self) -> None:
        session, study, place = self._session, self._session.study, self._place
        if not place.exists(study):
            return
        jobs, response = place.jobs(study), study.response(place.name, place.response)
        job = self._viewing.job(jobs)
        self.analysis.offer([job.analysis for job in jobs], job.analysis if job else "")
        self._chooser.setVisible(len(jobs) > 1)
        if job:
            status.show_job(self.banner, session, job)
        else:
            self.banner.show_notice(UNANALYZED, "Add analysis…", self._commands.add_analysis)
        early = session.provisional(job) if job else None
        basis = (
            study.dataset(place.name),
            early or (job and study.run(job)),
            response.side,
            str(response.requirement),
            session.display.percent,
        )
        if basis != self._basis:
            self._result, drawn, self._basis = (
                early or (study.result(job) if job else None),
                self._basis,
                basis,
            )
            self._describe()
            if drawn:
                self._fill_panel()
        self.what_if.show_result(self._result)
        current = [each for each in jobs if session.state(each) == "current"]
        result, display = self._result, session.display
        about = (place.name, place.response)
        follow_ups = [
            (study.run(j), session.state(j)) for j in study.follow_ups if j[:2] == about and not j.base
        ]
        if (views := (basis, current, display, named(response.cases), follow_ups)) != self._drawn:
            self._drawn = views
            self._composing.start(lambda _: answered(study, place, result, current, display), prompt=True)
        self._dress(job)

    def _describe(self) -> None:
        dataset, name = self._session.study.dataset(self._place.name), self._place.response
        facts = [dataset.name, *["peak over time"] * bool(dataset.history(name))]
        if result := self._result:
            facts += [counted(result.rows_used, "realization"), str(result.sample.scale)]
            facts += [] if result.r2 is None else [f"R² {result.r2:z.3f}"]
        self._title.setText(dataset.column(name).title_with_unit)
        self._facts.setText("  ·  ".join(facts))

    def _show_answers(self, answers: Answered) -> None:
        job = self._viewing.job(self._place.jobs(self._session.study))
        self.tabs.content.view.scope = self._scope
        self.tabs.show_questions(answers.questions)
        signed = answers.verdict and job and self._session.state(job) == "current"
        self.tabs.bar.setTabIcon(0, theme.verdict_sign(answers.verdict) if signed else QIcon())
        self._more_runs = answers.more_runs
        for key, planner in self.planners.items():
            planner.setText(f"Plan {answers.more_runs:,} more runs…")
            planner.setVisible(answers.more_runs > 0 and (key == "trust" or answers.verdict == "too-close"))

    def _dress(self, job: Job | None) -> None:
        study, place = self._session.study, self._place
        scales = {each.scale for each in (self._result, self._result and self._result.also) if each}
        self.scaling.refresh(logged="log" in scales or bool(job and study.scale(job) == "log"))
        self.limits.refresh()
        self.commentary.refresh()
        stale = study.commentary_is_stale(place.name, place.response)
        self.toggles["commentary"].setIcon(theme.sign("warning") if stale else theme.icon("comment"))
