"""The realizations that a method is given."""

from dataclasses import field
from functools import cached_property
from typing import Any

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.limits import MEAN, Criterion, Limit, Side
from sa_desktop.core.notices import Notice
from sa_desktop.core.records import record
from sa_desktop.core.scales import Scale

RAW = Scale()


@record("sample")
class Sample:
    """One response with its inputs. It shares a data set's whole columns, so it is cheap to keep.

    `rows` picks the realizations in use. In those every value is finite, and the response and
    every input vary. The methods and properties below give those rows alone.
    """

    inputs: tuple[Column, ...]
    response: Column
    rows: Ints
    ids: tuple[str, ...] = ()  # of every realization, used or not; empty where they are just numbered
    weight: Column | None = None
    replicate: Column | None = None  # a category: the file or sheet that each realization was stacked from
    history: History | None = None  # where the response sums up a time history
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the user's own, by input name
    left_out: tuple[str, ...] = ()  # inputs that cannot be used, such as constants: listed with zeros
    scale: Scale = RAW
    limit: float | None = None
    notices: tuple[Notice, ...] = ()
    clusters: Clusters | None = None  # None where the realizations are independent
    side: Side = "upper"  # that fails, and on which the extreme runs lie even with no limit
    criterion: Criterion = MEAN
    aleatory: tuple[str, ...] = ()  # inputs that no measurement could narrow
    memo: dict[Any, Any] | None = None  # work that a method keeps for a second scale; never stored

    @property
    def requirement(self) -> Limit | None:
        """The limit with its side and criterion."""
        return None if self.limit is None else Limit(float(self.limit), self.side, self.criterion)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.inputs)

    def matrix(self) -> Floats:
        """A new rows-by-inputs array, each column contiguous."""
        x = np.empty((len(self.rows), len(self.inputs)), order="F")
        for j, column in enumerate(self.inputs):
            x[:, j] = column.values[self.rows]
        return x

    @property
    def raw(self) -> Floats:
        """The response in its own units."""
        return self.response.values[self.rows]

    @property
    def y(self) -> Floats:
        """The response on the scale of the analysis."""
        return self.scale.apply(self.raw, self.weights)

    @property
    def weights(self) -> Floats | None:
        """Scaled to a mean of one."""
        if self.weight is None:
            return None
        used = self.weight.values[self.rows]
        return used / used.mean()

    @property
    def cluster(self) -> Ints:
        """Each row's independent set, numbered from zero."""
        if self.clusters is None:
            return np.arange(len(self.rows))
        return np.unique(self.clusters.labels[self.rows], return_inverse=True)[1]

    @property
    def crossing(self) -> Ints | None:
        """Each row's run of a second loop, if all the sets share one."""
        if self.clusters is None or self.clusters.crossing is None:
            return None
        return np.unique(self.clusters.crossing[self.rows], return_inverse=True)[1]

    def column(self, name: str) -> Column:
        return self._by_name[name]

    def values(self, name: str) -> Floats:
        return self.column(name).values[self.rows]

    def title(self, name: str) -> str:
        """The label of an input, or the name itself for a group."""
        return self._by_name[name].title if name in self._by_name else name

    def id(self, row: int) -> str:
        """The name of the realization at this position among those in use."""
        return self.ids[self.rows[row]] if self.ids else str(self.rows[row] + 1)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.inputs}
