"""The response at inputs that were never run."""

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.decisions.stand_in import StandIn

_DRAWS = 200
_REACH = 3.0  # the 2.5% tails of the errors need more neighbours than their middle does
_BATCH = 2048


def predict(stand_in: StandIn, x: Floats) -> Floats:
    """Rows by three: the mean response, and the 95% interval for one new run.

    `x` is rows by the emulator's inputs. The interval is of the held-out errors of runs that were
    predicted alike, so it holds within the sampled ranges. A row with a missing value gives NaN.
    """
    stand_in.require_own_units()
    found, u = np.full((len(x), 3), np.nan), (np.arange(_DRAWS) + 0.5) / _DRAWS
    known = np.flatnonzero(np.isfinite(x).all(axis=1))
    for start in range(0, len(known), _BATCH):
        rows = known[start : start + _BATCH]
        fitted = stand_in.emulator.predict(x[rows])
        value, runs = stand_in.expected(fitted), stand_in.simulated(fitted[:, None], u, _REACH)
        low, high = np.quantile(runs, [0.02, 0.98], axis=1)  # a little wide, as the neighbours are few
        found[rows] = np.column_stack([value, np.minimum(low, value), np.maximum(high, value)])
    return found
