"""The five emulator methods on the g-function, whose indices are known exactly."""

import numpy as np
import pytest

from sa_desktop.methods.analysis import analyze_sample
from tests.samples import G_COEFFICIENTS, g_function, hypercube, sample_of

PARTS = 1 / 3 / (1 + G_COEFFICIENTS) ** 2
VARIANCE = np.prod(1 + PARTS) - 1
FIRST, TOTAL = PARTS / VARIANCE, PARTS * np.prod(1 + PARTS) / (1 + PARTS) / VARIANCE
PUBLISHED_ERROR = 0.031  # of the GBM column in Neptune's table


def on_g(method, rows, inputs=8, **settings):
    x = hypercube(rows, inputs)
    sample = sample_of(x, g_function(x))
    result = analyze_sample(sample, method, settings)
    table = result.table.reindex(sample.names[:8])
    return result, table, np.abs(table.si / result.table.si.sum() - TOTAL / TOTAL.sum()).sum()


def test_auto_is_all_but_exact_and_names_its_emulators():
    result, table, error = on_g("auto", 1000, 200)
    assert error < PUBLISHED_ERROR / 3
    np.testing.assert_allclose(table[["first", "total"]].T, [FIRST, TOTAL], atol=0.002)
    assert set(result.ranking.significant) <= set(table.index)
    assert ((table.si_low <= TOTAL / TOTAL.sum()) & (table.si_high >= TOTAL / TOTAL.sum()))[
        TOTAL > 0.01
    ].all()
    members = {member.title: member for member in result.findings.detail.members}
    assert 0.8 < members["Boosted trees"].r2 < result.r2
    assert sum(member.weight for member in members.values()) == pytest.approx(1)


def test_gbm_ranks_the_inputs_and_draws_their_vees():
    result, table, error = on_g("gbm", 5000)
    assert set(result.ranking.names[:2]) == {"x2", "x4"}
    assert result.ranking.names[2:4] == ("x7", "x6")
    assert table.si.sum() == pytest.approx(result.r2)
    assert error < PUBLISHED_ERROR
    assert table.relative_influence.sum() == pytest.approx(1)
    for curve in result.findings.detail.curves[:2]:
        np.testing.assert_allclose(curve.y, np.abs(4 * curve.x - 2), atol=0.12)


def test_absolute_loss_fits_the_median():
    x = hypercube(400, 3)
    y = x[:, 0] + 5 * x[:, 0] * (x[:, 2] > 0.9)
    result = analyze_sample(sample_of(x[:, :2], y), "gbm", {"loss": "absolute"}, "raw")
    curve = result.findings.detail.curves[0]
    assert np.median(np.abs(curve.y - curve.x)) < 0.04
    assert result.notices[0].code == "median-fit"


def test_mars_follows_the_kinks_and_gives_the_loss_of_fit():
    _, table, error = on_g("mars", 1000)
    assert error < PUBLISHED_ERROR / 3
    assert (table.loss_of_fit > 0.8 * TOTAL - 0.001).all()  # at least the total index, sampling aside
    assert table.loss_of_fit.x2 > table.loss_of_fit.x7 > table.loss_of_fit.x6 > table.loss_of_fit.x1


def test_pce_gives_the_variance_by_term():
    assert on_g("pce", 1000)[2] < PUBLISHED_ERROR / 2
    x = hypercube(100, 2)
    terms = analyze_sample(sample_of(x, 3 * x[:, 0] + x[:, 1]), "pce").findings.detail.terms
    assert (terms.inputs.tolist(), terms.degrees.tolist()) == ([[0], [1]], [[1], [1]])
    assert terms.shares == pytest.approx([0.9, 0.1], abs=0.01)
    additive = on_g("pce", 300, order=1)[0]
    assert not additive.findings.detail.pairs


def test_forest():
    result, _, error = on_g("forest", 1000, trees=20)
    assert set(result.ranking.names[:3]) == {"x2", "x4", "x7"}
    assert error < 0.25
