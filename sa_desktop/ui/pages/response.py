"""One response: its results in tabs, with an input's curve or the commentary beside them."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sa_desktop.blocks.document import Section
from sa_desktop.blocks.figures import Figure
from sa_desktop.core.notices import Notice
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Result
from sa_desktop.project.study import Job, Study
from sa_desktop.report.outline import result_sections
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui import theme
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.limits import Limits
from sa_desktop.ui.pages.panels import CommentaryPanel, InputPanel
from sa_desktop.ui.pages.parts import Viewing, heading
from sa_desktop.ui.pages.tabs import BlockTabs
from sa_desktop.ui.tasks import Task
from sa_desktop.ui.widgets import Choice, Line, button, column, labelled, row
from sa_desktop.views import comparison
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import histogram
from sa_desktop.views.wording import counted

COMPARISON = "Compare methods"
UNANALYZED = Notice("no-analysis", "No analysis includes this response.")


class ResponsePage(QWidget):
    def __init__(self, commands: Commands, place: Place, viewing: Viewing) -> None:
        super().__init__()
        self._commands, self._session, self._place, self._viewing = commands, commands.session, place, viewing
        self._drawn: tuple[object, ...] = ()
        self._result: Result | None = None
        self._composing = Task(self)
        self._title, self._facts = Line(role="title"), Line(role="muted")
        self.toggles = {
            "input": self._toggle("input", "&Input curve", "curve", "How the response moves with one input"),
            "commentary": self._toggle(
                "commentary", "&Commentary", "comment", "Your words, for the appendix"
            ),
        }
        self.analysis, self.limits, self.banner = Choice(), Limits(self._session, place), Banner()
        self.input, self.commentary = InputPanel(viewing), CommentaryPanel(self._session, place)
        self._panels = QStackedWidget()
        self._panels.addWidget(self.input)
        self._panels.addWidget(self.commentary)
        self._panels.setMinimumWidth(280)
        self.tabs = BlockTabs(viewing, self._panels)
        options = row(labelled("Analysis", self.analysis), self.limits, None, spacing=16)
        top = heading(self._title, self._facts, [*self.toggles.values()], options, self.banner)
        self.setLayout(column(top, self.tabs, spacing=0))
        self.analysis.activated.connect(self._choose_analysis)
        self.tabs.view.input_chosen.connect(self.choose_input)
        self._session.changed.connect(self._refresh)
        self._session.moved.connect(self._refresh)
        self._composing.succeeded.connect(self.tabs.show_sections)
        self._panels.hide()

    def showEvent(self, event: QShowEvent) -> None:
        """Filled only now: whatever a page holds is styled afresh when the page joins the window."""
        if not self._drawn:
            self._refresh()
            self._open(self._viewing.panel)

    def choose_input(self, name: str) -> None:
        self._open("input", name)

    def _toggle(self, panel: str, text: str, icon: str, tip: str) -> QPushButton:
        toggle = button(text, lambda: self._toggled(panel), icon=icon)
        toggle.setCheckable(True)
        toggle.setToolTip(tip)
        return toggle

    def _toggled(self, panel: str) -> None:
        self._open("" if self._viewing.panel == panel else panel)
        if self._viewing.panel == "commentary":
            self.commentary.setFocus()

    def _open(self, panel: str, name: str = "") -> None:
        self._viewing.panel = panel
        for each, toggle in self.toggles.items():
            toggle.setChecked(each == panel)
        self._panels.setCurrentWidget(self.input if panel == "input" else self.commentary)
        self._panels.setVisible(bool(panel))
        if panel == "input":
            self.input.show_input(self._result, name)

    def _choose_analysis(self) -> None:
        self._viewing.analysis = self.analysis.currentText()
        self._refresh()

    def _refresh(self) -> None:
        session, study, place = self._session, self._session.study, self._place
        if not place.exists(study):
            return
        jobs = place.jobs(study)
        job = next((job for job in jobs if job.analysis == self._viewing.analysis), jobs[0] if jobs else None)
        self.analysis.offer([job.analysis for job in jobs], job.analysis if job else "")
        if job:
            status.show_job(self.banner, session, job)
        else:
            self.banner.show_notice(UNANALYZED, "Add analysis…", self._commands.add_analysis)
        early = session.provisional(job) if job else None
        current = [each for each in jobs if session.state(each) == "current"]
        basis = (study.dataset(place.name), early or (job and study.run(job)), current, session.display)
        if basis != self._drawn:
            self._drawn, self._result = basis, early or (study.result(job) if job else None)
            self._draw(current)
        self._dress(job)

    def _draw(self, current: list[Job]) -> None:
        study, display, result = self._session.study, self._session.display, self._result
        dataset, name = study.dataset(self._place.name), self._place.response
        facts = [dataset.name, *["peak over time"] * bool(dataset.history(name))]
        if result:
            facts += [counted(result.rows_used, "realization"), str(result.sample.scale)]
            facts += [] if result.r2 is None else [f"R² {result.r2:z.3f}"]
        self._title.setText(dataset.column(name).title_with_unit)
        self._facts.setText("  ·  ".join(facts))

        def sections(progress: Progress) -> tuple[Section, ...]:
            own = result_sections(result, display) if result else _distribution(dataset, name)
            return (*own, *_comparison(study, current, display))

        self._composing.start(sections, prompt=True)
        if self.input.isVisible():
            self.input.show_input(result)

    def _dress(self, job: Job | None) -> None:
        study, place = self._session.study, self._place
        scales = {each.scale for each in (self._result, self._result and self._result.also) if each}
        self.limits.refresh(logged="log" in scales or bool(job and study.scale(job) == "log"))
        self.commentary.refresh()
        stale = study.commentary_is_stale(place.name, place.response)
        self.toggles["commentary"].setIcon(theme.sign("warning") if stale else theme.icon("comment"))


def _comparison(study: Study, jobs: list[Job], display: Display) -> list[Section]:
    results = {job.analysis: result for job in jobs if len(jobs) > 1 and (result := study.result(job))}
    return [replace(section, title=COMPARISON) for section in comparison.sections(results, display)]


def _distribution(dataset: Dataset, name: str) -> tuple[Section, ...]:
    """What there is to see before a response is analyzed."""
    response, rows = dataset.column(name), dataset.usable(name)
    if not len(rows):
        return ()
    figure = Figure(f"The realizations of {response.title}", (histogram(response, response.values[rows]),))
    return (Section("Distribution", (figure,)),)
