"""Realizations that are not independent of each other."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.records import record


@record("row-clusters")
class Clusters:
    """Sets of realizations that are independent of each other, while those in one set are not.

    A set is the repeats of one point, the runs that share their outer inputs, or a stretch of a chain.
    """

    kind: Literal["repeats", "nested", "chain"]
    labels: Ints  # of every realization, used or not
    inner: tuple[str, ...] = ()  # inputs that vary freely within a set, and so are judged on all the rows
    crossing: Ints | None = None  # the labels of a second loop, whose values every set uses again
    crossed: tuple[str, ...] = ()  # the inputs of that loop

    def loops(self, rows: Ints) -> list[Ints]:
        """The labels of these rows, and those of any second loop."""
        return [labels[rows] for labels in (self.labels, self.crossing) if labels is not None]

    def draws(self, names: Sequence[str], rows: Ints) -> Ints:
        """How many times each of these inputs was drawn independently, for these rows."""
        draws = np.where(np.isin(names, self.inner), len(rows), len(np.unique(self.labels[rows])))
        if self.crossing is not None:
            draws[np.isin(names, self.crossed)] = len(np.unique(self.crossing[rows]))
        return draws
