"""Exports as they are after an engineer has worked on them, and as other programs write them."""

import datetime
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from SALib.sample import fast_sampler, sobol

from sa_desktop.tables.checks import check
from sa_desktop.tables.layout.cells import TEXT, meaning
from sa_desktop.tables.loading import preview
from sa_desktop.tables.readers import lines, text, workbooks
from sa_desktop.tables.request import Request
from tests.tables.files import (
    INPUTS,
    NAMES,
    VALUES,
    as_text,
    body,
    commanded,
    loaded,
    matrix,
    pasted,
    refusal,
    told,
    workbook,
    written,
)

ROWS = [[i + 1, *row] for i, row in enumerate(VALUES.tolist())]


@pytest.mark.parametrize("top", [0, 12])
@pytest.mark.parametrize("on_the_right", [True, False])
def test_statistics_beside_the_table_cost_no_realization(tmp_path, top, on_the_right):
    box = [[None, None]] * top + [["Statistic", "Value"], ["Mean", 2.1], ["SD", 0.9]] + [[None, None]] * 30
    pairs = zip([["Run", *NAMES], *ROWS], box, strict=False)
    rows = [[*row, None, *note] if on_the_right else [*note, None, *row] for row, note in pairs]
    data = loaded(workbook(tmp_path / "t.xlsx", Runs=rows))
    np.testing.assert_array_equal(matrix(data), VALUES)
    assert data.inputs == ("a", "b", "c")
    assert f"not read: columns {'G and H' if on_the_right else 'A and B'}" in told(data.notices)


def test_tables_side_by_side_are_joined_by_their_own_ids():
    results = sorted(([row[0], row[4]] for row in ROWS if row[0] != 7), key=lambda row: row[1])
    rows = [[*row[:4], "", *result] for row, result in zip(ROWS, [*results, ["", ""]], strict=True)]
    data = pasted(as_text(["Run", "a", "b", "c", "", "Run", "y"], rows))
    np.testing.assert_array_equal(matrix(data)[data.sample("y").rows], np.delete(VALUES, 6, axis=0))
    assert data.inputs == ("a", "b", "c")


def test_replicates_are_paired_by_their_names(tmp_path):
    for mark, values in {"wet": VALUES[:15], "dry": VALUES[15:]}.items():
        written(tmp_path / f"in_{mark}.csv", "Run,a,b,c\n" + body(first="{}", values=values[:, :3]))
        written(tmp_path / f"out_{mark}.csv", "Run,y\n" + body(first="{}", values=values[:, 3:]))
    data = loaded(*(tmp_path / f"{name}.csv" for name in ("in_wet", "out_dry", "in_dry", "out_wet")))
    np.testing.assert_array_equal(matrix(data), VALUES)


@pytest.mark.parametrize("names", [("run_id", "input_run_id"), ("index", "Realization")])
def test_the_id_that_names_the_run_outranks_one_that_counts_rows(names):
    results = [[place + 1, row[0], row[4]] for place, row in enumerate(ROWS[::-1])]
    data = pasted(
        as_text(["real_name", "a", "b", "c"], [row[:4] for row in ROWS]), as_text([*names, "y"], results)
    )
    np.testing.assert_array_equal(matrix(data), VALUES)


def test_sorted_results_are_not_joined_by_position():
    inputs = "a,b,c\n" + body(values=VALUES[:, :3])
    results = as_text(["Run", "y"], sorted(([row[0], row[4]] for row in ROWS), key=lambda row: row[1]))
    assert "not in the order of its ids" in refusal(pasted, inputs, results)
    assert pasted(inputs, results, id_column="none").row_count == 30


def test_a_long_table_is_a_history():
    rows = [[row[0], time, *row[1:4], row[4] * time] for time in (0, 10, 50) for row in ROWS]
    data = pasted(as_text(["Realization", "Time [yr]", "a", "b", "c", "Dose [mSv]"], rows))
    (history,) = data.histories
    assert (history.times.tolist(), history.time_unit, history.unit) == ([0, 10, 50], "yr", "mSv")
    np.testing.assert_array_equal(history.values, np.outer(VALUES[:, 3], [0, 10, 50]))
    np.testing.assert_array_equal(matrix(data, data.inputs), VALUES[:, :3])


def test_a_sampled_time_in_stacked_replicates_is_an_input():
    rows = [[i % 15 + 1, i % 4, *row] for i, row in enumerate(VALUES.tolist())]
    data = pasted(as_text(["Realization", "Time", *NAMES], rows))
    assert (data.row_count, data.histories, data.roles["Time"]) == (30, (), "input")


def test_sampled_dates_are_years_and_time_stamps_are_left_out(tmp_path):
    start = datetime.datetime(2000, 1, 1)
    rows = [
        [*row, start + datetime.timedelta(100 * (i * 7 % 30)), start + datetime.timedelta(minutes=i)]
        for i, row in enumerate(ROWS)
    ]
    data = loaded(workbook(tmp_path / "t.xlsx", Runs=[["Run", *NAMES, "Closure", "Started"], *rows]))
    np.testing.assert_allclose(data.column("Closure").values, 2000 + np.arange(30) * 7 % 30 * 100 / 365.2425)
    assert (data.roles["Closure"], data.roles["Started"]) == ("input", "ignored")


