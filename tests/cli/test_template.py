from pathlib import Path

import docx

from tests.plots.templates import template

ANALYZE = ("analyze", "runs.csv", "--response", "y", "--method", "regression")


def test_the_template_is_kept_in_the_project(cli, runs, qapp):
    Path("house.docx").write_bytes(template())
    assert cli(*ANALYZE, "--template", "house.docx", "--title", "Cell 4", "--save", "p.saproj").status == 0
    Path("house.docx").unlink()
    assert cli("run", "p.saproj", "--keep", "--docx", "a.docx").status == 0
    assert [each.text for each in docx.Document("a.docx").paragraphs[1:3]] == [
        "Basin Waste Authority",
        "Cell 4",
    ]


def test_a_bad_template_is_refused_before_the_run_and_a_good_one_is_not_replaced(cli, runs):
    assert "runs.csv cannot be used as a Word" in cli(*ANALYZE, "--template", "runs.csv").refusal
    assert "gone.docx could not be opened" in cli(*ANALYZE, "--template", "gone.docx").refusal
    Path("house.docx").write_bytes(template())
    assert "would overwrite" in cli(*ANALYZE, "--template", "house.docx", "--docx", "house.docx").refusal
