"""A smooth curve for each coordinate, which the network learns: input warping (Snoek et al., 2014).

Their warps are beta distribution functions, which only rise. These are Chebyshev series, which may turn, with
a logarithm for the steep end of an input that divides (Box and Tidwell, 1962). They are linear in their
parameters. The kth shape is scaled by 1/k, so one weight decay favours the smoother ones.
"""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record

BENDS = 7  # shapes for each coordinate: enough for a peak or an S, and each is a parameter to fit
_SQUASH = 4  # standard deviations: tanh draws in values beyond this, so outliers do not use up the range
_POLE = 0.01  # how far the logarithm's pole lies under the lowest value, in half ranges
_JITTER = 1e-4  # keeps the shapes finite for a coordinate with fewer distinct values than shapes


@record("input-warp")
class Warp:
    """Adds to each coordinate a series of bounded shapes that are orthogonal to it."""

    columns: Ints
    low: Floats
    high: Floats
    mixing: Floats  # coordinates by shapes by raw shapes
    amounts: Floats  # coordinates by shapes

    @classmethod
    def straight(cls, columns: Ints, values: Floats) -> "Warp":
        low, high = values.min(axis=1), values.max(axis=1)
        raw = _raw_shapes(values, low, high)
        gram = raw @ raw.transpose(0, 2, 1) / values.shape[1] + _JITTER * np.eye(BENDS + 2)
        mixing = np.linalg.inv(np.linalg.cholesky(gram))[:, 2:]
        return cls(
            columns, low, high, mixing / np.arange(1, BENDS + 1)[:, None], np.zeros((len(columns), BENDS))
        )

    def shapes(self, values: Floats) -> Floats:
        return self.mixing @ _raw_shapes(values, self.low, self.high)

    def __call__(self, values: Floats, which: Ints | slice = slice(None)) -> Floats:
        """From a row of values for each of these coordinates."""
        series = self.amounts[which, None] @ self.mixing[which]
        return values + (series @ _raw_shapes(values, self.low[which], self.high[which]))[:, 0]


def _raw_shapes(values: Floats, low: Floats, high: Floats) -> Floats:
    start, end = np.tanh(low / _SQUASH)[:, None], np.tanh(high / _SQUASH)[:, None]
    unit = (2 * (np.tanh(values / _SQUASH) - start) / np.maximum(end - start, 1e-9) - 1).clip(-1, 1)
    chebyshev, twice = [np.ones_like(unit), unit], 2 * unit
    while len(chebyshev) <= BENDS:
        chebyshev.append(twice * chebyshev[-1] - chebyshev[-2])
    return np.stack([chebyshev[0], values, *chebyshev[2:4], np.log(1 + _POLE + unit), *chebyshev[4:]], axis=1)
