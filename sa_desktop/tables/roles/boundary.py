"""Where the inputs of a table end and its results begin.

Tools write inputs and results as unbroken runs of columns. A few results can be shown to be results,
and the run is extended from those to its boundaries.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.tables.roles import naming
from sa_desktop.tables.roles.column_fits import PLAUSIBLY, RankedColumns
from sa_desktop.tables.wording import quoted

GAP = 2  # unexplained columns in a row that a run of results may contain
STUB = 0.25  # columns beyond the results, as a share of the inputs, that are too few to be a second run
BOUNDARY = 0.6  # its cost in results, so that one at the edge is worth a boundary, and one alone is not two
_MOST_FITS = 60


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    columns: RankedColumns
    ties: Floats  # between all pairs of columns
    results: Flags  # as the user or the tool names them
    inputs: Flags  # so named, or stratified


def results_of(table: Table) -> dict[int, str]:
    """The further results, each with its reason code.

    Dependence shows that one of two columns is computed, but not which. So the table is read with its
    results last, first and anywhere, and the reading with the most independent inputs, the most
    explained results and the fewest boundaries is taken.
    """
    position = np.arange(len(table.names))
    burden = (table.ties + (table.ties > 0))[:, ~table.results].sum(axis=1) * ~table.columns.discrete
    readings: dict[bytes, _Reading] = {}
    for order in (position, position[::-1], np.argsort(burden, kind="stable")):
        free = _independent(table, order)
        if free.tobytes() not in readings:
            readings[free.tobytes()] = _Reading(table, free, order)
    return max(readings.values(), key=lambda reading: reading.merit).reasons


def last_dependent(table: Table) -> dict[int, str]:
    """For a table with no result that can be shown: its last columns, if they follow earlier ones."""
    free = _independent(table, np.arange(len(table.names)))
    return dict.fromkeys(range(np.flatnonzero(free).max() + 1, len(free)), "among-results")


def _independent(table: Table, order: Ints) -> Flags:
    """The presumed inputs: each column, in this order, that is tied to none of those before it."""
    free = table.inputs.copy()
    for j in order[~(table.results | table.inputs)[order]]:
        free[j] = not table.ties[j, free].any()
    return free


class _Reading:
    """The results of a table, given the columns that are presumed to be inputs."""

    def __init__(self, table: Table, free: Flags, order: Ints) -> None:
        self.table, self.free = table, free.copy()
        self.found, self.reasons = table.results.copy(), dict[int, str]()
        self.needed = table.inputs.copy()  # inputs beyond doubt, at which a run of results ends
        self._place = np.argsort(order)
        self._prove()
        proven = len(self.reasons)
        self._extend()
        self._take_stub()
        self.merit = self.free.sum() + proven - BOUNDARY * np.count_nonzero(np.diff(self.found))

    def _mark(self, column: int, reason: str) -> None:
        self.found[column], self.free[column], self.reasons[column] = True, False, reason

    def _prove(self) -> None:
        table, columns = self.table, self.table.columns
        given = np.flatnonzero(table.results)
        for j, response in zip(*np.nonzero(table.ties[:, given] > 0.9), strict=True):
            if not (self.found | self.needed)[j] and columns.is_equal(j, given[response]):
                self._mark(j, f"copy:{table.names[given[response]]}")
        strength = table.ties[:, self.free].sum(axis=1)
        edges = np.convolve(np.r_[1, table.results, 1], [1, 0, 1], "valid") > 0
        likely = np.flatnonzero(((strength > 0) | edges) & ~self.found & ~table.inputs)
        likely = likely[np.argsort(-(strength + edges)[likely], kind="stable")[:_MOST_FITS]]
        for j in (*likely[np.argsort(self._place[likely])], *given[:5]):
            if self.needed[j]:
                continue
            # An input that is correlated with an earlier one is not free, but may drive a result.
            earlier = (self._place < self._place[j]) & ~self.found
            fit = columns.function_of(j, np.flatnonzero(self.free))
            if not fit and (earlier & ~self.free).any():
                fit = columns.function_of(j, np.flatnonzero(self.free | earlier))
            if fit:
                self.needed[[driver for driver in fit.drivers if self.free[driver]]] = True
                if not self.found[j]:
                    self._mark(j, "function:" + quoted([table.names[k] for k in fit.drivers], 3))

    def _extend(self) -> None:
        self._stems = [naming.stem(name) for name in self.table.names]
        of_inputs = Counter(stem for stem, free in zip(self._stems, self.free, strict=True) if free)
        self._input_stems = {stem for stem, count in of_inputs.items() if count > self.free.sum() / 2}
        for step in (1, -1):
            for start in range(len(self.found))[::step]:
                if self.found[start]:
                    for j in self._next_results(start, step):
                        self._mark(j, "among-results")

    def _next_results(self, result: int, step: int) -> Iterator[int]:
        """The columns from this result up to the next one on this side, if that is near."""
        for j in range(result + step, result + step * (GAP + 2), step):
            if not 0 <= j < len(self.found) or self.table.inputs[j]:
                return
            is_result = self.found[j] or self._is_variant(j, result)
            if self.needed[j] and not is_result:
                return
            if is_result or self._belongs(j, result):
                yield from (k for k in range(result + step, j + step, step) if not self.found[k])
                return

    def _is_variant(self, column: int, result: int) -> bool:
        """As "Cost" is of "Cost, discounted": they share a word that no input has, and several are tied."""
        names, ties = self.table.names, self.table.ties[column]
        shared = naming.words(names[column]) & naming.words(names[result])
        if not shared or ties[result] < PLAUSIBLY or np.count_nonzero(ties > PLAUSIBLY) < 2:
            return False
        inputs = (names[j] for j in np.flatnonzero(self.free).tolist() if j != column)
        return bool(shared.difference(*map(naming.words, inputs)))

    def _belongs(self, column: int, result: int) -> bool:
        table, ties = self.table, self.table.ties[column]
        if self._stems[column] == self._stems[result] and self._stems[column] not in self._input_stems:
            return True
        main = np.argmax(ties * self.free)
        if ties[main] and self.free[main] and (main < result) == (result < column):
            return True  # correlated inputs are not written on either side of a result
        if table.columns.is_copy(column, result, np.flatnonzero(self.free)):
            return True
        return table.columns.function_of(column, np.flatnonzero(self.free), PLAUSIBLY) is not None

    def _take_stub(self) -> None:
        """A few columns between the results and the table's edge are results, even if unexplained."""
        if self.found.any():
            first, last = np.flatnonzero(self.found)[[0, -1]]
            stub, rest = sorted((np.arange(first), np.arange(last + 1, len(self.found))), key=len)
            if len(stub) <= STUB * len(rest) and not (self.needed | self.table.columns.discrete)[stub].any():
                for j in stub:
                    self._mark(j, "among-results")
