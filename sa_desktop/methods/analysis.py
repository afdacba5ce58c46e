"""The one way in which a method is run, whichever interface asks."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np
from threadpoolctl import threadpool_limits

from sa_desktop.core.arrays import mean, tail_share
from sa_desktop.core.limits import Side
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.results import POOR_FIT, Findings, Result, with_idle
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import Scale, ScaleChoice, usual_floor
from sa_desktop.core.settings import Value, configure
from sa_desktop.methods import registry

LONG_TAIL = (
    0.5  # the share of the variance in the most extreme 1% of the runs that makes a raw result fragile
)
_FEW_RUNS = "The most extreme 1% of the realizations carry over half the variance"


def analyze_sample(
    sample: Sample,
    method: str = registry.DEFAULT,
    settings: Mapping[str, Value] | None = None,
    scale: ScaleChoice = "auto",
    floor: float | None = None,
    seed: int = 0,
    progress: Progress = SILENT,
    side: Side = "upper",
) -> Result:
    """Runs one method on one response, on the scale asked for or the scales that `auto` calls for.

    `side` is that of the sample's limit, which only the exceedance scale reads.
    """
    chosen = registry.method(method)
    configured = configure(chosen.settings, settings or {})
    if sample.weight is not None and not chosen.takes_weights:
        raise Refusal(
            "weights-unsupported",
            f"{chosen.title} cannot use the weights in “{sample.weight.name}”.",
            "Choose a method that can, such as auto.",
        )
    if floor is not None and not floor > 0:
        raise Refusal("bad-floor", f"A log scale cannot have a floor of {floor:g}.", "Give one above zero.")
    sample = replace(sample, inputs=tuple(sorted(sample.inputs, key=lambda c: _natural_order(c.name))))

    memo: dict[object, object] = {}

    def run(on: Scale, progress: Progress) -> Result:
        scaled = _on_scale(sample, on)

        def result(findings: Findings, provisional: bool = False) -> Result:
            found, idle = findings.ranking, sample.left_out
            ranking = replace(found, names=found.names + idle, values=with_idle(found.values, len(idle)))
            complete = replace(findings, ranking=ranking, notices=findings.notices + _floor_notices(scaled))
            return Result(scaled, method, asdict(configured), seed, complete, provisional=provisional)

        if show := progress.provisional:
            progress = replace(progress, provisional=lambda early: show(result(early, provisional=True)))
        with _one_thread():
            return result(chosen.run(replace(scaled, memo=memo), configured, seed, progress))

    def on_each_scale(progress: Progress) -> Result:
        if scale != "auto":
            return run(_scale(sample, scale, floor, side), progress)
        if tail_share(sample.raw, sample.weights) <= LONG_TAIL:
            return run(Scale(), progress)
        log = Scale("log", floor or usual_floor(sample.raw, sample.weights))
        if sample.raw.min() < 0 or np.ptp(log.apply(sample.raw)) == 0:
            text = f"{_FEW_RUNS}, so R² and the indices rest on those few."
            remedy = "Compare with a result on the rank scale."
            return _noting(run(Scale(), progress), Notice("long-tail", text, remedy, "warning"))
        raw = run(Scale(), progress.part(0, 0.6))
        return _pair(raw, run(log, replace(progress.part(0.6, 1), provisional=None)))

    if sample.history is None:
        return on_each_scale(progress)
    from sa_desktop.methods.timeline import timeline_of

    result = on_each_scale(progress.part(0, 0.5))
    with _one_thread():
        return replace(result, timeline=timeline_of(result, progress.part(0.5, 1)))


def _one_thread() -> threadpool_limits:
    """Sums that are split over threads round differently from one count of cores to another."""
    import scipy.linalg  # noqa: F401 - it has a BLAS of its own, which is limited only if already loaded

    return threadpool_limits(1)


def _pair(raw: Result, log: Result) -> Result:
    if raw.r2 is not None and raw.r2 < POOR_FIT:
        text = (
            f"{_FEW_RUNS}, and the fit on the raw scale is poor (R² {raw.r2:z.2f}), so the log scale leads. "
            "It shows what drives the order of magnitude, not the mean."
        )
        lead, other, notice = log, raw, Notice("log-leads", text, level="warning")
    else:
        text = f"{_FEW_RUNS}, so a result on the log scale is added."
        lead, other, notice = raw, log, Notice("log-added", text)
    return _noting(replace(lead, also=other), notice)


def _noting(result: Result, notice: Notice) -> Result:
    return replace(result, findings=replace(result.findings, notices=(notice, *result.findings.notices)))


def _floor_notices(sample: Sample) -> tuple[Notice, ...]:
    scale = sample.scale
    if scale.name != "log" or not (held := sample.raw <= scale.level).any():
        return ()
    share = mean(held.astype(float), sample.weights)
    text = (
        f"On the log scale, {held.sum():,} of the {len(held):,} realizations ({share:.1%}) "
        f"{'is' if held.sum() == 1 else 'are'} at or below the floor of {scale.level:.3g}, and counted as "
        "equal to it."
    )
    return (Notice("log-floor", text),)


def _scale(sample: Sample, name: str, floor: float | None, side: Side) -> Scale:
    response, lowest = sample.response.name, sample.raw.min()
    match name:
        case "raw" | "rank":
            return Scale(name)
        case "exceedance":
            if sample.limit is None:
                raise Refusal("no-limit", f"“{response}” has no limit to exceed.", "Give it a limit.")
            return Scale(name, sample.limit, side)
        case "log":
            if floor is None and lowest < 0:
                raise Refusal(
                    "negative-response",
                    f"“{response}” goes down to {lowest:.3g}, which has no logarithm.",
                    "Use the raw or rank scale, or set a floor.",
                )
            return Scale(name, floor or (0.0 if lowest > 0 else usual_floor(sample.raw, sample.weights)))
    raise Refusal(
        "unknown-scale", f"There is no scale “{name}”.", "Choose auto, raw, log, rank or exceedance."
    )


def _on_scale(sample: Sample, scale: Scale) -> Sample:
    scaled = replace(sample, scale=scale)
    if np.ptp(scaled.y) == 0:
        side = "above" if sample.raw.min() > scale.level else "at or below"
        if scale.side == "lower":
            side = "below" if sample.raw.max() < scale.level else "at or above"
        level = "floor" if scale.name == "log" else "limit"
        raise Refusal(
            "constant-response",
            f"Every realization of “{sample.response.name}” is {side} the {level} of {scale.level:g}.",
            f"Change the {level}, or use the raw scale.",
        )
    return scaled


def _natural_order(name: str) -> tuple[list[int | str], str]:
    """x2 before x10. Methods see inputs in this order, so the file's own order changes nothing."""
    return [int(part) if j % 2 else part for j, part in enumerate(re.split(r"(\d+)", name))], name
