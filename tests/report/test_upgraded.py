from pathlib import Path

import pytest

from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.tables import Table
from sa_desktop.core.notices import Notice
from sa_desktop.project import storage
from sa_desktop.report.outline import appendix, summary
from tests.made_up import every


@pytest.fixture(scope="module")
def study():
    return storage.load(Path(__file__).parents[1] / "project/saved/format-1-settings.saproj")


def test_an_upgrade_is_named_as_a_reason_for_being_out_of_date(study):
    stale = [n.text for n in every(summary(study, study.reports[0]), Notice) if n.code == "out-of-date"]
    assert stale
    assert all("run by version 1.0.0, and the method" in text for text in stale)


def test_the_analyses_of_one_response_have_captions_of_their_own(study):
    captions = [block.caption for block in every(appendix(study, study.reports[0]).sections, Table | Figure)]
    assert "Ranking of the inputs for y (raw scale) by “lasso”" in captions
    assert not [caption for caption in captions if captions.count(caption) > 1]
