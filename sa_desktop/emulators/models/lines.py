"""A straight line in each input's own units, as a basis for regression.

Emulators see a skewed input through its logarithm. A total of skewed parts is then a sum of exponentials,
which takes many polynomials, where in the parts' own units it takes one term for each.
"""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from sa_desktop.core.arrays import Flags, Floats, Ints, standard_deviation
from sa_desktop.core.records import record


@record("own-unit-lines")
class Lines:
    """Each array has a value for each coordinate. A line has zero mean and unit spread on the sample."""

    degrees: ClassVar[int] = 1

    logs: Flags  # whether the coordinate is a standardized logarithm
    arcsinhs: Flags
    centres: Floats  # that it was standardized by
    spreads: Floats
    means: Floats  # of the input
    deviations: Floats

    @classmethod
    def of(cls, z: Floats, logs: Flags, arcsinhs: Flags, centres: Floats, spreads: Floats) -> "Lines":
        plain = cls(logs, arcsinhs, centres, spreads, np.zeros(len(logs)), np.ones(len(logs)))
        means, deviations = np.zeros((2, len(logs)))
        for column, values in enumerate(z.T):
            own = plain.table(np.array([column]), values[None], 1)
            means[column], deviations[column] = own.mean(), standard_deviation(own) or np.inf
        return replace(plain, means=means, deviations=deviations)

    def table(self, columns: Ints, values: Floats, degree: int) -> Floats:
        """As that of `Polynomials`, with the first degree alone."""
        own = values.astype(float)
        for flags, inverse in ((self.logs, np.exp), (self.arcsinhs, np.sinh)):
            rows = flags[columns]
            own[rows] = inverse(
                self.centres[columns[rows], None] + self.spreads[columns[rows], None] * own[rows]
            )
        return ((own - self.means[columns, None]) / self.deviations[columns, None]).astype(values.dtype)[None]

    def __call__(self, factors: Floats, values: Floats) -> Floats:
        return self.table(factors[:, 0].astype(int), values, 1)[0]
