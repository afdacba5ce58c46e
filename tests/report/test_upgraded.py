from pathlib import Path

from sa_desktop.core.notices import Notice
from sa_desktop.project import storage
from sa_desktop.report.outline import summary
from tests.made_up import every


def test_an_upgrade_is_named_as_a_reason_for_being_out_of_date():
    study = storage.load(Path(__file__).parents[1] / "project/saved/format-1-settings.saproj")
    stale = [n.text for n in every(summary(study, study.reports[0]), Notice) if n.code == "out-of-date"]
    assert stale
    assert all("run by version 1.0.0, and the method" in text for text in stale)
