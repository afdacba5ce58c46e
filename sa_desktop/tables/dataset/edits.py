"""Changes to a data set. Each gives a new one, or a Refusal."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

import numpy as np

from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset, deriving, failures, histories
from sa_desktop.tables.dataset.parts import (
    RESULT_ROLES,
    Aside,
    Derived,
    Filter,
    Role,
    as_category,
    as_numbers,
)
from sa_desktop.tables.dataset.reasons import BY_USER as BY_USER
from sa_desktop.tables.dataset.reasons import NAMED_INPUT
from sa_desktop.tables.dataset.sampling import MOST_LEVELS
from sa_desktop.tables.wording import counted, quoted, spelled

Quantity = TypeVar("Quantity", Column, History)


def matching(dataset: Dataset, pattern: str) -> tuple[str, ...]:
    """The column of exactly this name, or else those that a pattern fits. Only `*` is special.

    Failing that, the pattern is tried on labels, and then in any letter case.
    """
    if pattern in dataset.roles:
        return (pattern,)
    for fold in (str, str.casefold):
        for text in ("name", "title"):
            fitting = (c.name for c in dataset.all_columns if fits(fold(pattern), fold(getattr(c, text))))
            if names := tuple(fitting):
                return names
    return ()


def searching(dataset: Dataset, text: str) -> tuple[str, ...]:
    """For a search box: the columns whose name or label contains the text, or fits it if it has a `*`."""
    pattern = (text.strip() if "*" in text else f"*{text.strip()}*").casefold()
    return tuple(
        c.name for c in dataset.all_columns if any(fits(pattern, t.casefold()) for t in (c.name, c.label))
    )


def unknown(dataset: Dataset, name: str) -> Refusal:
    close = get_close_matches(name, dataset.roles, 3)
    remedy = f"The closest: {quoted(close)}." if close else f"Its columns are {quoted(dataset.roles)}."
    return Refusal("no-such-column", f"{dataset.name} has no column “{name}”.", remedy)


def with_roles(dataset: Dataset, roles: Mapping[str, Role]) -> Dataset:
    """The user's choice, so an input given here is never again taken for a result.

    One column at most is the weight, the replicate or the scenario: another that was so is ignored.
    """
    _require(dataset, roles)
    merged = dict(dataset.roles)
    for name, role in roles.items():
        if dataset.history(name) and role not in (*RESULT_ROLES, "ignored"):
            text = f"“{name}” is a time history, so it can only be a result."
            raise Refusal("bad-role", text, "Derive a column from it first.")
        if role in ("weight", "replicate", "scenario"):
            merged |= {other: "ignored" for other, its in merged.items() if its == role}
        merged[name] = role
    reasons = {name: why for name, why in dataset.reasons.items() if merged[name] == dataset.roles[name]}
    reasons |= {name: "unused-result" for name in dataset.responses if roles.get(name) == "ignored"}
    reasons |= {name: NAMED_INPUT for name, role in roles.items() if role == "input"}
    changed = replace(dataset, roles=merged, reasons=reasons)
    if changed.named("id") != dataset.named("id"):
        changed = replace(changed, ids=next((texts(changed.column(n)) for n in changed.named("id")), ()))
    return changed if changed.weight is dataset.weight else rederived(changed)


def without_results(dataset: Dataset, names: Collection[str]) -> Dataset:
    """Ignores these columns, and remembers that they are results."""
    as_responses = with_roles(dataset, dict.fromkeys(names, "response"))
    return with_roles(as_responses, dict.fromkeys(names, "ignored"))


def with_labels(
    dataset: Dataset, labels: Mapping[str, str] | None = None, units: Mapping[str, str] | None = None
) -> Dataset:
    """New report labels and units, by column name."""
    new_labels, new_units = labels or {}, units or {}
    _require(dataset, [*new_labels, *new_units])

    def labelled(old: Quantity) -> Quantity:
        label, unit = new_labels.get(old.name, old.label).strip(), new_units.get(old.name, old.unit).strip()
        return old if (label, unit) == (old.label, old.unit) else replace(old, label=label, unit=unit)

    columns, over_time = tuple(map(labelled, dataset.columns)), tuple(map(labelled, dataset.histories))
    return replace(dataset, columns=columns, histories=over_time)


def with_category(dataset: Dataset, names: Collection[str], category: bool = True) -> Dataset:
    """Takes these columns as categories, or as numbers again."""
    _require(dataset, names)
    convert = as_category if category else as_numbers
    changed = {name: convert(dataset.column(name)) for name in names}
    for name, column in changed.items():
        if len(column.levels) > MOST_LEVELS:
            text = f"“{name}” has {len(column.levels):,} distinct values; a category may have {MOST_LEVELS}."
            raise Refusal("too-many-levels", text, "Leave it as a number.")
    return replace(dataset, columns=tuple(changed.get(old.name, old) for old in dataset.columns))


def with_group(dataset: Dataset, name: str, members: Collection[str]) -> Dataset:
    """Makes inputs one group, taking them out of any other. No members removes the group."""
    _require(dataset, members)
    if not name.strip() or name in dataset.roles:
        raise Refusal("bad-name", f"A group cannot be named “{name}”.", "Choose a name that no column has.")
    groups = {other: tuple(m for m in its if m not in members) for other, its in dataset.groups.items()}
    groups[name] = tuple(dict.fromkeys(members))
    return replace(dataset, groups={group: its for group, its in groups.items() if its})


def regrouped(dataset: Dataset, names: Collection[str], group: str) -> Dataset:
    """Adds these inputs to a group, new or not. The group "" takes them out of theirs."""
    if group:
        return with_group(dataset, group, [*dataset.groups.get(group, ()), *names])
    for name, members in dataset.groups.items():
        dataset = with_group(dataset, name, [member for member in members if member not in names])
    return dataset


def as_scenario(dataset: Dataset, assessment: str, scenario: str) -> Dataset:
    """Makes the data set a scenario of this assessment, and names it after the scenario."""
    return replace(dataset, name=scenario, assessment=assessment, scenario=scenario)


def with_contributors(dataset: Dataset, total: str, parts: Collection[str] | None) -> Dataset:
    """Says what makes up a total. No parts says that nothing does; None leaves it to be found."""
    _require(dataset, [total, *(parts or ())])
    others = {name: its for name, its in dataset.contributors.items() if name != total}
    if parts is None:
        return replace(dataset, contributors=others)
    if total in parts:
        raise Refusal("bad-contributors", f"“{total}” cannot contribute to itself.", "Choose its parts.")
    if unlike := [part for part in parts if bool(dataset.history(part)) != bool(dataset.history(total))]:
        text = f"Of “{total}” and “{unlike[0]}”, only one is a time history."
        raise Refusal("bad-contributors", text, "Choose histories for a history, and columns for a column.")
    if len(units := {dataset.column(name).unit for name in (total, *parts)} - {""}) > 1:
        text = f"“{total}” and its contributors have different units: {quoted(sorted(units))}."
        raise Refusal("bad-contributors", text, "Convert them to one unit with a formula.")
    return replace(dataset, contributors=others | {total: tuple(dict.fromkeys(parts))})


def with_aleatory(dataset: Dataset, names: Collection[str], aleatory: bool = True) -> Dataset:
    """Marks inputs as chance that no measurement could reduce, or takes the mark away."""
    _require(dataset, names)
    if aleatory and (others := [name for name in names if dataset.roles[name] != "input"]):
        raise Refusal("bad-role", f"“{others[0]}” is not an input.", "Only an input can be aleatory.")
    marked = {*dataset.aleatory, *names} if aleatory else set(dataset.aleatory) - set(names)
    return replace(dataset, aleatory=tuple(name for name in dataset.roles if name in marked))


def with_filters(dataset: Dataset, filters: Iterable[Filter]) -> Dataset:
    """Replaces all filters. A realization must pass every one."""
    filters = tuple(filters)
    _require(dataset, [rule.column for rule in filters])
    for rule in filters:
        rule.keeps(dataset.column(rule.column))
    return rederived(replace(dataset, filters=filters))


def with_derived(dataset: Dataset, derived: Derived) -> Dataset:
    """Adds a derived response, which is given a name if it has none."""
    _require(dataset, derived.of)
    derived = replace(derived, name=derived.name.strip() or deriving.proposed_name(dataset, derived))
    name, made = derived.name, deriving.computed(dataset, derived)
    if derived.recipe not in histories.RECIPES:
        made = replace(made, unit=deriving.unit_of(dataset, derived))
    if name in dataset.roles or name in dataset.groups:
        raise Refusal("bad-name", f"The name “{name}” is taken.", "Choose another.")
    # What is summed is a result, whereas a formula may well divide a result by an input.
    summed = derived.of if derived.recipe == "sum" else ()
    parts: dict[str, Role] = {part: "ignored" for part in summed if dataset.roles[part] == "input"}
    return replace(
        dataset,
        columns=(*dataset.columns, made) if isinstance(made, Column) else dataset.columns,
        histories=(*dataset.histories, made) if isinstance(made, History) else dataset.histories,
        roles=dataset.roles | parts | {name: "response"},
        reasons=dataset.reasons | dict.fromkeys(parts, f"part-of:{name}"),
        derived=(*dataset.derived, derived),
    )


def without_derived(dataset: Dataset, name: str) -> Dataset:
    """Removes a derived response, with the filters on it and all that is derived from it."""
    for other in dataset.derived:
        if name in other.of:
            dataset = without_derived(dataset, other.name)
    return replace(
        dataset,
        columns=tuple(column for column in dataset.columns if column.name != name),
        histories=tuple(history for history in dataset.histories if history.name != name),
        roles={other: role for other, role in dataset.roles.items() if other != name},
        reasons={other: why for other, why in dataset.reasons.items() if other != name},
        derived=tuple(other for other in dataset.derived if other.name != name),
        filters=tuple(rule for rule in dataset.filters if rule.column != name),
        contributors={total: its for total, its in dataset.contributors.items() if name not in (total, *its)},
        aleatory=tuple(other for other in dataset.aleatory if other != name),
    )


def with_code(dataset: Dataset, code: str, fails: bool) -> Dataset:
    """Says whether a number, `failures.HUGE` or `failures.TEXT` marks a failed run."""
    if code not in (failures.HUGE, failures.TEXT):
        try:
            number = float(code)
        except ValueError:
            raise Refusal("bad-code", f"“{code}” is not a failure code.", "Give a number, or text.") from None
        code = failures.HUGE if abs(number) >= 1e30 else spelled(number)
    return rederived(replace(dataset, codes=dataset.codes | {code: fails}))


def excluding(dataset: Dataset, rows: Iterable[int], reason: str = BY_USER) -> Dataset:
    merged = tuple(sorted({*dataset.excluded.get(reason, ()), *map(int, rows)}))
    return rederived(replace(dataset, excluded=dataset.excluded | {reason: merged})) if merged else dataset


def including(dataset: Dataset, rows: Iterable[int]) -> Dataset:
    """Puts excluded realizations back."""
    back = set(map(int, rows))
    left = {why: tuple(row for row in its if row not in back) for why, its in dataset.excluded.items()}
    return rederived(replace(dataset, excluded={why: its for why, its in left.items() if its}))


def restoring(dataset: Dataset, label: str) -> Dataset:
    """Makes realizations of the rows that were set aside under this label."""
    back = [row for row in dataset.aside if row.label == label]
    columns = tuple(
        replace(
            column, values=np.append(column.values, [row.values.get(column.name, np.nan) for row in back])
        )
        for column in dataset.columns
    )
    over_time = tuple(
        replace(history, values=np.pad(history.values, ((0, len(back)), (0, 0)), constant_values=np.nan))
        for history in dataset.histories
    )
    ids = (*map(dataset.id, range(dataset.row_count)), *[label] * len(back))
    aside = tuple(row for row in dataset.aside if row.label != label)
    notices = (*(old for old in dataset.notices if old.code != "statistics-rows"), *aside_notices(aside))
    changed = replace(dataset, columns=columns, histories=over_time, ids=ids, aside=aside, notices=notices)
    return rederived(changed)


def aside_notices(aside: Collection[Aside]) -> tuple[Notice, ...]:
    labels = quoted(dict.fromkeys(row.label for row in aside))
    text = (
        f"{counted(len(aside), 'row')} of statistics {'is' if len(aside) == 1 else 'are'} left out: {labels}."
    )
    return (Notice("statistics-rows", text),) if aside else ()


def texts(column: Column) -> tuple[str, ...]:
    """Each value as text; empty where it is missing."""
    spell = (lambda value: column.levels[int(value)]) if column.levels else spelled
    return tuple(spell(value) if value == value else "" for value in column.values.tolist())


def fits(pattern: str, text: str) -> bool:
    """Only `*` is special."""
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return text == pattern
    place = len(first)
    for piece in rest[:-1]:
        if (place := text.find(piece, place)) < 0:
            return False
        place += len(piece)
    return text[place:].endswith(rest[-1])


def _require(dataset: Dataset, names: Iterable[str]) -> None:
    for name in names:
        if name not in dataset.roles:
            raise unknown(dataset, name)


def rederived(dataset: Dataset) -> Dataset:
    """Derived responses follow the failure codes, and the peak of the mean the rows and weights."""
    for derived in dataset.derived:
        old = dataset.column(derived.name)
        new = replace(deriving.computed(dataset, derived), label=old.label, unit=old.unit)
        if isinstance(new, History):
            over_time = tuple(new if each.name == new.name else each for each in dataset.histories)
            dataset = replace(dataset, histories=over_time)
        else:
            new = (as_category(new) if old.levels else new).described_like(old)
            dataset = replace(dataset, columns=tuple(new if c is old else c for c in dataset.columns))
    return dataset
