"""Scales, which every method gets from one place."""

import numpy as np
import pytest
from scipy.special import ndtri

from sa_desktop.core.notices import Refusal
from sa_desktop.core.scales import usual_floor
from sa_desktop.methods.analysis import analyze_sample
from tests.samples import hypercube, sample_of

X = hypercube(500, 3)
NORMAL = ndtri(X)


def regression(y, limit=None, **choices):
    return analyze_sample(sample_of(X, y, limit=limit), "regression", **choices)


def test_an_ordinary_response_stays_on_the_raw_scale():
    result = regression(X[:, 0] + X[:, 1])
    assert (result.scale, result.also) == ("raw", None)


def test_the_log_scale_leads_where_a_few_runs_dominate_and_the_raw_fit_is_poor():
    y = 10 ** (2 * NORMAL[:, 0])
    result = regression(y)
    assert (result.scale, result.also.scale) == ("log", "raw") and result.also.r2 < 0.5
    assert result.sample.scale.level == np.sort(y)[49]
    assert result.notices[0].code == "log-leads"
    assert "50 of the 500 realizations (10.0%)" in result.notices[-1].text


@pytest.mark.parametrize(("decades", "under"), [(1, 3), (100, 12)])
def test_the_automatic_floor_is_three_to_twelve_decades_under_the_99th_percentile(decades, under):
    y = 10 ** (decades * X[:, 0])
    assert usual_floor(y) == pytest.approx(np.quantile(y, 0.99, method="hazen") / 10**under)


def test_a_long_lower_tail_gets_a_caution():
    result = regression(-(10 ** NORMAL[:, 0]))
    assert (result.notices[0].code, result.also) == ("long-tail", None)


def test_the_log_scale_is_only_added_where_the_raw_fit_is_good():
    x = np.exp(2 * NORMAL)
    result = analyze_sample(sample_of(x, x[:, 0]), "regression")
    assert (result.scale, result.also.scale) == ("raw", "log")


def test_a_chosen_log_scale_has_a_floor_only_where_it_needs_one():
    assert regression(10 ** (9 * X[:, 0]), scale="log").r2 == pytest.approx(1)
    assert regression(np.maximum(X[:, 0] - 0.5, 0), scale="log").sample.scale.level == pytest.approx(
        49e-5, 0.01
    )
    with pytest.raises(Refusal, match="no logarithm"):
        regression(X[:, 0] - 0.5, scale="log")


def test_exceedance_analyzes_whether_the_limit_is_passed():
    assert regression(X[:, 0], limit=0.75, scale="exceedance").sample.y.mean() == 0.25
    assert regression(X[:, 0], limit=0.75, scale="exceedance", side="lower").sample.y.mean() == 0.75


@pytest.mark.parametrize("scale", ["auto", "log"])
@pytest.mark.parametrize("floor", [-1, 0, np.nan])
def test_a_floor_must_be_above_zero(scale, floor):
    with pytest.raises(Refusal, match="cannot have a floor"):
        regression(np.maximum(10 ** (2 * NORMAL[:, 0]) - 1, 0), scale=scale, floor=floor)


@pytest.mark.parametrize(
    ("method", "absent"), [("regression", "vif"), ("stepwise", "step"), ("oat", "input_at_low")]
)
def test_a_constant_input_has_no_effect_and_no_made_up_statistic(method, absent):
    ranking = analyze_sample(sample_of(X[:60], X[:60, 0], left_out=("fixed",)), method).ranking
    assert ranking["fixed"][ranking.by] == 0 and np.isnan(ranking["fixed"][absent])
