"""The coordinates in which emulators see the inputs."""

from collections.abc import Sequence

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record

_JUDGED_ROWS = 2000  # enough to tell which transform suits a column


@record("input-transform")
class Straightener:
    """A rising map to zero mean and unit spread: linear, or logarithmic where that is more symmetric.

    With a `knee` it is asinh, which is a logarithm that also takes zeros, signs and outliers.
    """

    origin: float = 0.0
    knee: float = 0.0
    log: bool = False
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, values: Floats) -> "Straightener":
        ordered = np.sort(values)
        distinct = ordered[np.concatenate([[True], ordered[1:] > ordered[:-1]])]
        judged = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), _JUDGED_ROWS)).astype(int)]
        best = cls()
        if len(judged) > 2 and (lopsided := _lopsidedness(judged)) > 0.3:
            if judged[0] > 0 and (logged := _lopsidedness(np.log(judged))) < lopsided:
                best, lopsided = cls(log=True), logged
            if lopsided > 1.2:
                origin = 0.0 if judged[0] >= 0 or judged[-1] <= 0 else float(np.median(judged))
                sizes = np.abs(judged - origin)
                for knee in np.quantile(sizes[sizes > 0], [0.5, 0.05]):
                    if (bent := _lopsidedness(np.arcsinh((judged - origin) / knee))) < 0.8 * lopsided:
                        best, lopsided = cls(origin, knee), bent
        straight = best(ordered)
        reach = np.abs(straight).max() or 1.0  # squares of values near 1e-200 would vanish
        spread = reach * (straight / reach).std() or 1.0
        return cls(best.origin, best.knee, best.log, straight.mean(), spread)

    def __call__(self, values: Floats) -> Floats:
        if self.log:
            values = np.log(np.maximum(values, np.finfo(float).tiny))
        elif self.knee:
            values = np.arcsinh((values - self.origin) / self.knee)
        return (values - self.centre) / self.spread


def _lopsidedness(values: Floats) -> float:
    """The skewness, or what stands for it where both tails are long."""
    unit = (values - values.mean()) / (np.ptp(values) or 1.0)
    squares = unit * unit
    variance = squares.mean() or 1.0
    kurtosis = (squares @ squares) / len(unit) / variance**2
    return max(abs(squares @ unit) / len(unit) / variance**1.5, np.sqrt(max(kurtosis - 4, 0) / 2))


@record("coordinates")
class Space:
    """A number has one coordinate, and a category of three or more levels has one for each level."""

    maps: tuple[Straightener, ...]
    levels: tuple[Floats | None, ...]
    owner: Ints  # the input of each coordinate

    @classmethod
    def of(cls, x: Floats, categorical: Sequence[bool], progress: Progress) -> "Space":
        maps, levels = [], []
        for j in progress.each(range(x.shape[1]), "Preparing the inputs"):
            found = np.unique(x[:, j]) if categorical[j] else np.empty(0)
            levels.append(found if len(found) > 2 else None)
            maps.append(Straightener() if len(found) > 2 else Straightener.of(x[:, j]))
        widths = [1 if found is None else len(found) for found in levels]
        return cls(tuple(maps), tuple(levels), np.repeat(np.arange(len(maps)), widths))

    def coordinates(self, inputs: Sequence[int] | Ints) -> Ints:
        """Of inputs given in rising order."""
        return np.flatnonzero(np.isin(self.owner, inputs))

    def encode(self, x: Floats, inputs: Sequence[int] | Ints) -> Floats:
        """The coordinates of these inputs, from a column of `x` for each."""
        parts = [
            self.maps[j](values)[None] if (levels := self.levels[j]) is None else levels[:, None] == values
            for j, values in zip(inputs, x.T, strict=True)
        ]
        return np.concatenate([np.empty((0, len(x))), *parts], dtype=float).T

    def place(self, x: Floats, inputs: Sequence[int] | Ints) -> Floats:
        """Full-width coordinates, which are zero but for these inputs."""
        z = np.zeros((len(x), len(self.owner)), order="F")
        z[:, self.coordinates(inputs)] = self.encode(x, inputs)
        return z
