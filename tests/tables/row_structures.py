"""Samples of inputs, rows by columns, whose rows are or are not independent."""

import itertools

import numpy as np
from scipy.stats import qmc


def rounded(x, figures=3):
    return np.vectorize(lambda value: float(f"{value:.{figures}g}"))(x)


def nested(rng, sets=50, size=20, outer=6, inner=3):
    return np.hstack([rng.random((sets, outer)).repeat(size, axis=0), rng.random((sets * size, inner))])


def policies(rng):
    return np.column_stack([np.tile(rng.random((200, 8)), (5, 1)), np.arange(5).repeat(200)])


def three_loops(rng):
    return np.hstack([rng.random((20, 3)).repeat(50, axis=0), nested(rng, 100, 10, 4, 2)])


def crossed(rng):
    return np.hstack([rng.random((60, 6)).repeat(15, axis=0), np.tile(rng.random((15, 3)), (60, 1))])


def autoregressive(rng, rows=2000, inputs=12, correlation=0.97):
    x = rng.standard_normal((rows, inputs))
    for i in range(1, rows):
        x[i] = correlation * x[i - 1] + (1 - correlation**2) ** 0.5 * x[i]
    return x


def metropolis(rng, rows=3000, inputs=8, step=2.4):
    x = rng.standard_normal((rows, inputs))
    for i in range(1, rows):
        trial = x[i - 1] + step / inputs**0.5 * x[i]
        x[i] = trial if 2 * np.log(rng.random()) < x[i - 1] @ x[i - 1] - trial @ trial else x[i - 1]
    return x


def walkers(rng):
    return np.stack([metropolis(rng, 200, 5) for _ in range(16)], axis=1).reshape(-1, 5)


def sorted_by(x, key):
    return x[np.argsort(key(x))]


def grid(*levels):
    return np.array(list(itertools.product(*map(range, levels))), float)


def correlated(rng, correlation, rows=1000, inputs=6):
    shared, own = rng.standard_normal((rows, 1)), rng.standard_normal((rows, inputs))
    return correlation**0.5 * shared + (1 - correlation) ** 0.5 * own


def with_results(x, rng, count=8):
    return np.hstack([x, np.sin(3 * x @ rng.standard_normal((x.shape[1], count)))])


def lookup(rng):
    return np.hstack([rng.random((12, 4))[rng.integers(12, size=600)], rng.random((600, 3))])


def in_two_units(rng):
    x = qmc.LatinHypercube(4, rng=rng).random(1000).round(2)
    return np.column_stack([x, 3.28 * x[:, 0]])


def switched_off(rng):
    return rng.random((800, 6)) * (rng.random((800, 1)) < 0.6)


# Each has its kind, and its number of sets where that is exact.
DEPENDENT = {
    "nested": (nested, "nested", 50),
    "nested, shuffled": (lambda rng: rng.permutation(nested(rng)), "nested", 50),
    "nested, two outer inputs": (lambda rng: nested(rng, 30, 10, 2, 20), "nested", 30),
    "nested, rounded": (lambda rng: nested(rng, 200, 5).round(2), "nested", 200),
    "nested, runs lost": (lambda rng: nested(rng, 20, 20)[rng.random(400) < 0.9], "nested", 20),
    "nested, uneven": (lambda rng: nested(rng, 60, 30)[rng.random(1800) < 0.4], "nested", 60),
    "three loops": (three_loops, "nested", 20),
    "crossed": (crossed, "nested", 60),
    "policies": (policies, "nested", 200),
    "two policies": (lambda rng: policies(rng)[:400], "nested", 200),
    "repeats": (lambda rng: nested(rng, 100, 10, 10, 0), "repeats", 100),
    "few repeats": (lambda rng: nested(rng, 15, 3, 4, 0), "repeats", 15),
    "repeated switches": (lambda rng: nested(rng, 60, 5, 30, 0).round(), "repeats", 60),
    "chain": (autoregressive, "chain", None),
    "quick chain": (lambda rng: autoregressive(rng, 1000, 4, 0.5), "chain", None),
    "chain and free inputs": (
        lambda rng: np.hstack([autoregressive(rng, 1000, 4, 0.9), rng.random((1000, 10))]),
        "chain",
        None,
    ),
    "Metropolis": (metropolis, "chain", None),
    "Metropolis, two inputs": (lambda rng: rounded(metropolis(rng, 2000, 2)), "chain", None),
    "four chains": (lambda rng: np.vstack([metropolis(rng, 600) for _ in range(4)]), "chain", None),
    "walkers": (walkers, "chain", None),
    "chain, shuffled": (lambda rng: rng.permutation(autoregressive(rng)), "chain", None),
    "Metropolis, shuffled": (lambda rng: rng.permutation(metropolis(rng, 3000, 30)), "chain", None),
}

INDEPENDENT = {
    "random": lambda rng: rng.random((500, 10)),
    "short and wide": lambda rng: rng.random((60, 500)),
    "discrete": lambda rng: rng.integers([2, 2, 3, 5, 12, 20, 40], size=(1000, 7)).astype(float),
    "switches": lambda rng: rng.integers(2, size=(1000, 6)).astype(float),
    "rounded": lambda rng: rounded(rng.lognormal(size=(3000, 5))),
    "rounded hypercube": lambda rng: qmc.LatinHypercube(6, rng=rng).random(1000).round(2),
    "rounded and correlated": lambda rng: correlated(rng, 0.99).round(1),
    "factorial": lambda rng: grid(*[2] * 7),
    "repeated factorial": lambda rng: grid(3, 3, 4).repeat(5, axis=0),
    "grid": lambda rng: grid(12, 12, 12),
    "fine grid": lambda rng: grid(60, 60),
    "sorted by an input": lambda rng: sorted_by(correlated(rng, 0.9), lambda x: x[:, 0]),
    "sorted by the response": lambda rng: sorted_by(rng.random((1000, 2)), lambda x: x.sum(axis=1)),
    "sorted, nearly collinear": lambda rng: sorted_by(correlated(rng, 0.99), lambda x: x.sum(axis=1)),
    "Sobol'": lambda rng: qmc.Sobol(rng.integers(2, 12), rng=rng).random(1024),
    "Sobol', unscrambled": lambda rng: qmc.Sobol(rng.integers(2, 40), scramble=False).random(512),
    "Halton": lambda rng: qmc.Halton(rng.integers(2, 40), scramble=False).random(500),
    "fractions": lambda rng: rng.dirichlet([2] * 7, 500),
    "results among the inputs": lambda rng: with_results(rng.random((1000, rng.integers(1, 7))), rng),
    "Sobol' with results": lambda rng: with_results(qmc.Sobol(rng.integers(2, 5), rng=rng).random(512), rng),
    "lookup table": lookup,
    "one input in two units": in_two_units,
    "switched off together": switched_off,
}
