"""Whether a table is long, with a row for each realization and time, and which columns give those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.layout.dates import elapsed_days
from sa_desktop.tables.layout.ids import ID
from sa_desktop.tables.request import Question, Request
from sa_desktop.tables.vocabulary import CLOCK, ID_NAME, ROW_COUNTER, SERIES_NAME
from sa_desktop.tables.wording import free_name, spelled

_REPEATED = 1.5  # rows for each id, below which a few ids are merely repeated
_LONG = 5  # rows for each run, from which a table is seldom one of stacked replicates
_SHARED = 0.7  # of all pairs of run and time: runs that have so many share their times
_SMOOTH = 0.5  # von Neumann's ratio, halved: 1 for independent values, and near 0 along a smooth curve
_LOOKED_AT = 20  # columns at each end of the table


@dataclass(frozen=True)
class Runs:
    """Which run each row belongs to, numbered in the order of the file."""

    key: Column
    of: Ints
    first: Ints  # the first row of each run

    @classmethod
    def by(cls, key: Column, within: Column | None = None) -> "Runs":
        """An empty id continues the run above, as in merged cells. Ids may restart `within` a series."""
        known = np.isfinite(key.values)
        key = replace(key, values=key.values[np.maximum.accumulate(np.arange(len(known)) * known)])
        runs = key.values if within is None else key.values + 1j * np.nan_to_num(within.values)
        _, first, which = np.unique(runs, return_index=True, return_inverse=True)
        return cls(key, np.argsort(np.argsort(first))[which], np.sort(first))

    @property
    def length(self) -> float:
        return len(self.of) / len(self.first)

    @cached_property
    def order(self) -> Ints:
        return np.argsort(self.of, kind="stable")

    def steps(self, values: Floats, order: Ints | None = None) -> Floats:
        """The changes from row to row within the runs."""
        order = self.order if order is None else order
        steps = np.diff(values[order])[np.diff(self.of[order]) == 0]
        return steps[np.isfinite(steps)]

    def name(self, run: int) -> str:
        value = self.key.values[self.first[run]]
        return self.key.levels[int(value)] if self.key.levels and value == value else spelled(value)


def runs_and_clock(table: Dataset, request: Request) -> tuple[Runs, Column] | None:
    """Headings that name the id or the time settle it. Where they do not, the user is asked."""
    clocks = [column for column in table.columns if CLOCK.fullmatch(column.name)][:3]
    chosen = request.content == "history"
    for runs, is_id in _groupings(table, clocks, request):
        if runs.length < _REPEATED or len(runs.first) < 2:
            continue
        timed = [each for clock in clocks if clock.name != runs.key.name and (each := _times(clock, request))]
        for clock in timed:
            if _orders(table, runs, clock) and (is_id or chosen or _evolves(table, runs, clock)):
                if runs.key.name in table.roles or chosen:
                    return runs, clock
                raise _asking(request, clock)
        if is_id and (chosen or runs.length >= _LONG):
            for clock in timed:
                _refuse_repeated_times(table, runs, clock, request)
            for clock in (*timed, *(column for column in _looked_at(table) if _rises(runs, column))):
                if chosen:
                    return runs, clock
                if _evolves(table, runs, clock):
                    raise _asking(request, clock)
    return None


def _groupings(table: Dataset, clocks: list[Column], request: Request) -> Iterator[tuple[Runs, bool]]:
    """The ways to tell the runs apart, likeliest first, and whether each column is known to be an id."""
    keys = [column for column in table.columns if table.roles[column.name] == "id"]
    if request.id_column == "auto":
        named = (c for c in table.columns if ID_NAME.fullmatch(c.name) and not ROW_COUNTER.fullmatch(c.name))
        keys += islice((column for column in named if column not in keys and _numbers_runs(column)), 3)
    series = [column for column in table.columns if SERIES_NAME.fullmatch(column.name)]
    for key in sorted(keys, key=series.__contains__):
        yield (
            Runs.by(key, next((each for each in series if each is not key and _numbers_runs(each)), None)),
            True,
        )
    if request.id_column == "auto" and clocks:
        others = (c for c in _looked_at(table, text=True) if c not in (*keys, *clocks) and _numbers_runs(c))
        yield from ((Runs.by(key), False) for key in others if _is_dense(key))
    for clock in (
        clock for clock in clocks if not clock.levels
    ):  # with no id, a run starts as time goes back
        key = Column(free_name(ID, table.roles), np.cumsum(np.diff(clock.values, prepend=np.inf) < 0) + 0.0)
        if (runs := Runs.by(key)).length >= _LONG:
            yield runs, False


def _looked_at(table: Dataset, text: bool = False) -> list[Column]:
    ends = dict.fromkeys((*table.columns[:_LOOKED_AT], *table.columns[-_LOOKED_AT:]))
    return [column for column in ends if text or not column.levels]


def _numbers_runs(column: Column) -> bool:
    return not (column.values % 1 > 0).any()


def _is_dense(key: Column) -> bool:
    """Whether its values are labels, or numbers with few gaps: the levels of an input seldom are."""
    values = np.unique(key.values[np.isfinite(key.values)])
    return len(values) >= _LONG and bool(np.ptp(values) < 2 * len(values))


def _times(clock: Column, request: Request) -> Column | None:
    """The column as numbers. Dates that were left as text become days since the first."""
    if not clock.levels:
        return clock
    codes = np.nan_to_num(clock.values, nan=-1).astype(int)
    seen = [code for code in dict.fromkeys(codes.tolist()) if code >= 0]
    if (days := elapsed_days([clock.levels[code] for code in seen], request, ordered=False)) is None:
        return None
    by_code = np.full(len(clock.levels) + 1, np.nan)
    by_code[seen] = days
    return Column(clock.name, by_code[codes], unit="d")


def _repeats(table: Dataset, runs: Runs, clock: Column) -> Ints:
    """The rows that have the run and the time of another row, but other values."""
    order = np.lexsort((clock.values, runs.of))
    pairs = np.flatnonzero((np.diff(runs.of[order]) == 0) & (np.diff(clock.values[order]) == 0))
    differ = np.zeros(len(pairs), bool)
    for column in table.columns if len(pairs) else ():
        one, other = column.values[order[pairs]], column.values[order[pairs + 1]]
        differ |= (one != other) & ~(np.isnan(one) & np.isnan(other))
    return order[pairs[differ]]


def _orders(table: Dataset, runs: Runs, clock: Column) -> bool:
    """Whether the clock puts the rows of each run in order, unlike a sampled time in stacked replicates."""
    steps = runs.steps(clock.values)
    if not steps.any() or len(_repeats(table, runs, clock)):
        return False
    times = len(np.unique(clock.values))
    shared = runs.length >= _SHARED * times or (runs.length >= _LONG and len(runs.of) >= _LONG * times)
    return shared or bool((steps >= 0).all())


def _rises(runs: Runs, column: Column) -> bool:
    """Whether it rises in every run, through values that the runs share."""
    steps = runs.steps(column.values)
    return len(steps) > 0 and bool((steps > 0).all()) and 2 * len(np.unique(column.values)) <= len(runs.of)


def _evolves(table: Dataset, runs: Runs, clock: Column, by_time: bool = True) -> bool:
    """Whether another column changes smoothly within the runs (von Neumann 1941, Ann. Math. Stat. 12:367)."""
    order = np.lexsort((clock.values, runs.of)) if by_time else runs.order
    for column in _looked_at(table):
        known = np.isfinite(column.values)
        if column.name == clock.name or table.roles[column.name] == "id" or not known.any():
            continue
        values = np.where(known, column.values, 0) / (np.abs(column.values[known]).max() or 1)
        means = np.bincount(runs.of, values) / np.bincount(runs.of, known).clip(1)
        variance = np.mean((values - means[runs.of])[known] ** 2)
        steps = runs.steps(np.where(known, values, np.nan), order)
        if steps.any() and np.mean(steps**2) < 2 * _SMOOTH * variance:
            return True
    return False


def _refuse_repeated_times(table: Dataset, runs: Runs, clock: Column, request: Request) -> None:
    if not len(rows := _repeats(table, runs, clock)):
        return
    steps = runs.steps(clock.values)
    if (
        request.content == "history"
        or (steps.any() and (steps >= 0).all())
        or _evolves(table, runs, clock, False)
    ):
        written = table.column(clock.name)
        value = written.values[rows[0]]
        time = written.levels[int(value)] if written.levels else f"{value:.10g}"
        raise Refusal(
            "repeated-times",
            f"{request.title} seems to hold time histories, but realization {runs.name(runs.of[rows[0]])} "
            f"has several rows whose “{clock.name}” is {time}, so their times cannot be told apart.",
            "Export one row for each realization and time, with times in full. If each row is a realization, "
            "set the content to table (--content table).",
        )


def _asking(request: Request, clock: Column) -> Refusal:
    text = (
        f"The rows of {request.title} seem to follow each run along “{clock.name}”. Does it hold a history "
        "for each run, or is it a table in which each row is a realization?"
    )
    return Question("content", text, ("history", "table")).refusal()
