"""One result's views: all of them as tabs, and those that a report asks for in the report's order."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from sa_desktop.blocks.document import Block, Bullets, Paragraph, Section
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.methods import registry
from sa_desktop.project.reports import PARTS, Report
from sa_desktop.project.study import Study
from sa_desktop.report.contents import Subject
from sa_desktop.views import comparison, stability
from sa_desktop.views.definitions import SCALES, settings_table
from sa_desktop.views.display import Display
from sa_desktop.views.histories import history_figure
from sa_desktop.views.parallel import parallel_figure
from sa_desktop.views.ranking import leading_inputs
from sa_desktop.views.responses import distribution_blocks, exceedance_figure, highest_table, statistics_table
from sa_desktop.views.scatter import scatter_figure
from sa_desktop.views.sentences import brief, follow_up, particulars
from sa_desktop.views.timeline import timeline_blocks

MOST_SCATTERED, MOST_TABULATED, MOST_PARALLEL, SECOND_SCALE_ROWS = 3, 4, 6, 6


def result_sections(result: Result, display: Display) -> tuple[Section, ...]:
    """Every tab of a result."""
    first, *others = _own_sections(result, display)
    if result.provisional:
        return (first,)
    tabs = [replace(first, blocks=_explained(first, result, result.notices, display)), *others]
    if also := result.also:
        first, *others = _own_sections(also, display)
        blocks = _explained(first, also, also.findings.notices, display)
        tabs.append(Section(f"{also.scale.capitalize()} scale", (*blocks, *others)))
    tabs += _time(result)
    names = leading_inputs(result, MOST_PARALLEL, display.threshold)
    parallel = [parallel_figure(result.sample, names)] if names else []
    tabs.append(Section("Realizations", (*parallel, *_realizations(result, display))))
    tabs.append(Section("Distribution", distribution_blocks(result.sample)))
    if stability.judged(result):
        tabs.append(Section("Stability", stability.result_blocks(result)))
    return (*tabs, Section("Method", _method(result)))


def response_section(study: Study, report: Report, subject: Subject, told: Collection[str]) -> Section:
    """A response's pages. Notices whose text is in `told` stand elsewhere."""
    display, lead = report.display, subject.lead
    if lead is None:
        return Section(subject.title, (*subject.problems, *_commentary(study, report, subject)), "response")
    sample = lead.sample
    offered = [
        *_commentary(study, report, subject),
        Section("", (statistics_table(sample), exceedance_figure(sample)), "statistics"),
        *_printable(lead, display),
        *_history(sample, report),
        *_time(next((result for result in subject.results.values() if result.timeline), lead)),
        *_realizations(lead, display),
    ]
    named = f"{next(iter(subject.results))}." if len(subject.jobs) > 1 else ""
    blocks: list[Block] = [*subject.problems]
    if "summary" in report.chapters:
        blocks.append(Paragraph(follow_up(lead, display), named))
    else:
        blocks += [Paragraph(brief(lead, display), named), *particulars(lead, display)]
    blocks += [*_untold(lead.notices, told), *_chosen(offered, report)]
    told = {*told, *(notice.text for notice in lead.notices)}
    for name, result in list(subject.results.items())[1:]:
        if views := _chosen(_printable(result, display), report):
            opening: tuple[Block, ...] = (Paragraph(brief(result, display)), *_untold(result.notices, told))
            blocks.append(Section(name, (*opening, *views)))
    if len(subject.results) > 1 and "comparison" in report.parts:
        compared = (block for _, block in _leaves(comparison.sections(subject.results, display), ""))
        blocks.append(Section("Comparison of methods", tuple(compared), "comparison"))
    return Section(subject.title, tuple(blocks), "response")


def _explained(
    first: Section, result: Result, notices: tuple[Notice, ...], display: Display
) -> tuple[Block, ...]:
    """A first tab, with few enough words above its figure to leave that in sight."""
    grave = [notice for notice in notices if notice.level != "info"]
    slight = [notice for notice in notices if notice.level == "info"]
    more = particulars(result, display)
    return (*grave, Paragraph(brief(result, display)), *first.blocks[:1], *more, *first.blocks[1:], *slight)


def _own_sections(result: Result, display: Display) -> tuple[Section, ...]:
    return registry.method(result.method).sections(result, display)


def _printable(result: Result, display: Display) -> list[Block]:
    """The method's sections, and of a second scale a short ranking and the sheet."""
    sections: list[Block] = list(_own_sections(result, display))
    if result.also:
        short = replace(display, table_rows=min(display.table_rows, SECOND_SCALE_ROWS))
        topics = {"ranking": "second-scale", "sheet": "second-sheet"}
        leaves = _leaves(_own_sections(result.also, short), "details")
        sections += [Section("", (block,), topics[topic]) for topic, block in leaves if topic in topics]
    return sections


def _history(sample: Sample, report: Report) -> list[Section]:
    """On paper only: the window has it on the data set's page."""
    if sample.history is None or "timeline" not in report.parts:
        return []
    figure = history_figure(sample.history, sample.rows, sample.weights, each=False)
    return [Section("", (figure,), "timeline")]


def _time(result: Result) -> list[Section]:
    timeline = result.timeline
    return [Section("Time", timeline_blocks(result, timeline), "timeline")] if timeline else []


def _realizations(result: Result, display: Display) -> Iterator[Section]:
    names = leading_inputs(result, MOST_TABULATED, display.threshold)
    if names:
        yield Section("", (scatter_figure(result.sample, names[:MOST_SCATTERED]),), "scatter")
    yield Section("", (highest_table(result.sample, names),), "highest")


def _method(result: Result) -> tuple[Block, ...]:
    method = registry.method(result.method)
    return (
        Paragraph(method.summary, f"{method.title}."),
        *method.definition(result),
        Paragraph(SCALES[result.scale], f"{str(result.sample.scale).capitalize()}."),
        settings_table("Settings", method.settings, result.settings, result.seed),
        *([Section("References", (Bullets(method.references),))] if method.references else []),
    )


def _commentary(study: Study, report: Report, subject: Subject) -> list[Section]:
    lines = [line.strip() for line in study.response(subject.dataset, subject.name).commentary.splitlines()]
    paragraphs = [Paragraph(line) for line in lines if line]
    if not paragraphs or "commentary" not in report.parts:
        return []
    return [Section("", (replace(paragraphs[0], lead="Commentary."), *paragraphs[1:]), "commentary")]


def _untold(notices: Iterable[Notice], told: Collection[str]) -> list[Notice]:
    """Without their remedies, which are for the author and not for the reader."""
    return [replace(notice, remedy="") for notice in notices if notice.text not in told]


def _chosen(blocks: Iterable[Block], report: Report) -> list[Block]:
    leaves = list(_leaves(blocks, "details"))
    return [block for part in report.parts for topic, block in leaves if topic == part]


def _leaves(blocks: Iterable[Block], topic: str) -> Iterator[tuple[str, Block]]:
    """The blocks without their headings, each with the topic of the nearest section that has one."""
    for block in blocks:
        if isinstance(block, Section):
            yield from _leaves(block.blocks, block.topic if block.topic in PARTS else topic)
        else:
            yield topic, block
