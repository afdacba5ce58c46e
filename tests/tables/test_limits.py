"""Large files: previews, progress, and refusals past the limits."""

import zipfile

import numpy as np
import openpyxl
import pytest

from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.tables import limits
from sa_desktop.tables.loading import load, preview
from sa_desktop.tables.readers import lines, text, workbooks
from sa_desktop.tables.request import Request
from tests.tables.files import NAMES, VALUES, body, loaded, matrix, pasted, refusal, workbook, written


@pytest.fixture(params=["csv", "xlsx"])
def large(request, tmp_path, monkeypatch):
    """A file of 1,500 rows, with the readers' pieces made small enough for it to be large."""
    for name, size in {"HEAD": 3000, "_BULK": 0, "FIRST_BLOCK": 200}.items():
        monkeypatch.setattr(text, name, size)
    monkeypatch.setattr(lines.LineReader, "block_size", 8000)
    monkeypatch.setattr(workbooks, "_HEAD", 10_000)
    monkeypatch.setattr(workbooks, "_PIECE", 40_000)
    if request.param == "csv":
        return written(tmp_path / "t.csv", "a,b,c,y\n" + body() * 50)
    return workbook(tmp_path / "t.xlsx", Data=[NAMES, *VALUES.tolist() * 50])


def test_a_preview_reads_only_the_top(large):
    seen = preview(Request(str(large)))
    assert not seen.complete and seen.rows < 200
    assert (seen.names, seen.detected.last_cell) == (NAMES, "auto")


def test_loading_reports_progress_and_can_be_cancelled(large):
    shares = []
    dataset = load([Request(str(large))], Progress(lambda done, stage: shares.append(done)))
    np.testing.assert_array_equal(matrix(dataset), np.tile(VALUES, (50, 1)))
    assert len(set(shares)) > 4 and shares == sorted(shares)

    def cancel(done, stage):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        load([Request(str(large))], Progress(cancel))


def test_too_many_cells_are_refused_before_they_are_read(large, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 2000)
    shares = []
    assert "too large" in refusal(
        load, [Request(str(large))], Progress(lambda done, stage: shares.append(done))
    )
    assert shares == [0]


def test_too_many_columns(tmp_path):
    row = ",".join(["0.5"] * (limits.MOST_COLUMNS + 1)) + "\n"
    assert "20,001 columns" in refusal(loaded, written(tmp_path / "t.csv", row * 3))


def test_a_zip_that_unpacks_past_the_limit(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.gsz", "w") as archive:
        archive.writestr("t.gsd", "1\t2\n")
        archive.filelist[0].file_size = 3_000_000_000
    assert "too large" in refusal(loaded, path)


@pytest.mark.parametrize("far", ["XFD1048576", "ZZ900000", "XFD9000"])
def test_a_stray_cell_far_from_the_table(tmp_path, far):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "t.xlsx", Data=[NAMES, *VALUES.tolist()]))
    book.active[far].number_format = "0.0"
    book.save(path)
    assert loaded(path).row_count == 30
    book.active[far] = 1
    book.save(path)
    assert "stray cells" in refusal(loaded, path)


@pytest.mark.parametrize(("realizations", "columns"), [(1_000_000, 60), (3000, 20_000)])
def test_the_largest_tables_have_room_for_names_ids_and_statistics(realizations, columns):
    limits.check_table("t", realizations, columns)
    limits.check_extent("t", realizations + 100, columns + 3)
    limits.check_extent("t", columns + 3, realizations + 100)
    assert "too large" in refusal(limits.check_table, "t", realizations + 1, columns)


def test_the_id_is_not_counted_among_the_columns(monkeypatch):
    monkeypatch.setattr(limits, "MOST_COLUMNS", 4)
    assert pasted("Run,a,b,c,y\n" + body(first="{}")).row_count == 30


def test_too_many_lines_are_refused_before_they_are_read_unless_they_are_times(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "HEAD", 300)
    monkeypatch.setattr(limits, "MOST_REALIZATIONS", 20)
    monkeypatch.setattr(limits, "MOST_LINES", 25)
    rows = "".join(f"{run},{time},{run * time}\n" for run in range(1, 21) for time in range(9))
    assert "at least 181 rows" in refusal(loaded, written(tmp_path / "t.csv", "a,b,y\n" + rows))
    assert loaded(written(tmp_path / "t.csv", "Run,Time,y\n" + rows)).row_count == 20
