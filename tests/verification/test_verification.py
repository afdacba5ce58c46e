"""The verification passes, and it fails when any number that a method gives is wrong."""

from collections import defaultdict
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from pypdf import PdfReader

from sa_desktop.answers import cases
from sa_desktop.answers.cases import G_SHARES, ISHIGAMI
from sa_desktop.answers.trials import Answer, Trial, expecting
from sa_desktop.cli import main
from sa_desktop.core.progress import SILENT
from sa_desktop.decisions import information, what_if
from sa_desktop.designs.plans import OneAtATime
from sa_desktop.methods import registry
from sa_desktop.verification import checks, published, response, verify

# What a result holds besides its findings: the data, and the fitted emulator, which is never printed.
UNPRINTED = {"sample", "settings", "scale", "emulator"}


@pytest.fixture(scope="module")
def outcome():
    return checks.run_checks(SILENT)


def analyses(outcome, subject):
    """Each trial with its result."""
    own = (check for check in outcome.checks if check.subject == subject)
    return list({id(check.trial): (check.trial, check.result) for check in own}.values())


def changed(value, change, path=()):
    """A copy in which `change` is given the path and the value of each real number or array of them."""
    if is_dataclass(value):
        names = (each.name for each in fields(value) if each.name not in UNPRINTED)
        return replace(
            value, **{name: changed(getattr(value, name), change, (*path, name)) for name in names}
        )
    if isinstance(value, dict):
        return {
            key: changed(item, change, path if path[-1] == "members" else (*path, key))
            for key, item in value.items()
        }
    if isinstance(value, tuple):
        return tuple(changed(item, change, path) for item in value)
    real = isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
    flags = path[-1] == "leads" and value is not None
    return change(path, value) if real or path[-2:-1] == ("values",) or flags else value


def kinds(found):
    """The analyses that hold each kind of number."""
    holders = defaultdict(dict)
    for k, analysis in enumerate(found):
        changed(analysis[1], lambda path, value, k=k, analysis=analysis: holders[path].update({k: analysis}))
    return {path: list(each.values()) for path, each in holders.items()}


def fails(trial, result):
    try:
        with np.errstate(all="ignore"):
            return any(not answer.error <= answer.tolerance for answer in trial.answers(result))
    except np.linalg.LinAlgError:
        return True


def unnoticed(found, spoil, only=lambda path: True):
    """The kinds of number that pass every check after `spoil` has changed them."""

    def noticed(path, trial, result):
        return fails(trial, changed(result, lambda at, value: spoil(value) if at == path else value))

    return [
        ".".join(path)
        for path, holders in kinds(found).items()
        if only(path) and not any(noticed(path, *analysis) for analysis in holders)
    ]


def overwritten(value):
    return ~value if np.asarray(value).dtype == bool else value * 0 - 7


def test_every_method_passes_and_the_report_says_so(outcome, monkeypatch, tmp_path, capsys, qapp):
    assert [(c.subject, c.answer.quantity, c.answer.error) for c in outcome.checks if not c.passed] == []
    monkeypatch.setattr(checks, "run_checks", lambda progress: outcome)
    assert main(["verify", "--pdf", str(tmp_path / "report.pdf")]) == 0
    passed = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.endswith("pass")}
    assert passed >= {*registry.NAMES, "Response", "Libraries"}
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert all(words in text for words in ("Passed", "scipy", "Tolerance", "0.4146", "7,250", "Hill"))


@pytest.mark.parametrize("method", registry.NAMES)
def test_every_kind_of_number_has_a_check_that_fails_if_it_is_overwritten(outcome, method):
    assert unnoticed(analyses(outcome, method), overwritten) == []


@pytest.mark.parametrize("method", registry.NAMES)
def test_a_statistic_that_is_a_third_too_small_fails(outcome, method):
    def ranked(path):
        return path[-2:-1] == ("values",) and path[-1] not in ("significant", "selected")

    assert unnoticed(analyses(outcome, method), lambda value: value * 2 / 3, ranked) == []


