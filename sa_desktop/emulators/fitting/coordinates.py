"""The coordinates in which emulators see the inputs.

A skewed input is transformed towards symmetry, by the logarithm or the inverse hyperbolic sine (Burbidge,
Magee and Robb, 1988). They choose by likelihood; here the least skewed of a few forms is taken. A rising map
of an input changes no variance-based index, so the choice only makes the fit easier.
"""

from collections.abc import Sequence

import numpy as np

from sa_desktop.core.arrays import Floats, Ints, standard_deviation
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record
from sa_desktop.emulators.models.lines import Lines

_JUDGED_ROWS = 2000  # enough to tell which transform suits a column
_SKEWED = 0.3  # two standard errors of the skewness of 250 normal values: any less is left straight
_VERY_SKEWED = 1.2  # if this much is left, asinh is tried too: less can be chance in a few dozen values
_KNEE = 0.05  # the quantile of the sizes at which asinh turns from a line into a logarithm
_LONG_TAILED = 4  # the kurtosis, one more than a normal's, from which symmetric tails count as skewness


@record("input-transform")
class InputTransform:
    """A rising map to zero mean and unit spread: linear, or logarithmic where that is more symmetric.

    With a `knee` it is asinh, which is a logarithm that also takes zeros, signs and outliers.
    """

    origin: float = 0.0
    knee: float = 0.0
    log: bool = False
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, values: Floats) -> "InputTransform":
        ordered = np.sort(values)
        distinct = ordered[np.concatenate([[True], ordered[1:] > ordered[:-1]])]
        judged = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), _JUDGED_ROWS)).astype(int)]
        forms = [cls()]
        if len(judged) > 2 and _skewness(judged) > _SKEWED:
            forms += [cls(log=True)] if judged[0] > 0 else []
            if min(_skewness(form(judged)) for form in forms) > _VERY_SKEWED:
                origin = 0.0 if judged[0] >= 0 or judged[-1] <= 0 else float(np.median(judged))
                sizes = np.abs(judged - origin)
                forms.append(cls(origin, np.quantile(sizes[sizes > 0], _KNEE)))
        best = min(forms, key=lambda form: _skewness(form(judged)))
        straight = best(ordered)
        return cls(best.origin, best.knee, best.log, straight.mean(), standard_deviation(straight) or 1.0)

    def __call__(self, values: Floats) -> Floats:
        if self.log:
            values = np.log(np.maximum(values, np.finfo(float).tiny))
        elif self.knee:
            values = np.arcsinh((values - self.origin) / self.knee)
        return (values - self.centre) / self.spread


def _skewness(values: Floats) -> float:
    """The skewness, or what stands for it where both tails are long."""
    unit = (values - values.mean()) / (np.ptp(values) or 1.0)
    squares = unit * unit
    variance = squares.mean() or 1.0
    kurtosis = (squares @ squares) / len(unit) / variance**2
    return max(abs(squares @ unit) / len(unit) / variance**1.5, np.sqrt(max(kurtosis - _LONG_TAILED, 0) / 2))


@record("coordinates")
class Coordinates:
    """A number has one coordinate, and a category of three or more levels has one for each level."""

    maps: tuple[InputTransform, ...]
    levels: tuple[Floats | None, ...]
    owner: Ints  # the input of each coordinate

    @classmethod
    def of(cls, x: Floats, categorical: Sequence[bool], progress: Progress) -> "Coordinates":
        maps, levels = [], []
        for j in progress.each(range(x.shape[1]), "Preparing the inputs"):
            found = np.unique(x[:, j]) if categorical[j] else np.empty(0)
            levels.append(found if len(found) > 2 else None)
            maps.append(InputTransform() if len(found) > 2 else InputTransform.of(x[:, j]))
        widths = [1 if found is None else len(found) for found in levels]
        return cls(tuple(maps), tuple(levels), np.repeat(np.arange(len(maps)), widths))

    def lines(self, z: Floats) -> Lines:
        """The way back from these coordinates to the inputs' own units."""
        forms = [(each.log, bool(each.knee), each.centre, each.spread) for each in self.maps]
        return Lines.of(z, *(np.array(part)[self.owner] for part in zip(*forms, strict=True)))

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
