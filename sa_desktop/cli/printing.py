"""Results as JSON for scripts, and as text for a terminal."""

import math
from typing import Any

import numpy as np

from sa_desktop.blocks.tables import formatted
from sa_desktop.cli import answers, assessment
from sa_desktop.core.results import Ranking, Result, Timeline
from sa_desktop.methods import registry
from sa_desktop.project.study import Study
from sa_desktop.tables.dataset.sampling import import_notices
from sa_desktop.views.glossary import statistic

MOST_PRINTED = 20
PRINTED_BESIDE = ("si_low", "si_high", "first", "total", "prcc", "pcc", "p", "sigma")


def as_json(study: Study) -> dict[str, Any]:
    """A job that failed has its reason under "error" and "notices", and no inputs."""
    results = []
    for job in study.jobs:
        if result := study.result(job):
            entry = _result(result) | answers.as_json(result, study.response(*job[:2]).cases)
            entry |= assessment.sources_of(study, job, result, _result)
        else:
            run = study.run(job)
            reason = str(run and run.problem)
            entry = {"response": job.response, "method": study.analysis(job.analysis).method}
            entry |= {"scale": study.scale(job), "rows_used": 0, "r2": None}
            entry |= {"error": reason, "notices": [reason], "inputs": []}
        imported = map(str, import_notices(study.dataset(job.dataset)))
        entry["notices"] = list(dict.fromkeys([*entry["notices"], *imported]))
        scenario = job.dataset if study.dataset(job.dataset).scenario else None
        results.append(entry | {"dataset": job.dataset, "scenario": scenario, "analysis": job.analysis})
    return _plain({"results": results, "comparisons": assessment.comparisons(study, _result)})


def as_text(study: Study) -> str:
    texts = []
    for job in study.jobs:
        if result := study.result(job):
            lines = answers.as_lines(result, study.response(*job[:2]).cases)
            where = f" in {job.dataset}" * (len(study.datasets) > 1)
            texts.append("\n  ".join([_text(result, where), *lines]))
            texts += [_text(result.also, where)] if result.also else []
    return "\n\n".join([*texts, *assessment.as_text(study)])


def _result(result: Result) -> dict[str, Any]:
    sample = result.sample
    entry = {
        "response": sample.response.name,
        "method": result.method,
        "scale": result.scale,
        **({"floor": sample.scale.level} if result.scale == "log" else {}),
        **({"limit": sample.limit} if sample.limit is not None else {}),
        "rows_used": result.rows_used,
        "r2": result.r2,
        "source": result.findings.source,
        "seed": result.seed,
        "settings": result.settings,
        "notices": [str(notice) for notice in result.notices],
        "inputs": _entries(result.ranking, {column.name: column.unit for column in sample.inputs}),
    }
    entry |= registry.method(result.method).json(result)
    if result.timeline:
        entry["over_time"] = _over_time(result.timeline)
    if result.also:
        entry["also"] = _result(result.also)
    return entry


def _entries(ranking: Ranking, units: dict[str, str]) -> list[dict[str, Any]]:
    columns = {key: column.tolist() for key, column in ranking.values.items()}
    return [
        {
            "name": name,
            **({"unit": units[name]} if units.get(name) else {}),
            **{key: column[row] for key, column in columns.items()},
            **({"members": _entries(ranking.members[name], units)} if name in ranking.members else {}),
        }
        for row, name in enumerate(ranking.names)
    ]


def _over_time(timeline: Timeline) -> list[dict[str, Any]]:
    return [
        {
            "time": time,
            "r2": timeline.r2[step],
            "inputs": [
                {"name": name, **{key: v[step, j] for key, v in timeline.values.items()}}
                for j, name in enumerate(timeline.names)
            ],
        }
        for step, time in enumerate(timeline.times.tolist())
    ]


def _plain(value: Any) -> Any:
    """In the types that JSON has: it has no arrays, NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(result: Result, where: str) -> str:
    ranking, sample = result.ranking, result.sample
    fit = "" if result.r2 is None else f", R² {result.r2:.3f}"
    how = f"{result.method}, {sample.scale}, {result.rows_used:,} realizations{fit}"
    lines = [f"{sample.response.name}{where}: {how}"]
    keys = [key for key in dict.fromkeys((ranking.by, *PRINTED_BESIDE)) if key in ranking.values]
    if names := ranking.significant[:MOST_PRINTED]:
        rows = [["Input", *(statistic(key).heading for key in keys)]]
        rows += [
            [name, *(formatted(ranking[name][key], statistic(key).format) for key in keys)] for name in names
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for name, *cells in rows:
            lines.append("  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
    if more := len(ranking.significant) - len(names):
        lines.append(f"  Also significant: {more} more, which --json lists.")
    if rest := len(ranking.names) - len(ranking.significant):
        lines.append(f"  Not distinguishable from zero: {rest} of {len(ranking.names)}.")
    return "\n".join([*lines, *(f"  Note: {notice}" for notice in result.notices)])
