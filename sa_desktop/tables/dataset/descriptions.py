"""What the user says of a column for the reader alone, so that no result depends on it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.wording import quoted

PARTS = ("group", "type", "distribution", "level_names")
MOST_SETTINGS = 6  # distinct numbers, past which a column is no switch


def described(dataset: Dataset, part: str, given: Mapping[str, Any]) -> Dataset:
    """With one of `PARTS` as given, by column name. A time history has none of them."""
    columns = tuple(replace(c, **{part: given[c.name]}) if c.name in given else c for c in dataset.columns)
    return replace(dataset, columns=columns)


def nameable(column: Column) -> tuple[str, ...]:
    """A category's levels, or the few values of a switch."""
    if column.levels:
        return column.levels
    values = column.values[np.isfinite(column.values)]
    if len(set(values[:100].tolist())) > MOST_SETTINGS or len(settings := np.unique(values)) > MOST_SETTINGS:
        return ()
    return tuple(f"{value:z.10g}" for value in settings)


def level_names(column: Column, names: Mapping[str, str]) -> dict[str, str]:
    """Checked. The name of a level that was not sampled is kept, since another scenario may have it."""
    levels = nameable(column)
    known = {_spelling(level): level for level in levels} | {level: level for level in levels}
    found = {
        known.get(level) or known.get(_spelling(level), level.strip()): name.strip()
        for level, name in names.items()
        if name.strip()
    }
    if found and not found.keys() & set(levels):
        remedy = f"Its levels are {quoted(levels)}." if levels else "Take it as categories first."
        raise Refusal("no-such-level", f"“{column.name}” has no level {quoted(found)}.", remedy)
    titles = [found.get(level, level) for level in levels]
    if twice := [title for title in titles if titles.count(title) > 1]:
        text = f"Two levels of “{column.name}” would be called “{twice[0]}”."
        raise Refusal("bad-name", text, "Give each level a name of its own.")
    return found


def read_level_names(column: Column, text: str) -> dict[str, str]:
    """From such as "0 = dry; 1 = irrigated". A comma also separates, where a level and its sign follow it."""
    sign = "=" if "=" in text else ":"
    entries = re.split(r"[;\n|]" if re.search(r"[;\n|]", text) else f",(?=[^,{sign}]+{sign})", text)
    pairs = [entry.partition(sign) for entry in entries if entry.strip()]
    if not all(found for _, found, _ in pairs):
        message = f"The level names of “{column.name}”, “{text}”, do not say which level has which name."
        raise Refusal("bad-level-names", message, "Write them as in “0 = dry; 1 = irrigated”.")
    return level_names(column, {level: name for level, _, name in pairs})


def _spelling(level: str) -> str:
    """The same for 1, 1.0 and TRUE."""
    text = level.strip().casefold()
    try:
        return f"{float({'false': '0', 'true': '1'}.get(text, text)):z.10g}"
    except ValueError:
        return text
