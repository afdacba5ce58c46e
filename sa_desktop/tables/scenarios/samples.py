"""Whether two tables come from the same sample, and where scenarios fail to match."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sa_desktop.core.arrays import Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables.combine.pairs import Pairs, agree, by_id, by_position
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dataset.histories import same_times
from sa_desktop.tables.vocabulary import BOOKKEEPING_NAME
from sa_desktop.tables.wording import counted, listed, quoted

MISMATCH = "scenario-mismatch"
_ROWS_COMPARED = 500  # enough to tell two samples apart
_FEWEST_POINTS = 8  # fewer could agree by chance
_DAMAGED = 0.1  # the share of the runs that may disagree, as where failure codes fill a row
_KEYS_TRIED = 3  # columns at each end of a table
_CHANCE = 1e-4  # of doubting true replicates


def same_sample(one: Dataset, other: Dataset) -> bool:
    """Roles are not known yet. The columns that agree must tell most runs apart, or be half of all."""
    names = [
        c.name
        for c in one.columns
        if one.roles[c.name] == other.roles.get(c.name) == "input" and not BOOKKEEPING_NAME.fullmatch(c.name)
    ]
    for (rows, other_rows), key in _pairings(one, other, names):
        some = slice(None, None, len(rows) // _ROWS_COMPARED + 1)
        pairs = rows[some], other_rows[some]
        varying = [one.column(n) for n in names if n != key and _distinct(one.column(n), pairs[0]) > 1]
        equal = [column for column in varying if agree(column, other.column(column.name), pairs, _DAMAGED)]
        if equal and not key and 2 * len(equal) >= len(varying):
            return True
        if drawn := [column.values[pairs[0]] for column in equal if not _counts(column)]:
            points = np.unique(np.nan_to_num(drawn), axis=1).shape[1]
            if points >= max(_FEWEST_POINTS, len(pairs[0]) / 2):
                return True
    return False


def _pairings(one: Dataset, other: Dataset, names: Sequence[str]) -> Iterator[tuple[Pairs, str]]:
    """By id, by position, and for tables that were sorted or thinned, by the values of a column."""
    yield by_id(one, other), ""
    yield by_position(one, other), ""
    for name in dict.fromkeys([*names[:_KEYS_TRIED], *names[-_KEYS_TRIED:]]):
        _, rows, its = np.intersect1d(one.column(name).values, other.column(name).values, return_indices=True)
        if 2 * len(rows) > min(one.row_count, other.row_count):
            yield (rows, its), name


def _counts(column: Column) -> bool:
    return not column.levels and bool((np.diff(column.values) == 1).all())


def mismatches(first: Dataset, other: Dataset) -> list[Notice]:
    """What a reader of their comparison should know."""
    found = (*_columns(first, other), *_times(first, other), *_realizations(first, other))
    return [Notice(MISMATCH, text, remedy, "warning") for text, remedy in found]


def unlike_replicates(dataset: Dataset) -> list[Notice]:
    """Replicates differ by chance alone (Kruskal and Wallis, 1952). Weights and loops would void the test."""
    from scipy.special import chdtrc

    if (replicate := dataset.replicate) is None or dataset.weight:
        return []
    for name in dataset.responses:
        rows = np.intersect1d(dataset.usable(name), dataset.usable(replicate.name))
        _, which, ties = np.unique(dataset.column(name).values[rows], return_inverse=True, return_counts=True)
        _, group, sizes = np.unique(replicate.values[rows], return_inverse=True, return_counts=True)
        if len(ties) < 2 or len(sizes) < 2:
            continue
        ranks = (np.cumsum(ties) - ties / 2)[which] - len(rows) / 2
        statistic = (np.bincount(group, ranks) ** 2 / sizes).sum() / ranks.var(ddof=1)
        if chdtrc(len(sizes) - 1, statistic) * len(dataset.responses) < _CHANCE and not dataset.clusters:
            text = f"“{name}” differs between {quoted(replicate.levels, 4)} by more than replicates would."
            remedy = "If they are designs, make them scenarios (in the wizard, or with --apart)."
            return [Notice("unlike-replicates", text, remedy, "warning")]
    return []


def _columns(first: Dataset, other: Dataset) -> Iterator[tuple[str, str]]:
    for one, lacking in ((first, other), (other, first)):
        for noun, names in (("input", one.inputs), ("result", one.responses)):
            if absent := [name for name in names if name not in lacking.roles]:
                what = f"{counted(len(absent), noun)} that {lacking.name} lacks"
                yield f"{one.name} has {what}: {quoted(absent, 6)}.", "Only what both have is compared."
    for name in _common([*first.responses, *first.inputs], other):
        if (unit := first.column(name).unit) and (its := other.column(name).unit) not in ("", unit):
            text = f"“{name}” is in {unit} in {first.name}, but in {its} in {other.name}."
            yield text, "Export both in one unit before you compare them."


def _times(first: Dataset, other: Dataset) -> Iterator[tuple[str, str]]:
    pairs = [(each, its) for each in first.histories if (its := other.history(each.name))]
    if unlike := [pair for pair in pairs if not same_times(*pair)]:
        spans = [
            f"{len(history.times):,} from {history.times[0]:g} to {history.times[-1]:g} {history.time_unit}"
            for history in unlike[0]
        ]
        names = quoted((each.name for each, _ in unlike), 4)
        text = f"The times of {names} differ: {first.name} has {spans[0].strip()}, "
        yield f"{text}and {other.name} has {spans[1].strip()}.", "A peak depends on the times that are saved."


def _realizations(first: Dataset, other: Dataset) -> Iterator[tuple[str, str]]:
    both, pairs = f"{first.name} and {other.name}", by_id(first, other)
    if not len(pairs[0]):
        text = f"{both} share no realization id: they start with {quoted([first.id(0), other.id(0)])}."
        yield text, "Their realizations are not paired by id."
        return
    for one, rows, lacking in ((first, pairs[0], other), (other, pairs[1], first)):
        if len(alone := np.setdiff1d(np.arange(one.row_count), rows)):
            ids = listed([one.id(row) for row in alone[:8]], 8, len(alone))
            yield f"{lacking.name} lacks {counted(len(alone), 'realization')} of {one.name}: {ids}.", ""

    def differs(name: str) -> bool:
        sound = ~(first.failed(name)[pairs[0]] | other.failed(name)[pairs[1]])
        return not agree(first.column(name), other.column(name), (pairs[0][sound], pairs[1][sound]))

    inputs = [n for n in _common(first.inputs, other) if _distinct(first.column(n), pairs[0][:100]) > 1]
    if unequal := [name for name in inputs if differs(name)]:
        if len(unequal) == len(inputs):
            text = f"{both} have different samples, or another order: they differ in {quoted(unequal, 3)}."
            yield text, "They are compared unpaired."
        else:
            text = f"In the same realizations, {both} have different values of {quoted(unequal, 6)}."
            yield text, "Check that each of these is an input that you meant to change, and not a result."


def _common(names: Iterable[str], other: Dataset) -> Sequence[str]:
    return [name for name in names if name in other.roles]


def _distinct(column: Column, rows: Ints) -> int:
    values = column.values[rows]
    return len(np.unique(values[np.isfinite(values)]))
