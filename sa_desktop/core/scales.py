"""The scale on which a response is analyzed."""

from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Floats, percentile_ranks, quantiles
from sa_desktop.core.limits import Side
from sa_desktop.core.records import record

ScaleName = Literal["raw", "log", "rank", "exceedance"]
ScaleChoice = Literal["auto", "raw", "log", "rank", "exceedance"]


@record("scale")
class Scale:
    """`level` is the floor of a log scale (0 for none), or the limit of an exceedance scale."""

    name: ScaleName = "raw"
    level: float = 0.0
    side: Side = "upper"  # of an exceedance scale: the side of the limit that fails

    def apply(self, values: Floats, weights: Floats | None = None) -> Floats:
        match self.name:
            case "log":
                return np.log10(np.maximum(values, self.level))
            case "rank":
                return percentile_ranks(values, weights)
            case "exceedance":
                return (values > self.level if self.side == "upper" else values < self.level).astype(float)
        return values

    def __str__(self) -> str:
        match self.name:
            case "log" if self.level:
                return f"log scale, floor {self.level:.3g}"
            case "exceedance" if self.side == "lower":
                return f"shortfall below {self.level:.10g}"
            case "exceedance":
                return f"exceedance of {self.level:.10g}"
        return f"{self.name} scale"


def usual_floor(values: Floats, weights: Floats | None = None) -> float:
    """A thousandth of the 99th percentile, or lower if that would hold over a tenth of the positive values.

    It is never more than twelve decades under that percentile, where values have no physical meaning.
    """
    top, positive = float(quantiles(values, 0.99, weights) or values.max()), values > 0
    if top <= 0:
        return 0.0
    ordered = np.argsort(values[positive], kind="stable")
    mass = np.cumsum(np.ones(len(ordered)) if weights is None else weights[positive][ordered])
    tenth = values[positive][ordered[max(np.searchsorted(mass, mass[-1] / 10, "right") - 1, 0)]]
    return float(max(min(top / 1000, tenth), top * 1e-12))
