"""A table written in a random layout reads back the same, and a damaged one never crashes the reader."""

import csv
import io
import random
import zipfile

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sa_desktop.core.notices import Refusal
from sa_desktop.tables.checks import check
from sa_desktop.tables.loading import preview
from sa_desktop.tables.readers import text as text_reader
from sa_desktop.tables.readers import workbooks
from sa_desktop.tables.readers.lines import LineReader
from sa_desktop.tables.request import Request
from tests.tables.files import INPUTS, loaded, matrix, workbook
from tests.tables.test_layouts import HISTORY, LAYOUTS

NAMES = [
    "Kd[U]",
    "Kd[Pu]",
    "Porosité",
    "flow rate",
    "Depth, mean",
    "x1",
    "x2",
    "Dose",
    "K_sat",
    "n",
    'Pipe 2"',
]
UNITS = ["m", "kg/m3", "", "mrem/yr", "1/yr", "°C"]
SCRAPS = [
    *b',;\t"\n\r .-e#!%0\x00\xff',
    b"nan",
    b"1e999",
    b"Mean",
    b"\n\n",
    b"TRUE",
    b"#1",
    b"Time",
    b"9" * 30,
    b"run",
]


def random_table(choose):
    """Names, units, values, and the cells in which they are laid out."""
    count, width = choose.randint(8, 40), choose.randint(2, 7)
    names, units = (
        choose.sample(NAMES, width),
        [choose.choice(UNITS[:2]), *choose.choices(UNITS, k=width - 1)],
    )
    scales = [10.0 ** choose.choice([-120, -9, 0, 0, 2, 7]) for _ in names]
    values = np.array([[float(f"{choose.uniform(-1, 3) * s:.7g}") for s in scales] for _ in range(count)])
    label = choose.choice([None, "{}", "#{}", "Realization {}"])
    rows = values.tolist()
    for row in choose.sample(range(count), choose.choice([0, 0, 3])):
        column = choose.randrange(width)
        rows[row][column], values[row, column] = choose.choice(["", "#N/A", "NaN"]), np.nan
    units = units if choose.random() < 0.5 else [""] * width
    head = [names, units] if any(units) else [names]
    if label:
        head = [
            [corner, *row]
            for corner, row in zip([choose.choice(["Realization", ""]), ""], head, strict=False)
        ]
        rows = [[label.format(i + 1), *row] for i, row in enumerate(rows)]
        rows += [
            [name, *np.nanmean(values, axis=0).tolist()] for name in choose.choice([[], ["Mean", "95%"]])
        ]
    cells = [*head, *rows]
    if label not in (None, "{}") and choose.random() < 0.3:
        cells = [list(row) for row in zip(*cells, strict=True)]
    elif choose.random() < 0.3:
        cells.insert(choose.randrange(len(head), len(cells)), [])
    titles = choose.choice(
        [[], [], [["Model results"]], [["Landfill, run 7"], []], [["Seed", "42"], ["By", "me"], []]]
    )
    margin = [""] * choose.choice([0, 0, 2])
    return names, units, values, [margin + row if row else row for row in titles + cells]


