"""Small analyses of models whose answers are known, each fitted once."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import sa_desktop
from sa_desktop.core.results import Findings, Ranking, Result
from tests.samples import hypercube, sample_of

SOILS = {"clay": -1.0, "sand": 2.0, "silt": 0.0}


def normals(rows, names, seed=0):
    return pd.DataFrame(norm.ppf(hypercube(rows, len(names), seed)), columns=list(names))


@cache
def linear(**options):
    """y = 3a + 2b + c, of standard normal inputs, with d and e inert. Its variance is 14."""
    x = normals(400, "abcde")
    return sa_desktop.analyze(x, 3 * x.a + 2 * x.b + x.c, **{"limit": 4.0} | options)


@cache
def correlated():
    """y = a + c, and b, which y does not read, has a correlation of 0.8 with a."""
    x = normals(1000, "abcd")
    x["b"] = 0.8 * x.a + 0.6 * x.b
    return sa_desktop.analyze(x, x.a + x.c, limit=0.5)


@cache
def with_soil():
    """y = a + b / 2 + a soil's own term, the soils being equally likely. a and b are a group."""
    x = normals(450, "abc")
    x["soil"] = np.random.default_rng(0).permutation(np.repeat(list(SOILS), 150))
    return sa_desktop.analyze(x, x.a + x.b / 2 + x.soil.map(SOILS), limit=2.5, groups={"site": ["a", "b"]})


@cache
def noisy():
    """Four fifths of the variance is noise."""
    x = normals(1500, "ab")
    return sa_desktop.analyze(x, x.a + 2 * np.random.default_rng(1).normal(size=1500), method="pce", limit=3)


def unfitted(y, **more):
    """A result with nothing but its realizations."""
    ranking = Ranking(("x1",), {"si": np.zeros(1), "significant": np.zeros(1, bool)}, "si")
    sample = sample_of(np.arange(len(y))[:, None], y, **more)
    return Result(sample, "none", {}, 0, Findings(ranking, None, "sample"))


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def refusal(call, *arguments, **options):
    with pytest.raises(sa_desktop.Refusal) as caught:
        call(*arguments, **options)
    return caught.value.notice.code
