"""What a reader should know of the data before trusting a result, with the ways of settling each point."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from sa_desktop.core.arrays import effective_size, tail_share
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.sample import Sample
from sa_desktop.designs.recognition import recognize
from sa_desktop.tables.checks.failed import code_questions, failed_runs, failure_codes, missing_cells
from sa_desktop.tables.checks.findings import IMPORT, MOST, Check, Fix, code_fix, role_fix
from sa_desktop.tables.dataset import Dataset, edits, failures, reasons
from sa_desktop.tables.dataset.sampling import doubtful_weights, ignored, varies
from sa_desktop.tables.roles.results import in_words, results_left
from sa_desktop.tables.structure.dependent_inputs import MOST_ROWS, dependent_sets, thinned
from sa_desktop.tables.structure.dependent_rows import clusters_notice
from sa_desktop.tables.wording import counted, listed, quoted, spelled

__all__ = ["Check", "Fix", "check", "code_questions"]

POINT_MASS = 0.05  # the share of a response's runs at one value that is worth telling
FEW_RUNS = 100
_URGENCY = ("error", "warning", "info")
_STAGE = "Checking the data"


def check(dataset: Dataset, progress: Progress = SILENT) -> tuple[Check, ...]:
    """Problems first, then cautions and other findings, and last the routine notes of the import."""
    samples, refused = [], {}
    for response in progress.part(0, 0.3).each(dataset.responses, _STAGE):
        try:
            samples.append(dataset.selection(response))
        except Refusal as refusal:
            refused[str(refusal)] = _refused(refusal.notice, response)
    kinds = (
        list(refused.values())[:MOST],
        _rows_left_out(dataset),
        missing_cells(dataset),
        failure_codes(dataset),
        failed_runs(dataset, samples),
        _ignored_columns(dataset),
        _idle_columns(dataset),
        _categories(dataset),
        _inputs(dataset, samples, progress.part(0.85, 0.9)),
        _weights(dataset),
        _responses(samples),
        _reading(dataset),
    )
    checks = (each for kind in progress.part(0.3, 1).each(kinds, _STAGE) for each in kind)
    return tuple(sorted(checks, key=lambda each: (each.is_routine, _URGENCY.index(each.notice.level))))


def _refused(notice: Notice, response: str) -> Check:
    if notice.code == "text-in-numbers":
        return Check("Missing cells", notice, (code_fix(failures.TEXT, True, "Take text as a failed run"),))
    return Check("Responses", notice, (role_fix("Ignore this response", [response], "ignored"),))


def _reading(dataset: Dataset) -> Iterator[Check]:
    labels = list(dict.fromkeys(row.label for row in dataset.aside))
    back = tuple(Fix(f"Put back “{label}”", partial(edits.restoring, label=label)) for label in labels[:4])
    for notice in dataset.notices:
        yield (
            Check("Rows left out", notice, back)
            if notice.code == "statistics-rows"
            else Check(IMPORT, notice)
        )


def _rows_left_out(dataset: Dataset) -> Iterator[Check]:
    for notice, rows in zip(dataset.exclusions, dataset.excluded.values(), strict=False):
        yield Check("Rows left out", notice, (Fix("Put back", partial(edits.including, rows=rows)),))
    if dataset.filters:
        fix = Fix("Remove the filters", partial(edits.with_filters, filters=()))
        yield Check("Rows left out", dataset.exclusions[-1], (fix,))


def _ignored_columns(dataset: Dataset) -> Iterator[Check]:
    for notice, names in ignored(dataset):
        inputs = [
            name
            for name in names
            if not dataset.history(name)
            and reasons.code(dataset.reasons.get(name, "")) not in reasons.OF_RESULTS
            and varies(dataset.column(name), dataset.usable(name))
        ]
        yield Check(
            "Columns left out",
            notice,
            (role_fix("Put back as inputs", inputs, "input"),) * bool(inputs),
        )


def _idle_columns(dataset: Dataset) -> Iterator[Check]:
    if constant := [n for n in dataset.inputs if not varies(dataset.column(n), dataset.usable(n))]:
        text = f"{counted(len(constant), 'constant input')} cannot affect any response: {quoted(constant)}."
        yield Check("Columns left out", Notice("constant-inputs", text))
    twins, idle = defaultdict(list), set(constant)
    for name in (*dataset.responses, *dataset.inputs):
        if name not in idle:
            twins[hash((dataset.history(name) or dataset.column(name)).values.tobytes())].append(name)
    for names in [names for names in twins.values() if len(names) > 1][:MOST]:
        fixes = (role_fix(f"Keep only “{names[0]}”", names[1:], "ignored"),)
        yield Check(
            "Duplicate columns",
            Notice("duplicates", f"{quoted(names)} have the same values.", level="warning"),
            fixes,
        )


def _categories(dataset: Dataset) -> Iterator[Check]:
    columns = [dataset.column(name) for name in dataset.inputs]
    if categories := [f"“{c.name}” ({quoted(c.levels, 5)})" for c in columns if len(c.levels) > 1]:
        yield Check("Categories", Notice("categories", f"Treated as categories: {listed(categories)}."))
    coded = [
        column.name
        for column in columns
        if not column.levels
        and (column.values[:50] % 1 == 0).all()
        and 2 < len(np.unique(column.values)) <= 12
    ]
    if coded:
        text = f"Treated as numbers, though they hold only a few whole values: {quoted(coded)}."
        notice = Notice("coded", text, "If they are codes with no order, make them categories.")
        fixes = (
            Fix(f"Make “{name}” a category", partial(edits.with_category, names=[name])) for name in coded[:4]
        )
        yield Check("Categories", notice, tuple(fixes))


def _inputs(dataset: Dataset, samples: list[Sample], progress: Progress) -> Iterator[Check]:
    if found := results_left(dataset):
        remedy = "A result would take over the ranking."
        notice = Notice("results-among-inputs", in_words(found), remedy, "warning")
        fixes = (
            role_fix("Make them responses", list(found), "response"),
            Fix("Ignore them", partial(edits.without_results, names=list(found))),
            role_fix("They are inputs", list(found), "input"),
        )
        yield Check("Results among the inputs", notice, fixes)
    if not samples:
        return
    progress(0.5, _STAGE)
    sample = max(samples, key=lambda each: len(each.rows))
    if clusters := dataset.clusters:
        yield Check("Dependent rows", clusters_notice(clusters, sample.names, sample.rows))
    some = thinned(len(sample.rows), MOST_ROWS)
    columns, rows, weights = (
        [c for c in sample.inputs if c.name not in found],
        sample.rows[some],
        sample.weights,
    )
    x = np.array([column.values[rows] for column in columns]).reshape(-1, len(rows)).T
    draws = clusters.draws([column.name for column in columns], rows) if clusters else None
    linked = dependent_sets(x, None if weights is None else weights[some], draws)
    sets = [[columns[j].name for j in its] for its in linked]
    if sets and recognize(sample):  # a plan's pattern is no dependence
        sets = []
    if len(columns) > 1 and len(rows) > 10 and (np.diff(x, axis=0) * np.sign(x[-1] - x[0]) >= 0).all():
        text = "Every input is in order of its value, so the rows are probably not realizations."
        yield Check("Dependent inputs", Notice("sorted", text, "Export the results unsorted.", "warning"))
    for names in sets[:MOST]:
        text = f"{quoted(names)} depend on each other, so variance indices treat them as one group."
        yield Check("Dependent inputs", Notice("dependent-inputs", text))
    if rest := [name for names in sets[MOST:] for name in names]:
        text = f"{counted(len(sets) - MOST, 'more group')} of dependent inputs: {quoted(rest)}."
        yield Check("Dependent inputs", Notice("dependent-inputs", text))


def _weights(dataset: Dataset) -> Iterator[Check]:
    yield from (Check("Weights", notice) for notice in doubtful_weights(dataset))
    if (weight := dataset.weight) is not None and (
        values := weight.values[dataset.usable(weight.name)]
    ).any():
        size = f"{effective_size(values):,.0f} of {len(values):,}"
        text = f"Realizations are weighted by “{weight.name}”: the effective sample size is {size}."
        yield Check(
            "Weights", Notice("weighted", text), (role_fix("Ignore the weights", [weight.name], "ignored"),)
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
        text = f"Many realizations share one value, which is treated as valid data: {listed(masses, 6)}."
        yield Check("Point masses", Notice("point-mass", text))
    if tails:
        text = f"The most extreme 1% of the realizations carry most of the variance: {listed(tails, 6)}."
        notice = Notice(
            "few-runs-dominate", text, "Indices on the raw scale depend on those few runs.", "warning"
        )
        yield Check("Variance in a few runs", notice)
    if samples:
        fewest = min(samples, key=lambda sample: len(sample.rows))
        runs, inputs = len(fewest.rows), len(fewest.inputs)
        if runs < max(FEW_RUNS, 2 * inputs):
            size = f"{counted(runs, 'realization')} for {counted(inputs, 'input')}"
            text = f"With {size}, only strong influences can be found."
            yield Check("Too few runs", Notice("few-runs", text, "More realizations would help.", "warning"))
