"""Whole jobs at each size, by the clock, so on an idle machine.

python -m tests.benchmarks.jobs [methods] [command] [growth] [project] [cores] [appendix]

`appendix` needs R with gbm, and `cores` Linux.
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

import sa_desktop
from sa_desktop.methods import registry
from sa_desktop.project import storage
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Study
from sa_desktop.tables.dataset.edits import with_roles
from sa_desktop.tables.frames import from_frames
from tests.samples import hypercube

SIZES = ((100, 20), (1000, 200), (10_000, 1000), (100_000, 50))


def realizations(rows, inputs, responses=1):
    """Each response has eight inputs, and is in turn a plume, a sum of pathways or a capped rate."""
    u = hypercube(rows, inputs, seed=rows)
    x = np.where(np.arange(inputs) % 2, np.exp(0.5 * ndtri(u)), 0.5 + u)
    frame = pd.DataFrame(x, columns=[f"Input {j + 1}" for j in range(inputs)])
    results = {}
    for k in range(responses):
        a, b, c, d, e, f, g, h = x[:, (6 * k + np.arange(8)) % inputs].T
        shapes = (
            a * b / (c + d) * np.exp(-((e - 1) ** 2) / f) * np.sqrt(g + h),
            a * b + c * d**0.5 + 2 * np.sin(3 * e) + f / g + 0.3 * h,
            np.minimum(a * b / c, 1.5) * (d + e) / (1 + f * g) + 0.05 * h,
        )
        results[f"Dose {k + 1}"] = shapes[k % 3]
    return frame, pd.DataFrame(results)


def seconds(work, *args, repeats=1, **more):
    def once():
        start = time.perf_counter()
        work(*args, **more)
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def python(*words, cores=None):
    confine = cores and partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True, preexec_fn=confine)


def analyze_file(folder, *more, cores=None):
    words = ("-m", "sa_desktop", "analyze", folder / "runs.csv", "--response", "Dose*", *more)
    return seconds(python, *words, cores=cores)


def write(folder, *size):
    pd.concat(realizations(*size), axis=1).to_csv(folder / "runs.csv", index=False, float_format="%.7g")


def methods(folder):
    """Seconds through Python."""
    print(f"{'':20}" + "".join(f"{f'{rows:,} x {inputs:,}':>16}" for rows, inputs in SIZES))
    tables = [realizations(*size) for size in SIZES]
    for name in registry.NAMES:
        sa_desktop.analyze(*tables[0], name)
        times = (seconds(sa_desktop.analyze, x, y, name) for x, y in tables)
        print(f"{name:20}" + "".join(f"{taken:16.2f}" for taken in times), flush=True)


def command(folder):
    """The default analysis from a CSV file, beside a script that only reads the file with pandas."""
    documents = [word for kind in ("pdf", "xlsx", "docx") for word in (f"--{kind}", folder / f"a.{kind}")]
    for size in SIZES:
        write(folder, *size)
        peer = seconds(python, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", folder / "runs.csv")
        numbers, all_three = analyze_file(folder, "--json", "-"), analyze_file(folder, *documents)
        print(
            f"{size}: to JSON {numbers:.1f} s ({numbers / peer:.1f} times the reading), "
            f"to PDF, Excel and Word {all_three:.1f} s ({all_three / peer:.1f} times)",
            flush=True,
        )


def growth(folder):
    """Time and peak memory at 100,000 rows over those at 10,000, with 50 inputs."""

    def cost(name, x, y):
        taken = seconds(sa_desktop.analyze, x, y, name, repeats=2)
        tracemalloc.start()
        sa_desktop.analyze(x, y, name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([taken, peak])

    small, large = realizations(10_000, 50), realizations(100_000, 50)
    for name in registry.NAMES:
        print("{:20} time {:4.1f}, memory {:4.1f}".format(name, *cost(name, *large) / cost(name, *small)))


def project(folder):
    """10,000 by 1,000 with 30 results, beside numpy writing the same arrays to the disk and reading them."""
    x, y = realizations(10_000, 1000, 30)
    dataset = from_frames(pd.concat([x, y.iloc[:, 1:]], axis=1), y.iloc[:, 0])
    study = Study((with_roles(dataset, dict.fromkeys(y, "response")),), (Analysis("Expansion", "pce"),))
    study = replace(study, runs=tuple(run_job(study, job) for job in study.jobs))
    ours, theirs = folder / "a.saproj", folder / "a.npz"
    storage.save(study, ours)
    arrays = {name: array for name, array in np.load(ours).items() if name != storage.INDEX}

    def with_numpy():
        with theirs.open("wb") as file:
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file)

    pairs = {
        "save": (partial(storage.save, study, ours), with_numpy),
        "open": (partial(storage.load, ours), lambda: dict(np.load(theirs))),
    }
    for what, pair in pairs.items():
        taken, peer = (seconds(work, repeats=5) for work in pair)
        print(f"{what}: {taken:.3f} s, {taken / peer:.2f} times numpy's")


def cores(folder):
    write(folder, 1000, 200, 30)
    one, two = (analyze_file(folder, "--json", "-", cores=count) for count in (1, 2))
    print(f"30 responses: {one:.1f} s on one core and {two:.1f} s on two, {one / two:.2f} times as fast")


def appendix(folder):
    """30 responses from the file to PDF and workbook, beside R's gbm on the first of them."""
    from tests.benchmarks.peers import r_gbm

    write(folder, 1000, 200, 30)
    taken = analyze_file(folder, "--pdf", folder / "a.pdf", "--xlsx", folder / "a.xlsx")
    x, y = realizations(1000, 200)
    peer = seconds(r_gbm, x.to_numpy(), y.to_numpy()[:, 0])
    print(f"30 responses: {taken:.1f} s, {taken / peer:.2f} times R's gbm on one ({peer:.1f} s)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (methods, command, growth, project, cores, appendix)}
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in sys.argv[1:] or parts:
            parts[chosen](Path(scratch))
