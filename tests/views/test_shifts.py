from dataclasses import replace

import numpy as np

from sa_desktop.core.results import Ranking
from sa_desktop.core.scales import Scale
from sa_desktop.views.assessment import shifts
from sa_desktop.views.display import Display
from tests.made_up import plain_sample, result_with


def kinds(earlier, later):
    return {change.title: change.kind for change in shifts.changes(earlier, later)}


def test_only_a_change_beyond_the_intervals_counts():
    earlier = result_with({"x1": 0.5, "x2": 0.3, "x3": 0.1})
    later = result_with({"x1": 0.3, "x2": 0.33, "x3": 0.1, "x4": 0.2, "x5": 0.025})
    same = "within intervals"
    assert kinds(earlier, later) == {"x1": "fell", "x4": "rose", "x2": same, "x3": same, "x5": same}
    text = shifts.blocks(earlier, later, Display())[0].text
    assert "rose beyond its intervals for x4 (0.000 to 0.200)" in text
    assert "fell beyond its intervals for x1 (0.500 to 0.300)" in text


def test_an_input_hidden_by_a_poor_fit_has_not_risen():
    assert kinds(result_with({"x2": 0.1}), result_with({"x1": 0.8, "x2": 0.1}))["x1"] == "within intervals"


def test_inputs_that_came_went_or_were_regrouped_are_not_compared():
    sample = plain_sample()
    inside = Ranking.of(["x2", "x3"], {"first": np.ones(2), "significant": np.ones(2, bool)}, "first")
    earlier = result_with({"x1": 0.5, "x2": 0.3}, replace(sample, inputs=sample.inputs[:4]))
    later = result_with(
        {"x5": 0.5, "g": 0.3}, replace(sample, inputs=sample.inputs[1:]), members={"g": inside}
    )
    apart = "grouped differently"
    assert kinds(earlier, later) == {"x1": "removed", "x5": "new", "x2": apart, "x2 + x3": apart}


def test_the_comparison_is_on_one_scale_or_not_at_all():
    raw = result_with({"x1": 0.9})
    logs = [result_with({"x2": 0.9}, replace(plain_sample(), scale=Scale("log", floor))) for floor in (1, 2)]
    assert shifts.on_one_scale(replace(logs[0], also=raw), replace(logs[1], also=raw)) == (raw, raw)
    paired = [replace(log, also=raw) for log in logs]
    assert shifts.blocks(*paired, Display())[0].code == "floors-differ"
    (notice,) = shifts.blocks(*logs, Display())
    assert notice.code == "scales-differ"
