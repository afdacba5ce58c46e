"""Taking a new export in the place of an old one."""

from dataclasses import replace
from functools import partial

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.parts import Filter
from sa_desktop.tables.dataset.reasons import NAMED_INPUT
from sa_desktop.tables.structure.roles import IDLE
from sa_desktop.tables.wording import listed, quoted


def replaced(old: Dataset, new: Dataset) -> Dataset:
    """The new values under the old name, with all that the user chose. Notices say what no longer applies."""
    derived = {each.name for each in old.derived}
    kept = [name for name in old.roles if name in new.roles]
    notices = []
    if gone := [name for name in old.roles if name not in new.roles and name not in derived]:
        notices.append(Notice("columns-gone", f"The new export lacks {quoted(gone)}.", level="warning"))
    if added := [name for name in new.roles if name not in old.roles]:
        notices.append(Notice("columns-added", f"New columns: {quoted(added)}.", "Check their roles."))
    dataset = replace(new, name=old.name, codes=old.codes)
    # A column that was empty, or weights that were equal, may now vary.
    chosen = [name for name in kept if not (old.roles[name] == "ignored" and old.reasons.get(name) in IDLE)]
    steps = [
        partial(edits.with_roles, roles={name: old.roles[name]})
        for name in chosen
        if old.roles[name] != new.roles[name] or old.reasons.get(name) == NAMED_INPUT
    ]
    steps += [
        partial(edits.with_category, names=[n])
        for n in kept
        if old.column(n).levels and not new.column(n).levels
    ]
    steps += [partial(edits.with_derived, derived=each) for each in old.derived]
    steps += [
        partial(edits.with_group, name=name, members=[member for member in members if member in new.roles])
        for name, members in old.groups.items()
    ]
    steps += [partial(_also_filtered, rule=rule) for rule in old.filters]
    for step in steps:
        try:
            dataset = step(dataset)
        except Refusal as refusal:
            notices.append(
                Notice(
                    "not-carried-over", f"A setting no longer applies. {refusal.notice.text}", level="warning"
                )
            )
    both = [name for name in old.roles if name in dataset.roles]
    dataset = edits.with_roles(dataset, {name: old.roles[name] for name in both if name in derived})
    units = {name: old.column(name).unit for name in both if _unit_stands(old, new, name)}
    if changed := [
        name
        for name in both
        if name not in units and old.column(name).unit not in ("", dataset.column(name).unit)
    ]:
        text = f"The new export gives other units for {quoted(changed)}, and those are used."
        notices.append(Notice("units-changed", text, "Check any limits and filters on them.", "warning"))
    dataset = edits.with_labels(dataset, {name: old.column(name).label for name in both}, units)
    if by_user := [old.id(row) for row in old.excluded.get(edits.BY_USER, ())]:
        text = (
            f"Realizations {listed(by_user)} were left out of the old export, and are left out of this one."
        )
        dataset = edits.excluding(
            dataset, [row for row in range(new.row_count) if new.id(row) in set(by_user)]
        )
        notices.append(Notice("still-excluded", text))
    return replace(dataset, notices=(*dataset.notices, *notices))


def _also_filtered(dataset: Dataset, rule: Filter) -> Dataset:
    return edits.with_filters(dataset, (*dataset.filters, rule))


def _unit_stands(old: Dataset, new: Dataset, name: str) -> bool:
    """A unit that the user typed stays, unless the file itself has changed its unit."""
    before = next((source.units.get(name, "") for source in old.sources if name in source.names), "")
    return name not in new.roles or new.column(name).unit in ("", before)
