"""An analysis: its settings, and the responses that it runs on."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from sa_desktop.core.notices import Notice
from sa_desktop.core.settings import Value
from sa_desktop.methods import registry
from sa_desktop.project.study import Analysis, Job
from sa_desktop.ui import manual, outline
from sa_desktop.ui.commands import Commands
from sa_desktop.ui.forms import SettingsForm
from sa_desktop.ui.messages import Banner
from sa_desktop.ui.outline import Place
from sa_desktop.ui.pages import status
from sa_desktop.ui.pages.parts import Viewing, heading
from sa_desktop.ui.widgets import (
    Line,
    button,
    card,
    column,
    holding,
    label,
    row,
    scrolling,
    tooltip,
)


class AnalysisPage(QWidget):
    def __init__(self, commands: Commands, place: Place, viewing: Viewing) -> None:
        super().__init__()
        self._commands, self._session, self._place, self._viewing = commands, commands.session, place, viewing
        self._jobs: list[Job] = []  # one for each line of the list, included or not
        method = registry.method(self._analysis.method)
        self.banner, self.settings, self.common = (
            Banner(),
            SettingsForm(method.settings),
            SettingsForm(Analysis),
        )
        self.responses = QListWidget()
        self.responses.setAccessibleName("Responses")
        self.responses.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.responses.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.responses.setObjectName("plain")
        self.responses.setSpacing(2)
        self.responses.ensurePolished()  # or rows added before it is shown lack their padding
        self.restore = button("Restore the defaults", self._restore, "link")
        forms = [form for form in (self.settings, self.common) if form.values()]
        settings = card(row(label("Settings", "heading"), None, self.restore), column(*forms, spacing=12))
        ticks = [button(text, partial(self._include_all, text == "All"), "link") for text in ("All", "None")]
        responses = card(row(label("Responses", "heading"), None, *ticks, spacing=0), self.responses)
        body = row(
            scrolling(holding(column(settings, None))), responses, spacing=14, margins=(24, 10, 24, 16)
        )
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        named = method.summary if place.name == method.title else f"{method.title}. {method.summary}"
        about = button("About the methods", lambda: manual.show(self.window(), "methods.md"), "link", "help")
        top = heading(Line(place.name, "title"), Line(named, "muted"), [about], self.banner)
        self.setLayout(column(top, body, spacing=0))
        self.settings.edited.connect(self._set)
        self.common.edited.connect(self._set_common)
        self.responses.itemChanged.connect(self._ticked)
        self.responses.itemDoubleClicked.connect(
            lambda item: self._visit(self._jobs[self.responses.row(item)])
        )
        self._session.changed.connect(self._refresh)
        self._session.moved.connect(self._refresh)
        self._refresh()

    @property
    def _analysis(self) -> Analysis:
        return self._session.study.analysis(self._place.name)

    def _refresh(self) -> None:
        study = self._session.study
        if not self._place.exists(study):
            return
        analysis, jobs = self._analysis, self._place.jobs(study)
        self.settings.set_values(analysis.settings)
        self.common.set_values({"scale": analysis.scale, "seed": analysis.seed})
        self.restore.setEnabled((analysis.settings, analysis.scale, analysis.seed) != ({}, "auto", 0))
        self._list(jobs)
        if not status.show_jobs(self.banner, self._session, jobs):
            failed = [job for job in jobs if self._session.state(job) == "failed"]
            if failed and (run := study.run(failed[0])):
                self.banner.show_notice(run.problem, "Show", lambda: self._visit(failed[0]))
            elif jobs:
                notice = Notice("current", "The results of this analysis are up to date.")
                self.banner.show_notice(notice, "Show results", lambda: self._visit(jobs[0]))
            else:
                self.banner.show_notice(Notice("no-responses", "Tick the responses to analyze."))

    def _list(self, included: list[Job]) -> None:
        study = self._session.study
        jobs = [Job(data.name, name, self._place.name) for data in study.datasets for name in data.responses]
        self.responses.blockSignals(True)
        if jobs != self._jobs:
            self._jobs = jobs
            self.responses.clear()
            self.responses.addItems([""] * len(jobs))
        for position, job in enumerate(jobs):
            item, state = self.responses.item(position), self._session.state(job)
            title = outline.response_title(study, job.dataset, job.response)
            item.setText(title if state == "current" or job not in included else f"{title} – {state}")
            item.setCheckState(Qt.CheckState.Checked if job in included else Qt.CheckState.Unchecked)
            item.setToolTip(tooltip(item.text()))
        self.responses.blockSignals(False)

    def _edit(self, analysis: Analysis, text: str) -> None:
        self._session.edit(self._session.study.update(analysis), text)

    def _set(self, name: str, value: Value) -> None:
        self._edit(
            replace(self._analysis, settings=self._analysis.settings | {name: value}), "change of setting"
        )

    def _set_common(self, name: str, value: Value) -> None:
        self._edit(replace(self._analysis, **{name: value}), f"change of {name}")  # type: ignore[arg-type]

    def _restore(self) -> None:
        old = self._analysis
        self._edit(Analysis(old.name, old.method, skipped=old.skipped), "restoring of the defaults")

    def _ticked(self, item: QListWidgetItem) -> None:
        response = self._jobs[self.responses.row(item)][:2]
        skipped = [each for each in self._analysis.skipped if each != response]
        skipped += [response] * (item.checkState() != Qt.CheckState.Checked)
        self._edit(replace(self._analysis, skipped=tuple(skipped)), "choice of responses")

    def _include_all(self, included: bool) -> None:
        skipped = () if included else tuple(job[:2] for job in self._jobs)
        self._edit(replace(self._analysis, skipped=skipped), "choice of responses")

    def _visit(self, job: Job) -> None:
        self._viewing.analysis = job.analysis
        self._commands.visit.emit(Place("response", job.dataset, job.response))
