"""Small studies that run quickly."""

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.project.reports import Report
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import Dataset
from tests.samples import hypercube


def small_study(rows=60, method="regression"):
    """y is 3a + b, z is c, and flat does not vary."""
    a, b, c = hypercube(rows, 3).T.copy()
    values = {"a": a, "b": b, "c": c, "y": 3 * a + b, "z": c + 0.1 * a * b, "flat": np.ones(rows)}
    roles = {name: "input" if name in "abc" else "response" for name in values}
    dataset = Dataset("Runs", tuple(Column(*pair) for pair in values.items()), roles)
    return Study((dataset,), (Analysis("Fit", method),), (Report(),))


def completed(study):
    for job in study.pending:
        study = study.with_run(run_job(study, job))
    return study
