from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sa_desktop.blocks.figures import Area, Labels, Line, Points, Rule, Stripe
from sa_desktop.core.columns import Column
from sa_desktop.core.scales import Scale
from sa_desktop.views.density import QUARTILES, density_panel
from sa_desktop.views.display import Display
from sa_desktop.views.emulated import input_figure
from sa_desktop.views.scatter import Cloud
from sa_desktop.views.sheet import sheets
from tests.made_up import GRID, curve, every, plain_sample, result_with, with_response
from tests.samples import hypercube, sample_of


def sheet(result):
    (only,) = sheets(result, Display())
    return only


def blue_line(panel):
    return next(line for line in every([panel], Line) if line.colour == "accent")


def test_the_sheet_has_the_density_a_panel_for_each_influential_input_and_the_fit():
    sample = with_response(plain_sample(limit=180), np.arange(1, 201), unit="mSv")
    curves = tuple(curve(name, 60 + 60 * GRID) for name in ("x1", "x2", "x3"))
    figure = sheet(result_with({"x1": 0.7, "x2": 0.2, "x3": 0.04}, sample, curves=curves))
    assert [panel.title for panel in figure.panels] == ["y (mSv)", "x1", "x2", "Held-out prediction"]
    density, first = figure.panels[:2]
    assert density.subtitle == "R² 0.940, mean 100, 50th 100, 95th 190, 99th 198"
    assert every([density], Rule)[0].text == "Limit 180: 10% above"
    assert first.subtitle == "SI 0.700"
    assert first.y.range == pytest.approx((60, 120), abs=3)
    assert [stripe.high for stripe in every([first], Stripe)] == [50.5, 100.5, 150.5, np.inf]


@pytest.mark.parametrize("zeros", [0, 60, 120, 170])
def test_a_response_over_many_decades_shows_every_quartile_on_a_log_axis(zeros):
    sample = with_response(plain_sample(), [*[0] * zeros, *np.geomspace(1e-5, 1000, 200 - zeros)])
    figure = sheet(result_with({"x1": 0.9}, sample, curves=(curve("x1", 20 + 60 * GRID),)))
    panel = figure.panels[1]
    bottom, top = panel.y.range
    stripes = every([panel], Stripe)
    heights = [np.ptp(np.log(np.clip([s.low, s.high], bottom, top))) / np.log(top / bottom) for s in stripes]
    assert panel.y.log and bottom < 20 and top > 80
    assert [stripe.colour for stripe in stripes] == list(QUARTILES) and min(heights) > 0.04
    assert ("strips at its foot" in figure.caption) == bool(zeros)
    if not zeros:
        assert [s.high for s in stripes[:3]] == pytest.approx(
            np.quantile(sample.raw, (0.25, 0.5, 0.75)), rel=0.05
        )


@pytest.mark.parametrize("kind", ["conditional", "local"])
def test_a_dependent_inputs_curve_is_not_called_partial_dependence(kind):
    curves = (replace(curve("x1", 9 + 4 * GRID), **{kind: True}),)
    caption = sheet(result_with({"x1": 0.9}, curves=curves)).caption
    assert kind in caption and "partial dependence" not in caption


def test_each_quartile_fills_a_quarter_of_the_density():
    sample = with_response(plain_sample(2000), np.random.default_rng(0).normal(size=2000))
    fills = every([density_panel(sample)], Area)
    areas = np.array([np.trapezoid(fill.high, fill.x) for fill in fills])
    assert tuple(fill.colour for fill in fills) == tuple(QUARTILES)
    assert areas / areas.sum() == pytest.approx([0.25] * 4, abs=0.02)


def test_zeros_stand_beside_ten_decades():
    panel = density_panel(with_response(plain_sample(), [*[0] * 80, *np.geomspace(1e-8, 100, 120)]))
    assert panel.x.log
    assert every([panel], Labels)[0].texts == ("40% zero",)
    assert [fill.colour for fill in every([panel], Area) if fill.x.max() < 1e-8] == ["quartile1", "quartile2"]


