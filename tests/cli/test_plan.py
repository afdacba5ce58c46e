import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sa_desktop.cli import main

INPUTS = [
    "--input",
    "Kd=log-uniform(1, 100)",
    "--input",
    "Flow=normal(10, 2) from 0",
    "--input",
    "Idle=uniform(0, 1)",
]


@pytest.mark.parametrize("plan", ["oat", "morris", "fast", "sobol", "derivative"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_plan_goes_through_the_simulator_and_back(plan, suffix, tmp_path, capsys):
    path = tmp_path / f"plan{suffix}"
    assert main(["plan", plan, *INPUTS, "--output", str(path)]) == 0
    runs = pd.read_csv(path) if suffix == ".csv" else pd.read_excel(path, engine="openpyxl")
    runs["Dose"] = runs.Kd / 10 + runs.Flow / 2
    runs = runs.sample(frac=1, random_state=0)
    files = [tmp_path / "both.csv"] if suffix == ".csv" else [path, tmp_path / "results.csv"]
    (runs if suffix == ".csv" else runs[["Realization", "Dose"]]).to_csv(
        files[-1], index=False, float_format="%.4g"
    )
    capsys.readouterr()
    assert main(["analyze", *map(str, files), "--response", "Dose", "--method", plan, "--json", "-"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["source"], result["r2"]) == ("design", None)
    assert [(each["name"], each["significant"]) for each in result["inputs"]] == [
        ("Kd", True),
        ("Flow", True),
        ("Idle", False),
    ]


def test_without_a_file_the_runs_are_counted(capsys):
    assert main(["plan", "sobol", *INPUTS, "--blocks", "64", "--pairs", "yes"]) == 0
    assert capsys.readouterr().out == "Sobol: 512 runs of 3 inputs\n"


def test_a_sample_gives_the_distributions_and_a_later_input_replaces_one(tmp_path):
    words = [
        "--like",
        "tests/inputs/clean.csv",
        "--ignore",
        "y",
        "--runs",
        "50",
        "-o",
        str(tmp_path / "plan.csv"),
    ]
    sample = pd.read_csv("tests/inputs/clean.csv")
    first, *others = sample.columns[1:-1]
    assert main(["plan", "lhs", *words, "--input", f"{first}=uniform(500, 501)"]) == 0
    plan = pd.read_csv(tmp_path / "plan.csv")
    assert list(plan.columns) == list(sample.columns[:-1]) and plan[first].min() > 500
    np.testing.assert_allclose(plan[others].mean(), sample[others].mean(), rtol=0.02)


def test_a_name_is_never_a_formula(tmp_path):
    (tmp_path / "inputs.csv").write_text('Name,Distribution,Parameters\n=1+1,uniform,"0, 1"\n')
    for suffix in (".csv", ".xlsx"):
        assert (
            main(
                ["plan", "lhs", "--inputs", str(tmp_path / "inputs.csv"), "-o", str(tmp_path / f"p{suffix}")]
            )
            == 0
        )
    cell = openpyxl.load_workbook(tmp_path / "p.xlsx")["Plan"]["B1"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert list(pd.read_csv(tmp_path / "p.csv").columns) == ["Realization", "'=1+1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lhs"], "has no inputs"),
        (["morris", *INPUTS, "--blocks", "8"], "no setting “blocks”"),
        (["lhs", *INPUTS, "-o", "plan.doc"], ".csv or .xlsx"),
        (["lhs", *INPUTS, *INPUTS[:2]], "Two columns would be named “Kd”"),
        (["lhs", "--like", "tests/inputs/clean.csv", "-o", "tests/inputs/clean.csv"], "is being read"),
    ],
)
def test_refusals(words, message, capsys):
    assert main(["plan", *words]) == 2
    assert message in capsys.readouterr().err
