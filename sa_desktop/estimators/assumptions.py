"""The five assumptions of a linear regression.

The tests are Ramsey's RESET (1969), Durbin and Watson's (1950) with a normal approximation to its p value,
Jarque and Bera's (1980), and Koenker's (1981) form of the Breusch–Pagan test on the fit and its square.
"""

from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record
from sa_desktop.estimators.least_squares import ALIASED, LeastSquares, f_test

LEVEL = 0.01  # so that five checks together seldom raise a false alarm
MOST_INFLATION = 10.0  # the usual limit on a variance inflation factor

Code = Literal["linearity", "independence", "normality", "constant-variance", "no-collinearity"]


@record("assumption")
class Assumption:
    """The check of one assumption of a regression. `p` is NaN where the check is a threshold."""

    code: Code
    statistic: float
    p: float
    met: bool


def assumptions(
    squares: LeastSquares, fitted: Floats, residuals: Floats, inflation: float
) -> tuple[Assumption, ...]:
    """`fitted` is standardized and unweighted; `residuals` are those that the fit minimized."""
    from scipy import special

    rows, exact = len(residuals), residuals @ residuals < 1e-20
    errors = residuals / (residuals.std() or 1)

    def check(code: Code, statistic: float, p: float) -> Assumption:
        if exact:
            return Assumption(code, np.nan, np.nan, True)
        return Assumption(code, float(statistic), float(p), bool(p >= LEVEL))

    powers = _centred(np.column_stack([fitted**2, fitted**3]))
    curved, added = _explained(powers - squares.q @ (squares.q.T @ powers), errors)
    freedom = squares.freedom - added
    reset = curved / max(added, 1) / max(1 - curved, 1e-15) * freedom
    watson = np.sum(np.diff(errors) ** 2) / rows
    bera = rows / 6 * (np.mean(errors**3) ** 2 + (np.mean(errors**4) - 3) ** 2 / 4)
    uneven, regressors = _explained(_centred(np.column_stack([fitted, fitted**2])), _centred(errors**2))
    return (
        check("linearity", reset, f_test(reset, added, freedom)),
        check("independence", watson, 2 * special.ndtr(-abs(watson - 2) * np.sqrt(rows) / 2)),
        check("normality", bera, special.chdtrc(2, bera)),
        check("constant-variance", rows * uneven, special.chdtrc(max(regressors, 1), rows * uneven)),
        Assumption("no-collinearity", inflation, np.nan, inflation < MOST_INFLATION),
    )


def _centred(values: Floats) -> Floats:
    return values - values.mean(axis=0)


def _explained(columns: Floats, values: Floats) -> tuple[float, int]:
    """The share of the values' sum of squares that the columns explain, and how many of them count."""
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    parts = axes[:, sizes > ALIASED * np.sqrt(len(values))].T @ values
    return float(parts @ parts / (values @ values or 1)), len(parts)
