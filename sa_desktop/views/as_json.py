"""What the methods that use an emulator find beside their rankings, under the keys of the JSON."""

from typing import Any

from sa_desktop.core.results import Result
from sa_desktop.emulators.explanation import Explanation
from sa_desktop.estimators.chosen_points import DesignRun


def emulated(result: Result) -> dict[str, Any]:
    fit: Explanation = result.findings.detail
    return _emulators(fit) | {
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


def chosen_points(result: Result) -> dict[str, Any]:
    run: DesignRun = result.findings.detail
    return _emulators(run) if run.members else {}


def _emulators(fit: Explanation | DesignRun) -> dict[str, Any]:
    members = [{"name": member.title, "r2": member.r2, "weight": member.weight} for member in fit.members]
    return {"emulators": members, "noise_floor": fit.noise_floor}
