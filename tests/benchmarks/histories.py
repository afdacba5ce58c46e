"""Indices against time on histories of several kinds: `python -m tests.benchmarks.histories [NAME...]`.

Each model takes standard normal inputs, rows by 1 by inputs, and gives its times and its values at them.
The true shares are Jansen's totals of the model itself.
"""

import sys
import time

import numpy as np
from scipy import special

from sa_desktop.core.columns import History
from sa_desktop.methods.analysis import analyze_sample
from tests.samples import hypercube, sample_of

ROWS, INPUTS, ACTIVE, TRUE_ROWS = 1000, 60, 12, 20_000
SEEDS = range(2)


def breakthrough(*z):
    """Advection and dispersion from a constant source, with decay, at times spread over four decades."""
    t = np.geomspace(10, 1e5, 60)
    velocity = np.exp(0.8 * z[0] + 0.3 * z[1]) / (1 + np.exp(1 + 0.9 * z[2]))
    length, dispersivity = 200 * np.exp(0.2 * z[3]), 8 * np.exp(0.6 * z[4])
    front = special.ndtr((velocity * t - length) / np.sqrt(2 * dispersivity * velocity * t))
    return t, np.exp(0.7 * z[5] - 0.5 * z[6] - 3e-4 * np.exp(0.5 * z[7]) * length / velocity) * front


def two_releases(*z):
    """Two tanks fail at times of their own, and each then drains."""
    t = np.linspace(0, 100, 101)

    def tank(size, failure, rate):
        age = np.maximum(t - failure, 0)
        return size * rate * np.exp(-rate * age) * -np.expm1(-age / 2)

    one = tank(np.exp(0.6 * z[0]), 20 * np.exp(0.5 * z[1]), 0.1 * np.exp(0.5 * z[2]))
    other = tank(np.exp(0.8 * z[3]), 45 * np.exp(0.3 * z[4] + 0.1 * z[1]), 0.05 * np.exp(0.4 * z[5]))
    return t, (one + other) * np.exp(0.5 * z[6] + 0.2 * z[7])


def epidemic(*z):
    """The infected, in a model with waning immunity."""
    contact, recovery = 0.35 * np.exp(0.2 * z[0] + 0.1 * z[1]), 0.12 * np.exp(0.25 * z[2])
    infected, susceptible, found = 1e-4 * np.exp(z[3]), special.expit(2 + 0.5 * z[4]), []
    for _ in range(200):
        new, waned = contact * susceptible * infected, 0.004 * np.exp(0.6 * z[5]) * (1 - susceptible)
        susceptible, infected = susceptible - new + waned, infected + new - recovery * infected
        found.append(infected)
    return np.arange(200.0), np.hstack(found)


def seasons(*z):
    """A concentration that swings with the seasons while its source declines."""
    t = np.linspace(0, 6, 73)
    swing = (1 + 0.3 * z[0]) * np.sin(2 * np.pi * t + 0.4 * z[1])
    source = np.exp(z[2] - 0.4 * np.exp(0.5 * z[3]) * t) + 0.2 * np.exp(0.8 * z[4] + 0.4 * z[5])
    return t, source * np.exp(swing + 0.5 * z[6] - 0.3 * z[7])


def oscillator(*z):
    t = np.linspace(0, 10, 80)
    frequency, damping = 1.5 * np.exp(0.15 * z[0] - 0.1 * z[1]), 0.2 * np.exp(0.4 * z[2])
    return t, np.exp(0.2 * z[3] - damping * t) * np.cos(frequency * t + 0.2 * z[4]) + 0.05 * z[5]


def drawdown(*z):
    """A head that falls by Theis's solution until the pump stops."""
    t = np.linspace(1, 400, 60)
    transmissivity, storage = np.exp(0.6 * z[0]), 30 * np.exp(0.7 * z[1] + 0.3 * z[2])

    def well(age):
        return special.exp1(storage / transmissivity / np.maximum(age, 1e-9)) / transmissivity

    return t, 2070 + 0.2 * z[3] - np.exp(0.2 * z[4]) * (well(t) - well(t - 200 * np.exp(0.25 * z[5])))


MODELS = breakthrough, two_releases, epidemic, seasons, oscillator, drawdown


def run(model, z):
    return model(*z.T[:ACTIVE, :, None])


def true_shares(model):
    """Times by inputs."""
    a, b = np.random.default_rng(0).standard_normal((2, TRUE_ROWS, ACTIVE))
    moved, base = (np.where(np.arange(ACTIVE) == j, b, a) for j in range(ACTIVE)), run(model, a)[1]
    totals = np.column_stack([((run(model, z)[1] - base) ** 2).mean(axis=0) for z in moved])
    return totals / (totals.sum(axis=1, keepdims=True) + 1e-300)


def measure(model):
    truth, r2, errors, start = true_shares(model), [], [], time.process_time()
    for seed in SEEDS:
        z = special.ndtri(hypercube(ROWS, INPUTS, seed))
        times, values = run(model, z)
        sample = sample_of(z, values.max(axis=1), history=History("y", times, values))
        timeline = analyze_sample(sample, scale="raw").timeline
        fitted = np.isfinite(timeline.r2)
        true = truth[np.searchsorted(times, timeline.times[fitted])]
        shown = np.zeros((fitted.sum(), INPUTS))
        shown[:, [sample.names.index(name) for name in timeline.names]] = timeline.values["si"][fitted]
        r2 += list(timeline.r2[fitted])
        errors += list(np.abs(shown - np.pad(true, ((0, 0), (0, INPUTS - ACTIVE)))).sum(axis=1))
    print(
        f"{model.__name__:13} median R² {np.median(r2):.3f},",
        f"{np.isnan(errors).sum()} gaps in {len(r2)} times,",
        f"summed error of SI {np.nanmean(errors):.3f}, {(time.process_time() - start) / len(SEEDS):.1f} s",
        flush=True,
    )


if __name__ == "__main__":
    for model in MODELS:
        if model.__name__ in (sys.argv[1:] or [model.__name__]):
            measure(model)
