"""Responses derived from time histories."""

from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset.failures import blanked
from sa_desktop.tables.dataset.parts import Derived, Recipe

RECIPES: dict[Recipe, str] = {
    "at": "Value at a time",
    "peak": "Peak",
    "peak-time": "Time of the peak",
    "integral": "Integral",
    "at-peak-of-mean": "Value at the time of the peak of the mean",
}

_cleaned: WeakKeyDictionary[History, tuple[dict[str, bool], History | None, Column]] = WeakKeyDictionary()


def cleaned(history: History, answers: Mapping[str, bool]) -> History:
    """The history with NaN for failure codes."""
    return _prepared(history, answers)[0] or history


def common_times(history: History, rows: Ints) -> History | None:
    """The part in which all these realizations are running: a sample that shrinks would bias the indices."""
    if not history.ragged:
        return history
    common = np.isfinite(history.values[rows]).all(axis=0)
    part = replace(history, times=history.times[common], values=history.values[:, common], ragged=False)
    return part if len(part.times) > 1 else None


def same_times(one: History, other: History) -> bool:
    return one.time_unit == other.time_unit and np.array_equal(one.times, other.times)


def peak(history: History, answers: Mapping[str, bool]) -> Column:
    """Each realization's highest value; missing where it failed at any time."""
    return _prepared(history, answers)[1]


def proposed_name(history: History, recipe: Recipe, start: float | None, end: float | None) -> str:
    def time(value: float | None, otherwise: float) -> str:
        return f"{otherwise if value is None else value:.10g}"

    first, last, unit = time(start, history.times[0]), time(end, history.times[-1]), history.time_unit
    if recipe == "at":
        return f"{history.name} at {first} {unit}".strip()
    window = "" if start is None and end is None else f" from {first} to {last} {unit}"
    patterns = {"peak": "Peak {}", "peak-time": "Time of peak {}", "integral": "Integral of {}"}
    return (patterns.get(recipe, "{} at the peak of the mean").format(history.name) + window).strip()


def summary(history: History, derived: Derived, mass: Floats) -> Column:
    """`mass` is each realization's weight in the mean: zero for those not in use."""
    if derived.recipe == "at":
        return Column(derived.name, _at(history, derived.start), unit=history.unit)
    times, values = _window(history, derived.start, derived.end)
    known, unit = np.isfinite(values), history.unit
    whole = known.any(axis=1) if history.ragged else known.all(axis=1)
    highest = np.fmax.reduce(values, axis=1)
    match derived.recipe:
        case "peak":
            result = highest
        case "peak-time":  # a history that stays level has no time of peak
            at_peak = times[np.argmax(values == highest[:, None], axis=1)]
            result, unit = (
                np.where(highest > np.fmin.reduce(values, axis=1), at_peak, np.nan),
                history.time_unit,
            )
        case "integral":
            result = np.nansum(np.diff(times) * (values[:, 1:] + values[:, :-1]) / 2, axis=1)
            unit = _integrated(unit, history.time_unit)
        case _:
            used = whole & (mass > 0)
            total = mass[used] @ values[used]  # NaN at the times that some run lacks
            result = values[:, np.argmax(np.nan_to_num(total, nan=-np.inf))]
    return Column(derived.name, np.where(whole, result, np.nan), unit=unit)


def _prepared(history: History, answers: Mapping[str, bool]) -> tuple[History | None, Column]:
    if history not in _cleaned or _cleaned[history][0] != answers:
        values = blanked(history.values, answers)
        if history.ragged and values is not history.values:  # a failure must not pass for the run's end
            values[(np.isnan(values) != np.isnan(history.values)).any(axis=1)] = np.nan
        changed = None if values is history.values else replace(history, values=values)
        highest = (np.fmax if history.ragged else np.maximum).reduce(values, axis=1)
        _cleaned[history] = dict(answers), changed, Column(history.name, highest, history.label, history.unit)
    return _cleaned[history][1:]


def _at(history: History, time: float | None) -> Floats:
    """Interpolated along a straight line between the times that were saved."""
    times = history.times
    if time is None or not times[0] <= time <= times[-1]:
        span = f"from {times[0]:.10g} to {times[-1]:.10g} {history.time_unit}".strip()
        raise Refusal("bad-time", f"“{history.name}” runs {span}.", "Give a time in that span.")
    after = int(np.searchsorted(times, time))
    if times[after] == time:
        return history.values[:, after].copy()
    share = (time - times[after - 1]) / (times[after] - times[after - 1])
    return (1 - share) * history.values[:, after - 1] + share * history.values[:, after]


def _window(history: History, start: float | None, end: float | None) -> tuple[Floats, Floats]:
    """The times in a window and the values at them, its two ends included."""
    times = history.times
    start, end = times[0] if start is None else start, times[-1] if end is None else end
    if start > end:
        raise Refusal("bad-time", f"A window cannot run from {start:g} to {end:g}.", "Swap its ends.")
    inside = (times > start) & (times < end)
    values = np.column_stack([_at(history, start), history.values[:, inside], _at(history, end)])
    return np.concatenate([[start], times[inside], [end]]), values


def _integrated(unit: str, time_unit: str) -> str:
    if not (unit and time_unit):
        return ""
    return unit.removesuffix(f"/{time_unit}") if unit.endswith(f"/{time_unit}") else f"{unit}·{time_unit}"
