"""A form of the response that is easier to fit, and the way back from it."""

from dataclasses import dataclass, replace

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.records import record
from sa_desktop.emulators.models.model import Mapped, Model


@record("crossing")
class Crossing:
    """An exceedance is 0 or 1, but the response beneath it also says how near each run came."""

    limit: float
    below: float  # what stands for 0 and for 1
    above: float


@dataclass(frozen=True)
class Tamed:
    """A standardized response, taken through asinh((y - origin) / knee) where it has a long tail."""

    y: Floats
    origin: float
    knee: float  # zero where it is left straight
    centre: float
    spread: float
    crossing: Crossing | None

    @classmethod
    def of(cls, y: Floats, crossing: Crossing | None = None) -> "Tamed":
        origin = knee = 0.0
        skew = np.mean(((y - y.mean()) / (y.std() or 1.0)) ** 3)
        if abs(skew) > 2 and len(np.unique(y)) > 10:
            origin = y.min() if skew > 0 else y.max()
            sizes = np.abs(y - origin)
            knee = max(np.median(sizes[sizes > 0]), 0.3 * sizes.mean())
            if crossing:
                knee = min(knee, abs(crossing.limit - origin) / 30 or sizes[sizes > 0].min())
                crossing = replace(crossing, limit=np.arcsinh((crossing.limit - origin) / knee))
            y = np.arcsinh((y - origin) / knee)
        centre, spread = y.mean(), y.std() or 1.0
        return cls((y - centre) / spread, float(origin), float(knee), float(centre), float(spread), crossing)

    @property
    def changed(self) -> bool:
        return bool(self.knee or self.crossing)

    def restored(self, model: Model, misfit: float) -> Model:
        """A model of this response, whose squared error is about `misfit`, made one of the original."""
        # Errors past the longest tail grow exponentially, so only a close fit may go far.
        low, high = _limits(self.y, 1.5 / self.spread / (1 + misfit / 0.003) if self.knee else np.inf)
        return Mapped(
            model,
            Restoring(low, high, self.origin, self.knee, self.centre, self.spread, misfit, self.crossing),
        )


@record("inverse-transform")
class Restoring:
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
            over = values - float(crossing.limit - self.centre) / self.spread
            chance = (1 + np.tanh(over * (0.85 / max(self.misfit, 1e-10) ** 0.5))) / 2  # near the normal law
            return crossing.below + (crossing.above - crossing.below) * chance
        values = self.centre + self.spread * values.clip(self.low, self.high)
        return self.origin + self.knee * np.sinh(values) if self.knee else values


def bounded(model: Model, y: Floats) -> Model:
    return Mapped(model, Restoring(*_limits(y)))


def _limits(y: Floats, most: float = np.inf) -> tuple[float, float]:
    """Predictions may go a little past the responses, but not past a value at which they pile up."""
    margin = min(0.5 * float(np.ptp(y)), most)
    low, high = (margin * (np.count_nonzero(y == end) < 5) for end in (y.min(), y.max()))
    return float(y.min() - low), float(y.max() + high)
