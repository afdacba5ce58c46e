"""Projects that were saved in any format keep opening. docs/developing.md says how to change the format."""

import json
import zipfile
from dataclasses import fields

import pytest

from sa_desktop.core.records import RECORDS
from sa_desktop.project import storage
from sa_desktop.report.outline import appendix
from tests.project.formats import sample_path


@pytest.mark.parametrize("format", range(1, storage.FORMAT + 1))
def test_a_project_of_each_format_opens_and_gives_its_appendix(format):
    study = storage.load(sample_path(format))
    assert {study.result(job).ranking.names[0] for job in study.jobs} == {"a"}
    assert study.responses[0].commentary == "Noted."
    assert "Results" in [section.title for section in appendix(study, study.reports[0]).sections]


def test_the_records_are_those_of_the_newest_format():
    storage.load(path := sample_path(storage.FORMAT))  # which declares every record
    with zipfile.ZipFile(path) as archive:
        nodes = json.loads(archive.read(storage.INDEX))["nodes"]
    saved = {kind: set(content) for kind, content in nodes if kind[0].isupper()}
    assert saved == {name: {field.name for field in fields(record)} for name, record in RECORDS.items()}
