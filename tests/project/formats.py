"""Writes a sample of today's project format that holds every record: `python -m tests.project.formats`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sa_desktop.core.columns import History
from sa_desktop.methods import registry
from sa_desktop.project import storage
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset import edits
from sa_desktop.tables.dataset.parts import Derived, Filter
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from tests.project.studies import completed
from tests.samples import hypercube


def sample_path(format):
    return Path(__file__).with_name("saved") / f"format-{format}.saproj"


def sample_study():
    """y is 2a + 4ab, one run has failed, and the last row is a mean."""
    a, b, c = hypercube(60, 3).round(4).T
    y = (2 * a + 4 * a * b).round(4)
    lines = [f"{k},{','.join(map(str, row))}" for k, row in enumerate(np.column_stack([a, b, c, y]), 1)]
    text = "\n".join(["Run,a,b,c,y", *lines, "61,0.5,0.5,0.5,#N/A", "Mean,0.5,0.5,0.5,2"])
    dataset = edits.with_roles(load([Request(text=text)]), dict.fromkeys("abc", "input") | {"y": "response"})
    history = History("h", np.arange(1.0, 3), np.outer(dataset.column("y").values, [1, 2]))
    dataset = replace(dataset, histories=(history,), roles=dataset.roles | {"h": "response"})
    dataset = edits.with_derived(dataset, Derived("sum", "sum", ("y",)))
    dataset = edits.with_filters(edits.with_roles(dataset, {"sum": "ignored"}), [Filter("c", "<", "0.98")])
    analyses = tuple(
        Analysis(name, name, skipped=() if name == "stepwise" else ((dataset.name, "h"),))
        for name in registry.NAMES
    )
    return completed(Study((dataset,), analyses, (Report(),))).with_commentary(dataset.name, "y", "Noted.")


if __name__ == "__main__":
    sample_path(storage.FORMAT).parent.mkdir(exist_ok=True)
    storage.save(sample_study(), sample_path(storage.FORMAT))
