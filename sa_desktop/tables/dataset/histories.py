"""Responses derived from time histories."""

from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from sa_desktop.core.arrays import Floats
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
    whole, unit = np.isfinite(values).all(axis=1), history.unit
    match derived.recipe:
        case "peak":
            result = values.max(axis=1)
        case "peak-time":  # a history that stays level has no time of peak
            result = np.where(np.ptp(values, axis=1) > 0, times[values.argmax(axis=1)], np.nan)
            unit = history.time_unit
        case "integral":
            result, unit = np.trapezoid(values, times, axis=1), _integrated(unit, history.time_unit)
        case _:
            result = values[:, np.argmax(mass[whole] @ values[whole])]
    return Column(derived.name, np.where(whole, result, np.nan), unit=unit)


def _prepared(history: History, answers: Mapping[str, bool]) -> tuple[History | None, Column]:
    if history not in _cleaned or _cleaned[history][0] != answers:
        values = blanked(history.values, answers)
        changed = None if values is history.values else replace(history, values=values)
        highest = Column(history.name, values.max(axis=1), history.label, history.unit)
        _cleaned[history] = dict(answers), changed, highest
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
