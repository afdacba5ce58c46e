"""Projects that were saved in any format keep opening. docs/developing.md says how to change the format."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np
import pytest

import sa_desktop
from sa_desktop.core.records import RECORDS
from sa_desktop.core.settings import configure, setting
from sa_desktop.methods import registry
from sa_desktop.project import storage
from sa_desktop.project.codec import declare_records
from sa_desktop.project.migrations import MIGRATIONS
from sa_desktop.project.migrations.migration import Migration
from sa_desktop.report.outline import appendix
from tests.project.formats import sample_path
from tests.project.studies import completed, small_study
from tests.project.test_storage import plain, rewrite

CUSTOMIZED = sample_path("1-settings")  # saved by 1.0.0, with every method and no setting at its default


def with_methods(monkeypatch, **changes):
    method = registry.method
    monkeypatch.setattr(registry, "method", lambda name: replace(method(name), **changes))


@pytest.mark.parametrize("format", [*range(1, storage.FORMAT + 1), "1-settings"])
def test_a_project_of_each_format_opens_and_gives_its_appendix(format):
    study = storage.load(sample_path(format))
    assert {study.result(job).ranking.names[0] for job in study.jobs} == {"a"}
    assert study.responses[0].commentary == "Noted."
    assert "Results" in [section.title for section in appendix(study, study.reports[0]).sections]


@pytest.mark.parametrize("format", [1, "1-settings"])
def test_results_of_format_1_are_current_unless_their_method_has_changed(format, monkeypatch):
    study = storage.load(sample_path(format))
    for job in study.jobs:
        changed = registry.method(job.analysis).version > 1
        assert study.status(job) == ("out of date" if changed else "current")
    with_methods(monkeypatch, version=1)
    assert study.pending == ()
    assert not study.commentary_is_stale(*study.jobs[0][:2])


def test_format_1_opens_whole_and_survives_another_save(tmp_path):
    study = storage.load(CUSTOMIZED)
    (dataset,), (report,), (response,) = study.datasets, study.reports, study.responses
    assert (dataset.row_count, dataset.inputs, dataset.responses) == (61, ("a", "b", "c"), ("y", "h"))
    assert dataset.column("a").title_with_unit == "Cover life (yr)"
    assert [str(rule) for rule in dataset.filters] == ["c < 0.98"]
    assert "checked against the log file" in dataset.exclusions[0].text
    assert (report.title, report.paper, report.threshold) == ("Site C", "A4", 0.02)
    assert (response.limit, response.floor) == (4, 0.05)
    assert study.analysis("pawn").settings == {"level": 0.025, "slices": 5, "summary": "maximum"}
    assert len({run.result.method for run in study.runs}) == 17
    storage.save(study, tmp_path / "again.saproj")
    assert plain(storage.load(tmp_path / "again.saproj")) == plain(study)


def test_the_emulators_of_format_2_predict_as_they_did():
    study = storage.load(sample_path(2))
    for name in ("Neural network", "Gaussian process", "Product of curves", "Projection pursuit"):
        (result,) = (study.result(job) for job in study.jobs if job.analysis == name)
        emulator, held_out = result.findings.detail.emulator, result.findings.detail.predicted
        x, first = np.column_stack([*map(result.sample.values, emulator.inputs)]), emulator.fold_of_row == 0
        np.testing.assert_allclose(emulator.predict(x[first], 0), held_out[first], atol=1e-9)


def test_an_unreadable_result_of_format_1_costs_only_itself(tmp_path):
    def spoil(index, members):
        next(node for node in index["nodes"] if node[0] == "ShrinkagePath")[0] = "Unheard"

    rewrite(path := shutil.copy(CUSTOMIZED, tmp_path), spoil)
    study = storage.load(path)
    assert [job.analysis for job in study.jobs if study.status(job) == "not run"] == ["lasso"]


def test_adding_and_reordering_settings_leaves_results_current(monkeypatch):
    @dataclass(frozen=True)
    class Later:
        novel: int = setting(3, "", "")
        pairs: bool = setting(False, "", "")
        squares: bool = setting(False, "", "")
        level: float = setting(0.05, "", "")

    study = small_study()
    study = completed(study.update(replace(study.analyses[0], settings={"level": 0.01, "squares": True})))
    with_methods(monkeypatch, settings=Later)
    assert study.pending == ()
    assert study.update(replace(study.analyses[0], settings={"level": 0.01})).pending == study.jobs


def test_a_renamed_setting_migrates_with_its_results_current(monkeypatch, tmp_path):
    @dataclass(frozen=True)
    class Later:
        alpha: float = setting(0.05, "", "")

    study = small_study(method="delta")
    study = completed(study.update(replace(study.analyses[0], settings={"level": 0.01})))
    storage.save(study, tmp_path / "old.saproj")
    with_methods(monkeypatch, settings=Later)
    monkeypatch.setitem(MIGRATIONS, storage.FORMAT, Migration(settings={"delta": {"level": "alpha"}}))
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + 1)
    opened = storage.load(tmp_path / "old.saproj")
    assert opened.analyses[0].settings == {"alpha": 0.01}
    assert opened.status(opened.jobs[0]) == "current"


def test_a_changed_default_has_a_new_version_of_its_method():
    study = storage.load(sample_path(storage.FORMAT))
    for job in (job for job in study.jobs if study.status(job) == "current"):
        result = study.result(job)
        assert (
            result.settings.items() <= asdict(configure(registry.method(result.method).settings, {})).items()
        )


def test_a_new_process_reads_every_result_and_knows_every_record():
    script = (
        "import sys; from sa_desktop.project import codec, storage; "
        "print(sum(run.unreadable for run in storage.load(sys.argv[1]).runs)); "
        "codec.declare_records(); print(*codec.RECORDS)"
    )
    package = Path(sa_desktop.__file__).parent
    command = [sys.executable, "-c", script, sample_path(storage.FORMAT)]
    lost, *tags = subprocess.check_output(command, text=True, cwd=package.parent).split()
    source = "".join(path.read_text("utf-8") for path in package.rglob("*.py"))
    assert (lost, set(tags)) == ("0", set(re.findall(r'^@record\("(.+)"\)', source, re.MULTILINE)))


def test_the_records_are_those_of_the_newest_format():
    declare_records()
    with zipfile.ZipFile(sample_path(storage.FORMAT)) as archive:
        parts = [json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")]
    saved = {tag: set(content) for part in parts for tag, content in part["nodes"] if tag in RECORDS}
    assert saved == {tag: {field.name for field in fields(record)} for tag, record in RECORDS.items()}
