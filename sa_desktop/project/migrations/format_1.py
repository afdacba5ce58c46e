"""From format 1, in which a record was stored under its class's name and a key hashed a `repr`."""

import hashlib
import re
from typing import Any

from sa_desktop.core.scales import usual_floor
from sa_desktop.project.keys import Recipe
from sa_desktop.project.migrations.migration import Fields, Migration
from sa_desktop.project.reports import with_answers
from sa_desktop.project.study import Run, Study

_TAGS = {
    "Analysis": "analysis",
    "Aside": "set-aside-row",
    "Assumption": "assumption",
    "ChaosTerms": "chaos-terms",
    "Coefficients": "coefficients",
    "Column": "column",
    "Conditionals": "conditionals",
    "Curve": "curve",
    "Dataset": "dataset",
    "Derived": "derived-column",
    "DistributionFit": "distribution-fit",
    "Explanation": "emulator-summary",
    "Faults": "cell-faults",
    "Filter": "filter",
    "Findings": "findings",
    "History": "history",
    "Interactions": "second-order-indices",
    "Member": "blend-member",
    "Notice": "notice",
    "Pair": "pair-index",
    "Ranking": "ranking",
    "RegressionFit": "regression-fit",
    "Report": "report",
    "Request": "import-request",
    "Response": "response",
    "Result": "result",
    "Run": "run",
    "Sample": "sample",
    "Scale": "scale",
    "ShrinkagePath": "shrinkage-path",
    "Source": "source",
    "Spectra": "spectra",
    "Stability": "stability",
    "StepwiseFit": "stepwise-fit",
    "Study": "study",
    "Surface": "surface",
    "Survey": "design-run",
    "Timeline": "timeline",
    "Tornado": "tornado",
}
_REASONS = {  # the sentences that stood for codes; a group is the subject
    "has no name": "unnamed",
    "is empty": "empty",
    "is empty in most rows": "sparse",
    "gives every realization the same weight": "equal-weights",
    "is named so, and sums to .*": "weights",
    "is named so": "replicate",
    "is the simulator's bookkeeping": "bookkeeping",
    "holds .* different texts": "free-text",
    "only numbers the realizations": "row-numbers",
    "is not named as an input": "not-named-input",
    "is named like a result": "result-name",
    "is nearly a function of (.*)": "function",
    "is in the table of results": "results-table",
    "is in the table of results, but .*": "idle-result",
    "is another result": "other-result",
    "is a part of the response “(.*)”": "part-of",
    "left out by the user": "by-user",
    "fewer cells than the other rows of (.*)": "short-row",
    "marked in “(.*)”": "marked-failed",
    "zero in every column": "all-zero",
    "a copy of an earlier row": "copied-row",
}


def detach_results(nodes: list[Any]) -> dict[int, int]:
    """Takes each result off its run, so that it is read apart. Gives the node of each, by run."""
    runs = [nodes[number][1] for (number,) in nodes[nodes[-1][1]["runs"][0]][1]]
    results = {position: run.pop("result") for position, run in enumerate(runs)}
    return {position: reference[0] for position, reference in results.items() if reference}


def _key(recipe: Recipe) -> str:
    method = recipe.method, recipe.version, recipe.settings
    parts = recipe.data, method, (recipe.scale, recipe.floor, recipe.limit, recipe.seed)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _assumption(old: Fields) -> Fields:
    code = old["name"].lower().replace(" ", "-")
    return {"code": code} | {key: old[key] for key in ("statistic", "p", "met")}


def _dataset(old: Fields) -> Fields:
    return old | {
        "excluded": {_reason(sentence): rows for sentence, rows in old["excluded"].items()},
        "reasons": {name: _reason(sentence) for name, sentence in old["reasons"].items()},
    }


def _report(old: Fields) -> Fields:
    """A report that had the statistics or the highest realizations gains the answers that go with them."""
    return old | {"parts": with_answers(old["parts"])}


def _reason(sentence: str) -> str:
    for pattern, code in _REASONS.items():
        if match := re.fullmatch(pattern, sentence, re.DOTALL):
            return ":".join([code, *match.groups()])
    return f"text:{sentence}"


def _outdated(study: Study, run: Run) -> bool:
    """Whether the result had an automatic log floor that is now lower."""
    if run.result is None:
        return False
    samples = [result.sample for result in (run.result, run.result.also) if result]
    automatic = study.response(run.dataset, run.response).floor is None
    floors = [
        (each.scale.level, usual_floor(each.raw, each.weights))
        for each in samples
        if each.scale.name == "log"
    ]
    return automatic and any(today < stored * (1 - 1e-9) for stored, today in floors)


MIGRATION = Migration(
    tags=_TAGS,
    records={"assumption": _assumption, "dataset": _dataset, "report": _report},
    key=_key,
    outdated=_outdated,
)