def test_fixed_widths_with_touching_numbers_spaced_names_and_few_units():
    values, names = VALUES - 0.5, ("Flow rate", "b", "Cover mass", "y")
    heading = "".join(f"{cell:>12}" for cell in names) + "\n" + f"{'m3/s':>12}{'kg':>24}\n"
    data = pasted(heading + "".join("".join(f"{v:12.5E}" for v in row) + "\n" for row in values))
    np.testing.assert_allclose(matrix(data, names), values)
    assert [data.column(name).unit for name in names] == ["m3/s", "", "kg", ""]


@pytest.mark.parametrize(
    ("header", "separator"),
    [("# a,b,c,y", " "), ("a, b, c, y", " "), ("a b c y", ","), ("a\t\tb\t\tc\ty", "\t")],
)
def test_a_header_with_a_separator_of_its_own(header, separator):
    np.testing.assert_array_equal(matrix(pasted(f"{header}\n{body(separator)}")), VALUES)


def test_a_printed_data_frame_with_a_space_in_a_name():
    names = ("a", "b c", "d", "y")
    np.testing.assert_allclose(matrix(pasted(pd.DataFrame(VALUES, columns=names).to_string()), names), VALUES)


@pytest.mark.parametrize("name", ["MC run", "Monte Carlo realization number", "Realization [-]", "Run (#)"])
def test_other_names_of_the_id(name):
    assert pasted(as_text([name, *NAMES], ROWS[::-1])).named("id") == (name,)


def test_remarks_beside_the_rows_cost_no_realization():
    notes = {
        0: ["Mean", 2.1, ""],
        1: ["Max", 3.9, ""],
        **{i: ["", "", f"check {i % 2}"] for i in range(9, 15)},
    }
    rows = [[*row, *notes.get(i, [""] * 3)] for i, row in enumerate(ROWS)]
    sample = pasted(as_text(["Run", *NAMES, "Statistic", "Value", "Comment"], rows)).sample("y")
    assert (len(sample.rows), sample.names) == (30, ("a", "b", "c"))


def test_unfilled_failed_and_copied_rows_are_left_out():
    shifted = (VALUES + 1).tolist()
    for names, rows, reason in (
        (NAMES, [*shifted, *[[0] * 4] * 5], "zero in every column"),
        (
            [*NAMES, "Status"],
            [[*row, "OK"] for row in shifted] + [[1, 1, 1, 0, "FAILED"]],
            "marked in “Status”",
        ),
        (["Run", *NAMES], ROWS + ROWS[-5:], "a copy of an earlier row"),
    ):
        data = pasted(as_text(names, rows))
        assert list(data.rows) == list(range(30))
        assert reason in told(data.exclusions)
    assert len(pasted(as_text(NAMES, [[0] * 4, *VALUES.tolist()])).rows) == 31  # as a Sobol' sequence starts


def test_the_overlap_of_a_restarted_export_counts_once():
    data = pasted(*(as_text(["Run", *NAMES], rows) for rows in (ROWS[:20], ROWS[15:])))
    np.testing.assert_array_equal(matrix(data)[data.rows], VALUES)


def test_runs_with_no_release_are_data():
    results = [[row[0], *([row[4], row[4] / 2, 500 + row[0]] if row[0] % 3 else [0, 0, 0])] for row in ROWS]
    inputs = as_text(["Run", "a", "b", "c"], [row[:4] for row in ROWS])
    assert len(pasted(inputs, as_text(["Run", "Dose", "Flux", "Arrival"], results)).rows) == 30


@pytest.mark.parametrize(("total", "role"), [(1, "weight"), (0.9, "input"), (100, "input")])
def test_weights_that_do_not_sum_to_one_are_pointed_out(total, role):
    shares = np.arange(30) * 7 % 30 / 435 * total
    data = pasted(as_text(["Weight [-]", *NAMES], np.column_stack([shares, VALUES]).tolist()))
    assert data.roles["Weight [-]"] == role
    assert ("--weights" in told(data.sample("y").notices)) == (role == "input")


def test_a_csv_that_excel_left_in_one_column(tmp_path):
    rows = [[line] for line in ("a,b,c,y\n" + body()).splitlines()]
    np.testing.assert_array_equal(matrix(loaded(workbook(tmp_path / "t.xlsx", Runs=rows))), VALUES)


def test_negatives_in_parentheses():
    cells = ("$(1,883)", "($12)", "(0.25)", "$ (7)")
    assert [meaning(cell, "point")[1] for cell in cells] == [-1883, -12, -0.25, -7]
    assert meaning("(1)", "point")[0] == TEXT


