"""Compares two builds on the example: `example PROJECT` writes it, `A.json B.json` compares results."""

import json
import sys
from pathlib import Path

from sa_desktop.project import storage
from sa_desktop.project.example import example_study


def indices(path: str) -> dict[tuple[str, ...], tuple[float, float]]:
    """Each index, with the difference allowed in it: 0.005, or a quarter of its interval."""
    return {
        (result["response"], result["scale"], entry["name"], key): (
            entry[key],
            max(0.005, (entry[f"{key}_high"] - entry[f"{key}_low"]) / 4),
        )
        for lead in json.loads(Path(path).read_text())["results"]
        for result in filter(None, (lead, lead.get("also")))
        for entry in result["inputs"]
        for key in ("si", "first", "total")
    }


def compare(first: str, second: str) -> bool:
    ours, theirs = indices(first), indices(second)
    gaps = {name: abs(value - theirs[name][0]) for name, (value, _) in ours.items()}
    beyond = {name: gap for name, gap in gaps.items() if gap > ours[name][1]}
    print(f"{len(gaps)} indices, largest difference {max(gaps.values()):.2g}, beyond the allowance: {beyond}")
    return not beyond


if __name__ == "__main__":
    if sys.argv[1] == "example":
        storage.save(example_study(), Path(sys.argv[2]))
    else:
        sys.exit(not compare(*sys.argv[1:]))
