"""Which of a study's results go into a report, and what is amiss with them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.decisions.remembered import named
from sa_desktop.emulators.explanation import Explanation
from sa_desktop.project import assessment
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Job, Study

# Notes on a result that the summary or the data chapter already gives.
ROUTINE = ("stacked", "dependent-inputs", "log-added", "history-peak")


@dataclass(frozen=True)
class Subject:
    """One response of a report. `results` are by analysis, in the report's order, current or not."""

    dataset: str
    name: str
    title: str  # unlike that of any other response in the report
    jobs: tuple[Job, ...]
    results: dict[str, Result]
    problems: tuple[Notice, ...]
    minor: bool = False  # a contributor or an intermediate result, which gets no chapter
    same_as: str = ""  # the title of the response that has its results: for a history, that of its peaks
    unchanged: bool = False  # whether that is itself in another scenario

    @property
    def in_full(self) -> bool:
        return not (self.minor or self.same_as)

    @property
    def lead(self) -> Result | None:
        return next(iter(self.results.values()), None)

    @property
    def emulated(self) -> Result | None:
        """The first result with an emulator of the response itself, which answers what follows a ranking."""
        fitted = (r for r in self.results.values() if isinstance(r.findings.detail, Explanation))
        return min(fitted, key=lambda result: result.scale == "exceedance", default=None)


def jobs(study: Study, report: Report) -> tuple[Job, ...]:
    """Those that the report prints, in its order, and then their follow-ups."""
    known = set(study.jobs)
    wanted = (Job(*each, name) for each in _responses(study, report) for name in _analyses(study, report))
    own = [job for job in wanted if job in known]
    included = {job[:2] for job in own}
    included |= {(name, assessment.peak_column(study.dataset(name), each)) for name, each in included}

    def printed(job: Job) -> bool:
        if not job.base:
            return "barriers" in report.parts
        chosen = report.revision in (None, (job.base, job.dataset))
        return "revisions" in report.chapters and chosen and (job.base, job.response) in included

    return (*own, *(job for job in study.follow_ups if job[:2] in included and printed(job)))


def subjects(study: Study, report: Report) -> tuple[Subject, ...]:
    chosen: dict[tuple[str, str], list[Job]] = {}
    for job in (job for job in jobs(study, report) if not job.aspect):
        chosen.setdefault((job.dataset, job.response), []).append(job)
    found = []
    for (dataset, name), title in _titles(study, list(chosen)).items():
        own = chosen[dataset, name]
        problems = [p for job in own if (p := _problem(study, job, title, several=len(own) > 1))]
        if "commentary" in report.parts and study.commentary_is_stale(dataset, name):
            text = f"The results for {title} have changed since its commentary was written."
            problems.append(
                Notice("stale-commentary", text, "Reread it, then edit or confirm it.", "warning")
            )
        results = {job.analysis: titled(result, title) for job in own if (result := study.result(job))}
        found.append(Subject(dataset, name, title, tuple(own), results, tuple(problems)))
    return tuple(found if report.in_full else (_placed(study, each, found) for each in found))


def _placed(study: Study, subject: Subject, subjects: Sequence[Subject]) -> Subject:
    """A response keeps its chapter if it has a limit, commentary, case or problem of its own."""
    dataset, response = study.dataset(subject.dataset), study.response(subject.dataset, subject.name)
    if subject.problems or response.commentary.strip() or named(response.cases):
        return subject
    alike = [
        other
        for other in subjects
        if other.lead and other is not subject
        if str(response.requirement)
        in (str(None), str(study.response(other.dataset, other.name).requirement))
    ]
    judged_alike = [other for other in alike if other.dataset == subject.dataset]
    for other in judged_alike:
        parts = (*dataset.intermediates, *(part.name for part in assessment.parts_of(dataset, other.name)))
        if subject.name in parts and assessment.is_total(dataset, other.name):
            return replace(subject, minor=True)
    peak = assessment.peak_column(dataset, subject.name)
    twins = (other for other in judged_alike if other.name == peak and _basis(other) == _basis(subject))
    if twin := next(twins, None):
        return replace(subject, same_as=twin.title)
    earlier = subjects[: subjects.index(subject)]
    for other in () if assessment.parts_of(dataset, subject.name) else earlier:
        if other.name == subject.name and other in alike and _keys(study, other) == _keys(study, subject):
            return replace(subject, same_as=other.title, unchanged=True)
    return subject


def _keys(study: Study, subject: Subject) -> list[str]:
    return [study.key(job) for job in subject.jobs]


def _basis(subject: Subject) -> list[tuple[str, str, bytes]]:
    return [(name, r.scale, r.sample.rows.tobytes()) for name, r in subject.results.items()]


def _responses(study: Study, report: Report) -> tuple[tuple[str, str], ...]:
    every = tuple((dataset.name, name) for dataset in study.datasets for name in dataset.responses)
    return every if report.responses is None else report.responses


def _analyses(study: Study, report: Report) -> tuple[str, ...]:
    return tuple(each.name for each in study.analyses) if report.analyses is None else report.analyses


def _titles(study: Study, responses: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    labels = {(dataset, name): study.dataset(dataset).column(name).title for dataset, name in responses}
    uses = Counter((dataset, label) for (dataset, _), label in labels.items())
    several = len({dataset for dataset, _ in responses}) > 1
    return {
        (dataset, name): label + f" [{name}]" * (uses[dataset, label] > 1) + f" in {dataset}" * several
        for (dataset, name), label in labels.items()
    }


def titled(result: Result, title: str) -> Result:
    """So that no two captions are the same."""
    sample = replace(result.sample, response=replace(result.sample.response, label=title))
    return replace(result, sample=sample, also=result.also and titled(result.also, title))


def _problem(study: Study, job: Job, title: str, several: bool) -> Notice | None:
    run, status = study.run(job), study.status(job)
    by = f" by “{job.analysis}”" * several
    if status == "current":
        return None
    if run and run.problem and status == "failed":
        text = f"{title} could not be analyzed{by}. {run.problem.text}"
        return replace(run.problem, text=text, level="warning")
    if run and run.result:
        text = f"The result for {title}{by} is out of date: {run.why_out_of_date}."
        return Notice("out-of-date", text, "Run it again before this report is signed.", "error")
    return Notice("not-run", f"{title} has not been analyzed{by} yet.", "Run the analysis.", "warning")
