"""The appendix: its chapters, in the order that the report asks for."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from sa_desktop.blocks.document import Block, Document, Paragraph, Section, within
from sa_desktop.core.notices import Notice
from sa_desktop.project.assessment import peak_column
from sa_desktop.project.figures import styled
from sa_desktop.project.reports import CHAPTERS, Report
from sa_desktop.project.study import Study
from sa_desktop.report import contents, provenance, scenarios, sources, writing
from sa_desktop.report.contents import ROUTINE, Subject
from sa_desktop.report.results import minor_section, response_section, unchanged_text
from sa_desktop.views import stability
from sa_desktop.views.compliance import compliance_table
from sa_desktop.views.glossary import statistic
from sa_desktop.views.measuring import advice
from sa_desktop.views.summary import finding_blocks, summary_blocks
from sa_desktop.views.wording import listed

DRAFT = "Draft: includes out-of-date results"


def appendix(study: Study, report: Report) -> Document:
    """A chapter with nothing to say is left out. An out-of-date result marks the title page."""
    subjects = contents.subjects(study, report)
    chapters = (_chapter(study, report, subjects, key) for key in report.chapters)
    stale = any(problem.code == "out-of-date" for subject in subjects for problem in subject.problems)
    roles = {"Prepared by": report.prepared, "Reviewed by": report.reviewed, "Approved by": report.approved}
    document = Document(
        report.title,
        tuple(replace(c, blocks=styled(c.blocks, study.figure_styles)) for c in chapters if c.blocks),
        " – ".join(filter(None, (report.subtitle, DRAFT * stale))),
        report.letter.strip(),
        report.number,
        report.organization,
        report.date or datetime.date.today().isoformat(),
        report.logo,
        tuple(roles.items()),
        report.paper,
    )
    return writing.with_references(document)


def _chapter(study: Study, report: Report, subjects: Sequence[Subject], key: str) -> Section:
    if own := report.own_chapter(key):
        return Section(own.title, writing.own_blocks(own), key)
    return Section(_TITLES[key], _WRITERS[key](study, report, subjects), key)


def summary(study: Study, report: Report) -> tuple[Block, ...]:
    """The summary chapter alone."""
    return _summary(study, report, contents.subjects(study, report))


def _summary(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    results = {subject.title: subject.lead for subject in subjects if subject.lead and subject.in_full}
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
    peaks = dict.fromkeys(
        f"{data.column(peak_column(data, s.name)).title} is each realization's peak of "
        f"{data.column(s.name).title} over time."
        for s in subjects
        if s.same_as and not s.unchanged and (data := study.dataset(s.dataset))
    )
    emulated = {s.title: s.emulated for s in subjects if s.emulated and "measure" in report.parts}
    findings = (
        block
        for title, result in results.items()
        for block in finding_blocks(
            title, result, report.display, advice(emulated[title]) if title in emulated else ""
        )
    )
    return (
        *stale,
        *compliance_table({s.title: s.lead for s in subjects if s.lead and (s.in_full or s.unchanged)}),
        *opening,
        *findings,
        *(Paragraph(unchanged_text(s), f"{s.title}.") for s in subjects if s.unchanged),
        *[Paragraph(" ".join(peaks))] * bool(peaks),
        *scenarios.summary(study, report, subjects),
        *sources.summary(study, report, subjects),
        *others,
        *within(summary_blocks(results, report.display), "summary"),
    )


def _responses(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    """What holds for every response is said once."""
    routine = ROUTINE if {"summary", "data"} <= set(report.chapters) else ()
    leads = [subject.lead for subject in subjects if subject.lead and subject.in_full]
    notices = [{n.text: replace(n, remedy="") for n in lead.notices} for lead in leads]
    told = {notice.text for lead in leads for notice in lead.notices if notice.code in routine}
    shared = {}
    if len(notices) > 1:
        shared = {t: n for t, n in notices[0].items() if t not in told and all(t in each for each in notices)}
    opening: list[Block] = (
        [Paragraph("The following holds for every response."), *shared.values()] if shared else []
    )
    return (
        *opening,
        *(response_section(study, report, each, {*told, *shared}) for each in subjects if not each.minor),
        *minor_section([subject for subject in subjects if subject.minor], report),
    )


def _stability(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    results = {
        subject.title: result
        for subject in subjects
        if not subject.same_as and (result := next(filter(stability.judged, subject.results.values()), None))
    }
    if not results and any(subject.results for subject in subjects):
        return (
            Paragraph(
                "None of these analyses measures its own stability, as emulators and stepwise regression do."
            ),
        )
    minor = {subject.title for subject in subjects if subject.minor}
    return stability.chapter_blocks(results, report.display, minor) if results else ()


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
