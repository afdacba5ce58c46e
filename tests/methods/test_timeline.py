import numpy as np
import pytest

from sa_desktop.blocks.figures import Line
from sa_desktop.core.columns import History
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.views.timeline import timeline_blocks
from tests.made_up import every
from tests.samples import hypercube, sample_of


def handover(steps):
    """x1 hands over to x2, which lowers the response. Nothing happens at first, nor from 0.5 to 0.6."""
    x, t = hypercube(200, 6), np.linspace(0, 1, steps)
    values = 3 + np.outer(x[:, 0], 1 - t) - np.outer(x[:, 1], t)
    values[:, (t < 0.1) | ((t > 0.5) & (t < 0.6))] = 0
    return sample_of(x, values.max(axis=1), history=History("y", t, values))


def test_si_follows_the_known_shares_with_gaps_and_at_a_bounded_number_of_times():
    result = analyze_sample(handover(500), "pce")
    timeline = result.timeline
    t, si = timeline.times, dict(zip(timeline.names, timeline.values["si"].T, strict=True))
    gaps = (t < 0.1) | ((t > 0.5) & (t < 0.6))
    assert (gaps.sum(), (~gaps).sum()) == (2, 20)
    assert np.isnan(si["x1"]).tolist() == gaps.tolist()
    assert si["x2"][~gaps] == pytest.approx((t**2 / (t**2 + (1 - t) ** 2))[~gaps], abs=0.02)
    figure, _ = timeline_blocks(result, timeline)
    assert figure.caption.startswith(
        "SI and PRCC against time for y (raw scale). Of 500 times, 22 are analyzed."
    )
    assert {line.name for line in every([figure], Line)} == {"x1", "x2", "R²"}


def test_a_regression_gets_prcc_alone_with_its_signs():
    timeline = analyze_sample(handover(21), "stepwise").timeline
    assert list(timeline.values) == ["prcc"]
    prcc = dict(zip(timeline.names, timeline.values["prcc"][timeline.times == 0.4][0], strict=True))
    assert prcc == pytest.approx({"x1": 1, "x2": -1}, abs=0.05)


def test_the_figure_says_when_inputs_outnumber_the_runs():
    x, t = hypercube(60, 80), np.array([1.0, 2.0])
    values = np.outer(x[:, 0], t) + x[:, [1]]
    result = analyze_sample(sample_of(x, values[:, 1], history=History("y", t, values)), "stepwise")
    assert "only for those that stepwise" in timeline_blocks(result, result.timeline)[0].caption


def test_one_log_floor_holds_at_every_time():
    result = analyze_sample(handover(12), "pce", scale="log")
    assert result.sample.scale.level == 0
    assert result.timeline.scale.level == pytest.approx(np.quantile(result.sample.raw, 0.99) / 1000, rel=0.01)


def test_a_front_that_polynomials_cannot_follow_is_still_explained():
    x, t = hypercube(300, 5), np.array([1.0, 1.2])
    values = 1 / (1 + np.exp(-12 * (t - 3 + x[:, :3].sum(axis=1, keepdims=True))))
    timeline = analyze_sample(sample_of(x, values[:, 1], history=History("y", t, values)), "pce").timeline
    assert timeline.r2.min() > 0.9
    assert timeline.values["si"][:, :3] == pytest.approx(np.full((2, 3), 1 / 3), abs=0.08)
