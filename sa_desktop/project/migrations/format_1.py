"""From format 1, in which a record was stored under its class's name and a key hashed a `repr`."""

import hashlib
from typing import Any

from sa_desktop.project.keys import Recipe
from sa_desktop.project.migrations.migration import Migration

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


def detach_results(nodes: list[Any]) -> dict[int, int]:
    """Takes each result off its run, so that it is read apart. Gives the node of each, by run."""
    runs = [nodes[number][1] for (number,) in nodes[nodes[-1][1]["runs"][0]][1]]
    results = {position: run.pop("result") for position, run in enumerate(runs)}
    return {position: reference[0] for position, reference in results.items() if reference}


def _key(recipe: Recipe) -> str:
    method = recipe.method, recipe.version, recipe.settings
    parts = recipe.data, method, (recipe.scale, recipe.floor, recipe.limit, recipe.seed)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


MIGRATION = Migration(tags=_TAGS, key=_key)
