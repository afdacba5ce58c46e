"""How the results of a study bear on each other, and the further analyses that this calls for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.barriers import through
from sa_desktop.decisions.contributors import ROUNDING, sums
from sa_desktop.decisions.differences import Compared
from sa_desktop.decisions.pairing import Design, Pairing, pairing
from sa_desktop.tables.dataset import Dataset, failures, histories
from sa_desktop.tables.dataset.sampling import varies

T = TypeVar("T")

# What a job analyzes: the response itself, its change from a base scenario, or its intermediate results.
Aspect = Literal["", "difference", "ratio", "barriers"]
CHANGES: tuple[Aspect, ...] = ("difference", "ratio")
MOST_REMEMBERED = 100

_of_dataset: WeakKeyDictionary[Dataset, dict[Hashable, Any]] = WeakKeyDictionary()
_of_values: dict[Hashable, Any] = {}


class Comparison(NamedTuple):
    """One response in a data set, against the same in a base."""

    base: str
    dataset: str
    response: str


def comparisons(
    datasets: Sequence[Dataset], base: str = "", more: Iterable[tuple[str, str]] = ()
) -> tuple[Comparison, ...]:
    """Each scenario or revision against its base, and the pairs of names in `more`."""
    named = {dataset.name: dataset for dataset in datasets}
    pairs = [(base_of(datasets, dataset, base).name, dataset.name) for dataset in datasets]
    return tuple(
        Comparison(one, two, response)
        for one, two in dict.fromkeys([*pairs, *more])
        if one != two
        for response in named[two].responses
        if response in named[one].responses
    )


def base_of(datasets: Sequence[Dataset], dataset: Dataset, chosen: str = "") -> Dataset:
    """The chosen one if it shares an input and a response with this, and otherwise the first that does."""
    inputs, responses = set(dataset.inputs), set(dataset.responses)
    alike = [d for d in datasets if inputs.intersection(d.inputs) and responses.intersection(d.responses)]
    return next((each for each in alike if each.name == chosen), alike[0] if alike else dataset)


def pairing_of(base: Dataset, other: Dataset) -> Pairing:
    designs = _design(base), _design(other)
    return _remembered(tuple(key for key, _ in designs), lambda: pairing(*(design for _, design in designs)))


def contributors(dataset: Dataset) -> dict[str, tuple[str, ...]]:
    """The parts of each result that has any: as the user says, as it was derived, or as they sum."""

    def find() -> dict[str, tuple[str, ...]]:
        names = [
            name for name, role in dataset.roles.items() if role in ("response", "intermediate", "ignored")
        ]
        names = [name for name in names if not dataset.column(name).levels]
        key = (
            tuple((dataset.column(name).digest, dataset.column(name).unit) for name in names),
            *dataset.codes.items(),
        )
        found = _remembered(key, lambda: sums([_cleaned(dataset, name) for name in names]))
        found = found | {each.name: each.of for each in dataset.derived if each.recipe == "sum"}
        return {name: its for name, its in (found | dataset.contributors).items() if its}

    return _once(dataset, "contributors", find)


def parts_of(dataset: Dataset, response: str) -> list[Column | History]:
    """Its contributors. A column of peaks has those of its history, unless that is a response too."""
    history = history_behind(dataset, response)
    total = response if response in contributors(dataset) or history in dataset.responses else history
    return [_cleaned(dataset, name) for name in contributors(dataset).get(total, ())]


def history_behind(dataset: Dataset, response: str) -> str:
    """The history, analyzed or not, whose peaks this column holds; or else the response itself."""
    names = (history.name for history in dataset.histories)
    return next((name for name in names if peak_column(dataset, name) == response), response)


def runs_of(dataset: Dataset, response: str) -> Sample:
    """Its sample, even if it does not vary: a design that releases nothing can still be compared."""
    try:
        return dataset.sample(response)
    except Refusal as refusal:
        if refusal.notice.code != "constant-response":
            raise
    rows, history = dataset.usable(response), dataset.history(response)
    rows = rows[dataset.weight.values[rows] > 0] if dataset.weight else rows
    inputs = tuple(column for column in _design(dataset)[1].inputs if np.isfinite(column.values[rows]).all())
    history = history and histories.common_times(histories.cleaned(history, dataset.codes), rows)
    return Sample(inputs, dataset.column(response), rows, dataset.ids, dataset.weight, history=history)


def with_history(dataset: Dataset, sample: Sample) -> Sample:
    """A column of peaks with the history that it sums up, if that is known in all its runs."""
    name = history_behind(dataset, sample.response.name)
    if sample.history or not (history := dataset.history(name)) or dataset.failed(name)[sample.rows].any():
        return sample
    return replace(
        sample, history=histories.common_times(histories.cleaned(history, dataset.codes), sample.rows)
    )


def peak_column(dataset: Dataset, response: str) -> str:
    """The response that a table gives for this history's peak, if there is one, and otherwise itself."""

    def find() -> str:
        peak, rows = dataset.column(response), dataset.usable(response)
        for name in dataset.responses if dataset.history(response) and len(rows) else ():
            column = dataset.column(name)
            if not dataset.history(name) and column.unit == peak.unit:
                slack = ROUNDING / 10 * np.minimum(np.abs(peak.values[rows]), 10 * np.ptp(peak.values[rows]))
                if (np.abs(column.values[rows] - peak.values[rows]) <= slack).all():
                    return name
        return response

    return _once(dataset, ("peak", response), find)


