"""A smooth curve for each coordinate, which the network learns."""

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record

BENDS = 6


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
        gram = raw @ raw.transpose(0, 2, 1) / values.shape[1] + 1e-4 * np.eye(BENDS + 2)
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
    start, end = np.tanh(low / 4)[:, None], np.tanh(high / 4)[:, None]
    unit = (2 * (np.tanh(values / 4) - start) / np.maximum(end - start, 1e-9) - 1).clip(-1, 1)
    shapes = np.empty((len(values), BENDS + 2, values.shape[1]))
    shapes[:, 0], shapes[:, 1] = values, 1
    before, now = 1.0, unit
    for degree in range(2, BENDS + 2):
        before, now = now, 2 * unit * now - before
        shapes[:, degree] = now
    return shapes
