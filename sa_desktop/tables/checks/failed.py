"""Checks of missing cells, failure codes and the runs that they cost."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sa_desktop.core.notices import Notice
from sa_desktop.core.sample import Sample
from sa_desktop.tables.checks.findings import MOST, Check, code_fix, role_fix
from sa_desktop.tables.dataset import Dataset, failures
from sa_desktop.tables.dataset.sampling import selective_failure
from sa_desktop.tables.wording import counted, quoted


def code_questions(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """Each value that looks like a failure code and has no answer yet, with the words that say so."""
    results = (dataset.column(name) for name in (*dataset.responses, *dataset.named("ignored")))
    for code, names in failures.suspected_codes(results, dataset.rows, dataset.codes).items():
        if set(names) & {*dataset.responses, *(part for each in dataset.derived for part in each.of)}:
            count = counted(int(np.sum(dataset.column(names[0]).values == float(code))), "realization")
            yield code, f"{code} lies far from the other values of {quoted(names, 4)}, in {count}."


def missing_cells(dataset: Dataset) -> Iterator[Check]:
    used = [faults for faults in dataset.faults if dataset.roles[faults.column] not in ("ignored", "id")]
    used.sort(key=lambda faults: -len(faults.rows))
    for faults in used[:MOST]:
        text = (
            f"“{faults.column}” has no number in {counted(len(faults.rows), 'cell')}: {faults.described()}."
        )
        costly = dataset.roles[faults.column] == "input"
        fixes = (role_fix("Ignore this input", [faults.column], "ignored"),) if costly else ()
        yield Check("Missing cells", Notice("missing-cells", text, level="warning"), fixes)
    if rest := used[MOST:]:
        cells_more = counted(sum(len(faults.rows) for faults in rest), "more cell")
        names = quoted(dict.fromkeys(faults.column for faults in rest))
        text = f"There is no number in {cells_more} of {names}."
        yield Check("Missing cells", Notice("missing-cells", text, level="warning"))


def failure_codes(dataset: Dataset) -> Iterator[Check]:
    holders, counts = defaultdict(list), defaultdict[str, int](int)
    for name in (*dataset.responses, *dataset.inputs):
        history = dataset.history(name)
        values = history.values if history else None
        for code, marked in (
            failures.codes_among(values, dataset.codes)
            if values is not None
            else failures.codes_in(dataset.column(name), dataset.codes)
        ).items():
            holders[code].append(name)
            counts[code] += int(marked.sum())
    for code, names in holders.items():
        text = f"{_spoken(code)} marks a failed run in {counted(counts[code], 'cell')} of {quoted(names, 4)}."
        yield Check(
            "Failed runs", Notice("failure-code", text), (code_fix(code, False, "It is a true value"),)
        )
    for code, fails in dataset.codes.items():
        if not fails or code == failures.TEXT:
            taken = "a failed run" if fails else "a true value"
            text = f"{_spoken(code)} is taken as {taken}, as the user chose."
            yield Check(
                "Failed runs", Notice("answered-code", text), (code_fix(code, not fails, "Undo this"),)
            )
    for code, text in code_questions(dataset):
        notice = Notice(
            "suspected-code",
            text,
            "Does it mark a failed run? Until you answer, it is used as a value.",
            "warning",
        )
        fixes = code_fix(code, True, "It marks a failed run"), code_fix(code, False, "It is a true value")
        yield Check("Failed runs", notice, fixes)


def _spoken(code: str) -> str:
    return {failures.HUGE: "A magnitude of 1e30 or more", failures.TEXT: "Text among numbers"}.get(code, code)


def failed_runs(dataset: Dataset, samples: list[Sample]) -> Iterator[Check]:
    alike = defaultdict(list)
    for sample in samples:
        if len(sample.rows) < len(dataset.rows):
            alike[sample.rows.tobytes()].append(sample)
    for first, *others in list(alike.values())[:MOST]:
        names = quoted([sample.response.name for sample in (first, *others)], 4)
        text = f"For {names}, {dataset.left_out(np.setdiff1d(dataset.rows, first.rows))} No value is imputed."
        yield Check("Failed runs", Notice("failed-runs", text, level="warning"))
        yield from (Check("Failed runs", notice) for notice in selective_failure(dataset, first))
