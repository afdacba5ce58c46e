"""A form of the response that is easier to fit, and the way back from it.

A long tail is taken through the inverse hyperbolic sine (Burbidge, Magee and Robb, 1988), a logarithm that
also takes zeros. Its scale is set by a rule, where they estimate it by maximum likelihood.
"""

from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Mapped, Model

LONG_TAIL = 2.0  # the skewness of an exponential distribution: any more, and a few rows would steer a fit
_FEW_VALUES = 10  # a response with no more is a count or a flag, and has no tail
_KNEE = 0.1  # of the mean: differences among smaller values add next to nothing to the variance
_KNEE_UNDER_LIMIT = 30  # a limit stays this far above the knee, on the logarithmic part
_OVERSHOOT = 0.5  # how far past the responses a prediction may go, as a share of their range
_TAIL_OVERSHOOT = 1.5  # the same in natural logarithms for an exact fit, as errors there grow exponentially
_ROUGH_FIT = 0.02  # the squared error at which that is halved
_PILE = 5  # rows with the same extreme value, which show that it is a floor or a cap
_STUDENT = 4  # degrees of freedom, as Lange, Little and Taylor (1989) recommend
_PROBIT = 0.85  # tanh of this times z is within 0.02 of the normal distribution function, rescaled


@record("crossing")
class Crossing:
    """An exceedance is 0 or 1, but the response beneath it also says how near each run came."""

    limit: float
    below: float  # what stands for a response below the limit, and for one above
    above: float


@record("inverse-transform")
class Inverse:
    """From a standardized, transformed response between `low` and `high`, back to the response."""

    low: float
    high: float
    origin: float = 0.0
    knee: float = 0.0
    centre: float = 0.0
    spread: float = 1.0
    misfit: float = 0.0
    crossing: Crossing | None = None

    def __call__(self, values: Floats) -> Floats:
        if crossing := self.crossing:
            over = values - (crossing.limit - self.centre) / self.spread
            chance = (1 + np.tanh(over * (_PROBIT / max(self.misfit, 1e-10) ** 0.5))) / 2
            return crossing.below + (crossing.above - crossing.below) * chance
        values = self.centre + self.spread * values.clip(self.low, self.high)
        if not self.knee:
            return values
        grown = np.exp(values)  # three times as quick as sinh
        return self.origin + self.knee / 2 * (grown - 1 / grown)


@dataclass(frozen=True)
class Transformed:
    """A standardized response, taken through asinh((y - origin) / knee) where it has a long tail."""

    y: Floats
    origin: float
    knee: float  # zero where it is left straight
    centre: float
    spread: float
    crossing: Crossing | None

    @classmethod
    def of(cls, y: Floats, crossing: Crossing | None = None) -> "Transformed":
        origin = knee = 0.0
        skew = np.mean(((y - y.mean()) / (y.std() or 1.0)) ** 3)
        if abs(skew) > LONG_TAIL and len(np.unique(y)) > _FEW_VALUES:
            origin = y.min() if skew > 0 else y.max()
            sizes = np.abs(y - origin)
            knee = _KNEE * sizes.mean()
            if crossing:
                knee = min(knee, abs(crossing.limit - origin) / _KNEE_UNDER_LIMIT or sizes[sizes > 0].min())
                crossing = replace(crossing, limit=float(np.arcsinh((crossing.limit - origin) / knee)))
            y = np.arcsinh((y - origin) / knee)
        centre, spread = (y.mean(), y.std() or 1.0) if knee or crossing else (0.0, 1.0)
        return cls((y - centre) / spread, float(origin), float(knee), float(centre), float(spread), crossing)

    @property
    def changed(self) -> bool:
        return bool(self.knee or self.crossing)

    def weights(self, predicted: Floats) -> Floats | None:
        """For a last fit to a long tail: more for the rows that carry the variance, and less for outliers.

        The slope of the way back would give raw least squares, which a few rows would steer, so its root is
        used. Outliers get the weights of Student's t (Lange, Little and Taylor, 1989).
        """
        if not self.knee or self.crossing:
            return None
        y = self.y[: len(predicted)]
        slope = np.cosh(self.centre + self.spread * predicted.clip(*np.quantile(y, [0.01, 0.99])))
        squares = (y - predicted) ** 2
        return np.sqrt(slope) / (_STUDENT + squares / (squares.mean() + 1e-100))

    def inverse(self, misfit: float) -> Inverse:
        """The way back, for a model of this response whose squared error is about `misfit`."""
        overshoot = _TAIL_OVERSHOOT / self.spread / (1 + misfit / _ROUGH_FIT) if self.knee else np.inf
        low, high = _limits(self.y, min(_OVERSHOOT * float(np.ptp(self.y)), overshoot))
        return Inverse(low, high, self.origin, self.knee, self.centre, self.spread, misfit, self.crossing)

    def restored(self, model: Model, misfit: float) -> Model:
        return Mapped(model, self.inverse(misfit))


def bounded(model: Model, y: Floats, margin: float | None = None) -> Model:
    return Mapped(model, Inverse(*_limits(y, margin or _OVERSHOOT * float(np.ptp(y)))))


def _limits(y: Floats, margin: float) -> tuple[float, float]:
    """Predictions may go this far past the responses, but not past a value at which they pile up."""
    low, high = (margin if np.count_nonzero(y == end) < _PILE else 0 for end in (y.min(), y.max()))
    return float(y.min() - low), float(y.max() + high)
