"""What the emulators' tests share."""

import numpy as np

from sa_desktop.core.progress import SILENT
from sa_desktop.emulators.fitting.problem import Problem
from sa_desktop.emulators.models.polynomials import Polynomials
from sa_desktop.emulators.models.training import Training
from tests.samples import sample_of


def tick():
    pass


def problem_of(x, y, **more):
    return Problem.of(sample_of(x, y, **more), 0, SILENT)


def training_of(z):
    """With these very coordinates, in this order."""
    return Training(z, Polynomials.of(z, SILENT), np.arange(len(z)), None, 0, tick)
