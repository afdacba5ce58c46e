"""The default beside our regression, on the models that suit it: `python -m tests.benchmarks.linear`.

Each is linear, with its size, distributions, dependence, coefficients and noise drawn at random.
"""

import numpy as np
import pandas as pd
from scipy import special, stats

import sa_desktop

SEEDS = range(1000, 1200)
MARGINALS = {  # each from normal scores
    "normal": lambda z: z,
    "uniform": special.ndtr,
    "log-normal": np.exp,
    "log-uniform": lambda z: 10 ** (3 * special.ndtr(z)),
    "switch": lambda z: 1.0 * (z > 0.8),
    "count": lambda z: stats.poisson.ppf(special.ndtr(z.clip(max=4)), 2),
    "negative": lambda z: -np.exp(z),
    "shifted": lambda z: 50 + np.exp(z),
}


def normal_scores(rng, rows, inputs):
    z = rng.normal(size=(rows, inputs))
    match rng.choice(["none", "none", "none", "even", "layers", "calibrated", "factors"]):
        case "even":
            return 0.5 * rng.normal(size=(rows, 1)) + 0.87 * z
        case "layers":
            return z @ np.linalg.cholesky(0.8 ** np.abs(np.subtract.outer(range(inputs), range(inputs)))).T
        case "calibrated":
            observed = np.linalg.qr(rng.normal(size=(inputs, inputs // 4)))[0]
            return z - 0.95 * z @ observed @ observed.T
        case "factors":
            return rng.normal(size=(rows, 3)) @ rng.normal(size=(3, inputs)) / 1.7 + 0.2 * z
    return z


def linear_model(rng):
    inputs = rng.choice([4, 8, 15, 30, 60, 120])
    rows = max(60, int(inputs * rng.choice([2.5, 4, 8]))) if rng.random() < 0.7 else 800
    kinds = rng.choice(list(MARGINALS), inputs if rng.random() < 0.2 else 1)
    scores = zip(np.resize(kinds, inputs), normal_scores(rng, rows, inputs).T, strict=True)
    x = pd.DataFrame({f"x{j}": MARGINALS[kind](z) for j, (kind, z) in enumerate(scores)})
    order = np.arange(1, inputs + 1)
    amounts = rng.choice([order > 0, order <= inputs / 2, order**-0.7, rng.normal(size=inputs)])
    y = (x / x.std()).fillna(0) @ amounts
    noise = rng.normal(size=rows) if rng.random() < 2 / 3 else rng.standard_t(3, rows) / 3**0.5
    return x, (y / y.std() + rng.choice([0, 0.1, 0.4, 1]) * noise).rename("y")


if __name__ == "__main__":
    behind = 0
    for seed in SEEDS:
        x, y = linear_model(np.random.default_rng(seed))
        ours, theirs = (sa_desktop.analyze(x, y, method, "raw").r2 for method in ("auto", "regression"))
        if 1 - ours > 1.2 * (1 - theirs) + 0.02:
            behind += 1
            print(f"Seed {seed}, {len(x)} × {x.shape[1]}: R² {ours:.2f} against {theirs:.2f}", flush=True)
    print(f"Clearly behind regression on {behind} of {len(SEEDS)}")
