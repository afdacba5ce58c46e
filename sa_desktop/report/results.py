"""A response's chapter: those of its views that the report asks for, in the report's order."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from sa_desktop.blocks.document import Block, Paragraph, Section, changed, within
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import of_dataset
from sa_desktop.blocks.tables import Table
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.remembered import Case
from sa_desktop.project.reports import PARTS, PARTS_BY_QUESTION, QUESTIONS, Report
from sa_desktop.project.study import Study
from sa_desktop.report.contents import Subject
from sa_desktop.report.questions import MOST_SCATTERED, MOST_TABULATED, own_sections
from sa_desktop.report.sources import source_views
from sa_desktop.report.writers.numbering import WORKBOOK_ONLY
from sa_desktop.views import comparison
from sa_desktop.views.causes import extreme_row, extremes_table, run_blocks
from sa_desktop.views.compliance import compliance_table, verdict_blocks
from sa_desktop.views.display import Display
from sa_desktop.views.histories import history_figure
from sa_desktop.views.measuring import measuring_blocks
from sa_desktop.views.more_runs import more_runs_blocks
from sa_desktop.views.ranking import leading_inputs
from sa_desktop.views.responses import exceedance_figure, statistics_tables
from sa_desktop.views.rules import rule_blocks
from sa_desktop.views.scatter import scatter_figure
from sa_desktop.views.sentences import brief, particulars
from sa_desktop.views.summary import leaders_table
from sa_desktop.views.timeline import timeline_blocks
from sa_desktop.views.what_if import case_blocks
from sa_desktop.views.wording import subject as captioned

SECOND_SCALE_ROWS = 6
HISTORY_HEIGHT = 2.5  # inches

_QUESTION_OF = {part: question for question, parts in PARTS_BY_QUESTION.items() for part in parts}


def response_section(study: Study, report: Report, subject: Subject, told: Collection[str]) -> Section:
    """A response's pages. Notices whose text is in `told` stand elsewhere."""
    display, lead = report.display, subject.lead
    if lead is None:
        return Section(subject.title, (*subject.problems, *_commentary(study, report, subject)), "response")
    if subject.unchanged:
        return Section(subject.title, (Paragraph(unchanged_text(subject)),), "response")
    scope = partial(study.scope, subject.dataset, subject.name)
    of_history = [
        *_history(lead.sample, report, subject.dataset * (len(study.datasets) > 1)),
        *(
            Section("", view.build(), view.key)
            for view in source_views(study, subject.dataset, lead, display)
            if view.key in report.parts
        ),
        *_time(next((result for result in subject.results.values() if result.timeline), lead), display),
    ]
    if subject.same_as:
        text = f"The peak of this history is analyzed as {subject.same_as}."
        shown = within(
            _chosen(of_history, [p for p in report.parts if p in ("contributors", "timeline")]), *scope()
        )
        return Section(subject.title, (Paragraph(text), *shown), "history")
    cases = study.response(subject.dataset, subject.name).cases
    own = [*_printable(lead, display), *of_history, *_answers(lead, subject.emulated or lead, cases, report)]
    offered = [*_commentary(study, report, subject), *within(own, *scope(next(iter(subject.results))))]
    named = f"{next(iter(subject.results))}." if len(subject.jobs) > 1 else ""
    blocks: list[Block] = [*subject.problems, Paragraph(brief(lead, display), named)]
    if "summary" not in report.chapters:
        blocks += particulars(lead, display, gains="measure" not in report.parts)
    blocks += [*_untold(lead.notices, told), *_by_question(offered, report)]
    told = {*told, *(notice.text for notice in lead.notices)}
    for name, result in list(subject.results.items())[1:]:
        if views := _chosen(_printable(result, display), report.parts):
            opening: tuple[Block, ...] = (Paragraph(brief(result, display)), *_untold(result.notices, told))
            blocks.append(Section(name, (*opening, *within(_credited(views, result, name), *scope(name)))))
    if len(subject.results) > 1 and "comparison" in report.parts:
        compared = [block for _, block in _leaves(comparison.sections(subject.results, display), "")]
        shown = within(_tabulated(compared, "bars" in report.parts), *scope())
        blocks.append(Section("Comparison of methods", shown, "comparison"))
    return Section(subject.title, tuple(blocks), "response")


def _credited(blocks: Iterable[Block], result: Result, analysis: str) -> tuple[Block, ...]:
    """With the analysis in their captions, which would otherwise be those of the leading one."""

    def credit(block: Block) -> Block:
        if isinstance(block, Table | Figure):
            for about in (captioned(each) for each in (result, result.also) if each):
                block = replace(block, caption=block.caption.replace(about, f"{about} by “{analysis}”", 1))
        return block

    return changed(blocks, credit)


def unchanged_text(subject: Subject) -> str:
    return f"Its data, and so its results, are the same as those of {subject.same_as}."


