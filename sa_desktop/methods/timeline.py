"""Indices and partial rank correlations against time, for a response that sums up a history."""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import Result, Timeline
from sa_desktop.core.sample import Sample
from sa_desktop.core.scales import Scale, usual_floor
from sa_desktop.emulators.over_time import indices_over_time
from sa_desktop.estimators.prcc import prcc

FITTED_TIMES, CORRELATED_TIMES = 20, 120  # the most times analyzed, with SI and without
FEWEST_VARYING = 5  # realizations that must differ from the rest
MOST_NAMES = 6


def timeline_of(result: Result, progress: Progress) -> Timeline | None:
    """PRCC for any method, and SI too for one that ranks by it. None where no input matters at any time."""
    sample, history = result.sample, result.sample.history
    if history is None or result.findings.source == "design":
        return None
    values = history.values[sample.rows]
    scale, fitted = _scale(sample, values), result.ranking.by == "si"
    level = values if scale.name == "rank" else scale.apply(values)
    varying = (level != np.median(level, axis=0)).sum(axis=0) >= FEWEST_VARYING
    if not varying.any():
        return None
    steps = _steps(varying, FITTED_TIMES if fitted else CORRELATED_TIMES)
    live = varying[steps]
    y = np.column_stack([scale.apply(values[:, step], sample.weights) for step in steps[live]])
    found = prcc(sample, y, progress.part(0, 0.1 if fitted else 1))
    series = {"prcc": dict(zip(sample.names, found.prcc.T, strict=True))}
    sure = np.where(found.significant, np.abs(found.prcc), 0)
    # Chance strikes now and then, so an input must be significant often, or strongly.
    lasting = (found.significant.mean(axis=0) >= 0.1) | (sure.max(axis=0) >= 0.5)
    names, r2 = _strongest(sample.names, sure.max(axis=0) * lasting), found.r2
    if fitted:
        entries, si, r2 = indices_over_time(
            replace(sample, scale=scale),
            steps[live],
            result.findings.detail.emulator,
            result.seed,
            progress.part(0.1, 1),
        )
        series = {"si": dict(zip(entries, si.T, strict=True))} | series
        names = list(dict.fromkeys(_strongest(entries, np.nan_to_num(si).max(axis=0)) + names))[
            : MOST_NAMES + 2
        ]
    if not names:
        return None

    def with_gaps(known: Floats | None) -> Floats:
        full = np.full(len(steps), np.nan)
        full[live] = np.nan if known is None else known
        return full

    tables = {key: np.column_stack([with_gaps(by.get(n)) for n in names]) for key, by in series.items()}
    return Timeline(history.times[steps], tuple(names), tables, with_gaps(r2), scale, found.screened)


def _scale(sample: Sample, values: Floats) -> Scale:
    """The result's own. A peak may need no floor, while the history under it does."""
    scale = sample.scale
    if scale.name == "log" and not scale.level and values.min() <= 0:
        return Scale("log", usual_floor(sample.raw, sample.weights))
    return scale


def _steps(varying: Flags, most: int) -> Ints:
    """At most `most` varying times, evenly spread, with both ends and one time from each gap between them."""
    live, dead = np.flatnonzero(varying), np.flatnonzero(~varying)
    chosen = live[np.unique(np.linspace(0, len(live) - 1, most).round().astype(int))]
    _, firsts = np.unique(np.searchsorted(chosen, dead), return_index=True)
    return np.unique([0, *chosen, *dead[firsts], len(varying) - 1])


def _strongest(names: tuple[str, ...], reach: Floats) -> list[str]:
    return [names[j] for j in np.argsort(-reach, kind="stable")[:MOST_NAMES] if reach[j] > 0]
