import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader

import sa_desktop
from sa_desktop.core.results import Ranking

ANALYZE = ("analyze", "runs.csv", "--response", "y")
CHECKOUT = Path(__file__).parents[2]


def test_the_command_line_and_python_give_the_same_numbers(cli, runs):
    (printed,) = cli(*ANALYZE, "--json", "-").results
    result = sa_desktop.analyze(runs[["c", "a", "b"]], runs["y"])
    assert (printed["method"], printed["scale"], printed["rows_used"]) == ("auto", "raw", 200)
    assert printed["r2"] == result.r2
    assert [entry["name"] for entry in printed["inputs"]] == list(result.table.index) == ["a", "b", "c"]
    for key in ("si", "si_low", "si_high", "first", "total", "significant"):
        assert [entry[key] for entry in printed["inputs"]] == result.table[key].tolist()
    assert result.table["first"].tolist() == pytest.approx([0.9, 0.1, 0], abs=0.01)


def test_without_an_output_option_the_leading_inputs_are_printed(cli, runs):
    lines = cli(*ANALYZE).out.splitlines()
    assert lines[0].startswith("y: auto, raw scale, 200 realizations")
    assert [line.split()[0] for line in lines[2:4]] == ["a", "b"]


def test_the_imports_notices_reach_the_json_and_never_precede_a_refusal(cli, runs):
    runs.assign(Seed=range(7, 207)).to_csv("runs.csv", index=False)
    assert "no limit" in cli(*ANALYZE, "--scale", "exceedance").refusal
    outcome = cli(*ANALYZE, "--method", "regression", "--json", "-")
    assert "“Seed” is left out" in outcome.err
    assert "“Seed” is left out" in " ".join(outcome.results[0]["notices"])


def test_a_methods_settings_are_options(cli, runs):
    (result,) = cli(*ANALYZE, "--method", "gbm", "--gbm-loss", "absolute", "--json", "-").results
    assert result["settings"]["loss"] == "absolute"


def test_the_json_has_each_methods_own_findings(cli, runs):
    methods = [word for name in ("pce", "regression", "stepwise", "sobol") for word in ("--method", name)]
    pce, regression, stepwise, sobol = cli(*ANALYZE, *methods, "--json", "-").results
    curve = pce["curves"][0]
    assert (curve["name"], curve["y"]) == ("a", pytest.approx([3 * a + 0.5 for a in curve["x"]], abs=0.02))
    assert [regression["fit"][key] for key in ("intercept", "r2", "freedom")] == pytest.approx(
        [0, 1, 196], abs=1e-6
    )
    assert [step["name"] for step in stepwise["steps"]] == ["a", "b"]
    assert max(emulator["r2"] for emulator in sobol["emulators"]) > 0.999


@pytest.mark.parametrize("change, said", [(1e-12, "0 of 1, and 1 apart from rounding."), (1e-4, "0 of 1.")])
def test_a_rerun_tells_rounding_from_a_real_difference(cli, runs, monkeypatch, change, said):
    cli(*ANALYZE, "--method", "regression", "--save", "study.saproj")
    ranking = Ranking.of.__func__

    def moved(cls, names, values, by):
        return ranking(cls, names, {**values, "src": values["src"] * (1 + change)}, by)

    monkeypatch.setattr(Ranking, "of", classmethod(moved))
    assert f"reproduced exactly: {said}" in cli("run", "study.saproj").err


def test_run_reproduces_a_saved_project_and_writes_its_documents(cli, runs):
    first = cli(*ANALYZE, "--seed", 7, "--letter", "C", "--save", "study.saproj", "--json", "-")
    Path("runs.csv").unlink()
    again = cli(
        "run", "study.saproj", "--json", "-", "--pdf", "a.pdf", "--xlsx", "a.xlsx", "--docx", "a.docx"
    )
    assert again.results == first.results
    assert "reproduced exactly: 1 of 1" in again.err
    si = first.results[0]["inputs"][0]["si"]
    text = "".join(page.extract_text() for page in PdfReader("a.pdf").pages)
    assert f"{si:.3f}" in text and "C-1" in text
    cells = [cell for sheet in openpyxl.load_workbook("a.xlsx") for row in sheet.values for cell in row]
    assert any(cell == pytest.approx(si, rel=1e-14) for cell in cells if isinstance(cell, float))


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("analyze", "gone.csv", "--response", "y"), "gone.csv"),
        (("analyze", "runs.csv"), "--response"),
        (("analyze", "runs.csv", "--response", "dose"), "dose"),
        ((*ANALYZE, "--method", "magic"), "magic"),
        ((*ANALYZE, "--seed", "-1"), "seed"),
        ((*ANALYZE, "--limit", "nan"), "--limit"),
        ((*ANALYZE, "--scale", "exceedance"), "limit"),
        ((*ANALYZE, "--scale", "exceedance", "--limit", "99"), "at or below the limit of 99"),
        ((*ANALYZE, "--gbm-loss", "absolute"), "--method gbm"),
        ((*ANALYZE, "--json", "runs.csv"), "would overwrite runs.csv"),
        ((*ANALYZE, "--pdf", "nowhere/a.pdf"), "folder does not exist"),
        (("analyze", "other.csv", "--labels", "runs.csv", "--json", "runs.csv"), "would overwrite runs.csv"),
        (("run", "runs.csv", "--json", "runs.csv"), "would overwrite runs.csv"),
        (("run", "runs.csv"), "not an SA Desktop project"),
    ],
)
def test_a_refusal_is_one_line_and_loses_nothing(cli, runs, words, named):
    before = Path("runs.csv").read_bytes()
    assert named in cli(*words).refusal
    assert Path("runs.csv").read_bytes() == before


@pytest.mark.parametrize(("rows", "value", "named"), [(200, 4.2, "vary"), (3, None, "realizations")])
def test_a_response_that_cannot_be_analyzed_is_refused_with_its_file(cli, runs, rows, value, named):
    runs.head(rows).assign(y=value or runs["y"]).to_csv("runs.csv", index=False)
    refusal = cli(*ANALYZE).refusal
    assert "runs" in refusal and "“y”" in refusal and named in refusal


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from sa_desktop.cli import main; main(['--help'])", {"numpy", "pandas", "PySide6"}),
        ("from sa_desktop import analyze", {"PySide6", "pyqtgraph", "sklearn"}),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, unwanted):
    listing = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    loaded = subprocess.run([sys.executable, "-c", listing], capture_output=True, check=True, cwd=CHECKOUT)
    modules = set(loaded.stdout.decode().split())
    assert "sa_desktop" in modules and not unwanted & modules
