"""Processor time beside R's gbm, one thread each: `python -m tests.benchmarks.speed`. Needs a Unix.

On the larger table R would take most of an hour, so it grows a few of its 1,000 trees, twice, and the
time is extrapolated: each tree costs the same.
"""

import resource
import time
from dataclasses import replace

from sa_desktop.core.progress import Progress
from sa_desktop.methods.analysis import analyze_sample
from tests.benchmarks.models import CASES
from tests.benchmarks.peers import r_gbm
from tests.samples import sample_of


def in_r(x, y, trees):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    r_gbm(x, y, trees)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(x, y, method):
    """The seconds to the provisional ranking and to the whole result."""
    sample, early, start = sample_of(x, y), [], time.process_time()
    progress = Progress(provisional=lambda _: early.append(time.process_time()))
    analyze_sample(sample, method, scale="raw", progress=progress)
    return early[0] - start, time.process_time() - start


def table(rows, inputs):
    case = CASES["well_log"]
    return replace(case, rows=rows, inert=inputs - len(case.marginals)).realizations(0)


def compare(x, y, theirs):
    (early, auto), (_, gbm) = ours(x, y, "auto"), ours(x, y, "gbm")
    print(f"{x.shape[0]:,} x {x.shape[1]}: R {theirs:.0f} s;", end=" ")
    for name, seconds in (("auto", auto), ("gbm", gbm), ("provisional", early)):
        print(f"{name} {seconds:.2f} s ({theirs / seconds:.0f}x);", end=" ")
    print(f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    ours(*table(100, 20), "auto")  # loads the libraries
    x, y = table(1000, 200)
    compare(x, y, in_r(x, y, 1000))
    x, y = table(10_000, 500)
    few, more = in_r(x, y, 5), in_r(x, y, 30)
    compare(x, y, few + (more - few) * 995 / 25)
