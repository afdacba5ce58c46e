"""Designs that SALib draws and analyzes by itself, as an independent implementation to agree with."""

import warnings
from collections.abc import Iterator

import numpy as np
from SALib.analyze import fast, morris, sobol
from SALib.sample import fast_sampler
from SALib.sample import morris as morris_sampler
from SALib.sample import sobol as sobol_sampler

from sa_desktop.core.arrays import Floats
from sa_desktop.verification.cases import ISHIGAMI

PROBLEM = {"num_vars": 3, "names": [each.name for each in ISHIGAMI.inputs], "bounds": [[-np.pi, np.pi]] * 3}


def salib_answers() -> Iterator[tuple[str, Floats, str, Floats]]:
    """Our method's name, the design on the Ishigami function, a statistic, and SALib's values of it."""
    x = morris_sampler.sample(PROBLEM, 20, seed=1)
    yield "morris", x, "mu_star", np.array(morris.analyze(PROBLEM, x, ISHIGAMI.function(*x.T))["mu_star"])
    x = fast_sampler.sample(PROBLEM, 257, seed=1)
    with warnings.catch_warnings(action="ignore"):  # about its confidence intervals, which are not used
        first = np.array(fast.analyze(PROBLEM, ISHIGAMI.function(*x.T), num_resamples=2)["S1"])
    yield "fast", x, "first", first
    x = sobol_sampler.sample(PROBLEM, 256, seed=1)
    yield "sobol", x, "total", sobol.analyze(PROBLEM, ISHIGAMI.function(*x.T), num_resamples=2)["ST"]
