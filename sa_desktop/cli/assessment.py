"""Comparisons, contributors, barriers and nested loops, for the JSON and for a terminal."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from sa_desktop.blocks.document import Paragraph
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.decisions import loops, remembered
from sa_desktop.decisions.differences import reversed_shares
from sa_desktop.project import assessment
from sa_desktop.project.study import Job, Study
from sa_desktop.report import scenarios, sources
from sa_desktop.views.assessment.contributors import contributor_sentences
from sa_desktop.views.assessment.differences import Contrast, reversing
from sa_desktop.views.display import Display

Json = dict[str, Any]
Ranked = Callable[[Result], Json]  # a result's ranking, fit and notices


def comparisons(study: Study, ranked: Ranked) -> list[Json]:
    """What cannot be said of unpaired runs is null. One that cannot be made has its reason under "error"."""
    return [
        {"response": each.response, "from": each.base, "to": other, **_contrast(found, ranked)}
        for each in scenarios.gathered(study, study.comparisons)
        for other, found in each.contrasts.items()
    ]


def sources_of(study: Study, job: Job, result: Result, ranked: Ranked) -> Json:
    """The keys that apply to this result."""
    entry: Json = {}
    if isinstance(found := sources.shares(study, job.dataset, job.response), Notice):
        entry["contributors"] = {"error": str(found)}
    elif found:
        parts = found[1]
        shares = [{"name": s.name, "share": asdict(s.share), "mean": asdict(s.mean)} for s in parts.shares]
        entry["contributors"] = {"time": parts.time, "total": asdict(parts.total), "parts": shares}
    barriers = sources.barriers_job(study, job.dataset, job.response)
    if barriers and barriers.analysis == job.analysis:
        entry["barriers"] = _analysis(scenarios.outcome(study, barriers), ranked)
    if loops.is_nested(result.sample):
        split = loops.split(result.sample)
        entry["loops"] = {
            "outer_realizations": split.outer,
            "epistemic": asdict(split.epistemic),
            "aleatory": asdict(split.aleatory),
            "inner_mean": result.outer and ranked(result.outer),
        }
    return entry


def as_text(study: Study) -> Iterator[str]:
    for dataset in study.datasets:
        for name in dataset.responses:
            if isinstance(found := sources.shares(study, dataset.name, name), tuple):
                yield f"{found[0].response.title}: {contributor_sentences(*found)}"
    for each in scenarios.gathered(study, study.comparisons):
        if assessment.is_total(study.dataset(each.base), each.response):
            blocks = each.findings(Display(), f"{each.title}, compared:")
            yield "\n  ".join(
                f"{b.lead} {b.text}".strip() if isinstance(b, Paragraph) else f"Note: {b}" for b in blocks
            )


def _contrast(contrast: Contrast | Notice, ranked: Ranked) -> Json:
    if isinstance(contrast, Notice):
        empty = dict.fromkeys(("mean_difference", "lower_in"))
        return {"error": str(contrast), **empty, "inputs": [], "notices": [str(contrast)]}
    found, difference, ratio = contrast.difference, *map(contrast.analyses.get, ("difference", "ratio"))
    own = _analysis(difference, ranked) if difference else {}
    return {
        "paired": bool(found.pairs),
        "pairs": found.pairs,
        "mean_difference": asdict(found.mean),
        "mean_ratio": found.ratio and asdict(found.ratio),
        "lower_in": found.lower and found.lower.value,
        "higher_in": found.higher and found.higher.value,
        "scale": own.get("scale"),
        "r2": own.get("r2"),
        "inputs": own.get("inputs", []),
        "log_ratio": ratio and _analysis(ratio, ranked),
        "could_change_choice": _reversing(contrast, difference) if isinstance(difference, Result) else None,
        "notices": [*map(str, found.notices), *own.get("notices", [])],
    }


def _reversing(contrast: Contrast, difference: Result) -> list[Json]:
    if isinstance(information := remembered.information(difference), Notice):
        shares = reversed_shares(difference.sample)
        return [{"name": name, "reversal": {"value": share}, "evppi": None} for name, share in shares.items()]
    return [
        {
            "name": w.names[0],
            "reversal": w.reversal and asdict(w.reversal),
            "evppi": w.evppi and asdict(w.evppi),
        }
        for w in reversing(contrast, information)
    ]


def _analysis(found: Result | Notice, ranked: Ranked) -> Json:
    if isinstance(found, Notice):
        return {"error": str(found), "inputs": [], "notices": [str(found)]}
    return {key: value for key, value in ranked(found).items() if key in ("scale", "r2", "inputs", "notices")}
