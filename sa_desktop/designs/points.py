"""The points of each design in the unit cube, a row for each run, in the order that SALib also uses."""

import warnings

import numpy as np

from sa_desktop.core.arrays import Floats, Ints

HARMONICS = 4
NUDGE = 0.05  # the step of a derivative, in quantile space


def latin_hypercube(rows: int, inputs: int, rng: np.random.Generator) -> Floats:
    strata = rng.permuted(np.tile(np.arange(rows), (inputs, 1)), axis=1).T
    return (strata + rng.random((rows, inputs))) / rows


def sobol_points(rows: int, inputs: int, rng: np.random.Generator) -> Floats:
    from scipy.stats import qmc

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # where rows is no power of two
        return qmc.Sobol(inputs, rng=rng).random(rows) + 2.0**-31  # never exactly 0


def sobol_blocks(blocks: int, inputs: int, pairs: bool, rng: np.random.Generator) -> Floats:
    """Saltelli (2002): A, A with each input from B, for pairs B with each input from A, and B."""
    a, b = np.hsplit(sobol_points(blocks, 2 * inputs, rng), 2)
    one = np.eye(inputs, dtype=bool)
    from_b = np.vstack([np.zeros(inputs, bool), one, *([~one] if pairs else []), np.ones(inputs, bool)])
    return np.where(from_b, b[:, None], a[:, None]).reshape(-1, inputs)


def morris_paths(paths: int, inputs: int, levels: int, rng: np.random.Generator) -> Floats:
    """Morris (1991). Each input starts equally often from each level."""
    start = rng.permuted((np.arange(paths) + rng.integers(levels, size=(inputs, 1))) % levels, axis=1).T
    turn = rng.permuted(np.tile(np.arange(inputs), (paths, 1)), axis=1)
    moved = turn[:, None] < np.arange(inputs + 1)[:, None]
    return ((start[:, None] + moved * (levels // 2)) % levels / (levels - 1)).reshape(-1, inputs)


def nudged(u: Floats, step: float = NUDGE) -> Floats:
    """A step towards the middle, which keeps clear of an unbounded tail."""
    return u + np.where(u < 0.5, step, -step)


def radial_blocks(bases: int, inputs: int, rng: np.random.Generator) -> Floats:
    """Each base point, followed by a small step in each input."""
    base = sobol_points(bases, inputs, rng)[:, None]
    return np.where(np.eye(inputs + 1, inputs, -1, bool), nudged(base), base).reshape(-1, inputs)


def fast_frequency(length: int, harmonics: int) -> int:
    return (length - 1) // (2 * harmonics)


def fast_curve(length: int, inputs: int, driver: int, harmonics: int, rng: np.random.Generator) -> Floats:
    """Saltelli et al. (1999): one input swings fast, and the rest slowly, each with its own phase."""
    fast = fast_frequency(length, harmonics)
    slow = _slow_frequencies(inputs - 1, fast // (2 * harmonics))
    angles = np.outer(np.arange(length) / length, np.insert(slow, driver, fast)) + rng.random(inputs)
    return 0.5 + np.arcsin(np.sin(2 * np.pi * angles)) / np.pi


def _slow_frequencies(count: int, most: int) -> Ints:
    """Odd primes interfere least with each other, and being low, leak little. Without room for them, any."""
    primes = [k for k in range(3, most + 1, 2) if all(k % d for d in range(3, int(k**0.5) + 1, 2))]
    if len(primes) >= count:
        return np.array(primes[:count], int)
    return np.linspace(1, most, count).astype(int) if most >= count else np.arange(count) % most + 1
