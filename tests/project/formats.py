"""Writes a sample of today's project format that holds every record: `python -m tests.project.formats`."""

import io
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import docx
import numpy as np

from sa_desktop.blocks.axes import AxisChoice, FigureAxes
from sa_desktop.blocks.text import Span
from sa_desktop.core.columns import Column, History
from sa_desktop.core.limits import Criterion
from sa_desktop.decisions import remembered
from sa_desktop.emulators.fitting import learners
from sa_desktop.methods import registry
from sa_desktop.project import storage
from sa_desktop.project.figures import DataFigure, FigureStyle
from sa_desktop.project.reports import CHAPTERS, Report
from sa_desktop.project.study import Analysis, Response, Study
from sa_desktop.project.writing import OwnChapter, Passage
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.parts import Derived, Filter
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from tests.project.studies import completed
from tests.samples import hypercube

# They are seldom in the blend of so easy a model, so each gets an analysis in which it has no rival.
LONE_LEARNERS = (
    "Linear regression",
    "Product of curves",
    "Projection pursuit",
    "Gaussian process",
    "Neural network",
)


def sample_path(format):
    return Path(__file__).with_name("saved") / f"format-{format}.saproj"


def imported():
    """y is 2a + 4ab, one run has failed, and the last row is a mean."""
    a, b, c = hypercube(60, 3).round(4).T
    y = (2 * a + 4 * a * b).round(4)
    lines = [f"{k},{','.join(map(str, row))}" for k, row in enumerate(np.column_stack([a, b, c, y]), 1)]
    text = "\n".join(["Run,a,b,c,y", *lines, "61,0.5,0.5,0.5,#N/A", "Mean,0.5,0.5,0.5,2"])
    dataset = edits.with_roles(load([Request(text=text)]), dict.fromkeys("abc", "input") | {"y": "response"})
    history = History("h", np.arange(1.0, 3), np.outer(dataset.column("y").values, [1, 2]))
    dataset = replace(dataset, histories=(history,), roles=dataset.roles | {"h": "response"})
    dataset = edits.with_derived(dataset, Derived("sum", "sum", ("y",)))
    return edits.with_filters(edits.with_roles(dataset, {"sum": "ignored"}), [Filter("c", "<", "0.98")])


def design(name, gain):
    """A scenario with two loops, an intermediate result, and a dose that has two contributors."""
    a, b = np.repeat(hypercube(30, 2), 3, axis=0).T.copy()
    rain = np.random.default_rng(0).random(len(a))
    flux = gain * (4 * a + b)
    values = {"a": a, "b": b, "rain": rain, "flux": flux, "well": flux**2, "air": 2 * rain}
    values["dose"] = values["well"] + values["air"]
    roles = dict.fromkeys(("a", "b", "rain"), "input") | dict.fromkeys(("well", "air"), "ignored")
    return Dataset(
        name,
        tuple(Column(*pair) for pair in values.items()),
        roles | {"flux": "intermediate", "dose": "response"},
        assessment="Covers",
        scenario=name,
        aleatory=("rain",),
        contributors={"dose": ("well", "air")},
    )


def own_report(figure):
    template, document = io.BytesIO(), docx.Document()
    document.add_paragraph("{{title}}")
    document.save(template)
    spans = Span("See ", bold=True), Span("the scatter plot", target=figure.key)
    chapter = OwnChapter("own-1", "Introduction", (Passage(spans),))
    return Report(
        template=template.getvalue(),
        template_name="cover.docx",
        chapters=(chapter.key, *CHAPTERS),
        own_chapters=(chapter,),
    )


def sample_study():
    """The input a leads every response."""
    runs, designs = imported(), (design("Soil", 1.0), design("Clay", 0.7))
    every = {(dataset.name, name) for dataset in (runs, *designs) for name in dataset.responses}

    def of_y(name, method, *more, **options):
        return Analysis(name, method, skipped=tuple(sorted(every - {(runs.name, "y"), *more})), **options)

    further = {"auto": every - {(runs.name, "h")}, "stepwise": {(runs.name, "h")}}
    analyses = [of_y(name, name, *further.get(name, ())) for name in registry.NAMES]
    analyses.append(of_y("Exceedance", "auto", scale="exceedance"))
    case = remembered.Case("Better known", {"b": "narrow(0.5)"})
    figure = DataFigure(runs.name, "scatter", ("y", "a"))
    axes = FigureAxes((AxisChoice("a", vertical=True, log=False, range=(0.0, 6.0)),))
    study = Study(
        (runs, *designs),
        tuple(analyses),
        (own_report(figure),),
        (Response(runs.name, "y", 2.5, criterion=Criterion.parse("median"), cases=(case,)),),
        figure_styles=(FigureStyle(figure.key, axes, "The response against a"),),
        data_figures=(figure,),
    )
    study = completed(study)
    for learner in (each for each in learners.BLEND if each.title in LONE_LEARNERS):
        with patch.object(learners, "BLEND", (learner,)):
            study = completed(study.add(of_y(learner.title, "auto")))
    remembered.compliance(study.run(study.jobs[0]).result)
    return study.with_commentary(runs.name, "y", "Noted.")


if __name__ == "__main__":
    sample_path(storage.FORMAT).parent.mkdir(exist_ok=True)
    storage.save(sample_study(), sample_path(storage.FORMAT))
