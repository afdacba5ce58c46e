"""The five assumptions of a linear regression.

The tests are Ramsey's RESET (1969), Durbin and Watson's (1950) with a normal approximation to its p value,
Jarque and Bera's (1980), and Koenker's (1981) form of the Breusch–Pagan test on the fit and its square.
"""

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record
from sa_desktop.estimators.least_squares import ALIASED, LeastSquares, f_test

LEVEL = 0.01  # so that five checks together seldom raise a false alarm
MOST_INFLATION = 10.0


@record("assumption")
class Assumption:
    """The check of one assumption of a regression. `p` is NaN where the check is a threshold."""

    name: str
    test: str
    statistic: float
    p: float
    met: bool
    consequence: str


def assumptions(
    squares: LeastSquares, fitted: Floats, residuals: Floats, inflation: float
) -> tuple[Assumption, ...]:
    """`fitted` is standardized and unweighted; `residuals` are those that the fit minimized."""
    from scipy import special

    rows, exact = len(residuals), residuals @ residuals < 1e-20
    errors = residuals / (residuals.std() or 1)

    def check(name: str, test: str, statistic: float, p: float, consequence: str) -> Assumption:
        if exact:
            return Assumption(name, test, np.nan, np.nan, True, consequence)
        return Assumption(name, test, float(statistic), float(p), bool(p >= LEVEL), consequence)

    powers = _centred(np.column_stack([fitted**2, fitted**3]))
    curved, added = _explained(powers - squares.q @ (squares.q.T @ powers), errors)
    freedom = squares.freedom - added
    reset = curved / max(added, 1) / max(1 - curved, 1e-15) * freedom
    watson = np.sum(np.diff(errors) ** 2) / rows
    bera = rows / 6 * (np.mean(errors**3) ** 2 + (np.mean(errors**4) - 3) ** 2 / 4)
    uneven, regressors = _explained(_centred(np.column_stack([fitted, fitted**2])), _centred(errors**2))
    return (
        check(
            "Linearity",
            "Ramsey's RESET, F",
            reset,
            f_test(reset, added, freedom),
            "The coefficients miss part of the inputs' influence.",
        ),
        check(
            "Independence",
            "Durbin–Watson, d",
            watson,
            2 * special.ndtr(-abs(watson - 2) * np.sqrt(rows) / 2),
            "Neighbouring realizations are alike, so p values may be too small.",
        ),
        check(
            "Normality", "Jarque–Bera, χ²", bera, special.chdtrc(2, bera), "Small p values are approximate."
        ),
        check(
            "Constant variance",
            "Breusch–Pagan, χ²",
            rows * uneven,
            special.chdtrc(max(regressors, 1), rows * uneven),
            "Standard errors are approximate.",
        ),
        Assumption(
            "No collinearity",
            "Largest variance inflation",
            inflation,
            np.nan,
            inflation < MOST_INFLATION,
            "Some inputs move together, so their coefficients are unsteady.",
        ),
    )


def _centred(values: Floats) -> Floats:
    return values - values.mean(axis=0)


def _explained(columns: Floats, values: Floats) -> tuple[float, int]:
    """The share of the values' sum of squares that the columns explain, and how many of them count."""
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    parts = axes[:, sizes > ALIASED * np.sqrt(len(values))].T @ values
    return float(parts @ parts / (values @ values or 1)), len(parts)
