"""Where a response comes from: its contributors, its barriers, and its outer and inner loops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from sa_desktop.blocks.document import Block, Paragraph, within
from sa_desktop.core.columns import History
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import loops
from sa_desktop.decisions.contributors import Contributions, contributions
from sa_desktop.decisions.remembered import attempted
from sa_desktop.project import assessment
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Job, Study
from sa_desktop.report.contents import Subject, titled
from sa_desktop.report.questions import View
from sa_desktop.report.scenarios import outcome, printed
from sa_desktop.views.assessment.barriers import barrier_blocks
from sa_desktop.views.assessment.contributors import contributor_blocks, contributor_sentences
from sa_desktop.views.assessment.definitions import DEFINITIONS, Definition
from sa_desktop.views.assessment.loops import loop_blocks
from sa_desktop.views.display import Display


def source_views(study: Study, dataset: str, result: Result, display: Display) -> Iterator[View]:
    """Those that apply to this result of the data set. Each key is a part of a report."""
    name, title = result.sample.response.name, result.sample.response.title
    if assessment.parts_of(study.dataset(dataset), name):
        yield View("contributors", "Contributors", partial(_contributors, study, dataset, name))
    if job := barriers_job(study, dataset, name):
        yield View("barriers", "Barriers", partial(_barriers, study, job, title, display))
    if loops.is_nested(result.sample):
        yield View("loops", "Epistemic and aleatory", lambda: within(loop_blocks(result, display), "loops"))


def summary(study: Study, report: Report, subjects: Sequence[Subject]) -> Iterator[Paragraph]:
    """The largest shares of each total."""
    for subject in subjects if "contributors" in report.parts else ():
        if isinstance(found := shares(study, subject.dataset, subject.name), tuple):
            yield Paragraph(contributor_sentences(*found), f"Contributors to {found[0].response.title}.")


def definitions(study: Study, report: Report, subjects: Sequence[Subject]) -> list[Definition]:
    """Of those things that the report has."""
    views = (
        view for s in subjects if s.lead for view in source_views(study, s.dataset, s.lead, report.display)
    )
    keys = {view.key for view in views if view.key in report.parts}
    keys |= {"revisions"} if any(printed(study, report, subjects)) else set()
    return [definition for key, definition in DEFINITIONS.items() if key in keys]


def shares(study: Study, dataset: str, name: str) -> tuple[Sample, Contributions] | Notice | None:
    """From today's data, under the title of the total and its scenario. None if it has no contributors."""
    data = study.dataset(dataset)
    if not (parts := assessment.parts_of(data, name)):
        return None

    def find() -> tuple[Sample, Contributions]:
        sample = study.response(dataset, name).judging(data.sample(name))
        sample = assessment.with_history(data, sample) if isinstance(parts[0], History) else sample
        total = data.column(sample.history.name if sample.history else name)
        title = total.title + f" in {dataset}" * (len(study.datasets) > 1)
        sample = replace(sample, response=replace(sample.response, label=title))
        return sample, contributions(sample, parts)

    return attempted(find)


def barriers_job(study: Study, dataset: str, name: str) -> Job | None:
    return next((job for job in study.follow_ups if job[:2] == (dataset, name) and not job.base), None)


def _contributors(study: Study, dataset: str, name: str) -> tuple[Block, ...]:
    found = shares(study, dataset, name)
    return contributor_blocks(*found) if isinstance(found, tuple) else (found,) if found else ()


def _barriers(study: Study, job: Job, title: str, display: Display) -> tuple[Block, ...]:
    if isinstance(later := outcome(study, job), Notice):
        return (later,)
    jobs = (Job(job.dataset, name, job.analysis) for name in study.dataset(job.dataset).intermediates)
    middle = {each.response: outcome(study, each) for each in jobs}
    known = {name: found for name, found in middle.items() if isinstance(found, Result)}
    return within(barrier_blocks(titled(later, title), known, display), "barriers")
