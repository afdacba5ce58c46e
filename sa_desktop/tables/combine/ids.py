"""The ids by which tables are joined."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.ids import ids_of
from sa_desktop.tables.vocabulary import ID_NAME, ROW_COUNTER
from sa_desktop.tables.wording import counted, listed, quoted

_COMMON = 0.9  # the share of a column's values that must be the other table's ids: runs may have been dropped
_FEWEST = 5  # fewer values could match by chance


def with_matching_ids(tables: Sequence[Dataset]) -> list[Dataset]:
    """A column that holds another table's ids is its table's id, whatever its heading."""
    tables = list(tables)
    if len({frozenset(table.inputs) for table in tables}) < 2:
        return tables  # replicates are stacked, not joined
    known = sorted((table for table in tables if table.ids), key=_is_open)
    if not known:
        pairs = ((table, key) for table in tables if _is_open(table) for key in _keys(table))
        for table, key in pairs:
            if any(_holding(other, ids_of(key)) for other in tables if other.inputs != table.inputs):
                known = [_with_id(table, key, "another table")]
                tables[tables.index(table)] = known[0]
                break
    return [_matched(table, known[0]) for table in tables] if known else tables


def _is_open(table: Dataset) -> bool:
    """Whether neither the user nor a heading has settled the id. A row counter says nothing of the runs."""
    request = table.sources[0].request
    settled = any(ID_NAME.fullmatch(name) and not ROW_COUNTER.fullmatch(name) for name in table.named("id"))
    return not (settled and table.ids) and (request is None or request.id_column == "auto")


def _keys(table: Dataset) -> Iterator[Column]:
    """The columns whose values are whole numbers or words, and all different."""
    for column in table.columns:
        values = column.values
        whole = table.roles[column.name] == "input" and values[0] % 1 == 0 and (values % 1 == 0).all()
        if whole and len(np.unique(values)) == len(values) >= _FEWEST:
            yield column


def _holding(table: Dataset, ids: tuple[str, ...]) -> list[Column]:
    wanted = set(ids)
    enough = _COMMON * min(len(wanted), table.row_count)
    return [key for key in _keys(table) if len(wanted.intersection(ids_of(key))) >= enough]


def _matched(table: Dataset, other: Dataset) -> Dataset:
    if table is other or not _is_open(table):
        return table
    keys = _holding(table, other.ids)
    if table.ids and other.ids != table.ids and not _counts_rows(table):
        return table
    keys = [key for key in keys if ids_of(key) != other.ids] or ([] if table.ids else keys[:1])
    if len(keys) > 1:
        text = f"Each of {quoted(key.name for key in keys)} in {table.name} holds the ids of {other.name}."
        raise Refusal(
            "ambiguous", text, "Choose its realization id in the import wizard, or with --id-column."
        )
    return _with_id(table, keys[0], other.name) if keys else table


def _counts_rows(table: Dataset) -> bool:
    return bool((np.diff(table.column(table.named("id")[0]).values) == 1).all())


def _with_id(table: Dataset, key: Column, other: str) -> Dataset:
    text = f"“{key.name}” of {table.name} is taken as the realization id, as it holds the ids of {other}."
    counters = table.named("id")
    return replace(
        table,
        ids=ids_of(key),
        roles={**table.roles, **dict.fromkeys(counters, "ignored"), key.name: "id"},
        reasons=table.reasons | dict.fromkeys(counters, "row-numbers"),
        notices=(*(each for each in table.notices if each.code != "id-guessed"), Notice("id-guessed", text)),
    )


def id_notices(table: Dataset) -> list[Notice]:
    counts, notices = Counter(table.ids), []
    if repeated := [each for each, count in counts.items() if each and count > 1]:
        text = f"{table.name} repeats {counted(len(repeated), 'realization id')}: {listed(repeated)}."
        notices.append(Notice("repeated-ids", text, "Check that no run was exported twice.", "warning"))
    if counts[""]:
        notices.append(
            Notice("empty-ids", f"{table.name} has {counted(counts[''], 'row')} with no id.", level="warning")
        )
    numbers = {int(each) for each in counts if each.isdecimal() and len(each) < 10}
    if numbers and len(numbers) <= max(numbers) - min(numbers) < 2 * len(numbers):
        gaps = [str(number) for number in range(min(numbers), max(numbers)) if number not in numbers]
        notices.append(Notice("id-gaps", f"The realization numbers of {table.name} skip {listed(gaps)}."))
    return notices
