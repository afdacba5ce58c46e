import re
from dataclasses import replace
from functools import cache

import numpy as np

from sa_desktop.blocks.document import Bullets, Paragraph
from sa_desktop.blocks.tables import Table
from sa_desktop.core.results import Ranking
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
    assert dependent.startswith("x2") and "dependence: it is correlated with x1" in dependent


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


def with_sizes(result, sizes):
    ranking = Ranking.of(
        result.sample.names, {result.ranking.by: sizes, "significant": sizes > 0}, result.ranking.by
    )
    return replace(result, findings=replace(result.findings, ranking=ranking))


def checked_claims(found):
    """The claims that the comparison makes, each of which is asserted to hold."""
    text, disputes, _ = compared(found)
    ranked = {name: result.ranking.significant for name, result in found.items()}
    shares = [found[name].table.si / (found[name].table.si.sum() or 1) for name in ("auto", "pce")]
    leading = {name for each in shares for name in each.index[each >= 0.05]}
    missed = {name for name in leading if any(name not in each for each in ranked.values())}
    disputed = {line.split()[0] for line in disputes}
    assert missed <= disputed <= leading
    claims = {
        r"(Each) input with at least 5%": lambda _: not missed,
        r"disagree on (\d)": lambda count: int(count) == len(disputes),
        r"Both methods put (\w+) first": lambda name: ranked["auto"][0] == ranked["pce"][0] == name,
        r"count (.*) among": lambda names: set(re.findall(r"x\d", names)) <= leading - disputed,
    }
    made = {pattern: match[1] for pattern in claims if (match := re.search(pattern, text))}
    assert all(claims[pattern](words) for pattern, words in made.items()), text
    return set(made)


def test_each_claim_agrees_with_the_ranks():
    rng, seen = np.random.default_rng(0), set()
    for common in rng.dirichlet(np.ones(4) / 2, 200):
        seen |= checked_claims(
            {
                name: with_sizes(result, common * rng.lognormal(0, 0.4, 4) * (rng.random(4) < 0.9))
                for name, result in results("linear", "auto", "sobol", "pce").items()
            }
        )
    assert len(seen) == 4
