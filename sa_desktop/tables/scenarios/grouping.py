"""Which tables are replicates of each other, and which are scenarios.

The values say which tables share a sample, and so must not be pooled. The names say which belong together.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.combine.joining import quantities
from sa_desktop.tables.combine.stacking import stacked
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.scenarios.samples import same_sample
from sa_desktop.tables.wording import counted, listed, quoted

# A mapping gives scenarios by the labels of tables, or by patterns for them. The other tables are proposed.
Grouping = Literal["auto", "pool", "apart"] | Mapping[str, str]

_START = r"(?:(?<![A-Za-z])|(?=[A-Z][a-z]))"  # of a word, also in CamelCase
_SEED = re.compile(rf"{_START}(?i:seed|rep(?:licate|lication)?|batch|sample|lhs)[ _.#-]*\d+")
_SCENARIO = re.compile(
    rf"{_START}(?:(?i:design|scenario|alternative|option|variant)[ _.#-]*"
    r"(?:\d+|(?:[A-Z]|(?<![A-Za-z])[a-z])(?![a-z]))|(?i:scenario))"
)
_COUNTER = re.compile(rf"(?:{_START}(?i:run|set|part|[rs])[ _.#-]*)?\d+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")
_SEPARATORS = " _.-/"


def grouped(tables: Mapping[str, Dataset], grouping: Grouping) -> tuple[list[Dataset], dict[str, str]]:
    """The data sets that these tables, by label, make up; and each table's scenario, or "" if it has none."""
    samples = _samples(tables) if len(tables) > 1 else dict.fromkeys(tables, 0)
    if grouping == "pool":
        scenarios = dict.fromkeys(tables, "")
    elif grouping == "apart":
        scenarios = {label: label if len(tables) > 1 else "" for label in tables}
    else:
        scenarios = _proposed(tables, samples)
        if not isinstance(grouping, str):
            scenarios = _as_named(scenarios, grouping)
    if not any(scenarios.values()):
        return [_pooled(tables, samples)], scenarios
    members: dict[str, list[str]] = defaultdict(list)
    for label in sorted(tables, key=_naturally):
        members[scenarios[label]].append(label)
    names = list(dict.fromkeys(scenarios[label] for label in tables))
    if len({_COUNTER.sub("", _SCENARIO.sub("", name)) for name in names}) == 1:  # a series has its own order
        names.sort(key=_naturally)
    several = len(members) < len(tables)
    datasets = [_scenario({label: tables[label] for label in members[n]}, samples, several) for n in names]
    assessment = listed(names, 3)
    return [edits.as_scenario(d, assessment, n) for d, n in zip(datasets, names, strict=True)], scenarios


def in_words(scenarios: Mapping[str, str]) -> str:
    """What the tables were taken for."""
    names = sorted(set(scenarios.values()), key=_naturally)
    if len(names) < 2:
        return f"{len(scenarios)} tables are taken as replicates, and pooled: {quoted(scenarios, 6)}."
    counts = {name: list(scenarios.values()).count(name) for name in names}
    each = [f"“{name}”" + f" ({counted(n, 'replicate')})" * (n > 1) for name, n in counts.items()]
    return f"The tables are taken as {len(names)} scenarios, each analyzed by itself: {listed(each, 6)}."


def _samples(tables: Mapping[str, Dataset]) -> dict[str, int]:
    """The number of each table's sample."""
    firsts: list[Dataset] = []
    numbers = {}
    for label in sorted(tables, key=_naturally):
        alike = (number for number, first in enumerate(firsts) if same_sample(first, tables[label]))
        numbers[label] = next(alike, len(firsts))
        if numbers[label] == len(firsts):
            firsts.append(tables[label])
    return numbers


def _proposed(tables: Mapping[str, Dataset], samples: Mapping[str, int]) -> dict[str, str]:
    """The first reading of the names in which replicates have the same columns and different samples."""
    for names in _readings(list(tables)):
        scenarios = dict(zip(tables, names, strict=True))
        columns = {(scenarios[label], frozenset(quantities(table))) for label, table in tables.items()}
        runs = {(scenarios[label], samples[label]) for label in tables}
        if len(columns) == len(set(names)) and len(runs) == len(tables):
            if len(columns) == 1:
                return dict.fromkeys(tables, "")
            if all(names):
                return scenarios
    return {label: label for label in tables}


def _readings(labels: Sequence[str]) -> Iterator[list[str]]:
    """Each table's scenario, if this or that part of its name numbers its replicates."""
    unseeded = [_without(label, _SEED.search(label)) for label in labels]
    seeds = [match[0] for label in labels if (match := _SEED.search(label))]
    named = any(map(_SCENARIO.search, labels))
    if named or len(set(seeds)) < len(seeds):
        yield unseeded
    if not named:
        yield [""] * len(labels)
    counters = [list(_COUNTER.finditer(_SCENARIO.sub(lambda m: "?" * len(m[0]), x))) for x in labels]
    for place in range(1, min(map(len, counters)) + 1):
        names = [_without(label, its[-place]) for label, its in zip(labels, counters, strict=True)]
        if len(set(names)) < len(names):
            yield names


def _without(label: str, part: re.Match[str] | None) -> str:
    if part is None:
        return label
    return (label[: part.start()].rstrip(_SEPARATORS) + label[part.end() :]).strip(_SEPARATORS)


def _as_named(proposed: Mapping[str, str], named: Mapping[str, str]) -> dict[str, str]:
    scenarios = {label: name or label for label, name in proposed.items()}
    for pattern, name in named.items():
        labels = [pattern] if pattern in proposed else [x for x in proposed if edits.fits(pattern, x)]
        if not labels:
            raise Refusal("no-table", f"No table is called “{pattern}”.", f"They are {quoted(proposed)}.")
        scenarios |= {label: name.strip() or label for label in labels}
    return scenarios


def _pooled(tables: Mapping[str, Dataset], samples: Mapping[str, int], labels: Sequence[str] = ()) -> Dataset:
    if len(tables) == 1:
        return next(iter(tables.values()))
    dataset = stacked(list(tables.values()), labels or list(tables))
    numbers = [samples[label] for label in tables]
    if repeated := [label for label in tables if numbers.count(samples[label]) > 1]:
        text = f"{quoted(repeated, 6)} repeat the same inputs, and are pooled as asked."
        notice = Notice("pooled", f"{text} The results describe their mixture, not any one.", level="warning")
        return replace(dataset, notices=(*dataset.notices, notice))
    return dataset


def _scenario(tables: Mapping[str, Dataset], samples: Mapping[str, int], several: bool) -> Dataset:
    """A replicate is named after its sample, so that a realization has the same id in every scenario."""

    def name(number: int) -> str:
        seeds = (_SEED.search(label) for label, its in samples.items() if its == number)
        return next((seed[0] for seed in seeds if seed), f"Sample {number + 1}")

    labels = [name(samples[label]) for label in tables]
    if len(tables) > 1 or not several:
        return _pooled(tables, samples, labels if len(set(labels)) == len(labels) else ())
    (table,) = tables.values()
    return replace(table, ids=tuple(f"{table.id(row)} ({labels[0]})" for row in range(table.row_count)))


def _naturally(label: str) -> list[str | int]:
    return [int(part) if j % 2 else part.casefold() for j, part in enumerate(re.split(r"([0-9]+)", label))]
