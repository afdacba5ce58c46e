"""A result's answers under its sample's limit, each computed once and then kept with the result.

An answer is filed under all that it depends on, so one for another limit or case is never found.
Where an answer is refused, the reason takes its place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.records import record
from sa_desktop.core.results import Result
from sa_desktop.decisions import compliance as judging
from sa_desktop.decisions import information as measuring
from sa_desktop.decisions import rules as ruling
from sa_desktop.decisions import shapley
from sa_desktop.decisions import what_if as varying

T = TypeVar("T")

EXTREME_RUNS = 10


@record("what-if-case")
class Case:
    """A named set of changes, by input, each as `changes` reads it. One with no name is a draft."""

    name: str
    changes: dict[str, str]


def named(cases: Iterable[Case]) -> list[Case]:
    return [case for case in cases if case.name]


def compliance(result: Result) -> judging.Compliance | Notice:
    if (limit := result.sample.requirement) is None:
        return Notice("no-limit", "This response has no limit.", "Give it one to see whether it complies.")
    return _kept(result, f"compliance {limit}", lambda: judging.compliance(result, limit))


def information(result: Result) -> measuring.Information | Notice:
    limit = result.sample.requirement
    chance = [name for name in result.sample.aleatory if name in result.sample.names]
    question = f"information {limit} {chance}"
    return _kept(result, question, lambda: measuring.value_of_information(result, limit, chance))


def rules(result: Result) -> ruling.Rules | Notice:
    """Where nearly all the runs are on one side of the limit, the extreme tenth stands in."""
    sample = result.sample

    def find() -> ruling.Rules:
        try:
            return ruling.rules(result, sample.requirement, sample.side)
        except Refusal as refusal:
            if refusal.notice.code != "one-sided" or sample.limit is None:
                raise
        return ruling.rules(result, None, sample.side)

    return _kept(result, f"rules {sample.side} {sample.limit}", find)


def extremes(result: Result) -> tuple[shapley.Causes, ...] | Notice:
    side = result.sample.side
    return _kept(result, f"extremes {side}", lambda: shapley.extremes(result, side, EXTREME_RUNS))


def causes(result: Result, row: int) -> shapley.Causes | Notice:
    """Of the realization at this position among those in use."""
    return _kept(result, f"causes {row}", lambda: shapley.explain(result, row))


def what_if(result: Result, changes: Mapping[str, str]) -> varying.WhatIf | Notice:
    limit = result.sample.requirement
    question = f"what if {sorted(changes.items())} {limit}"
    return _kept(result, question, lambda: varying.what_if(result, changes, limit))


def answer_all(result: Result, cases: Iterable[Case] = (), progress: Progress = SILENT) -> None:
    """Computes all that an appendix prints."""
    questions: list[Callable[[], object]] = [lambda: information(result), lambda: rules(result)]
    questions.append(lambda: isinstance(found := extremes(result), tuple) and causes(result, found[0].row))
    for ask in progress.each(questions, "Answering the questions that follow"):
        ask()
    for case in named(cases):
        what_if(result, case.changes)


def attempted(find: Callable[[], T]) -> T | Notice:
    """The answer, or why there is none: that is a remark, not an error."""
    try:
        return find()
    except Refusal as refusal:
        return Notice(refusal.notice.code, refusal.notice.text, refusal.notice.remedy)


def _kept(result: Result, question: str, find: Callable[[], T]) -> T | Notice:
    """A reason is also filed under the response's title, which it may quote."""
    refused, known = f"{question} of {result.sample.response.title}", result.answers.known
    found: T | Notice | None = known.get(question, known.get(refused))
    if found is None:
        found = attempted(find)
        result.answers.keep(refused if isinstance(found, Notice) else question, found)
    return found