def write_text(path, cells, choose):
    separator, mark = choose.choice(",;\t|"), choose.choice("..,")
    form = choose.choice([repr, "{:.6E}".format, lambda value: f"{value:.6E}".replace("E", "D")])
    stream = io.StringIO()
    quoting = choose.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(
        stream, delimiter=separator, lineterminator=choose.choice(["\n", "\r\n", "\r"]), quoting=quoting
    )
    writer.writerows(
        [form(c).replace(".", mark) if isinstance(c, float) else c for c in row] for row in cells
    )
    path.write_bytes(stream.getvalue().encode(choose.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return path


def reads_back(folder, seed, kind):
    choose = random.Random(seed)
    names, units, values, cells = random_table(choose)
    with pytest.MonkeyPatch.context() as patch:
        if choose.random() < 0.4:  # the path of large files
            for name, size in {"_BULK": 0, "FIRST_BLOCK": 60}.items():
                patch.setattr(text_reader, name, size)
            patch.setattr(LineReader, "block_size", 700)
            patch.setattr(workbooks, "_PIECE", 2000)
        path = (
            workbook(folder / "t.xlsx", Data=cells)
            if kind == "xlsx"
            else write_text(folder / "t.csv", cells, choose)
        )
        dataset = loaded(path)
    assert [name for name, role in dataset.roles.items() if role != "id"] == names
    assert [dataset.column(name).unit for name in names] == units
    np.testing.assert_array_equal(matrix(dataset, names), values)
    assert len(dataset.rows) == len(values)


@settings(max_examples=150)
@given(seed=st.integers(0, 10**9), kind=st.sampled_from(["text", "text", "text", "xlsx"]))
def test_a_random_layout_reads_back(tmp_path_factory, seed, kind):
    reads_back(tmp_path_factory.getbasetemp(), seed, kind)


def damaged(data, choose):
    data = bytearray(data[: choose.choice([20, 60, 200, 600, None, None, None])])
    for _ in range(choose.choice([1, 1, 3, 20])):
        start = choose.randrange(min(len(data), choose.choice([30, 200, len(data)])) + 1)
        scrap = choose.choice([*SCRAPS, b"", data[choose.randrange(len(data) + 1) :][:40]])
        data[start : start + choose.choice([0, 1, 1, 8])] = (
            bytes([scrap]) if isinstance(scrap, int) else scrap
        )
    return bytes(data)


def jumble(choose):
    """A few rows of anything."""
    words = [
        "",
        "",
        "1",
        "2",
        "0",
        "0.5",
        "-1",
        "1e308",
        "a",
        "b",
        "run",
        "#1",
        "#2",
        "Mean",
        "5%",
        "m",
        "3 m",
        "nan",
        "Time",
        "TRUE",
        "Weight",
        "y",
        "%",
        "!Result: D",
        "!Weights:",
        "Unit",
    ]
    separator, width = choose.choice(",\t "), choose.randint(1, 6)
    pools = [choose.sample(words, choose.randint(1, 5)) for _ in range(width)]
    rows = [
        choose.choices(words, k=choose.choice([width, width, 1, width + 1]))
        for _ in range(choose.randint(0, 3))
    ]
    rows += [[choose.choice(pool) for pool in pools] for _ in range(choose.choice([0, 1, 2, 7, 25]))]
    rows += [choose.choices(words, k=width)] * choose.randint(0, 1)
    return "\n".join(map(separator.join, rows)).encode()


def damaged_file(path, choose):
    if choose.random() < 0.5:
        path.write_bytes(jumble(choose))
        return path
    data = choose.choice(
        [
            *(file.read_bytes() for file in sorted(INPUTS.glob("[a-z]*"))),
            *map(str.encode, (*LAYOUTS.values(), HISTORY, HISTORY)),
        ]
    )
    if data.startswith(b"PK") and choose.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as whole, zipfile.ZipFile(path, "w") as copy:
            chosen = choose.choice(whole.namelist())
            for name in whole.namelist():
                copy.writestr(name, damaged(whole.read(name), choose) if name == chosen else whole.read(name))
    else:
        path.write_bytes(damaged(data, choose))
    return path


def survives(folder, seed):
    choose = random.Random(seed)
    paths = [damaged_file(folder / f"{index}.dat", choose) for index in range(choose.choice([1, 1, 2]))]
    corrections = [
        *[{}] * 12,
        {"realizations": "across"},
        {"names_row": "2"},
        {"names_row": "none"},
        {"units_row": "3"},
        {"first_cell": "B3"},
        {"first_cell": "Z900"},
        {"last_cell": "B2"},
        {"content": "history"},
        {"separator": "space"},
        {"decimal": "comma"},
        {"id_column": "a"},
    ]
    choices = choose.choice(corrections) | choose.choice(corrections)
    try:
        preview(Request(str(paths[0]), **choices))
        dataset = loaded(*paths, **choices)
        assert [column.name for column in dataset.all_columns].count("") == 0
        assert sorted(column.name for column in dataset.all_columns) == sorted(dataset.roles)
        assert {len(column.values) for column in dataset.all_columns} == {dataset.row_count}
        check(dataset)
        for response in dataset.responses:
            assert np.isfinite(dataset.sample(response).matrix()).all()
    except Refusal as refusal:
        assert refusal.notice.remedy


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@example(seed=1024)  # every row is a remark
@given(seed=st.integers(0, 10**9))
def test_a_damaged_file_is_a_table_or_a_refusal(tmp_path_factory, seed):
    survives(tmp_path_factory.getbasetemp(), seed)
