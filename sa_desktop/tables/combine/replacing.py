"""Taking a new export in the place of an old one."""

from dataclasses import replace

from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.following import following
from sa_desktop.tables.wording import listed, quoted


def replaced(old: Dataset, new: Dataset) -> Dataset:
    """The new values under the old name, with all that the user chose. Notices say what no longer applies."""
    derived = {each.name for each in old.derived}
    notices = []
    if gone := [name for name in old.roles if name not in new.roles and name not in derived]:
        notices.append(Notice("columns-gone", f"The new export lacks {quoted(gone)}.", level="warning"))
    if added := [name for name in new.roles if name not in old.roles]:
        notices.append(Notice("columns-added", f"New columns: {quoted(added)}.", "Check their roles."))
    dataset = following(replace(new, name=old.name, assessment=old.assessment, scenario=old.scenario), old)
    if changed := [
        name
        for name in old.roles
        if name in new.roles and old.column(name).unit not in ("", dataset.column(name).unit)
    ]:
        text = f"The new export gives other units for {quoted(changed)}, and those are used."
        notices.append(Notice("units-changed", text, "Check any limits and filters on them.", "warning"))
    if by_user := [old.id(row) for row in old.excluded.get(edits.BY_USER, ())]:
        text = (
            f"Realizations {listed(by_user)} were left out of the old export, and are left out of this one."
        )
        dataset = edits.excluding(
            dataset, [row for row in range(new.row_count) if new.id(row) in set(by_user)]
        )
        notices.append(Notice("still-excluded", text))
    return replace(dataset, notices=(*dataset.notices, *notices))
