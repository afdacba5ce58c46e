from dataclasses import replace

import numpy as np
import pytest

from sa_desktop import analyze
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.core.scales import Scale
from sa_desktop.emulators.explanation import Pair
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.views.compliance import verdict_sentence
from sa_desktop.views.curves import shape
from sa_desktop.views.display import Display
from sa_desktop.views.sentences import brief, overview, particulars
from sa_desktop.views.wording import subject
from tests.made_up import GRID, curve, plain_sample, result_with, with_response


def lines(blocks):
    return " ".join(item for block in blocks for item in block.items)


def sentences(result, display):
    return f"{brief(result, display)} {lines(particulars(result, display))}"


def test_the_drivers_their_direction_and_range_and_the_fit():
    sample = plain_sample()
    sample = with_response(sample, sample.raw, unit="mSv")
    curves = curve("x1", 9 + 4 * GRID**4, (0.85, 1)), curve("x2", 12 - 2 * GRID, (0, 0.5))
    result = result_with(
        {"x1": 0.7, "x2": 0.2, "x3": 0.03}, sample, curves=curves, pairs=(Pair(("x1", "x2"), 0.12),)
    )
    assert sentences(result, Display()) == (
        "On the raw scale, the leading inputs are x1 (SI 0.700) and x2 (0.200). The emulator explains 93% "
        "of the variance. The mean rises from 9 to 13 mSv as x1 increases, most strongly between 0.85 and "
        "1. The mean falls from 12 to 10 mSv as x2 increases. Knowing x1 exactly would remove 70% of the "
        "variance on average, the highest estimate for any one input. The interaction of x1 and x2 accounts "
        "for 12% of the variance."
    )


@pytest.mark.parametrize(("index", "told"), [(0.06, False), (0.6, True)])
def test_a_summary_warns_of_a_strong_interaction(index, told):
    result = result_with({"x1": 0.5, "x2": 0.4}, pairs=(Pair(("x1", "x2"), index),))
    assert ("interaction of x1 and x2" in lines(overview(result, Display()))) == told


def test_a_summary_tells_of_the_limit_and_of_too_few_realizations():
    sample = with_response(replace(plain_sample(), limit=150), np.arange(1.0, 201))
    result = result_with({"x1": 0.2}, sample)
    text = lines(overview(result, Display()))
    assert "The limit of 150 is exceeded in 25% of the realizations." in verdict_sentence(result)
    assert "There were not enough realizations" in text


def test_three_close_inputs_are_not_called_two():
    text = brief(result_with({"x1": 0.32, "x2": 0.31, "x3": 0.30}), Display())
    assert "the order is uncertain" in text and "either" not in text


def test_an_input_that_acts_only_with_others_is_given_no_direction():
    x = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    result = analyze(x, x[:, 0] * (1 + 2 * x[:, 1]), method="pce")
    text = sentences(result, Display())
    assert "as x1 increases" in text
    assert "x2 acts only through interactions with other inputs" in text


def test_a_poor_fit_is_stated_first():
    assert brief(result_with({"x1": 0.2}), Display()).startswith(
        "The emulator explains only 20% of the variance."
    )


def test_noise_names_no_input():
    text = sentences(result_with({"x1": 0.004}), Display())
    assert "no input's influence is distinguishable from zero" in text
    assert "x1" not in text


@pytest.mark.parametrize(("second", "close"), [(0.42, True), (0.40, False)])
def test_a_lead_within_the_intervals_is_called_uncertain(second, close):
    assert ("either may lead" in brief(result_with({"x1": 0.45, "x2": second}), Display())) == close


def test_a_log_curve_is_told_in_own_units():
    sample = with_response(replace(plain_sample(), scale=Scale("log")), np.geomspace(1e-6, 100, 200))
    text = sentences(result_with({"x1": 0.9}, sample, curves=(curve("x1", -5 + 6 * GRID),)), Display())
    assert "The geometric mean rises from 1e-05 to 10 as x1 increases." in text


def test_a_category_is_told_by_its_levels():
    sample = plain_sample()
    soil = Column("x1", np.arange(200.0) % 3, levels=("clay", "sand", "silt"))
    sample = replace(sample, inputs=(soil, *sample.inputs[1:]))
    result = result_with(
        {"x1": 0.9}, sample, curves=(curve("x1", np.array([11, 13, 9.0]), x=np.arange(3.0)),)
    )
    assert "depends on x1, ranging from 9 for “silt” to 13 for “sand”" in sentences(result, Display())


@pytest.mark.parametrize(
    ("settings", "unit", "words"),
    [
        ([2.5, 10], "m", "is 13 with “x1” set to 2.5 m, and 9 with it set to 10 m."),
        ([0.0, 1], "", "is 13 with the switch “x1” off (0), and 9 with it on (1)."),
        ([0.0, 1], "m", "is 13 with “x1” set to 0 m, and 9 with it set to 1 m."),
    ],
)
def test_a_switch_is_told_by_its_settings(settings, unit, words):
    sample = replace(plain_sample(), inputs=(Column("x1", np.tile(settings, 100), unit=unit),))
    heights = curve("x1", np.array([13, 9.0]), x=np.array(settings))
    assert words in sentences(result_with({"x1": 0.9}, sample, curves=(heights,)), Display())


def test_selective_failure_labels_the_indices():
    result = result_with({"x1": 0.9}, plain_sample(notices=(Notice("among-successful-runs", "…"),)))
    assert "among successful runs" in brief(result, Display())
    assert "among successful runs" in subject(result)


def test_a_regression_tells_directions_from_its_signs():
    text = sentences(analyze_sample(plain_sample(), "regression"), Display())
    assert "The response rises with x1, and falls with x2." in text


@pytest.mark.parametrize("products", ["squares", "pairs"])
def test_a_regression_with_product_terms_tells_no_direction(products):
    assert "rises" not in sentences(analyze_sample(plain_sample(), "regression", {products: True}), Display())


def test_a_rank_regression_explains_ranks():
    assert "variance of the response's ranks." in brief(analyze_sample(plain_sample(), "stepwise"), Display())


@pytest.mark.parametrize(
    ("y", "words"),
    [
        (GRID**3 + 0.02 * np.sin(40 * GRID), "rises"),
        (-GRID, "falls"),
        (np.abs(GRID - 0.5), "falls, then rises"),
        (np.sin(3 * GRID), "rises, then falls"),
        (np.sin(12 * GRID), "varies with no steady trend"),
    ],
)
def test_shapes(y, words):
    assert shape(curve("x1", y)) == words


def test_ripples_within_the_band_are_no_change_of_direction():
    step = (GRID > 0.4) + 0.2 * np.sin(30 * GRID)
    assert shape(replace(curve("x1", step), low=step - 0.25, high=step + 0.25)) == "rises"