@pytest.mark.parametrize(
    ("scale", "heights", "shown"),
    [
        (Scale("log"), (1, 2), (10, 100)),
        (Scale("rank"), (0.25, 0.75), (50.5, 150.5)),
        (Scale("exceedance", 100), (-0.1, 0.8), (0, 0.8)),
    ],
)
def test_curves_are_in_the_responses_own_units(scale, heights, shown):
    sample = with_response(plain_sample(scale=scale), np.arange(1, 201))
    figure = sheet(result_with({"x1": 0.9}, sample, curves=(curve("x1", np.linspace(*heights, 21)),)))
    assert blue_line(figure.panels[1]).y[[0, -1]] == pytest.approx(shown)
    assert str(scale) in figure.caption


def test_a_category_gets_points_with_intervals_and_the_share_of_each_level():
    sample = plain_sample()
    soil = Column("x1", np.repeat([0.0, 2.0], (150, 50)), levels=("clay", "sand", "silt"))
    heights = curve("x1", np.array([10.0, 12.0]), x=np.array([0.0, 2.0]))
    panel = sheet(result_with({"x1": 0.9}, replace(sample, inputs=(soil,)), curves=(heights,))).panels[1]
    assert panel.x.categories == ("clay (75%)", "silt (25%)")
    (points,) = every([panel], Points)
    assert (points.y.tolist(), points.low.tolist()) == ([10, 12], [9.99, 11.99])
    assert panel.y.range[0] < 9.99 and panel.y.range[1] > 12.01


def test_many_inputs_go_on_to_another_sheet():
    sample = sample_of(hypercube(50, 12), np.arange(50))
    curves = tuple(curve(name, 10 * GRID) for name in sample.names)
    figures = sheets(result_with(dict.fromkeys(sample.names, 0.08), sample, curves=curves), Display())
    assert [len(figure.panels) for figure in figures] == [10, 4]


def test_an_input_shows_its_realizations_on_request_or_where_it_has_no_curve():
    result = result_with({"x1": 0.9}, curves=(curve("x1", 9 + 4 * GRID),))
    assert not every([input_figure(result, "x1", False)], Points)
    for figure in (input_figure(result, "x1", True), input_figure(result, "x4", False)):
        assert every([figure], Points)[0].y.tolist() == result.sample.raw.tolist()
    assert input_figure(result, "unknown", False) is None


def test_a_huge_scatter_plot_is_thinned_and_keeps_its_extremes():
    sample = plain_sample(20_000)
    rows, order = Cloud(sample).rows, np.argsort(sample.raw)
    assert len(rows) <= 1000
    assert {*order[:20], *order[-20:]} <= set(rows)


@given(
    st.integers(0, 999),
    st.integers(5, 300),
    st.floats(0, 0.95),
    st.sampled_from([0.01, 1, 8, 40]),
    st.booleans(),
)
def test_any_response_gives_marks_that_can_be_drawn(seed, rows, zeros, spread, rounded):
    random = np.random.default_rng(seed)
    y = random.lognormal(0, spread, rows) * (random.random(rows) > zeros)
    y = np.append(np.round(y) if rounded else y, (0.25, 3))
    sample = sample_of(np.column_stack([y[::-1]]), y, limit=1.0)
    x = np.unique(y)
    result = result_with({"x1": 0.9}, sample, curves=(curve("x1", x, x=x),))
    for panel in (*sheet(result).panels, *input_figure(result, "x1", True).panels):
        assert np.isfinite(panel.y.range or 0).all()
        for mark in every([panel], Line | Points):
            may_break = (
                isinstance(mark, Line) and mark.colour == "accent" and "dashed" in sheet(result).caption
            )
            for values, axis in ((mark.x, panel.x), (mark.y, panel.y))[: 1 if may_break else 2]:
                assert np.isfinite(values).all()
                assert not axis.log or (values > 0).all()
