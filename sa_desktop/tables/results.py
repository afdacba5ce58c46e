"""Finding results that were left among the inputs.

Inputs are drawn independently, or in correlated sets. A result gives itself away by being nearly a
function of two or more columns that are independent of each other, which no member of such a set is.
"""

import math

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.tables.dataset import Dataset
from sa_desktop.tables.dependence import centred_ranks, thinned
from sa_desktop.tables.sampling import varies
from sa_desktop.tables.wording import quoted

NEARLY = 0.8  # the share of a column's variance in rank that makes it a function of others
PLAUSIBLY = 0.35  # enough for a column that stands beside a result, or that all but equals one
_MOST_ROWS = 600
_MOST_TERMS = 30
_MOST_FITS = 150


def results_among(dataset: Dataset) -> dict[str, str]:
    """The inputs that seem to be results, each with its main drivers, in words."""
    names, ranks = _ranks(dataset)
    count, rows = ranks.shape
    if rows < 20 or count < 3:
        return {}
    level = _standard(ranks)
    spread = _standard(level**2 - (level**3).sum(axis=1, keepdims=True) * level)
    correlation, bend = level @ level.T, np.square(level @ spread.T)  # bend[i, j]: i follows the square of j
    chance = 2 * math.log(20 * count) / rows
    follows = np.square(correlation) + bend
    np.fill_diagonal(follows, 0)
    follows[follows < chance] = 0
    known = np.array([dataset.roles[name] == "response" for name in names])
    free = _independent(follows, known, 1.3 * chance)
    basis = _Basis(level[free], spread[free])
    candidates = np.flatnonzero(~free & ~known)
    candidates = candidates[np.argsort(-(follows[candidates][:, free] > 0).sum(axis=1), kind="stable")]
    fits = {int(j): basis.fit(level[j]) for j in candidates[:_MOST_FITS]}
    drivers = {j: np.flatnonzero(free)[its] for j, (_, its) in fits.items()}
    shares = {
        j: share for j, (share, _) in fits.items() if _unrelated(correlation, j, drivers[j], share, chance)
    }
    results = known.copy()
    results[[j for j, share in shares.items() if share >= NEARLY]] = True
    plausible = np.zeros(count, bool)
    plausible[[j for j, share in shares.items() if share >= PLAUSIBLY]] = True
    while True:
        beside = np.convolve(results, [1, 0, 1], "same") > 0
        twin = (np.abs(correlation[:, results]) > 0.95).any(axis=1)
        more = ~results & ((plausible & (beside | twin)) | (~free & beside & twin & _among(results | ~free)))
        if not more.any():
            break
        results |= more
    return {
        names[j]: quoted([names[k] for k in drivers.get(int(j), ())], 3) or "other columns"
        for j in np.flatnonzero(results & ~known)
    }


def _among(flags: Flags) -> Flags:
    """Those whose neighbours on both sides are flagged, or absent."""
    return np.convolve(~flags, [1, 0, 1], "same") == 0


def _ranks(dataset: Dataset) -> tuple[list[str], Floats]:
    """Of the inputs and responses that vary, in the file's order. A failed run gets the middle rank."""
    rows = dataset.rows[thinned(len(dataset.rows), _MOST_ROWS)]
    derived = {each.name for each in dataset.derived}
    names, columns = [], []
    for column in dataset.columns:
        if dataset.roles[column.name] in ("input", "response") and column.name not in derived:
            values, lacking = column.values[rows], dataset.failed(column.name)[rows]
            if lacking.mean() < 0.5 and varies(column, rows[~lacking]):
                names.append(column.name)
                columns.append((values, lacking))
    if not names or not len(rows):
        return [], np.empty((0, 0))
    x, lacking = (np.array(part) for part in zip(*columns, strict=True))
    if (whole := ~lacking.any(axis=0)).mean() > 0.6:
        x, lacking = x[:, whole], lacking[:, whole]
    for j in np.flatnonzero(lacking.any(axis=1)):
        x[j, lacking[j]] = np.median(x[j, ~lacking[j]])
    return names, centred_ranks(x.T, np.full(x.shape[1], 1 / x.shape[1]))


def _standard(rows: Floats) -> Floats:
    """Each row centred and of unit length, or zero."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=-1, keepdims=True)
    return centred * np.where(lengths > 1e-6, 1 / np.maximum(lengths, 1e-6), 0).astype(rows.dtype)


def _independent(follows: Floats, known: Flags, linked_from: float) -> Flags:
    """As many columns as can be found that do not depend on each other: the presumed inputs."""
    strength = np.maximum(follows, follows.T)
    linked = strength > linked_from
    free = ~linked.any(axis=1) & ~known
    others = np.flatnonzero(~free & ~known)
    # A column that follows the square of another is its result, not its cause.
    burden = follows.sum(axis=1) + linked.sum(axis=1)
    for j in others[np.argsort(burden[others], kind="stable")]:
        free[j] = not (linked[j] & free).any()
    for _ in range(4):  # a result may have taken the place of its main input, which is tied to fewer others
        before = free.copy()
        for j in others[~free[others]]:
            rivals = np.flatnonzero(linked[j] & free)
            if (
                len(rivals) == 1
                and follows[j, free].sum() < follows[rivals[0], free].sum() + follows[rivals[0], j]
            ):
                free[rivals[0]], free[j] = False, True
            elif not len(rivals):
                free[j] = True
        if (before == free).all():
            break
    return free


def _unrelated(correlation: Floats, column: int, drivers: Ints, share: float, chance: float) -> bool:
    """Whether the drivers beyond the first explain much of what it leaves, as they do not for a mere partner."""
    if len(drivers) < 2:
        return False
    first = float(np.square(correlation[column, drivers]).max())
    return share - first > max(0.25 * (1 - first), 0.003)


class _Basis:
    """Greedy regression on powers of the presumed inputs and on products of those that enter."""

    def __init__(self, level: Floats, spread: Floats) -> None:
        self.level, self.count = level, len(level)
        self.terms = np.concatenate([level, spread])

    def fit(self, target: Floats) -> tuple[float, list[int]]:
        """The adjusted share of the target that is explained, and the inputs that do so, in order of entry."""
        rows, residual = len(target), target.copy()
        chosen = np.empty((0, rows), np.float32)
        drivers: list[int] = []
        extra = np.empty((0, rows), np.float32)
        cost = 2 * math.log(10 * (len(self.terms) + 1)) / rows
        while self.count and len(chosen) < min(_MOST_TERMS, rows // 5) and residual @ residual > 0.002:
            scores = np.abs(np.concatenate([self.terms @ residual, extra @ residual]))
            best = int(np.argmax(scores))
            term = self.terms[best] if best < len(self.terms) else extra[best - len(self.terms)]
            term = _standard(term - (chosen @ term) @ chosen)
            if (gain := term @ residual) ** 2 < (1 - math.exp(-cost)) * (residual @ residual):
                break
            residual -= gain * term
            chosen = np.vstack([chosen, term])
            if best < len(self.terms) and (driver := best % self.count) not in drivers:
                extra = np.vstack([extra, self._further_terms(driver, drivers[:6], chosen[:3])])
                drivers.append(driver)
        return 1 - float(residual @ residual) * rows / (rows - 2 * len(chosen)), drivers

    def _further_terms(self, new: int, drivers: list[int], leading: Floats) -> Floats:
        level, spread = self.level[new], self.terms[self.count + new]
        partners = np.concatenate([self.level[drivers], leading])
        return _standard(np.vstack([level * spread, spread * spread, level * partners, spread * partners]))
