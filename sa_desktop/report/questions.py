"""A result's views, grouped by the five questions that a user asks. Each is built only when wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sa_desktop.blocks.document import Block, Bullets, Paragraph, Section, within
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.remembered import Case, named
from sa_desktop.methods import registry
from sa_desktop.project.reports import QUESTIONS
from sa_desktop.views import stability
from sa_desktop.views.causes import extremes_table
from sa_desktop.views.compliance import verdict_blocks
from sa_desktop.views.definitions import SCALES, settings_table
from sa_desktop.views.display import Display
from sa_desktop.views.histories import history_figure
from sa_desktop.views.limits import EXTREME
from sa_desktop.views.measuring import measuring_blocks
from sa_desktop.views.more_runs import more_runs_blocks
from sa_desktop.views.parallel import parallel_figure
from sa_desktop.views.ranking import leading_inputs
from sa_desktop.views.responses import distribution_blocks
from sa_desktop.views.rules import rule_blocks
from sa_desktop.views.scatter import scatter_figure
from sa_desktop.views.sentences import brief, particulars
from sa_desktop.views.timeline import timeline_blocks
from sa_desktop.views.what_if import case_blocks

MOST_SCATTERED, MOST_TABULATED, MOST_PARALLEL = 3, 4, 6
FIT = "Emulators"  # the one of a method's own sections that is about trust


@dataclass(frozen=True)
class View:
    key: str
    title: str
    build: Callable[[], tuple[Block, ...]]  # slow where an answer has to be computed again


@dataclass(frozen=True)
class Question:
    key: str
    title: str
    views: tuple[View, ...]


def questions(
    result: Result, display: Display, cases: Sequence[Case] = (), sources: Iterable[View] = ()
) -> tuple[Question, ...]:
    """A view that does not apply is absent. A provisional result has only its ranking."""
    first, *own = own_sections(result, display)
    if result.provisional:
        return (Question("drivers", QUESTIONS["drivers"], (_ready(first, "ranking"),)),)
    sample, also, timeline = result.sample, result.also, result.timeline
    names = leading_inputs(result, MOST_PARALLEL, display.threshold)
    checks = [each for each in own if each.title == FIT]
    drivers = [View("ranking", first.title, lambda: _explained(first, result, result.notices, display))]
    drivers += [_ready(each, each.title.lower()) for each in own if each.title != FIT]
    if also:
        drivers.append(
            View("second-scale", f"{also.scale.capitalize()} scale", lambda: _second(also, display))
        )
    if timeline:
        drivers.append(View("time", "Time", lambda: timeline_blocks(result, timeline, display)))
    runs = [
        View("rules", "Rules", lambda: rule_blocks(result)),
        View(
            "extremes",
            f"{EXTREME[sample.side].capitalize()} runs",
            lambda: (extremes_table(result, names[:MOST_TABULATED]),),
        ),
    ]
    if names:
        runs.append(View("parallel", "All runs", lambda: _realizations(sample, names)))
    views = {
        "comply": [
            View("verdict", "Verdict", lambda: (*verdict_blocks(result), *distribution_blocks(sample)))
        ],
        "drivers": [*drivers, *sources],
        "what-if": [
            *[View("cases", "Cases", lambda: case_blocks(result, cases))] * bool(named(cases)),
            View("measure", "What to measure", lambda: measuring_blocks(result)),
        ],
        "runs": runs,
        "trust": [
            *[View("enough", "Enough runs?", lambda: _enough(result, display))]
            * (stability.judged(result) or bool(more_runs_blocks(result))),
            *(_ready(each, "fit") for each in checks),
            View("method", "Method", lambda: _method(result)),
        ],
    }
    return tuple(Question(key, title, tuple(views[key])) for key, title in QUESTIONS.items())


def own_sections(result: Result, display: Display) -> tuple[Section, ...]:
    sections = registry.method(result.method).sections(result, display)
    return tuple(replace(s, blocks=within(s.blocks, result.method, result.scale)) for s in sections)


def _ready(section: Section, key: str) -> View:
    return View(key, section.title, lambda: section.blocks)


def _explained(
    first: Section, result: Result, notices: tuple[Notice, ...], display: Display
) -> tuple[Block, ...]:
    """A first tab, with few enough words above its figure to leave that in sight."""
    grave = [notice for notice in notices if notice.level != "info"]
    slight = [notice for notice in notices if notice.level == "info"]
    more = particulars(result, display)
    return (*grave, Paragraph(brief(result, display)), *first.blocks[:1], *more, *first.blocks[1:], *slight)


def _second(also: Result, display: Display) -> tuple[Block, ...]:
    first, *others = own_sections(also, display)
    return (*_explained(first, also, also.findings.notices, display), *others)


def _realizations(sample: Sample, names: Sequence[str]) -> tuple[Block, ...]:
    """Side by side, so that a selection in one shows in the others."""
    history = (
        [history_figure(sample.history, sample.rows, sample.weights, limit=sample.limit)]
        if sample.history
        else []
    )
    return (parallel_figure(sample, names), scatter_figure(sample, names[:MOST_SCATTERED]), *history)


def _enough(result: Result, display: Display) -> tuple[Block, ...]:
    return (
        *more_runs_blocks(result),
        *(stability.result_blocks(result, display) if stability.judged(result) else ()),
    )


def _method(result: Result) -> tuple[Block, ...]:
    method = registry.method(result.method)
    return (
        Paragraph(method.summary, f"{method.title}."),
        *method.definition(result),
        Paragraph(SCALES[result.scale], f"{str(result.sample.scale).capitalize()}."),
        settings_table("Settings", method.settings, result.settings, result.seed),
        *([Section("References", (Bullets(method.references),))] if method.references else []),
    )
