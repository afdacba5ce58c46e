"""A smooth curve for each coordinate, which the network learns: input warping (Snoek et al., 2014).

Their warps are beta distribution functions, which only rise. These are Chebyshev series, which may turn, and
are linear in their parameters. The kth shape is scaled by 1/k, so one weight decay favours the smoother ones.
"""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record

BENDS = 6  # shapes for each coordinate: enough for a peak or an S, and each is a parameter to fit
_SQUASH = (
    4  # standard deviations: tanh draws in values beyond about this, so outliers do not use up the range
)
_JITTER = 1e-4  # keeps the shapes finite for a coordinate with fewer distinct values than shapes


@record("input-warp")
class Warp:
    """Adds to each coordinate a series of bounded shapes that are orthogonal to it."""

    columns: Ints
    low: Floats
    high: Floats
    mixing: Floats  # coordinates by shapes by (coordinate, Chebyshev polynomials)
    amounts: Floats  # coordinates by shapes

    @classmethod
    def straight(cls, columns: Ints, values: Floats) -> "Warp":
        low, high = values.min(axis=1), values.max(axis=1)
        raw = _raw_shapes(values, low, high)
        order = np.r_[1, 0, 2 : BENDS + 2]
        gram = raw @ raw.transpose(0, 2, 1) / values.shape[1] + _JITTER * np.eye(BENDS + 2)
        mixing = np.linalg.inv(np.linalg.cholesky(gram[:, order][:, :, order]))[:, 2:, order]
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
    shapes = np.empty((len(values), BENDS + 2, values.shape[1]))
    shapes[:, 0], shapes[:, 1] = values, 1
    before, now = 1.0, unit
    for degree in range(2, BENDS + 2):
        before, now = now, 2 * unit * now - before
        shapes[:, degree] = now
    return shapes
