"""Pairing, differences, contributors, barriers and nested loops, against known answers."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.decisions import loops
from sa_desktop.decisions.barriers import through
from sa_desktop.decisions.contributors import contributions, sums
from sa_desktop.decisions.differences import Compared, reversed_shares
from sa_desktop.decisions.pairing import Design, pairing, unpaired
from sa_desktop.project.assessment import pairing_of
from tests.assessments import dataset_of, design, dose, inputs, nested
from tests.samples import hypercube, sample_of

X = inputs()
IDS = tuple(map(str, range(1, 121)))
A = dataset_of("A", X, {"Peak": dose(X)}, ids=IDS)


def other(x=X, rows=slice(None), ids=IDS, values=None):
    """It is A less 1, in these rows."""
    values = dose(X) - 1 if values is None else values
    return dataset_of(
        "B", {n: v[rows] for n, v in x.items()}, {"Peak": values[rows]}, ids=tuple(np.array(ids)[rows])
    )


def compared(b, a=A):
    return Compared(a.sample("Peak"), b.sample("Peak"), ("A", "B"), pairing_of(a, b))


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize(
    ("b", "pairs", "codes"),
    [
        (other(), 120, []),
        (other(rows=np.random.default_rng(0).permutation(120)), 120, []),
        (other({n: np.array([float(f"{v:.4g}") for v in x]) for n, x in X.items()}), 120, []),
        (other(dict(reversed(X.items()))), 120, []),
        (other(rows=slice(None, None, -1), ids=IDS[::-1]), 120, ["paired-by-inputs"]),
        (other(ids=[f"run {each}" for each in IDS]), 120, ["paired-by-inputs"]),
        (other(rows=slice(3, None)), 117, ["unmatched-runs"]),
        (other(values=np.where(np.arange(120) < 4, np.nan, dose(X) - 1)), 116, ["broken-pairs"]),
        (other(X | {"Cap": X["Kd"][::-1]}), 120, ["own-inputs"]),
        (other(X | {"Thickness": np.full(120, 2.0)}), 120, []),
    ],
)
def test_runs_are_paired_however_they_were_saved(b, pairs, codes):
    found = compared(b).difference()
    assert (found.pairs, [notice.code for notice in found.notices]) == (pairs, codes)
    assert astuple(found.mean) == pytest.approx((-1, -1, -1))
    assert (found.lower.value, found.higher.value) == (1, 0)


@pytest.mark.parametrize(
    ("b", "words"),
    [
        (other(X | {"Kd": X["Kd"] * 1.01}), "different values of “Kd” in 120 of the 120 runs"),
        (other(inputs(seed=1)), "“Rain”, “Kd”, “Liner” and 1 more"),
        (
            other(inputs(seed=1), ids=[f"B{each}" for each in IDS]),
            "do not match: B lacks 1, 2, 3 and 117 more",
        ),
    ],
)
def test_a_mismatch_is_named_and_the_runs_are_compared_unpaired(b, words):
    found = compared(b).difference()
    assert words in found.notices[0].text
    assert (found.pairs, found.lower) == (0, None)
    assert found.mean.value == pytest.approx(-1)
    assert found.mean.high == pytest.approx(-1 + 1.98 * dose(X).std() * (2 / 120) ** 0.5, abs=0.01)
    with pytest.raises(Refusal, match="unpaired"):
        compared(b).sample_of_difference()


def test_categories_pair_by_name_and_switches_do_not_pair_by_chance():
    codes = np.arange(20.0) % 2
    one, two = (
        Column("Soil", codes, levels=("clay", "sand")),
        Column("Soil", 1 - codes, levels=("sand", "clay")),
    )
    assert len(pairing(Design("A", (one,), IDS[:20]), Design("B", (two,), IDS[:20])).base) == 20
    assert not pairing(
        Design("A", (one,), IDS[:20]), Design("B", (replace(one, values=1 - codes),), IDS[:20])
    )


def test_different_weights_or_units_are_not_passed_over():
    columns = A.columns[:4]
    weighted = Design("B", columns, IDS, Column("w", X["Kd"]))
    assert pairing(Design("A", columns, IDS), weighted).notices[0].code == "weights-differ"
    assert pairing(replace(weighted, weight=Column("w", 5 * X["Kd"])), weighted)
    with pytest.raises(Refusal, match="in mSv in A and in mrem in B"):
        compared(replace(A, columns=(*columns, replace(A.columns[4], unit="mrem"))))


def test_different_times_are_named():
    a, b = design("A"), design("B")
    b = replace(b, histories=tuple(replace(h, times=2 * h.times) for h in b.histories))
    (notice,) = (
        Compared(a.sample("Total"), b.sample("Total"), ("A", "B"), pairing_of(a, b)).difference().notices
    )
    assert "A has 5 from 0 to 400 yr, and B has 5 from 0 to 800 yr" in notice.text


def test_the_intervals_hold_the_truth_in_a_long_tail():
    random, held = np.random.default_rng(0), []
    for _ in range(200):
        x, w = random.normal(size=(2, 300, 2))
        a = sample_of(x, np.exp(x[:, 0]))
        same = Design("", a.inputs, tuple(map(str, range(300))))
        both = Compared(
            a, sample_of(x, 0.5 * np.exp(x[:, 0] + 0.5 * x[:, 1])), ("A", "B"), pairing(same, same)
        )
        apart = replace(
            both, other=sample_of(w, 0.5 * np.exp(w[:, 0] + 0.5 * w[:, 1])), pairing=unpaired("", "")
        )
        ratio = 0.5 * np.exp(0.125)
        found = both.difference(), apart.difference()
        held.append(
            [test for d in found for test in (holds(d.mean, (ratio - 1) * np.e**0.5), holds(d.ratio, ratio))]
        )
    assert ((np.mean(held, axis=0) > 0.9) & (np.mean(held, axis=0) < 0.995)).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_ratio_and_the_difference_agree_on_which_is_lower(seed):
    before, factor = np.random.default_rng(seed).lognormal([[0], [-0.25]], [[2], [0.5]], (2, 120))
    found = compared(
        other(values=before * factor), dataset_of("A", X, {"Peak": before}, ids=IDS)
    ).difference()
    assert holds(found.ratio, 1) == holds(found.mean, 0)


def test_the_ratio_has_a_floor_and_needs_values_that_are_not_negative():
    ratio = compared(other(values=np.where(X["Kd"] < 0.1, 0, dose(X) / 2))).sample_of_ratio(floor=0.01)
    assert ratio.raw == pytest.approx(np.where(X["Kd"] < 0.1, 0.01 / dose(X), 0.5))
    assert "In 12 pairs a value under 0.01" in ratio.notices[0].text
    negative = compared(other(values=dose(X) - 2))
    assert negative.difference().ratio is None
    with pytest.raises(Refusal, match="negative"):
        negative.sample_of_ratio()
    with pytest.raises(Refusal, match="-1 in every pair"):
        compared(other()).sample_of_difference()


def test_the_runs_alone_show_where_the_choice_reverses():
    x = hypercube(2000, 20)
    noise = np.random.default_rng(0).normal(size=2000)
    sample = sample_of(x, np.where(x[:, 2] > 0.8, 1, -1) + noise)
    assert reversed_shares(sample) == {"x3": pytest.approx(0.2)}
    assert not reversed_shares(replace(sample, aleatory=("x3",)))
    assert not reversed_shares(sample_of(x, noise))


@pytest.mark.parametrize("style", ["{:.17g}", "{:.6g}", "{:.2e}", "{:.3f}"])
@pytest.mark.parametrize("seed", range(5))
def test_a_sum_is_found_through_rounding_and_among_decoys(style, seed):
    random = np.random.default_rng(seed)
    parts = {f"Dose[{k}]": size * random.lognormal(size=200) for k, size in enumerate((5, 1, 0.2, 1e-9))}
    total = sum(parts.values())
    values = parts | {"Total": total, "Copy": total, "Well": 0.9 * total, "Other": random.lognormal(size=200)}
    values["Trace"] = np.zeros(200)
    columns = [Column(name, np.array([float(style.format(v)) for v in own])) for name, own in values.items()]
    assert sums(columns) == dict.fromkeys(("Total", "Copy"), tuple(parts))


def test_what_does_not_sum_has_no_contributors():
    a, b, c = np.random.default_rng(0).lognormal(size=(3, 200))
    assert not sums([Column("a", a), Column("b", b), Column("t", a + b + 0.05 * c)])
    assert not sums([Column("a", a), Column("b", b, unit="m"), Column("t", a + b)])
    assert sums([Column("a", np.where(c > 3, np.nan, a)), Column("b", b), Column("t", a + b)]) == {
        "t": ("a", "b")
    }


def test_the_shares_are_taken_at_the_peak_of_the_mean():
    a = design("A")
    found = contributions(a.sample("Total"), a.histories[:0:-1])
    assert (found.time, found.total.value) == pytest.approx((200, 2.5), abs=0.01)
    assert [(s.name, round(s.share.value, 2)) for s in found.shares] == [("Iodine", 0.8), ("Technetium", 0.2)]
    assert holds(found.shares[0].share, 0.8)
    with pytest.raises(Refusal, match="same times"):
        contributions(a.sample("Total"), [replace(a.histories[1], times=a.histories[1].times + 1)])


def test_a_share_allows_for_a_rival_peak():
    x = np.random.default_rng(0).uniform(1, 2, (100, 2))
    early, late = (History(str(k), np.arange(2.0), x * (np.arange(2) == k)) for k in range(2))
    sample = sample_of(x, x.max(axis=1), history=replace(early, values=x))
    assert astuple(contributions(sample, [early, late]).shares[0].share) == (1, 0, 1)


def test_an_intermediate_result_replaces_only_the_inputs_that_act_through_it():
    x = hypercube(600, 5)
    flux = Column("Flux", x[:, 0] + x[:, 1] + x[:, 2])
    sample = through(sample_of(x, flux.values + 2 * x[:, 2] + x[:, 3]), [flux])
    assert sample.names == ("x3", "x4", "x5", "Flux")
    assert "take the place of the inputs behind them: “x1” and “x2”." in sample.notices[0].text
    with pytest.raises(Refusal, match="No intermediate result varies"):
        through(sample_of(x, x[:, 0]), [Column("Flat", np.ones(600))])


@pytest.mark.parametrize("between", [0.3, 1, 3])
def test_the_split_holds_the_truth_with_unequal_inner_loops(between):
    random, held, truth = np.random.default_rng(0), [], between**2 / (1 + between**2)
    for _ in range(200):
        sets = np.arange(50).repeat(random.integers(2, 12, 50))
        y = between * random.normal(size=50)[sets] + random.normal(size=len(sets))
        found = loops.split(sample_of(y[:, None], y, clusters=Clusters("nested", sets))).epistemic
        held.append((holds(found, truth), found.value))
    assert 0.9 < np.mean(held, axis=0)[0] < 0.99
    assert np.mean(held, axis=0)[1] == pytest.approx(truth, abs=0.015)


def test_the_outer_sample_and_the_family_of_curves():
    sample = nested().sample("Peak")
    table, outer = sample.raw.reshape(60, 10), loops.inner_means(sample)
    assert outer.names == ("Kd", "Idle")
    assert sorted(outer.raw) == pytest.approx(sorted(table.mean(axis=1)))
    level = table[0, :1]
    for lower, beyond in ((False, table > level), (True, table < level)):
        assert sorted(loops.exceedance_family(sample, level, lower)[:, 0]) == pytest.approx(
            sorted(beyond.mean(axis=1))
        )
    assert loops.split(sample).noise == pytest.approx(0.1 / 1.1, abs=0.03)
    assert not loops.is_nested(A.sample("Peak"))
    assert not loops.is_nested(replace(sample, response=replace(sample.response, values=sample.values("Kd"))))
