"""What a reader should know of the data before trusting a result, with the ways of settling each point."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from sa_desktop.core.arrays import effective_size, tail_share
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.tables import edits, failures
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dependence import MOST_ROWS, dependent_sets, thinned
from sa_desktop.tables.parts import Role
from sa_desktop.tables.results import results_among
from sa_desktop.tables.sampling import selective_failure, varies
from sa_desktop.tables.wording import counted, listed, quoted, spelled

POINT_MASS = 0.05  # the share of a response's runs at one value that is worth telling
FEW_RUNS = 100
_MOST = 8  # checks of one kind; the last of them stands for the rest


@dataclass(frozen=True)
class Fix:
    text: str
    apply: Callable[[Dataset], Dataset]


@dataclass(frozen=True)
class Check:
    topic: str
    notice: Notice
    fixes: tuple[Fix, ...] = ()


def check(dataset: Dataset) -> tuple[Check, ...]:
    samples, refused = [], {}
    for response in dataset.responses:
        try:
            samples.append(dataset.selection(response))
        except Refusal as refusal:
            refused[str(refusal)] = _refused(refusal.notice, response)
    return (
        *list(refused.values())[:_MOST],
        *_reading(dataset),
        *_rows_left_out(dataset),
        *_missing_cells(dataset),
        *_failure_codes(dataset),
        *_failed_runs(dataset, samples),
        *_columns_left_out(dataset),
        *_categories(dataset),
        *_inputs(dataset, samples),
        *_weights(dataset),
        *_responses(samples),
    )


def code_questions(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """Each value that looks like a failure code and has no answer yet, with the words that say so."""
    results = (dataset.column(name) for name in (*dataset.responses, *dataset.named("ignored")))
    for code, names in failures.suspected_codes(results, dataset.codes).items():
        if set(names) & {*dataset.responses, *(part for each in dataset.derived for part in each.of)}:
            count = counted(int(np.sum(dataset.column(names[0]).values == float(code))), "realization")
            yield code, f"{code} stands apart from the other values of {quoted(names, 4)}, in {count}."


def _role(text: str, names: list[str], role: Role) -> Fix:
    return Fix(text, partial(edits.with_roles, roles=dict.fromkeys(names, role)))


def _code(code: str, fails: bool, text: str) -> Fix:
    return Fix(text, partial(edits.with_code, code=code, fails=fails))


def _refused(notice: Notice, response: str) -> Check:
    if notice.code == "text-in-numbers":
        return Check("Missing cells", notice, (_code(failures.TEXT, True, "Take text as a failed run"),))
    return Check("Responses", notice, (_role("Ignore this response", [response], "ignored"),))


def _reading(dataset: Dataset) -> Iterator[Check]:
    labels = list(dict.fromkeys(row.label for row in dataset.aside))
    back = tuple(Fix(f"Put back “{label}”", partial(edits.restoring, label=label)) for label in labels[:4])
    for notice in dataset.notices:
        yield (
            Check("Rows left out", notice, back)
            if notice.code == "statistics-rows"
            else Check("Import", notice)
        )


def _rows_left_out(dataset: Dataset) -> Iterator[Check]:
    for notice, rows in zip(dataset.exclusions, dataset.excluded.values(), strict=False):
        yield Check("Rows left out", notice, (Fix("Put back", partial(edits.including, rows=rows)),))
    if dataset.filters:
        fix = Fix("Remove the filters", partial(edits.with_filters, filters=()))
        yield Check("Rows left out", dataset.exclusions[-1], (fix,))


def _missing_cells(dataset: Dataset) -> Iterator[Check]:
    used = [faults for faults in dataset.faults if dataset.roles[faults.column] not in ("ignored", "id")]
    used.sort(key=lambda faults: -len(faults.rows))
    for faults in used[:_MOST]:
        cells = [
            f"{place} ({text or 'empty'})" for place, text in zip(faults.places, faults.texts, strict=True)
        ]
        text = f"“{faults.column}” has no number in {counted(len(faults.rows), 'cell')}: {listed(cells, 6, len(faults.rows))}."
        costly = dataset.roles[faults.column] == "input"
        fixes = (_role("Ignore this input", [faults.column], "ignored"),) if costly else ()
        yield Check("Missing cells", Notice("missing-cells", text, level="warning"), fixes)
    if rest := used[_MOST:]:
        cells_more = counted(sum(len(faults.rows) for faults in rest), "more cell")
        text = (
            f"No number stands in {cells_more} of {quoted(dict.fromkeys(faults.column for faults in rest))}."
        )
        yield Check("Missing cells", Notice("missing-cells", text, level="warning"))


def _failure_codes(dataset: Dataset) -> Iterator[Check]:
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
        yield Check("Failed runs", Notice("failure-code", text), (_code(code, False, "It is a true value"),))
    for code, fails in dataset.codes.items():
        if not fails or code == failures.TEXT:
            text = f"{_spoken(code)} is taken as {'a failed run' if fails else 'a true value'}, as the user chose."
            yield Check("Failed runs", Notice("answered-code", text), (_code(code, not fails, "Undo this"),))
    for code, text in code_questions(dataset):
        notice = Notice(
            "suspected-code",
            text,
            "Does it mark a failed run? It counts as a value until you say.",
            "warning",
        )
        fixes = _code(code, True, "It marks a failed run"), _code(code, False, "It is a true value")
        yield Check("Failed runs", notice, fixes)


def _spoken(code: str) -> str:
    return {failures.HUGE: "A magnitude of 1e30 or more", failures.TEXT: "Text among numbers"}.get(code, code)


def _failed_runs(dataset: Dataset, samples: list[Sample]) -> Iterator[Check]:
    alike = defaultdict(list)
    for sample in samples:
        if len(sample.rows) < len(dataset.rows):
            alike[sample.rows.tobytes()].append(sample)
    for first, *others in list(alike.values())[:_MOST]:
        names = quoted([sample.response.name for sample in (first, *others)], 4)
        text = (
            f"For {names}, {dataset.left_out(np.setdiff1d(dataset.rows, first.rows))} Nothing is filled in."
        )
        yield Check("Failed runs", Notice("failed-runs", text, level="warning"))
        yield from (Check("Failed runs", notice) for notice in selective_failure(dataset, first))


def _columns_left_out(dataset: Dataset) -> Iterator[Check]:
    ignored = defaultdict(list)
    for name in dataset.named("ignored"):
        ignored[dataset.reasons.get(name, "is ignored by the user")].append(name)
    for reason, names in ignored.items():
        text = (
            f"{quoted(names)} {reason}."
            if len(names) == 1
            else f"Each of {len(names):,} columns {reason}: {quoted(names)}."
        )
        inputs = [name for name in names if not dataset.history(name) and len(dataset.usable(name))]
        yield Check(
            "Columns left out",
            Notice("ignored", text),
            (_role("Put back as inputs", inputs, "input"),) * bool(inputs),
        )
    if constant := [n for n in dataset.inputs if not varies(dataset.column(n), dataset.usable(n))]:
        text = f"{counted(len(constant), 'input')} cannot matter, having one value only: {quoted(constant)}."
        yield Check("Columns left out", Notice("constant-inputs", text))
    twins = defaultdict(list)
    for name in (*dataset.responses, *dataset.inputs):
        if name not in constant:
            twins[hash(dataset.column(name).values.tobytes())].append(name)
    for names in [names for names in twins.values() if len(names) > 1][:_MOST]:
        fixes = (_role(f"Keep only “{names[0]}”", names[1:], "ignored"),)
        yield Check(
            "Duplicate columns",
            Notice("duplicates", f"{quoted(names)} have the same values.", level="warning"),
            fixes,
        )


def _categories(dataset: Dataset) -> Iterator[Check]:
    columns = [dataset.column(name) for name in dataset.inputs]
    if categories := [f"“{c.name}” ({quoted(c.levels, 5)})" for c in columns if len(c.levels) > 1]:
        yield Check("Categories", Notice("categories", f"Taken as categories: {listed(categories)}."))
    coded = [
        column.name
        for column in columns
        if not column.levels
        and (column.values[:50] % 1 == 0).all()
        and 2 < len(np.unique(column.values)) <= 12
    ]
    if coded:
        text = f"Taken as numbers, though they hold only a few whole values: {quoted(coded)}."
        notice = Notice("coded", text, "If they are codes with no order, make them categories.")
        fixes = (
            Fix(f"Make “{name}” a category", partial(edits.with_category, names=[name])) for name in coded[:4]
        )
        yield Check("Categories", notice, tuple(fixes))


def _inputs(dataset: Dataset, samples: list[Sample]) -> Iterator[Check]:
    if found := results_among(dataset):
        causes = listed([f"“{name}” of {drivers}" for name, drivers in found.items()], 4)
        text = f"A result seems to be left among the inputs, as a column is nearly a function of others: {causes}."
        notice = Notice("results-among-inputs", text, "A result would take over the ranking.", "warning")
        fixes = (
            _role("Make them responses", list(found), "response"),
            _role("Ignore them", list(found), "ignored"),
        )
        yield Check("Results among the inputs", notice, fixes)
    if not samples:
        return
    sample = max(samples, key=lambda each: len(each.rows))
    some = thinned(len(sample.rows), MOST_ROWS)
    columns, rows, weights = (
        [c for c in sample.inputs if c.name not in found],
        sample.rows[some],
        sample.weights,
    )
    x = np.array([column.values[rows] for column in columns]).reshape(-1, len(rows)).T
    sets = [
        [columns[j].name for j in its]
        for its in dependent_sets(x, None if weights is None else weights[some])
    ]
    if len(columns) > 1 and len(rows) > 10 and (np.diff(x, axis=0) * np.sign(x[-1] - x[0]) >= 0).all():
        text = "Every input is in order of its value, so the rows are probably not realizations."
        yield Check("Dependent inputs", Notice("sorted", text, "Export the results unsorted.", "warning"))
    for names in sets[:_MOST]:
        text = f"{quoted(names)} depend on each other, so variance indices treat them as one group."
        yield Check("Dependent inputs", Notice("dependent-inputs", text))
    if rest := [name for names in sets[_MOST:] for name in names]:
        text = f"{counted(len(sets) - _MOST, 'more group')} of dependent inputs: {quoted(rest)}."
        yield Check("Dependent inputs", Notice("dependent-inputs", text))


def _weights(dataset: Dataset) -> Iterator[Check]:
    if (weight := dataset.weight) is not None and (
        values := weight.values[dataset.usable(weight.name)]
    ).any():
        size = f"{effective_size(values):,.0f} of {len(values):,}"
        text = f"Realizations are weighted by “{weight.name}”: the effective sample size is {size}."
        yield Check(
            "Weights", Notice("weighted", text), (_role("Ignore the weights", [weight.name], "ignored"),)
        )


def _responses(samples: list[Sample]) -> Iterator[Check]:
    masses, tails = [], []
    for sample in samples:
        values, counts = np.unique(sample.raw, return_counts=True)
        share = counts.max() / counts.sum()
        if share >= POINT_MASS and counts.max() > max(2, 5 * np.median(counts)):
            masses.append(f"“{sample.response.name}” is {spelled(values[counts.argmax()])} in {share:.0%}")
        if (tail := tail_share(sample.raw, sample.weights)) > 0.5:
            tails.append(f"{tail:.0%} for “{sample.response.name}”")
    if masses:
        text = f"Many realizations have the very same value, which is used as it is: {listed(masses, 6)}."
        yield Check("Point masses", Notice("point-mass", text))
    if tails:
        text = f"The top 1% of the realizations carry most of the variance: {listed(tails, 6)}."
        notice = Notice(
            "few-runs-dominate", text, "Indices on the raw scale rest on those few runs.", "warning"
        )
        yield Check("Variance in a few runs", notice)
    if samples:
        fewest = min(samples, key=lambda sample: len(sample.rows))
        runs, inputs = len(fewest.rows), len(fewest.inputs)
        if runs < max(FEW_RUNS, 2 * inputs):
            text = f"With {counted(runs, 'realization')} for {counted(inputs, 'input')}, only strong influences can be found."
            yield Check("Too few runs", Notice("few-runs", text, "More realizations would help.", "warning"))
