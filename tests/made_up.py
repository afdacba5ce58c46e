"""Results written down by hand, so that what is said of them has a known answer."""

from dataclasses import replace

import numpy as np

from sa_desktop.blocks.document import Section
from sa_desktop.core.results import Findings, Ranking, Result
from sa_desktop.emulators.explanation import Curve, Explanation, Member
from sa_desktop.report.questions import questions
from tests.samples import hypercube, sample_of

GRID = np.linspace(0, 1, 21)


def curve(name, y, strongest=None, x=GRID):
    return Curve(name, x, y, y - 0.01, y + 0.01, strongest=strongest)


def plain_sample(rows=200, **more):
    x = hypercube(rows, 5)
    return sample_of(x, 10 + 4 * x[:, 0] - 2 * x[:, 1], **more)


def result_with(si, sample=None, margin=0.02, members=None, **detail):
    """`si` is by name. The noise floor is 0.01, and R² is the sum."""
    sample = sample or plain_sample()
    grouped = {name for ranking in (members or {}).values() for name in ranking.names}
    names = [*si, *(name for name in sample.names if name not in si and name not in grouped)]
    values = np.array([si.get(name, 0.0) for name in names])
    statistics = dict.fromkeys(("si", "first", "total", "shapley"), values)
    statistics |= {"si_low": (values - margin).clip(0), "si_high": values + margin * (values > 0)}
    ranking = Ranking.of(names, statistics | {"significant": values > 0.01}, "si", members)
    r2 = float(values.sum())
    explanation = Explanation(sample.y, (Member("Expansion", r2, 1.0),), 0.01, **detail)
    return Result(sample, "auto", {}, 0, Findings(ranking, r2, "emulator", (), explanation))


def with_response(sample, values, **more):
    return replace(sample, response=replace(sample.response, values=np.array(values, float), **more))


def every(blocks, kind):
    """The blocks or marks of one kind, however deep."""
    found = []
    for block in blocks:
        if isinstance(block, kind):
            found.append(block)
        inner = block.blocks if isinstance(block, Section) else getattr(block, "panels", None)
        found += every(inner or getattr(block, "marks", ()), kind)
    return found


def result_sections(result, display):
    """Every view of a result, built."""
    views = (view for question in questions(result, display) for view in question.views)
    return tuple(Section(view.title, view.build()) for view in views)
