"""A history that is never negative, as a sum of pulses that follow one onset.

    y(t) = Σ height · logistic(steepness · log(age / delay)) · exp(-decay · age),   age = t - onset

A release starts when a barrier fails, and each pathway then arrives, peaks and drains at its own pace. The
value at a fixed time is a sharp function of the inputs, but these parameters are smooth ones, so a network
learns them instead: curve registration (Ramsay and Li, 1998) within a mixture network (Bishop, 1994).
"""

from typing import NamedTuple

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.emulators.models.network import ramp

# A network's outputs start at zero, where the pulses are spread around the usual time of the peak.
_ONSET, _DELAYS, _STEEPNESS = 0.35, np.geomspace(0.1, 2, 4, dtype=np.float32)[:, None, None], 4
_GAIN = 0.5  # a parameter's logarithm for each unit of output
_SOFTNESS = 0.02  # of the onset's corner, as a share of its time: it gives a gradient to a late onset
_KNEE = 0.3  # of the mean at each time: errors under it count by their size, and over it by their ratio
_MOST_TIMES, _TIMES_AT_ONCE = 256, 16  # that are learned from: in all, and in one step of training
_LEAST_MEAN = 1e-3  # of the largest: a time at which nothing has arrived still needs a knee


class _Parts(NamedTuple):
    """Pulses by times by rows, or as much of that as each varies by."""

    pulses: Floats
    waiting: Floats  # one less the logistic
    rise: Floats  # its argument
    spent: Floats
    steepness: Floats
    past: Floats  # the time since the onset, in widths of its corner


class Pulses:
    """Turns a network's outputs into curves. It learns from the whole history, and predicts at `steps`."""

    outputs = 1 + 4 * len(_DELAYS)

    def __init__(self, times: Floats, values: Floats, steps: Ints, rng: np.random.Generator) -> None:
        peaks = times[values.argmax(axis=1)[values.any(axis=1)]] - times[0]
        clock = (
            ((times - times[0]) / (np.median(peaks) or np.ptp(times) or 1)).clip(0, 1e9).astype(np.float32)
        )
        learned = slice(None, None, len(times) // _MOST_TIMES + 1)
        self.clock, self.shown, self.rng = clock[learned], clock[steps], rng
        self.unit = values.mean()
        means = values.mean(axis=0) / self.unit
        self.knees = _KNEE * np.maximum(means[learned], _LEAST_MEAN * means.max()).astype(np.float32)
        self.targets = np.arcsinh(values[:, learned] / self.unit / self.knees).astype(np.float32)

    def values(self, outputs: Floats) -> Floats:
        """Rows by steps."""
        return self.unit * _parts(outputs, self.shown).pulses.sum(axis=0, dtype=float).T

    def loss_slopes(self, outputs: Floats, rows: Ints) -> Floats:
        """Of half the squared error through asinh, at every few times from a random one."""
        stride = max(len(self.clock) // _TIMES_AT_ONCE, 1)
        steps = slice(self.rng.integers(stride), None, stride)
        pulses, waiting, rise, spent, steepness, past = _parts(outputs, self.clock[steps])
        total, knees = pulses.sum(axis=0), self.knees[steps, None]
        root = np.sqrt(total * total + knees * knees)
        pulses *= (np.log((total + root) / knees) - self.targets[rows, steps].T) / root
        waiting *= pulses
        spent *= pulses
        by_age = np.einsum("kr,ktr->tr", steepness, waiting) - spent.sum(axis=0)
        by_onset = (by_age * (1 - (past + 1 / _SOFTNESS) / np.sqrt(past * past + 1))).sum(axis=0)
        by_height, by_decay = pulses.sum(axis=1) / _GAIN, -spent.sum(axis=1)
        by_delay = -steepness * waiting.sum(axis=1) - by_decay
        by_steepness = np.einsum("ktr,ktr->kr", waiting, rise)
        return _GAIN * np.vstack([by_onset, by_height, by_delay, by_steepness, by_decay]).T


def _parts(outputs: Floats, clock: Floats) -> _Parts:
    """The bounds keep single precision finite."""
    logs = np.ascontiguousarray(_GAIN * outputs.T).clip(-10, 10)
    height, delay, steepness, decay = logs[1:].reshape(4, len(_DELAYS), 1, -1)
    onset, delay, steepness = (
        _ONSET * np.exp(logs[0]),
        _DELAYS * np.exp(delay),
        _STEEPNESS * np.exp(steepness),
    )
    past = (clock[:, None] / onset - 1) / _SOFTNESS
    age = _SOFTNESS * onset * ramp(past)
    rise = steepness * (np.log(age) - np.log(delay))
    waiting = 1 / (1 + np.exp(rise.clip(-25, 25)))
    spent = np.exp(decay) / (_STEEPNESS * delay) * age
    pulses = np.exp((height / _GAIN - spent).clip(-25, 25)) * (1 - waiting)
    return _Parts(pulses, waiting, rise, spent, steepness[:, 0], past)
