"""The ids by which tables are joined."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.ids import ids_of
from sa_desktop.tables.vocabulary import ROW_COUNTER
from sa_desktop.tables.wording import counted, listed, quoted

_COMMON = 0.9  # the share of a column's values that must be the other table's ids: runs may have been dropped
_FEWEST = 5  # fewer values could match by chance


def with_matching_ids(tables: Sequence[Dataset]) -> list[Dataset]:
    """A column that holds another table's ids is its table's id, whatever its heading."""
    if len({frozenset(table.inputs) for table in tables}) < 2:
        return list(tables)  # replicates are stacked, not joined
    for table in tables:
        if table.ids and not _is_open(table):
            return [_matched(each, table) for each in tables]
    for table in filter(_is_open, tables):
        others = [other for other in tables if other.inputs != table.inputs]
        for key in _keys(table):
            ids = ids_of(key)
            if other := next((o for o in others if _share(o.ids, ids) or _holding(o, ids)), None):
                keyed = _with_id(table, key, other.name) if ids != table.ids else table
                return [keyed if each is table else _matched(each, keyed) for each in tables]
    return list(tables)


def _is_open(table: Dataset) -> bool:
    """Whether it has no id, or only a count of its rows, which says nothing of the runs."""
    if (request := table.sources[0].request) and request.id_column != "auto":
        return False
    if not table.ids or not (name := "".join(table.named("id"))):
        return not table.ids
    guessed = ROW_COUNTER.fullmatch(name) or any(notice.code == "id-guessed" for notice in table.notices)
    return bool(guessed and (np.diff(table.column(name).values) == 1).all())


def _keys(table: Dataset) -> Iterator[Column]:
    """The columns whose values are whole numbers or words, and all different."""
    for column in table.columns:
        values = column.values
        whole = table.roles[column.name] == "input" and values[0] % 1 == 0 and (values % 1 == 0).all()
        if whole and len(np.unique(values)) == len(values) >= _FEWEST:
            yield column


def _share(ids: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return len(set(ids) & set(others)) >= max(_FEWEST, _COMMON * min(len(ids), len(others)))


def _holding(table: Dataset, ids: tuple[str, ...]) -> list[Column]:
    return [key for key in _keys(table) if _share(ids_of(key), ids)]


def _matched(table: Dataset, other: Dataset) -> Dataset:
    if table is other or not _is_open(table):
        return table
    keys = _holding(table, other.ids)
    keys = [key for key in keys if ids_of(key) != other.ids] or ([] if table.ids else keys[:1])
    if len(keys) > 1:
        text = f"Each of {quoted(key.name for key in keys)} in {table.name} holds the ids of {other.name}."
        raise Refusal(
            "ambiguous", text, "Choose its realization id in the import wizard, or with --id-column."
        )
    return _with_id(table, keys[0], other.name) if keys else table


def _with_id(table: Dataset, key: Column, other: str) -> Dataset:
    text = f"“{key.name}” of {table.name} is taken as the realization id, as it holds the ids of {other}."
    counters = table.named("id")
    notice = Notice("id-guessed", text, level="warning" if counters and table.ids else "info")
    return replace(
        table,
        ids=ids_of(key),
        roles={**table.roles, **dict.fromkeys(counters, "ignored"), key.name: "id"},
        reasons=table.reasons | dict.fromkeys(counters, "row-numbers"),
        notices=(*(each for each in table.notices if each.code != "id-guessed"), notice),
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
