"""Which of several tables belong side by side, as the inputs and the results of the same runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import PurePath

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.combine.ids import with_matching_ids
from sa_desktop.tables.combine.joining import joined, quantities, renamed
from sa_desktop.tables.combine.pairs import agree, by_id
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.cells import is_unit
from sa_desktop.tables.layout.headers import stated_unit
from sa_desktop.tables.layout.ids import ID

_WORD = re.compile(r"[1-9]\d*|(?<!\d)0(?!\d)|[A-Z]?[a-z]+|[^\W\d_]")


def assembled(tables: Sequence[Dataset]) -> dict[str, Dataset]:
    """Each replicate or scenario by its label, joined with the other tables that belong to it."""
    kinds: list[list[Dataset]] = []
    for table in map(_with_unit_above_ids, with_matching_ids(tables)):
        if kind := next((kind for kind in kinds if _alike(kind[0], table)), None):
            kind.append(table)
        else:
            kinds.append([table])
    if any(len(kind) > 1 for kind in kinds):  # the order of the files must not matter
        kinds.sort(key=lambda kind: bool(kind[0].histories))
    most = max(kinds, key=len)
    wholes = [reduce(joined, parts) for parts in zip(*(_paired(kind, most) for kind in kinds), strict=True)]
    origins = [[(s.sha256, s.sheet, s.request and s.request.first_cell) for s in w.sources] for w in wholes]
    for index, origin in enumerate(origins):
        if (first := origins.index(origin)) < index:
            text = f"The same table is given twice: {most[first].name} and {most[index].name}."
            raise Refusal("same-table", text, "Remove one.")
    return dict(zip(_labels(most), wholes, strict=True))


def _alike(one: Dataset, other: Dataset) -> bool:
    """The same columns; or mostly the same, with other values, as when a design adds an input."""
    names, others = set(quantities(one)), set(quantities(other))
    if names == others or 2 * len(names & others) <= len(names | others):
        return names == others
    pairs = by_id(one, other)
    return not all(agree(one.column(name), other.column(name), pairs) for name in names & others)


def _with_unit_above_ids(table: Dataset) -> Dataset:
    """GoldSim's table of one result has the result's unit, not a name, above the realization numbers."""
    key, names = "".join(table.named("id")), quantities(table)
    if len(names) != 1 or not is_unit(key) or key == "N" or ID in table.roles:
        return table
    columns = (
        replace(column, unit=column.unit or stated_unit(key)) if column.name in names else column
        for column in table.columns
    )
    return renamed(replace(table, columns=tuple(columns)), {key: ID})


def _paired(tables: list[Dataset], partners: list[Dataset]) -> list[Dataset]:
    """A table for each partner. Names tell where they can: out_b.csv belongs to in_b.csv, and to no other."""
    if tables is partners:
        return tables
    if len(tables) == 1:
        return tables * len(partners)
    for in_context in (True, False):
        own, wanted = (_distinguishing_words(each, in_context) for each in (tables, partners))
        if len(tables) == len(partners):
            fitting = [[j for j, words in enumerate(own) if words == its] for its in wanted]
        else:  # such as a table of inputs for each seed, and one of results for each design and seed
            fitting = [[j for j, words in enumerate(own) if words and words <= its] for its in wanted]
        if all(len(its) == 1 for its in fitting) and len({its[0] for its in fitting}) == len(tables):
            return [tables[its[0]] for its in fitting]
    first, partner = tables[0].name, partners[0].name
    if len(tables) != len(partners):
        text = f"{len(partners)} tables are like {partner}, but {len(tables)} are like {first}."
        raise Refusal("cannot-combine", text, "Give each replicate or scenario the same tables, named alike.")
    text = f"The names do not tell which tables belong together, so {first} goes with {partner}"
    notice = Notice("paired-in-order", f"{text}, and so on in order.", "Check that this is right.", "warning")
    return [replace(table, notices=(*table.notices, notice)) for table in tables]


def _distinguishing_words(tables: Sequence[Dataset], in_context: bool) -> list[frozenset[str]]:
    """Those of each label that not all have. In context, the 1 of Design1 is not that of Seed1."""

    def words(label: str) -> frozenset[str]:
        found = [word.lower() for word in _WORD.findall(label)]
        pairs = zip(["", *found], found, strict=False)
        return frozenset(before * (in_context and word.isdigit()) + word for before, word in pairs)

    each = [words(label) for label in _labels(tables)]
    return [its - frozenset.intersection(*each) for its in each]


def _labels(tables: Sequence[Dataset]) -> list[str]:
    """The shortest names that tell the tables apart."""
    sources = [(PurePath(table.sources[0].path or "pasted"), table.sources[0].sheet) for table in tables]
    for labels in (
        [path.stem for path, _ in sources],
        [sheet for _, sheet in sources],
        [path.parent.name for path, _ in sources],
        [f"{path.name} {sheet}".strip() for path, sheet in sources],
        [f"{path.parent.name} {path.stem} {sheet}".strip() for path, sheet in sources],
    ):
        if len(set(labels) - {""}) == len(tables):
            return labels
    return [str(number + 1) for number in range(len(tables))]
