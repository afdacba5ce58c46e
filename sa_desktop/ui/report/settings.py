"""The tabs that hold a report's settings."""

from itertools import permutations
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from sa_desktop.core.settings import options
from sa_desktop.project.reports import PARTS, Report
from sa_desktop.project.study import Study
from sa_desktop.ui.forms import SettingsForm
from sa_desktop.ui.outline import response_title
from sa_desktop.ui.report.lists import OrderedChoice
from sa_desktop.ui.report.logo import LogoField
from sa_desktop.ui.report.template import TemplateField
from sa_desktop.ui.widgets import Choice, column, cycle_on_ctrl_tab, holding, label, scrolling

LAYOUT = ("paper", "threshold", "table_rows", "percent", "in_full", "realizations")
MARGINS = (0, 12, 10, 0)


class ReportSettings(QTabWidget):
    edited = Signal(str, object)  # a field of the report, and its new value

    def __init__(self, writing: QWidget) -> None:
        super().__init__()
        cover = [option.name for option in options(Report) if option.name not in LAYOUT]
        self.cover = SettingsForm(Report, only=cover, narrow=True, live=True)
        self.options = SettingsForm(Report, only=LAYOUT, narrow=True)
        self.logo, self.template = LogoField(), TemplateField()
        self.chapters, self.parts = OrderedChoice("Chapters"), OrderedChoice("For each response")
        self.responses, self.analyses = OrderedChoice("Responses"), OrderedChoice("Analyses")
        self.revision = Choice()
        self.revision.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._pairs: list[tuple[str, str] | None] = []
        self._revision_field = holding(column(label("Scenarios to compare"), self.revision, spacing=3))
        for form in (self.cover, self.options):
            form.edited.connect(self.edited)
        for name in ("logo", "chapters", "parts", "responses", "analyses"):
            getattr(self, name).setObjectName(name)
            getattr(self, name).edited.connect(self._relay)
        self.revision.activated.connect(self._choose_revision)
        sections = column(self.chapters, self.parts, margins=MARGINS)
        leads = label("The first analysis leads each response's chapter.", "muted", wrap=True)
        results = column(self.responses, self.analyses, leads, margins=MARGINS)
        for layout, shares in ((sections, (5, 6)), (results, (2, 1))):
            for place, share in enumerate(shares):
                layout.setStretch(place, share)
        for title, parts in (
            ("Title page", (self.cover, self.logo)),
            ("Options", (self.options, self._revision_field, self.template)),
        ):
            self.addTab(scrolling(holding(column(*parts, None, spacing=12, margins=MARGINS))), title)
        self.insertTab(1, holding(sections), "Sections")
        self.insertTab(2, holding(results), "Results")
        self.insertTab(3, writing, "Writing")
        cycle_on_ctrl_tab(self.tabBar())

    def show_report(self, study: Study, report: Report) -> None:
        for form in (self.cover, self.options):
            form.set_values(vars(report))
        self.logo.show_logo(report.logo)
        self.template.show_template(report.template_name)
        self.chapters.offer(report.chapter_titles, report.chapters)
        self.parts.offer(PARTS, report.parts)
        responses = {
            (dataset.name, name): response_title(study, dataset.name, name)
            for dataset in study.datasets
            for name in dataset.responses
        }
        analyses = {each.name: each.name for each in study.analyses}
        self._everything = {"responses": tuple(responses), "analyses": tuple(analyses)}
        self.responses.offer(responses, report.responses)
        self.analyses.offer(analyses, report.analyses)
        pairs = [(earlier.name, later.name) for earlier, later in permutations(study.datasets, 2)]
        self._pairs = [None, *pairs]
        texts = ["Each against the base", *(f"{b} against {a}" for a, b in pairs)]
        self.revision.offer(
            texts, texts[self._pairs.index(report.revision if report.revision in pairs else None)]
        )
        self._revision_field.setVisible(bool(pairs))

    def _relay(self, value: Any) -> None:
        """All of the responses or analyses, in the project's order, also means those added later."""
        name = self.sender().objectName()
        self.edited.emit(
            name, None if name in self._everything and value == self._everything[name] else value
        )

    def _choose_revision(self, index: int) -> None:
        self.edited.emit("revision", self._pairs[index])
