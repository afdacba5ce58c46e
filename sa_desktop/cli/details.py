"""What a method finds beside its ranking, under the keys that the JSON gives it."""

from itertools import combinations
from typing import Any

from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Explanation, Member
from sa_desktop.estimators.details import Interactions, RegressionFit, StepwiseFit, Survey


def details(result: Result) -> dict[str, Any]:
    match fit := result.findings.detail:
        case Explanation():
            return {
                "emulators": _emulators(fit.members),
                "noise_floor": fit.noise_floor,
                "pairs": [{"names": pair.names, "index": pair.index} for pair in fit.pairs],
                "curves": [
                    {
                        "name": curve.input,
                        "levels": result.sample.column(curve.input).levels,
                        **{key: getattr(curve, key) for key in ("x", "y", "low", "high", "strongest")},
                    }
                    for curve in fit.curves
                ],
            }
        case RegressionFit():
            figures = {key: getattr(fit, key) for key in ("r2", "adjusted_r2", "f", "p", "residual_sd")}
            return {"fit": {"intercept": fit.coefficients.values[0], **figures, "freedom": fit.freedom}}
        case StepwiseFit():
            steps = zip(fit.inputs, fit.moves > 0, fit.p, fit.r2, strict=True)
            return {"steps": [dict(zip(("name", "entered", "p", "r2"), step, strict=True)) for step in steps]}
        case Survey():
            emulated = {"emulators": _emulators(fit.members), "noise_floor": fit.noise_floor}
            pairs = {"pairs": _pairs(fit.particulars)} if isinstance(fit.particulars, Interactions) else {}
            return (emulated if fit.members else {}) | pairs
    return {}


def _emulators(members: tuple[Member, ...]) -> list[dict[str, Any]]:
    return [{"name": member.title, "r2": member.r2, "weight": member.weight} for member in members]


def _pairs(found: Interactions) -> list[dict[str, Any]]:
    return [
        {"names": (first, second), "index": found.indices[i, j], "classic": found.classic[i, j]}
        for (i, first), (j, second) in combinations(enumerate(found.names), 2)
    ]