def test_a_power_of_ten_far_from_the_rest_is_asked_about_unless_its_runs_are_flagged(tmp_path):
    rows = [[*row[:4], -1e10 if row[0] < 3 else row[4], int(row[0] < 3)] for row in ROWS]
    plain = written(tmp_path / "plain.csv", as_text(["Run", *NAMES], [row[:5] for row in rows]))
    assert "--failure-code=-10000000000" in refusal(commanded, plain, "--response", "y")
    flagged = written(tmp_path / "flagged.csv", as_text(["Run", *NAMES, "failed_flag"], rows))
    assert len(commanded(flagged, "--response", "y").sample("y").rows) == 28


def test_the_deterministic_run_and_the_ranks_of_a_sorted_table_are_set_aside():
    rows = [[*row, rank + 1] for rank, row in enumerate(sorted(ROWS, key=lambda row: row[4]))]
    data = pasted(as_text(["Run", *NAMES, "Rank"], [["Deterministic", 0.5, 0.5, 0.5, 2, ""], *rows]))
    assert (data.row_count, data.inputs, data.responses) == (30, ("a", "b", "c"), ("y",))


@pytest.mark.parametrize(("sampler", "inputs", "size"), [(fast_sampler, 6, 257), (sobol, 12, 16)])
def test_a_sampling_plan_has_no_dependent_inputs_and_no_results_among_them(tmp_path, sampler, inputs, size):
    names = [f"v{j}" for j in range(inputs)]
    x = sampler.sample({"num_vars": inputs, "names": names, "bounds": [[0, 1]] * inputs}, size, seed=1)
    rows = np.column_stack([x, 3 * x[:, 0] + x[:, 1] * x[:, 2]]).tolist()
    data = commanded(written(tmp_path / "t.csv", as_text([*names, "y"], rows)), "--response", "y")
    assert not {each.topic for each in check(data)} & {"Dependent inputs", "Results among the inputs"}


@pytest.mark.parametrize("seed", range(8))
def test_a_result_is_told_from_the_stratified_input_that_all_but_decides_it(seed):
    random = np.random.default_rng(seed)
    x = (random.random((100, 4)) + np.argsort(random.random((100, 4)), axis=0)) / 100
    rows = np.insert(x, 1, 10 * x[:, 3] + x[:, 0], axis=1).tolist()
    assert pasted(as_text("abcde", rows)).responses == ("b",)


@pytest.mark.parametrize("seed", range(30))
def test_a_wide_file_reads_the_same_in_bulk_as_cell_by_cell(tmp_path, monkeypatch, seed):
    random = np.random.default_rng(seed)
    separator, mark = [(",", "."), (";", ","), ("\t", ".")][seed % 3]
    cells = [[repr(value).replace(".", mark) for value in row] for row in random.random((40, 150)).tolist()]
    odd = ["", " ", "#N/A", "inf", "-inf", "nan", "1e999", "1_0", "True", "1D5", "2-101", "µ", "0x1", "7 m"]
    for _ in range(4):
        cells[random.integers(40)][random.choice([0, 1, 70, 149, 149])] = random.choice(odd)
    cells[random.integers(5, 40)][150 - seed % 2 :] = []
    rows = [[f"#{i}", *row] if seed % 4 < 2 else row for i, row in enumerate(cells)]
    data = "".join(separator.join(row) + ["\n", "\r\n"][seed % 5 < 2] for row in rows).encode()

    def read():
        return text.read_text(io.BytesIO(data), len(data), Request(), lambda *_: None, True)[0]

    slow = read()
    for name, size in {"HEAD": 9000, "_BULK": 0, "FIRST_BLOCK": 100}.items():
        monkeypatch.setattr(text, name, size)
    monkeypatch.setattr(lines.LineReader, "block_size", 9000)
    fast = read()
    np.testing.assert_array_equal(fast.kinds, slow.kinds)
    np.testing.assert_array_equal(fast.lengths, slow.lengths)
    np.testing.assert_array_equal(*(np.where(np.isinf(g.values), np.nan, g.values) for g in (fast, slow)))


def test_the_preview_of_an_ods_reads_only_the_top_of_each_sheet(tmp_path, monkeypatch):
    original, path = INPUTS / "titles_units_statistics.ods", tmp_path / "two.ods"
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            if name == "content.xml":
                start, end = xml.rindex(b"<table:table "), xml.rindex(b"</table:table>") + 14
                xml = xml[:end] + xml[start:end].replace(b'table:name="', b'table:name="More ', 1) + xml[end:]
            new.writestr(name, xml)
    whole = preview(Request(str(original)))
    first = whole.detected.sheet
    monkeypatch.setattr(workbooks, "_HEAD", 12_000)
    for sheet in (first, f"More {first}"):
        top = preview(Request(str(path), sheet=sheet))
        assert (whole.complete, top.complete) == (True, False)
        assert top.cells == whole.cells[: len(top.cells)]
        assert 0 < top.rows < loaded(path, sheet=sheet).row_count == 120
