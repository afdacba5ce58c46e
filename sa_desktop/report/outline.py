"""The appendix: its chapters, in the order that the report asks for."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from sa_desktop.blocks.document import Block, Document, Paragraph, Section
from sa_desktop.core.notices import Notice
from sa_desktop.project.reports import CHAPTERS, Report
from sa_desktop.project.study import Study
from sa_desktop.report import contents, provenance, scenarios, sources
from sa_desktop.report.contents import Subject
from sa_desktop.report.results import response_section, result_sections
from sa_desktop.views import stability
from sa_desktop.views.compliance import compliance_blocks
from sa_desktop.views.glossary import statistic
from sa_desktop.views.measuring import advice_blocks
from sa_desktop.views.summary import summary_blocks
from sa_desktop.views.wording import listed

__all__ = ["appendix", "result_sections", "summary"]

DRAFT = "Draft: includes out-of-date results"


def appendix(study: Study, report: Report) -> Document:
    """A chapter with nothing to say is left out. An out-of-date result marks the title page."""
    subjects = contents.subjects(study, report)
    chapters = (Section(_TITLES[c], _WRITERS[c](study, report, subjects), c) for c in report.chapters)
    stale = any(problem.code == "out-of-date" for subject in subjects for problem in subject.problems)
    roles = {"Prepared by": report.prepared, "Reviewed by": report.reviewed, "Approved by": report.approved}
    return Document(
        report.title,
        tuple(chapter for chapter in chapters if chapter.blocks),
        " – ".join(filter(None, (report.subtitle, DRAFT * stale))),
        report.letter.strip(),
        report.number,
        report.organization,
        report.date or datetime.date.today().isoformat(),
        report.logo,
        tuple(roles.items()),
        report.paper,
    )


def summary(study: Study, report: Report) -> tuple[Block, ...]:
    """The summary chapter alone."""
    return _summary(study, report, contents.subjects(study, report))


def _summary(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    results = {subject.title: subject.lead for subject in subjects if subject.lead}
    problems = [problem for subject in subjects for problem in subject.problems]
    stale = [problem for problem in problems if problem.code == "out-of-date"]
    others = [problem for problem in problems if problem.code not in ("out-of-date", "not-run")]
    if waiting := [s.title for s in subjects if any(problem.code == "not-run" for problem in s.problems)]:
        others.append(
            Notice("not-run", f"Not all analyses have been run for {listed(waiting, 5)}.", level="warning")
        )
    opening = []
    if any(result.ranking.by == "si" for result in results.values()):
        text = (
            "The sensitivity index (SI) of an input is its share of the variance of a response. For each "
            "response the SIs of all the inputs and the unexplained share sum to one. They are computed "
            "from an emulator, a fast approximation of the simulator that is fitted to the realizations."
        )
        opening.append(Paragraph(text))
    others_by = dict.fromkeys(result.ranking.by for result in results.values() if result.ranking.by != "si")
    opening += [Paragraph(field.help, f"{field.heading}.") for field in map(statistic, others_by)]
    emulated = {s.title: s.emulated for s in subjects if s.emulated and "measure" in report.parts}
    findings = summary_blocks(results, report.display)
    assessed = *scenarios.summary(study, report, subjects), *sources.summary(study, report, subjects)
    return (
        *stale,
        *compliance_blocks(results),
        *advice_blocks(emulated),
        *assessed,
        *opening,
        *findings,
        *others,
    )


def _responses(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    """What holds for every response is said once."""
    notices = [
        {n.text: replace(n, remedy="") for n in subject.lead.notices} for subject in subjects if subject.lead
    ]
    shared = {}
    if len(notices) > 1:
        shared = {text: n for text, n in notices[0].items() if all(text in each for each in notices)}
    opening: list[Block] = (
        [Paragraph("The following holds for every response."), *shared.values()] if shared else []
    )
    return (*opening, *(response_section(study, report, subject, shared) for subject in subjects))


def _stability(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    results = {
        subject.title: result
        for subject in subjects
        if (result := next(filter(stability.judged, subject.results.values()), None))
    }
    if not results and any(subject.results for subject in subjects):
        return (
            Paragraph(
                "None of these analyses measures its own stability, as emulators and stepwise regression do."
            ),
        )
    return stability.chapter_blocks(results) if results else ()


_TITLES = CHAPTERS | {"responses": "Results"}
_WRITERS = {
    "summary": _summary,
    "data": provenance.data_chapter,
    "methods": provenance.methods_chapter,
    "responses": _responses,
    "revisions": scenarios.chapter,
    "stability": _stability,
    "record": provenance.record_chapter,
}
