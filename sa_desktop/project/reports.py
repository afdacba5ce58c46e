"""The settings of an appendix."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from sa_desktop.core.records import record
from sa_desktop.core.settings import setting
from sa_desktop.project.writing import OwnChapter
from sa_desktop.views.display import Display

# The chapters of an appendix, and the parts of each response's chapter: topic and title, in the usual order.
CHAPTERS = {
    "summary": "Summary",
    "data": "Data",
    "methods": "Methods",
    "revisions": "Comparison of scenarios",
    "responses": "Results for each response",
    "stability": "Stability",
    "record": "Run record",
}
QUESTIONS = {
    "comply": "Does it comply?",
    "drivers": "What drives it?",
    "what-if": "What if?",
    "runs": "Which runs?",
    "trust": "How far to trust it?",
}
PARTS_BY_QUESTION = {
    "": {"sheet": "Sheet of partial dependence", "commentary": "Commentary"},
    "comply": {"compliance": "Verdict", "statistics": "Statistics and exceedance curve"},
    "drivers": {
        "contributors": "Contributors to a total",
        "ranking": "Table of indices",
        "bars": "Bar charts of what the tables hold",
        "second-scale": "Leading inputs on a second scale",
        "ranges": "Ranges of influence",
        "details": "Other methods' tables and figures",
        "scatter": "Scatter plots",
        "interactions": "Interactions that matter",
        "network": "Network of interactions, and weak ones",
        "barriers": "Intermediate results",
        "loops": "Epistemic and aleatory",
        "timeline": "Indices against time",
        "second-sheet": "Sheet for a second scale",
    },
    "what-if": {"cases": "What-if cases", "measure": "What is worth measuring"},
    "runs": {
        "rules": "Combinations that fail",
        "rule-figure": "Picture of the leading combination",
        "highest": "Extreme realizations",
        "causes": "Causes of the most extreme realization",
    },
    "trust": {
        "more-runs": "How many more runs",
        "diagnostics": "Checks of each fit",
        "comparison": "Comparison of methods",
    },
}
PARTS = {part: title for parts in PARTS_BY_QUESTION.values() for part, title in parts.items()}
USUAL_PARTS = tuple(
    part
    for part in PARTS
    if part not in ("bars", "network", "diagnostics", "second-sheet", "rule-figure", "causes")
)
ANSWERS = (
    "compliance",
    "cases",
    "measure",
    "rules",
    "more-runs",
    "contributors",
    "barriers",
    "loops",
)


def with_answers(parts: tuple[str, ...]) -> tuple[str, ...]:
    """For a report from before there were any: the statistics bring the verdict, the extreme runs the rest.

    One that has all the usual parts also takes today's order.
    """
    if set(USUAL_PARTS) <= {*parts, *ANSWERS}:
        return tuple(part for part in PARTS if part in parts or part in ANSWERS)
    brought = {
        "statistics": ("compliance", "statistics"),
        "highest": ("cases", "measure", "rules", "highest", "causes", "more-runs"),
    }
    return tuple(dict.fromkeys(each for part in parts for each in brought.get(part, (part,))))


@record("report")
class Report:
    """Each tuple holds what is included, in order. None includes all that the study has, now and later."""

    name: str = "Appendix"
    title: str = setting("Sensitivity Analysis", "Title", "The title on the first page.")
    subtitle: str = setting("", "Subtitle", "A second line, such as the site and the model's version.")
    number: str = setting("", "Report number", "Printed on the first page and at the head of every page.")
    letter: str = setting("", "Appendix letter", "With C, the third table is Table C-3.")
    organization: str = setting("", "Organization", "Printed on the first page.")
    date: str = setting("", "Date", "Printed as typed. Leave it empty for the day of the export.")
    prepared: str = setting("", "Prepared by", "The name beside the first signature line.")
    reviewed: str = setting("", "Reviewed by", "The name beside the second signature line.")
    approved: str = setting("", "Approved by", "The name beside the third signature line.")
    paper: Literal["Letter", "A4"] = setting("Letter", "Paper", "The size of the page.")
    threshold: float = setting(
        Display.threshold, "SI threshold", "An input with at least this SI gets a panel on the sheet.", 0, 1
    )
    table_rows: int = setting(
        Display.table_rows, "Table length", "The most inputs that a printed table lists.", 1, 5000
    )
    in_full: bool = setting(
        False,
        "Every response in full",
        "Otherwise contributors and intermediate results share one short section.",
    )
    realizations: bool = setting(
        True,
        "Realizations in the workbook",
        "Adds a sheet with every input and response in each realization.",
    )
    percent: bool = setting(False, "SI in percent", "Prints an SI of 0.163 as 16.3%, in the window too.")
    logo: bytes = b""  # a PNG or JPEG file
    template: bytes = b""  # a .docx or .dotx file
    template_name: str = ""
    chapters: tuple[str, ...] = tuple(CHAPTERS)  # and the keys of the user's own
    own_chapters: tuple[OwnChapter, ...] = ()
    parts: tuple[str, ...] = USUAL_PARTS
    responses: tuple[tuple[str, str], ...] | None = None  # data set and response
    analyses: tuple[str, ...] | None = None  # the first with a result leads each response's chapter
    revision: tuple[str, str] | None = None  # a base and another data set; None is each against its base

    @property
    def display(self) -> Display:
        return Display(self.threshold, self.table_rows, self.percent)

    @property
    def chapter_titles(self) -> dict[str, str]:
        return CHAPTERS | {chapter.key: chapter.title for chapter in self.own_chapters}

    @property
    def printed_own_chapters(self) -> tuple[OwnChapter, ...]:
        return tuple(chapter for chapter in self.own_chapters if chapter.key in self.chapters)

    def own_chapter(self, key: str) -> OwnChapter | None:
        return next((chapter for chapter in self.own_chapters if chapter.key == key), None)

    def with_chapters(self, chapters: tuple[str, ...]) -> Report:
        """These of the program's chapters, with the user's own in their places among them."""
        merged = [key for key in chapters if key in CHAPTERS]
        for index, key in enumerate(self.chapters):
            if self.own_chapter(key):
                closing = not CHAPTERS.keys() & self.chapters[index:]
                before = [merged.index(each) + 1 for each in self.chapters[:index] if each in merged]
                merged.insert(len(merged) if closing else max(before, default=0), key)
        return replace(self, chapters=tuple(merged))

    def styled_like(self, other: Report) -> Report:
        """This report with all the settings of another project's, but its own contents and writing."""
        return replace(
            other,
            name=self.name,
            responses=self.responses,
            analyses=self.analyses,
            revision=self.revision,
            own_chapters=self.own_chapters,
            chapters=self.with_chapters(other.chapters).chapters,
        )
