"""The values of a derived response: a formula, a sum, or a summary of a history."""

from collections import Counter
from dataclasses import replace

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import failures, histories
from sa_desktop.tables.dataset.formulas import Formula
from sa_desktop.tables.dataset.parts import Derived, as_numbers
from sa_desktop.tables.dataset.realizations import Realizations
from sa_desktop.tables.wording import quoted


def from_formula(dataset: Realizations, name: str, text: str, unit: str = "") -> Derived:
    """The text may call a column by its name, or by a label that no other has."""
    titles = Counter(column.title for column in dataset.all_columns)
    names = {c.title: c.name for c in dataset.all_columns if c.label and titles[c.title] == 1}
    formula = Formula(text, names | {name: name for name in dataset.roles})
    formula.unit(lambda part: dataset.column(part).unit)  # refuses here, at a place in the text as typed
    name = name.strip() or text.strip().lstrip("= ").replace('"', "")
    return Derived(name, "formula", formula.names, formula=formula.unambiguous, unit=unit.strip())


def proposed_name(dataset: Realizations, derived: Derived) -> str:
    if derived.recipe in histories.RECIPES:
        return histories.proposed_name(_history(dataset, derived), derived.recipe, derived.start, derived.end)
    return derived.formula or " + ".join(derived.of)


def unit_of(dataset: Realizations, derived: Derived) -> str:
    """Of a sum or a formula. Refuses to add unlike units."""
    if derived.recipe == "formula":
        return derived.unit or _formula(derived).unit(lambda name: dataset.column(name).unit)
    if len(units := {dataset.column(part).unit for part in derived.of} - {""}) > 1:
        text = f"The columns of this sum have different units: {quoted(sorted(units))}."
        raise Refusal("bad-sum", text, "Choose columns with one unit, or convert them in a formula.")
    return derived.unit or "".join(units)


def computed(dataset: Realizations, derived: Derived) -> Column | History:
    """A sum or a formula is a history if a part of it is one. A column then counts alike at every time."""
    if derived.recipe in histories.RECIPES:
        mass = np.zeros(dataset.row_count)
        mass[dataset.rows] = np.nan_to_num(dataset.weight.values[dataset.rows]) if dataset.weight else 1
        return histories.summary(histories.cleaned(_history(dataset, derived), dataset.codes), derived, mass)
    over_time = [history for name in derived.of if (history := dataset.history(name))]
    _refuse_other_times(over_time)

    def part(name: str) -> Floats:
        if history := dataset.history(name):
            return histories.cleaned(history, dataset.codes).values
        values = failures.blanked(as_numbers(dataset.column(name)).values, dataset.codes)
        return values[:, None] if over_time else values

    if derived.recipe == "formula":
        values = _formula(derived).values(part)
    elif derived.of and len(over_time) in (0, len(derived.of)):
        values = np.sum([part(name) for name in derived.of], axis=0)
    else:
        raise Refusal("bad-sum", "A sum is of columns or of time histories.", "Choose some of one kind.")
    if not over_time:
        return Column(derived.name, values)
    if ragged := any(history.ragged for history in over_time):  # no value must not pass for the run's end
        running = np.logical_and.reduce([np.isfinite(history.values) for history in over_time])
        values[(running & np.isnan(values)).any(axis=1)] = np.nan
    return replace(over_time[0], name=derived.name, values=values, label="", unit="", ragged=ragged)


def _formula(derived: Derived) -> Formula:
    return Formula(derived.formula, {name: name for name in derived.of})


def _history(dataset: Realizations, derived: Derived) -> History:
    if len(derived.of) == 1 and (history := dataset.history(derived.of[0])):
        return history
    raise Refusal("no-history", f"{quoted(derived.of)} is not one time history.", "Choose a history.")


def _refuse_other_times(over_time: list[History]) -> None:
    for other in over_time[1:]:
        if not histories.same_times(over_time[0], other):
            text = f"“{over_time[0].name}” and “{other.name}” are saved at different times."
            raise Refusal("other-times", text, "Export both with the same time steps.")
