"""Layouts that simulators and people write, and those that must be asked about or refused."""

import struct
import zipfile

import numpy as np
import pytest

from sa_desktop.tables.layout.cells import MISSING, TEXT, meaning
from sa_desktop.tables.loading import load, preview, sheets, table_sheets
from sa_desktop.tables.request import Request
from tests.tables.files import (
    INPUTS,
    NAMES,
    VALUES,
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

PLAIN = "a,b,c,y\n" + body()
LINES = body().splitlines(keepends=True)
MEANS = ",".join(map(str, VALUES.mean(axis=0)))
ACROSS = "".join(f"{name},{body(values=VALUES.T[[j]])}" for j, name in enumerate(NAMES))


def numbered(pattern, separator=",", start=1):
    return separator.join(pattern.format(i + start) for i in range(30))


LAYOUTS = {
    "titles": "Landfill, base case\nSeed,12345\nRuns,30\n\n" + PLAIN,
    "title with no gap": "Results of run 7\n" + PLAIN,
    "comments": "# made by a script\n# on a Monday\n" + PLAIN + "# end\n",
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "code fence": "```csv\n" + PLAIN + "```\n",
    "markdown": "|a|b|c|y|\n|---|---|---|---|\n" + "".join(f"|{line}|\n" for line in body("|").split()),
    "group row": "Inputs,,,Results\n" + PLAIN,
    "full group row": "In,In,In,Out\n" + PLAIN,
    "units of one": "a,b,c,y\n1,1,-,1/yr\n" + body(),
    "units of dashes": "a,b,c,y\n-,-,-,-\n" + body(),
    "blank rows": "a,b,c,y\n\n" + "\n".join(LINES) + ",,,\n,,,\n",
    "repeated header": "a,b,c,y\n" + "".join(LINES[:12]) + "a,b,c,y\n" + "".join(LINES[12:]),
    "remark inside": "a,b,c,y\n" + "".join(LINES[:3]) + "restarted here\n" + "".join(LINES[3:]),
    "footer": PLAIN + "\nExported by the model\n",
    "trailing separators": "a,b,c,y\n" + body().replace("\n", ",\n"),
    "unlabelled means": PLAIN + "\n" + MEANS + "\n",
    "foreign statistics": "run,a,b,c,y\n" + body(first="{}") + f"Gemiddelde,{MEANS}\n",
    "statistics first": "run,a,b,c,y\nMean,1,1,1,1\n5%,0,0,0,0\n" + body(first="{}"),
    "R row names": '"a" "b" "c" "y"\n' + body(" ", '"{}"'),
    "pandas index": ",a,b,c,y\n" + body(first="{}"),
    "numpy header": "# a b c y\n" + body(" "),
    "Dakota with no id": "%   a   b   c   y\n" + body("   "),
    "spaces and decimal commas": "a b c y\n" + body(" ").replace(".", ","),
    "tabs and decimal commas": "a\tb\tc\ty\n" + body("\t").replace(".", ","),
    "quoted decimal commas": "a,b,c,y\n"
    + "".join(f'"{x}"\n' for x in body('";"').replace(".", ",").replace(";", ",").split()),
    "GoldSim before version 11": "Result table\nRealization\ta\tb\tc\ty\n" + body("\t", "{}"),
    "GoldSim clipboard": "\ta\tb\tc\ty\nUnit\tm\tm\t\tmrem/yr\n\tFinal\tFinal\tFinal\tFinal\n"
    + body("\t", "Realization {}"),
    "across with labels": f",{numbered('#{}')}\n{ACROSS}",
    "across with statistics": f",{numbered('#{}')},Mean\n" + ACROSS.replace("\n", ",0.5\n"),
    "across with units": f"Result,Unit,{numbered('Realization {}')}\n"
    + "".join(f"{n},m,{body(values=VALUES.T[[j]])}" for j, n in enumerate(NAMES)),
    "across with no ids": ACROSS,
    "PEST++ transposed": f"parnme,{numbered('{}', start=0).replace('29', 'base')}\n{ACROSS}",
    "@RISK": "@RISK Data\nPerformed By: me\n\nName,a,b,c,y\n"
    "Description,Output,RiskUniform(0;1),RiskNormal(0;1),RiskPert(0;1;2)\n"
    "Iteration / Cell,$B$1,$B$2,$B$3,$B$4\n" + body(first="{}"),
    "Crystal Ball": "Statistics,a,b,c,y\nTrials,30,30,30,30\nBase Case,0,0,0,0\nMean,1,1,1,1\n\n"
    "Percentiles,a,b,c,y\n"
    + "".join(f"{p}%,1,2,3,4\n" for p in range(0, 101, 10))
    + "\nTrial values,a,b,c,y\n"
    + body(first="{}"),
    "summary below": PLAIN + "\nName,Low,High\na,0,1\nb,0,1\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_values(name):
    dataset = pasted(LAYOUTS[name])
    np.testing.assert_array_equal(matrix(dataset), VALUES)
    assert set(dataset.inputs + dataset.responses) == set(NAMES)


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_detected_choices_read_the_same_table(name):
    np.testing.assert_array_equal(matrix(load([preview(Request(text=LAYOUTS[name])).detected])), VALUES)


@pytest.mark.parametrize(
    ("word", "value", "unit"),
    [
        ("1.0D+05", 1e5, ""),
        ("2.5-101", 2.5e-101, ""),
        ("−3.5", -3.5, ""),
        ("1,234.5", 1234.5, ""),
        ("1.234,5", 1234.5, ""),
        ("1\u202f234,5", 1234.5, ""),
        ("1'234.5", 1234.5, ""),
        ("１２.５", 12.5, ""),
        ("3.2 m", 3.2, "m"),
        ("4e-3 µSv/yr", 0.004, "µSv/yr"),
        ("12%", 12, "%"),
        ("$1,200.50", 1200.5, "$"),
        ("2 m³", 2, "m³"),
        ("5 d", 5, "d"),
        ("2.5×10^-3", 0.0025, ""),
        ("0.1 1/yr", 0.1, "1/yr"),
    ],
)
def test_spellings_of_numbers(word, value, unit):
    assert meaning(word, "point")[1:] == (value, unit)


def test_what_is_no_number():
    for word in (
        "1-100",
        "1.2.3",
        "2020-01-05",
        "1/2",
        "10²",
        "about 3",
        "<0.01",
        "1_000",
        "#1",
        "3 or 4",
        "01/02/2024",
    ):
        assert meaning(word, "point")[0] == TEXT, word
    for word in ("#N/A", "#DIV/0!", "#NAME?", "-1.#IND", "nan", "-inf", "*****", "1e999", "n/a", "Err:502"):
        assert meaning(word, "point")[0] == MISSING, word


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["Porosité (µm)", "Größe °C", "Coût €"])
def test_encodings(tmp_path, encoding, name):
    (path := tmp_path / "t.csv").write_bytes(PLAIN.replace("a", name).encode(encoding))
    assert loaded(path).columns[0].name == name


def test_utf_8_is_not_taken_for_western_text(tmp_path):
    text = (
        "Model results\nDepth, mean|x1|flow rate|Pipe\nm|mrem/yr||°C\n"
        + "-8.647958E-01|2.179792E-09|2.79E+01|-9.7E+01\n" * 9
    )
    assert loaded(written(tmp_path / "t.csv", text)).column("Pipe").unit == "°C"


def test_another_encoding_can_be_chosen(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(PLAIN.replace("a", "線量").encode("shift_jis"))
    assert "another encoding" in told(loaded(path).notices)
    assert loaded(path, encoding="shift_jis").columns[0].name == "線量"
    assert "klingon" in refusal(loaded, path, encoding="klingon")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "Kd[U],Flow[m/s],Dose (adult),Pop [River; 1999] [kg]",
            [("Kd[U]", ""), ("Flow", "m/s"), ("Dose (adult)", ""), ("Pop [River; 1999]", "kg")],
        ),
        (
            "Kd [U],Kd [Pu],\\A\\K [m],\\B\\K [m]",
            [("Kd [U]", ""), ("Kd [Pu]", ""), ("\\A\\K", "m"), ("\\B\\K", "m")],
        ),
        ("a,a,b,a", [("a", ""), ("a (2)", ""), ("b", ""), ("a (3)", "")]),
        ("Sand,,Clay,\nK,n,K,n", [("Sand K", ""), ("Sand n", ""), ("Clay K", ""), ("Clay n", "")]),
        ("Inputs,,,Out\nT,K,m,g", [("T", ""), ("K", ""), ("m", ""), ("g", "")]),
        ("T,K,m,g\n°C,m/s,kg,[g COD]", [("T", "°C"), ("K", "m/s"), ("m", "kg"), ("g", "g COD")]),
        ("Inf,NA,2030,y", [("Inf", ""), ("NA", ""), ("2030", ""), ("y", "")]),
        ('"Dose\nat well",b,c,y', [("Dose at well", ""), ("b", ""), ("c", ""), ("y", "")]),
    ],
)
def test_names_and_units(header, expected):
    dataset = pasted(f"{header}\n{body()}")
    assert [(column.title, column.unit) for column in dataset.columns] == expected
    assert dataset.row_count == 30


