"""An input as the views of a result present it."""

from functools import cached_property

import numpy as np

from sa_desktop.blocks.figures import Axis
from sa_desktop.core.arrays import Floats
from sa_desktop.core.sample import Sample

MOST_SETTINGS = 6
SWITCH = ("off", "on")  # the levels of an input that is 0 or 1 and has no unit


class Input:
    """A number with only a few values, such as a switch, is shown as a category: nothing lies between."""

    def __init__(self, sample: Sample, name: str) -> None:
        self.column, self._values = sample.column(name), sample.values(name)
        self.levels, self._settings = self.column.levels, None
        if not self.levels and len(set(self._values[:100].tolist())) <= MOST_SETTINGS:
            settings = np.unique(self._values)
            if len(settings) <= min(MOST_SETTINGS, len(self._values) / 2):
                self.levels, self._settings = tuple(f"{value:z.10g}" for value in settings), settings
        self.switch = self.levels == ("0", "1") and not self.column.unit
        self.named = any(level in self.column.level_names for level in self.levels)
        if self.named:
            self.switch, self.levels = False, tuple(map(self.column.level_title, self.levels))
        elif self.switch:
            self.levels = SWITCH

    @property
    def values(self) -> Floats:
        """Of the realizations in use, along the axis."""
        return self.placed(self._values)

    def placed(self, values: Floats) -> Floats:
        return values if self._settings is None else np.searchsorted(self._settings, values).astype(float)

    def level(self, value: float) -> str:
        return self.levels[int(self.placed(np.array(value)))]

    def phrase(self, value: float) -> str:
        """A level as it reads in a sentence."""
        level = self.level(value)
        if self.switch:
            return f"{level} ({SWITCH.index(level)})"
        return f"“{level}”" if self.column.levels or self.named else f"{level} {self.column.unit}".strip()

    @cached_property
    def axis(self) -> Axis:
        if self.levels:
            return Axis(self.column.title_with_unit, categories=self.levels)
        some = np.sort(self._values[:: 1 + len(self._values) // 1000])
        low, middle, high = some[(np.array([0.02, 0.5, 0.98]) * len(some)).astype(int)]
        crowded = self._values.min() > 0 and high > 8 * low and middle < low + 0.3 * (high - low)
        return Axis(self.column.title_with_unit, log=bool(crowded))
