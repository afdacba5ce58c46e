"""One set of times for runs that each have their own."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column, History
from sa_desktop.tables.dataset.failures import blanked
from sa_desktop.tables.wording import counted

EXACT_CELLS = 5_000_000  # up to this size in all, histories have every time of every run
GROWTH = 2  # beyond it, each has at most so many cells for each row of the file


class TimeGrid:
    """All the times of all the runs, or where those are too many, evenly spaced quantiles of them.

    A run lies on straight lines between its own times, and has no value outside them. On quantiles, the
    time nearest to a run's peak takes the peak's value, so peaks are exact either way.
    """

    def __init__(self, run: Ints, time: Floats, used: Flags, results: int) -> None:
        self._runs = int(run.max()) + 1
        rows = np.flatnonzero(used)
        rows = rows[np.lexsort((time[rows], run[rows]))]
        self._rows = rows[np.r_[True, (np.diff(run[rows]) != 0) | (np.diff(time[rows]) != 0)]]
        self._run, self._time = run[self._rows], time[self._rows]
        self._bounds = np.searchsorted(self._run, np.arange(self._runs + 1))
        self.times = np.unique(self._time)
        most = max(EXACT_CELLS // results, GROWTH * len(self._rows)) // self._runs
        self._thinned = len(self.times) > most
        if self._thinned:
            self.times = self.times[np.linspace(0, len(self.times) - 1, most).round().astype(int)]
        counts = np.diff(self._bounds)
        present = np.flatnonzero(counts)
        starts, ends = self._time[self._bounds[present]], self._time[self._bounds[present + 1] - 1]
        self.short_runs = present[(starts > self.times[0]) | (ends < self.times[-1])]
        spanned = np.searchsorted(self.times, ends, "right") - np.searchsorted(self.times, starts)
        self._interpolated = self._thinned or bool((spanned != counts[present]).any())

    @property
    def description(self) -> str:
        """Follows the number of realizations in a sentence."""
        times = counted(len(self.times), "time")
        if not self._interpolated:
            return f" of {'up to ' * bool(len(self.short_runs))}{times}"
        exact = ", with each run's peak kept at the nearest" * self._thinned
        return f" with times of their own, interpolated linearly to {times}{exact}"

    def histories(self, columns: Sequence[Column], time_unit: str) -> tuple[History, ...]:
        ragged = bool(len(self.short_runs))
        return tuple(
            History(
                c.name, self.times, self._values(c.values[self._rows]), c.unit, time_unit, c.label, ragged
            )
            for c in columns
        )

    def _values(self, known: Floats) -> Floats:
        values = np.full((self._runs, len(self.times)), np.nan)
        if self._interpolated:
            known = blanked(known, {})  # a failure code must not be averaged with results
            for run, (start, end) in enumerate(pairwise(self._bounds.tolist())):
                if end > start:
                    values[run] = self._resampled(self._time[start:end], known[start:end])
        else:
            values[self._run, np.searchsorted(self.times, self._time)] = known
        if self._interpolated or len(self.short_runs):  # a missing value must not pass for the run's end
            values[self._run[np.isnan(known)]] = np.nan
        return values

    def _resampled(self, times: Floats, known: Floats) -> Floats:
        values = np.interp(self.times, times, known, left=np.nan, right=np.nan)
        if self._thinned:
            peak = np.argmax(known)
            values[np.argmin(np.abs(self.times - times[peak]))] = known[peak]
        return values
