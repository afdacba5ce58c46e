"""The scale on which a response is analyzed."""

from typing import Literal

import numpy as np

from sa_desktop.core.arrays import Floats, percentile_ranks, quantiles
from sa_desktop.core.records import record

ScaleName = Literal["raw", "log", "rank", "exceedance"]
ScaleChoice = Literal["auto", "raw", "log", "rank", "exceedance"]


@record("scale")
class Scale:
    """`level` is the floor of a log scale (0 for none), or the limit of an exceedance scale."""

    name: ScaleName = "raw"
    level: float = 0.0

    def apply(self, values: Floats, weights: Floats | None = None) -> Floats:
        match self.name:
            case "log":
                return np.log10(np.maximum(values, self.level))
            case "rank":
                return percentile_ranks(values, weights)
            case "exceedance":
                return (values > self.level).astype(float)
        return values

    def __str__(self) -> str:
        match self.name:
            case "log" if self.level:
                return f"log scale, floor {self.level:.3g}"
            case "exceedance":
                return f"exceedance of {self.level:.10g}"
        return f"{self.name} scale"


def usual_floor(values: Floats, weights: Floats | None = None) -> float:
    """A thousandth of the 99th percentile, or of the highest value where that percentile is zero."""
    return float(quantiles(values, 0.99, weights) or values.max()) / 1000
