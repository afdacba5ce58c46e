"""Each estimator beside its peer in R, scikit-learn or SALib, at 5,000 rows by 200 inputs.

    python -m tests.benchmarks.estimators

Times are processor seconds on one thread. Ours are for the complete result, with recognition of the design.
"""

import shutil
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from SALib.analyze import delta, dgsm, fast, morris, pawn, sobol
from SALib.sample import fast_sampler, finite_diff
from SALib.sample import morris as morris_sampler
from SALib.sample import sobol as sobol_sampler
from sklearn.feature_selection import mutual_info_regression
from sklearn.linear_model import LassoCV, RidgeCV
from threadpoolctl import threadpool_limits

from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from tests.samples import hypercube, sample_of

ROWS, INPUTS = 5000, 200
DELTA_INPUTS = 1  # SALib's delta takes each input in turn, and too long to wait for all
R_CALLS = {
    "lm and summary": "summary(lm(y ~ ., d))",
    "rank, lm and summary": "summary(lm(y ~ ., as.data.frame(lapply(d, rank))))",
    "step": "step(lm(y ~ 1, d), formula(terms(y ~ ., data = d)), k = qchisq(1 - 0.05 / 200, 1), trace = 0)",
}


def problem(inputs=INPUTS):
    return {"num_vars": inputs, "names": [f"x{j + 1}" for j in range(inputs)], "bounds": [[0, 1]] * inputs}


def model(x):
    return x[:, :12] @ 0.8 ** np.arange(12) + np.sin(4 * x[:, 0]) * x[:, 1] + x[:, 2] * x[:, 3] ** 2


def seconds(call):
    """The quicker of two calls, unless one is slow enough for the loading of libraries not to matter."""
    times = []
    while len(times) < 2 and sum(times) < 5:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def in_r(call, table):
    script = f"d <- read.csv('{table.as_posix()}'); cat(min(replicate(2, sum(system.time({call})[1:2]))))"
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout)


def report(method, x, peer, theirs, source="sample", **settings):
    sample = sample_of(x, model(x))
    assert analyze_sample(sample, method, settings).findings.source == source
    ours = seconds(lambda: analyze_sample(sample, method, settings))
    name = " ".join([method, *settings.values()])
    print(
        f"| `{name}` | {len(x):,} | {ours:.3f} | {peer} | {theirs:.2f} | {theirs / ours:,.1f} |", flush=True
    )


def on_a_sample(folder):
    y = model(x := hypercube(ROWS, INPUTS))
    frame = pd.DataFrame(x, columns=problem()["names"]).assign(y=y)
    frame.to_csv(table := folder / "sample.csv", index=False)
    frame.to_excel(workbook := folder / "sample.xlsx", index=False)
    report("regression", x, "our own import from Excel", seconds(lambda: load([Request(str(workbook))])))
    if shutil.which("Rscript"):
        for method, (peer, call) in zip(
            ("regression", "rank-regression", "stepwise"), R_CALLS.items(), strict=True
        ):
            report(method, x, f"R: {peer}", in_r(call, table))
    report("lasso", x, "scikit-learn: LassoCV", seconds(lambda: LassoCV().fit(x, y)))
    report(
        "lasso",
        x,
        "scikit-learn: RidgeCV",
        seconds(lambda: RidgeCV(np.geomspace(1e-2, 1e6, 50)).fit(x, y)),
        penalty="ridge",
    )
    report(
        "mutual-information",
        x,
        "scikit-learn: mutual_info_regression",
        seconds(lambda: mutual_info_regression(x, y)),
    )
    some = seconds(lambda: delta.analyze(problem(DELTA_INPUTS), x[:, :DELTA_INPUTS], y, method="delta"))
    report("delta", x, f"SALib: delta, scaled up from {DELTA_INPUTS} input", some * INPUTS / DELTA_INPUTS)
    report("pawn", x, "SALib: pawn", seconds(lambda: pawn.analyze(problem(), x, y)))


def on_designs():
    """Each is the smallest valid one of at least 5,000 rows."""
    y = model(x := finite_diff.sample(problem(), 25))
    report("derivative", x, "SALib: dgsm", seconds(lambda: dgsm.analyze(problem(), x, y)), "design")
    y = model(x := morris_sampler.sample(problem(), 25, seed=1))
    report("morris", x, "SALib: morris", seconds(lambda: morris.analyze(problem(), x, y)), "design")
    y = model(x := fast_sampler.sample(problem(), 65, seed=1))
    report("fast", x, "SALib: fast", seconds(lambda: fast.analyze(problem(), y)), "design")
    y = model(x := sobol_sampler.sample(problem(), 25, calc_second_order=False, seed=1))
    report("sobol", x, "SALib: sobol", seconds(lambda: sobol.analyze(problem(), y, False)), "design")
    y = model(x := sobol_sampler.sample(problem(), 13, seed=1))
    report("sobol", x, "SALib: sobol with pairs", seconds(lambda: sobol.analyze(problem(), y)), "design")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| Method | Rows | Seconds | Peer | Its seconds | Times faster |\n|---|---|---|---|---|---|")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        on_designs()
        on_a_sample(Path(folder))
