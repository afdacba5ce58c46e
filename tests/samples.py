"""Made-up realizations with known answers."""

import numpy as np
from scipy.stats import qmc

from sa_desktop.core.columns import Column
from sa_desktop.core.sample import Sample

G_COEFFICIENTS = np.array([99, 0, 9, 0, 99, 4.5, 1, 99])


def hypercube(rows, inputs, seed=0):
    return qmc.LatinHypercube(inputs, seed=seed).random(rows)


def g_function(x):
    return np.prod((np.abs(4 * x[:, :8] - 2) + G_COEFFICIENTS) / (1 + G_COEFFICIENTS), axis=1)


def sample_of(x, y, **more):
    """A sample whose inputs are named x1, x2 and so on."""
    inputs = tuple(Column(f"x{j + 1}", np.array(column, float)) for j, column in enumerate(x.T))
    return Sample(inputs, Column("y", np.array(y, float)), np.arange(len(y)), **more)
