"""With only --response, an export gives the right inputs, or a refusal whose advice, followed once, does."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from tests.tables.files import INPUTS
from tests.tables.role_cases import CASES


def advised(cli, *words):
    outcome = cli("analyze", *words, "--json", "-")
    if outcome.status:
        advice = re.search(r"Add (--ignore.*) to leave", outcome.refusal)[1]
        assert "'" not in advice  # Command Prompt would pass a single quote on
        outcome = cli("analyze", *words, *shlex.split(advice), "--json", "-")
    return outcome.results[0]


def names(result):
    return [member["name"] for each in result["inputs"] for member in each.get("members") or [each]]


def table(rows=300, **results):
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, 5)), columns=["w", "t", "R", "X", "Y"])
    return frame.assign(**{name: frame.eval(formula) for name, formula in results.items()})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.file)
def test_the_advice_leaves_the_inputs_alone(cli, case):
    result = advised(cli, INPUTS / case.file, "--response", case.response)
    assert sorted(names(result)) == sorted(case.inputs)
    assert tuple(names(result)[: len(case.ranked)]) == case.ranked
    first = [each["first"] for each in result["inputs"][: len(case.first)]]
    assert first == pytest.approx(case.first, abs=0.03)
    assert not case.sets or f"{case.sets} independent sets" in " ".join(result["notices"])


def test_a_result_that_failed_in_every_run_is_said_to(cli):
    words = "analyze", INPUTS / "dakota_all_failed.dat", "--response", "response_fn_*"
    outcome = cli(*words)
    outcome = cli(*words, *re.findall(r"--failure-code=\S+", outcome.err))
    assert "“response_fn_2” in dakota_all_failed failed in every run" in outcome.out + outcome.err


def test_an_input_named_y_stays_an_input(cli):
    frame = table(mass="w * t", stress="3 * Y + X + 0.5 * w").rename_axis("%eval_id")
    frame.to_csv("beam.dat", sep=" ")
    assert "“mass” seems to be a result" in cli("analyze", "beam.dat", "--response", "stress").refusal
    result = advised(cli, "beam.dat", "--response", "stress", "--method", "regression")
    assert names(result)[:3] == ["Y", "X", "w"]


def test_awkward_names_survive_the_advice(cli):
    frame = table(a="w + t", b="t + X", c="R + X", d="3 * Y + X")
    frame.rename(columns={"a": '-2" pipe', "b": "C:\\runs\\", "c": "a > b & c"}).to_csv("t.csv", index=False)
    assert sorted(names(advised(cli, "t.csv", "--response", "d", "--method", "regression"))) == [*"RXYtw"]


def test_the_ranking_is_withheld_from_a_copy_of_the_response_unless_it_is_named(cli):
    """The copy is in another unit and among the inputs, and its noise hides what it is a function of."""
    frame = table(600)
    dose = frame.w + np.random.default_rng(1).random(600)
    frame.insert(2, "Rem", 100 * dose)
    frame.assign(Dose=dose).to_csv("t.csv", index=False)
    words = "analyze", "t.csv", "--response", "Dose", "--method", "regression", "--json", "-"
    outcome = cli(*words)
    assert outcome.status
    assert "“Rem” seems to be a result, not an input: it is nearly a copy of “Dose”" in outcome.err
    assert names(cli(*words, "--input", "*").results[0])[0] == "Rem"