def with_cell(text, row=4):
    return (
        "a,b,c,y\n"
        + "".join(LINES[:row])
        + text
        + LINES[row][LINES[row].index(",") :]
        + "".join(LINES[row + 1 :])
    )


@pytest.mark.parametrize("row", [0, 4, 29])
@pytest.mark.parametrize("cell", ["about 0.5", "<0.01", "0.5 km", "50%", "TRUE"])
def test_text_among_numbers_is_refused_by_place(cell, row):
    dataset = pasted(with_cell(cell, row))
    assert f"A{row + 2} of the pasted table holds “{cell}”" in refusal(dataset.sample, "y")


def test_runs_that_failed_entirely_keep_their_place():
    dataset = pasted("a,b,c,y\nnan,nan,nan,nan\n" + body() + "#N/A,#N/A,#N/A,#N/A\n")
    assert (dataset.row_count, len(dataset.sample("y").rows)) == (32, 30)


def test_categories():
    levels = ['"clay, wet"', "max", "None", "Max"]
    dataset = pasted("soil,a,b,c,y\n" + "".join(f"{levels[i % 4]},{line}" for i, line in enumerate(LINES)))
    assert dataset.column("soil").levels == ("clay, wet", "max", "None")
    assert len(dataset.sample("y").rows) == 30


