"""The error of the indices beside that of each peer: `python -m tests.benchmarks.accuracy [METHOD]`.

Exits 0 where the targets hold on both sets of models.
"""

import json
import sys
from functools import partial

from scipy.stats import gmean

from sa_desktop.methods.analysis import analyze_sample
from tests.benchmarks.models import CASES, UNSEEN
from tests.benchmarks.peers import PEERS, RECORD, measure
from tests.samples import sample_of

FLOOR = 0.002  # smaller errors are of no use to a reader, so they count as equal
OVER_EACH_PEER, OVER_BEST_BY_CASE = 4.0, 3.5


def table_of(x, y, method="auto"):
    """The ranking's statistics, in the order of the columns."""
    sample = sample_of(x, y)
    result = analyze_sample(sample, method, scale="raw")
    return result.table.reindex(sample.names), result.r2


def estimate(method, x, y):
    return table_of(x, y, method)[0][["first", "total"]].fillna(0).to_numpy().T


def score(cases, method) -> bool:
    recorded, ratios, behind = json.loads(RECORD.read_text()), {}, []
    print(f"{'':15}{method:>9}", *(f"{peer:>15}" for peer in PEERS))
    for name, case in cases.items():
        ours = measure(partial(estimate, method), case)
        best = min(theirs["both"] for theirs in recorded[name].values() if "both" in theirs)
        shown = {}
        for peer, theirs in (recorded[name] | {"best by case": {"both": best}}).items():
            key = next(key for key in ("both", "share", "first") if key in theirs)
            ratios.setdefault(peer, []).append(max(theirs[key], FLOOR) / max(ours[key], FLOOR))
            shown[peer] = f"{theirs[key]:.4f}"
        if ours["both"] > 1.25 * best + 0.004:
            behind.append(name)
        print(f"{name:15}{ours['both']:9.4f}", *(f"{shown.get(peer, ''):>15}" for peer in PEERS), flush=True)
    means = {peer: gmean(values) for peer, values in ratios.items()}
    print("Times less error:", ", ".join(f"{peer} {mean:.1f}" for peer, mean in means.items()))
    print("Behind on:", ", ".join(behind) or "none", "\n")
    return (
        not behind
        and means.pop("best by case") >= OVER_BEST_BY_CASE
        and min(means.values()) >= OVER_EACH_PEER
    )


if __name__ == "__main__":
    verdicts = [score(cases, *sys.argv[1:] or ["auto"]) for cases in (CASES, UNSEEN)]
    sys.exit(not all(verdicts))
