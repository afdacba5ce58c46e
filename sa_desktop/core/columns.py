"""One quantity's value in every realization."""

import hashlib
from dataclasses import field, replace
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record

DESCRIPTIVE = ("label", "unit", "level_names", "group", "type", "distribution")


@record("column")
class Column:
    """`name` is the header's own text. `values` is float64, NaN where missing, and never written to.

    A category has `levels`, and its values are positions in them. `level_names` are what a reader is
    shown for them, or for the values of a switch, by the level's or the value's own text.
    """

    name: str
    values: Floats
    label: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    level_names: dict[str, str] = field(default_factory=dict)
    group: str = ""  # these three are the user's words, for the table of inputs alone
    type: str = ""
    distribution: str = ""

    @property
    def title(self) -> str:
        """What a reader is shown, without the unit."""
        return self.label or self.name

    @property
    def title_with_unit(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def level_title(self, level: str) -> str:
        return self.level_names.get(level, level)

    @property
    def level_titles(self) -> tuple[str, ...]:
        return tuple(map(self.level_title, self.levels))

    def described_like(self, other: "Column") -> "Column":
        """With all that the user has said of the other."""
        said = {name: getattr(other, name) for name in DESCRIPTIVE}
        return self if all(getattr(self, name) == said[name] for name in said) else replace(self, **said)

    @cached_property
    def digest(self) -> bytes:
        """A hash of all that can change a result: what is `DESCRIPTIVE` cannot."""
        digest = hashlib.sha256(repr((self.name, self.levels)).encode())
        digest.update(np.ascontiguousarray(self.values).data)
        return digest.digest()


@record("history")
class History:
    """A result over time: `values` has a row for each realization and a column for each time."""

    name: str
    times: Floats
    values: Floats
    unit: str = ""
    time_unit: str = ""
    label: str = ""
    ragged: bool = False  # runs start or stop at times of their own, and are NaN outside them
