"""One quantity's value in every realization."""

import hashlib
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record


@record("column")
class Column:
    """`name` is the header's own text. `values` is float64, NaN where missing, and never written to.

    A category has `levels`, and its values are positions in them.
    """

    name: str
    values: Floats
    label: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """What a reader is shown, without the unit."""
        return self.label or self.name

    @property
    def title_with_unit(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @cached_property
    def digest(self) -> bytes:
        """A hash of all that can change a result: the label and unit cannot."""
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
