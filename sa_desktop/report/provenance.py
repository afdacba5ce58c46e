"""The chapters on where the numbers came from: the data, the methods and the run record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from weakref import WeakKeyDictionary

from sa_desktop.blocks.document import Block, Bullets, Facts, Paragraph, Section
from sa_desktop.blocks.keys import of_analysis, of_dataset
from sa_desktop.blocks.tables import Cell, Field, Table, formatted
from sa_desktop.core.results import Result
from sa_desktop.core.versions import versions
from sa_desktop.decisions.remembered import named
from sa_desktop.methods import registry
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study
from sa_desktop.report import sources
from sa_desktop.report.contents import Subject, jobs
from sa_desktop.report.data_figures import added_figures, weighted_rows
from sa_desktop.report.writers.numbering import WORKBOOK_ONLY
from sa_desktop.tables.dataset import Dataset
from sa_desktop.views import answer_methods, stability
from sa_desktop.views.checks import check_blocks
from sa_desktop.views.definitions import HALL, IMAN, MEAN, SCALES, TIMELINE, settings_table
from sa_desktop.views.inventory import inputs_table, levels_table, realizations_table
from sa_desktop.views.wording import counted, listed

KEY_DIGITS = 16  # on paper

_known: WeakKeyDictionary[Dataset, tuple[tuple[Block, ...], Table, Table]] = WeakKeyDictionary()


def data_chapter(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    sections = []
    listed_in: dict[tuple[tuple[Cell, ...], ...], str] = {}
    for name in dict.fromkeys(subject.dataset for subject in subjects):
        dataset = study.dataset(name)
        checks, table, realizations = _described(dataset)
        first = listed_in.setdefault(table.rows, name)
        repeated = Paragraph(f"The inputs and their percentiles are those of {first}.")
        inputs = (table, *levels_table(table, name)) if first == name else (repeated,)
        blocks = (
            *_dataset_blocks(dataset, [s for s in subjects if s.dataset == name]),
            *added_figures(study, name),
            Section("Checks", checks),
            Section("Inputs", inputs),
            Section("", (realizations,) * report.realizations, WORKBOOK_ONLY),
        )
        sections.append(Section(name, blocks))
    return sections[0].blocks if len(sections) == 1 else tuple(sections)


def methods_chapter(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    """Each passage is printed once, with the first analysis that it holds for."""
    by_analysis: dict[str, list[Result]] = {}
    for subject in subjects:
        for name, result in subject.results.items():
            by_analysis.setdefault(name, []).extend(filter(None, (result, result.also)))
    every = [result for results in by_analysis.values() for result in results]
    sections = []
    references: dict[str, None] = {}
    said: dict[Block, str] = {}
    for name, results in by_analysis.items():
        method = registry.method(results[0].method)
        passages = dict.fromkeys(block for result in results for block in method.definition(result))
        blocks: list[Block] = [Paragraph(f"The method is “{method.title}”.")] if method.title != name else []
        blocks += [block for block in passages if block not in said]
        if earlier := dict.fromkeys(f"“{said[block]}”" for block in passages if block in said):
            blocks.append(Paragraph(f"The other definitions are those given under {listed(list(earlier))}."))
        said = dict.fromkeys(passages, name) | said
        for settings, seed in dict.fromkeys((tuple(r.settings.items()), r.seed) for r in results):
            if settings:
                table = settings_table(f"Settings of “{name}”", method.settings, dict(settings), seed)
                blocks.append(replace(table, key=(of_analysis(name), "settings")))
        sections.append(Section(name, tuple(blocks)))
        references |= dict.fromkeys(method.references)
    if not every:
        return ()
    common = [
        Paragraph(text, f"{scale.capitalize()} scale.")
        for scale, text in SCALES.items()
        if any(result.scale == scale for result in every)
    ]
    if "statistics" in report.parts:
        common.append(Paragraph(MEAN, "Interval on the mean."))
        references[HALL] = None
    followed = {key for result in every if result.timeline for key in result.timeline.values}
    if "timeline" in report.parts and followed:
        text = " ".join(text for key, text in TIMELINE.items() if key in followed)
        common.append(Paragraph(text, "Indices against time."))
    for part in _answered(study, report, subjects):
        lead, text = answer_methods.PASSAGES[part]
        common.append(Paragraph(text, lead))
        references |= dict.fromkeys(filter(None, [answer_methods.REFERENCES.get(part)]))
    for lead, text, reference in sources.definitions(study, report, subjects):
        common.append(Paragraph(text, lead))
        references |= dict.fromkeys(filter(None, [reference]))
    if "stability" in report.chapters and any(map(stability.judged, every)):
        references[IMAN] = None
    cited = [Section("References", (Bullets(tuple(sorted(references))),))] if references else []
    return (*sections, Section("Scales and statistics", tuple(common)), *cited)


def record_chapter(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    titles = {job: subject.title for subject in subjects for job in subject.jobs}
    runs = [(titles.get(job, job.title), run) for job in jobs(study, report) if (run := study.run(job))]
    if not runs:
        return ()
    builds = list(dict.fromkeys(tuple(run.build.items()) for _, run in runs))
    analyses: dict[tuple[Cell, ...], None] = {}
    rows: list[tuple[Cell, ...]] = []
    for title, run in runs:
        scales = None
        if result := run.result:
            settings = ", ".join(f"{k} = {formatted(v, 'text')}" for k, v in result.settings.items())
            analyses[run.analysis, result.method, str(result.seed), settings or "none"] = None
            scales = "; ".join(str(each.sample.scale) for each in (result, result.also) if each)
        build = builds.index(tuple(run.build.items())) + 1
        status = study.status(run.job)
        rows.append((title, run.analysis, scales, status, build, run.key[:KEY_DIGITS], run.key))
    fields = (
        Field("Response"),
        Field("Analysis", printed=len({run.analysis for _, run in runs}) > 1),
        *map(Field, ("Scale", "State")),
        Field("Build", "count", printed=len(builds) > 1),
        Field("Key", help="The first digits of the hash."),
        Field("SHA-256", help="A hash of the data, settings, seed and algorithm version.", printed=False),
    )
    software = tuple(
        (f"Build {j}" if len(builds) > 1 else "Build", ", ".join(map(" ".join, build)))
        for j, build in enumerate(builds, 1)
    )
    return (
        Paragraph(
            "The project file holds the data and every setting. On the same build, the command “sa-desktop "
            "run PROJECT.saproj” repeats these analyses and gives the same numbers. Each key is the start "
            "of a SHA-256 hash of the data, the realizations in use, the settings, the seed and the "
            f"version of the algorithm. This document was written by SA Desktop {versions()['SA Desktop']}."
        ),
        Facts(software),
        Table(
            "Analyses",
            tuple(map(Field, ("Analysis", "Method", "Seed", "Settings"))),
            tuple(analyses),
            key=("analyses",),
        ),
        Table("Runs", fields, tuple(rows), key=("runs",)),
    )


def _answered(study: Study, report: Report, subjects: Sequence[Subject]) -> list[str]:
    """The parts on the answers that follow a ranking, where the report has something under them."""
    responses = [study.response(subject.dataset, subject.name) for subject in subjects]
    emulated = any(subject.emulated for subject in subjects)
    applies = {
        "compliance": any(response.limit is not None for response in responses),
        "cases": emulated and any(named(response.cases) for response in responses),
        "more-runs": True,
    }
    printed = {*report.parts, *["compliance"] * ("summary" in report.chapters)}
    return [part for part in answer_methods.PASSAGES if part in printed and applies.get(part, emulated)]


def _dataset_blocks(dataset: Dataset, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    sizes = counted(dataset.row_count, "realization"), counted(len(dataset.inputs), "input")
    text = f"The data set “{dataset.name}” has {sizes[0]} of {sizes[1]}."
    blocks: list[Block] = [Paragraph(text + " It was not read from a file." * (not dataset.sources))]
    for source in dataset.sources:
        name = PureWindowsPath(source.path).name + f", sheet “{source.sheet}”" * bool(source.sheet)
        blocks.append(Facts((("Source", name), ("SHA-256", source.sha256 or "not recorded"))))
    rows = []
    for subject in subjects:
        column = dataset.column(subject.name)
        sample = subject.lead and subject.lead.sample
        used = (len(sample.rows), len(sample.response.values) - len(sample.rows)) if sample else (None, None)
        rows.append((column.title, column.name, column.unit or None, *used))
    fields = (
        Field("Response"),
        Field("Name in the data", printed=any(row[0] != row[1] for row in rows)),
        Field("Unit"),
        Field("Used", "count", "The realizations that were analyzed."),
        Field("Left out", "count", "Realizations that failed, were excluded or were filtered out."),
    )
    blocks.append(
        Table(
            f"Realizations of each response in {dataset.name}",
            fields,
            tuple(rows),
            key=(of_dataset(dataset.name), "used"),
        )
    )
    return tuple(blocks)


def _described(dataset: Dataset) -> tuple[tuple[Block, ...], Table, Table]:
    """Its checks, inputs and realizations. A preview asks again and again."""
    if dataset not in _known:
        _known[dataset] = (
            check_blocks(dataset),
            inputs_table(dataset, *weighted_rows(dataset)),
            realizations_table(dataset),
        )
    return _known[dataset]
