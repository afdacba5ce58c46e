"""Carrying the user's choices from one data set to another: to a scenario, or to a new export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sa_desktop.core.notices import Notice, Refusal
from sa_desktop.tables.dataset import Dataset, descriptions, edits
from sa_desktop.tables.dataset.parts import Filter
from sa_desktop.tables.dataset.reasons import IDLE

Step = Callable[[Dataset], Dataset]


def following(dataset: Dataset, model: Dataset, before: Dataset | None = None) -> Dataset:
    """The data set with the model's choices, or with those that changed since it was `before`.

    Realizations that were left out are each data set's own. A notice tells of a choice that does not apply.
    """
    notices = []

    def apply(steps: Iterator[Step], dataset: Dataset) -> Dataset:
        for step in steps:
            try:
                dataset = step(dataset)
            except Refusal as refusal:
                text = f"A setting does not apply here. {refusal.notice.text}"
                notices.append(Notice("not-carried-over", text, level="warning"))
        return dataset

    for stage in (_codes, _categories, _derived, _roles, _labels, _sets, _filters):
        dataset = apply(stage(dataset, model, before), dataset)
    new = [notice for notice in notices if str(notice) not in map(str, dataset.notices)]
    return replace(dataset, notices=(*dataset.notices, *new)) if new else dataset


def unit_stands(model: Dataset, dataset: Dataset, name: str) -> bool:
    """A unit that the user typed carries over, unless the files themselves give different units."""

    def stated(each: Dataset) -> str:
        return next((source.units.get(name, "") for source in each.sources if name in source.names), "")

    return stated(dataset) in ("", stated(model))


def _shared(dataset: Dataset, model: Dataset) -> list[str]:
    return [name for name in model.roles if name in dataset.roles]


def _is_new(name: str, before: Dataset | None, model: Dataset, of: Callable[[Dataset], object]) -> bool:
    return before is None or name not in before.roles or of(before) != of(model)


def _codes(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    for code, fails in model.codes.items():
        if dataset.codes.get(code) != fails:
            yield partial(edits.with_code, code=code, fails=fails)


def _categories(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    for name in _shared(dataset, model):
        category = bool(model.column(name).levels)
        changed = (
            category != bool(before.column(name).levels) if before and name in before.roles else category
        )
        if changed and category != bool(dataset.column(name).levels):
            yield partial(edits.with_category, names=[name], category=category)


def _derived(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    now, then = ({each.name for each in its.derived} if its else set() for its in (model, before))
    own = {each.name for each in dataset.derived}
    yield from (partial(edits.without_derived, name=name) for name in (then - now) & own)
    yield from (partial(edits.with_derived, derived=d) for d in model.derived if d.name not in then | own)


def _roles(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    def role(name: str, of: Dataset) -> tuple[str, str | None]:
        return of.roles[name], of.reasons.get(name)

    def take(dataset: Dataset, names: list[str]) -> Dataset:
        dataset = edits.with_roles(dataset, {name: model.roles[name] for name in names})
        reasons = {name: why for name, why in dataset.reasons.items() if name not in names}
        return replace(dataset, reasons=reasons | {n: model.reasons[n] for n in names if n in model.reasons})

    # A column that is empty in the model, or weights that are equal, may vary here.
    names = [
        name
        for name in _shared(dataset, model)
        if role(name, model) != role(name, dataset)
        and _is_new(name, before, model, partial(role, name))
        and model.reasons.get(name) not in IDLE
    ]
    if columns := [name for name in names if not dataset.history(name)]:
        yield partial(take, names=columns)
    yield from (partial(take, names=[name]) for name in names if dataset.history(name))


def _labels(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    def changed(part: str) -> dict[str, Any]:
        def text(name: str, of: Dataset) -> Any:
            return getattr(of.column(name), part)

        names = (name for name in _shared(dataset, model) if text(name, model) != text(name, dataset))
        return {
            name: text(name, model) for name in names if _is_new(name, before, model, partial(text, name))
        }

    labels = changed("label")
    units = {
        n: unit for n, unit in changed("unit").items() if unit_stands(model, dataset, n) and (unit or before)
    }
    if labels or units:
        yield partial(edits.with_labels, labels=labels, units=units)
    for part in descriptions.PARTS:
        if given := changed(part):
            yield partial(descriptions.described, part=part, given=given)


def _sets(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    def present(names: tuple[str, ...]) -> list[str]:
        return [name for name in names if name in dataset.roles]

    groups, totals = (before.groups, before.contributors) if before else ({}, {})
    for name in groups | model.groups:
        if groups.get(name) != (members := model.groups.get(name, ())):
            yield partial(edits.with_group, name=name, members=present(members))
    for total in present(tuple(totals | model.contributors)):
        if totals.get(total) != (parts := model.contributors.get(total)):
            yield partial(edits.with_contributors, total=total, parts=parts)
    was, now = set(before.aleatory if before else ()), set(model.aleatory)
    for names, aleatory in ((now - was, True), (was - now, False)):
        if inputs := names.intersection(dataset.inputs):
            yield partial(edits.with_aleatory, names=inputs, aleatory=aleatory)


def _filters(dataset: Dataset, model: Dataset, before: Dataset | None) -> Iterator[Step]:
    def also(dataset: Dataset, rule: Filter) -> Dataset:
        return edits.with_filters(dataset, (*dataset.filters, rule))

    now, then, own = (
        {str(rule) for rule in its.filters} if its else set() for its in (model, before, dataset)
    )
    if gone := (then - now) & own:
        yield partial(edits.with_filters, filters=[rule for rule in dataset.filters if str(rule) not in gone])
    yield from (partial(also, rule=rule) for rule in model.filters if str(rule) not in then | own)
