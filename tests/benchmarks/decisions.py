"""The time of each answer beside that of the analysis, and its error on models with known answers.

    python -m tests.benchmarks.decisions [time | accuracy]

Times are processor milliseconds on one thread. Truths are by brute force on the models themselves.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy import special, stats
from threadpoolctl import threadpool_limits

import sa_desktop
from sa_desktop.core.limits import Limit
from sa_desktop.decisions.compliance import compliance
from sa_desktop.decisions.information import value_of_information
from sa_desktop.decisions.more_runs import runs_to_separate
from sa_desktop.decisions.population import population_of
from sa_desktop.decisions.rules import rules
from sa_desktop.decisions.shapley import explain, extremes
from sa_desktop.decisions.statistics import ONE_SIDED, Runs
from sa_desktop.decisions.what_if import Variations
from tests.samples import hypercube

ROWS, INERT, SEEDS = 500, 40, range(4)
WINDOWS = ({0: (0.3, 0.7)}, {0: (0.85, 0.85)}, {1: (0.2, 0.2)}, {2: (0.6, 1)}, {0: (0, 0.6), 1: (0.4, 1)})
STATISTICS = ["mean", "p05", "p95", "exceedance"]


def log_normal(median, factor):
    return stats.lognorm(np.log(factor), scale=median)


def between(low, high):
    return stats.uniform(low, high - low)


def slope(cohesion, angle, water, friction, depth, weight):
    """The factor of safety of an infinite slope."""
    angle, friction = np.radians(angle), np.radians(friction)
    holding = cohesion + (weight - 9.81 * water) * depth * np.cos(angle) ** 2 * np.tan(friction)
    return holding / (weight * depth * np.sin(angle) * np.cos(angle))


def wing(load, aspect, thickness, area, gross, fuel, sweep, pressure, taper, paint):
    """The weight of a light aircraft's wing (Forrester, Sóbester and Keane, 2008)."""
    cosine = np.cos(np.radians(sweep))
    shape = (aspect / cosine**2) ** 0.6 * taper**0.04 * (100 * thickness / cosine) ** -0.3
    return (
        0.036 * area**0.758 * fuel**0.0035 * pressure**0.006 * shape * (load * gross) ** 0.49 + area * paint
    )


def plume(source, velocity, half_life, sorption, dispersivity, liner, distance):
    """A long-tailed concentration after 100 years, with decay on the way and a liner that may fail."""
    speed = velocity / (1 + 5 * sorption)
    arrived = special.ndtr((100 * speed - distance) / np.sqrt(200 * dispersivity * speed))
    return source * (0.2 + 0.8 * liner) * arrived * 0.5 ** (distance / speed / half_life)


# The inputs' distributions, the side of the limit, and the simulator's own noise as a share of the spread.
MODELS = {
    slope: (
        [
            log_normal(8, 1.5),
            between(25, 38),
            stats.beta(2, 3),
            stats.norm(32, 2.5),
            between(2, 5),
            stats.norm(19, 1),
        ],
        "lower",
        0.2,
    ),
    wing: (
        [
            between(*ends)
            for ends in [
                (2.5, 6),
                (6, 10),
                (0.08, 0.18),
                (150, 200),
                (1700, 2500),
                (220, 300),
                (-10, 10),
                (16, 45),
                (0.5, 1),
                (0.025, 0.08),
            ]
        ],
        "upper",
        0,
    ),
    plume: (
        [
            log_normal(10, 2.2),
            log_normal(8, 2),
            log_normal(30, 1.7),
            log_normal(0.3, 2),
            between(5, 30),
            stats.bernoulli(0.25),
            between(150, 250),
        ],
        "upper",
        0,
    ),
}


class Window:
    def __init__(self, law, low, high):
        self.law, self.low, self.high = law, low, high

    def ppf(self, u):
        return self.law.ppf(self.low + (self.high - self.low) * u)


def inputs(laws, u):
    return np.column_stack(
        [law.ppf(column) for law, column in zip(laws, u.T, strict=False)] + [u[:, len(laws) :]]
    )


def analyzed(model, rows, inert, seed, limit):
    laws, side, noise = MODELS[model]
    x = pd.DataFrame(inputs(laws, hypercube(rows, len(laws) + inert, seed))).add_prefix("x")
    y = model(*x.to_numpy().T[: len(laws)])
    y += noise * y.std() * np.random.default_rng(seed).normal(size=rows)
    return x, sa_desktop.analyze(x, pd.Series(y), limit=limit, side=side)


def shapley(model, x, row):
    turns = np.random.default_rng(0).random(x.shape).argsort(axis=1)
    path = [model(*np.where(turns < turn, row, x).T) for turn in range(len(row) + 1)]
    return np.take_along_axis(np.diff(path, axis=0).T, turns, axis=1).mean(axis=0)


