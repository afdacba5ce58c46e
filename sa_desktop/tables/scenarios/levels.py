"""The levels of a column as scenarios."""

from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.combine.ids import id_notices
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.parts import Faults, as_category
from sa_desktop.tables.wording import quoted

MOST_SCENARIOS = 50
_OF_THE_WHOLE = ("repeated-ids", "unlike-replicates", "pooled")  # notices that no longer hold for a part


def scenario_levels(dataset: Dataset) -> dict[str, Ints]:
    """The rows of each level of the column that has the role of scenario, in the order of the file."""
    if not (names := dataset.named("scenario")):
        return {}
    column = as_category(dataset.column(names[0]))
    codes, first = np.unique(column.values[np.isfinite(column.values)], return_index=True)
    if not 0 < len(codes) <= MOST_SCENARIOS:
        text = f"“{column.name}” has {len(codes):,} values; there may be 1 to {MOST_SCENARIOS} scenarios."
        raise Refusal("bad-scenarios", text, "Choose the column that names the designs.")
    prefix = "" if dataset.column(column.name).levels else f"{column.title} "
    return {
        prefix + column.levels[int(code)]: np.flatnonzero(column.values == code)
        for code in codes[np.argsort(first)]
    }


def split(dataset: Dataset) -> list[Dataset]:
    """A data set for each level of the column that has the role of scenario; this one, if there is none."""
    if len(levels := scenario_levels(dataset)) < 2:
        return [dataset]
    (name,) = dataset.named("scenario")
    notices = [notice for notice in dataset.notices if notice.code not in _OF_THE_WHOLE]
    if len(unnamed := np.flatnonzero(~np.isfinite(dataset.column(name).values))):
        notices.append(
            Notice("no-scenario", f"{dataset.left_out(unnamed)} “{name}” is empty.", level="warning")
        )
    parts = []
    for level, rows in levels.items():
        part = _renumbered(_rows_of(dataset, rows))
        told = Notice("scenario", f"These are the realizations of {quoted([level])} in “{name}”.")
        repeats = [
            notice for notice in id_notices(replace(part, name=level)) if notice.code == "repeated-ids"
        ]
        part = edits.rederived(replace(part, notices=(*notices, told, *repeats)))
        scenario = f"{dataset.scenario}, {level}" if dataset.scenario else level
        parts.append(edits.as_scenario(part, dataset.assessment or dataset.name, scenario))
    return parts


def own_level(new: Dataset, old: Dataset) -> Dataset:
    """Of a new export of the table that a scenario was split from, that scenario's realizations."""
    if not (levels := scenario_levels(old)) or (name := old.named("scenario")[0]) not in new.roles:
        return new
    new = edits.with_roles(new, {name: "scenario"})
    for part in split(new):
        if _value(part, name) == _value(old, name):
            return part
    text = f"“{name}” of the new export has no realization of {quoted(levels)}."
    raise Refusal("no-scenario", text, "Choose the export that holds this scenario.")


def _value(dataset: Dataset, name: str) -> str:
    return edits.texts(dataset.column(name))[0]


def _renumbered(part: Dataset) -> Dataset:
    """Stacking added each table's name to its ids, which would keep the scenarios' runs from being paired."""
    suffix = f" ({_value(part, part.named('scenario')[0])})"
    return replace(part, ids=tuple(each.replace(suffix, "") for each in part.ids))


def _rows_of(dataset: Dataset, rows: Ints) -> Dataset:
    places = np.full(dataset.row_count, -1)
    places[rows] = np.arange(len(rows))

    def moved(old: Ints) -> Ints:
        return places[old][places[old] >= 0]

    def its_faults(faults: Faults) -> Faults:
        shown = np.flatnonzero(places[faults.rows[: len(faults.places)]] >= 0)
        cells, texts = (tuple(each[j] for j in shown) for each in (faults.places, faults.texts))
        return replace(faults, rows=moved(faults.rows), places=cells or ("A cell",), texts=texts or ("…",))

    excluded = {why: tuple(moved(np.array(its, int)).tolist()) for why, its in dataset.excluded.items()}
    return replace(
        dataset,
        columns=tuple(replace(column, values=column.values[rows]) for column in dataset.columns),
        histories=tuple(replace(history, values=history.values[rows]) for history in dataset.histories),
        ids=tuple(dataset.ids[row] for row in rows) if dataset.ids else (),
        faults=tuple(each for each in map(its_faults, dataset.faults) if len(each.rows)),
        aside=(),
        excluded={why: its for why, its in excluded.items() if its},
    )
