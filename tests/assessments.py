"""A small assessment with known answers: design B multiplies A's dose by 0.2 + 0.6 Liner."""

from dataclasses import replace

import numpy as np
from scipy.stats import norm

from sa_desktop.core.columns import Column, History
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import Dataset
from tests.samples import hypercube

TIMES = np.arange(0.0, 500, 100)
NAMES = ("Rain", "Kd", "Liner", "Idle")


def inputs(rows=120, seed=0):
    return dict(zip(NAMES, hypercube(rows, 4, seed).T.copy(), strict=True))


def dataset_of(name, x, results, histories=(), **more):
    columns = [Column(n, np.array(v, float)) for n, v in x.items()]
    columns += [Column(n, np.array(v, float), unit="mSv") for n, v in results.items()]
    roles = dict.fromkeys(x, "input") | dict.fromkeys([*results, *(h.name for h in histories)], "response")
    return Dataset(name, tuple(columns), roles, histories=tuple(histories), **more)


def dose(x):
    return 2 * x["Rain"] + x["Kd"] + 1


def design(name, x=None, factor=None):
    """At the peak of the mean, 200 yr, iodine gives 2 parts and technetium 0.5."""
    x = x or inputs()
    factor = (np.ones(len(x["Kd"])) if name == "A" else 0.2 + 0.6 * x["Liner"]) if factor is None else factor
    parts = {
        "Iodine": np.outer(factor * (2 * x["Rain"] + 1), [0, 0.4, 1, 0.3, 0.1]),
        "Technetium": np.outer(factor * x["Kd"], [0, 0.2, 1, 0.8, 0.7]),
    }
    total = sum(parts.values())
    histories = [History(n, TIMES, values, "mSv", "yr") for n, values in {"Total": total, **parts}.items()]
    return dataset_of(name, x, {"Peak": total.max(axis=1)}, histories)


def study_of(*datasets, method="pce", only=("Peak",)):
    """The responses that are not in `only` are ignored."""
    kept = [
        replace(
            d, roles={n: "ignored" if r == "response" and n not in only else r for n, r in d.roles.items()}
        )
        for d in datasets
    ]
    return Study(tuple(kept), (Analysis("Fit", method),), (Report(),))


def nested(outer=60, inner=10, seed=0):
    """Kd is drawn in the outer loop and Quake in the inner, each with a variance of 1."""
    random = np.random.default_rng(seed)
    kd, idle = norm.ppf(hypercube(outer, 2, seed).T).repeat(inner, axis=1)
    quake = random.normal(size=outer * inner)
    return dataset_of("Loops", {"Kd": kd, "Idle": idle, "Quake": quake}, {"Peak": 10 + kd + quake})