def test_units_in_cells_need_not_be_known_and_labels_are_no_units():
    lines = (f"{a} darcy,{['1A', '2C'][b > 0.5]},{c}\n" for a, b, c, _ in VALUES.tolist())
    dataset = pasted("k,zone,c\n" + "".join(lines))
    np.testing.assert_array_equal(dataset.column("k").values, VALUES[:, 0])
    assert (dataset.column("k").unit, dataset.column("zone").levels) == ("darcy", ("1A", "2C"))


def test_both_decimal_marks_in_one_file():
    mixed = "a;b\n0,5;0.25\n1,25;2.5\n0,75;1,5\n"
    assert list(pasted(mixed).column("b").values) == [0.25, 2.5, 1.5]
    assert "“1.234”" in refusal(pasted, mixed + "0,1;1.234\n")
    assert pasted("a;b\n0,5;1.234E+02\n1,25;2,5\n").column("b").values[0] == 123.4


def test_runs_that_pest_flags_as_failed_are_left_out():
    dataset = pasted("failed_flag,a,b,c,y\n1," + "0,".join(LINES))
    assert list(dataset.sample("y").rows) == list(range(1, 30))


def test_sheets_with_the_same_columns_are_stacked_only_if_chosen(tmp_path):
    path = workbook(
        tmp_path / "b.xlsx", Raw=[NAMES, *VALUES.tolist()], Scaled=[NAMES, *(2 * VALUES).tolist()]
    )
    assert "“Raw” or “Scaled”" in refusal(loaded, path)
    assert commanded(path, "--sheet=Raw", "--sheet=Scaled", "--response=y").replicate.levels == (
        "Raw",
        "Scaled",
    )


