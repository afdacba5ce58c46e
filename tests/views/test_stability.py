import re
from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.core.columns import Column
from sa_desktop.emulators.explanation import Stability
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.views.stability import NO, PARTLY, YES, chapter_blocks, concordance, result_blocks, verdict
from tests.made_up import plain_sample, result_with, with_response
from tests.samples import sample_of

WHOLE = {"x1": 0.5, "x2": 0.25, "x3": 0.22}


def halved(half, whole=WHOLE, replicates=None, margin=0.02):
    by_size = np.array([half, list(whole.values())])
    each = () if replicates is None else ("A", "B")
    stability = Stability(
        tuple(whole), np.array([100, 200]), by_size, each, replicates and np.array(replicates)
    )
    return result_with(whole, margin=margin, stability=stability)


def test_concordance_is_iman_and_conovers():
    values = np.random.default_rng(0).random((3, 7))
    ranks = 1 + (-values).argsort(axis=1).argsort(axis=1)
    scores = np.array([[sum(1 / j for j in range(rank, 8)) for rank in row] for row in ranks])
    first = sum(1 / j for j in range(1, 8))
    assert concordance(values) == pytest.approx(((scores.sum(axis=0) ** 2).sum() - 9 * 7) / (9 * (7 - first)))


def test_concordance_weighs_the_top_and_allows_ties():
    order = [5.0, 4, 3, 2, 1]
    assert (
        concordance(np.array([order, [4, 5, 3, 2, 1]])) < concordance(np.array([order, [5, 4, 3, 1, 2]])) < 1
    )
    assert concordance(np.array([[3.0, 1, 0, 0]] * 2)) == pytest.approx(1)
    assert concordance(np.ones((2, 1))) is None


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        (halved([0.48, 0.22, 0.25]), YES),  # a near tie may swap
        (halved([0.48, 0.25, 0.22], margin=0.1), PARTLY),
        (halved([0.38, 0.25, 0.22]), PARTLY),
        (halved([0.25, 0.45, 0.22]), NO),
        (halved([0.5, 0.25, 0.22], replicates=[[0.5, 0.2, 0.2], [0.2, 0.5, 0.2]]), PARTLY),
        (halved([0.2, 0.1], {"x1": 0.2, "x2": 0.1}), NO),
        (result_with({}), NO),
    ],
)
def test_the_answer(result, answer):
    assert verdict(result).answer == answer


@pytest.mark.parametrize(("swapped", "answer"), [(False, YES), (True, PARTLY)])
def test_a_stepwise_regression_is_repeated_in_each_replicate(swapped, answer):
    sample = plain_sample(3000)
    batch = np.arange(3000.0) % 3
    x1, x2 = sample.values("x1"), sample.values("x2")
    y = np.where(swapped & (batch == 2), x1 + 2 * x2, 2 * x1 + x2)
    sample = replace(with_response(sample, y), replicate=Column("Seed", batch, levels=("A", "B", "C")))
    result = analyze_sample(sample, "stepwise", {"ranks": False})
    assert result.findings.detail.stability.by_replicate[0] == pytest.approx([0.8, 0.2], abs=0.04)
    assert verdict(result).answer == answer
    assert (verdict(result).replicates == pytest.approx(1)) != swapped


def test_the_parts_of_a_hypercube_drawn_with_the_same_seed_are_random():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.permutation(1000) for _ in range(3)]) / 1000
    result = analyze_sample(sample_of(x, 2 * x[:, 0] + x[:, 1]), "stepwise", {"ranks": False})
    assert result.findings.detail.stability.by_size[-2] == pytest.approx([0.8, 0.2], abs=0.06)


def test_the_question_gets_its_answer_before_the_number_of_runs():
    assert re.match(
        r"Not yet: about \d+ more are needed\. ", result_blocks(halved([0.38, 0.25, 0.22]))[0].text
    )
    assert result_blocks(halved([0.5, 0.25, 0.22]))[0].text.startswith("Yes. ")


def test_the_chapter_opens_with_the_answer_for_each_response():
    first = chapter_blocks({"Dose": halved([0.5, 0.25, 0.22]), "Flux": halved([0.1, 0.5, 0.2])})[0]
    assert first.lead == "Were there enough realizations?"
    assert "Yes for Dose" in first.text
    assert "No for Flux" in first.text


@pytest.mark.parametrize("seed", range(4))
def test_each_claim_agrees_with_the_numbers(seed):
    rng, seen = np.random.default_rng(seed), set()
    for _ in range(150):
        whole = np.sort(rng.dirichlet(np.ones(4)) * rng.uniform(0.45, 1))[::-1]
        lines = np.maximum(
            whole + rng.choice([0.003, 0.02, 0.08]) * rng.normal(size=(3, 4)) * [[2], [1], [0]], 0
        )
        indices, margin = dict(zip(("x1", "x2", "x3", "x4"), whole, strict=True)), rng.choice([0.01, 0.1])
        result = result_with(
            indices, margin=margin, stability=Stability(tuple(indices), np.array([50, 100, 200]), lines)
        )
        found, change = verdict(result), np.abs(lines[1] - whole).max()
        falling = (np.diff(lines[:, :3]) < 0).all(axis=1)  # of the lines that are drawn
        claims = {
            "same order at every": falling.all(),
            "same order from half": falling[1] and not (np.diff(lines[0]) < 0).all(),
            "a different order": (np.diff(lines[1]) >= 0).any(),
            "is not fixed": ((np.diff(lines[1]) >= 0) & (-np.diff(whole) <= 0.05)).any(),
            "Yes for": change <= 0.05 and margin < 0.075 and result.r2 >= 0.5,
        }
        text = f"{found.reason} {chapter_blocks({'Dose': result})[0].text}"
        assert all(true for words, true in claims.items() if words in text), text
        assert all(change <= float(most) for most in re.findall(r"at most (\d\.\d+)", text))
        seen |= {words for words in claims if words in text}
    assert seen == set(claims)
