import numpy as np
import pytest

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.following import following
from sa_desktop.tables.labels import read_labels
from sa_desktop.tables.request import Request

ROWS = np.arange(40.0)
DATA = Dataset(
    "Runs",
    (
        Column("Kd", ROWS),
        Column("Well", ROWS % 2),
        Column("Soil", ROWS % 2, levels=("s", "c")),
        Column("y", ROWS**2),
    ),
    {"Kd": "input", "Well": "input", "Soil": "input", "y": "response"},
)


def with_levels(name, text):
    return read_labels(DATA, Request(text=f"name\tlevel names\n{name}\t{text}\n"))


@pytest.mark.parametrize(
    "text", ["0=dry; 1=wet, deep", "0.0 = dry, 1.0 = wet, deep", "FALSE: dry | TRUE: wet, deep"]
)
def test_level_names_as_they_are_typed(text):
    assert with_levels("Well", text).column("Well").level_names == {"0": "dry", "1": "wet, deep"}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [("Well", "dry; wet", "which level"), ("Kd", "0=dry", "no level"), ("Soil", "S=c", "Two levels")],
)
def test_doubtful_level_names_are_refused(name, text, said):
    with pytest.raises(Refusal, match=said):
        with_levels(name, text)


def test_a_sheet_describes_inputs_without_changing_a_sample():
    sheet = "Name\tDistribution\tType\tGroup\tLevels\n"
    sheet += "Kd\tLN(3, 2)\tEpistemic\tSite\t\nWell\t\tAleatory\tSite\t1=wet\n"
    read = read_labels(DATA, Request(text=sheet))
    for each in (read, following(DATA, read), edits.with_category(read, ["Well"])):
        kd = each.column("Kd")
        assert (kd.label, kd.unit, kd.distribution, kd.type, kd.group) == (
            "",
            "",
            "LN(3, 2)",
            "Epistemic",
            "Site",
        )
        assert (
            each.column("Well").level_title("1") == "wet" and each.aleatory == ("Well",) and not each.groups
        )
    assert read.digest("y") == DATA.digest("y")


def test_a_wordy_sheet_is_cut_at_its_own_separator():
    read = read_labels(
        DATA, Request(text="name,level names\nWell,0 = dry; 1 = 2 wells\nSoil,s = sand; c = clay\n")
    )
    assert read.column("Soil").level_titles == ("sand", "clay")
