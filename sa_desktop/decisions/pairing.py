"""Which runs of two scenarios were made with the same input values."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Notice
from sa_desktop.tables.dataset.sampling import FEWEST_ROWS
from sa_desktop.tables.wording import counted, listed, quoted

ROUNDING = 1e-3  # two exports of one value agree to four digits
UNPAIRED = "The runs are compared unpaired, as two independent samples."


@dataclass(frozen=True)
class Design:
    """Every run of a scenario, used or not, with the inputs that vary."""

    name: str
    inputs: tuple[Column, ...]
    ids: Sequence[str]
    weight: Column | None = None


@dataclass(frozen=True, eq=False)
class Pairing:
    """Row `base[k]` of one scenario goes with row `other[k]` of the other. It is false if none do."""

    base: Ints
    other: Ints
    notices: tuple[Notice, ...] = ()

    def __bool__(self) -> bool:
        return bool(len(self.base))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(np.array([self.base, self.other], np.int64).tobytes()).hexdigest()

    def among(self, base: Ints, other: Ints) -> Pairing:
        """The pairs of which both runs are among these rows."""
        kept = np.isin(self.base, base) & np.isin(self.other, other)
        return replace(self, base=self.base[kept], other=self.other[kept])


def pairing(base: Design, other: Design) -> Pairing:
    """By id if the inputs then agree, and otherwise by the inputs' values."""
    theirs = {column.name: column for column in other.inputs}
    shared = {c.name: (c.values, _coded_as(c, theirs[c.name])) for c in base.inputs if c.name in theirs}
    both = f"{base.name} and {other.name}"
    if not shared:
        return unpaired("inputs-differ", f"{both} have no input in common.")
    enough = max(min(len(base.ids), len(other.ids)) / 2, FEWEST_ROWS)
    one, two = named = _matched(_numbered(base.ids), _numbered(other.ids))
    differing = {name: off for name, (x, y) in shared.items() if (off := ~_agree(x[one], y[two])).any()}
    notices = []
    if differing or len(one) < enough:
        one, two = _matched(*(_keys(values) for values in zip(*shared.values(), strict=True)))
        mismatch = _mismatch(base, other, named[0], differing, enough)
        if len(one) < enough:
            return unpaired("inputs-differ" if len(named[0]) >= enough else "ids-differ", mismatch)
        notices.append(Notice("paired-by-inputs", f"{mismatch} Runs are paired by their inputs' values."))
    if not _weighted_alike(base.weight, other.weight, one, two):
        return unpaired("weights-differ", f"The runs of {both} have different weights.")
    for design, rows, partner in ((base, one, other), (other, two, base)):
        if len(alone := np.setdiff1d(np.arange(len(design.ids)), rows)):
            text = (
                f"{partner.name} has no partner for {counted(len(alone), 'run')} of {design.name}: "
                f"{listed([design.ids[row] for row in alone[:5]], 5, len(alone))}."
            )
            notices.append(Notice("unmatched-runs", text, level="warning"))
        if own := [column.name for column in design.inputs if column.name not in shared]:
            notices.append(Notice("own-inputs", f"Sampled in {design.name} alone: {quoted(own, 5)}."))
    return Pairing(one, two, tuple(notices))


def unpaired(code: str, reason: str) -> Pairing:
    remedy = "To pair them, run both scenarios on the same samples."
    none = np.empty(0, int)
    return Pairing(none, none, (Notice(code, f"{reason} {UNPAIRED}", remedy, "warning"),))


def _mismatch(base: Design, other: Design, rows: Ints, differing: dict[str, Flags], enough: float) -> str:
    if len(rows) < enough:
        known = set(other.ids)
        lacking = [each for each in base.ids if each not in known]
        examples = f": {other.name} lacks {listed(lacking[:3], 3, len(lacking))}" * bool(lacking)
        return f"The ids of {base.name} and {other.name} do not match{examples}."
    off = np.logical_or.reduce(list(differing.values()))
    return (
        f"{base.name} and {other.name} have different values of {quoted(differing, 3)} in {off.sum():,} of "
        f"the {len(rows):,} runs with the same id, first in run {base.ids[rows[off.argmax()]]}."
    )


def _coded_as(like: Column, column: Column) -> Floats:
    """The values, with a category's levels numbered as in the other column."""
    if not column.levels or column.levels == like.levels:
        return column.values
    codes = [like.levels.index(level) if level in like.levels else -1 for level in column.levels]
    return np.array([*codes, np.nan])[np.nan_to_num(column.values, nan=-1).astype(int)]


def _agree(x: Floats, y: Floats) -> Flags:
    """A missing value disagrees with nothing. Rounding must be slight beside the input's own range."""
    known = np.isfinite(x) & np.isfinite(y)
    if not known.any():
        return ~known
    slack = np.minimum(ROUNDING * np.abs(x), 10 * ROUNDING * np.ptp(x[known]))
    return ~known | (np.abs(np.where(known, x, 0) - np.where(known, y, 0)) <= slack)


def _weighted_alike(base: Column | None, other: Column | None, one: Ints, two: Ints) -> bool:
    x, y = (np.ones(len(rows)) if c is None else c.values[rows] for c, rows in ((base, one), (other, two)))
    known = np.isfinite(x + y)
    return bool(np.allclose(x[known] * y[known].sum(), y[known] * x[known].sum(), 2 * ROUNDING, 0))


def _numbered(ids: Iterable[str]) -> list[Hashable]:
    """Ids start again in each replicate, so each goes with the count of its uses so far."""
    seen: Counter[str] = Counter()
    keys: list[Hashable] = []
    for each in ids:
        seen[each] += 1
        keys.append((each, seen[each]))
    return keys


def _keys(columns: Sequence[Floats]) -> list[Hashable]:
    return [row.tobytes() for row in np.column_stack(columns) + 0.0]  # adding zero turns -0 into 0


def _matched(base: Sequence[Hashable], other: Sequence[Hashable]) -> tuple[Ints, Ints]:
    """The positions of the keys that occur just once in each."""
    ours, theirs = Counter(base), Counter(other)
    place = {key: row for row, key in enumerate(other)}
    pairs = [(row, place[key]) for row, key in enumerate(base) if ours[key] == theirs[key] == 1]
    one, two = np.array(pairs, int).reshape(-1, 2).T
    return one, two
