"""Where a panel has each realization, drawn or not, so that they can be selected and highlighted.

`rows` are positions in the data set, which all its figures share.
"""

from dataclasses import dataclass

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints

Span = tuple[float, float]


@dataclass(frozen=True)
class Scattered:
    """A point each. Without `y`, as under a density, only the place along x counts."""

    rows: Ints
    x: Floats
    y: Floats | None = None

    def within(self, across: Span, up: Span) -> Flags:
        inside = _between(self.x, across)
        return inside if self.y is None else inside & _between(self.y, up)


@dataclass(frozen=True)
class Binned:
    """Each adds its share to one bar of a histogram. A bar is selected whole."""

    rows: Ints
    bars: Ints
    shares: Floats
    sides: tuple[Floats, Floats]  # of each bar

    def within(self, across: Span, up: Span) -> Flags:
        return ((self.sides[1] >= across[0]) & (self.sides[0] <= across[1]))[self.bars]


@dataclass(frozen=True)
class Traced:
    """A line each: a row of `values` against the rising `x`."""

    rows: Ints
    x: Floats
    values: Floats

    def within(self, across: Span, up: Span) -> Flags:
        """The lines that pass through the region, judged at each x in it, or else at the nearest x."""
        start, end = np.searchsorted(self.x, across[0]), np.searchsorted(self.x, across[1], "right")
        if start == end:
            start = np.abs(self.x - np.mean(across)).argmin()
            end = start + 1
        part = self.values[:, start:end]
        return np.asarray((part >= up[0]).any(axis=1) & (part <= up[1]).any(axis=1))


Realizations = Scattered | Binned | Traced


def _between(values: Floats, span: Span) -> Flags:
    return (values >= span[0]) & (values <= span[1])
