from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.blocks.document import Paragraph
from sa_desktop.blocks.figures import Bars
from sa_desktop.core.results import Ranking
from sa_desktop.core.scales import Scale
from sa_desktop.views.display import Display
from sa_desktop.views.ranking import ranking_bars, ranking_table
from tests.made_up import every, plain_sample, result_with


def test_every_input_is_listed_but_only_those_above_the_floor_are_ranked_and_printed():
    table = ranking_table(result_with({"x1": 0.2, "x2": 0.6, "x3": 0.005}), Display(), ["si"])
    assert [row[:4] for row in table.rows[:3]] == [
        (1, "x2", 0.6, ""),
        (2, "x1", 0.2, ""),
        (None, "x3", 0.005, "not distinguishable from zero"),
    ]
    assert (len(table.rows), table.printed) == (5, 2)
    assert "3 inputs are not distinguishable from zero" in table.note
    assert "R² is 0.805" in table.note


def test_members_follow_their_group_and_do_not_count_towards_the_length():
    inside = Ranking.of(
        ["x1", "x2"], {"first": np.array([0.1, 0.4]), "significant": np.ones(2, bool)}, "first"
    )
    result = result_with({"both": 0.5, "x3": 0.3}, members={"both": inside})
    table = ranking_table(result, Display(table_rows=1), ["si", "first"])
    assert [row[:4] for row in table.rows[:4]] == [
        (1, "x2 + x1", 0.5, 0.5),
        (None, "›\u00a0x2", None, 0.4),
        (None, "›\u00a0x1", None, 0.1),
        (2, "x3", 0.3, 0.3),
    ]
    assert table.printed == 3
    assert table.inputs[:4] == ("both", "x2", "x1", "x3")


def test_the_bars_sum_to_one_with_the_rest_and_the_unexplained():
    figure = ranking_bars(result_with({"x1": 0.5, "x2": 0.2, "x3": 0.1}), Display(table_rows=2))
    assert figure.panels[0].y.categories == ("x1", "x2", "All other inputs", "Unexplained")
    assert np.concatenate([bars.values for bars in every([figure], Bars)]) == pytest.approx(
        [0.5, 0.2, 0.1, 0.2]
    )


def test_noise_gets_no_bars():
    assert isinstance(ranking_bars(result_with({"x1": 0.004}), Display()), Paragraph)


def test_captions_name_the_scale():
    result = result_with({"x1": 0.9}, replace(plain_sample(), scale=Scale("log", 0.5)))
    for block in (ranking_table(result, Display(), ["si"]), ranking_bars(result, Display())):
        assert "y (log scale, floor 0.5)" in block.caption
