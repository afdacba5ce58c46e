"""A whole assessment beside R's gbm on one of its responses. Needs Linux, and R with gbm.

python -m tests.benchmarks.assessment [FOLDER [MORE OPTIONS]]

It runs one command on the facility's twelve files, and checks its answers against those of 100,000 runs.
A FOLDER keeps the outputs. R grows a few of its 1,000 trees, twice, and its time is extrapolated.
"""

import json
import resource
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from sa_desktop import cli
from sa_desktop.cli import batch
from sa_desktop.plots import export
from sa_desktop.project import runner
from tests.benchmarks import facility
from tests.benchmarks.speed import in_r

PEAK = "Peak_Dose [mSv/yr]"
TRUE = {
    "DesignA": {"mean": 0.096, "p95": 0.332, "exceedance": 0.079},
    "DesignB": {"mean": 0.061, "p95": 0.206, "exceedance": 0.035},
}
TRUE_SHARES = {"Dose[I129]": 0.47, "Dose[Tc99]": 0.37, "Dose[C14]": 0.13}


def family(pid="self"):
    """The status of this process and of all that it started, from Linux's /proc."""
    try:
        yield Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                yield from family(child)
    except OSError:
        return


def processor_seconds():
    return sum(int(ticks) for status in family() for ticks in status[11:15]) / 100


def timed(function, name):
    def wrapped(*args, **named):
        clock, used = time.monotonic(), processor_seconds()
        value = function(*args, **named)
        title = name(*args)
        used = f", processor {processor_seconds() - used:.1f} s" * (not title.startswith(" "))
        print(f"{title}: clock {time.monotonic() - clock:.1f} s{used}", flush=True)
        return value

    return wrapped


def run(folder):
    """Gives the peak of the memory of all the processes together, in MB."""
    files = sorted(str(path) for path in folder.glob("*Seed*"))
    outputs = [f"--{kind}={folder / 'study'}.{kind}" for kind in ("pdf", "xlsx", "json")]
    memory, done = [0], threading.Event()

    def watch():
        while not done.wait(0.2):
            memory.append(sum(int(status[21]) for status in family()) * resource.getpagesize())

    stages = {
        (batch, "complete"): lambda *_: "All but the import",
        (batch, "_run"): lambda *_: "Analyses",
        (runner, "run_job"): lambda _, job, *__: f"  {job.dataset}: {job.title}",
        (export, "composed"): lambda *_: "Composing",
        (export, "export"): lambda _, path: path.suffix,
    }
    with ExitStack() as stack:
        for (module, name), title in stages.items():
            stack.enter_context(patch.object(module, name, timed(getattr(module, name), title)))
        stack.callback(done.set)
        threading.Thread(target=watch).start()
        timed(cli.main, lambda _: "All")(
            [
                "analyze",
                *files,
                "--response=*Dose*",
                "--limit=0.25",
                "--criterion=p95",
                *outputs,
                *sys.argv[2:],
            ]
        )
    return max(memory) / 2**20


def check(found):
    def against(name, estimate, truth):
        held = "holds" if estimate["low"] <= truth <= estimate["high"] else "MISSES"
        print(name, "{value:.3f} ({low:.3f} to {high:.3f})".format(**estimate), held, truth)

    results = {(each["dataset"], each["response"]): each for each in found["results"]}
    for design, truths in TRUE.items():
        print(design, results[design, PEAK]["compliance"]["verdict"])
        for name, truth in truths.items():
            against(f"  {name}", results[design, PEAK]["statistics"][name], truth)
    for part in results["DesignA", "Total_Dose"]["contributors"]["parts"][:3]:
        against(part["name"], part["share"], TRUE_SHARES[part["name"]])
    comparison = next(each for each in found["comparisons"] if each["response"] == PEAK)
    against("Difference", comparison["mean_difference"], -0.035)
    print(f"B is lower in {comparison['lower_in']:.1%} (true 99.4%)")
    print("The ratio is led by", comparison["log_ratio"]["inputs"][0]["name"])


def main(folder):
    facility.export(folder)
    print(f"Peak memory {run(folder):.0f} MB")
    check(json.loads((folder / "study.json").read_text()))
    inputs = facility.realizations(3000, 1)
    x, y = inputs.to_numpy(float), facility.doses(inputs, "A")["Total_Dose"].max(axis=1)
    few, more = in_r(x, y, 10), in_r(x, y, 60)
    print(f"R's gbm on one response: processor {few + (more - few) * 990 / 50:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
