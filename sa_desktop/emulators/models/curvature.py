"""The Gauss-Newton curvature of penalized least squares, and the systems that are solved with it.

A parameter that its penalty holds far more firmly than the data do hardly interacts with the others, so it
keeps only its diagonal element. A quarter of a network's are like that, which halves the work.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, lapack

from sa_desktop.core.arrays import Floats, Ints

_FAINT = 0.1  # the data's curvature over the penalty
_JITTER = 3e-7  # of the diagonal, which keeps the matrix positive definite under rounding


class Curvature:
    """`jacobian` is parameters by rows, of which those that are `moving` each have a penalty."""

    def __init__(self, jacobian: Floats, moving: Ints, penalty: Floats) -> None:
        self.penalty, self.rows = penalty, jacobian.shape[1]
        self.diagonal = np.vecdot(jacobian, jacobian)[moving]
        self.coupled = np.flatnonzero(~(self.diagonal < _FAINT * penalty))
        self.matrix = blas.dsyrk(1.0, jacobian[moving[self.coupled]].T, trans=1, lower=1)

    def solver(self, damping: float) -> Callable[[Floats], Floats] | None:
        """From a downhill direction to a step. None if this damping is too slight for the rounding."""
        if (factor := self._factor(damping)) is None:
            return None

        def solved(right: Floats) -> Floats:
            step = right / (self.diagonal + self.penalty + damping)
            half = blas.dtrsv(factor, right[self.coupled], lower=1)
            step[self.coupled] = blas.dtrsv(factor, half, lower=1, trans=1)
            return step

        return solved

    def determined(self) -> Floats | None:
        """How far the data, and not its penalty, settle each parameter: from 0 to 1 (MacKay, 1992)."""
        if (factor := self._factor(0)) is None:
            return None
        root = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0].T
        coupled = (1 - self.penalty[self.coupled] * np.vecdot(root, root)).clip(0, 1)
        # A faint parameter learns only from what the others leave of the rows.
        shares = max(1 - coupled.sum() / self.rows, 0) * self.diagonal / (self.diagonal + self.penalty)
        shares[self.coupled] = coupled
        return shares

    def _factor(self, damping: float) -> Floats | None:
        matrix = self.matrix.copy(order="F")
        added = self.penalty + damping + _JITTER * self.diagonal
        matrix.ravel(order="F")[:: len(matrix) + 1] += added[self.coupled]
        factor, failed = lapack.dpotrf(matrix, lower=True, overwrite_a=True, clean=False)
        return None if failed else factor
