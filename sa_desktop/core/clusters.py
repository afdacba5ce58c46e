"""Realizations that are not independent of each other."""

from typing import Literal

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
