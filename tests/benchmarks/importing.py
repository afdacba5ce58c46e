"""Import times against pandas, in CPU seconds: `python -m tests.benchmarks.importing [ROWS COLUMNS]`."""

import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from sa_desktop.tables.loading import load, preview
from sa_desktop.tables.request import Request, letters


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def write_workbook(path, frame):
    """The rows are written as XML: openpyxl would take minutes."""
    book = openpyxl.Workbook()
    book.active.append(list(frame))
    book.save(empty := path.with_name("empty.xlsx"))
    cells = "".join(f'<c r="{letters(j)}{{0}}"><v>{{{j + 1}}}</v></c>' for j in range(frame.shape[1]))
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as part:
                head, end, tail = old.read(name).partition(b"</sheetData>")
                last = letters(frame.shape[1] - 1)
                part.write(head.replace(f':{last}1"'.encode(), f':{last}{len(frame) + 1}"'.encode()))
                for number, row in enumerate(frame.to_numpy().tolist() if end else (), 2):
                    part.write(f'<row r="{number}">{cells.format(number, *row)}</row>'.encode())
                part.write(end + tail)


def compare(title, path, peer, target, repeats):
    request = Request(str(path))
    turns = [(seconds(lambda: load([request])), seconds(peer)) for _ in range(repeats)]
    ours, theirs = np.min(turns, axis=0)
    shown = seconds(lambda: preview(request))
    print(f"{title:28}{ours:7.2f} s{theirs:8.2f} s{ours / theirs:7.2f}{target:8}{shown:8.2f} s", flush=True)


def main(rows=10_000, columns=500):
    values = np.random.default_rng(0).lognormal(size=(rows, columns))
    values[:, -1] = values[:, 0] * values[:, 1]
    frame = pd.DataFrame(values, columns=[f"x{j}" for j in range(columns)])
    print(f"{f'{rows:,} by {columns:,}':28}     ours    pandas  ratio  target   preview")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for digits in (6, 17):
            np.savetxt(path, values, f"%.{digits}g", ",", header=",".join(frame), comments="")
            compare(f"CSV, {digits} digits", path, lambda: pd.read_csv(path), 1.5, 5)
        np.savetxt(path, values, "%.6g", ";", header=";".join(frame), comments="")
        lines = path.read_text().replace(".", ",").splitlines()
        lines[50::50] = [line.rpartition(";")[0] + ";#N/A" for line in lines[50::50]]
        path.write_text(
            "".join(f"{f'#{i}' if i else 'Run'};{line}\r\n" for i, line in enumerate(lines)), newline=""
        )
        compare("CSV, commas, ids, errors", path, lambda: pd.read_csv(path, sep=";", decimal=","), 1.5, 5)
        write_workbook(book := path.with_suffix(".xlsx"), frame)
        compare("xlsx", book, lambda: pd.read_excel(book, engine="openpyxl"), 0.2, 1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
