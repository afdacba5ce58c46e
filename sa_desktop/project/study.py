"""The study: an immutable value, so that undo and autosave only have to keep references."""

from __future__ import annotations

from dataclasses import asdict, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from sa_desktop.blocks.keys import Key, of_analysis, of_dataset
from sa_desktop.core import __version__
from sa_desktop.core.columns import Column
from sa_desktop.core.limits import MEAN, Criterion, Limit, Side
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.settings import Value, configure, setting
from sa_desktop.decisions.remembered import Case
from sa_desktop.methods import registry
from sa_desktop.project import assessment
from sa_desktop.project.assessment import Aspect, Comparison
from sa_desktop.project.figures import DataFigure, FigureStyle
from sa_desktop.project.keys import Recipe
from sa_desktop.project.reports import Report
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.scenarios import families
from sa_desktop.tables.wording import free_name

Status = Literal["not run", "current", "out of date", "failed"]
UNREADABLE = Notice(
    "unreadable-result",
    "The stored result could not be read from the project file. The rest of the project is intact.",
    "Run the analysis again.",
    "warning",
)


@record("response")
class Response:
    """What the engineer has said of one response. A `scale` overrides that of every analysis."""

    dataset: str
    name: str
    limit: float | None = None
    floor: float | None = None
    scale: ScaleChoice | None = None
    commentary: str = ""
    commented_on: dict[str, str] = field(default_factory=dict)  # the key of each analysis's result
    side: Side = "upper"
    criterion: Criterion = MEAN
    cases: tuple[Case, ...] = ()

    @property
    def requirement(self) -> Limit | None:
        return None if self.limit is None else Limit(float(self.limit), self.side, self.criterion)

    def judging(self, sample: Sample) -> Sample:
        """The sample under this limit."""
        return replace(sample, limit=self.limit, side=self.side, criterion=self.criterion)

    def with_case(self, case: Case) -> Response:
        """In the place of the case with its name, or else last."""
        return replace(self, cases=tuple({each.name: each for each in (*self.cases, case)}.values()))

    def without_case(self, name: str) -> Response:
        return replace(self, cases=tuple(case for case in self.cases if case.name != name))


@record("analysis")
class Analysis:
    """A method with its settings, run on every response but those `skipped` (data set, response)."""

    name: str = "Default analysis"
    method: str = registry.DEFAULT
    settings: dict[str, Value] = field(default_factory=dict)
    skipped: tuple[tuple[str, str], ...] = ()
    scale: ScaleChoice = setting(
        "auto", "Scale", "Auto uses the response's own units, and adds a log result if a few runs dominate."
    )
    seed: int = setting(0, "Seed", "The same seed gives the same numbers.", 0, 2**31 - 1)


class Job(NamedTuple):
    """One analysis of one response, by name. One with an `aspect` is a follow-up: see `assessment`."""

    dataset: str
    response: str
    analysis: str
    aspect: Aspect = ""
    base: str = ""  # the data set that a difference or a ratio is taken from

    @property
    def title(self) -> str:
        if self.base:
            return f"{self.response}, {self.aspect} of {self.dataset} and {self.base}"
        return self.response + " by its intermediate results" * bool(self.aspect)


@record("run")
class Run:
    """How a job ended. `key` is the hash of all that went into it."""

    dataset: str
    response: str
    analysis: str
    key: str
    result: Result | None = None
    problem: Notice | None = None
    build: dict[str, str] = field(default_factory=dict)  # the versions of the program and its libraries
    aspect: Aspect = ""
    base: str = ""

    @property
    def job(self) -> Job:
        return Job(self.dataset, self.response, self.analysis, self.aspect, self.base)

    @property
    def unreadable(self) -> bool:
        return self.problem is not None and self.problem.code == UNREADABLE.code

    @property
    def why_out_of_date(self) -> str:
        """The key cannot tell which of its parts has changed."""
        version = self.build.get("SA Desktop", __version__)
        if version == __version__:
            return "its data or settings have changed since it was run"
        return f"it was run by version {version}, and the method, data or settings have changed since"

    @property
    def interrupted(self) -> bool:
        """Whether it failed for a cause other than its data and settings, so that another try may succeed."""
        return self.problem is not None and self.problem.code in ("worker-ended", "out-of-memory", "fault")


