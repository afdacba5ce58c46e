"""Samples, digests and edits."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from sa_desktop.core.columns import Column, History
from sa_desktop.tables.checks import check
from sa_desktop.tables.combine.replacing import replaced
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.parts import Derived, Filter
from sa_desktop.tables.frames import from_frames
from sa_desktop.tables.labels import read_labels
from sa_desktop.tables.request import Request
from sa_desktop.views.checks import check_blocks
from tests.tables.files import INPUTS, VALUES, body, commanded, loaded, pasted, refusal, told, written

PLAIN = "a,b,c,y\n" + body()
A, B, C = np.random.default_rng(2).random((3, 200))


def dataset_of(responses, **inputs):
    columns = tuple(Column(name, np.array(values, float)) for name, values in (inputs | responses).items())
    return Dataset("test", columns, dict.fromkeys(inputs, "input") | dict.fromkeys(responses, "response"))


def coded(code, values=A + B):
    return np.where(np.arange(200) % 20 == 0, code, values)


def found(dataset):
    return {each.notice.code: each for each in check(dataset)}


@pytest.mark.parametrize(
    ("y", "rows"),
    [
        (coded(np.nan), 190),
        (coded(np.inf), 190),
        (coded(1e30), 190),
        (coded(-9999), 190),
        (coded(-999, 1e6 * A), 190),
        (coded(-999, 4000 * (A - 0.5)), 200),
        (coded(0), 200),
        (coded(-1), 200),
        (np.minimum(A, 0.5), 200),
        (1e35 * A, 200),
    ],
)
def test_what_marks_a_failed_run(y, rows):
    dataset = dataset_of({"y": y, "z": A}, a=A, b=B)
    assert (len(dataset.sample("y").rows), len(dataset.sample("z").rows)) == (rows, 200)


def test_a_value_that_looks_like_a_code_is_asked_about():
    dataset = dataset_of({"y": coded(-1), "z": coded(-1, A * B), "capped": np.minimum(A, 0.5)}, a=A, b=B)
    yes, no = (fix.apply(dataset) for fix in found(dataset)["suspected-code"].fixes)
    assert (len(yes.sample("z").rows), len(no.sample("z").rows)) == (190, 200)
    assert "suspected-code" not in found(yes) | found(no)


def test_failure_that_depends_on_an_input_is_told():
    dataset = dataset_of({"y": np.where(B > 0.9, np.nan, A), "z": coded(np.nan)}, a=A, b=B, c=C)
    assert "depends on “b”, so the indices hold among successful runs" in told(dataset.sample("y").notices)
    assert "successful" not in told(dataset.sample("z").notices)


def test_refusals():
    assert "no column “z”" in refusal(pasted(PLAIN).sample, "z")
    assert "3 usable realizations" in refusal(dataset_of({"y": A[:3]}, a=B[:3]).sample, "y")
    assert "does not vary" in refusal(dataset_of({"y": coded(0.1 + 0.2, 0.3)}, a=A).sample, "y")
    assert "no input that varies" in refusal(dataset_of({"y": A}, a=0 * A).sample, "y")


def test_empty_and_constant_inputs_cost_no_rows():
    sample = dataset_of({"y": A}, a=A, empty=np.nan * A, fixed=coded(np.nan, 1)).sample("y")
    assert (len(sample.rows), sample.names, sample.left_out) == (200, ("a",), ("empty", "fixed"))


def test_the_digest_changes_exactly_when_the_sample_does():
    dataset = dataset_of({"y": coded(-1), "z": A}, a=A, b=B, c=np.round(3 * C))
    same = [
        edits.with_labels(dataset, {"a": "Area", "y": "Dose"}, {"a": "m2"}),
        edits.with_roles(dataset, {"z": "ignored"}),
        edits.with_filters(dataset, [Filter("a", ">", "-5")]),
        edits.with_code(dataset, "-7", True),
        edits.including(edits.excluding(dataset, [3]), [3]),
        edits.with_category(edits.with_category(dataset, ["c"]), ["c"], False),
        pickle.loads(pickle.dumps(dataset)),
    ]
    other = [
        edits.with_roles(dataset, {"a": "ignored"}),
        edits.with_roles(dataset, {"z": "weight"}),
        edits.with_filters(dataset, [Filter("a", ">", "0.5")]),
        edits.with_code(dataset, "-1.0", True),
        edits.excluding(dataset, [3]),
        edits.with_category(dataset, ["c"]),
        edits.with_group(dataset, "ab", ["a", "b"]),
    ]
    assert {each.digest("y") for each in same} == {dataset.digest("y")}
    assert len({each.digest("y") for each in (dataset, *other)}) == len(other) + 1


def test_patterns_take_brackets_literally():
    dataset = pasted("Kd[U],Kd[Pu],KdU,Dose [Sv]\n" + body())
    assert edits.matching(dataset, "Kd[*") == ("Kd[U]", "Kd[Pu]")
    assert edits.matching(dataset, "*[U]") == ("Kd[U]",)
    assert edits.matching(dataset, "dose") == ("Dose [Sv]",)
    assert edits.matching(dataset, "Kd?") == ()
    assert edits.searching(dataset, "u]") == ("Kd[U]", "Kd[Pu]")


def test_responses_from_a_history():
    history = History(
        "D",
        np.array([0.0, 10, 30]),
        np.array([[0.0, 4, 2], [0, 1, 9], [1, 1, 1], [0, -1e100, 5]]),
        "Sv/yr",
        "yr",
    )
    dataset = Dataset(
        "test", (Column("a", np.arange(4.0)),), {"a": "input", "D": "response"}, histories=(history,)
    )

    def derive(*recipe, on=dataset):
        return edits.with_derived(on, Derived("", recipe[0], ("D",), *recipe[1:]))

    for recipe, name, unit, values in [
        (("at", 20.0), "D at 20 yr", "Sv/yr", [3, 5, 1, np.nan]),
        (("peak", 0.0, 20.0), "Peak D from 0 to 20 yr", "Sv/yr", [4, 5, 1, np.nan]),
        (("peak-time",), "Time of peak D", "yr", [10, 30, np.nan, np.nan]),
        (("integral",), "Integral of D", "Sv", [80, 105, 30, np.nan]),
        (("at-peak-of-mean",), "D at the peak of the mean", "Sv/yr", [2, 9, 1, np.nan]),
    ]:
        column = derive(*recipe).columns[-1]
        assert (column.name, column.unit) == (name, unit)
        np.testing.assert_array_equal(column.values, values)
    assert edits.excluding(derive("at-peak-of-mean"), [1]).columns[-1].values[0] == 4
    assert "from 0 to 30 yr" in refusal(derive, "at", 31.0)


def test_a_derived_column_stays_the_same_category_when_the_rows_change():
    dataset = edits.with_derived(dataset_of({"y": A}, a=A, b=5 + (B > 0.5)), Derived("kind", "sum", ("b",)))
    before = edits.with_category(dataset, ["kind"])
    after = edits.excluding(before, [0])
    assert edits.texts(after.column("kind")) == edits.texts(before.column("kind"))


def test_a_sum_fails_where_a_part_does_and_its_parts_are_no_inputs():
    dataset = edits.with_derived(
        dataset_of({"y": coded(-9999)}, a=A, b=B), Derived("total", "sum", ("y", "b"))
    )
    sample = dataset.sample("total")
    assert (sample.names, len(sample.rows)) == (("a",), 190)
    np.testing.assert_allclose(sample.raw, (A + 2 * B)[sample.rows])
    assert "total" not in edits.without_derived(dataset, "total").roles


def test_a_row_of_statistics_can_be_put_back():
    dataset = (
        found(loaded(INPUTS / "titles_units_statistics.xlsx"))["statistics-rows"]
        .fixes[0]
        .apply(loaded(INPUTS / "titles_units_statistics.xlsx"))
    )
    sample = dataset.sample("Dose")
    assert (sample.id(120), sample.raw[120]) == ("Mean", pytest.approx(1.999016))
    assert "2 rows of statistics" in told(sample.notices)


@pytest.mark.parametrize("sheet", ["a,Area,m2\nq,Other,\n", "Unit,Name,Label\nm2,a,Area\n"])
def test_labels_from_a_sheet(sheet):
    assert read_labels(pasted(PLAIN), Request(text=sheet)).column("a").title_with_unit == "Area (m2)"
    assert "no label" in refusal(read_labels, pasted(PLAIN), Request(text="q,Other\n"))


def test_a_new_export_keeps_what_the_user_chose():
    old = edits.with_roles(pasted("a,b,c,y\nm,m,m,Sv\n" + body()), {"c": "ignored"})
    old = edits.with_labels(old, {"a": "Area"}, {"a": "metres"})
    old = edits.with_group(edits.with_derived(old, Derived("again", "sum", ("y",))), "G", ["a", "b"])
    old = edits.with_filters(old, [Filter("a", ">", "0.2"), Filter("b", ">", "0")])
    new = replaced(old, pasted("a,d,c,y\nm,m,m,mSv\n" + body(values=2 * VALUES)))
    assert new.roles == {"a": "input", "d": "input", "c": "ignored", "y": "response", "again": "response"}
    assert (new.column("a").title_with_unit, new.column("y").unit) == ("Area (metres)", "mSv")
    assert (new.groups, [str(rule) for rule in new.filters]) == ({"G": ("a",)}, ["a > 0.2"])
    np.testing.assert_array_equal(new.column("again").values, 2 * VALUES[:, 3])
    assert all(words in told(new.notices) for words in ("lacks “b”", "New columns: “d”", "other units"))


def test_only_a_column_that_sums_like_weights_is_one():
    def weight(values):
        return pasted("Weight,a\n" + body(values=np.column_stack([values, A]))).weight

    assert weight(B / B.sum()) and weight(B / B.mean())
    assert weight(60 + 20 * B) is None and weight(np.full(200, 1e308)) is None


def test_a_frame_is_taken_as_given():
    frame = pd.DataFrame(
        {
            "Realization": np.arange(200),
            "on": A > 0.5,
            "soil": np.where(B > 0.5, "clay", "sand"),
            "n": pd.array(np.round(2 * C), "Int64"),
        }
    )
    y = pd.Series(A, name="dose")
    sample = from_frames(frame, y[::-1], B, {"G": ["on", "soil"]}, ["n"]).sample("dose")
    assert [column.levels for column in sample.inputs] == [
        (),
        ("False", "True"),
        ("clay", "sand"),
        ("0", "1", "2"),
    ]
    np.testing.assert_array_equal(sample.raw, A)
    assert sample.groups == {"G": ("on", "soil")} and sample.weights == pytest.approx(B / B.mean())
    assert "200 rows" in refusal(from_frames, frame, A[:5])
    assert "“oops” at 3" in refusal(from_frames, pd.DataFrame({"a": [*A[:3], "oops", *A[4:]]}), y)


def test_each_check_finds_its_case():
    y = np.where(A < 0.3, 0, np.exp(40 * B**8))
    dataset = dataset_of({"y": y}, a=A, b=B, twin=B, fixed=0 * A, kind=np.round(3 * C), other=A + B**2)
    checks = found(edits.with_filters(dataset, [Filter("kind", ">=", "1")]))
    assert set(checks) == {
        "filtered",
        "constant-inputs",
        "duplicates",
        "coded",
        "results-among-inputs",
        "dependent-inputs",
        "point-mass",
        "few-runs-dominate",
    }
    for each in pickle.loads(pickle.dumps(checks)).values():
        assert not each.fixes or each.notice.text not in told(
            c.notice for c in check(each.fixes[0].apply(dataset))
        )
    assert "few-runs" in found(pasted(PLAIN))


def test_the_report_has_the_checks():
    assert "None was found" in check_blocks(loaded(INPUTS / "clean.csv"))[0].text
    assert "D19" in str(check_blocks(loaded(INPUTS / "missing_cells.csv"))[1].rows)


def test_the_command_line_reaches_every_edit(tmp_path):
    path = written(
        tmp_path / "t.csv",
        "run,k1,k2,k3,w,y1,y2\n"
        + body(first="{}", values=np.column_stack([A, B, np.round(2 * C), 1 + C, coded(-1), A * B])),
    )
    words = [
        path,
        "--sum",
        "total=y*",
        "--group",
        "K=k*",
        "--category",
        "k3",
        "--weights",
        "w",
        "--filter",
        "k1>=0.1",
        "--exclude",
        "2",
    ]
    dataset = commanded(
        *words,
        "--failure-code=-1",
        "--labels",
        written(tmp_path / "l.csv", "k1,Kd,mL/g"),
        "--separator",
        "t.csv=comma",
    )
    sample = dataset.sample("total")
    assert dataset.responses == ("total",) and sample.groups == {"K": ("k1", "k2", "k3")}
    assert list(sample.rows) == [row for row in range(2, 200) if row % 20 and A[row] >= 0.1]
    assert (sample.column("k1").title, sample.weight.name, len(sample.column("k3").levels)) == ("Kd", "w", 3)
    assert "--true-value=-1" in refusal(commanded, *words)
    assert "“y1”" in refusal(commanded, path)
    assert "no column “dose”" in refusal(commanded, path, "--response", "dose")
    assert "two roles" in refusal(commanded, path, "--response", "y2", "--ignore", "y2")
    assert "Dose:at:100" in refusal(commanded, path, "--derive", "y1:at:noon")


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, sa_desktop.cli.importing, sa_desktop.tables.loading, sa_desktop.views.checks;"
        "sys.exit(bool({'pandas', 'scipy', 'openpyxl', 'PySide6'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
