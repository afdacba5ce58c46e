"""The five questions as a response's page has them: a result's views, and the window's own."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sa_desktop.blocks.document import Block, Paragraph
from sa_desktop.blocks.figures import Figure
from sa_desktop.core.results import Result
from sa_desktop.decisions.compliance import Compliance, Verdict
from sa_desktop.decisions.remembered import attempted, compliance
from sa_desktop.decisions.stand_in import StandIn
from sa_desktop.decisions.statistics import require_random
from sa_desktop.project.reports import QUESTIONS
from sa_desktop.project.study import Job, Study
from sa_desktop.report.questions import Question, View, questions
from sa_desktop.report.sources import source_views
from sa_desktop.tables.dataset import Dataset
from sa_desktop.ui.outline import Place
from sa_desktop.views import comparison
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import histogram
from sa_desktop.views.more_runs import wanted_runs

EDITOR = View("try", "Try a change", tuple)
COMPARISON = "Compare methods"
LATER = Paragraph("The answer is here once this response has been analyzed.")


class Answered(NamedTuple):
    questions: tuple[Question, ...]
    verdict: Verdict | None
    more_runs: int


def answered(
    study: Study, place: Place, result: Result | None, current: list[Job], display: Display
) -> Answered:
    """All five, whatever is known so far. `current` are the response's jobs that are up to date."""
    cases = study.response(place.name, place.response).cases
    own = (
        questions(result, display, cases, source_views(study, place.name, result, display)) if result else ()
    )
    views = {each.key: each.views for each in own}
    verdict, more_runs = None, 0
    if result and not result.provisional:
        views["what-if"] = (_trial(result), *views.get("what-if", ()))
        if len(current) > 1:
            compared = View("comparison", COMPARISON, partial(_comparison, study, current, display))
            views["trust"] = (*views["trust"][:-1], compared, views["trust"][-1])
        more_runs = wanted_runs(result)
        verdict = found.verdict if isinstance(found := compliance(result), Compliance) else None
    waiting = (
        View(
            "distribution", "Distribution", partial(_distribution, study.dataset(place.name), place.response)
        ),
    )
    every = tuple(Question(key, title, views.get(key) or waiting) for key, title in QUESTIONS.items())
    return Answered(every, verdict, more_runs)


def _trial(result: Result) -> View:
    """Or why no change can be tried."""

    def check() -> None:
        require_random(result.sample)
        StandIn.of(result)

    reason = attempted(check)
    return replace(EDITOR, key="no-trial", build=lambda: (reason,)) if reason else EDITOR


def _comparison(study: Study, jobs: list[Job], display: Display) -> tuple[Block, ...]:
    results = {job.analysis: result for job in jobs if (result := study.result(job))}
    return tuple(block for section in comparison.sections(results, display) for block in section.blocks)


def _distribution(dataset: Dataset, name: str) -> tuple[Block, ...]:
    """What there is to see before a response is analyzed."""
    response, rows = dataset.column(name), dataset.usable(name)
    if not len(rows):
        return (LATER,)
    panel = histogram(response, response.values[rows], rows=rows)
    return LATER, Figure(f"The realizations of {response.title}", (panel,))
