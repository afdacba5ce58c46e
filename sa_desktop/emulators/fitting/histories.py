"""Fitting all the times of a history at once, with a perceptron for each fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.emulators.fitting.problem import FOLDS, Problem
from sa_desktop.emulators.fitting.transforms import Transformed
from sa_desktop.emulators.models.model import Model
from sa_desktop.emulators.models.pce import QUICK_TERMS, StepwiseChaos
from sa_desktop.emulators.models.perceptron import Perceptron, fit_perceptron
from sa_desktop.emulators.models.pulses import Pulses

STAGE = "Following the indices through time"
_SCREENED_POINTS, _TRAINING_POINTS, _JUDGING_POINTS = 1500, 5000, 10_000
_COMPONENTS = 4  # of the curves, each of which is screened for inputs


class Levels:
    """Gives a perceptron an output for each time: the response there, transformed if it has a long tail."""

    def __init__(self, times: Sequence[Problem], rows: Ints) -> None:
        transforms = [Transformed.of(each.y[rows]) for each in times]
        self.times, self.outputs = times, len(times)
        self.targets = np.column_stack([each.y for each in transforms]).astype(np.float32)
        self.inverses = [each.inverse(misfit=1) for each in transforms]

    def values(self, outputs: Floats) -> Floats:
        parts = zip(self.times, self.inverses, outputs.T.astype(float), strict=True)
        return np.column_stack([each.restored(inverse(output)) for each, inverse, output in parts])

    def loss_slopes(self, outputs: Floats, rows: Ints) -> Floats:
        """Of the Huber loss, which is square within one standard deviation."""
        return (outputs - self.targets[rows]).clip(-1, 1)


@dataclass(frozen=True)
class HistoryFit:
    columns: Ints
    form: Levels | Pulses
    perceptron: Perceptron

    def predict(self, z: Floats) -> Floats:
        """Rows by times, on the scale of the analysis."""
        return self.form.values(self.perceptron.predict(z[:, self.columns]))


def cross_validated_history(
    times: Sequence[Problem], steps: Ints, peaks: Sequence[Model], progress: Progress
) -> tuple[list[HistoryFit], Floats]:
    """Each fold's fit, and the held-out R² at each time. The first fold chooses between the two forms.

    `times` has a problem for each of the history's `steps`, and `peaks` each fold's emulator of its peak.
    """
    whole, rng = times[0], np.random.default_rng(times[0].seed)
    sample, judged = whole.sample, np.flatnonzero(whole.point < _JUDGING_POINTS)
    assert sample.history is not None
    values = sample.history.values[sample.rows]
    fits: list[HistoryFit] = []
    predicted = np.zeros((len(values), len(times)))
    for fold, peak in enumerate(peaks):
        tick = partial(progress, fold / FOLDS, STAGE)
        rows = np.flatnonzero((whole.folds != fold) & (whole.point < _TRAINING_POINTS) & whole.learned)
        held, levels = judged[whole.folds[judged] == fold], Levels(times, rows)
        forms: list[Levels | Pulses] = [levels]
        if sample.scale.name == "raw" and values.min() >= 0 and values[rows].any():
            forms.append(Pulses(sample.history.times, values[rows], steps, rng))
        if fits:
            forms = forms[-1:] if isinstance(fits[0].form, Pulses) else forms[:1]
        columns = np.union1d(peak.columns, _screened(whole, rows, levels.targets, tick))
        z = whole.z[np.ix_(rows, columns)]
        tried = [HistoryFit(columns, form, fit_perceptron(z, form, rng, tick)) for form in forms]
        fits.append(max(tried, key=lambda fit: _r2(times, fit.predict(whole.z[held]), held).sum()))
        predicted[held] = fits[-1].predict(whole.z[held])
    return fits, _r2(times, predicted[judged], judged)


def standardized(times: Sequence[Problem], values: Floats) -> Floats:
    return (values - [each.centre for each in times]) / [each.spread for each in times]


def _r2(times: Sequence[Problem], predicted: Floats, rows: Ints) -> Floats:
    pairs = zip(times, standardized(times, predicted).T, strict=True)
    return np.array([max(each.r2(found, rows), 0) for each, found in pairs])


def _screened(whole: Problem, rows: Ints, targets: Floats, tick: Callable[[], None]) -> Ints:
    """The coordinates that a sparse search finds in the leading principal components of the curves."""
    training = whole.screen(rows, tick).training.first(_SCREENED_POINTS)
    centred = (targets - targets.mean(axis=0, dtype=float))[np.searchsorted(rows, training.rows)]
    components = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_COMPONENTS:]
    components /= np.sqrt((components**2).mean(axis=0)) + 1e-100
    searches = (StepwiseChaos(training, scores, QUICK_TERMS) for scores in components.T)
    return np.unique(np.concatenate([[0], *(search.run(patience=1).columns for search in searches)]))