def test_a_binary_workbook(tmp_path):
    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, 30, 0, 3)) + record(145)
    for i, row in enumerate([NAMES, *VALUES.tolist()]):
        sheet += record(0, struct.pack("<I", i) + bytes(13))
        for j, cell in enumerate(row):
            sheet += record(
                5 if i else 6, struct.pack("<2I", j, 0) + (struct.pack("<d", cell) if i else wide(cell))
            )
    listing = record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("Data"))
    with zipfile.ZipFile(path := tmp_path / "t.xlsb", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr(
            "xl/workbook.bin", record(131) + record(143) + listing + record(144) + record(157) + record(132)
        )
        link = '<Relationship Id="rId1" Type="worksheet" Target="worksheets/sheet1.bin"/>'
        archive.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    np.testing.assert_array_equal(matrix(loaded(path)), VALUES)


def test_a_line_with_too_many_cells_is_refused_and_a_short_one_left_out():
    assert "Line 6 " in refusal(pasted, with_cell("0,5"))
    assert "Line 2 " in refusal(pasted, "a,b,c,y\n" + body().replace(".", ","))
    assert "Line 2 " in refusal(pasted, "flow rate b c y\n" + body(" "))
    cut = pasted(PLAIN + "0.1,0.2,0.3")
    assert list(cut.rows) == list(range(30))
    assert "fewer cells" in told(cut.sample("y").notices)


def test_an_open_quote_is_refused():
    assert "line 26" in refusal(pasted, with_cell('"0.5', 24))


def test_what_is_ambiguous_is_asked():
    thousands = "a;b\n" + "".join(f"{i + 1},{200 + i};{i % 4 + 1},500\n" for i in range(9))
    assert "--decimal" in refusal(pasted, thousands)
    assert [question.setting for question in preview(Request(text=thousands)).questions] == ["decimal"]
    assert pasted(thousands, decimal="comma").column("a").values[0] == 1.2
    assert pasted(thousands, decimal="point").column("a").values[0] == 1200
    two = PLAIN + "\nd,e,f,g\n" + body()
    assert "A2 or A34" in refusal(pasted, two)
    assert [column.name for column in pasted(two, first_cell="A34").columns] == ["d", "e", "f", "g"]
    assert pasted(two, first_cell="A2").row_count == 30


def test_corrections():
    dataset = pasted(
        "a,b,c,y\nkilo,mega,giga,tera\n" + body(),
        names_row="1",
        units_row="2",
        first_cell="B5",
        last_cell="C20",
    )
    assert [(column.name, column.unit) for column in dataset.columns] == [("b", "mega"), ("c", "giga")]
    np.testing.assert_array_equal(matrix(dataset, "bc"), VALUES[2:18, 1:3])
    assert pasted(PLAIN, first_cell="A6").column("y").values[0] == VALUES[4, 3]
    assert "not a cell" in refusal(pasted, PLAIN, first_cell="top")
    assert "no column “run”" in refusal(pasted, PLAIN, id_column="run")


def test_the_preview_shows_the_cells_and_what_they_are():
    seen = preview(Request(str(INPUTS / "titles_units_statistics.xlsx")))
    assert (seen.detected.sheet, seen.detected.first_cell, seen.detected.units_row) == ("Results", "B6", "5")
    assert seen.cells[5][:4] == ("", "#1", "2.01468", "0.52751 m")
    assert seen.kinds[2:6] == ("skipped", "names", "units", "data")
    assert seen.kinds[-1] == "statistics"
    wordy = preview(Request(text="no,numbers\nat,all\n"))
    assert wordy.cells[1] == ("at", "all") and wordy.problem.code == "no-table"


def test_sheets_of_inputs_and_results_are_joined_and_statistics_passed_over(tmp_path):
    rows = VALUES.tolist()
    path = workbook(
        tmp_path / "b.xlsx",
        Notes=[["Base case"]],
        Parameters=[[None, "a", "b", "c"], *([i, *row[:3]] for i, row in enumerate(rows))],
        Results=[[None, "y"], *([i, row[3]] for i, row in list(enumerate(rows))[::-1])],
        Percentiles=[[None, "y"], *([p, p] for p in np.linspace(0, 1, 21))],
    )
    assert len(sheets(path)) == 4 and table_sheets(path) == ("Parameters", "Results")
    np.testing.assert_array_equal(matrix(loaded(path)), VALUES)
    assert "“Parameters”" in refusal(loaded, path, sheet="Sheet1")


def test_a_workbook_with_errors_switches_and_numbers_as_text(tmp_path):
    rows = [[str(a).replace(".", ","), b > 0.5, c, y] for a, b, c, y in VALUES.tolist()]
    rows[3][3] = "#NUM!"
    dataset = loaded(workbook(tmp_path / "misnamed.xls", Data=[NAMES, *rows]))
    np.testing.assert_array_equal(dataset.column("a").values, VALUES[:, 0])
    assert dataset.column("b").levels == ("False", "True")
    assert "D5 (#NUM!) of misnamed.xls, sheet “Data”" in told(dataset.sample("y").notices)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(suffix):
    expected, found = (loaded(INPUTS / f"titles_units_statistics.{each}") for each in ("xlsx", suffix))
    np.testing.assert_allclose(matrix(found, ["Dose", *"abc"]), matrix(expected, ["Dose", *"abc"]), 1e-14)


@pytest.mark.parametrize(
    "text",
    [
        f"Time (yr),{numbered('#{}')}\n"
        + "".join(f"{t},{body(values=VALUES.T[[j]])}" for j, t in enumerate((0, 10, 20, 50))),
        "Realization,0 yr,10 yr,20 yr,50 yr\n" + body(first="{}"),
        "Time [yr],0,10,20,50\n" + body(first="#{}"),
    ],
)
def test_a_table_of_times_is_a_history(text):
    history = pasted(text).histories[0]
    assert (list(history.times), history.time_unit) == ([0, 10, 20, 50], "yr")
    np.testing.assert_array_equal(history.values, VALUES)


def test_a_history_copied_from_goldsim_has_its_label_and_unit():
    times = "".join(f"{t},{body(values=VALUES.T[[j]])}" for j, t in enumerate((0, 10, 20, 50)))
    head = f"Result:{',Dose' * 30}\nUnit:{',mrem/yr' * 30}\nTime (yr),{numbered('Realization {}')}\n"
    history = pasted(head + times).history("Dose")
    assert (history.unit, history.time_unit, list(history.times)) == ("mrem/yr", "yr", [0, 10, 20, 50])
    np.testing.assert_array_equal(history.values, VALUES)


def test_an_outcome_with_no_header_is_a_history_if_it_runs_smoothly(tmp_path):
    growth = VALUES[:, [0]] * np.linspace(1, 2, 12)
    dataset = loaded(
        written(tmp_path / "experiments.csv", PLAIN), written(tmp_path / "prey.csv", body(values=growth))
    )
    np.testing.assert_array_equal(dataset.history("prey").values, growth)


def test_statistics_of_a_history_point_to_the_text_export():
    assert "export the history to a text file" in refusal(pasted, "Time (yr),Mean\n0,1\n10,2.5\n20,3\n")


HISTORY = (
    "!GoldSim Version: 12.1\n!Time Points: 2\n!Realizations: 3\n!Weights:\t0.5\t0.25\t0.25\n\n"
    "!Result: Flow\n!Unit: m3/s\n(Date)\t#1\t#2\t#4\n"
    '"08-Jan-11 23:00:00"\t1\t2\t3\t\n"10-Jan-11 11:00:00"\t4\t5\t6\t\n'
)


def test_goldsim_histories_with_dates_weights_and_several_results():
    dataset = pasted(HISTORY + "\n" + HISTORY[HISTORY.index("!Result") :].replace("Flow", "Level"))
    assert dataset.responses == ("Flow", "Level") and dataset.ids == ("1", "2", "4")
    assert list(dataset.weight.values) == [0.5, 0.25, 0.25]
    flow = dataset.history("Flow")
    assert (list(flow.times), flow.time_unit, flow.values.tolist()) == (
        [0, 1.5],
        "d",
        [[1, 4], [2, 5], [3, 6]],
    )


def test_a_goldsim_history_that_is_cut_short_is_refused():
    assert "declares 2" in refusal(pasted, HISTORY[: HISTORY.index('"10-Jan')])
    assert "line 10" in refusal(pasted, HISTORY[:-6])
    assert "weight" in refusal(pasted, HISTORY.replace("\t0.5", ""))


def test_salib_files(tmp_path):
    files = {
        "Y.txt": body(values=VALUES[:, 3:]),
        "X.txt": body(" ", values=VALUES[:, :3]),
        "p.txt": "a 0 1 G\nb 0 1 G\nc 0 1 c\n",
    }
    paths = [written(tmp_path / name, text) for name, text in files.items()]
    assert loaded(*paths[:2]).inputs == ("x1", "x2", "x3")
    dataset = loaded(*paths)
    np.testing.assert_array_equal(matrix(dataset), VALUES)
    assert (dataset.responses, dataset.groups) == (("y",), {"G": ("a", "b")})


def test_what_is_no_table(tmp_path):
    assert "does not exist" in refusal(loaded, tmp_path / "absent.csv")
    assert "cannot be" in refusal(loaded, tmp_path)
    assert "is empty" in refusal(loaded, written(tmp_path / "empty.xlsx", ""))
    assert "no rows of numbers" in refusal(pasted, "a,b,c\n")
    assert "no rows of numbers" in refusal(pasted, "a,b\nc,d\n1,2\n", first_cell="A4")
    (cut := tmp_path / "cut.xlsx").write_bytes((INPUTS / "titles_units_statistics.xlsx").read_bytes()[:3000])
    assert "damaged" in refusal(loaded, cut)
    (picture := tmp_path / "picture.csv").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    assert "picture.csv" in refusal(loaded, picture)
    zipfile.ZipFile(tmp_path / "none.gsz", "w").close()
    assert "is empty" in refusal(loaded, tmp_path / "none.gsz")
