"""How time and memory grow with a table, and whether the largest are accepted.

`python -m tests.benchmarks.table_sizes [columns] [limits]` runs each case in a process of its own.
Times are CPU seconds. It needs the `resource` module, which Windows lacks.
"""

import contextlib
import io
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from sa_desktop import cli
from sa_desktop.tables.checks import check
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request

MOST_GROWTH, MOST_GIGABYTES = 2.4, 1.5  # for twice the columns


def write(path, names, values, form="%.4g"):
    np.savetxt(path, values, form, ",", header=",".join(names), comments="")
    return path


def plain_table(path, rows, columns):
    values = np.random.default_rng(0).random((rows, columns))
    values[:, -1] = 4 * values[:, 0] + 2 * values[:, 1] + values[:, 2]
    return write(path, [*(f"x{j}" for j in range(columns - 1)), "Dose"], values)


def long_history(path, runs, times):
    run, step = np.divmod(np.arange(runs * times), times)
    dose = np.random.default_rng(0).random(runs)[run] * np.sin(step / times * 3)
    return write(path, ["Realization", "Time", "Dose"], np.column_stack([run + 1, step, dose]), "%.6g")


def imported(path):
    """What the wizard does."""
    dataset = load([Request(str(path))])
    check(dataset)
    return f"{dataset.row_count:,} realizations"


def analyzed(path, method):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as said:
        status = cli.main(["analyze", str(path), "--response", "Dose", "--method", method, "--json", "-"])
    return "analyzed" if status == 0 else said.getvalue().splitlines()[-1]


def _measure(work, *arguments):
    start = time.process_time()
    outcome = work(*arguments)
    own, workers = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = time.process_time() - start + workers.ru_utime + workers.ru_stime
    return seconds, (own.ru_maxrss + workers.ru_maxrss) / 1e6, outcome


def measured(title, work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        seconds, gigabytes, outcome = pool.submit(_measure, work, *arguments).result()
    print(f"{title:44}{seconds:7.1f} s{gigabytes:7.2f} GB  {outcome}", flush=True)
    return seconds, gigabytes


def columns(folder):
    paths = {count: plain_table(folder / f"{count}.csv", 300, count) for count in (10_000, 20_000)}
    for title, work, *more in (("Import and checks", imported), ("analyze", analyzed, "auto")):
        (half, _), (whole, gigabytes) = (
            measured(f"{title}, 300 by {count:,}", work, path, *more) for count, path in paths.items()
        )
        verdict = "met" if whole / half <= MOST_GROWTH and gigabytes < MOST_GIGABYTES else "MISSED"
        print(
            f"  {whole / half:.2f} times the time; at most {MOST_GROWTH} and {MOST_GIGABYTES} GB: {verdict}"
        )


def limits(folder):
    measured("1,000,000 rows by 4", imported, plain_table(folder / "t.csv", 1_000_000, 4))
    measured(
        "A long history, 2,000 runs of 1,000 times", imported, long_history(folder / "t.csv", 2000, 1000)
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("columns", "limits"):
        with tempfile.TemporaryDirectory() as temporary:
            {"columns": columns, "limits": limits}[name](Path(temporary))