def test_a_statistic_without_a_check_is_found(outcome):
    trial, result = analyses(outcome, "oat")[0]
    ranking = replace(result.ranking, values=result.ranking.values | {"novel": np.ones(2)})
    novel = replace(result, findings=replace(result.findings, ranking=ranking))
    assert "findings.ranking.values.novel" in unnoticed([(trial, novel)], overwritten)


@pytest.mark.parametrize("method", ["auto", "mars", "pce", "morris", "sobol"])
def test_an_interval_of_one_standard_error_fails(outcome, method):
    def narrowed(result, key):
        values = dict(result.ranking.values)
        if key in values:
            centre = values[key.rpartition("_")[0]]
            values[key] = centre + (values[key] - centre) / 1.96
        return replace(
            result, findings=replace(result.findings, ranking=replace(result.ranking, values=values))
        )

    found = analyses(outcome, method)
    ends = {key for _, result in found for key in result.ranking.values if key.endswith(("_low", "_high"))}
    assert ends
    assert [
        key for key in ends if not any(fails(trial, narrowed(result, key)) for trial, result in found)
    ] == []


@pytest.mark.parametrize("method", ["gbm", "forest"])
@pytest.mark.parametrize("key", ["si", "first", "total"])
def test_a_halved_interval_of_trees_fails(outcome, method, key):
    trial, result = next(each for each in analyses(outcome, method) if each[0].plan is cases.RANDOM)
    values = result.ranking.values
    halved = {end: (values[key] + values[end]) / 2 for end in (f"{key}_low", f"{key}_high")}
    ranking = replace(result.ranking, values=values | halved)
    assert fails(trial, replace(result, findings=replace(result.findings, ranking=ranking)))


def test_a_band_or_a_pair_interval_of_one_standard_error_fails(outcome):
    def with_detail(result, **changes):
        return replace(
            result, findings=replace(result.findings, detail=replace(result.findings.detail, **changes))
        )

    def bands(result):
        curves = result.findings.detail.curves
        return with_detail(
            result, curves=tuple(replace(c, low=(c.y + c.low) / 2, high=(c.y + c.high) / 2) for c in curves)
        )

    assert any(fails(trial, bands(result)) for trial, result in analyses(outcome, "auto"))
    halved = unnoticed(analyses(outcome, "sobol"), lambda value: value / 1.96, lambda path: "errors" in path)
    assert halved == []


@pytest.mark.parametrize("module", [information, what_if])
def test_a_decisions_interval_of_one_standard_error_fails(outcome, monkeypatch, module):
    monkeypatch.setattr(module, "NORMAL_95", 1.0)
    assert any(fails(*each) for each in analyses(outcome, "Decisions") if each[0].plan is cases.RANDOM)


@pytest.mark.parametrize("key", ["si_high", "first_high", "total_high"])
def test_an_upper_bound_of_zero_on_an_inert_input_fails(outcome, key):
    trial, result = next(each for each in analyses(outcome, "auto") if each[0].case is cases.NOISY)
    values = result.ranking.values
    ranking = replace(result.ranking, values=values | {key: values[key] * values["significant"]})
    assert fails(trial, replace(result, findings=replace(result.findings, ranking=ranking)))


def test_each_statistic_of_the_response_has_a_check(outcome, monkeypatch):
    found, printed = analyses(outcome, "Response"), response._printed
    for heading in printed(found[0][1]):
        monkeypatch.setattr(response, "_printed", lambda result, key=heading: printed(result) | {key: -7})
        assert any(fails(*analysis) for analysis in found), heading


def test_a_missing_value_fails():
    for found in ([np.nan, 1], [], [1]):
        assert not Answer("", found, [1, 1], 0.1).error <= 0.1


@pytest.mark.parametrize("settings", [{}, {"no such setting": 1}])
def test_a_wrong_answer_or_a_fault_fails_the_report(monkeypatch, settings):
    trial = Trial(cases.QUADRATIC, OneAtATime(), expecting(0.05, swing=(1.8, 2.6)), settings, method="oat")
    monkeypatch.setattr(checks, "trials_of", lambda subject: [trial] * (subject == "oat"))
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
