"""Known answers for comparisons, contributors, barriers and nested loops, from a standard normal response."""

from collections.abc import Iterator
from dataclasses import astuple, replace

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.cases import CORRELATIONS
from sa_desktop.answers.trials import EXACT, NORMAL_95, SMALL, Answer, Trial
from sa_desktop.core.arrays import Floats
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions import loops
from sa_desktop.decisions.barriers import through
from sa_desktop.decisions.contributors import contributions, sums
from sa_desktop.decisions.differences import Compared
from sa_desktop.decisions.information import value_of_information
from sa_desktop.decisions.pairing import Design, pairing, unpaired
from sa_desktop.methods.analysis import analyze_sample


def known_answers() -> Iterator[Trial]:
    for answers in (_comparison, _contributors, _barriers, _loops):
        yield Trial(cases.NORMAL, SMALL, answers, method="auto")


def _with(sample: Sample, values: Floats) -> Sample:
    return replace(sample, response=replace(sample.response, values=values))


def _comparison(result: Result) -> Iterator[Answer]:
    """The other scenario adds 0.6 x1 + 0.8 x4 - 1, and has its rows in the opposite order."""
    from scipy.stats import norm

    base, rows = _with(result.sample, result.sample.raw + 10), result.rows_used
    change = 0.6 * base.values("x1") + 0.8 * base.values("x4") - 1
    inputs = tuple(replace(column, values=column.values[::-1]) for column in base.inputs)
    other = replace(_with(base, (base.raw + change)[::-1]), inputs=inputs)
    ids = tuple(map(str, range(rows)))
    both = Compared(
        base, other, ("A", "B"), pairing(Design("A", base.inputs, ids), Design("B", inputs, ids[::-1]))
    )
    found, ends = both.difference(), np.array([0, -1, 1]) * NORMAL_95 / rows**0.5
    yield Answer("Paired difference, with its interval", astuple(found.mean), ends - 1, 0.01)
    spread = np.std(change + 0.1 * base.raw) / 10
    ratio = astuple(found.ratio) if found.ratio else ()
    yield Answer("Ratio of the means, with its interval", ratio, 0.9 + ends * spread, 0.001)
    shares = [each.value for each in (found.lower, found.higher) if each]
    yield Answer("Shares of the pairs that are lower and higher", shares, norm.cdf([1, -1]), 0.03)
    apart = replace(both, pairing=unpaired("", "")).difference().mean
    known = ends * np.hypot(base.raw.std(), other.raw.std()) - 1
    yield Answer("Unpaired difference, with its interval", astuple(apart), known, 0.01)
    fit = analyze_sample(both.sample_of_difference(), scale="raw")
    yield Answer(
        "SI for the difference", [fit.ranking[n]["si"] for n in ("x1", "x4", "x2")], [0.36, 0.64, 0], 0.01
    )
    worths = value_of_information(fit, fit.sample.requirement).entries
    chances = [worth.reversal.value for worth in worths if worth.reversal]
    yield Answer("Chance that an input changes the choice", chances[:2], norm.sf([1 / 0.8, 1 / 0.6]), 0.005)


def _contributors(result: Result) -> Iterator[Answer]:
    """At the third time, where their sum peaks, the means of the parts are 3 and 2."""
    sample, times = result.sample, np.arange(4.0)
    shapes = {"x1": np.array([0.0, 1, 3, 1]), "x2": np.array([0.0, 3, 2, 0])}
    parts = [History(n, times, np.outer(1 + 0.1 * sample.values(n), shape)) for n, shape in shapes.items()]
    total = History("total", times, parts[0].values + parts[1].values)
    yield Answer("Parts found of a sum", sums([*parts, total]) == {"total": ("x1", "x2")}, 1, 0)
    found = contributions(replace(sample, history=total), parts)
    yield Answer("Peak of the mean, and its time", [found.total.value, found.time or 0], [5, 2], 0.001)
    ends = np.array([0, -1, 1]) * NORMAL_95 * 0.024 * (2 / result.rows_used) ** 0.5
    shares = [astuple(each.share) for each in found.shares]
    yield Answer("Shares at the peak, with their intervals", shares, [0.6 + ends, 0.4 + ends], 0.0005)


def _barriers(result: Result) -> Iterator[Answer]:
    """The intermediate result is the part of the response that comes from x1 and x2."""
    sample = result.sample
    middle = Column("middle", CORRELATIONS[0] * sample.values("x1") + CORRELATIONS[1] * sample.values("x2"))
    fit = analyze_sample(through(sample, [middle]), scale="raw")
    yield Answer(
        "Inputs that an intermediate result replaces", set(fit.sample.names) == {"middle", "x3", "x4"}, 1, 0
    )
    yield Answer(
        "SI of an intermediate result", fit.ranking["middle"]["si"], sum(CORRELATIONS[:2] ** 2), 0.02
    )


def _loops(result: Result) -> Iterator[Answer]:
    """x1 is held over each five runs. The textbook's mean squares give the split."""
    sample, inner = result.sample, 5
    sets = np.arange(result.rows_used) // inner
    held = replace(sample.column("x1"), values=sample.values("x1")[::inner][sets])
    y = held.values + sample.values("x2")
    nested = replace(
        _with(sample, y), inputs=(held, sample.column("x2")), clusters=Clusters("nested", sets, ("x2",))
    )
    table = y.reshape(-1, inner)
    between, within = inner * table.mean(axis=1).var(ddof=1), table.var(axis=1, ddof=1).mean()
    known = (between - within) / (between + (inner - 1) * within)
    yield Answer("Epistemic share of the variance", loops.split(nested).epistemic.value, known, EXACT)
    yield Answer("Means over the inner loop", loops.inner_means(nested).raw, table.mean(axis=1), EXACT)
    levels = np.array([-1.0, 1.0])
    beyond = (table[:, :, None] > levels).mean(axis=1)
    yield Answer(
        "Exceedance in each outer realization", loops.exceedance_family(nested, levels), beyond, EXACT
    )