Item = Dataset | Analysis | Report
_SHELVES = {Dataset: "datasets", Analysis: "analyses", Report: "reports"}


@record("study")
class Study:
    datasets: tuple[Dataset, ...] = ()
    analyses: tuple[Analysis, ...] = ()
    reports: tuple[Report, ...] = ()
    responses: tuple[Response, ...] = ()
    runs: tuple[Run, ...] = ()
    base: str = ""  # the data set that the others are compared with; the first, unless one is named
    explained: dict[str, bool] = field(default_factory=dict)  # the user's word on analyzing a difference
    figure_styles: tuple[FigureStyle, ...] = ()
    data_figures: tuple[DataFigure, ...] = ()  # printed by every report of their data set

    def dataset(self, name: str) -> Dataset:
        return {item.name: item for item in self.datasets}[name]

    def analysis(self, name: str) -> Analysis:
        return {item.name: item for item in self.analyses}[name]

    def report(self, name: str) -> Report:
        return {item.name: item for item in self.reports}[name]

    def response(self, dataset: str, name: str) -> Response:
        known = (item for item in self.responses if (item.dataset, item.name) == (dataset, name))
        return next(known, Response(dataset, name))

    @cached_property
    def jobs(self) -> tuple[Job, ...]:
        return tuple(
            Job(dataset.name, response, analysis.name)
            for dataset in self.datasets
            for response in dataset.responses
            for analysis in self.analyses
            if (dataset.name, response) not in analysis.skipped
        )

    @cached_property
    def comparisons(self) -> tuple[Comparison, ...]:
        chosen = (report.revision for report in self.reports if report.revision)
        return assessment.comparisons(self.datasets, self.base, chosen)

    @cached_property
    def follow_ups(self) -> tuple[Job, ...]:
        """Of differences, ratios and intermediate results, each by the first analysis of its response."""
        first = {job[:2]: job.analysis for job in reversed(self.jobs)}
        wanted = assessment.follow_ups(self.datasets, self.comparisons, self.explained)
        return tuple(
            Job(dataset, response, first[dataset, response], aspect, base)
            for dataset, response, aspect, base in wanted
            if (dataset, response) in first and (base or dataset, response) in first
        )

    @property
    def all_jobs(self) -> tuple[Job, ...]:
        return self.jobs + self.follow_ups

    @property
    def pending(self) -> tuple[Job, ...]:
        """The jobs that running would bring up to date."""
        retried = {run.job for run in self.runs if run.interrupted}
        return tuple(j for j in self.all_jobs if j in retried or self.status(j) in ("not run", "out of date"))

    def run(self, job: Job) -> Run | None:
        return self._runs.get(job)

    def result(self, job: Job) -> Result | None:
        """The job's last result, current or not, under today's labels, units and limit."""
        if job not in self._results and (run := self.run(job)) and run.result:
            response = None if job.base else self.response(job.dataset, job.response)
            self._results[job] = _as_of_today(run.result, self.dataset(job.dataset), response)
        return self._results.get(job)

    def status(self, job: Job) -> Status:
        if (run := self.run(job)) is None or run.unreadable:
            return "not run"
        if run.key != self.key(job):
            return "out of date"
        return "current" if run.result else "failed"

    def scale(self, job: Job) -> ScaleChoice:
        if job.base:
            return "log" if job.aspect == "ratio" else "raw"
        return self.response(job.dataset, job.response).scale or self.analysis(job.analysis).scale

    def recipe(self, job: Job) -> Recipe:
        analysis, response = self.analysis(job.analysis), self.response(job.dataset, job.response)
        method = registry.method(analysis.method)
        base = self.dataset(job.base) if job.base else None
        return Recipe(
            assessment.digest(self.dataset(job.dataset), job.response, job.aspect, base),
            analysis.method,
            method.version,
            asdict(configure(method.settings, analysis.settings)),
            self.scale(job),
            response.floor,
            response.limit,
            analysis.seed,
            response.side,
        )

    def key(self, job: Job) -> str:
        return self.recipe(job).key()

    def scope(self, dataset: str, response: str, analysis: str = "") -> Key:
        """How the keys of a response's figures begin. Only a method's second analysis needs its name."""
        first = {each.method: each.name for each in reversed(self.analyses)}
        named = [of_analysis(analysis)] if analysis and analysis not in first.values() else []
        return of_dataset(dataset), response, *named

    def figure_style(self, key: Key) -> FigureStyle:
        return next((style for style in self.figure_styles if style.key == key), FigureStyle(key))

    def with_figure_style(self, style: FigureStyle) -> Study:
        others = tuple(old for old in self.figure_styles if old.key != style.key)
        return replace(
            self, figure_styles=(*others, style) if style.caption or style.axes.choices else others
        )

    def commentary_is_stale(self, dataset: str, name: str) -> bool:
        """Whether a result or the limit has changed since the commentary was written or confirmed."""
        response, keys = self.response(dataset, name), self._result_keys(dataset, name)
        changed = any(keys.get(analysis, key) != key for analysis, key in response.commented_on.items())
        return bool(response.commentary) and changed

    def add(self, item: Item) -> Study:
        """Appends the item, numbering its name if that is taken. Adding one again duplicates it."""
        shelf = self._shelf(item)
        name = free_name(item.name, {other.name for other in shelf}, "{} {}")
        if isinstance(item, Dataset) and item in shelf:  # a duplicate is made to be treated differently
            item = replace(item, assessment="", scenario="")
        return self._shelved(item, (*shelf, replace(item, name=name)))

    def update(self, item: Item) -> Study:
        """Puts the item in the place of the one with its name. A data set's scenarios follow its changes."""
        if isinstance(item, Dataset):
            return replace(self, datasets=families.updated(self.datasets, item))
        return self._shelved(item, tuple(item if old.name == item.name else old for old in self._shelf(item)))

    def rename(self, item: Item, name: str) -> Study:
        name = name.strip()
        if not name or any(other.name == name != item.name for other in self._shelf(item)):
            raise Refusal(
                "bad-name", f"The name “{name}” is {'taken' if name else 'empty'}.", "Choose another."
            )
        renamed = tuple(
            replace(old, name=name) if old.name == item.name else old for old in self._shelf(item)
        )
        return self._shelved(item, renamed)._redirected(item, name)

    def remove(self, item: Item) -> Study:
        """Takes the item away, and with it the results that depend on it."""
        kept = tuple(old for old in self._shelf(item) if old.name != item.name)
        return self._shelved(item, kept)._redirected(item, None)

    def with_response(self, response: Response) -> Study:
        """It holds for its namesakes in the other scenarios too, but for the commentary."""
        new = {response.dataset: response}
        for own in (each for each in self.datasets if each.name == response.dataset):
            for other in families.sharing(self.datasets, own, response.name):
                old = self.response(other.name, response.name)
                new[other.name] = replace(
                    response, dataset=other.name, commentary=old.commentary, commented_on=old.commented_on
                )
        others = (old for old in self.responses if old.name != response.name or old.dataset not in new)
        return replace(self, responses=(*others, *new.values()))

    def with_commentary(self, dataset: str, name: str, text: str) -> Study:
        """Keeps the text as written about the results as they stand."""
        keys = self._result_keys(dataset, name)
        return self.with_response(replace(self.response(dataset, name), commentary=text, commented_on=keys))

    def with_run(self, run: Run) -> Study:
        """Drops a run whose job has been removed, and an interrupted one that would replace a result.

        Commentary that was written before the job's first run counts as written about that run.
        """
        earlier = self.run(run.job)
        if run.job not in self.all_jobs or (run.interrupted and earlier and earlier.result):
            return self
        study = replace(self, runs=tuple({**self._runs, run.job: run}.values()))
        response = self.response(run.dataset, run.response)
        if run.aspect or not response.commentary or run.analysis in response.commented_on:
            return study
        keys = response.commented_on | {run.analysis: run.key}
        return study.with_response(replace(response, commented_on=keys))

    @cached_property
    def _runs(self) -> dict[Job, Run]:
        return {run.job: run for run in self.runs}

    @cached_property
    def _results(self) -> dict[Job, Result]:
        return {}

    def _result_keys(self, dataset: str, name: str) -> dict[str, str]:
        """By analysis. The limit stands under the empty name, which no analysis can have."""
        keys = {run.analysis: run.key for run in self.runs if run.job == Job(dataset, name, run.analysis)}
        return keys | {"": str(self.response(dataset, name).requirement)}

    def _shelf(self, item: Item) -> tuple[Item, ...]:
        return getattr(self, _SHELVES[type(item)])

    def _shelved(self, like: Item, items: tuple[Item, ...]) -> Study:
        return replace(self, **{_SHELVES[type(like)]: items})  # type: ignore[arg-type]

    def _redirected(self, item: Item, name: str | None) -> Study:
        """Points whatever refers to the item at its new name, or drops it where there is none."""

        def new(old: str, kind: type) -> str | None:
            return name if isinstance(item, kind) and old == item.name else old

        def responses(pairs: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
            return tuple((dataset, response) for old, response in pairs if (dataset := new(old, Dataset)))

        mark = of_dataset if isinstance(item, Dataset) else of_analysis
        was, now = ("", "") if isinstance(item, Report) else (mark(item.name), mark(name or ""))

        def report(old: Report) -> Report:
            compared = tuple(filter(None, (new(dataset, Dataset) for dataset in old.revision or ())))
            return replace(
                old,
                responses=old.responses and responses(old.responses),
                analyses=old.analyses and tuple(filter(None, (new(each, Analysis) for each in old.analyses))),
                revision=(compared[0], compared[1]) if len(compared) == 2 else None,
                own_chapters=tuple(c.redirected(was, now) if name else c for c in old.own_chapters),
            )

        return replace(
            self,
            reports=tuple(map(report, self.reports)),
            figure_styles=tuple(
                replace(style, key=tuple(now if part == was else part for part in style.key))
                for style in self.figure_styles
                if name or was not in style.key
            ),
            data_figures=tuple(
                replace(each, dataset=dataset)
                for each in self.data_figures
                if (dataset := new(each.dataset, Dataset))
            ),
            base=new(self.base, Dataset) or "",
            runs=tuple(
                replace(run, dataset=dataset, analysis=analysis, base=base)
                for run in self.runs
                if (dataset := new(run.dataset, Dataset)) and (analysis := new(run.analysis, Analysis))
                if (base := new(run.base, Dataset)) is not None
            ),
            responses=tuple(
                replace(
                    response,
                    dataset=dataset,
                    commented_on={
                        new(old, Analysis) or old: key for old, key in response.commented_on.items()
                    },
                )
                for response in self.responses
                if (dataset := new(response.dataset, Dataset))
            ),
            analyses=tuple(replace(each, skipped=responses(each.skipped)) for each in self.analyses),
        )


def _as_of_today(result: Result, dataset: Dataset, response: Response | None) -> Result:
    """A difference or a ratio has no `response`, and keeps its own name and limit."""
    today = {column.name: column for column in dataset.all_columns}

    def labelled(column: Column) -> Column:
        return column.described_like(today.get(column.name, column))

    old = result.sample
    sample = replace(old, inputs=tuple(map(labelled, old.inputs)), aleatory=dataset.aleatory)
    if response:
        sample = replace(response.judging(sample), response=labelled(old.response))
    also, outer = (each and _as_of_today(each, dataset, response) for each in (result.also, result.outer))
    return replace(result, sample=sample, also=also, outer=outer)
