import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column
from sa_desktop.views.selection import sets_apart
from tests.made_up import plain_sample
from tests.samples import hypercube, sample_of


@given(st.floats(0.2, 0.8), st.booleans(), st.booleans())
def test_the_shares_quoted_are_those_of_the_realizations(cut, above, weighted):
    weight = Column("w", np.random.default_rng(0).uniform(0.2, 1, 600)) if weighted else None
    sample = replace(plain_sample(600, weight=weight), rows=np.arange(100, 600))
    x = sample.values("x3")
    selected = (x + 0.2 * (sample.values("x4") - 0.5) > cut) == above
    text = sets_apart(sample, np.append(sample.rows[selected], 7))
    side, bound, *shares = re.match(
        rf"{selected.sum()} of 500 realizations selected. "
        r"x3 is (above|at most) (\S+) in (\S+)% of them, against (\S+)%",
        text,
    ).groups()
    holds = (x > float(bound)) == above
    weights = sample.weights if weighted else np.ones(500)
    truth = [100 * np.average(holds[rows], weights=weights[rows]) for rows in (selected, ~selected)]
    assert (side == "above") == above and list(map(float, shares)) == pytest.approx(truth, abs=0.5)


def test_categories_and_switches_are_named_by_level():
    soil, pump = np.arange(300.0) % 3, np.arange(300.0) % 2
    inputs = Column("Soil", soil, levels=("clay", "sand", "silt")), Column("Pump", pump)
    text = sets_apart(replace(plain_sample(300), inputs=inputs), np.flatnonzero((soil == 1) & (pump == 1)))
    assert text == (
        "50 of 300 realizations selected. Soil is “sand” in 100% of them, against 20% of the rest. "
        "Pump is on (1) in 100% of them, against 40% of the rest."
    )


@pytest.mark.parametrize("repeats", [1, 10])
def test_a_random_selection_seldom_names_an_input(repeats):
    random, labels = np.random.default_rng(0), np.arange(100).repeat(repeats)
    clusters = Clusters("repeats", labels) if repeats > 1 else None
    sample = sample_of(hypercube(100, 20)[labels], labels, clusters=clusters)
    texts = [sets_apart(sample, np.flatnonzero((random.random(100) < 0.3)[labels])) for _ in range(100)]
    assert sum("No input differs" in text for text in texts) >= 92


def test_none_or_all_are_only_counted():
    assert sets_apart(plain_sample(), np.zeros(0, int)) == "0 of 200 realizations selected."
    assert sets_apart(plain_sample(), np.arange(200)) == "200 of 200 realizations selected."