def accuracy(model):
    laws, side, noise = MODELS[model]
    u = stats.qmc.Sobol(len(laws), seed=1).random_base2(16).clip(1e-9, 1 - 1e-9)
    x, names = inputs(laws, u), [f"x{j}" for j in range(len(laws))]
    spread = model(*x.T).std()
    errors = noise * spread * np.random.default_rng(0).normal(size=len(x))
    y = model(*x.T) + errors
    limit, near = Limit(np.quantile(y, 0.9 if side == "upper" else 0.1), side), y.mean() + 0.2 * spread
    changes = [{j: Window(laws[j], *ends) for j, ends in windows.items()} for windows in WINDOWS]
    moved = [model(*inputs([c.get(j, law) for j, law in enumerate(laws)], u).T) + errors for c in changes]
    truths = np.array([[m.mean(), *np.quantile(m, [0.05, 0.95]), limit.beyond(m).mean()] for m in moved])
    nodes = inputs(laws, np.tile((np.arange(400)[:, None] + 0.5) / 400, len(laws)))
    means = [[model(*np.where(own, node, x[:4096]).T).mean() for node in nodes] for own in np.eye(len(laws))]
    evppi = np.maximum(np.array(means) - near, 0).mean(axis=1)
    found = []
    for seed in SEEDS:
        runs, result = analyzed(model, ROWS, INERT, seed, limit.value)
        tables = [result.what_if({names[j]: law for j, law in c.items()}).loc[STATISTICS] for c in changes]
        low, after, high = (np.array([table[key] for table in tables]) for key in ("low", "after", "high"))
        worth, row = result.value_of_information(near).loc[names], int(result.sample.raw.argmax())
        exact, chosen = shapley(model, x, runs.loc[row, names].to_numpy()), result.rules()
        met, beyond = chosen.select(pd.DataFrame(x, columns=names)), limit.beyond(y)
        missed = np.abs(after - truths).mean(axis=0) / [spread, spread, spread, 1]
        found.append(
            {"R2": result.r2, **dict(zip(STATISTICS, missed, strict=True))}
            | {"covered": np.mean((low <= truths) & (truths <= high))}
            | {"evppi": np.abs(worth.evppi - evppi).sum() / spread}
            | {
                "evppi covered": np.mean(
                    ((worth.evppi_low <= evppi) & (evppi <= worth.evppi_high))[evppi > 0]
                )
            }
            | {"shapley": np.abs(result.explain(row)[names] - exact).sum() / np.abs(exact).sum()}
            | {"density": chosen.found.density.value, "true density": beyond[met].mean()}
            | {"coverage": chosen.found.coverage.value, "true coverage": met[beyond].mean()}
        )
    return pd.DataFrame(found).mean()


def coverage(rows, sigma):
    """How often the realizations' own intervals hold the truth, in random log-normal samples."""
    runs, law = Runs(np.ones(rows), np.arange(rows)), stats.lognorm(sigma)
    mean, p95, samples = law.mean(), law.ppf(0.95), law.rvs((2000, rows), np.random.default_rng(0))
    return {
        "mean": np.mean([e.low < mean < e.high for e in map(runs.mean_with_tail, samples)]),
        "upper limit": np.mean([runs.mean_with_tail(y, ONE_SIDED).high > mean for y in samples]),
        "p95": np.mean([e.low < p95 < e.high for e in (runs.percentile(y, 0.95) for y in samples)]),
    }


def milliseconds(call):
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def times(model, rows, count):
    start = time.process_time()
    _, result = analyzed(model, rows, count - len(MODELS[model][0]), 0, None)
    analysis = 1000 * (time.process_time() - start)
    limit, change = Limit(float(np.quantile(result.sample.raw, 0.9))), {"x0": "narrow(0.5)"}
    defaults = {
        "compliance": lambda: (compliance(result, limit), runs_to_separate(result)),
        "population": lambda: population_of(result).y,
        "information": lambda: value_of_information(result, limit),
        "rules": lambda: rules(result, limit),
        "extremes": lambda: extremes(result),
        "explain": lambda: explain(result, 0),
    }
    found = {"analysis": analysis} | {name: milliseconds(call) for name, call in defaults.items()}
    found["% of analysis"] = 100 * sum(found[name] for name in defaults) / analysis
    for name, draft in (("drag", True), ("what if", False)):
        variations = Variations(result, limit, draft)
        found[name] = np.median([milliseconds(lambda v=variations: v.what_if(change)) for _ in range(3)])
    return found


if __name__ == "__main__":
    with threadpool_limits(1):
        if "accuracy" not in sys.argv:
            times(slope, 100, 8)  # loads the libraries
            sizes = [(model, 1000, 200) for model in MODELS] + [(plume, 10_000, 1000)]
            found = {f"{size[0].__name__} {size[1]}×{size[2]}": times(*size) for size in sizes}
            print(pd.DataFrame(found).round().to_string())
        if "time" not in sys.argv:
            print(pd.DataFrame({model.__name__: accuracy(model) for model in MODELS}).round(4).to_string())
            tails = (100, 1), (100, 1.5), (1000, 1.5), (100, 2), (1000, 2)
            print(pd.DataFrame({tail: coverage(*tail) for tail in tails}).T.to_string())
