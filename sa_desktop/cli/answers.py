"""The answers that follow a ranking, under the keys of the JSON and as lines for a terminal."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import remembered
from sa_desktop.decisions.compliance import Compliance
from sa_desktop.decisions.information import Worth
from sa_desktop.decisions.more_runs import runs_to_separate
from sa_desktop.decisions.remembered import Case, attempted
from sa_desktop.decisions.rules import Condition, Rule
from sa_desktop.decisions.shapley import Causes
from sa_desktop.decisions.statistics import statistics
from sa_desktop.decisions.what_if import WhatIf
from sa_desktop.views.compliance import VERDICTS, verdict_sentence
from sa_desktop.views.measuring import advice
from sa_desktop.views.what_if import case_sentence

T = TypeVar("T")


def as_json(result: Result, cases: Sequence[Case]) -> dict[str, Any]:
    """An answer that is refused is null, and has its reason under "unanswered"."""
    sample, entry, reasons = result.sample, dict[str, Any](), dict[str, str]()

    def add(key: str, found: T | Notice, plain: Callable[[T], Any]) -> None:
        entry[key] = None if isinstance(found, Notice) else plain(found)
        if isinstance(found, Notice):
            reasons[key] = str(found)

    add(
        "statistics",
        attempted(lambda: statistics(result, sample.requirement)),
        lambda found: {name: asdict(estimate) for name, estimate in found.items()},
    )
    add("compliance", remembered.compliance(result), _compliance)
    entry["what_if"] = [_case(c, remembered.what_if(result, c.changes)) for c in remembered.named(cases)]
    add("value_of_information", worth := remembered.information(result), lambda f: [*map(_worth, f.entries)])
    entry["measure_together"] = None if isinstance(worth, Notice) else [*map(_worth, worth.together)]
    add(
        "rules",
        remembered.rules(result),
        lambda found: [_rule(sample, each) | {"limit": found.limit.value} for each in found.rules],
    )
    add("extremes", remembered.extremes(result), lambda runs: [_causes(sample, run) for run in runs])
    add("more_runs", attempted(lambda: runs_to_separate(result)), lambda pairs: [*map(asdict, pairs)])
    return entry | {"unanswered": reasons}


def as_lines(result: Result, cases: Sequence[Case]) -> list[str]:
    verdict = verdict_sentence(result) if result.sample.limit is not None else ""
    tried = (f"{case.name}: {case_sentence(result, case)}" for case in remembered.named(cases))
    return [line for line in (verdict, advice(result), *tried) if line]


def _compliance(found: Compliance) -> dict[str, Any]:
    return {
        "criterion": str(found.limit.criterion),
        "side": found.limit.side,
        "limit": found.limit.value,
        **asdict(found.estimate),
        "bound": found.bound,
        "margin": found.margin,
        "verdict": VERDICTS[found.verdict],
        "time": found.time,
        "replicates": found.replicates,
        "more_runs": found.more_runs,
    }


def _case(case: Case, found: WhatIf | Notice) -> dict[str, Any]:
    entry = {"name": case.name, "changes": case.changes}
    if isinstance(found, Notice):
        return entry | {"error": str(found)}
    before, after = found.before, found.after
    pairs = {name: (before.statistics[name], new) for name, new in after.statistics.items()}
    if before.criterion and after.criterion:
        pairs["criterion"] = before.criterion, after.criterion
    figures = {
        name: {"before": old.value, "after": new.value, "low": new.low, "high": new.high}
        for name, (old, new) in pairs.items()
    }
    verdict = after.verdict and VERDICTS[after.verdict]
    return entry | {"basis": found.basis, "outside": found.outside, "statistics": figures, "verdict": verdict}


def _worth(worth: Worth) -> dict[str, Any]:
    named = {"name": worth.names[0]} if len(worth.names) == 1 else {"names": worth.names}
    return named | worth.figures() | ({"members": [*map(_worth, worth.members)]} if worth.members else {})


def _rule(sample: Sample, rule: Rule) -> dict[str, Any]:
    def condition(each: Condition) -> dict[str, Any]:
        if not each.among:
            return {"name": each.input, "above": each.above, "up_to": each.up_to}
        levels = sample.column(each.input).levels
        return {"name": each.input, "among": [levels[int(v)] if levels else v for v in each.among]}

    return rule.figures(sample) | {"conditions": [*map(condition, rule.conditions)]}


def _causes(sample: Sample, run: Causes) -> dict[str, Any]:
    return {
        "id": sample.id(run.row),
        "value": run.response,
        "effects": dict(zip(run.names, run.effects.tolist(), strict=True)),
        "unexplained": run.unexplained,
    }
