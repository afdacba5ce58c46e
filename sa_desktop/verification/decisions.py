"""Known answers for the questions that follow a ranking, on a standard normal response."""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np

from sa_desktop.answers import cases
from sa_desktop.answers.cases import CORRELATIONS
from sa_desktop.answers.trials import EXACT, NORMAL_95, SMALL, Answer, Trial
from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.core.results import Result
from sa_desktop.decisions.compliance import compliance
from sa_desktop.decisions.information import value_of_information
from sa_desktop.decisions.rules import rules
from sa_desktop.decisions.shapley import explain
from sa_desktop.decisions.statistics import Estimate
from sa_desktop.decisions.what_if import what_if

_SIZES = np.abs(CORRELATIONS[:3])
_NAMES = ("x1", "x2", "x3")


def known_answers() -> Iterator[Trial]:
    for answers in (_compliance, _what_if, _information, _rules, _explanation):
        yield Trial(cases.NORMAL, SMALL, answers, method="auto")
    yield Trial(cases.NORMAL, cases.RANDOM, _intervals, method="auto")


def _compliance(result: Result) -> Iterator[Answer]:
    from scipy import stats

    y, rows = np.sort(result.sample.raw), result.rows_used
    mean = compliance(result, Limit(0.04))
    yield Answer(
        "Upper confidence limit of the mean", mean.bound, y.mean() + 1.645 * y.std() / rows**0.5, 0.003
    )
    runs = ((1.645 + 0.842) * y.std() / (0.04 - y.mean())) ** 2
    yield Answer("Runs to settle the verdict", rows + (mean.more_runs or 0), runs, 0.1, "relative")
    wilks = y[int(stats.binom.ppf(0.95, rows, 0.95))]
    percentile = compliance(result, Limit(2.0, "upper", Criterion("percentile", 0.95)))
    yield Answer("Wilks's limit of the 95th percentile", percentile.bound, wilks, EXACT)
    chance = compliance(result, Limit(-1.0, "lower", Criterion("chance", 0.05)))
    exact = stats.binomtest(int((y < -1).sum()), rows)
    known = exact.statistic, *exact.proportion_ci()
    yield Answer("Chance under a lower limit, with its interval", astuple(chance.estimate), known, 1e-6)
    verdicts = [mean.verdict == "too-close", percentile.verdict == "meets", chance.verdict == "fails"]
    yield Answer("Verdicts", verdicts, 1, 0)


def _what_if(result: Result) -> Iterator[Answer]:
    from scipy import stats

    after = what_if(result, {"x1": "normal(1, 0.5)"}, Limit(2.0)).after.statistics
    law = stats.norm(0.8, np.sqrt(1 - 0.75 * 0.8**2))
    found = [after[name].value for name in ("mean", "p05", "p50", "p95")]
    yield Answer("Mean and percentiles after a change", found, law.ppf([0.5, 0.05, 0.5, 0.95]), 0.02)
    yield Answer("Chance beyond the limit after a change", after["exceedance"].value, law.sf(2), 0.003)
    same = what_if(result, {})
    before, unchanged = ([astuple(e) for e in each.statistics.values()] for each in (same.before, same.after))
    yield Answer("Statistics after no change", unchanged, before, 0)


def _information(result: Result) -> Iterator[Answer]:
    from scipy.stats import norm

    by_name = {worth.names[0]: worth for worth in value_of_information(result, Limit(0.3)).entries}
    worths, scores = [by_name[name] for name in _NAMES], 0.3 / _SIZES
    yield Answer(
        "Variance that knowing an input removes", [w.variance.value for w in worths], _SIZES**2, 0.01
    )
    ranges = np.outer(_SIZES, [-1.645, 1.645])
    yield Answer("Range of the mean, once it is known", [(w.low, w.high) for w in worths], ranges, 0.02)
    yield Answer(
        "Chance of reversal", [w.reversal.value for w in worths if w.reversal], norm.sf(scores), 0.005
    )
    loss = _SIZES * (norm.pdf(scores) - scores * norm.sf(scores))
    yield Answer("Expected value of information", [w.evppi.value for w in worths if w.evppi], loss, 0.003)


def _intervals(result: Result) -> Iterator[Answer]:
    """The fit is exact, so the errors are those of the sampled means and standard deviations."""
    from scipy.stats import norm

    def reaches(title: str, found: Estimate | None, spread: float) -> Answer:
        ends = [found.value - found.low, found.high - found.value] if found else []
        return Answer(title, ends, NORMAL_95 * spread / np.sqrt(result.rows_used), 0.12, "relative")

    size, mean = _SIZES[0], what_if(result, {"x1": "normal(1, 0.5)"}).after.statistics["mean"]
    yield reaches("Interval on the mean after a change", mean, np.sqrt(1 - size**2))
    worth, score = value_of_information(result, Limit(0.3)).entries[0], 0.3 / size
    spread = np.hypot(norm.sf(score), size * norm.pdf(score) / np.sqrt(2))
    yield reaches("Interval on the value of information", worth.evppi, spread)


def _rules(result: Result) -> Iterator[Answer]:
    """Their scores are compared with those on new runs, within one and a half standard errors."""
    found, x = rules(result, Limit(1.0)), np.random.default_rng(0).standard_normal((4, 100_000))
    met, beyond = found.holds(lambda name: x[result.sample.names.index(name)]), CORRELATIONS @ x > 1
    known = [beyond[met].mean(), met[beyond].mean()]
    yield Answer(
        "Density and coverage of the rules", [found.density.value, found.coverage.value], known, 0.07
    )
    yield Answer(
        "Conditions on the inert input", sum(c.input == "x4" for r in found.rules for c in r.conditions), 0, 0
    )


def _explanation(result: Result) -> Iterator[Answer]:
    causes = explain(result, row := int(result.sample.raw.argmax()))
    known = CORRELATIONS[:3] * [result.sample.values(name)[row] for name in _NAMES]
    yield Answer(
        "Causes of the highest run", [causes.effects[causes.names.index(n)] for n in _NAMES], known, 0.01
    )
