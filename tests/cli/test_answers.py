import json

import numpy as np
import pytest

from sa_desktop.cli import main
from tests.samples import hypercube


@pytest.fixture
def analyze(tmp_path, capsys):
    """y = 2a + b, of uniform inputs."""
    x, path = hypercube(200, 2), tmp_path / "runs.csv"
    np.savetxt(path, np.column_stack([x, x @ [2, 1]]), delimiter=",", header="a,b,y", comments="")

    def run(*options):
        status = main(["analyze", str(path), "--response", "y", "--method", "pce", *options])
        return status, *capsys.readouterr()

    return run


def test_the_json_has_every_answer(analyze):
    options = "--limit", "1", "--side", "lower", "--criterion", "chance 10%", "--what-if", "a=uniform(0.5, 1)"
    (found,) = json.loads(analyze(*options, "--json", "-")[1])["results"]
    assert found["statistics"]["exceedance"]["value"] == pytest.approx(0.25, abs=0.04)
    assert found["statistics"]["p99"]["high"] is None
    assert [found["compliance"][key] for key in ("criterion", "verdict")] == ["chance 10%", "does not meet"]
    assert found["what_if"][0]["statistics"]["mean"]["after"] == pytest.approx(2, abs=0.02)
    assert found["what_if"][0]["verdict"] == "meets"
    assert found["value_of_information"][0]["variance"] == pytest.approx(0.8, abs=0.02)
    assert found["rules"][0]["conditions"][0]["name"] == "a"
    assert found["extremes"][0]["value"] < 0.3
    assert found["unanswered"] == {}


def test_an_answer_that_cannot_be_given_has_its_reason(analyze):
    (found,) = json.loads(analyze("--what-if", "a=5", "--json", "-")[1])["results"]
    assert found["compliance"] is None
    assert "no limit" in found["unanswered"]["compliance"]
    assert "outside the sampled values" in found["what_if"][0]["error"]


def test_the_text_has_the_verdict_and_the_advice(analyze):
    text = analyze("--limit", "2")[1]
    assert "It meets the limit. The mean is 1.5" in text
    assert "Measure a first" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--what-if", "a"], "cannot read"),
        (["--what-if", "aa=1"], "Is it “a”?"),
        (["--what-if", "a=narrow(-1)"], "cannot be used"),
        (["--what-if", "a=1", "--what-if", "a=0"], "twice"),
        (["--criterion", "p95"], "no limit"),
        (["--limit", "1", "--criterion", "p100"], "no criterion"),
    ],
)
def test_bad_options_are_refused_before_the_run(analyze, options, cause):
    status, _, error = analyze(*options)
    assert status == 2
    assert cause in error
    assert "[1/1]" not in error
