"""Two tables side by side, joined by realization."""

from collections import Counter
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables import limits
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.wording import counted, free_name, listed, quoted


def renamed(table: Dataset, names: dict[str, str]) -> Dataset:
    def new(name: str) -> str:
        return names.get(name, name)

    return replace(
        table,
        columns=tuple(
            replace(c, name=new(c.name), label="") if c.name in names else c for c in table.columns
        ),
        histories=tuple(
            replace(h, name=new(h.name), label="") if h.name in names else h for h in table.histories
        ),
        roles={new(name): role for name, role in table.roles.items()},
        reasons={new(name): why for name, why in table.reasons.items()},
        sources=tuple(replace(source, names=tuple(map(new, source.names))) for source in table.sources),
        faults=tuple(replace(faults, column=new(faults.column)) for faults in table.faults),
        aside=tuple(replace(row, values={new(n): v for n, v in row.values.items()}) for row in table.aside),
    )


def quantities(table: Dataset) -> list[str]:
    return [name for name, role in table.roles.items() if role not in ("id", "weight")]


def joined(left: Dataset, right: Dataset) -> Dataset:
    """Every realization of either table is kept, with no values from a table that lacks it."""
    places, ids, notices = _matched(left, right)
    count = max(left.row_count, int(places.max()) + 1)
    limits.check_table(left.name, count, len({*quantities(left), *quantities(right)}))
    left, right = _reindexed(left, np.arange(left.row_count), count), _reindexed(right, places, count)
    shared = [name for name in right.roles if name in left.roles]
    same = {name for name in shared if _agree(left, right, name)}
    clashing = [name for name in shared if name not in same and right.roles[name] != "id"]
    if len(clashing) > max(1, len(quantities(right)) / 2) or set(clashing) & set(right.named("weight")):
        differing = sorted(set(quantities(left)) ^ set(quantities(right)))
        raise Refusal(
            "cannot-combine",
            f"{left.name} and {right.name} cannot be joined, as they disagree on {quoted(clashing, 3)}"
            + (f", nor stacked, as only one has {quoted(differing, 5)}." if differing else "."),
            "Export the same columns to both, or import them as separate data sets.",
        )
    names = {name: free_name(name, {*left.roles, *right.roles}) for name in clashing}
    notices += [Notice("renamed", f"“{old}” of {right.name} is named “{new}”.") for old, new in names.items()]
    right = renamed(right, names)
    dropped = {*shared, *(right.named("id") if left.named("id") else ())} - set(clashing)
    unequal = any(notice.code == "missing-ids" for notice in notices)
    aside = {row.label: row.values for row in right.aside}
    return replace(
        left,
        columns=left.columns + tuple(column for column in right.columns if column.name not in dropped),
        histories=left.histories
        + tuple(history for history in right.histories if history.name not in dropped),
        roles=left.roles | {name: role for name, role in right.roles.items() if name not in dropped},
        ids=ids,
        sources=left.sources
        + tuple(replace(s, names=tuple(n for n in s.names if n not in dropped)) for s in right.sources),
        groups=left.groups | right.groups,
        notices=(
            *(old for old in (*left.notices, *right.notices) if not (unequal and old.code == "id-gaps")),
            *notices,
        ),
        faults=left.faults + tuple(faults for faults in right.faults if faults.column not in dropped),
        aside=(
            *(replace(row, values=aside.pop(row.label, {}) | row.values) for row in left.aside),
            *(row for row in right.aside if row.label in aside),
        ),
        excluded=left.excluded | right.excluded,
        reasons=right.reasons | left.reasons,
    )


def _matched(left: Dataset, right: Dataset) -> tuple[Ints, tuple[str, ...], list[Notice]]:
    """Where each row of `right` goes, the ids of the joined table, and what to tell."""
    both = f"{left.name} and {right.name}"
    if not (left.ids and right.ids):
        lacking = right.name if left.ids else left.name
        if left.row_count != right.row_count:
            counts = f"{left.row_count:,} and {right.row_count:,}"
            text = f"{both} have {counts} rows, and {lacking} has no realization id."
            raise Refusal(
                "unequal-rows", text, "Export both with the realization number, or choose the id column."
            )
        ids = left.ids or right.ids
        numbers = [int(each) for each in ids if each.isdecimal() and len(each) < 19]
        if numbers != sorted(numbers) and len(set(numbers)) == len(numbers):
            text = (
                f"Of {both}, {lacking} has no realization id, and the other is not in the order of its ids."
            )
            remedy = "Export both with ids, or if their rows do match, join by position (--id-column none)."
            raise Refusal("unordered-rows", text, remedy)
        text = f"{both} are joined by position, as {lacking} has no realization id."
        return np.arange(right.row_count), ids, [Notice("joined-by-position", text)]
    notices = [Notice("joined", f"{both} are joined by realization id.")]
    if left.ids == right.ids:
        return np.arange(right.row_count), left.ids, notices
    unsure = {
        "",
        *(each for table in (left, right) for each, count in Counter(table.ids).items() if count > 1),
    }
    rows = {each: row for row, each in enumerate(left.ids) if each not in unsure}
    extra = [each for each in right.ids if each not in rows]
    absent = sorted(rows.keys() - set(right.ids), key=rows.__getitem__)
    if len(extra) == right.row_count:
        firsts = quoted([left.ids[0], right.ids[0]])
        text = f"{both} share no realization id that each has just once: they start with {firsts}."
        raise Refusal("no-common-ids", text, "Choose the id columns, or none to join by position.")
    if left.row_count == right.row_count and sorted([*extra, *absent]) == ["0", str(left.row_count)]:
        text = f"One of {both} numbers its realizations from 0, and the other from 1."
        raise Refusal("shifted-ids", text, "Number them alike, or join by position (--id-column none).")
    for table, ids_lacking in ((right, absent), (left, [each for each in extra if each not in unsure])):
        if ids_lacking:
            text = (
                f"{table.name} lacks {counted(len(ids_lacking), 'realization')}: {listed(ids_lacking, 20)}."
            )
            notices.append(Notice("missing-ids", text, level="warning"))
    if unsure & {*left.ids, *right.ids}:
        text = f"Rows of {both} whose id is empty or repeated cannot be matched, and are left out."
        notices.append(Notice("unmatched-ids", text, "Give each realization one row.", "warning"))
    added = iter(range(left.row_count, left.row_count + len(extra)))
    return (
        np.array([rows[each] if each in rows else next(added) for each in right.ids]),
        (*left.ids, *extra),
        notices,
    )


def _reindexed(table: Dataset, places: Ints, count: int) -> Dataset:
    """The table's rows, moved to these places among `count`."""
    if count == len(places) and (places == np.arange(count)).all():
        return table

    def spread(values: Floats) -> Floats:
        moved = np.full((count, *values.shape[1:]), np.nan)
        moved[places] = values
        return moved

    return replace(
        table,
        columns=tuple(replace(column, values=spread(column.values)) for column in table.columns),
        histories=tuple(replace(history, values=spread(history.values)) for history in table.histories),
        faults=tuple(replace(faults, rows=places[faults.rows]) for faults in table.faults),
        excluded={reason: tuple(places[list(rows)].tolist()) for reason, rows in table.excluded.items()},
    )


def _agree(left: Dataset, right: Dataset, name: str) -> bool:
    """Whether a column of both tables is the same quantity, perhaps rounded differently."""
    one, other = left.column(name).values, right.column(name).values
    known = np.isfinite(one) & np.isfinite(other)
    return np.allclose(one[known], other[known], rtol=1e-3, atol=0)
