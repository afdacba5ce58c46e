"""The report builder: the settings beside the pages that they give."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.project import storage
from sa_desktop.project.presets import PRESETS, Preset
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study
from sa_desktop.report.writers.formats import FORMATS
from sa_desktop.ui import messages, places, tasks
from sa_desktop.ui.report.exporting import export_report, shortfall
from sa_desktop.ui.report.preview import Preview
from sa_desktop.ui.report.settings import ReportSettings
from sa_desktop.ui.report.writing import Writing
from sa_desktop.ui.session import Session, typed_on
from sa_desktop.ui.widgets import PAGE_MARGINS, Line, button, column, finish_typing, row, tooltip

SUFFIX = ".sareport"  # a project file that holds nothing but a report
SETTINGS_WIDTH, WRITING_WIDTH = 390, 540


class ReportPage(QWidget):
    def __init__(self, session: Session, report_name: str) -> None:
        super().__init__()
        self._session, self._name = session, report_name
        self._shown: Study | None = None
        self._edited = ""  # the field of the last edit
        self.writing = Writing(session, report_name)
        self.banner, self.settings, self.preview = (
            messages.Banner(),
            ReportSettings(self.writing),
            Preview(session),
        )
        self.settings.currentChanged.connect(self._make_room)
        self._make_room()
        self.settings.edited.connect(self._edit)
        self.settings.template.edited.connect(self._use_template)
        main, *others = FORMATS
        self.exports = {"": button("Figures…", partial(self.export, ""))}
        for each in reversed(others):
            self.exports[each.suffix] = button(f"{each.program}…", partial(self.export, each.suffix))
        self.exports[main.suffix] = button(
            f"Export {main.program}…", partial(self.export, main.suffix), "primary"
        )
        self.exports[""].setToolTip("Export every figure as a PDF and a PNG file")
        self.presets = QMenu(self, toolTipsVisible=True)
        for index, preset in enumerate(PRESETS):
            action = self.presets.addAction(preset.title)
            action.setToolTip(tooltip(preset.summary))
            action.setData(index)
        self.presets.triggered.connect(self._preset_chosen)
        self.presets.addSeparator()
        self.presets.addAction("Load settings from a file or project…", self.load_settings)
        self.presets.addAction("Save these settings…", self.save_settings)
        opener = QPushButton("Presets  ")
        opener.setMenu(self.presets)
        head = row(Line(report_name, "title"), opener, 16, *self.exports.values())
        head.setStretch(0, 1)
        layout = column(head, self.banner, row(self.settings, self.preview, spacing=12), margins=PAGE_MARGINS)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        session.changed.connect(self._refresh)
        session.moved.connect(self._refresh)
        self._refresh()

    @property
    def report(self) -> Report:
        return self._session.study.report(self._name)

    def export(self, suffix: str) -> None:
        export_report(self._session, self._name, self, suffix)

    def apply(self, preset: Preset) -> None:
        """Also runs the analyses that it calls for."""
        self._session.edit(preset.apply(self._session.study, self.report), f"{preset.title} preset")
        self._run()

    def save_settings(self) -> None:
        finish_typing()
        if path := places.choose_target(
            self, "Save settings", self._name + SUFFIX, f"Report settings (*{SUFFIX})"
        ):
            with messages.refusals(self):
                storage.save(Study(reports=(Report().styled_like(self.report),)), path)
                self._session.said.emit(f"Saved the report's settings as {path}")

    def load_settings(self) -> None:
        kinds = f"Report settings or projects (*{SUFFIX} *{storage.SUFFIX})"
        if path := places.choose_file(self, "Load settings", kinds):
            with messages.refusals(self):
                other = tasks.wait_for(self, f"Reading {path.name}", partial(_first_report, path))
                self._session.edit(
                    self._session.study.update(self.report.styled_like(other)), "loaded settings"
                )

    def _make_room(self) -> None:
        self.settings.setFixedWidth(
            WRITING_WIDTH if self.settings.currentWidget() is self.writing else SETTINGS_WIDTH
        )

    def _preset_chosen(self, action: QAction) -> None:
        if action.data() is not None:
            self.apply(PRESETS[action.data()])

    def _edit(self, name: str, value: Any) -> None:
        if value != (old := getattr(self.report, name)):
            typed = isinstance(self.settings.focusWidget(), QLineEdit) and isinstance(value, str)
            merge = typed and name == self._edited and typed_on(old, value)
            study = self._session.study.update(replace(self.report, **{name: value}))
            self._session.edit(study, "change to the report", merge)
            self._edited = name

    def _use_template(self, contents: bytes, name: str) -> None:
        edited = replace(self.report, template=contents, template_name=name)
        self._session.edit(self._session.study.update(edited), "change of the Word template")

    def _run(self) -> None:
        if due := shortfall(self._session, self.report)[1]:
            self._session.run(due)

    def _refresh(self) -> None:
        study = self._session.study
        if all(report.name != self._name for report in study.reports):
            return
        notice, due = shortfall(self._session, self.report)
        self.banner.show_notice(notice, "Run" if due else "", self._run)
        if study is not self._shown:
            self._shown = study
            self.settings.show_report(study, self.report)
            self.writing.refresh()
            self.preview.show_report(study, self.report)


def _first_report(path: Path, progress: Progress) -> Report:
    if not (reports := storage.load(path).reports):
        raise Refusal("no-report", f"{path} has no report.", "Choose a project that has one.")
    return reports[0]
