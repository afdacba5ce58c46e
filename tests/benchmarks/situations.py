"""Ordinary situations that can mislead a default result: `python -m tests.benchmarks.situations [NAME...]`.

Each gives a sample and a check of the result against the truth, and is tried on five samples.
"""

import itertools
import sys

import numpy as np
import pandas as pd
from scipy import special

import sa_desktop

SAMPLES = 5


def frame(values, prefix="x"):
    return pd.DataFrame(values).rename(columns=lambda j: f"{prefix}{j + 1}")


def ranked(result):
    return set(result.table.index[result.table["significant"]])


def covers(index, **truth):
    def check(result):
        low, high = (result.table[f"{index}_{end}"] for end in ("low", "high"))
        return all(
            name in low and low[name] - 0.003 <= value <= high[name] + 0.003 for name, value in truth.items()
        )

    return check


def only(leading, others, r2):
    return lambda result: set(leading) <= ranked(result) <= {*leading, *others} and result.r2 <= r2 + 0.12


def chain_of_seventy_factors(rng):
    x = frame(np.exp(0.1 * rng.standard_normal((250, 70))))
    return x, (x ** np.resize([1, -0.8, 0.6], 70)).prod(axis=1), lambda r: r.r2 > 0.95


def dense_among_inert(rng):
    x = frame(rng.random((400, 200)))
    y = x.iloc[:, :90] @ rng.uniform(0.6, 1, 90) + rng.normal(0, 0.2, 400)
    return x, y, lambda r: r.r2 > 0.96 and ranked(r) <= set(x.columns[:90]) and len(ranked(r)) > 85


def drag(rng):
    x = frame(rng.uniform(-1, 1, (300, 50)))
    lift, camber = (x @ np.linalg.qr(rng.standard_normal((50, 2)))[0] * 1.7).to_numpy().T
    return x, np.exp(0.4 * lift) + 0.3 * camber + 0.1 * camber**2, lambda r: r.r2 > 0.97


def three_level_factorial(rng):
    x = frame(rng.permutation(list(itertools.product([0.0, 1, 2], repeat=3))))
    y = np.exp(x.x1 * x.x2 / 2) + np.abs(x.x3 - 1) * (1 + x.x1)
    first = y.groupby(x.x1).mean().var(ddof=0) / y.var(ddof=0)
    return x, y, lambda r: abs(r.table["first"]["x1"] - first) < 0.01 and len(ranked(r)) == 3


def mass_balance(rng):
    """Twelve flows, conditioned on a measurement of their sum."""
    k = rng.standard_normal((400, 12))
    k -= 0.8 * k.mean(axis=1, keepdims=True)
    x = frame(rng.standard_normal((400, 6)))
    return x.join(frame(k, "k")), k.sum(axis=1) + x.x1, covers("first", x1=1 / 1.48)


def correlated_factors(rng):
    """Ten log-normal factors whose logarithms are correlated at 0.15."""
    z = 0.15**0.5 * rng.standard_normal((800, 1)) + 0.85**0.5 * rng.standard_normal((800, 10))
    x = frame(rng.standard_normal((800, 10)))
    y = np.exp(0.1 * z.sum(axis=1) + 0.4 * x.x1)
    return x.join(frame(np.exp(z), "k")), y, covers("first", x1=np.expm1(0.16) / np.expm1(0.395))


def shuffled_loops(rng):
    """Eighty outer by eight inner runs, in no order, with an outer input that was not exported."""
    outer = np.repeat(rng.random((80, 13)), 8, axis=0)
    x = frame(outer[:, :12], "e").join(frame(rng.random((640, 3)), "a"))
    y = 5 * x.e1**2 + 2 * x.e2 + 3 * outer[:, 12] + 2.5 * x.a1
    order = rng.permutation(640)
    return x.iloc[order].reset_index(drop=True), y.to_numpy()[order], only(["e1", "a1"], ["e2"], 0.8)


def metropolis(rng):
    z = np.zeros((3000, 8))
    for i in range(1, len(z)):
        step = z[i - 1] + 0.5 * rng.standard_normal(8)
        z[i] = step if np.log(rng.random()) < (z[i - 1] @ z[i - 1] - step @ step) / 2 else z[i - 1]
    x = frame(z[200:])
    y = x.x1 + np.sin(x.x2) + 0.3 * x.x3
    return x, y, lambda r: ranked(r) == {"x1", "x2", "x3"} and covers("first", x1=1 / 1.522)(r)


def counts(rng):
    x = frame(rng.random((3000, 15)))
    truth = covers("first", x1=3 / 8.75, x2=0.75 / 8.75)
    return (
        x,
        rng.poisson(0.5 + 6 * x.x1 + 3 * x.x2),
        lambda r: truth(r) and r.table.si_low["x1"] > r.table.si["x2"],
    )


def spread_by_switch(rng):
    x = frame(rng.random((800, 12))).assign(x2=lambda x: (x.x2 > 0.5) * 1.0)
    return x, 3 * x.x1 + 1.5 * x.x2 * rng.standard_normal(800), covers("total", x2=0.3)


def two_pathways(rng):
    x = frame(rng.standard_normal((600, 40)))
    y = np.exp(1.2 * x.x1 - 0.8 * x.x2) * special.ndtr(2 * x.x3) + np.exp(x.x4 + 0.9 * x.x5)
    return np.exp(x), y, lambda r: ranked(r) == {"x1", "x2", "x3", "x4", "x5"} and r.r2 > 0.8


SITUATIONS = (
    chain_of_seventy_factors,
    dense_among_inert,
    drag,
    three_level_factorial,
    mass_balance,
    correlated_factors,
    shuffled_loops,
    metropolis,
    counts,
    spread_by_switch,
    two_pathways,
)

if __name__ == "__main__":
    for situation in (each for each in SITUATIONS if each.__name__ in (sys.argv[1:] or [each.__name__])):
        verdicts = []
        for seed in range(SAMPLES):
            x, y, check = situation(np.random.default_rng(seed))
            result = sa_desktop.analyze(x, pd.Series(np.asarray(y, float), name="y"))
            verdicts.append((bool(check(result)), round(result.r2, 3)))
        right, r2 = zip(*verdicts, strict=True)
        print(f"{situation.__name__:26} right on {sum(right)} of {SAMPLES}; R²", *r2, flush=True)
