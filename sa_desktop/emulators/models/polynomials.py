"""Polynomials that are orthonormal on each coordinate's own values (Oladyshkin and Nowak, 2012).

They solve for them from the moments, which is ill-conditioned at high degrees, so Stieltjes's procedure
(Gautschi, 1982) is used instead. Beyond the sampled range, a polynomial keeps its value at that end.
"""

from typing import ClassVar

import numpy as np

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.progress import Progress
from sa_desktop.core.records import record

HIGHEST_DEGREE = 14  # follows a few waves or a steep rise; anything sharper is left to splines and trees
_ROWS = 2000  # order statistics that stand for a larger sample
_VANISHED = 1e-3  # a smaller norm is rounding: the coordinate has no more distinct values
_COLUMNS_AT_ONCE = 32


@record("orthonormal-polynomials")
class Polynomials:
    """Stieltjes's recurrence, as arrays of degrees by coordinates.

    A coordinate with L distinct values has L - 1 polynomials; those beyond are zero.
    """

    degrees: ClassVar[int] = HIGHEST_DEGREE

    shifts: Floats
    norms: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, z: Floats, progress: Progress) -> "Polynomials":
        shifts, norms = np.zeros((2, HIGHEST_DEGREE, z.shape[1]))
        picked = np.linspace(0, len(z) - 1, min(len(z), _ROWS)).round().astype(int)
        for start in progress.each(range(0, z.shape[1], _COLUMNS_AT_ONCE), "Preparing the inputs"):
            block = slice(start, start + _COLUMNS_AT_ONCE)
            values = np.sort(z.T[block], axis=1)[:, picked]
            before, now, norm = np.zeros_like(values), np.ones_like(values), np.zeros(len(values))
            for degree in range(HIGHEST_DEGREE):
                shift = np.einsum("ij,ij,ij->i", values, now, now) / len(picked)
                raised = (values - shift[:, None]) * now - norm[:, None] * before
                norm = np.sqrt(np.einsum("ij,ij->i", raised, raised) / len(picked))
                norm[(norm < _VANISHED) | ~now.any(axis=1)] = 0
                before, now = now, raised * _reciprocal(norm)[:, None]
                shifts[degree, block], norms[degree, block] = shift, norm
        return cls(shifts, norms, z.min(axis=0), z.max(axis=0))

    def table(self, columns: Ints, values: Floats, degree: int) -> Floats:
        """Degrees 1 to `degree`, by columns, by points, from a row of values for each column."""
        kind = values.dtype
        values = values.clip(self.low[columns, None].astype(kind), self.high[columns, None].astype(kind))
        shifts, norms = self.shifts[:, columns, None].astype(kind), self.norms[:, columns, None].astype(kind)
        table, reciprocals = np.empty((degree, *values.shape), kind), _reciprocal(norms[:degree])
        for d, row in enumerate(table):
            np.subtract(values, shifts[d], out=row)
            if d:
                row *= table[d - 1]
                row -= norms[d - 1] * table[d - 2] if d > 1 else norms[0]
            row *= reciprocals[d]
        return table

    def __call__(self, factors: Floats, values: Floats) -> Floats:
        """The basis of `Products`, for factors of a coordinate and a degree."""
        columns, first, position = np.unique(
            factors[:, 0].astype(int), return_index=True, return_inverse=True
        )
        degrees = factors[:, 1].astype(int)
        return self.table(columns, values[first], degrees.max(initial=1))[degrees - 1, position]


def _reciprocal(norms: Floats) -> Floats:
    return np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)
