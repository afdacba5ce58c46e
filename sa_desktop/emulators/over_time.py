"""The indices of a history at each of several times.

A sparse expansion is tried at each time, and one network is fitted to all the times at which it falls short.
Total indices are Jansen's (1999), on points that are importance-sampled towards the response's tail.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.results import POOR_FIT
from sa_desktop.core.sample import Sample
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.emulators.fitting.problem import FOLDS, Problem
from sa_desktop.emulators.fitting.transforms import Transformed
from sa_desktop.emulators.indices.entries import Entry, entries_of
from sa_desktop.emulators.indices.intervals import shares_of
from sa_desktop.emulators.indices.marginals import marginal_of
from sa_desktop.emulators.indices.sobol import Base, decompose
from sa_desktop.emulators.indices.unexplained import noise_floors
from sa_desktop.emulators.models.history_network import Perceptron, fit_perceptron
from sa_desktop.emulators.models.model import Model
from sa_desktop.emulators.models.pce import StepwiseChaos

_GOOD_FIT = 0.95  # an expansion that reaches this R² needs no network
_TRAINING_POINTS, _JUDGING_POINTS = 5000, 10_000
_COMPONENTS = 4  # of the curves, each of which is screened for inputs
_KNEE = 0.3  # of the mean at each time, under which asinh is straight
_SHAPE_SPREAD = 3.0  # gives the square root of a share a spread of about one
_PILOT_POINTS, _POINTS = 128, 2048
_STAGE = "Following the indices through time"


def indices_over_time(
    sample: Sample, values: Floats, emulator: Emulator, seed: int, progress: Progress
) -> tuple[tuple[str, ...], Floats, Floats]:
    """The entries' names, their SI by time (NaN where the fit is poor), and the held-out R² by time.

    `values` is the rows in use by times, in the response's own units. `emulator` is that of their peak.
    """
    whole = Problem.of(sample, seed, progress.part(0, 0.03))
    times = [whole.of_response(column) for column in values.T]
    quick = [each.quick_fit(partial(progress, 0.1)) for each in progress.part(0.03, 0.2).each(times, _STAGE)]
    expansions, r2 = [model for model, _ in quick], np.array([max(r2, 0) for _, r2 in quick])
    network, better = None, np.zeros(len(times), bool)
    if r2.min() < _GOOD_FIT:
        network, held_out = _Curves.fitted(whole, times, emulator, progress.part(0.2, 0.85))
        better = (r2 < _GOOD_FIT) & ((held_out > r2) | (r2 < POOR_FIT))
        r2[better] = held_out[better]

    def predict(z: Floats) -> Floats:
        found = network.predict(z) if network and better.any() else np.empty((len(z), len(times)))
        for time in np.flatnonzero(~better):
            found[:, time] = expansions[time].predict(z)
        return found

    tick = partial(progress, 0.9, _STAGE)
    read = [expansions[time].columns for time in np.flatnonzero(~better)] + [emulator.model.columns]
    read += network.columns if network else []
    inputs = set(whole.space.owner[np.concatenate(read)].tolist())
    entries = tuple(
        entry for entry in entries_of(whole, emulator.model, tick) if inputs.intersection(entry.inputs)
    )
    si = (
        r2[:, None] * _shares(whole, entries, emulator.model, predict, tick)
        if entries
        else np.zeros((len(r2), 0))
    )
    floors = [noise_floors(np.full(whole.x.shape[1], (1 - each) / whole.clusters))[:1] for each in r2]
    si[si <= np.array(floors)] = 0
    si[r2 < POOR_FIT] = np.nan
    return tuple(entry.name for entry in entries), si, r2


@dataclass(frozen=True)
class _Curves:
    """A network for each fold, of the standardized response at each time.

    Under a long-tailed peak each has two outputs a time instead, whose predictions are averaged: the response
    through asinh, and the square root of its share of the run's own peak. That share has no tail, and is free
    of the inputs that only scale the curve, which the peak's emulator then supplies.
    """

    networks: list[Perceptron]
    columns: list[Ints]
    emulator: Emulator
    knees: Floats | None

    @classmethod
    def fitted(
        cls, whole: Problem, times: list[Problem], emulator: Emulator, progress: Progress
    ) -> tuple["_Curves", Floats]:
        """With the held-out R² at each time."""
        peak, values = whole.sample.y, np.column_stack([each.sample.y for each in times])
        targets, knees = np.column_stack([each.y for each in times]), None
        if whole.sample.scale.name == "raw" and values.min() >= 0 and Transformed.of(whole.y).changed:
            knees = _KNEE * values.mean(axis=0)
            shares = values / np.where(peak > 0, peak, 1)[:, None]
            targets = np.hstack([np.arcsinh(values / knees), _SHAPE_SPREAD * np.sqrt(shares)])
        curves, predicted = cls([], [], emulator, knees), np.zeros(values.shape)
        judged, rng = np.flatnonzero(whole.point < _JUDGING_POINTS), np.random.default_rng(whole.seed)
        for fold in range(FOLDS):
            tick = partial(progress, fold / FOLDS, _STAGE)
            rows = np.flatnonzero((whole.folds != fold) & (whole.point < _TRAINING_POINTS) & whole.learned)
            columns = np.union1d(emulator.fold_models[fold].columns, _screened(whole, rows, targets, tick))
            curves.columns.append(columns)
            z = whole.z[rows]
            curves.networks.append(
                fit_perceptron(curves._read(z, curves._peak(z, fold), fold), targets[rows], rng, tick)
            )
            held = judged[whole.folds[judged] == fold]
            predicted[held] = curves.predict(whole.z[held], fold)
        if knees is not None:
            predicted = (predicted - [each.centre for each in times]) / [each.spread for each in times]
        return curves, np.array(
            [max(each.r2(predicted[judged, t], judged), 0) for t, each in enumerate(times)]
        )

    def predict(self, z: Floats, fold: int | None = None) -> Floats:
        """Rows by times, by one fold's network or by their average."""
        peak, folds = self._peak(z, fold), range(FOLDS) if fold is None else [fold]
        found = np.mean([self.networks[k].predict(self._read(z, peak, k)) for k in folds], axis=0)
        if self.knees is None:
            return found
        direct, shape = np.hsplit(found.clip(0, 50), 2)
        return np.minimum((self.knees * np.sinh(direct) + (shape / _SHAPE_SPREAD) ** 2 * peak) / 2, peak)

    def _peak(self, z: Floats, fold: int | None) -> Floats:
        """A column: the emulator's prediction, standardized unless the peak is long-tailed."""
        emulator = self.emulator
        peak = (emulator.model if fold is None else emulator.fold_models[fold]).predict(z)[:, None]
        return peak if self.knees is None else np.maximum(emulator.centre + emulator.spread * peak, 0)

    def _read(self, z: Floats, peak: Floats, fold: int) -> Floats:
        """What a network is given: its coordinates, and the predicted peak."""
        level = peak if self.knees is None else np.log(peak / self.emulator.centre + _KNEE / 3)
        return np.hstack([z[:, self.columns[fold]], level])


def _screened(whole: Problem, rows: Ints, targets: Floats, tick: Callable[[], None]) -> Ints:
    """The coordinates that a sparse search finds in the leading principal components of the curves."""
    training = whole.screen(rows, tick).training
    centred = targets[training.rows] - targets[training.rows].mean(axis=0)
    components = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_COMPONENTS:]
    searches = (
        StepwiseChaos(training, scores / (scores.std() + 1e-100), terms=80) for scores in components.T
    )
    return np.unique(np.concatenate([[0], *(search.run(patience=1).columns for search in searches)]))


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
        pilot, first=np.tile(pilot.first, 2), total=np.tile(pilot.total, 2), energies=2 * pilot.energies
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
