"""The default analysis on the facility's long-tailed dose: `python -m tests.benchmarks.long_tail [time]`.

facility_shares.json has each input's true share, with a correlated pair under its first name. `time` needs R.
"""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sa_desktop.core.columns import History
from sa_desktop.methods.analysis import analyze_sample
from tests.benchmarks import facility
from tests.benchmarks.speed import in_r
from tests.samples import sample_of

SEEDS = range(10, 16)
TRUTH = pd.Series(json.loads(Path(__file__).with_name("facility_shares.json").read_text()))


def runs(rows, *seeds):
    """The sample of the peak dose, and the history under it. Several seeds are stacked as replicates are."""
    table = pd.concat([facility.realizations(rows, seed) for seed in seeds])
    dose = facility.doses(table, "A")["Total_Dose"]
    sample = sample_of(table.to_numpy(), dose.max(axis=1))
    inputs = tuple(replace(column, name=name) for column, name in zip(sample.inputs, table, strict=True))
    return replace(sample, inputs=inputs), History("y", facility.TIMES, dose)


def accuracy():
    found = []
    for seed in SEEDS:
        result = analyze_sample(runs(1000, seed)[0], scale="raw")
        table, members = result.table, result.ranking.members
        true = pd.Series(
            {n: TRUTH.reindex(members[n].names if n in members else [n]).sum() for n in table.index}
        )
        covered = ((table.si_low <= true) & (true <= table.si_high))[true > 0.01]
        error = (table.si / table.si.sum() - true).abs().sum()
        found.append((error, (table.si_high - table.si_low).iloc[:5].mean(), covered.mean(), result.r2))
    print(
        "Summed error {:.3f}, five leading widths {:.3f}, cover {:.0%}, R² {:.2f}".format(
            *np.mean(found, axis=0)
        )
    )
    for rows, *seeds in ((1000, 1, 2, 3), *((3000, seed) for seed in SEEDS)):
        sample, history = runs(rows, *seeds)
        timeline = analyze_sample(replace(sample, history=history), scale="raw").timeline
        r2 = timeline.r2[timeline.times >= 900]
        print(f"History, seeds {seeds}: median R² {np.median(r2):.2f} from 900 yr;", r2.round(2), flush=True)


def seconds(sample):
    start = time.process_time()
    analyze_sample(sample)
    return time.process_time() - start


def timing():
    seconds(runs(100, 0)[0])  # loads the libraries
    samples = [runs(1000, seed)[0] for seed in SEEDS]
    theirs = in_r(samples[0].matrix(), samples[0].y, 1000)
    ours = np.array([seconds(sample) for sample in samples])
    print(f"R {theirs:.1f} s; both scales", ours.round(2), f"s: {theirs / ours.mean():.1f}x")
    sample, history = runs(3000, SEEDS[0])
    alone, whole = seconds(sample), seconds(replace(sample, history=history))
    print(f"3,000 rows: {alone:.1f} s, and with its history {whole:.1f} s ({whole / alone:.2f}x)")


if __name__ == "__main__":
    timing() if "time" in sys.argv else accuracy()
