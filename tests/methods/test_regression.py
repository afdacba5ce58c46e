"""The expected figures were recorded from R's lm, summary, drop1, rstandard and cor on `data()`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sa_desktop import analyze
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.notices import Refusal
from sa_desktop.estimators.prcc import prcc
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.tables.frames import from_frames
from tests.samples import g_function, hypercube, sample_of


def data():
    k = np.arange(1, 41)
    cover = np.array(["clay", "sand", "till"])[k * k % 7 % 3]
    x = pd.DataFrame({"a": 100 + (k * 37 % 41) / 4, "b": (k * k % 23) / 1000, "c": np.sin(k), "cover": cover})
    return x, (0.3 * x.a - 90 * x.b + x.c**2 + (x.cover == "sand") * 1.5 + np.cos(7 * k * k)).rename("y")


def as_in_r(found, *recorded):
    np.testing.assert_allclose(np.asarray(found, float), recorded, rtol=1e-9)


def test_values_agree_with_r():
    result = analyze(*data(), method="regression")
    table, fit = result.table.loc[["a", "b", "c", "cover"]], result.findings.detail
    terms = fit.coefficients
    as_in_r(
        terms.values,
        -3.15474761383,
        0.3295598760369,
        -78.77014994474,
        -0.2350098913022,
        2.094547154943,
        0.4278011979595,
    )
    as_in_r(
        terms.errors,
        4.291498816684,
        0.04029330132787,
        21.9953449152,
        0.1743598637468,
        0.3649633510421,
        0.415660425263,
    )
    as_in_r(
        terms.p,
        0.4673097919915,
        1.533051446694e-09,
        0.001055579370241,
        0.1866212119907,
        1.879866016194e-06,
        0.3106481952644,
    )
    as_in_r(table.t[:3], *(terms.values / terms.errors)[1:4])
    as_in_r(table.f, 66.89643255209, 12.82513044518, 1.816683372739, 30.98087658164)
    as_in_r(table.p, 1.533051446694e-09, 0.001055579370241, 0.1866212119907, 2.18510664326e-08)
    as_in_r(table.src[:3], 0.6318742483323, -0.2908662516648, -0.1113601157965)
    as_in_r(table.pcc[:3], 0.8142608865225, -0.5233489986763, -0.2252148051963)
    as_in_r(table.pearson[:3], 0.6234058957553, -0.4034254726002, -0.1057631581007)
    as_in_r(table.spearman[:3], 0.6172607879925, -0.4163871343101, -0.1322701688555)
    as_in_r(
        [fit.r2, fit.adjusted_r2, fit.f, fit.residual_sd],
        0.8107946608229,
        0.782970346238,
        29.13978917072,
        0.7101245432908,
    )
    as_in_r([result.r2], 0.7347397377255)
    as_in_r(fit.residuals[:3], 1.523742800033, -0.9182480333802, 0.7353872992128)
    as_in_r([fit.assumptions[k].statistic for k in (0, 1, 3)], 1.43129991962, 1.983500765158, 2.835667582509)
    assert list(table.significant) == [True, True, False, True]


def test_ranks_agree_with_r():
    result = analyze(*data(), method="rank-regression")
    table, terms = result.table.loc[["a", "b", "c"]], result.findings.detail.coefficients
    as_in_r(
        terms.values,
        6.744151884962,
        0.6216186516359,
        -0.2917003870834,
        -0.1383484485009,
        15.59984481358,
        2.862520393904,
    )
    as_in_r(table.srrc, 0.6216186516359, -0.2906037652049, -0.1383484485009)
    as_in_r(table.prcc, 0.8014093444394, -0.5116026910895, -0.2687276047323)


def test_squares_and_pairs_agree_with_r():
    x, y = data()
    sample = from_frames(x[["a", "b", "c"]], y).sample("y")
    terms = analyze_sample(
        sample, "regression", {"squares": True, "pairs": True}
    ).findings.detail.coefficients
    assert terms.factors[4:8] == (("a", "a"), ("b", "b"), ("c", "c"), ("a", "b"))
    as_in_r(
        terms.values[:5], -355.0886840684, 6.823448164854, 3077.840719143, -12.71403062971, -0.0298920941549
    )
    as_in_r(
        terms.values[5:], -6215.549829905, 1.082063100711, -28.72587127223, 0.1168080964605, 22.80456997595
    )
    as_in_r(terms.errors[:5], 237.350496556, 4.516510741988, 1118.065159423, 8.408754993272, 0.021481456709)
    as_in_r(
        terms.errors[5:], 6190.492594508, 0.4659559842303, 10.51956563606, 0.07920435696507, 46.76397544498
    )


def test_products_go_to_the_leading_inputs_when_all_would_be_too_many():
    x = hypercube(400, 60)
    sample = sample_of(x, x[:, 0] * x[:, 1] + (x[:, 2] - 0.5) ** 2)
    result = analyze_sample(sample, "regression", {"squares": True, "pairs": True})
    assert result.r2 == pytest.approx(1)
    assert set(result.ranking.significant) == {"x1", "x2", "x3"}
    assert [notice.code for notice in result.notices] == ["products-limited"]


@pytest.mark.parametrize("method", ["regression", "rank-regression", "stepwise", "lasso"])
def test_a_fit_that_explains_nothing_says_so_and_ranks_nothing(method):
    x = hypercube(1000, 8)
    result = analyze_sample(sample_of(x, g_function(x)), method)
    assert "explains nothing" in result.notices[0].text
    assert not result.ranking.significant
    assert (result.table[result.ranking.by] ** 2).sum() < 0.02


@given(st.integers(0, 1000), st.floats(0.001, 0.999), st.integers(-150, 150))
def test_coefficients_are_those_of_least_squares(seed, mixing, power):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    x[:, 1] = mixing * x[:, 0] + (1 - mixing) * x[:, 1]
    found = analyze_sample(sample_of(x, y * 10.0**power), "regression").findings.detail.coefficients.values
    np.testing.assert_allclose(found / 10.0**power, np.linalg.lstsq(np.c_[np.ones(30), x], y)[0], atol=1e-9)


def test_an_exact_combination_gets_no_coefficient():
    x = hypercube(50, 3)
    result = analyze_sample(
        sample_of(np.c_[x[:, :2], 1 - x[:, 0] - x[:, 1], x[:, 2]], x @ [2, 1, 3]), "regression"
    )
    np.testing.assert_allclose(result.table.coefficient[["x1", "x2", "x3", "x4"]], [2, 1, np.nan, 3])
    assert "“x3”" in result.notices[0].text


def test_more_inputs_than_rows_point_to_stepwise():
    x = hypercube(20, 30)
    with pytest.raises(Refusal, match="stepwise"):
        analyze_sample(sample_of(x, x[:, 0]), "regression")


def test_each_broken_assumption_is_named():
    x, noise = hypercube(400, 3), np.random.default_rng(4).normal(size=400)

    def broken(x, y):
        checks = analyze_sample(sample_of(x, y), "regression", scale="raw").findings.detail.assumptions
        return {check.code for check in checks if not check.met}

    assert broken(x, x[:, 0] + 0.1 * noise) == set()
    assert "linearity" in broken(x, x[:, 0] ** 2 + 0.1 * noise)
    assert "independence" in broken(x, x[:, 0] + 0.1 * np.cumsum(noise))
    assert "normality" in broken(x, x[:, 0] + 0.1 * noise**2)
    assert "constant-variance" in broken(x, x[:, 0] * (1 + 0.1 * noise))
    assert broken(np.c_[x, x[:, 0] + 0.02 * noise[::-1]], x[:, 0] + 0.1 * noise) == {"no-collinearity"}


def test_one_extreme_run_is_no_trend():
    x, y = np.exp(np.random.default_rng(2).normal(size=(2, 200, 30)))
    x[0, 3], y[0, 0] = 500, 800
    result = analyze_sample(sample_of(x, y[:, 0]), "regression", scale="raw")
    assert result.ranking["x4"]["p"] < 1e-50
    assert not result.ranking.significant


def test_repeated_rows_are_no_new_evidence():
    x, y = hypercube(40, 10), np.random.default_rng(3).normal(size=40)
    repeats = Clusters("repeats", np.tile(np.arange(40), 8))
    once = analyze_sample(sample_of(x, y), "regression")
    often = analyze_sample(sample_of(np.tile(x, (8, 1)), np.tile(y, 8), clusters=repeats), "regression")
    assert often.r2 == pytest.approx(once.r2)
    assert not often.ranking.significant


def test_whole_weights_give_the_coefficients_of_repeated_rows():
    (x, y), weights = data(), np.arange(40) % 3 + 1
    weighted = analyze(x, y, method="regression", weights=weights).table
    rows = np.repeat(np.arange(40), weights)
    repeated = analyze(x.iloc[rows].reset_index(drop=True), y.to_numpy()[rows], method="regression").table
    keys = ["coefficient", "src", "pcc", "pearson", "spearman"]
    pd.testing.assert_frame_equal(weighted[keys].sort_index(), repeated[keys].sort_index())


def test_ties_share_their_rank_in_any_order():
    x, y = np.repeat([0.0, 0, 1, 1], 5), np.repeat([1.0, 0, 0, 0], 5)
    for order in (np.arange(20), np.random.default_rng(0).permutation(20)):
        table = analyze_sample(sample_of(x[order, None], y[order]), "rank-regression").table
        assert table.spearman.iloc[0] == pytest.approx(-1 / np.sqrt(3))


def test_prcc_of_many_responses_is_that_of_each():
    x, y = data()
    found = prcc(from_frames(x, y).sample("y"), np.c_[y, np.ones(40), -y])
    as_in_r(found.prcc[0, :3], 0.8014093444394, -0.5116026910895, -0.2687276047323)
    np.testing.assert_allclose(found.prcc[2], found.prcc[0] * [-1, -1, -1, 1])
    assert np.isnan(found.prcc[1]).all()


def test_prcc_with_more_inputs_than_rows():
    x = hypercube(80, 200)
    responses = np.c_[x[:, 0] - x[:, 1], x[:, 2]]
    found = prcc(sample_of(x, responses[:, 0]), responses)
    assert found.screened
    assert [np.flatnonzero(row).tolist() for row in found.significant] == [[0, 1], [2]]
    np.testing.assert_allclose(found.prcc[0, :2], [1, -1], atol=0.05)
