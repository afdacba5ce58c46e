from functools import cache

import numpy as np

from sa_desktop.blocks.document import Bullets, Paragraph
from sa_desktop.blocks.tables import Table
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.views import comparison
from sa_desktop.views.display import Display
from tests.samples import hypercube, sample_of

X = hypercube(300, 4)


@cache
def results(case, *methods):
    x = X.copy()
    x[:, 1] = x[:, 0] + 0.3 * x[:, 1] if case == "dependent" else x[:, 1]
    a, b, c = x[:, 0], x[:, 1] - 0.5, x[:, 2] - 0.5
    y = {"linear": 2 * a + b, "curved": a + 4 * b**2, "joint": a + 4 * b * c, "dependent": a + c}[case]
    return {method: analyze_sample(sample_of(x, y), method) for method in methods}


def compared(found):
    (section,) = comparison.sections(found, Display())
    by_kind = {type(block): block for block in section.blocks}
    return by_kind[Paragraph].text, by_kind[Bullets].items if Bullets in by_kind else (), by_kind.get(Table)


def test_methods_on_one_emulator_are_one_voice():
    text, disputes, table = compared(results("linear", "morris", "auto", "sobol", "regression"))
    assert "auto, sobol and morris read the same emulator" in text
    assert "Both methods put x1 first" in text and not disputes
    assert table.rows == (("x1", 1, 1, 1, 1, "2 of 2"), ("x2", 2, 2, 2, 2, "2 of 2"))
    assert "no independent check" in compared(results("linear", "morris", "auto"))[0]


def test_each_disagreement_has_its_reason():
    (curved,) = compared(results("curved", "pce", "rank-regression"))[1]
    assert curved.startswith("x2 matters in pce") and "not monotonic" in curved
    joint = compared(results("joint", "pce", "regression"))[1]
    assert len(joint) == 2 and all("interactions" in text for text in joint)
    (dependent,) = compared(results("dependent", "delta", "regression"))[1]
    assert dependent.startswith("x2") and "dependence: it moves with x1" in dependent


def test_results_are_compared_on_the_scale_that_they_share():
    sample = sample_of(X, np.exp(25 * X[:, 0] * X[:, 1]))
    found = {
        "both": analyze_sample(sample, "regression"),
        "raw": analyze_sample(sample, "delta", scale="raw"),
    }
    assert found["both"].scale == "log"
    assert compared(found)[2].caption.endswith("(raw scale)")


def test_noise_gives_no_ranks():
    sample = sample_of(X, np.random.default_rng(9).normal(size=len(X)))
    text, _, table = compared({method: analyze_sample(sample, method) for method in ("delta", "lasso")})
    assert "No method" in text and table is None
