"""Cells that would change a result silently: cut, hidden, wrapped, overflowed or formatted as time."""

import datetime
import random
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sa_desktop.tables.layout.cells import TEXT, meaning
from sa_desktop.tables.readers import text as text_reader
from sa_desktop.tables.readers.truncation import without_cut_cell
from tests.tables.files import (
    INPUTS,
    NAMES,
    VALUES,
    as_text,
    loaded,
    matrix,
    pasted,
    refusal,
    told,
    workbook,
    written,
)

FINITE = st.floats(allow_nan=False, allow_infinity=False)


@given(
    FINITE,
    st.sampled_from(
        ["np.float64({})", "[{}]", "[[{}]]", "array([{}])", "({},)", "tensor({})", "Decimal('{}')"]
    ),
    st.sampled_from(["point", "comma"]),
)
def test_a_wrapped_number_is_that_number(value, wrapper, decimal):
    assert meaning(wrapper.format(value), decimal)[1] == value


@pytest.mark.parametrize("word", ["Kd[1]", "x(1)", "[0,1]", "[1 2]", "[-]", "[m]", "1:10"])
def test_names_ranges_and_units_are_not_unwrapped(word):
    assert meaning(word, "point")[0] == TEXT


def test_numbers_in_an_unknown_wrapper_are_not_ids():
    dataset = pasted(as_text(NAMES, [[f"Value({a})", *rest] for a, *rest in VALUES.tolist()]))
    assert not dataset.ids


@given(st.timedeltas(datetime.timedelta(-500), datetime.timedelta(500)))
def test_a_duration_is_hours(duration):
    assert meaning(str(duration), "point")[1:] == (
        pytest.approx(duration.total_seconds() / 3600, abs=1e-9),
        "h",
    )


@pytest.mark.parametrize("form", ["[h]:mm:ss", "h:mm:ss", "mm:ss"])
def test_durations_of_a_workbook_whatever_their_format(tmp_path, form):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "t.xlsx", Runs=[NAMES, *VALUES.tolist()]))
    for cell in book.active["D"][1:]:
        cell.number_format = form
    book.save(path)
    np.testing.assert_allclose(loaded(path).column("y").values, 24 * VALUES[:, 3], atol=1e-6)


def test_hours_and_minutes_as_excel_writes_them_to_text():
    rows = [[*row[:3], f"{i}:{i:02}"] for i, row in enumerate(VALUES.tolist())]
    np.testing.assert_allclose(pasted(as_text(NAMES, rows)).column("y").values, np.arange(30) * 61 / 60)


@settings(max_examples=200)
@given(st.integers(0, 10**9))
def test_a_cut_never_changes_a_number_much_and_a_whole_one_is_kept(seed):
    choose = random.Random(seed)
    form = choose.choice(["{:.5e}", "{:.6g}", "{!r}", "{:.9f}", '"{:.4e}"']).format
    scale = 10.0 ** choose.choice([-5, -4, 0, 3])
    values = [scale * choose.uniform(1, 20) for _ in range(100)]
    whole = "".join(f"\n0.5,{form(value)}" for value in values)
    assert without_cut_cell(whole, "", ",", "t") == (whole, [])
    cut = whole[: -choose.randint(1, len(form(values[-1])) - 1)]
    if not without_cut_cell(cut, "", ",", "t")[1]:
        assert float(cut.rpartition(",")[2]) == pytest.approx(values[-1], rel=0.1)


@pytest.mark.parametrize("lost", range(1, 40, 3))
@pytest.mark.parametrize("bulk", [0, 10**9])
def test_a_last_line_cut_anywhere_is_left_out(tmp_path, monkeypatch, lost, bulk):
    monkeypatch.setattr(text_reader, "_BULK", bulk)
    monkeypatch.setattr(text_reader, "FIRST_BLOCK", 200)
    text = as_text(NAMES, [[f"{value:.5e}" for value in row] for row in VALUES.tolist()]).rstrip()
    sample = loaded(written(tmp_path / "t.csv", text[:-lost])).sample("y")
    np.testing.assert_allclose(sample.raw, VALUES[:-1, 3])
    assert "left out: 30" in told(sample.notices)


def test_a_netlogo_file_cut_inside_its_quotation_marks(tmp_path):
    text = (INPUTS / "netlogo_final.csv").read_text()
    assert len(loaded(written(tmp_path / "t.csv", text[:-4])).sample("percent-burned").rows) == 161


def test_fields_that_touch_or_overflow():
    lines = ["".join(f"{value:8.4f}" for value in row) for row in VALUES.tolist()]
    lines[3], lines[5] = lines[3][:16] + "*" * 16, lines[5][:24] + "123.4567"
    dataset = pasted("\n".join(["".join(f"{name:>8}" for name in NAMES), *lines]))
    expected = VALUES.copy()
    expected[3, 2:], expected[5, 3] = np.nan, 123.4567
    np.testing.assert_allclose(matrix(dataset), expected, atol=1e-4)
    assert "“c” overflowed its field in 1 cell: C5" in told(dataset.notices)


def test_hidden_columns_are_named_and_hidden_titles_are_no_question(tmp_path):
    book = openpyxl.load_workbook(
        path := workbook(tmp_path / "t.xlsx", Runs=[["Title"], NAMES, *VALUES.tolist()])
    )
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.active.row_dimensions[1].hidden = True
    book.save(path)
    assert "read like the rest: “b” and “c”" in told(loaded(path).sample("y").notices)


def test_a_filter_on_a_long_table_hides_runs_or_times(tmp_path):
    rows = [[run, time, run * time] for run in range(1, 13) for time in range(6)]
    book = openpyxl.load_workbook(
        path := workbook(tmp_path / "t.xlsx", Runs=[["Run", "Time", "Dose"], *rows])
    )
    for line, (run, time, _) in enumerate(rows, 2):
        book.active.row_dimensions[line].hidden = run == 2 or time == 5
    book.save(path)
    dataset = loaded(path, hidden_rows="exclude")
    assert dataset.column("Dose").values[dataset.rows].tolist() == [
        4 * run for run in range(1, 13) if run != 2
    ]


def test_hidden_rows_of_an_xls_are_those_of_the_xlsx():
    old, new = (loaded(INPUTS / f"hidden_rows.{kind}", hidden_rows="exclude") for kind in ("xls", "xlsx"))
    assert len(old.rows) == 180 and old.rows.tolist() == new.rows.tolist()


def test_hidden_rows_of_an_ods(tmp_path):
    with (
        zipfile.ZipFile(INPUTS / "titles_units_statistics.ods") as old,
        zipfile.ZipFile(path := tmp_path / "t.ods", "w") as new,
    ):
        for name in old.namelist():
            rows = old.read(name).split(b"<table:table-row ")
            if len(rows) > 20:
                rows[20] = b'table:visibility="filter" ' + rows[20]
            new.writestr(name, b"<table:table-row ".join(rows))
    assert "1 hidden row" in refusal(loaded, path)
    assert len(loaded(path, hidden_rows="exclude").rows) == 119


def test_a_password_on_a_zip_or_an_ods(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", "secret")
        archive.filelist[0].flag_bits |= 1
    assert "protected by a password" in refusal(loaded, path)
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as archive:
        archive.writestr("content.xml", "secret")
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    assert "protected by a password" in refusal(loaded, path)