def minor_section(subjects: Sequence[Subject], report: Report) -> list[Section]:
    """Contributors and intermediate results: a row each, and their cautions."""
    results = {subject.title: subject.lead for subject in subjects if subject.lead}
    if not results:
        return []
    cautions = (
        replace(notice, text=f"{title}: {notice.text}", remedy="")
        for title, result in results.items()
        for notice in result.notices
        if notice.level != "info"
    )
    text = "Each of these is part of another response, or a step towards it, and is analyzed separately."
    blocks: list[Block] = [Paragraph(text), leaders_table(results, report.display), *cautions]
    if "compliance" in report.parts:
        blocks += compliance_table(results, "Each contributor or intermediate result alone against the limit")
    for subject in subjects if "ranking" in report.parts else ():
        leaves = _leaves(own_sections(results[subject.title], report.display), "")
        tables = (b for topic, b in leaves if topic == "ranking" and isinstance(b, Table))
        blocks.append(Section("", within(tables, of_dataset(subject.dataset), subject.name), WORKBOOK_ONLY))
    return [Section("Contributors and intermediate results", within(blocks, "minor"))]


def _tabulated(blocks: Iterable[Block], figures: bool) -> list[Block]:
    """For blocks whose figure shows what their table holds."""
    return [block for block in blocks if figures or not isinstance(block, Figure)]


def _answers(lead: Result, emulated: Result, cases: Sequence[Case], report: Report) -> Iterator[Section]:
    """Only those that are printed are computed. A reason for giving no answer is printed once."""
    sample, names = lead.sample, leading_inputs(lead, MOST_TABULATED, report.threshold)
    own_table = "summary" not in report.chapters
    builders: dict[str, Callable[[], Iterable[Block]]] = {
        "compliance": lambda: () if sample.limit is None else verdict_blocks(lead, own_table),
        "statistics": lambda: (*statistics_tables(sample), exceedance_figure(sample)),
        "scatter": lambda: [scatter_figure(sample, names[:MOST_SCATTERED])] if names else [],
        "cases": lambda: case_blocks(emulated, cases),
        "measure": lambda: _tabulated(measuring_blocks(emulated), "bars" in report.parts),
        "rules": lambda: _tabulated(rule_blocks(emulated), "rule-figure" in report.parts),
        "highest": lambda: [extremes_table(emulated, names)],
        "causes": lambda: run_blocks(emulated, extreme_row(emulated.sample), table=False),
        "more-runs": lambda: more_runs_blocks(lead),
    }
    said: set[str] = set()
    for part in (part for part in report.parts if part in builders):
        blocks: list[Block] = []
        for block in builders[part]():
            if isinstance(block, Notice):
                blocks += _untold([block], said)
                said.add(block.text)
            else:
                blocks.append(block)
        yield Section("", tuple(blocks), part)


def _by_question(offered: Sequence[Block], report: Report) -> list[Block]:
    """Under a heading each, unless there is one question, or the report's own order mixes them."""
    groups = [
        (question, blocks)
        for question, parts in groupby(report.parts, _QUESTION_OF.get)
        if (blocks := _chosen(offered, list(parts)))
    ]
    asked = [question for question, _ in groups if question]
    headed = len(set(asked)) == len(asked) > 1
    return [
        block
        for question, blocks in groups
        for block in ([Section(QUESTIONS[question], tuple(blocks))] if question and headed else blocks)
    ]


def _printable(result: Result, display: Display) -> list[Block]:
    """The method's sections, and of a second scale a short ranking and the sheet."""
    sections: list[Block] = list(own_sections(result, display))
    if result.also:
        short = replace(display, table_rows=min(display.table_rows, SECOND_SCALE_ROWS))
        topics = {"ranking": "second-scale", "sheet": "second-sheet"}
        leaves = _leaves(own_sections(result.also, short), "details")
        sections += [Section("", (block,), topics[topic]) for topic, block in leaves if topic in topics]
    return sections


def _history(sample: Sample, report: Report, scenario: str) -> list[Section]:
    """On paper only: the window has it on the data set's page."""
    if sample.history is None or "timeline" not in report.parts:
        return []
    figure = history_figure(
        sample.history, sample.rows, sample.weights, each=False, limit=sample.limit, scenario=scenario
    )
    return [Section("", (replace(figure, height=HISTORY_HEIGHT),), "timeline")]


def _time(result: Result, display: Display) -> list[Section]:
    timeline = result.timeline
    return [Section("Time", timeline_blocks(result, timeline, display), "timeline")] if timeline else []


def _commentary(study: Study, report: Report, subject: Subject) -> list[Section]:
    lines = [line.strip() for line in study.response(subject.dataset, subject.name).commentary.splitlines()]
    paragraphs = [Paragraph(line) for line in lines if line]
    if not paragraphs or "commentary" not in report.parts:
        return []
    return [Section("", (replace(paragraphs[0], lead="Commentary."), *paragraphs[1:]), "commentary")]


def _untold(notices: Iterable[Notice], told: Collection[str]) -> list[Notice]:
    """Without their remedies, which are for the author and not for the reader."""
    return [replace(notice, remedy="") for notice in notices if notice.text not in told]


def _chosen(blocks: Iterable[Block], parts: Iterable[str]) -> list[Block]:
    leaves = list(_leaves(blocks, "details"))
    return [block for part in parts for topic, block in leaves if topic == part]


def _leaves(blocks: Iterable[Block], topic: str) -> Iterator[tuple[str, Block]]:
    """The blocks without their headings, each with the topic of the nearest section that has one."""
    for block in blocks:
        if isinstance(block, Section):
            yield from _leaves(block.blocks, block.topic if block.topic in PARTS else topic)
        else:
            yield topic, block