def is_total(dataset: Dataset, response: str) -> bool:
    """Whether it is an end in itself: neither an intermediate result nor part of another response."""

    def find() -> set[str]:
        return {part.name for total in dataset.responses for part in parts_of(dataset, total)}

    return response not in dataset.intermediates and response not in _once(dataset, "parts", find)


def analyzed_as(base: Dataset, other: Dataset, response: str) -> str:
    """A history and the column of its peaks differ alike, so one analysis serves both."""
    name = peak_column(other, response)
    return name if name == peak_column(base, response) else response


def is_explained(base: Dataset, other: Dataset, response: str, wishes: Mapping[str, bool]) -> bool:
    """Whether the difference is to be analyzed: for totals, unless the user has said otherwise."""
    return wishes.get(response, is_total(other, response)) and bool(pairing_of(base, other))


def follow_ups(
    datasets: Sequence[Dataset], compared: Iterable[Comparison], wishes: Mapping[str, bool]
) -> Iterator[tuple[str, str, Aspect, str]]:
    """The data set, response, aspect and base of each."""
    named = {dataset.name: dataset for dataset in datasets}
    for base, name, response in compared:
        one, two = named[base], named[name]
        if response == analyzed_as(one, two, response) and is_explained(one, two, response, wishes):
            yield from ((name, response, aspect, base) for aspect in CHANGES)
    for dataset in datasets:
        for response in dataset.responses if dataset.intermediates else ():
            if is_total(dataset, response) and response == peak_column(dataset, response):
                yield dataset.name, response, "barriers", ""


def digest(dataset: Dataset, response: str, aspect: Aspect, base: Dataset | None) -> str:
    """Of all the data that a job reads."""
    parts = [dataset.digest(response), aspect]
    if base:
        parts += [base.digest(response), pairing_of(base, dataset).digest]
    elif aspect:
        parts += [_cleaned_column(dataset, name).digest.hex() for name in dataset.intermediates]
    return "".join(parts)


def sample_of(
    dataset: Dataset, response: str, aspect: Aspect, base: Dataset | None, floor: float | None
) -> Sample:
    """What a follow-up analyzes."""
    sample = dataset.sample(response)
    if base is None:
        return through(sample, [_cleaned_column(dataset, name) for name in dataset.intermediates])
    both = Compared(base.sample(response), sample, (base.name, dataset.name), pairing_of(base, dataset))
    return both.sample_of_ratio(floor) if aspect == "ratio" else both.sample_of_difference()


def _cleaned(dataset: Dataset, name: str) -> Column | History:
    """With NaN for failure codes."""
    history = dataset.history(name)
    return histories.cleaned(history, dataset.codes) if history else _cleaned_column(dataset, name)


def _cleaned_column(dataset: Dataset, name: str) -> Column:
    column = dataset.column(name)
    values = failures.blanked(column.values, dataset.codes)
    return (
        column if values is column.values else Column(name, values, column.label, column.unit, column.levels)
    )


def _design(dataset: Dataset) -> tuple[Hashable, Design]:
    def find() -> tuple[Hashable, Design]:
        columns = map(dataset.column, dataset.inputs)
        inputs = tuple(c for c in columns if varies(c, np.flatnonzero(np.isfinite(c.values))))
        ids = dataset.ids or tuple(map(dataset.id, range(dataset.row_count)))
        digests = tuple(column and column.digest for column in (*inputs, dataset.weight))
        return (dataset.name, hash(ids), digests), Design(dataset.name, inputs, ids, dataset.weight)

    return _once(dataset, "design", find)


def _once(dataset: Dataset, question: Hashable, find: Callable[[], T]) -> T:
    known = _of_dataset.setdefault(dataset, {})
    if question not in known:
        known[question] = find()
    return known[question]


def _remembered(key: Hashable, find: Callable[[], T]) -> T:
    """By the values themselves, so that an edit which leaves them alone does not hold up the window."""
    if (found := _of_values.get(key)) is None:
        if len(_of_values) >= MOST_REMEMBERED:
            _of_values.clear()
        found = _of_values[key] = find()
    return found
