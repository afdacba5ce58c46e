"""Each generated claim, read back from its text and checked against the numbers of a made-up result."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sa_desktop.blocks.tables import Precise, Table, formatted
from sa_desktop.core.columns import History
from sa_desktop.core.results import Ranking, Timeline
from sa_desktop.core.scales import Scale
from sa_desktop.emulators.explanation import Curve
from sa_desktop.views import emulated
from sa_desktop.views.data import distributions
from sa_desktop.views.display import Display
from sa_desktop.views.responses import statistics_table
from sa_desktop.views.sentences import brief, overview, particulars
from sa_desktop.views.sheet import sheets
from sa_desktop.views.timeline import timeline_blocks
from tests.made_up import GRID, curve, every, plain_sample, result_with, with_response

SEEDS = st.integers(0, 10**6)
NUMBER = r"(-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)"
HEIGHT = rf"(under |over |){NUMBER}"


def said(result, part=particulars):
    return " ".join(item for block in part(result, Display()) for item in block.items)


def value(text):
    return float(text.replace(",", ""))


def with_values(result, **values):
    ranking = replace(result.ranking, values=result.ranking.values | values)
    return replace(result, findings=replace(result.findings, ranking=ranking))


@settings(max_examples=200)
@given(SEEDS, st.sampled_from([0, 2070, -5e6]), st.sampled_from([0.002, 0.05, 0.4]))
def test_what_is_said_of_a_curve_lies_within_its_band(seed, offset, margin):
    random = np.random.default_rng(seed)
    sample = with_response(plain_sample(), offset + np.linspace(0, 1, 200))
    wave = np.sin(random.uniform(0.3, 7) * GRID + random.uniform(0, 6))
    free = random.random() + random.uniform(0, 0.7) * wave
    y, low, high = (offset + (free + side * margin).clip(0, 1) for side in (0, -1, 1))
    text = said(result_with({"x1": 0.9}, sample, curves=(Curve("x1", GRID, y, low, high),)))
    if low.max() <= high.min():
        assert "cannot be determined" in text and "increases" not in text
        return
    if steady := re.search(r"mean (rises|falls) (?:from|as)", text):
        assert (y[-1] > y[0]) == (steady[1] == "rises")
    if "rises, then falls" in text:
        assert y.max() > max(y[0], y[-1])
    if "falls, then rises" in text:
        assert y.min() < min(y[0], y[-1])
    if not (ends := re.search(f"from {HEIGHT} to {HEIGHT}", text)):
        assert (low == offset).any() or (high == offset + 1).any()
        return
    points = (0, -1) if steady else (y.argmin(), y.argmax())
    rounding = 0.13 * abs(value(ends[2]) - value(ends[4]))
    assert rounding > 0
    for point, bound, quoted in zip(points, ends.groups()[::2], ends.groups()[1::2], strict=True):
        if bound == "under ":
            assert value(quoted) >= high[point] - rounding
        elif bound == "over ":
            assert value(quoted) <= low[point] + rounding
        else:
            assert offset < low[point] and high[point] < offset + 1
            assert abs(value(quoted) - y[point]) <= rounding


def test_a_curve_clipped_at_zero_is_not_said_to_reach_zero():
    sample = with_response(plain_sample(), np.linspace(0, 2, 200), unit="mSv")
    y, low, high = ((0.374 - 0.45 * GRID + side).clip(0) for side in (0, -0.03, 0.03))
    result = result_with({"x1": 0.9}, sample, curves=(Curve("x1", GRID, y, low, high),))
    assert "falls from 0.374 to under 0.03 mSv" in said(result)
    ranges = next(t for t in every(emulated.sections(result, Display()), Table) if "Ranges" in t.caption)
    assert ranges.rows[0][2:4] == ("under 0.03", 0.374) and "as a bound" in ranges.note
    assert f"on the {result.scale} scale" in ranges.note


@pytest.mark.parametrize(
    ("first", "words"), [(0.3, "cannot be determined"), (0, "only through interactions")]
)
def test_a_leading_member_with_a_flat_curve_is_not_called_level(first, words):
    inside = {
        "first": np.array([first, 0.0]),
        "shapley": np.array([0.6, 0.3]),
        "significant": np.ones(2, bool),
    }
    members = {"Group": Ranking.of(["x1", "x2"], inside, "shapley")}
    text = said(result_with({"Group": 0.9}, members=members, curves=(curve("x1", 11 + 0 * GRID),)))
    assert words in text and "level" not in text


@given(SEEDS)
def test_the_input_to_learn_has_the_highest_first_order_index(seed):
    random = np.random.default_rng(seed)
    first = random.uniform(0.02, 0.2, 5)
    inside = {"first": first[:2], "shapley": np.array([0.2, 0.1]), "significant": np.ones(2, bool)}
    members = {"Group": Ranking.of(["x1", "x2"], inside, "shapley")}
    result = result_with({"Group": 0.3, "x3": 0.25, "x4": 0.2, "x5": 0.04}, members=members)
    text = said(with_values(result, first=np.append(0.3, first[2:])))
    name, share = re.search(rf"Knowing (\w+) exactly would remove {NUMBER}%", text).groups()
    assert name == f"x{first.argmax() + 1}" and value(share) == pytest.approx(100 * first.max(), abs=0.5)


@settings(max_examples=100)
@given(SEEDS)
def test_an_order_stands_without_a_caveat_only_where_every_lead_is_significant(seed):
    random = np.random.default_rng(seed)
    si = np.sort(random.uniform(0.02, 0.22, 4))[::-1]
    leads = si[:, None] - si > random.uniform(0, 0.05)
    result = result_with({f"x{j + 1}": each for j, each in enumerate(si)}, margin=0.5, leads=leads)
    text, named = brief(result, Display()), min(max((si >= 0.05).sum(), 1), 3)
    assert ("significant" not in text) == all(leads[i, i + 1 :].all() for i in range(named))
    assert ("first leads significantly" in text) <= leads[0, 1:].all()
    assert ("either may lead" in text) <= (not leads[0, 1] and leads[0, 2:].all())


def test_an_input_that_was_not_found_has_its_upper_bound_stated():
    result = result_with({"x1": 0.6})
    assert "not ranked" not in said(result, overview)
    result = with_values(result, si_high=np.array([0.9, 0.21, 0.1, 0.1, 0.1]))
    assert "An input that is not ranked could have an SI of up to 0.21." in said(result, overview)


def test_the_rest_of_r2_is_called_interaction_only_where_there_is_a_rest():
    for first, claimed in ((0.5, True), (0.9, False), (0.95, False)):
        result = with_values(result_with({"x1": 0.9}), first=np.array([first, 0, 0, 0, 0]))
        assert ("interactions" in every(emulated.sections(result, Display()), Table)[0].note) == claimed


def test_the_share_at_the_log_floor_is_stated_for_either_scale():
    sample = with_response(plain_sample(), np.arange(200.0))
    log = result_with({"x1": 0.9}, replace(sample, scale=Scale("log", 29.5)))
    for result in (log, replace(result_with({"x1": 0.9}, sample), also=log)):
        assert "floor of 29.5 holds 15% of the realizations" in said(result, overview)


@settings(max_examples=60)
@given(SEEDS, st.integers(-12, 12), st.integers(0, 7))
def test_statistics_have_the_digits_that_the_spread_needs(seed, power, narrowness):
    random = np.random.default_rng(seed)
    y = 10.0**power * (random.uniform(1, 10) + 10.0**-narrowness * random.normal(size=200))
    sample = with_response(plain_sample(), y)
    title = sheets(result_with({"x1": 0.9}, sample), Display())[0].panels[0].subtitle
    mean, high = map(value, re.search(f"mean {NUMBER}, .*95th {NUMBER},", title).groups())
    truth = pytest.approx(
        (y.mean(), np.quantile(y, 0.95, method="hazen")), abs=0.1 * (np.quantile(y, 0.95) - np.median(y))
    )
    assert (mean, high) == truth
    tables = (statistics_table(sample), "95th"), (distributions([sample.response], sample.rows)[1], "95%")
    for table, heading in tables:
        cells = {f.heading: formatted(c, f.format) for f, c in zip(table.fields, table.rows[0], strict=True)}
        assert (value(cells["Mean"]), value(cells[heading])) == truth


def test_a_precise_cell_keeps_its_digits_between_processes():
    assert formatted(pickle.loads(pickle.dumps(Precise(2072.96, 5)))) == "2,073.0"


@given(SEEDS)
def test_indices_against_time_have_a_gap_and_a_reason_wherever_the_fit_is_poor(seed):
    r2, times = np.random.default_rng(seed).uniform(0.3, 1, 6), 100.0 * np.arange(6)
    sample = plain_sample(history=History("y", times, np.zeros((200, 6)), time_unit="yr"))
    timeline = Timeline(times, ("x1",), {"si": r2[:, None], "prcc": np.full((6, 1), 0.5)}, r2)
    figure, _ = timeline_blocks(result_with({"x1": 0.9}, sample), timeline)
    si, prcc = (panel.marks[0].y for panel in figure.panels)
    assert (np.isnan(si) == (r2 < 0.5)).all() and np.isfinite(prcc).all()
    gaps = re.search("No SI is given at (.*) yr, where", figure.caption)
    named = np.zeros(6, bool)
    for start, end in re.findall(r"(\d+)(?: to (\d+))?", gaps[1] if gaps else ""):
        named |= (times >= int(start)) & (times <= int(end or start))
    assert (named == (r2 < 0.5)).all()
