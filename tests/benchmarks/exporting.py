"""The CPU time of each export, beside that of writing the same tables with openpyxl.

python -m tests.benchmarks.exporting [FOLDER]   also keeps the files, and an appendix of awkward names
"""

import io
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl

from sa_desktop.blocks.tables import Table
from sa_desktop.core.columns import Column
from sa_desktop.plots.export import export
from sa_desktop.project.reports import PARTS, Report
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Study
from sa_desktop.report.outline import appendix
from sa_desktop.report.writers.numbering import entries, figures
from sa_desktop.tables.dataset import Dataset

AWKWARD = (
    "Distribution coefficient of technetium in the unsaturated zone beneath cell 4 (b)",
    "Model.Transport.VadoseZone.Layer3.Sorption.Distribution_Coefficient_Kd[Np237]_v2",
    "Θ_sat αβγ λ Δρ μg",
    "地下水の流速と透水係数 含水层 투수계수",
    "=1+1",
    "<b>x",
    "#x $y",
    "WWWWWWWWWWMMMMMMMMMMWWWWWWWWWWMMMMMMMMMMWWWWWWWWWWMMMMMMMMMMWWWWWWWWWWMMMMMMMMMM",
)


def analyzed(inputs, responses, analyses, rows=1000):
    """A study in which each response depends on eight inputs, and the one named "Failed" on none."""
    rng = np.random.default_rng(0)
    x = rng.random((rows, len(inputs)))
    columns = [
        Column(name, 10 ** (3 * x[:, j] - 14) if j % 3 == 1 else x[:, j]) for j, name in enumerate(inputs)
    ]
    for k, name in enumerate(responses):
        own = x[:, np.roll(np.arange(8), k) + 2 * (k // 3)]
        y = own @ np.linspace(1.5, 0.7, 8) + 5 * (own[:, 0] - 0.5) * (own[:, 1] - 0.5)
        y = 10 ** (2 * y - 30) if k % 4 == 1 else y
        columns.append(Column(name, np.ones(rows) if name == "Failed" else y, unit="mrem/yr"))
    roles = dict.fromkeys(inputs, "input") | dict.fromkeys(responses, "response")
    study = Study((Dataset("Made-up model", tuple(columns), roles),), analyses)
    for job in study.jobs:
        study = study.with_run(run_job(study, job))
    return study


def thirty_responses():
    inputs = [f"Uncertain input {j}" for j in range(200)]
    return analyzed(inputs, [f"Dose at well {k}" for k in range(30)], (Analysis("Expansion", "pce"),))


def awkward():
    inputs = [*AWKWARD, *(f"{AWKWARD[j % 2][:74]} {j:05d}" for j in range(392))]
    responses = [f"Peak {name}"[:80] for name in AWKWARD[:2]] + ["Failed", "線量 Σ <i>=A1"]
    return analyzed(inputs, responses, (Analysis("Expansion", "pce"), Analysis("Stepwise", "stepwise")))


def seconds(work, *args):
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def with_openpyxl(tables):
    book = openpyxl.Workbook(write_only=True)
    for table in tables:
        sheet = book.create_sheet()
        for row in table.rows:
            sheet.append(row)
    book.save(io.BytesIO())


def main(folder, keep):
    document = appendix(thirty_responses(), Report(letter="C"))
    tables = [entry.block for entry in entries(document) if isinstance(entry.block, Table)]
    peer = seconds(with_openpyxl, tables)
    print(f"{len(tables)} tables, {len(figures(document))} figures; openpyxl, the tables alone: {peer:.1f} s")
    for suffix in (".pdf", ".xlsx", ".docx"):
        path = folder / f"thirty{suffix}"
        taken = seconds(export, document, path)
        print(f"{suffix}: {taken:.1f} s, {taken / peer:.1f} times that, {path.stat().st_size / 1e6:.1f} MB")
    if keep:
        report = Report(title=AWKWARD[0], organization=AWKWARD[3], prepared=AWKWARD[1], paper="A4")
        document = appendix(awkward(), replace(report, parts=tuple(PARTS)))
        for suffix in (".pdf", ".xlsx", ".docx"):
            export(document, folder / f"awkward{suffix}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch), keep=bool(sys.argv[1:]))
