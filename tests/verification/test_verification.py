import numpy as np
import pytest
from pypdf import PdfReader

from sa_desktop.cli import main
from sa_desktop.methods import registry
from sa_desktop.verification import checks, published, verify
from sa_desktop.verification.cases import G_SHARES, ISHIGAMI


def test_every_method_passes_and_the_report_says_so(tmp_path, capsys, qapp):
    status = main(["verify", "--pdf", str(tmp_path / "report.pdf")])
    printed = capsys.readouterr().out
    assert status == 0, printed
    assert {line.split()[0] for line in printed.splitlines() if line.endswith("pass")} == {
        *registry.NAMES,
        "Libraries",
    }
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert all(words in text for words in ("Passed", "scipy", "Tolerance", "0.4146", "7,250", "Hill"))


def test_a_wrong_answer_or_a_fault_fails_it(monkeypatch):
    oat = next(trial for trial in checks._trials() if trial.method == "oat")
    wrong = checks.Trial("oat", oat.case, oat.plan, {"swing": ((1.8, 2.6), 0.05)})
    broken = checks.Trial("oat", oat.case, oat.plan, oat.answers, {"no such setting": 1})
    for trial in (wrong, broken):
        monkeypatch.setattr(checks, "_trials", lambda trial=trial: [trial])
        passed, document = verify()
        assert not passed and "FAILED" in document.subtitle
        assert "of oat" in document.sections[0].blocks[0].text


def test_the_known_answers_are_those_in_the_literature():
    np.testing.assert_allclose(ISHIGAMI.indices["first"], [0.3139, 0.4424, 0], atol=1e-4)
    np.testing.assert_allclose(ISHIGAMI.indices["total"], [0.5576, 0.4424, 0.2437], atol=1e-4)
    np.testing.assert_allclose(G_SHARES[[1, 6, 5, 2]], [0.4228, 0.1301, 0.0184, 0.0056], atol=1e-4)
    errors = [published.summed_error(column.values) for column in published.COLUMNS[:4]]
    assert errors == pytest.approx([0.031, 0.052, 0.056, 0.427], abs=1e-3)
    assert published.goodness_of_fit(published.COLUMNS[0].values) == pytest.approx(0.017, abs=1e-3)
