"""The indices of a history at each of several times.

A sparse expansion is tried at each time, and one network is fitted to all the times at which it falls short.
Total indices are Jansen's (1999), on points that are importance-sampled towards the response's tail.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import POOR_FIT
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.emulators.fitting.histories import STAGE, HistoryFit, cross_validated_history, standardized
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.indices.entries import Entry, entries_of
from sa_desktop.emulators.indices.intervals import shares_of
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.indices.unexplained import quick_noise_floor
from sa_desktop.emulators.models.model import Model

_GOOD_FIT = 0.95  # an expansion that reaches this R² needs no network
_PILOT_POINTS, _POINTS = 128, 2048


def indices_over_time(
    sample: Sample, steps: Ints, emulator: Emulator, seed: int, progress: Progress
) -> tuple[tuple[str, ...], Floats, Floats]:
    """The entries' names, their SI by time (NaN where the fit is poor), and the held-out R² by time.

    `steps` are places among the times of the sample's history, and `emulator` is that of its response.
    """
    assert sample.history is not None
    values = sample.history.values[np.ix_(sample.rows, steps)]
    whole = Problem.of(sample, seed, progress.part(0, 0.03))
    times = [whole.of_response(column) for column in values.T]
    quick = [each.quick_fit(partial(progress, 0.1)) for each in progress.part(0.03, 0.2).each(times, STAGE)]
    expansions, r2 = [model for model, _ in quick], np.array([max(r2, 0) for _, r2 in quick])
    networks: list[HistoryFit] = []
    better = np.zeros(len(times), bool)
    if r2.min() < _GOOD_FIT:
        networks, held_out = cross_validated_history(
            times, steps, emulator.fold_models, progress.part(0.2, 0.85)
        )
        better = (r2 < _GOOD_FIT) & ((held_out > r2) | (r2 < POOR_FIT))
        r2[better] = held_out[better]

    def predict(z: Floats) -> Floats:
        found = np.zeros((len(z), len(times)))
        for network in networks if better.any() else ():
            found += standardized(times, network.predict(z)) / len(networks)
        for time in np.flatnonzero(~better):
            found[:, time] = expansions[time].predict(z)
        return found

    tick = partial(progress, 0.9, STAGE)
    read = [expansions[time].columns for time in np.flatnonzero(~better)] + [emulator.model.columns]
    read += [each.columns for each in networks]
    inputs = set(whole.space.owner[np.concatenate(read)].tolist())
    entries = tuple(
        entry for entry in entries_of(whole, emulator.model, tick) if inputs.intersection(entry.inputs)
    )
    si = (
        r2[:, None] * _shares(whole, entries, emulator.model, predict, tick)
        if entries
        else np.zeros((len(r2), 0))
    )
    si[si <= quick_noise_floor(whole, r2[:, None])] = 0
    si[r2 < POOR_FIT] = np.nan
    return tuple(entry.name for entry in entries), si, r2


def _shares(
    whole: Problem,
    entries: tuple[Entry, ...],
    peak: Model,
    predict: Callable[[Floats], Floats],
    tick: Callable[[], None],
) -> Floats:
    """Times by entries."""
    marginals, width = [marginal_of(whole, entry.inputs, peak) for entry in entries], whole.z.shape[1]
    pilot = decompose(peak, Base.of(marginals, width, _PILOT_POINTS, whole.seed), tick)
    twice = replace(
        pilot,
        first=np.tile(pilot.first, 2),
        total=np.tile(pilot.total, 2),
        second_moments=2 * pilot.second_moments,
    )
    both = Base.of(2 * marginals, width, _POINTS, whole.seed, twice)
    count, totals = len(entries), []
    base = Base(marginals, both.nodes[:count], both.ratios[:count], width)
    z, weights = base.z(), base.weights()
    at_base = predict(z)
    for marginal, nodes, ratios in zip(marginals, both.nodes[count:], both.ratios[count:], strict=True):
        tick()
        kept = z[:, marginal.columns]
        z[:, marginal.columns] = marginal.nodes[nodes]
        totals.append((weights * ratios) @ (predict(z) - at_base) ** 2 / (weights @ ratios))
        z[:, marginal.columns] = kept
    return shares_of(np.transpose(totals))
